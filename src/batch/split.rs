//! Splits the input into chunks that probably hold whole cases.
//!
//! The obvious way is to parse each case to find the next, but that is serial. Instead, take a window
//! of a chunk's size and look back from its end for a line of two numbers. In a tidy file only a case
//! header is such a line. Spaced rows such as `10 10` can pass for one; the sequencer notices, so
//! that costs only time. A window without a header lies in one large case, and grows to hold it.

use std::io;

use crate::input::{Buffer, Edge, Input, Source};
use crate::text::{CaseHeader, Cursor, MAX_SIDE, is_blank, is_line_end, line_start};

/// A file is cut into this many chunks, to share among the threads, within the two sizes below.
const CHUNKS_PER_FILE: usize = 64;
const LARGEST_CHUNK: usize = 2 << 20;
const SMALLEST_CHUNK: usize = 128 << 10;
/// Smaller than a mapped chunk, so that it is still in cache when it is solved.
const STREAM_CHUNK: usize = 512 << 10;
/// A window grows only this many chunks before or after the place where a case's rows should end.
const REACH: usize = 32;
/// A header with more blank lines and white space than fits in here is not recognised.
const LONGEST_HEADER: usize = 128;
/// In a file of spaced rows every line has a gap, and only this many are tried as headers.
const MOST_HEADER_TRIES: usize = 4096;

pub(crate) struct Chunk<'a> {
    pub text: Buffer<'a>,
    pub cut: Cut,
    /// The position in the input of the chunk's end.
    pub end: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cut {
    BeforeHeader,
    Anywhere,
    /// The input is slow: answer what has come before waiting for more.
    Stall,
    End,
}

pub(crate) struct Splitter<'a> {
    pub source: Source<'a>,
    /// The usual size of a chunk.
    pub size: usize,
}

impl<'a> Splitter<'a> {
    pub fn new(input: &'a mut Input<'_>, strict: bool, limit: usize) -> io::Result<Self> {
        let size = input.size().map_or(STREAM_CHUNK, |size| {
            (size as usize / CHUNKS_PER_FILE).clamp(SMALLEST_CHUNK, LARGEST_CHUNK)
        });
        Ok(Self { source: input.source(strict)?, size: size.min(limit) })
    }

    /// Whether there may be more than one chunk left.
    pub fn has_many(&mut self) -> bool {
        self.source.peek(self.size).1 != Edge::End
    }

    pub fn next(&mut self) -> io::Result<Chunk<'a>> {
        let (length, cut) = self.find_cut()?;
        Ok(Chunk { text: self.source.take(length), cut, end: self.source.position })
    }

    pub fn give_back(&mut self, chunk: Chunk<'_>) {
        self.source.give_back(chunk.text, chunk.end);
    }

    fn find_cut(&mut self) -> io::Result<(usize, Cut)> {
        let (is_stream, mut searched, mut size) = (self.source.is_stream(), 0, self.size);
        loop {
            let (window, edge) = self.source.window(size)?;
            if edge == Edge::End {
                return Ok((window.len(), Cut::End));
            }
            let header = leading_header(window);
            let rows_end = header.map_or(0, |(header, _)| header.least_bytes() as usize);
            // Rows that lie where their header says need no search, however many there are.
            let is_in_rows = window.len() < rows_end
                && header.is_some_and(|(header, start)| ends_in_row(&window[start..], header.cols));
            if !is_in_rows && let Some(cut) = last_header(window, searched) {
                return Ok((cut, Cut::BeforeHeader));
            }
            let lines = whole_lines(window, edge).len();
            if edge == Edge::Stalled {
                return Ok((lines, Cut::Stall));
            }
            // A slice skips even untidy rows for free, but a stream must not buffer much on the
            // word of a header.
            let is_near_end = header.is_some() && rows_end.abs_diff(size) / REACH < self.size;
            let skips_rows = !is_stream && size < rows_end;
            if lines > 0 && !(is_in_rows || skips_rows || is_near_end) {
                return Ok((lines, Cut::Anywhere));
            }
            // The next header is usually close behind the rows.
            let past_rows = rows_end.saturating_add(self.size / 16);
            let step = size.saturating_add(self.size);
            searched = size.max(rows_end);
            size = match size < rows_end {
                true if is_stream => step.min(past_rows),
                true => past_rows,
                false => step,
            };
        }
    }
}

/// The case header that `text` starts with, if it does, and the offset of the line after it.
pub(crate) fn leading_header(text: &[u8]) -> Option<(CaseHeader, usize)> {
    let mut cursor = Cursor::new(&text[..text.len().min(LONGEST_HEADER)], false, false);
    cursor.start_line();
    // A fault is slow to describe, and most lines fail here.
    cursor.peek().is_ascii_digit().then_some(())?;
    Some((cursor.header([""; 3], (MAX_SIDE, MAX_SIDE)).ok()?, cursor.at))
}

/// Whether the last whole row of `rows` ends where it would if all were tidy, with LF or CRLF.
fn ends_in_row(rows: &[u8], cols: usize) -> bool {
    let is_row = |row| memchr::memchr2(b'\n', b'\r', row).is_some_and(|end| end >= cols);
    (cols + 1..=cols + 2).any(|stride| rows.chunks_exact(stride).next_back().is_none_or(is_row))
}

/// The start of the last case whose header lies past `from`, unless that is the window's start.
fn last_header(window: &[u8], from: usize) -> Option<usize> {
    let mut end = window.len();
    for _ in 0..MOST_HEADER_TRIES {
        let gap = from + memchr::memrchr2(b' ', b'\t', window.get(from..end)?)?;
        end = line_start(window, gap);
        if leading_header(&window[end..]).is_some() {
            // The blank lines before a header belong to its case.
            let previous = window[..end].iter().rposition(|&byte| !is_blank(byte))?;
            let line_end = previous + window[previous..].iter().copied().position(is_line_end)?;
            return Some(line_end + 1 + usize::from(window[line_end..].starts_with(b"\r\n")));
        }
    }
    None
}

/// The window without an unfinished last line, unless that is all of it. A final CR is left out
/// too, since an LF may follow.
pub(crate) fn whole_lines(window: &[u8], edge: Edge) -> &[u8] {
    if edge == Edge::End {
        return window;
    }
    let text = window.strip_suffix(b"\r").unwrap_or(window);
    match line_start(text, text.len()) {
        0 => text,
        start => &text[..start],
    }
}
