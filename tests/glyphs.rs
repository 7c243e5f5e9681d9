//! The fast glyph solver against the reference solver.

mod common;

use std::sync::LazyLock;

use common::{at_every_level, generated, seeded, solve};
use glyphmill::glyphs::{Bitmap, Bounds, Glyph, reference};
use glyphmill::{Format, Input, SimdLevel, Solver};
use proptest::prelude::*;

static SOLVERS: LazyLock<Vec<(SimdLevel, Solver)>> = LazyLock::new(at_every_level);

fn draw(height: usize, width: usize, is_black: impl Fn(usize, usize) -> bool) -> Bitmap {
    let mut bitmap = Bitmap::new(height, width).unwrap();
    (0..height * width)
        .for_each(|at| bitmap.set(at / width, at % width, is_black(at / width, at % width)));
    bitmap
}

fn hex(image: &Bitmap) -> String {
    let digit = |row, at: usize| {
        (0..4).fold(0, |digit, bit| 2 * digit + u32::from(image.get(row, 4 * at + bit)))
    };
    let digits = image.width().div_ceil(4);
    let row = |row| {
        String::from_iter(
            (0..digits).map(|at| char::from_digit(digit(row, at), 16).unwrap()).chain(['\n']),
        )
    };
    format!("{} {digits}\n{}", image.height(), String::from_iter((0..image.height()).map(row)))
}

fn assert_match_reference(images: &[Bitmap]) {
    let expected: Vec<_> = images.iter().map(reference::glyphs).collect();
    let line = |(glyphs, case): (&Vec<Glyph>, u32)| {
        let mut letters: Vec<_> = glyphs.iter().map(Glyph::letter).collect();
        letters.sort_by_key(|&letter| (letter == '?', letter));
        format!("Case {case}: {}", String::from_iter(letters))
    };
    let (text, lines) = (
        String::from_iter(images.iter().map(hex)),
        Vec::from_iter(expected.iter().zip(1..).map(line)),
    );
    for (level, solver) in &*SOLVERS {
        let output = solve(solver, Input::bytes(text.as_bytes())).0;
        assert_eq!(output.lines().count(), images.len());
        for (index, line) in output.lines().enumerate() {
            assert_eq!(line, lines[index], "at {level}{:?}", images[index]);
            assert_eq!(
                solver.find_glyphs(&images[index]),
                expected[index],
                "at {level}{:?}",
                images[index]
            );
        }
    }
}

#[test]
fn every_four_by_four_image() {
    assert_match_reference(&Vec::from_iter(
        (0..1 << 16).map(|bits: u32| draw(4, 4, |row, col| bits >> (4 * row + col) & 1 == 1)),
    ));
}

#[test]
fn shapes_slid_across_word_boundaries() {
    let shape =
        ["#####..#.#", "#.#.#..###", "#####.....", "..#...###.", "#.###.#.#.", "......###."];
    for width in [60, 64, 68, 128, 252, 256, 260, 520] {
        let slid = |left: usize| {
            draw(6, width, |row, col| {
                shape[row].as_bytes().get(col.wrapping_sub(left)) == Some(&b'#')
            })
        };
        assert_match_reference(&Vec::from_iter((0..width).map(slid)));
    }
}

