//! The cases of an input of any size, to cut up and put together in little memory.
//!
//! Text from a file stays in a scratch copy, and a case that repeats is held once.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::ops::{ControlFlow, Range};
use std::os::unix::fs::FileExt;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::digest::Digest;
use super::problems::{plain_case, read_case};
use super::scan::scan;
use super::test_case::Case;
use crate::problem::Task;
use crate::text::{Cursor, is_gap, is_line_end};
use crate::{Error, Input, Problem, Solver};

#[derive(Clone)]
pub(crate) struct CaseList<'a> {
    solver: &'a Solver,
    pub problem: Problem,
    parts: Vec<Part>,
}

#[derive(Clone)]
enum Part {
    /// Consecutive cases, no more than are quick to parse.
    Stored {
        file: Arc<File>,
        bytes: Range<u64>,
        cases: u64,
    },
    Repeated {
        text: Arc<[u8]>,
        times: u64,
    },
}

impl Part {
    fn cases(&self) -> u64 {
        match self {
            Self::Stored { cases, .. } | Self::Repeated { times: cases, .. } => *cases,
        }
    }

    fn bytes(&self) -> u64 {
        match self {
            Self::Stored { bytes, .. } => bytes.end - bytes.start,
            Self::Repeated { text, times } => text.len() as u64 * times,
        }
    }

    /// All stored cases, or the repeated one once.
    fn text(&self) -> Result<Arc<[u8]>> {
        match self {
            Self::Stored { file, bytes, .. } => {
                let mut text = vec![0; self.bytes() as usize];
                file.read_exact_at(&mut text, bytes.start).context("cannot read a scratch file")?;
                Ok(text.into())
            }
            Self::Repeated { text, .. } => Ok(Arc::clone(text)),
        }
    }
}

impl<'a> CaseList<'a> {
    pub fn read(solver: &'a Solver, input: Input<'_>) -> Result<Self> {
        let file = Arc::new(tempfile::tempfile().context("cannot make a scratch file")?);
        let (mut parts, mut end) = (Vec::new(), 0);
        let summary = scan(solver, input, Task::Read, &mut |chunk| {
            let cases = chunk.cases.end - chunk.cases.start;
            if cases > 0 {
                let blank = if chunk.problem.framing().is_counted { &b"\n"[..] } else { b"" };
                let text = cases_alone(solver, chunk.problem, chunk.input, cases);
                let line_end = if text.last().is_some_and(|&last| is_line_end(last)) {
                    &b""[..]
                } else {
                    b"\n"
                };
                let start = end;
                for piece in [blank, text, line_end] {
                    file.write_all_at(piece, end).map_err(Error::Write)?;
                    end += piece.len() as u64;
                }
                parts.push(Part::Stored { file: Arc::clone(&file), bytes: start..end, cases });
            }
            Ok(ControlFlow::Continue(()))
        });
        let summary = summary.map_err(|fault| match fault {
            Error::Write(cause) => anyhow::Error::new(cause).context("cannot write a scratch file"),
            other => other.into(),
        })?;
        Ok(Self { solver, problem: summary.problem, parts })
    }

    fn new(solver: &'a Solver, problem: Problem) -> Self {
        Self { solver, problem, parts: Vec::new() }
    }

    /// A list of the same problem that has only this case.
    pub fn only(&self, case: &Case, times: u64) -> Self {
        let part = (times > 0).then(|| Part::Repeated { text: case.text().into(), times });
        Self { parts: Vec::from_iter(part), ..*self }
    }

    pub fn then(mut self, more: &Self) -> Self {
        for part in &more.parts {
            match (self.parts.last_mut(), part) {
                (
                    Some(Part::Repeated { text, times }),
                    Part::Repeated { text: next, times: more },
                ) if text == next => *times += more,
                _ => self.parts.push(part.clone()),
            }
        }
        self
    }

    pub fn len(&self) -> u64 {
        self.parts.iter().map(Part::cases).sum()
    }

    /// The size of the file that has these cases.
    pub fn bytes(&self) -> u64 {
        let framing = self.problem.framing();
        let frame = framing.opening(self.len()).len() + framing.closing().len();
        frame as u64 + self.parts.iter().map(Part::bytes).sum::<u64>()
    }

    pub fn slice(&self, range: Range<u64>) -> Result<Self> {
        let (mut parts, mut first) = (Vec::new(), 0);
        for part in &self.parts {
            let inside = |at: u64| at.saturating_sub(first).min(part.cases());
            let wanted = inside(range.start)..inside(range.end);
            first += part.cases();
            let cases = wanted.end.saturating_sub(wanted.start);
            parts.push(match part {
                _ if cases == 0 => continue,
                _ if cases == part.cases() => part.clone(),
                Part::Repeated { text, .. } => {
                    Part::Repeated { text: Arc::clone(text), times: cases }
                }
                Part::Stored { file, bytes, .. } => {
                    let text = part.text()?;
                    let mut cursor = Cursor::new(&text, true, false);
                    let mut pass = |cases| {
                        bytes.start + skip(self.solver, self.problem, &mut cursor, cases) as u64
                    };
                    Part::Stored {
                        file: Arc::clone(file),
                        bytes: pass(wanted.start)..pass(cases),
                        cases,
                    }
                }
            });
        }
        Ok(Self { parts, ..*self })
    }

