//! The start of a case that ran past the end of its chunk, gathered until it can be read.

use std::io;

use super::buffer::Buffer;
use super::chunks::{Chunk, Cut};
use crate::text::{MAX_CASE_BYTES, count_lines, is_blank, is_line_end};

#[derive(Default)]
pub(super) struct Carry {
    text: Buffer<'static>,
    /// Chunks of blank lines, and rows that are solved, are not kept. This has the offset and line count of each omission.
    omitted: Vec<(usize, u64)>,
    /// The length at the last attempt. Waiting for twice as much keeps the total work linear.
    tried: usize,
    /// Whether a header has already been mistaken for the end of this case.
    was_fooled: bool,
}

impl Carry {
    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// Adds `chunk`. If another attempt is due, swaps all that was gathered into it and says so.
    pub fn join(&mut self, chunk: &mut Chunk<'_>, strict: bool) -> io::Result<bool> {
        let text = &chunk.text[..];
        let ends_alike =
            text.last() == self.text.last() && text.last().copied().is_some_and(is_line_end);
        if ends_alike && !strict && chunk.cut != Cut::End && text.iter().copied().all(is_blank) {
            match self.omitted.last_mut() {
                Some((at, lines)) if *at == self.text.len() => *lines += count_lines(text),
                _ => self.omitted.push((self.text.len(), count_lines(text))),
            }
        } else {
            self.text.append(text)?;
        }
        let is_due = self.text.len() as u64 >= (2 * self.tried as u64).min(MAX_CASE_BYTES + 1)
            || match chunk.cut {
                Cut::End | Cut::Stall => true,
                Cut::BeforeHeader => !std::mem::replace(&mut self.was_fooled, true),
                Cut::Anywhere => false,
            };
        if is_due {
            chunk.text = std::mem::take(&mut self.text);
        }
        Ok(is_due)
    }

    /// The lines left out before offset `at` of the text last handed out.
    pub fn omitted_before(&self, at: usize) -> u64 {
        self.omitted.iter().filter(|(offset, _)| *offset <= at).map(|(_, lines)| lines).sum()
    }

    /// Counts offsets from `consumed` on, and returns the lines left out before that.
    pub fn pass(&mut self, consumed: usize) -> u64 {
        let lines = self.omitted_before(consumed);
        self.omitted.retain_mut(|(at, _)| {
            *at = at.saturating_sub(consumed);
            *at > 0
        });
        lines
    }

    /// Takes over the part of `chunk` after its first `consumed` bytes.
    pub fn keep(&mut self, chunk: &mut Chunk<'_>, consumed: usize) {
        if consumed == 0 {
            self.text = std::mem::take(&mut chunk.text).into_owned();
        } else {
            self.text = Buffer::new(chunk.text[consumed..].to_vec());
            self.was_fooled = false;
        }
        self.tried = self.text.len();
    }
}
