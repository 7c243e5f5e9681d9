//! A case that ran past the end of its chunk, gathered until it is worth reading again.

use std::io;

use super::split::{Chunk, Cut};
use crate::input::Buffer;
use crate::text::{MAX_CASE_BYTES, count_lines, is_blank, is_line_end};

/// Up to this size, reading a case again at every pause costs less than the pause.
const SMALL_CASE: usize = 64 << 10;

/// Each attempt reads the case from its start. The total stays linear because the next attempt
/// waits for twice the text, or for a sign that the case has ended.
#[derive(Default)]
pub(super) struct PartialCase {
    text: Buffer<'static>,
    /// Chunks of only blank lines are left out: the offset and the number of lines of each gap.
    omitted: Vec<(usize, u64)>,
    /// The length at the last attempt.
    tried: usize,
    /// How many more lines with text the case needs, at least.
    missing_lines: usize,
    /// Whether a row has already been mistaken for the next case's header.
    saw_false_header: bool,
}

impl PartialCase {
    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// Takes over the part of `chunk` after its first `consumed` bytes, and returns the lines that
    /// were left out of those.
    pub fn keep(&mut self, chunk: &mut Chunk<'_>, consumed: usize, missing_lines: usize) -> u64 {
        if consumed == 0 {
            self.text = std::mem::take(&mut chunk.text).into_owned();
        } else {
            self.text = Buffer::new(chunk.text[consumed..].to_vec());
            self.saw_false_header = false;
        }
        (self.tried, self.missing_lines) = (self.text.len(), missing_lines);
        let lines = self.omitted_before(consumed);
        self.omitted.retain_mut(|(at, _)| {
            *at = at.saturating_sub(consumed);
            *at > 0
        });
        lines
    }

    /// Adds `chunk`. If another attempt is due, moves all that was gathered into it and says so.
    pub fn extend(&mut self, chunk: &mut Chunk<'_>, strict: bool) -> io::Result<bool> {
        let text = &chunk.text[..];
        let is_in_line = !self.text.last().copied().is_some_and(is_line_end);
        let is_blank = !is_in_line && text.last() == self.text.last() && is_all_blank(text);
        if is_blank && !strict && chunk.cut != Cut::End {
            match self.omitted.last_mut() {
                Some((at, lines)) if *at == self.text.len() => *lines += count_lines(text),
                _ => self.omitted.push((self.text.len(), count_lines(text))),
            }
        } else {
            let lines = usize::from(is_in_line) + count_lines_with_text(text);
            self.missing_lines = self.missing_lines.saturating_sub(lines);
            self.text.append(text)?;
        }
        let is_due = self.text.len() as u64 >= (2 * self.tried as u64).min(MAX_CASE_BYTES + 1)
            || match chunk.cut {
                Cut::End => true,
                Cut::Stall => self.missing_lines == 0 || self.text.len() <= SMALL_CASE,
                Cut::BeforeHeader => !std::mem::replace(&mut self.saw_false_header, true),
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
}

fn is_all_blank(text: &[u8]) -> bool {
    text.iter().copied().all(is_blank)
}

fn count_lines_with_text(text: &[u8]) -> usize {
    let mut start = 0;
    let has_text = |&end: &usize| !is_all_blank(&text[std::mem::replace(&mut start, end)..end]);
    memchr::memchr2_iter(b'\n', b'\r', text).filter(has_text).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pauses_do_not_make_a_large_case_quadratic() {
        let (rows, row) = (4000, "f ".repeat(500) + "\n\n");
        let chunk = || Chunk { text: Buffer::new(row.as_bytes()), cut: Cut::Stall, end: 0 };
        let (mut partial, mut parsed) = (PartialCase::default(), 0);
        partial.keep(&mut chunk(), 0, rows);
        for missing in (0..rows).rev() {
            let mut chunk = chunk();
            if partial.extend(&mut chunk, false).unwrap() {
                parsed += chunk.text.len();
                partial.keep(&mut chunk, 0, missing);
            } else {
                assert!(missing > 0, "the whole case waits");
            }
        }
        assert!(parsed < 4 * rows * row.len());
    }
}
