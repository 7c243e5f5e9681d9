//! Reads a stream into buffers that are handed on whole and come back for reuse.

use std::fs::File;
use std::io;

use super::decode::Reader;
use super::{Buffer, Edge};
use crate::os::{is_idle, make_room, widen_pipe};

/// Unused bytes before the text. A large buffer starts just after a page does, and there a copy
/// from the start of a page, as in a pipe, is several times slower on some AMD CPUs.
const MARGIN: usize = 112;
/// A buffer starts this small, so that a small input does not pay for a whole chunk.
const FIRST_READ: usize = 16 << 10;

pub(super) struct Stream<'a> {
    reader: Reader<'a>,
    /// The pipe or terminal behind `reader`, to ask whether a read would wait.
    pipe: Option<&'a File>,
    /// Keeps its length past `filled`, so that it need not be zeroed again.
    buffer: Vec<u8>,
    filled: usize,
    spares: Vec<Vec<u8>>,
    /// Why the last fill stopped. It holds until the caller has taken the lines before it.
    edge: Edge,
    /// Whether a line has ended since the last stall. If none has, neither has a case.
    has_new_line: bool,
    pub failure: Option<io::Error>,
}

impl<'a> Stream<'a> {
    pub fn new(reader: Reader<'a>, pipe: Option<&'a File>) -> Self {
        pipe.inspect(|pipe| widen_pipe(pipe));
        let (buffer, spares, edge) = (vec![0; MARGIN], Vec::new(), Edge::Full);
        Self {
            reader,
            pipe,
            buffer,
            filled: MARGIN,
            spares,
            edge,
            has_new_line: false,
            failure: None,
        }
    }

    pub fn peek(&mut self, size: usize) -> (&[u8], Edge) {
        while self.edge == Edge::Full && self.filled < MARGIN + size {
            self.edge = self.read(MARGIN + size).unwrap_or_else(|cause| {
                self.failure = Some(cause);
                Edge::Stalled
            });
        }
        if self.failure.is_some() && !self.has_new_line {
            self.edge = Edge::Failed;
        }
        (&self.buffer[MARGIN..self.filled], self.edge)
    }

    /// Reads once, no further than `size`.
    fn read(&mut self, size: usize) -> io::Result<Edge> {
        if self.has_new_line && self.pipe.is_some_and(is_idle) {
            return Ok(Edge::Stalled);
        }
        let end = size.min(self.buffer.len().max(self.filled * 4).max(FIRST_READ));
        if self.buffer.len() < end {
            make_room(&mut self.buffer, end)?;
            self.buffer.resize(end, 0);
        }
        let room = &mut self.buffer[self.filled..end];
        match self.reader.read(room) {
            Ok(0) => return Ok(Edge::End),
            Ok(count) => {
                self.has_new_line |= has_line_end(&room[..count]);
                self.filled += count;
            }
            Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
            Err(cause) => return Err(cause),
        }
        Ok(Edge::Full)
    }

    /// Hands on the buffer with its first `length` bytes, and moves the rest into another.
    pub fn take(&mut self, length: usize) -> Buffer<'static> {
        let mut next = self.spares.pop().unwrap_or_default();
        self.filled -= length;
        next.resize(next.len().max(self.filled), 0);
        let rest = &self.buffer[length..][MARGIN..self.filled];
        next[MARGIN..self.filled].copy_from_slice(rest);
        // A final CR ends no line yet, since an LF may follow.
        if self.edge == Edge::Stalled && !has_line_end(rest.strip_suffix(b"\r").unwrap_or(rest)) {
            self.has_new_line = false;
            self.edge = if self.failure.is_some() { Edge::Failed } else { Edge::Full };
        }
        self.buffer.truncate(MARGIN + length);
        Buffer { bytes: std::mem::replace(&mut self.buffer, next).into(), start: MARGIN }
    }

    pub fn recycle(&mut self, buffer: Vec<u8>) {
        // A large buffer stays only while large cases keep coming, and a giant one never.
        if buffer.capacity() <= buffer.len().saturating_mul(4).clamp(2 << 20, 32 << 20) {
            self.spares.push(buffer);
        }
    }
}

fn has_line_end(text: &[u8]) -> bool {
    memchr::memchr2(b'\n', b'\r', text).is_some()
}
