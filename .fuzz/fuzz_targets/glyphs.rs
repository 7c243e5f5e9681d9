//! The glyphs parser and fill against a plain reader and the reference solver.
#![no_main]

use std::sync::LazyLock;

use glyphmill::glyphs::{Bitmap, Glyph, reference};
use glyphmill::{Problem, Solver};
use glyphmill_fuzz::{Lines, assert_solved, rows_from};

static SOLVER: LazyLock<Solver> = LazyLock::new(Solver::default);

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let text = match data {
        [b'#', rows, cols, data @ ..] if !data.is_empty() => {
            // Each byte is repeated by its upper half, which makes runs that span whole words.
            let runs = Vec::from_iter(
                data.iter().flat_map(|&byte| std::iter::repeat_n(byte, 1 + usize::from(byte >> 4))),
            );
            let size = (1 + usize::from(*rows) % 12, 1 + usize::from(*cols) % 80);
            [rows_from(&runs, size, b"0123456789abcdef"), b"0 0\n".to_vec()].concat()
        }
        _ => data.to_vec(),
    };
    let (mut lines, mut answers) = (Lines::new(&text), String::new());
    let is_whole = !lines.is_at_end() && solve(&mut lines, &mut answers).is_some();
    assert_solved(Problem::Glyphs, &text, &answers, is_whole);
});

fn solve(lines: &mut Lines<'_>, answers: &mut String) -> Option<()> {
    for case in 1.. {
        let size = if lines.is_at_end() { [0, 0] } else { lines.numbers()? };
        if size == [0, 0] {
            break;
        }
        let rows = lines.rows(size, u8::is_ascii_hexdigit)?;
        let mut bitmap = Bitmap::new(size[0], 4 * size[1]).unwrap();
        for (row, col) in (0..size[0]).flat_map(|row| (0..4 * size[1]).map(move |col| (row, col))) {
            bitmap.set(
                row,
                col,
                char::from(rows[row][col / 4]).to_digit(16)? >> (3 - col % 4) & 1 == 1,
            );
        }
        let glyphs = reference::glyphs(&bitmap);
        assert_eq!(SOLVER.find_glyphs(&bitmap), glyphs);
        let mut letters = Vec::from_iter(glyphs.iter().map(Glyph::letter));
        letters.sort_by_key(|&letter| (letter == '?', letter));
        *answers += &format!("Case {case}: {}\n", String::from_iter(letters));
    }
    lines.is_at_end().then_some(())
}
