//! Cuts the input into chunks that probably hold whole cases, looking only near each cut.
//!
//! In a tidy file, only a case header is a line of two numbers. Spaced rows such as `10 10` can
//! fool this guess; that costs time, and the ledger puts it right.

use std::io;

use super::Input;
use super::buffer::Buffer;
use super::source::{Edge, Source};
use crate::text::{Cursor, MAX_CASE_BYTES, MAX_SIDE, is_blank, is_line_end, line_start};

const LARGEST_CHUNK: usize = 2 << 20;
const SMALLEST_CHUNK: usize = 128 << 10;
/// Smaller than a mapped chunk, so that it is still in cache when it is solved.
const STREAM_CHUNK: usize = 512 << 10;
/// How many chunks' worth the cutter looks ahead for the end of one case.
const REACH: usize = 32;

pub(crate) struct Chunk<'a> {
    pub text: Buffer<'a>,
    pub cut: Cut,
    /// The bytes read from the input up to this chunk's end.
    pub read: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cut {
    BeforeHeader,
    Anywhere,
    /// The input is slow: answer what has come before waiting for more.
    Stall,
    End,
}

pub(crate) struct Chunks<'a> {
    source: Source<'a>,
    size: usize,
    read: usize,
}

impl<'a> Chunks<'a> {
    /// `most` caps the usual size of a chunk.
    pub fn new(input: &'a mut Input<'_>, strict: bool, most: usize) -> io::Result<Self> {
        let size = match input.size() {
            Some(size) => (size as usize / 64).clamp(SMALLEST_CHUNK, LARGEST_CHUNK),
            None => STREAM_CHUNK,
        };
        Ok(Self { source: input.source(strict)?, size: size.min(most), read: 0 })
    }

    pub fn next(&mut self) -> io::Result<Chunk<'a>> {
        let (length, cut) = self.find_cut()?;
        self.read = self.read.wrapping_add(length);
        Ok(Chunk { text: self.source.take(length), cut, read: self.read })
    }

    pub fn give_back(&mut self, chunk: Chunk<'_>) {
        self.source.give_back(chunk.text, chunk.read);
    }

    fn find_cut(&mut self) -> io::Result<(usize, Cut)> {
        let is_slice = matches!(self.source, Source::Slice { .. });
        let (mut searched, mut size) = (0, self.size);
        loop {
            let (window, edge) = self.source.window(size)?;
            match edge {
                Edge::End => return Ok((window.len(), Cut::End)),
                Edge::Stalled => return Ok((last_safe_cut(window), Cut::Stall)),
                Edge::Full => {}
            }
            let promise = Promise::of(window);
            let rows = promise.map_or(0, |promise| promise.bytes);
            // Rows that lie as their header promised need no search, however many there are.
            let is_in_rows = size < rows && promise.is_some_and(|promise| promise.is_kept(window));
            if !is_in_rows && let Some(cut) = last_header(window, searched) {
                return Ok((cut, Cut::BeforeHeader));
            }
            // One case fills the window. A slice can skip even untidy rows for free, but a stream
            // must not buffer much on the word of a header.
            let is_near_end = promise.is_some() && rows.abs_diff(size) < self.size * REACH;
            let can_grow = is_near_end || if is_slice { size < rows } else { is_in_rows };
            if !can_grow && let cut @ 1.. = last_safe_cut(window) {
                return Ok((cut, Cut::Anywhere));
            }
            // The next header is usually close behind the rows.
            let (step, past_rows) =
                (size.saturating_add(self.size), rows.saturating_add(self.size / 16));
            searched = size.max(rows);
            size = match size < rows {
                true if is_slice => past_rows,
                true => step.min(past_rows),
                false => step,
            };
        }
    }
}

/// What a case header says of the rows after it.
#[derive(Clone, Copy)]
pub(super) struct Promise {
    pub start: usize,
    pub cols: usize,
    /// The least that the rows take up.
    bytes: usize,
}

impl Promise {
    /// `None` unless `text` starts with a case header.
    pub fn of(text: &[u8]) -> Option<Self> {
        let mut cursor = Cursor::new(&text[..text.len().min(128)], false, false);
        cursor.start_line();
        if !cursor.peek().is_ascii_digit() {
            return None;
        }
        let rows = cursor.number("", 1..=MAX_SIDE).ok()?;
        cursor.gap("").ok()?;
        let cols = cursor.number("", 1..=MAX_SIDE).ok()?;
        cursor.end_line("").ok()?;
        Some(Self { start: cursor.at, cols, bytes: rows.checked_mul(cols + 1)? })
    }

    /// Whether the case is of a legal size, and the last whole row in `text` ends where it should.
    fn is_kept(&self, text: &[u8]) -> bool {
        let is_row = |row| memchr::memchr2(b'\n', b'\r', row).is_some_and(|end| end >= self.cols);
        let ends_in_row =
            |stride| text[self.start..].chunks_exact(stride).next_back().is_none_or(is_row);
        self.bytes as u64 <= MAX_CASE_BYTES
            && (ends_in_row(self.cols + 1) || ends_in_row(self.cols + 2))
    }
}

/// The start of the last case whose header lies past `from`, unless that is the window's start.
fn last_header(window: &[u8], from: usize) -> Option<usize> {
    let mut end = window.len();
    // Lines with gaps are headers in a tidy file. An untidy one gets a bounded number of tries.
    for _ in 0..4096 {
        let gap = from + memchr::memrchr2(b' ', b'\t', window.get(from..end)?)?;
        end = line_start(window, gap);
        if Promise::of(&window[end..]).is_some() {
            // The blank lines before a header belong to its case.
            let previous = window[..end].iter().rposition(|&byte| !is_blank(byte))?;
            let line_end = previous + window[previous..].iter().copied().position(is_line_end)?;
            return Some(line_end + 1 + usize::from(window[line_end..].starts_with(b"\r\n")));
        }
    }
    None
}

/// The end of the last whole line, or else of the window; never between a CR and its LF.
fn last_safe_cut(window: &[u8]) -> usize {
    let end = window.len() - usize::from(window.ends_with(b"\r"));
    match line_start(window, end) {
        0 => end,
        start => start,
    }
}
