//! Compares two streams of text token by token, in bounded memory and at the speed of `memcmp`
//! while they agree.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};

use super::digest::Digest;
use crate::text::{count_lines, is_blank, is_gap, line_start};

const BUFFER: usize = 256 << 10;
/// Longer lines are cut short in messages.
pub(super) const LONGEST_LINE: u64 = 1 << 20;

/// The solver's line for a word that does not occur.
pub(super) const ABSENT: &[u8] = b"0 0\n";

/// A reader whose lines all end in LF, the last one too.
pub(super) struct LineFeeds<R> {
    reader: R,
    last: u8,
    /// Of all that it has given.
    digest: Digest,
}

impl<R: Read> LineFeeds<R> {
    pub fn buffered(reader: R, size: Option<u64>) -> BufReader<Self> {
        let capacity = size.map_or(BUFFER, |size| size.clamp(1, BUFFER as u64) as usize);
        BufReader::with_capacity(capacity, Self { reader, last: b'\n', digest: Digest::default() })
    }

    fn read_with_line_feeds(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.reader.read(buffer)?;
            let Some(&last) = buffer[..count].last() else {
                let is_open = !buffer.is_empty()
                    && !matches!(std::mem::replace(&mut self.last, b'\n'), b'\n' | b'\r');
                buffer[..usize::from(is_open)].fill(b'\n');
                return Ok(is_open.into());
            };
            let mut previous = std::mem::replace(&mut self.last, last);
            if previous != b'\r' && memchr::memchr(b'\r', &buffer[..count]).is_none() {
                return Ok(count);
            }
            let mut kept = 0;
            for index in 0..count {
                let byte = buffer[index];
                buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                kept += usize::from((previous, byte) != (b'\r', b'\n'));
                previous = byte;
            }
            if kept > 0 {
                return Ok(kept);
            }
        }
    }
}

impl<R: Read> Read for LineFeeds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.read_with_line_feeds(buffer).inspect(|&count| self.digest.extend(&buffer[..count]))
    }
}

/// A reader that can look past white space.
struct Peekable<R> {
    passed: VecDeque<u8>,
    rest: R,
}

impl<R: BufRead> Peekable<R> {
    /// The first byte of the next token.
    fn peek_token(&mut self) -> io::Result<Option<u8>> {
        loop {
            match self.rest.fill_buf()?.first().copied() {
                Some(byte) if is_blank(byte) && self.passed.len() < BUFFER => {
                    self.passed.push_back(byte)
                }
                next => return Ok(next),
            }
            self.rest.consume(1);
        }
    }

    fn current(&mut self) -> &mut dyn BufRead {
        if self.passed.is_empty() { &mut self.rest } else { &mut self.passed }
    }
}

/// The first token that differs.
pub(super) struct Mismatch {
    /// The line of the expected text, from 1.
    pub line: u64,
    /// How many answers came before it in the text last fed.
    pub answers_before: u64,
    /// The two lines; `None` where that text has ended.
    pub expected: Option<Vec<u8>>,
    pub got: Option<Vec<u8>>,
}

/// The first white space that differs: its line, and the byte on each side.
pub(super) struct Spacing {
    pub line: u64,
    pub at_line_start: bool,
    pub expected: Option<u8>,
    pub got: Option<u8>,
}

pub(super) struct Comparison<R> {
    output: Peekable<BufReader<LineFeeds<R>>>,
    /// Whether the output has no line for an absent word; its first such word decides.
    skips_absent: Option<bool>,
    /// The lines and the last byte of the expected text fed so far.
    lines: u64,
    previous: u8,
    pub spacing: Option<Spacing>,
}

impl<R: Read> Comparison<R> {
    pub fn new(output: BufReader<LineFeeds<R>>) -> Self {
        let output = Peekable { passed: VecDeque::new(), rest: output };
        Self { output, skips_absent: None, lines: 0, previous: b'\n', spacing: None }
    }

    /// Of the output so far, with LF line ends.
    pub fn output_digest(&self) -> String {
        self.output.rest.get_ref().digest.to_string()
    }

    /// [`Self::feed`] for the solver's own text, whose lines for absent words may be left out.
    pub fn feed_solution(&mut self, expected: &[u8]) -> io::Result<Option<Mismatch>> {
        let mut start = 0;
        let in_whole = |start, mismatch: Mismatch| Mismatch {
            answers_before: count_answers(&expected[..start]) + mismatch.answers_before,
            ..mismatch
        };
        // No other answer ends in this, since cells count from 1.
        for absent in memchr::memmem::find_iter(expected, ABSENT) {
            if let Some(mismatch) = self.feed(&expected[start..absent])? {
                return Ok(Some(in_whole(start, mismatch)));
            }
            if self.skips_absent.is_none() {
                self.skips_absent = Some(self.output.peek_token()? != Some(b'0'));
            }
            start = absent + if self.skips_absent == Some(true) { ABSENT.len() } else { 0 };
        }
        Ok(self.feed(&expected[start..])?.map(|mismatch| in_whole(start, mismatch)))
    }

