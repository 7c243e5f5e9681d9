//! The fast word search against the reference solver.

mod common;

use std::sync::LazyLock;

use common::{at_every_level, generated, seeded, solve};
use glyphmill::words::{Direction, Match, reference};
use glyphmill::{Input, SimdLevel, Solver};
use proptest::prelude::*;
use proptest::sample::select;

/// Shared, so that each case also meets whatever the one before left in the buffers.
static SOLVERS: LazyLock<Vec<(SimdLevel, Solver)>> = LazyLock::new(at_every_level);

fn assert_matches_reference(rows: &[Vec<u8>], words: &[Vec<u8>]) {
    let expected: Vec<_> = words.iter().map(|word| reference::find(rows, word)).collect();
    let line = |found: &Option<Match>| {
        found.map_or("0 0\n".into(), |Match { start, .. }| format!("{} {}\n", start.0, start.1))
    };
    let lines = |lines: &[Vec<u8>]| {
        String::from_iter(lines.iter().map(|line| format!("{}\n", str::from_utf8(line).unwrap())))
    };
    let text = format!(
        "1\n\n{} {}\n{}{}\n{}",
        rows.len(),
        rows[0].len(),
        lines(rows),
        words.len(),
        lines(words)
    );
    // A used solver may have learnt to skip its prefilter.
    for (level, solver) in SOLVERS.iter().chain(&at_every_level()) {
        assert_eq!(solver.find_words(rows, words).unwrap(), expected, "at {level}\n{text}");
        for text in [text.clone(), text.replace('\n', "\r\n")] {
            assert_eq!(
                solve(solver, Input::bytes(text.as_bytes())).0,
                String::from_iter(expected.iter().map(line)),
                "at {level}\n{text}"
            );
        }
    }
}

fn case() -> impl Strategy<Value = (Vec<Vec<u8>>, Vec<Vec<u8>>)> {
    let side = || prop_oneof![3 => 1..=9usize, 2 => 9..=17usize, 2 => 18..=60usize, 2 => 61..=67usize, 1 => 120..=130usize];
    let alphabets = vec![
        &b"aA"[..],
        b"aB",
        b"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaab",
        b"abcdefghijklmnopqrstuvwxyzAZ",
        b"qQ1@`[{!~",
    ];
    (select(alphabets), side(), side()).prop_flat_map(|(alphabet, rows, cols)| {
        let text = move |length| prop::collection::vec(select(alphabet), length);
        let length = prop_oneof![1..6usize, 1..140usize];
        let reads = prop::collection::vec(
            (0..rows, 0..cols, select(&Direction::ALL[..]), length, any::<bool>()),
            0..12,
        );
        (
            prop::collection::vec(text(cols..=cols), rows),
            reads,
            prop::collection::vec(text(1..=10), 0..4),
        )
            .prop_map(|(grid, reads, mut words)| {
                for (row, col, direction, length, is_spoilt) in reads {
                    let (down, right) = direction.step();
                    let cell = |steps: isize| {
                        grid.get(row.checked_add_signed(down * steps)?)?
                            .get(col.checked_add_signed(right * steps)?)
                            .copied()
                    };
                    let mut word: Vec<u8> = (0..length as isize).map_while(cell).collect();
                    if is_spoilt {
                        let at = length * 7 % word.len();
                        word[at] = b'b';
                    }
                    words.push(word);
                }
                (grid, words)
            })
    })
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn random_grids((rows, words) in case()) {
        assert_matches_reference(&rows, &words);
    }
}

#[test]
fn short_words_at_every_place_and_in_every_direction() {
    for (height, width) in [(8, 8), (9, 9), (16, 16), (3, 64), (64, 3), (4, 66)] {
        for (cell, direction) in
            (0..height * width).flat_map(|cell| Direction::ALL.map(|direction| (cell, direction)))
        {
            let mut rows = vec![vec![b'x'; width]; height];
            let (down, right) = direction.step();
            for (steps, letter) in (0..).zip(*b"abc") {
                let (row, col) = (
                    (cell / width).wrapping_add_signed(down * steps),
                    (cell % width).wrapping_add_signed(right * steps),
                );
                if row < height && col < width {
                    rows[row][col] = letter;
                }
            }
            assert_matches_reference(
                &rows,
                &[b"a".to_vec(), b"ab".to_vec(), b"abc".to_vec(), b"abcx".to_vec()],
            );
        }
    }
}

