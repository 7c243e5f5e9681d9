//! A window on the unread text, the same over a slice and over a stream.

use std::borrow::Cow;
use std::io;
use std::mem::replace;
use std::ops::Range;

use memmap2::Mmap;

use super::Buffer;
use super::stream::Stream;
use crate::os::release;
use crate::parallel::Executor;

/// Pages are released in large steps, because each release interrupts every core.
const RELEASE_BYTES: usize = 8 << 20;
/// More text than this is one large case, whose pages its many threads do better to fault in.
const MOST_TOUCHED: usize = 4 << 20;
/// Linux maps this much of a file at each page fault.
const FAULT_BYTES: usize = 64 << 10;

pub(crate) struct Source<'a> {
    pub(super) kind: Kind<'a>,
    /// The bytes taken so far.
    pub position: usize,
}

pub(super) enum Kind<'a> {
    /// `done` is the text that has been given back, but whose pages are not yet released.
    Slice {
        text: &'a [u8],
        map: Option<&'a Mmap>,
        done: Range<usize>,
    },
    Stream(Stream<'a>),
}

/// Why a window ends where it does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Edge {
    /// It has the size that was asked for.
    Full,
    /// More will be slow to come, so the lines that are there should be taken first.
    Stalled,
    End,
    Failed,
}

impl<'a> Source<'a> {
    pub fn is_stream(&self) -> bool {
        matches!(self.kind, Kind::Stream(_))
    }

    /// The next `size` bytes, or fewer at an edge.
    pub fn peek(&mut self, size: usize) -> (&[u8], Edge) {
        match &mut self.kind {
            Kind::Slice { text, .. } => match &text[self.position..] {
                rest if size < rest.len() => (&rest[..size], Edge::Full),
                rest => (rest, Edge::End),
            },
            Kind::Stream(stream) => stream.peek(size),
        }
    }

    /// [`Self::peek`], with the cause in place of [`Edge::Failed`].
    pub fn window(&mut self, size: usize) -> io::Result<(&[u8], Edge)> {
        if let (Edge::Failed, Kind::Stream(stream)) = (self.peek(size).1, &mut self.kind) {
            return Err(stream.failure.take().unwrap_or(io::ErrorKind::Other.into()));
        }
        Ok(self.peek(size))
    }

    /// Takes the first `length` bytes of the window.
    pub fn take(&mut self, length: usize) -> Buffer<'a> {
        self.position = self.position.wrapping_add(length);
        match &mut self.kind {
            Kind::Slice { text, .. } => Buffer::new(&text[self.position - length..self.position]),
            Kind::Stream(stream) => stream.take(length),
        }
    }

    pub fn skip(&mut self, length: usize) {
        let text = self.take(length);
        self.give_back(text, self.position);
    }

    /// Takes back text that ended at position `end`, to reuse its buffer or release its pages.
    pub fn give_back(&mut self, text: Buffer<'_>, end: usize) {
        match (&mut self.kind, text.bytes) {
            (Kind::Stream(stream), Cow::Owned(buffer)) => stream.recycle(buffer),
            (Kind::Slice { done, .. }, _) => done.end = done.end.max(end),
            _ => {}
        }
    }

    /// Work for the thread that will solve the `length` bytes just taken from a mapped file: release
    /// old pages, and fault in the new ones first, since a prefetch of an unmapped page does nothing.
    pub fn paging(&mut self, length: usize) -> impl FnOnce() + Send + use<'a> {
        let (mut old, mut new) = (None, &[][..]);
        if let Kind::Slice { text, map: Some(map), done } = &mut self.kind {
            old = (done.len() >= RELEASE_BYTES).then(|| (*map, replace(done, done.end..done.end)));
            if length <= MOST_TOUCHED {
                new = &text[self.position - length..self.position];
            }
        }
        move || {
            old.into_iter().for_each(|(map, range)| release(map, range));
            new.iter().step_by(FAULT_BYTES).for_each(|&byte| _ = std::hint::black_box(byte));
        }
    }

    /// Releases what is left of a large last case in parallel, which unmapping would do on one thread.
    pub fn close(self, executor: &Executor) {
        if let Kind::Slice { map: Some(map), done, .. } = self.kind {
            let start = |part| done.start + part * RELEASE_BYTES;
            executor
                .map(done.len() / RELEASE_BYTES, |part| release(map, start(part)..start(part + 1)));
        }
    }
}
