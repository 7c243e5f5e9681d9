//! A window on the unread text, the same over a slice and over a stream.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};

use memmap2::Mmap;

use super::buffer::Buffer;
use crate::os::{is_idle, make_room, widen_pipe};

/// Pages are released in large steps, because each release interrupts every core.
const RELEASE_BYTES: usize = 8 << 20;
/// Unused bytes before a stream's text. A large buffer starts just after a page does, and there a
/// copy from the start of a page, as in a pipe, is several times slower on some AMD CPUs.
const MARGIN: usize = 112;

pub(super) enum Source<'a> {
    Slice { rest: &'a [u8], map: Option<&'a Mmap>, released: usize },
    Stream(Stream<'a>),
}

/// Why a window ends where it does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Edge {
    Full,
    /// The writer at the other end is slow, or reading failed: finish what is there first.
    Stalled,
    End,
}

impl<'a> Source<'a> {
    pub fn slice(rest: &'a [u8], map: Option<&'a Mmap>) -> Self {
        Self::Slice { rest, map, released: 0 }
    }

    /// The next `size` bytes, or fewer at an edge.
    pub fn window(&mut self, size: usize) -> io::Result<(&[u8], Edge)> {
        match self {
            Self::Slice { rest, .. } if size < rest.len() => Ok((&rest[..size], Edge::Full)),
            Self::Slice { rest, .. } => Ok((rest, Edge::End)),
            Self::Stream(stream) => {
                let edge = stream.fill(MARGIN + size)?;
                Ok((&stream.buffer[MARGIN..stream.filled], edge))
            }
        }
    }

    /// Takes the first `length` bytes of the window.
    pub fn take(&mut self, length: usize) -> Buffer<'a> {
        match self {
            Self::Slice { rest, .. } => {
                let taken;
                (taken, *rest) = rest.split_at(length);
                Buffer::new(taken)
            }
            Self::Stream(stream) => Buffer { bytes: stream.take(length).into(), start: MARGIN },
        }
    }

    /// Takes back text that is done with, in order, to reuse its buffer or release its pages.
    pub fn give_back(&mut self, text: Buffer<'_>, read: usize) {
        match (self, text.bytes) {
            (Self::Stream(stream), Cow::Owned(buffer)) => stream.recycle(buffer),
            (Self::Slice { map: Some(map), released, .. }, _)
                if read >= *released + RELEASE_BYTES =>
            {
                release(map, *released, read - *released);
                *released = read;
            }
            _ => {}
        }
    }
}

#[cfg(unix)]
pub(super) fn release(map: &Mmap, start: usize, length: usize) {
    // SAFETY: The map is a shared, read-only view of a file, so a released page reads the same
    // when it is touched again. A refusal costs only memory.
    let _ =
        unsafe { map.unchecked_advise_range(memmap2::UncheckedAdvice::DontNeed, start, length) };
}

#[cfg(not(unix))]
pub(super) fn release(_: &Mmap, _: usize, _: usize) {}

pub(super) struct Stream<'a> {
    reader: Box<dyn Read + 'a>,
    /// The pipe or terminal behind `reader`, to ask whether a read would wait.
    pipe: Option<&'a File>,
    /// Keeps its length past `filled`, so that it need not be zeroed again.
    buffer: Vec<u8>,
    filled: usize,
    spares: Vec<Vec<u8>>,
    just_stalled: bool,
    failure: Option<io::Error>,
}

impl<'a> Stream<'a> {
    pub fn new(reader: Box<dyn Read + 'a>, pipe: Option<&'a File>) -> Self {
        if let Some(pipe) = pipe {
            widen_pipe(pipe);
        }
        Self {
            reader,
            pipe,
            buffer: vec![0; MARGIN],
            filled: MARGIN,
            spares: Vec::new(),
            just_stalled: true,
            failure: None,
        }
    }

    fn fill(&mut self, size: usize) -> io::Result<Edge> {
        self.failure.take().map_or(Ok(()), Err)?;
        while self.filled < size {
            if !std::mem::take(&mut self.just_stalled) && self.pipe.is_some_and(is_idle) {
                self.just_stalled = true;
                return Ok(Edge::Stalled);
            }
            // Growing in steps keeps a small input from paying for a whole chunk.
            let end = size.min(self.buffer.len().max(self.filled * 4).max(16 << 10));
            if self.buffer.len() < end {
                make_room(&mut self.buffer, end)?;
                self.buffer.resize(end, 0);
            }
            match self.reader.read(&mut self.buffer[self.filled..end]) {
                Ok(0) => return Ok(Edge::End),
                Ok(count) => self.filled += count,
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                Err(cause) => {
                    self.failure = Some(cause);
                    return Ok(Edge::Stalled);
                }
            }
        }
        Ok(Edge::Full)
    }

    fn take(&mut self, length: usize) -> Vec<u8> {
        let mut next = self.spares.pop().unwrap_or_default();
        self.filled -= length;
        next.resize(next.len().max(self.filled), 0);
        next[MARGIN..self.filled].copy_from_slice(&self.buffer[length..][MARGIN..self.filled]);
        self.buffer.truncate(MARGIN + length);
        std::mem::replace(&mut self.buffer, next)
    }

    fn recycle(&mut self, buffer: Vec<u8>) {
        // A large buffer stays only while large cases keep coming, and a giant one never.
        if buffer.capacity() <= buffer.len().saturating_mul(4).clamp(2 << 20, 32 << 20) {
            self.spares.push(buffer);
        }
    }
}
