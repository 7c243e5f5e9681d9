//! The judge rules.

mod common;

use common::{at_every_level, seeded};
use glyphmill::{Input, Solver};
use proptest::prelude::*;

#[test]
fn each_breach_is_named_and_placed() {
    let table = [
        ("0\n", "1:1: expected the number of cases from 1"),
        ("1\n1 1\na\n1\na\n", "2:1: case 1: expected a blank line before the case, found `1`"),
        ("1\n\n\n1 1\na\n1\na\n", "3:1: case 1: expected the number of rows, found a blank line"),
        (
            "1\r\n\r\n",
            "1:2: expected the end of the line after the number of cases, found a carriage return",
        ),
        ("\u{feff}1\n", "found a byte-order mark"),
        ("1\n\n1  1\n", "3:3: case 1: expected the number of columns, found a space"),
        ("1\n\n1\t1\n", "3:2: case 1: expected a space and the number of columns, found a tab"),
        ("1\n\n01 1\n", "3:1: case 1: expected the number of rows without a leading zero"),
        ("1\n\n1 51\n", "3:3: case 1: expected the number of columns from 1 to the limit of 50"),
        ("1\n\n1 1\n1\n1\na\n", "4:1: case 1: expected a letter, found `1`"),
        ("1\n\n1 1\na \n1\na\n", "4:2: case 1: expected the end of the row"),
        ("1\n\n1 1\na\n0\n", "5:1: case 1: expected the number of words from 1 to the limit of 20"),
        (
            "1\n\n1 1\na\n2\na\nb\n",
            "7:1: case 1: expected a word that occurs in the grid, found `b`",
        ),
        (
            "1\n\n1 1\na\n1\na",
            "6:2: case 1: expected the end of the line after one word, found the end of the input",
        ),
        (
            "1\n\n1 1\na\n1\na\n\n",
            "7:1: expected the end of the input after the last case, found a blank line",
        ),
        ("1 1\nF\n0 0\n", "2:1: case 1: expected a lower-case hex digit, found `F`"),
        ("201 1\n", "1:1: case 1: expected the image's height from 1 to the limit of 200"),
        ("1 1\nf\n", "3:1: expected `0 0` after the last case"),
        ("1 1\nf\n1 1\n0\n0 0\n", "4:1: case 2: expected at least one glyph"),
        (
            "2 2\n0c\n03\n0 0\n",
            "3:2: case 1: expected a black side neighbour shared by pixels that touch at a corner, found a corner contact at pixel row 2, column 7",
        ),
        (
            "1 2\nc1\n0 0\n",
            "2:2: case 1: expected a black side neighbour for every black pixel, found a lone pixel at pixel row 1, column 8",
        ),
        ("3 4\nfff8\naaa8\nfff8\n0 0\n", "2:1: case 1: expected at most five holes"),
        (
            "5 2\nfc\n84\nb4\n84\nfc\n0 0\n",
            "3:1: case 1: expected glyphs that do not nest, found a glyph inside the hole whose box starts at pixel row 2, column 2",
        ),
    ];
    for (level, solver) in at_every_level() {
        for (input, message) in table {
            let error = solver.validate(Input::bytes(input.as_bytes())).unwrap_err().to_string();
            assert!(error.contains(message), "{input:?} at {level} gave {error}");
        }
    }
}

/// The pixel rules as the statement words them.
fn is_legal(pixels: &[Vec<bool>]) -> bool {
    let (height, width) = (pixels.len() as isize, pixels[0].len() as isize);
    let is_black = |(row, col): (isize, isize)| {
        (0..height).contains(&row)
            && (0..width).contains(&col)
            && pixels[row as usize][col as usize]
    };
    let sides = |(row, col): (isize, isize)| {
        [(row + 1, col), (row - 1, col), (row, col + 1), (row, col - 1)]
    };
    let region = |seed| {
        let (mut seen, mut stack) = (std::collections::BTreeSet::from([seed]), vec![seed]);
        while let Some(pixel) = stack.pop() {
            let joins = |&next: &(isize, isize)| {
                (-1..=height).contains(&next.0)
                    && (-1..=width).contains(&next.1)
                    && is_black(next) == is_black(seed)
            };
            stack.extend(sides(pixel).into_iter().filter(|next| joins(next) && seen.insert(*next)));
        }
        seen
    };
    let (outside, mut black) = (
        region((-1, -1)),
        Vec::from_iter(
            (0..height * width).map(|at| (at / width, at % width)).filter(|&pixel| is_black(pixel)),
        ),
    );
    let is_sound = |&(row, col): &(isize, isize)| {
        let corner_is_joined = |right| {
            !is_black((row + 1, col + right))
                || is_black((row + 1, col))
                || is_black((row, col + right))
        };
        sides((row, col)).into_iter().any(is_black) && corner_is_joined(1) && corner_is_joined(-1)
    };
    let mut is_legal = !black.is_empty() && black.iter().all(is_sound);
    while let Some(&seed) = black.first() {
        let shape = region(seed);
        let mut whites = Vec::from_iter(
            shape
                .iter()
                .flat_map(|&pixel| sides(pixel))
                .filter(|&pixel| !is_black(pixel) && !outside.contains(&pixel)),
        );
        let mut holes = 0;
        while let Some(&white) = whites.first() {
            let hole = region(white);
            whites.retain(|pixel| !hole.contains(pixel));
            holes += 1;
        }
        is_legal &= holes <= 5 && outside.contains(&(seed.0 - 1, seed.1));
        black.retain(|pixel| !shape.contains(pixel));
    }
    is_legal
}

proptest! {
    #![proptest_config(seeded(1500))]

    /// Frames and bars make legal, nested and touching shapes about equally often.
    #[test]
    fn pixel_rules_match_a_plain_reading(
        digits in prop::sample::select(vec![4usize, 15, 16, 17, 50]),
        boxes in prop::collection::vec((0..6usize, 0..6usize, 0..6usize, 0..6usize), 1..4),
        is_nested in any::<bool>(),
    ) {
        let mut pixels = vec![vec![false; 4 * digits]; 12];
        let frame = is_nested.then_some((0, 0, 0, 0));
        for (top, left, bottom, right) in boxes.into_iter().chain(frame) {
            let (bottom, left, right) = (11 - bottom, 4 * digits - 11 + left, 4 * digits - 1 - right);
            for (row, col) in (top..=bottom).flat_map(|row| (left..=right).map(move |col| (row, col))) {
                pixels[row][col] |= row == top || row == bottom || col == left || col == right;
            }
        }
        let digit = |four: &[bool]| char::from_digit(four.iter().fold(0, |digit, &bit| 2 * digit + u32::from(bit)), 16).unwrap();
        let rows = String::from_iter(pixels.iter().flat_map(|row| row.chunks(4).map(digit).chain(['\n'])));
        let text = format!("12 {digits}\n{rows}0 0\n");
        prop_assert_eq!(Solver::default().validate(Input::bytes(text.as_bytes())).is_ok(), is_legal(&pixels), "{}", text);
    }
}
