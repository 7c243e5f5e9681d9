//! Untidy and faulty text, however it is cut into chunks and however it arrives.

mod common;

use std::io::{Read, Write};
use std::num::NonZero;

use common::{
    Outcome, Trickle, at_every_level, chunked, describe, generated, seeded, solve, solver,
};
use glyphmill::glyphs::Bitmap;
use glyphmill::{Absent, Error, Format, Input, NoteKind, Problem, Solver};
use proptest::prelude::*;

const WORDS: &str = "2\n\n2 3\ncat\nOWL\n2\nlwo\nCO\n\n1 2\nab\n1\nb\n";
const WORDS_ANSWER: &str = "2 3\n1 1\n\n1 2\n";
const GLYPHS: &str = "3 2\nf1\n91\nf0\n2 2\n11\n11\n0 0\n";
const GLYPHS_ANSWER: &str = "Case 1: AW\nCase 2: WW\n";

/// Solves in every way there is, and insists that all agree.
fn outcome(text: impl AsRef<[u8]>) -> Outcome {
    let text = text.as_ref();
    let validate =
        |solver: &Solver, input: Input<'_>| solver.validate(input.named("test")).map_err(describe);
    let whole = Solver::default();
    let (solved, validated) =
        (solve(&whole, Input::bytes(text)), validate(&whole, Input::bytes(text)));
    for (size, threads) in [(1, 1), (2, 1), (3, 3), (5, 1), (11, 2), (40, 1)] {
        let solver = chunked(size, threads);
        let context = format!("chunks of {size}: {}", text.escape_ascii());
        assert_eq!(solve(&solver, Input::bytes(text)), solved, "{context}");
        assert_eq!(solve(&solver, Input::reader(Trickle(text))), solved, "{context}");
        assert_eq!(validate(&solver, Input::bytes(text)), validated, "{context}");
        assert_eq!(validate(&solver, Input::reader(Trickle(text))), validated, "{context}");
    }
    solved
}

fn gzip(text: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text).unwrap();
    encoder.finish().unwrap()
}

fn zstd_with_largest_window(text: &[u8]) -> Vec<u8> {
    // The magic number, no flags, a window of 2 to the power of 10 + 21, and one last raw block.
    let block = (8 * text.len() as u32 + 1).to_le_bytes();
    [&[0x28, 0xb5, 0x2f, 0xfd, 0, 21 << 3], &block[..3], text].concat()
}

#[test]
fn an_archive_past_the_limits_says_why() {
    let mut too_wide = zstd_with_largest_window(GLYPHS.as_bytes());
    too_wide[5] += 1;
    assert!(outcome(too_wide).1.unwrap_err().contains("window over the limit of 2 GiB"));
    let (output, end) = outcome([&gzip(GLYPHS.as_bytes())[..], b"\0\0and then text"].concat());
    assert!(output == GLYPHS_ANSWER && end.unwrap_err().contains("corrupt gzip"));
}