fn width() -> impl Strategy<Value = usize> {
    prop_oneof![1..20usize, 56..70usize, 120..134usize, 248..264usize, 500..700usize]
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn noise(height in 1..40usize, width in width(), ink in 0..=255u8, bytes in prop::collection::vec(any::<u8>(), 997)) {
        assert_match_reference(&[draw(height, width, |row, col| bytes[(row * width + col) % bytes.len()] <= ink)]);
    }

    /// Pierced blocks mostly have a single birth. Each finds the rows of the one before in memory.
    #[test]
    fn small_pierced_blocks(blocks in prop::collection::vec((1..52usize, 1..64usize, prop::collection::vec(any::<(usize, usize)>(), 0..8)), 6)) {
        let pierce = |(height, width, gaps): &(usize, usize, Vec<(usize, usize)>)| {
            draw(*height, *width, |row, col| gaps.iter().all(|gap| (gap.0 % height, gap.1 % width) != (row, col)))
        };
        assert_match_reference(&Vec::from_iter(blocks.iter().map(pierce)));
    }

    /// Runs that span whole words send carries a long way.
    #[test]
    fn long_runs(width in width(), rows in prop::collection::vec(prop::collection::vec(prop_oneof![0..700usize, (0..11usize, 0..3usize).prop_map(|(word, off)| (64 * word + off).saturating_sub(1))], 0..6), 1..12)) {
        assert_match_reference(&[draw(rows.len(), width, |row, col| rows[row].iter().filter(|&&edge| edge <= col).count() % 2 == 1)]);
    }
}

#[test]
fn large_images_in_bands() {
    for (profile, rows, cols) in [
        ("glyphs-giant", 2500, 500),
        ("glyphs-maze", 1500, 700),
        ("glyphs-dense", 40, 40_000),
        ("glyphs-dense", 300_000, 5),
        ("glyphs-maze", 1, 600_000),
    ] {
        let (input, answers) = generated(profile, 5, 1, |overrides| {
            (overrides.rows, overrides.cols) = (Some(rows..=rows), Some(cols..=cols))
        });
        for (level, solver) in &*SOLVERS {
            assert!(solve(solver, Input::bytes(&input)).0 == answers, "{profile} at {level}");
        }
    }
    assert_match_reference(&[draw(1600, 1600, |row, col| {
        (row * row * 31 + col * col * 17 + row * col) % 101 < 52
    })]);
}

#[test]
fn very_wide_images_are_transposed() {
    for (height, width) in [(1, 2_100_001), (17, 140_003), (66, 131_076)] {
        let is_black = |row: usize, col: usize| {
            // Noise lies across the seams, and between them all is white.
            (col + 40) % 1024 < 80 && (row * row * 31 + col * col * 17 + row * col) % 101 < 60
        };
        assert_match_reference(&[draw(height, width, is_black)]);
    }
    let row = "f".repeat(300_000);
    for (at, line) in [(200_000, 2), (300_000, 2), (599_999, 3)] {
        let mut text = format!("2 300000\n{row}\n{row}\n0 0\n").into_bytes();
        text["2 300000\n".len() + at] = b'g';
        let error = solve(&Solver::default(), Input::bytes(&text)).1.unwrap_err();
        assert!(error.starts_with(&format!("test:{line}:{}:", at % 300_001 + 1)), "{error}");
    }
}

/// Hole counts cannot tell a mirrored image, but boxes can.
#[test]
fn the_high_bit_is_leftmost() {
    let solver = common::solver(|options| options.format = Format::Jsonl);
    let expected = r#"{"case":1,"answer":"W","glyphs":[{"letter":"W","holes":0,"box":{"top":2,"left":4,"bottom":2,"right":6}}]}"#;
    assert_eq!(solve(&solver, Input::bytes(b"2 2\n00\n1C\n0 0\n")).0.trim_end(), expected);
}

#[test]
fn a_dot_in_a_ring_counts_on_its_own() {
    let image = draw(5, 5, |row, col| row.abs_diff(2).max(col.abs_diff(2)) != 1);
    let glyph = |from, to, holes| Glyph {
        bounds: Bounds { top: from, left: from, bottom: to, right: to },
        holes,
    };
    assert_eq!(reference::glyphs(&image), [glyph(0, 4, 1), glyph(2, 2, 0)]);
    assert_match_reference(&[image]);
}

#[test]
fn bitmaps_may_be_empty_but_not_boundless() {
    for (height, width) in [(0, 0), (0, 9), (9, 0)] {
        assert_eq!(Solver::default().find_glyphs(&Bitmap::new(height, width).unwrap()), []);
    }
    assert!(Bitmap::new(usize::MAX, usize::MAX).is_err());
}