#[test]
fn a_word_that_differs_in_one_letter_is_passed_over() {
    let word = b"abcdefghijklmnop@rst";
    for (length, direction) in [3, 4, 5, 15, 16, 17, 20]
        .into_iter()
        .flat_map(|length| Direction::ALL.map(|direction| (length, direction)))
    {
        for wrong in 0..length {
            let mut rows = vec![vec![b'x'; 64]; 64];
            let (down, right) = direction.step();
            for (steps, &letter) in word[..length].iter().enumerate() {
                let moved =
                    |from: usize, step: isize| from.wrapping_add_signed(step * steps as isize);
                let spoilt = if letter == b'@' { b'`' } else { b'y' };
                rows[moved(20, down)][moved(21, right)] =
                    if steps == wrong { spoilt } else { letter };
                rows[moved(22, down)][moved(44, right)] = letter.to_ascii_uppercase();
            }
            assert_matches_reference(&rows, &[word[..length].to_vec()]);
        }
    }
}

#[test]
fn many_cases_of_many_words_on_both_sides_of_one_bitboard() {
    for (seed, alphabet) in (0..).zip([26, 9, 2]) {
        let (input, answers) = generated("words-max", seed, 60, |overrides| {
            (overrides.rows, overrides.cols) = (Some(5..=140), Some(20..=140));
            (overrides.words, overrides.word_length) = (Some(1..=140), Some(1..=20));
            overrides.alphabet = Some(alphabet);
        });
        for (level, solver) in at_every_level() {
            assert!(
                solve(&solver, Input::bytes(&input)).0 == answers,
                "{alphabet} letters at {level}"
            );
        }
    }
}

#[test]
fn large_grids_in_several_stages() {
    let shapes = [
        ("words-max", 900, 900, 400, 1..=20, Some(26)),
        ("words-max", 700, 1500, 300, 12..=40, Some(26)),
        ("words-max", 2000, 400, 30, 1..=30, Some(4)),
        ("words-max", 800, 800, 300, 15..=40, Some(2)),
        ("words-max", 1100, 1000, 12_000, 15..=30, Some(2)),
        ("words-max", 300, 300, 70_000, 6..=8, Some(26)),
        ("words-max", 3, 200_000, 500, 2..=9, Some(26)),
        ("words-max", 200_000, 3, 500, 2..=9, Some(26)),
        ("words-max", 300, 300, 300, 1..=8, Some(1)),
        ("words-near-miss", 800, 800, 300, 10..=300, None),
        ("words-near-miss", 800, 800, 5, 10..=300, None),
    ];
    for (seed, (profile, rows, cols, words, lengths, alphabet)) in (0..).zip(shapes) {
        let (input, answers) = generated(profile, seed, 1, |overrides| {
            (overrides.rows, overrides.cols, overrides.words) =
                (Some(rows..=rows), Some(cols..=cols), Some(words..=words));
            (overrides.word_length, overrides.alphabet) = (Some(lengths), alphabet);
        });
        for (level, solver) in &*SOLVERS {
            assert!(solve(solver, Input::bytes(&input)).0 == answers, "shape {seed} at {level}");
        }
    }
}

#[test]
fn a_grid_in_memory_must_be_a_rectangle_of_printable_cells() {
    let refusal = |rows: &[&str], words: &[&str]| {
        Solver::default().find_words(rows, words).unwrap_err().to_string()
    };
    assert_eq!(refusal(&["ab", "c"], &["a"]), "row 2 has 1 cells, but row 1 has 2");
    assert_eq!(
        refusal(&["a\n"], &["a"]),
        "row 1 must be printable ASCII without spaces, but is `a\\n`"
    );
    assert_eq!(refusal(&["a"], &[""]), "word 1 must be printable ASCII without spaces, but is ``");
    assert!(refusal(&[], &[]).starts_with("a grid's sides are from 1"));
}

#[test]
fn every_line_end_of_a_small_grid_is_checked() {
    let shapes = [(1, 1), (8, 1), (3, 7), (8, 8), (9, 9), (16, 16), (17, 3)];
    for ((rows, cols), line_end) in shapes.into_iter().flat_map(|it| [(it, "\n"), (it, "\r\n")]) {
        let header = format!("1{line_end}{rows} {cols}{line_end}");
        let row = "a".repeat(cols) + line_end;
        let clean = format!("{header}{}1\na\n{}", row.repeat(rows), "\n".repeat(100));
        for at in (0..rows * row.len()).filter(|at| at % row.len() >= cols) {
            for byte in [b'a', b'\0'] {
                let mut text = clean.clone().into_bytes();
                text[header.len() + at] = byte;
                for (level, solver) in &*SOLVERS {
                    let outcome = solve(solver, Input::bytes(&text)).1;
                    assert!(outcome.is_err(), "at {level}: {}", text.escape_ascii());
                }
            }
        }
    }
}
