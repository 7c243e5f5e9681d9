//! The text of a case and of its answers.

use std::ops::Range;

use fearless_simd::Simd;

use super::grid::{Start, WordList};
use super::{JUDGE_SIDE, JUDGE_WORDS, MAX_WORDS, Match};
use crate::os::reserve;
use crate::parallel::Context;
use crate::problem::Absent;
use crate::text::{Cells, Cursor, MAX_SIDE, Parsed, Rows, push_field, push_number, push_pair};

/// What a cell may be. A reference, since building the value for each case stalls the CPU.
#[inline(always)]
pub(super) fn cells(cursor: &Cursor<'_>) -> &'static Cells {
    if cursor.strict { &Cells::LETTERS } else { &Cells::PRINTABLE }
}

/// Reads one case: returns its grid, and leaves in `words` where each word is in the cursor's text.
/// [`Cursor::read_rows`] explains `spare` and `read_if_tidy`.
#[inline(always)]
pub(crate) fn read<'a: 'b, 'b, S: Simd>(
    context: Context<'_, S>,
    cursor: &mut Cursor<'a>,
    spare: &'b mut Vec<u8>,
    words: &mut Vec<Range<usize>>,
    read_if_tidy: impl FnMut(Rows<'_>, Cells) -> bool,
) -> Parsed<Rows<'b>> {
    let (side, counts) = match cursor.strict {
        true => (JUDGE_SIDE, 1..=JUDGE_WORDS),
        false => (MAX_SIDE, 0..=MAX_WORDS),
    };
    let cells = cells(cursor);
    if cursor.strict {
        cursor.end_line("a blank line before the case")?;
    }
    let names =
        ["the number of rows", "a space and the number of columns", "the number of columns"];
    let header = cursor.header(names, (side, side))?;
    let grid = cursor.read_rows(context, header, *cells, spare, read_if_tidy)?;

    cursor.start_line();
    let count = cursor.number("the number of words", counts)?;
    cursor.end_line("the end of the line after the number of words")?;
    words.clear();
    // The count alone never decides an allocation: a word takes two bytes of text.
    reserve(words, count.min((cursor.text.len() - cursor.at) / 2));
    cursor.words(context.simd, *cells, count, words)?;
    cursor.limit_size(header.at, (cursor.at - header.at) as u64)?;
    Ok(grid)
}

/// Writes all of a case that comes before its words, and returns where its first row is.
#[inline]
pub(crate) fn write_grid(out: &mut Vec<u8>, cells: &[u8], cols: usize, words: usize) -> usize {
    out.push(b'\n');
    push_pair(out, cells.len() / cols, cols);
    let first_row = out.len();
    for row in cells.chunks(cols) {
        out.extend_from_slice(row);
        out.push(b'\n');
    }
    push_number(out, words as u64);
    out.push(b'\n');
    first_row
}

/// Writes a case's lines, with the blank line before them.
#[inline(always)]
pub(super) fn write_text(out: &mut Vec<u8>, grid: Rows<'_>, starts: &[Start], absent: Absent) {
    out.push(b'\n');
    let is_one_digit = grid.rows.max(grid.cols) < 10;
    for &start in starts.iter().filter(|&&start| absent == Absent::Zero || start != Start::ABSENT) {
        let (row, col) = start.printed();
        match is_one_digit {
            true => out.extend_from_slice(&[b'0' + row as u8, b' ', b'0' + col as u8, b'\n']),
            false => push_pair(out, row, col),
        }
    }
}

/// Writes a case's JSON object, from just after its number.
pub(super) fn write_json(out: &mut Vec<u8>, grid: Rows<'_>, words: WordList<'_>, starts: &[Start]) {
    out.extend_from_slice(b",\"words\":[");
    for (index, (word, start)) in words.iter().zip(starts).enumerate() {
        out.extend_from_slice(if index == 0 { b"{\"word\":" } else { b",{\"word\":" });
        serde_json::to_writer(&mut *out, &String::from_utf8_lossy(word))
            .expect("a Vec takes any text");
        match start.to_match(grid, word) {
            Some(Match { start, end, direction }) => {
                push_field(out, b",\"start\":[", start.0 as u64);
                push_field(out, b",", start.1 as u64);
                push_field(out, b"],\"end\":[", end.0 as u64);
                push_field(out, b",", end.1 as u64);
                out.extend_from_slice(b"],\"direction\":\"");
                out.extend_from_slice(direction.name().as_bytes());
                out.extend_from_slice(b"\"}");
            }
            None => out.extend_from_slice(b",\"start\":null,\"end\":null,\"direction\":null}"),
        }
    }
    out.extend_from_slice(b"]}\n");
}