    /// The list with `middle` in place of some cases.
    pub fn splice(&self, range: Range<u64>, middle: &Self) -> Result<Self> {
        Ok(self.slice(0..range.start)?.then(middle).then(&self.slice(range.end..self.len())?))
    }

    pub fn cases(&self) -> Result<Vec<Case>> {
        let mut cases = Vec::new();
        for part in &self.parts {
            let (text, end) = (part.text()?, cases.len() + part.cases() as usize);
            let mut cursor = Cursor::new(&text, true, false);
            let distinct = std::iter::from_fn(|| read_case(self.solver, self.problem, &mut cursor));
            cases.extend(Vec::from_iter(distinct).into_iter().cycle().take(end - cases.len()));
        }
        Ok(cases)
    }

    pub fn case(&self, index: u64) -> Result<Case> {
        self.slice(index..index + 1)?.cases()?.pop().context("a scratch file has changed")
    }

    /// Each case's place, with the repeats of a case taken as one.
    pub fn groups(&self) -> impl DoubleEndedIterator<Item = Range<u64>> + use<> {
        let mut end = 0;
        let place = |part: &Part| {
            let size = if let Part::Repeated { times, .. } = part { *times } else { 1 };
            end += part.cases();
            (end - part.cases(), part.cases() / size, size)
        };
        let groups = |(start, count, size): (u64, u64, u64)| {
            (0..count).map(move |index| start + index * size..start + (index + 1) * size)
        };
        Vec::from_iter(self.parts.iter().map(place)).into_iter().flat_map(groups)
    }

    /// The list after as many plain cases as make a file of exactly `bytes`, if that can be done.
    pub fn padded(&self, bytes: u64) -> Option<Self> {
        // Cases of one row come in every length from the shortest to over twice that.
        let plain = |rows, cols| plain_case(self.problem, rows, cols);
        let (square, shortest) = (plain(50, 50), plain(1, 1).text().len() as u64);
        let mut list = self.clone();
        for filler in [square, plain(1, 30)] {
            let room = bytes.checked_sub(list.bytes())?.saturating_sub(3 * shortest);
            list = self.only(&filler, room / filler.text().len() as u64).then(&list);
        }
        let lengths = (0..=9).flat_map(|first| {
            (0..=9).flat_map(move |second| (0..=50).map(move |third| [first, second, third]))
        });
        let rows = Vec::from_iter((1..=50).map(|cols| self.only(&plain(1, cols), 1)));
        let with = |lengths: [usize; 3]| {
            let rows = lengths.into_iter().filter_map(|cols| rows.get(cols.checked_sub(1)?));
            rows.fold(Self::new(self.solver, self.problem), Self::then).then(&list)
        };
        lengths.map(with).find(|list| list.bytes() == bytes)
    }

    /// Equal for lists that are put together in the same way.
    pub fn identity(&self) -> String {
        let mut digest = Digest::default();
        for part in &self.parts {
            match part {
                Part::Stored { file, bytes, .. } => {
                    digest.add(format!("{:p} {bytes:?}", Arc::as_ptr(file)).as_bytes())
                }
                Part::Repeated { text, times } => {
                    digest.add(text);
                    digest.add(&times.to_le_bytes());
                }
            }
        }
        digest.to_string()
    }

    /// Writes a whole input file.
    pub fn write(&self, file: impl Write) -> Result<()> {
        let mut file = BufWriter::with_capacity(self.bytes().min(1 << 20) as usize, file);
        file.write_all(self.problem.framing().opening(self.len()).as_bytes())?;
        for part in &self.parts {
            let (text, times) =
                (part.text()?, if let Part::Repeated { times, .. } = part { *times } else { 1 });
            (0..times).try_for_each(|_| file.write_all(&text))?;
        }
        file.write_all(self.problem.framing().closing().as_bytes())?;
        Ok(file.flush()?)
    }
}

/// The text of a chunk's cases, without the blank lines around them or a terminator.
fn cases_alone<'t>(solver: &Solver, problem: Problem, text: &'t [u8], cases: u64) -> &'t [u8] {
    let mut cursor = Cursor::new(text, true, false);
    cursor.skip_blank_lines();
    let (start, trimmed) = (cursor.at, cursor.text.trim_ascii_end());
    // Only a terminator, or a row with gaps, ends like this. Parsing tells which it is.
    if trimmed.iter().rfind(|&&byte| byte != b'0').is_some_and(|&byte| is_gap(byte)) {
        return &text[start..skip(solver, problem, &mut cursor, cases)];
    }
    cursor.at = trimmed.len();
    let _ = cursor.end_line("");
    &text[start..cursor.at]
}

/// Moves past some cases, and returns the offset after them.
fn skip(solver: &Solver, problem: Problem, cursor: &mut Cursor<'_>, cases: u64) -> usize {
    (0..cases).for_each(|_| drop(read_case(solver, problem, cursor)));
    cursor.at
}
