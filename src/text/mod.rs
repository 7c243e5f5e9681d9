//! The only tokenizer: lines, numbers, rows of cells, and faults that know their place.

mod cells;
mod cursor;
mod fault;
mod rows;
mod write;

pub(crate) use cells::Cells;
pub(crate) use cursor::Cursor;
pub(crate) use fault::{Fault, Parsed, Stop, excerpt};
pub(crate) use rows::{CaseHeader, Rows};
pub(crate) use write::{
    Count, plural, printable, push_field, push_number, push_pair, push_prefix, visible,
};

pub(crate) const MAX_SIDE: usize = 1_000_000;
pub(crate) const MAX_CASE_BYTES: u64 = 8 << 30;

pub(crate) fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

pub(crate) fn is_gap(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

pub(crate) fn is_blank(byte: u8) -> bool {
    is_gap(byte) || is_line_end(byte)
}

/// Where the line that holds `text[at]` starts.
pub(crate) fn line_start(text: &[u8], at: usize) -> usize {
    memchr::memrchr2(b'\n', b'\r', &text[..at]).map_or(0, |end| end + 1)
}

/// Counts LF, CRLF and lone CR.
pub(crate) fn count_lines(text: &[u8]) -> u64 {
    let lone_returns =
        memchr::memchr_iter(b'\r', text).filter(|at| text.get(at + 1) != Some(&b'\n'));
    (memchr::memchr_iter(b'\n', text).count() + lone_returns.count()) as u64
}