    /// Takes the next part of the expected text, which should be whole lines.
    pub fn feed(&mut self, expected: &[u8]) -> io::Result<Option<Mismatch>> {
        // `broke_at` is where the output last ended a line that the expected text did not.
        let (mut at, mut broke_at) = (0, None);
        while at < expected.len() {
            let output = self.output.current().fill_buf()?;
            let common = common_prefix(&expected[at..], output);
            let (wanted, got) = (expected[at], output.first().copied());
            if common > 0 {
                at += common;
                self.previous = expected[at - 1];
                self.output.current().consume(common);
                continue;
            }
            let (wants_blank, got_blank) = (is_blank(wanted), got.is_some_and(is_blank));
            let is_between_tokens = is_blank(self.previous) || (wants_blank && got_blank);
            let is_spacing = is_between_tokens && (wants_blank || got_blank);
            if !is_spacing {
                return self.mismatch(expected, at, broke_at).map(Some);
            }
            self.note_spacing(&expected[..at], Some(wanted), got);
            self.previous = b' ';
            // Gaps go first, so that two line ends that belong together are passed together.
            if got_blank && (!wants_blank || wanted == b'\n') {
                broke_at = if got == Some(b'\n') { Some(at) } else { broke_at };
                self.output.current().consume(1);
            } else {
                at += 1;
            }
        }
        self.lines += count_lines(expected);
        Ok(None)
    }

    /// Takes the end of the expected text.
    pub fn finish(&mut self) -> io::Result<Option<Mismatch>> {
        loop {
            let output = self.output.current().fill_buf()?;
            let Some(&first) = output.first() else { return Ok(None) };
            let blanks = output.iter().take_while(|&&byte| is_blank(byte)).count();
            if blanks == 0 {
                let got = Some(rest_of_line(self.output.current())?);
                let line = self.lines + 1;
                return Ok(Some(Mismatch { line, answers_before: 0, expected: None, got }));
            }
            self.output.current().consume(blanks);
            self.note_spacing(b"", None, Some(first));
        }
    }

    fn note_spacing(&mut self, before: &[u8], expected: Option<u8>, got: Option<u8>) {
        let spacing = || Spacing {
            line: self.lines + count_lines(before) + 1,
            at_line_start: self.previous == b'\n',
            expected,
            got,
        };
        self.spacing.get_or_insert_with(spacing);
    }

    fn mismatch(
        &mut self,
        expected: &[u8],
        at: usize,
        broke_at: Option<usize>,
    ) -> io::Result<Mismatch> {
        let start = line_start(expected, at);
        let got = match broke_at.filter(|&broke_at| broke_at > start) {
            Some(end) => Some(expected[start..end].to_vec()),
            None if at == start && self.output.current().fill_buf()?.is_empty() => None,
            None => Some([&expected[start..at], &rest_of_line(self.output.current())?].concat()),
        };
        let (line, answers_before) =
            (self.lines + count_lines(&expected[..start]) + 1, count_answers(&expected[..start]));
        let expected = Some(rest_of_line(&expected[start..])?);
        Ok(Mismatch { line, answers_before, expected, got })
    }
}

/// Reads some whole lines into `block`, which is left empty at the end.
pub(super) fn read_lines(reader: &mut impl BufRead, block: &mut Vec<u8>) -> io::Result<()> {
    block.clear();
    block.extend_from_slice(reader.fill_buf()?);
    reader.consume(block.len());
    reader.take(LONGEST_LINE).read_until(b'\n', block).map(drop)
}

/// Counts the lines that are not blank.
pub(super) fn count_answers(text: &[u8]) -> u64 {
    let closes_text = |&end: &usize| {
        text[..end].iter().rfind(|&&byte| !is_gap(byte)).is_some_and(|&byte| byte != b'\n')
    };
    memchr::memchr_iter(b'\n', text).filter(closes_text).count() as u64
}

fn rest_of_line(reader: impl BufRead) -> io::Result<Vec<u8>> {
    reader.take(LONGEST_LINE).split(b'\n').next().unwrap_or(Ok(Vec::new()))
}

fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    let blocks = a.as_chunks::<32>().0.iter().zip(b.as_chunks::<32>().0);
    let whole = 32 * blocks.take_while(|(a, b)| a == b).count();
    whole + a[whole..].iter().zip(&b[whole..]).take_while(|(a, b)| a == b).count()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 20_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn agrees_with_comparing_whole_texts(expected in "[a \n\r]{0,6}", got in "[aab \t\n\r]{0,6}", size in 1..5u64) {
            let tidy = |text: &str| text.replace("\r\n", "\n").replace('\r', "\n").lines().map(String::from).collect::<Vec<_>>();
            let mut answer = LineFeeds::buffered(expected.as_bytes(), Some(size));
            let mut comparison = Comparison::new(LineFeeds::buffered(got.as_bytes(), Some(size)));
            let mut block = Vec::new();
            let mismatch = loop {
                read_lines(&mut answer, &mut block).unwrap();
                let mismatch = if block.is_empty() { comparison.finish() } else { comparison.feed(&block) }.unwrap();
                if mismatch.is_some() || block.is_empty() {
                    break mismatch;
                }
            };
            prop_assert_eq!(mismatch.is_none(), expected.split_whitespace().eq(got.split_whitespace()));
            prop_assert_eq!(mismatch.is_none() && comparison.spacing.is_none(), tidy(&expected) == tidy(&got));
        }
    }
}