#[test]
fn untidy_files_give_the_clean_answer() {
    for (clean, answer) in [(WORDS, WORDS_ANSWER), (GLYPHS, GLYPHS_ANSWER)] {
        let ends = ["\n", "\r\n", "\r"].into_iter().cycle();
        let space_out = |line: &str| match line {
            "cat" | "OWL" | "f1" | "91" | "f0" | "11" => {
                Vec::from_iter(line.chars().map(String::from)).join(" ")
            }
            _ => line.into(),
        };
        let utf16 = |bytes: fn(u16) -> [u8; 2]| {
            Vec::from_iter(
                format!("\u{feff}{}", clean.replace('\n', "\r\n")).encode_utf16().flat_map(bytes),
            )
        };
        let (first, second) = clean.as_bytes().split_at(9);
        let variants = [
            clean.into(),
            clean.replace('\n', "\r\n").into(),
            clean.replace('\n', "\r").into(),
            String::from_iter(clean.lines().zip(ends).map(|(line, end)| format!("{line}{end}")))
                .into(),
            clean.trim_end().into(),
            format!("{clean}\x1a").into(),
            format!("{}\x1a", clean.trim_end()).into(),
            clean.replace("\n\n", "\n").into(),
            format!("\n \n{}", clean.replace('\n', &"\n".repeat(70))).into(),
            format!("\t{}", clean.replace(' ', " \t ").replace('\n', " \n\t")).into(),
            String::from_iter(clean.lines().map(|line| space_out(line) + "\n")).into(),
            clean.to_uppercase().into(),
            clean.replace("2 ", "002 ").into(),
            format!("\u{feff}{clean}").into(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
            gzip(&utf16(u16::to_le_bytes)),
            [gzip(first), gzip(second)].concat(),
            [gzip(first), vec![0; 3], gzip(second), vec![0; 40_000]].concat(),
            zstd_with_largest_window(clean.as_bytes()),
            [zstd::encode_all(first, 1).unwrap(), zstd::encode_all(second, 1).unwrap()].concat(),
        ];
        for variant in variants {
            let (output, end) = outcome(&variant);
            assert_eq!(
                (output.as_str(), end.map(|summary| summary.notes)),
                (answer, Ok(vec![])),
                "{}",
                variant.escape_ascii()
            );
        }
    }
}

#[test]
fn input_outside_the_judge_rules_is_answered() {
    use NoteKind::{AbsentWord, MissingTerminator, UnknownGlyph};
    /// The kind, the count, and the first case and line.
    type Note = (NoteKind, u64, u64, u64);
    let table: &[(&str, &str, &[Note])] = &[
        ("0\n", "", &[]),
        ("0 0\n", "", &[]),
        ("3\n1 1\na\n0\n1 1\na\n0\n1 1\na\n1\na\n", "\n\n1 1\n", &[]),
        ("1\n1 4\n1Q@`\n4\nq\n1\n`\n@\n", "1 2\n1 1\n1 4\n1 3\n", &[]),
        (
            "2\n1 1\na\n1\na\n\n1 2\nab\n3\nb\nabc\nz\n",
            "1 1\n\n1 2\n0 0\n0 0\n",
            &[(AbsentWord, 2, 2, 11)],
        ),
        ("2 1\n8\n4\n0 0\n", "Case 1: WW\n", &[]),
        ("3 1\ne\na\n6\n0 0\n", "Case 1: W\n", &[]),
        ("1 1\n0\n0 0\n", "Case 1: \n", &[]),
        (
            "1 1\nf\n3 4\nfff9\naaa9\nfff8\n",
            "Case 1: W\nCase 2: W?\n",
            &[(UnknownGlyph, 1, 2, 3), (MissingTerminator, 1, 2, 7)],
        ),
        ("3 4\n10 10\n10 10\n10 10\n2 2\n1 1\n1 1\n0 0\n", "Case 1: WW\nCase 2: WW\n", &[]),
    ];
    for &(input, answer, notes) in table {
        let (output, end) = outcome(input);
        let found = Vec::from_iter(
            end.unwrap().notes.iter().map(|note| (note.kind, note.count, note.case, note.line)),
        );
        assert_eq!((output.as_str(), &found[..]), (answer, notes), "{input}");
    }
}

#[test]
fn errors_name_the_place_and_follow_the_whole_cases() {
    let either = "the number of cases (words) or an image's height and width (glyphs)";
    let table = [
        ("", "", format!("1:1: expected {either}, found the end of the input")),
        ("\n  Test set\n1\n", "", format!("2:3: expected {either}, found `Test`")),
        ("1x\n", "", "1:2: expected the end of the line after the number of cases, found `x`".into()),
        ("1\n-2 2\n", "", "2:1: case 1: expected the number of rows, found `-2`".into()),
        ("1\n2 0\n", "", "2:3: case 1: expected the number of columns from 1 to the limit of 1,000,000, found `0`".into()),
        ("0 3\n", "", "1:1: case 1: expected the image's height from 1 to the limit of 1,000,000, found `0`".into()),
        ("1000001 1\n", "", "1:1: case 1: expected the image's height from 1 to the limit of 1,000,000, found `1000001`".into()),
        ("99999 99999\n", "", "1:1: case 1: expected a case within the limit of 8 GiB of text, found one of at least 9,999,900,000 bytes".into()),
        ("1\n1 1\na\n10000001\n", "", "4:1: case 1: expected the number of words from 0 to the limit of 10,000,000, found `10000001`".into()),
        ("1 1\nf\n2 2\nff\nf\n", "Case 1: W\n", "5:2: case 2: expected 2 cells in row 2 of 2, found only 1".into()),
        ("1 1\r\nff\r\n", "", "2:2: case 1: expected the end of the row, which has all the cells that the header gives, found `f`".into()),
        ("90000 90000\n", "", "2:1: case 1: expected row 1 of 90000, found the end of the input".into()),
        ("1 2\rfg\r", "", "2:2: case 1: expected a hex digit, found `g`".into()),
        ("1\n1 2\na\u{e9}\n", "", "3:2: case 1: expected a printable ASCII character, found the byte 0xc3, which is not printable ASCII".into()),
        ("1\n1 1\na\n1\na\x1b[2J\n", "", "5:2: case 1: expected a printable ASCII character, found the byte 0x1b, which is not printable ASCII | a\\x1b[2J".into()),
        ("1\n1 1\na\n2\na a\n", "", "5:3: case 1: expected the end of the line after one word, found `a`".into()),
        ("1\n1 1\na\n2\na\n", "", "6:1: case 1: expected a word, found the end of the input".into()),
        ("2\n1 1\na\n1\na\n\n", "1 1\n", "7:1: case 2: expected 2 cases, as the first line promises, found the end of the input after case 1".into()),
        ("1\n1 1\na\n1\na\n\n1 1\na\n1\na\n", "1 1\n", "7:1: expected the end of the input after the last case, found `1`".into()),
        ("1 1\nf\n0 0\n\n0 0\n", "Case 1: W\n", "5:1: expected the end of the input after the last case, found `0`".into()),
    ];
    for (input, answers, message) in table {
        let (output, end) = outcome(input);
        let error = end.unwrap_err();
        assert!(
            output == answers && error.starts_with(&format!("test:{message} | ")),
            "{input:?} gave {output:?} and {error}"
        );
    }
}

/// The solvers check cells as they read them, each in a way of its own for each width.
#[test]
fn every_byte_is_a_cell_or_a_fault_wherever_it_stands() {
    let solvers = at_every_level();
    // Narrow rows are read in groups only if enough text follows them.
    let more_images = format!("\n70 1\n{}0 0\n", "f\n".repeat(70));
    for (rows, cols) in
        [(3, 1), (17, 4), (16, 7), (3, 9), (2, 31), (2, 32), (2, 50), (2, 64), (2, 65), (2, 130)]
    {
        for (is_words, byte, col) in (0..=255u8).flat_map(|byte| {
            [0, cols / 2, cols - 1]
                .into_iter()
                .flat_map(move |col| [(true, byte, col), (false, byte, col)])
        }) {
            let mut cells = vec![vec![b'c'; cols]; rows];
            cells[rows - 1][col] = byte;
            let (opening, closing) =
                if is_words { ("1\n\n", "\n1\nc\n") } else { ("", &*more_images) };
            let header = format!("{opening}{rows} {cols}\n");
            let text = [header.as_bytes(), &cells.join(&b'\n'), closing.as_bytes()].concat();
            let (is_cell, is_legal) = match is_words {
                true => (byte.is_ascii_graphic(), byte.is_ascii_alphabetic()),
                false => (byte.is_ascii_hexdigit(), matches!(byte, b'0'..=b'9' | b'a'..=b'f')),
            };
            for (level, solver) in &solvers {
                let context = || format!("at {level}: {}", text.escape_ascii());
                assert_eq!(solve(solver, Input::bytes(&text)).1.is_ok(), is_cell, "{}", context());
                assert!(is_legal || solver.validate(Input::bytes(&text)).is_err(), "{}", context());
            }
        }
    }
}

#[test]
fn every_line_end_of_a_narrow_image_is_checked() {
    let solvers = at_every_level();
    for (cols, line_end) in [(1, "\n"), (7, "\n"), (1, "\r\n"), (6, "\r\n"), (7, "\r\n")] {
        let clean = format!("18 {cols}\n{}", format!("{}\n", "f".repeat(cols)).repeat(18));
        let clean = clean.repeat(5).replace('\n', line_end);
        for (at, _) in clean.match_indices(['\r', '\n']).take(19 * line_end.len()) {
            for byte in [b'f', b' ', b'\r', b'\n', b'\0'] {
                let mut text = clean.clone().into_bytes();
                text[at] = byte;
                // In small chunks, no text follows the rows.
                let expected = solve(&chunked(1, 1), Input::reader(&text[..]));
                for (level, solver) in &solvers {
                    let context = format!("at {level}: {}", text.escape_ascii());
                    assert_eq!(solve(solver, Input::bytes(&text)), expected, "{context}");
                }
                assert!(expected.1.is_err() || !matches!(byte, b'f' | b'\0'));
            }
        }
    }
}

#[test]
fn every_band_of_a_large_image_is_checked() {
    let (image, answer) = generated("glyphs-giant", 1, 1, |overrides| {
        (overrides.rows, overrides.cols) = (Some(3000..=3000), Some(700..=700));
    });
    for (row, threads) in [1, 749, 1500, 2999].into_iter().zip([1, 2, 1, 2]) {
        let (solver, end) = (
            solver(|options| options.threads = NonZero::new(threads)),
            "3000 700\n".len() + row * 701 + 700,
        );
        let mut text = image.clone();
        text.insert(end, b' ');
        assert_eq!(solve(&solver, Input::bytes(&text)).0, answer);
        for at in [end - 300, end] {
            let mut text = image.clone();
            text[at] = b'g';
            let Err(Error::Input(fault)) = solver.solve(Input::bytes(&text), Vec::new()) else {
                panic!("no fault in row {row}")
            };
            assert_eq!((fault.line, fault.column), (row as u64 + 2, (701 - (end - at)) as u64));
        }
    }
}

#[test]
fn options_change_what_they_name() {
    let text = b"1\n1 2\na\"\n2\nz\n\"A\n";
    let output = |change: fn(&mut glyphmill::Options)| solve(&solver(change), Input::bytes(text));
    assert_eq!(output(|options| options.absent = Absent::Skip).0, "1 2\n");
    assert!(
        output(|options| options.problem = Some(Problem::Glyphs))
            .1
            .unwrap_err()
            .contains("the image's width")
    );
    let json = r#"{"case":1,"words":[{"word":"z","start":null,"end":null,"direction":null},{"word":"\"A","start":[1,2],"end":[1,1],"direction":"left"}]}"#;
    assert_eq!(output(|options| options.format = Format::Jsonl).0, format!("{json}\n"));
}

#[test]
fn a_broken_archive_gives_the_cases_before_the_break() {
    let (text, answers) = generated("glyphs-tiny", 1, 20_000, |_| ());
    for (name, archive) in
        [("gzip", gzip(&text)), ("zstd", zstd::encode_all(&text[..], 1).unwrap())]
    {
        let (output, end) =
            solve(&Solver::default(), Input::bytes(&archive[..archive.len() * 3 / 4]));
        assert!(end.unwrap_err().contains(&format!("truncated or corrupt {name} data")));
        assert!(output.len() > 1000 && output.ends_with('\n') && answers.starts_with(&output));
    }
}

#[test]
fn many_chunks_come_out_in_order() {
    for profile in ["words-edge", "glyphs-edge"] {
        let (text, answers) = generated(profile, 2, 2000, |_| ());
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(&text).unwrap();
        for (size, threads) in [(100, 1), (1000, 4), (30_000, 7), (usize::MAX, 2)] {
            for input in [Input::open(file.path()).unwrap(), Input::reader(&text[..])] {
                assert!(
                    solve(&chunked(size, threads), input).0 == answers,
                    "{profile} in chunks of {size}"
                );
            }
        }
    }
}

#[test]
fn a_case_of_many_chunks_reads_the_same_from_a_stream() {
    for profile in ["words-giant", "glyphs-giant"] {
        let (text, answers) = generated(profile, 3, 2, |overrides| {
            (overrides.rows, overrides.cols) = (Some(2500..=2500), Some(500..=500));
        });
        let text = String::from_utf8(text).unwrap();
        let (upper, lower) = text.split_at(text.len() / 3);
        let variants = [
            (text.clone(), true),
            (text.replace('\n', "\r\n"), true),
            (format!("{upper}{}", lower.replace('\n', " \t\n\n")), true),
            (format!("{upper}\x01{}", &lower[1..]), false),
            (upper.into(), false),
        ];
        for (text, is_sound) in variants {
            let whole = solve(&Solver::default(), Input::bytes(text.as_bytes()));
            assert_eq!(whole.0 == answers && whole.1.is_ok(), is_sound, "{profile}");
            for size in [300, 20_000, usize::MAX] {
                let streamed = solve(&chunked(size, 2), Input::reader(text.as_bytes()));
                assert!(streamed == whole, "{profile} in chunks of {size}");
            }
        }
    }
}

/// Streamed in small chunks, these images are solved in strips, and their first rows are gone by the
/// time a note or a fault must be placed.
#[test]
fn strips_leave_answers_and_messages_as_they_are() {
    let (text, _) = generated("glyphs-dense", 4, 2, |overrides| {
        (overrides.rows, overrides.cols) = (Some(1200..=1200), Some(5..=5));
    });
    let sieve = format!("1001 2\nff\n{}0 0\n", "a9\nff\n".repeat(500));
    let text = String::from_utf8(text).unwrap().replace("\n0 0\n", &format!("\n{sieve}"));
    let blank = "\n".repeat(400);
    for text in [text.replace('\n', "\r\n"), text] {
        let edits = ["", "g", " ", "f", "\r", "\n", &blank];
        let edited =
            (0..text.len()).step_by(97).zip(edits.into_iter().cycle()).flat_map(|(at, edit)| {
                [format!("{}{edit}{}", &text[..at], &text[at..]), text[..at].into()]
            });
        let resized = ["700 5", "1199 5", "1201 5", "1200 4"]
            .map(|header| text.replacen("1200 5", header, 1));
        for (text, size) in edited.chain(resized).zip([120, 131, 170].into_iter().cycle()) {
            let whole = solve(&Solver::default(), Input::bytes(text.as_bytes()));
            assert_eq!(solve(&chunked(size, 2), Input::reader(text.as_bytes())), whole);
        }
    }
}

#[test]
fn more_callers_than_threads_share_one_solver() {
    let shared = &chunked(300, 2);
    std::thread::scope(|scope| {
        for (seed, profile) in (0..).zip(["words-tiny", "glyphs-tiny"].repeat(3)) {
            scope.spawn(move || {
                let (input, answers) = generated(profile, seed, 10 + 2000 * seed, |_| {});
                assert_eq!(solve(shared, Input::bytes(&input)).0, answers);
                assert_eq!(solve(shared, Input::reader(&input[..])).0, answers);
            });
        }
    });
}

/// A worker that ran its pool's other jobs while it waited would ask for the lock that it holds.
#[test]
fn callers_in_their_own_rayon_pool_may_hold_a_lock() {
    let (many, answers) = generated("glyphs-tiny", 1, 2000, |_| {});
    let (shared, large) = (chunked(1000, 2), Bitmap::new(3000, 3000).unwrap());
    let output = std::sync::Mutex::new(Vec::new());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    pool.scope(|scope| {
        for _ in 0..40 {
            scope.spawn(|_| {
                let mut output = output.try_lock().expect("a job ran inside another");
                shared.solve(Input::bytes(&many), &mut *output).unwrap();
                assert_eq!(shared.find_glyphs(&large), []);
            });
        }
    });
    assert!(output.into_inner().unwrap() == answers.repeat(40).as_bytes());
}

#[test]
fn line_numbers_pass_two_to_the_32() {
    let blank = std::io::repeat(b'\n').take(1 << 32);
    let (_, end) = solve(
        &Solver::default(),
        Input::reader((&b"2 1\nf\n"[..]).chain(blank).chain(&b"x\n"[..])),
    );
    assert!(end.unwrap_err().starts_with("test:4294967299:1: case 1: expected a hex digit"));
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn damage_has_one_outcome_however_the_text_is_cut(
        base in prop::sample::select(vec![WORDS, GLYPHS]),
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..3usize, "[012af \t\n\r\x1a]{0,3}|\r?\n{40}"), 1..4),
    ) {
        let mut text = base.to_owned();
        for (at, removed, added) in edits {
            let at = at.index(text.len());
            text.replace_range(at..text.len().min(at + removed), &added);
        }
        let _ = outcome(text);
    }
}
