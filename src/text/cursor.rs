//! A position in a chunk of text. Tidy input takes the inlined paths; the rest is out of line.

use std::fmt::Display;
use std::ops::{Range, RangeInclusive};

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::fault::{CONTEXT, describe};
use super::{Cells, Count, Fault, Parsed, Stop, is_blank, is_gap, is_line_end};
use crate::simd::{block, load};

const CTRL_Z: u8 = 0x1a;

#[derive(Clone)]
pub(crate) struct Cursor<'a> {
    pub text: &'a [u8],
    pub at: usize,
    /// Line ends passed so far.
    pub lines: u64,
    /// Whether the input ends where `text` does.
    pub is_last: bool,
    /// Whether white space and numbers must be exactly as a judge writes them.
    pub strict: bool,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a [u8], is_last: bool, strict: bool) -> Self {
        let text = if strict { text } else { text.strip_suffix(&[CTRL_Z]).unwrap_or(text) };
        Self { text, at: 0, lines: 0, is_last, strict }
    }

    /// The next byte; NUL at the end, which no rule accepts.
    #[inline(always)]
    pub fn peek(&self) -> u8 {
        self.text.get(self.at).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub fn is_at_end(&self) -> bool {
        self.at == self.text.len()
    }

    #[inline(always)]
    pub fn skip_gaps(&mut self) {
        while is_gap(self.peek()) && !self.strict {
            self.at += 1;
        }
    }

    #[inline(always)]
    fn take_line_end(&mut self) -> bool {
        match self.peek() {
            b'\n' => self.at += 1,
            b'\r' if !self.strict => {
                self.at += 1;
                self.at += usize::from(self.peek() == b'\n');
            }
            _ => return false,
        }
        self.lines += 1;
        true
    }

    /// Stops at the start of a line, so that columns stay right if the chunk is cut there.
    #[inline(always)]
    pub fn skip_blank_lines(&mut self) {
        while self.peek() <= b' ' && !self.strict {
            let line = self.at;
            self.skip_gaps();
            if !self.take_line_end() {
                if !(self.is_last && self.is_at_end()) {
                    self.at = line;
                }
                return;
            }
        }
    }

    /// Moves to the first token of the next line that has one.
    #[inline(always)]
    pub fn start_line(&mut self) {
        if self.peek() <= b' ' {
            self.skip_blank_lines();
            self.skip_gaps();
        }
    }

    #[inline(always)]
    pub fn end_line(&mut self, expected: &'static str) -> Parsed<()> {
        if self.take_line_end() { Ok(()) } else { self.end_untidy_line(expected) }
    }

    #[cold]
    fn end_untidy_line(&mut self, expected: &'static str) -> Parsed<()> {
        self.skip_gaps();
        let is_final = self.is_at_end() && self.is_last && !self.strict;
        if is_final || self.take_line_end() { Ok(()) } else { Err(self.unexpected(expected)) }
    }

    /// Passes the white space between two numbers.
    #[inline(always)]
    pub fn gap(&mut self, expected: &'static str) -> Parsed<()> {
        if self.peek() != b' ' && (self.strict || self.peek() != b'\t') {
            return Err(self.unexpected(expected));
        }
        self.at += 1;
        if self.peek() <= b' ' {
            self.skip_gaps();
        }
        Ok(())
    }

    #[inline(always)]
    pub fn number(&mut self, name: &'static str, range: RangeInclusive<usize>) -> Parsed<usize> {
        // `long_number` is the obvious version. This reads up to three digits without a branch on
        // how many: the XOR turns digits into 0 to 9, and adding 0x76 sets the top bit of the rest.
        let bytes = u32::from_le_bytes(block(self.text, self.at)) ^ 0x3030_3030;
        let others = (bytes.wrapping_add(0x7676_7676) | bytes) & 0x8080_8080;
        let length = others.trailing_zeros() / 8;
        if (1..4).contains(&length) && bytes as u8 != 0 {
            let [_, hundreds, tens, ones] =
                (bytes << (32 - 8 * length)).to_le_bytes().map(usize::from);
            let value = hundreds * 100 + tens * 10 + ones;
            if range.contains(&value) {
                self.at += length as usize;
                return Ok(value);
            }
        }
        self.long_number(name, *range.start() as u64..=*range.end() as u64)
            .map(|value| value as usize)
    }

    #[inline(never)]
    pub fn long_number(&mut self, name: &'static str, range: RangeInclusive<u64>) -> Parsed<u64> {
        let rest = &self.text[self.at..];
        let length = rest.iter().take(CONTEXT).take_while(|byte| byte.is_ascii_digit()).count();
        if length == 0 {
            return Err(self.unexpected(name));
        }
        if self.strict && length > 1 && rest[0] == b'0' {
            return Err(self.unexpected(format_args!("{name} without a leading zero")));
        }
        let digits = rest[..length].iter().map(|digit| u64::from(digit & 15));
        let value =
            digits.fold(0u64, |value, digit| value.saturating_mul(10).saturating_add(digit));
        if length == CONTEXT || !range.contains(&value) {
            let (least, most) = (Count(*range.start()), Count(*range.end()));
            return Err(self.unexpected(format_args!("{name} from {least} to the limit of {most}")));
        }
        self.at += length;
        Ok(value)
    }

    /// Reads `count` lines that each hold one run of `cells`, and adds the runs to `words`.
    #[inline(always)]
    pub fn words<S: Simd>(
        &mut self,
        simd: S,
        cells: Cells,
        mut count: usize,
        words: &mut Vec<Range<usize>>,
    ) -> Parsed<()> {
        // Counts the lines as tidy; an untidy one counts for itself.
        self.lines += count as u64;
        while count > 0 {
            // `long_or_untidy_word` is the obvious version, one word at a time.
            // One mask finds the ends of several words, so that none waits for the one before.
            let (base, vector) = (self.at, load(simd, self.text, self.at));
            let newlines = vector.simd_eq(b'\n').to_bitmask();
            let returns =
                if self.strict { 0 } else { vector.simd_eq(b'\r').to_bitmask() & newlines >> 1 };
            let is_cell = cells.mask(vector);
            let (mut ends, mut breaks) = ((newlines | returns) & is_cell << 1, newlines);
            // Up to the first byte that is neither a cell nor the line end after one, all is tidy.
            let tidy = is_cell | ends | (ends & returns) << 1;
            breaks &= tidy & !(tidy.wrapping_add(1));
            let mut start = 0;
            while breaks != 0 {
                words.push(base + start..base + ends.trailing_zeros() as usize);
                start = breaks.trailing_zeros() as usize + 1;
                count -= 1;
                // This exit is hard to predict, and the count is known long before the masks are.
                if count == 0 {
                    self.at += start;
                    return Ok(());
                }
                (ends, breaks) = (ends & (ends - 1), breaks & (breaks - 1));
            }
            self.at += start;
            if start == 0 {
                (count, self.lines) = (count - 1, self.lines - 1);
                let word = self.long_or_untidy_word(simd, cells);
                words.push(word.map_err(|stop| stop.before_lines(count))?);
            }
        }
        Ok(())
    }

    #[simd]
    #[inline(never)]
    fn long_or_untidy_word<S: Simd>(&mut self, simd: S, cells: Cells) -> Parsed<Range<usize>> {
        self.start_line();
        let (start, mut length) = (self.at, 64);
        while length == 64 {
            length = cells.mask(load(simd, self.text, self.at)).trailing_ones();
            self.at += length as usize;
        }
        let word = start..self.at;
        if !self.is_at_end() && !is_blank(self.peek()) {
            Err(self.unexpected(cells.name))
        } else if word.is_empty() {
            Err(self.unexpected("a word"))
        } else {
            self.end_line("the end of the line after one word").map(|()| word)
        }
    }

    /// A fault at the cursor, described by what stands there.
    #[cold]
    pub fn unexpected(&self, expected: impl Display) -> Stop {
        self.fault(self.at, expected, describe(self.text, self.at))
    }

    #[cold]
    pub fn fault(&self, at: usize, expected: impl Display, found: impl Display) -> Stop {
        // Waiting for the context makes the message the same wherever chunks were cut.
        let rest = &self.text[at..];
        if !self.is_last && rest.len() <= CONTEXT && !rest.iter().copied().any(is_line_end) {
            return Stop::NeedMore(1);
        }
        let (expected, found) = (expected.to_string(), found.to_string());
        Stop::Fault(Box::new(Fault { at, expected, found }))
    }
}
