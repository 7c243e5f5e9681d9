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
use crate::text::{Cursor, is_gap, is_line_end, plural};
use crate::{Error, Input, Problem, Solver};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Size {
    pub cases: u64,
    pub bytes: u64,
}

impl Size {
    pub const UNLIMITED: Self = Self { cases: u64::MAX, bytes: u64::MAX };

    pub fn min(self, other: Self) -> Self {
        Self { cases: self.cases.min(other.cases), bytes: self.bytes.min(other.bytes) }
    }

    pub fn max(self, other: Self) -> Self {
        Self { cases: self.cases.max(other.cases), bytes: self.bytes.max(other.bytes) }
    }
}

impl std::fmt::Display for Size {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}, {}", plural(self.cases, "case"), plural(self.bytes, "byte"))
    }
}

#[derive(Clone)]
pub(crate) struct CaseList<'a> {
    solver: &'a Solver,
    pub problem: Problem,
    parts: Vec<Part>,
}

/// Some consecutive cases, no more than are quick to parse; or one case, many times.
#[derive(Clone)]
struct Part {
    text: Storage,
    cases: u64,
    times: u64,
}

#[derive(Clone)]
enum Storage {
    File(Arc<File>, Range<u64>),
    Memory(Arc<[u8]>),
}

impl Storage {
    fn len(&self) -> u64 {
        match self {
            Self::File(_, bytes) => bytes.end - bytes.start,
            Self::Memory(text) => text.len() as u64,
        }
    }

    fn read(&self) -> Result<Arc<[u8]>> {
        match self {
            Self::File(file, bytes) => {
                let mut text = vec![0; self.len() as usize];
                file.read_exact_at(&mut text, bytes.start).context("cannot read a scratch file")?;
                Ok(text.into())
            }
            Self::Memory(text) => Ok(Arc::clone(text)),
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
                let is_ended = text.last().copied().is_some_and(is_line_end);
                let line_end = if is_ended { &b""[..] } else { b"\n" };
                let start = end;
                for piece in [blank, text, line_end] {
                    file.write_all_at(piece, end).map_err(Error::Write)?;
                    end += piece.len() as u64;
                }
                parts.push(Part {
                    text: Storage::File(Arc::clone(&file), start..end),
                    cases,
                    times: 1,
                });
            }
            Ok(ControlFlow::Continue(()))
        });
        let summary = summary.map_err(|fault| match fault {
            Error::Write(cause) => anyhow::Error::new(cause).context("cannot write a scratch file"),
            other => other.into(),
        })?;
        Ok(Self { solver, problem: summary.problem, parts })
    }

    pub fn emptied(&self) -> Self {
        Self { parts: Vec::new(), ..*self }
    }

    /// A list of the same problem that has only this case.
    pub fn only(&self, case: &Case, times: u64) -> Self {
        let part = (times > 0).then(|| Part {
            text: Storage::Memory(case.text().into()),
            cases: 1,
            times,
        });
        Self { parts: Vec::from_iter(part), ..*self }
    }

    pub fn then(mut self, more: &Self) -> Self {
        for part in &more.parts {
            match (self.parts.last_mut(), &part.text) {
                (Some(Part { text: Storage::Memory(last), times, .. }), Storage::Memory(next))
                    if last == next =>
                {
                    *times += part.times
                }
                _ => self.parts.push(part.clone()),
            }
        }
        self
    }

    pub fn len(&self) -> u64 {
        self.parts.iter().map(|part| part.cases * part.times).sum()
    }

    /// The size of the file that has these cases.
    pub fn bytes(&self) -> u64 {
        let frame = self.problem.framing().bytes(self.len());
        frame + self.parts.iter().map(|part| part.text.len() * part.times).sum::<u64>()
    }

    pub fn size(&self) -> Size {
        Size { cases: self.len(), bytes: self.bytes() }
    }

    pub fn slice(&self, range: Range<u64>) -> Result<Self> {
        let (mut parts, mut first) = (Vec::new(), 0);
        for part in &self.parts {
            let count = part.cases * part.times;
            let [start, end] =
                [range.start, range.end].map(|at| at.saturating_sub(first).min(count));
            first += count;
            let cases = end.saturating_sub(start);
            parts.push(match &part.text {
                _ if cases == 0 => continue,
                _ if cases == count => part.clone(),
                Storage::Memory(_) => Part { times: cases, ..part.clone() },
                Storage::File(file, bytes) => {
                    let text = part.text.read()?;
                    let mut cursor = Cursor::new(&text, true, false);
                    let mut pass =
                        |cases| skip_cases(self.solver, self.problem, &mut cursor, cases);
                    let [start, end] = [start, cases].map(|cases| bytes.start + pass(cases) as u64);
                    Part { text: Storage::File(Arc::clone(file), start..end), cases, times: 1 }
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
            let text = part.text.read()?;
            let mut cursor = Cursor::new(&text, true, false);
            let distinct = std::iter::from_fn(|| read_case(self.solver, self.problem, &mut cursor));
            cases.extend(
                std::iter::repeat_n(Vec::from_iter(distinct), part.times as usize).flatten(),
            );
        }
        Ok(cases)
    }

    pub fn case(&self, index: u64) -> Result<Case> {
        self.slice(index..index + 1)?.cases()?.pop().context("a scratch file has changed")
    }

    /// Each case's place, with the repeats of a case taken as one.
    pub fn groups(&self) -> impl DoubleEndedIterator<Item = Range<u64>> + use<> {
        let mut end = 0;
        let groups = |&Part { cases, times, .. }: &Part| {
            let start = end;
            end += cases * times;
            (0..cases).map(move |index| start + index * times..start + (index + 1) * times)
        };
        Vec::from_iter(self.parts.iter().map(groups)).into_iter().flatten()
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
            rows.fold(self.emptied(), Self::then).then(&list)
        };
        lengths.map(with).find(|list| list.bytes() == bytes)
    }

    /// Equal for lists that are put together in the same way.
    pub fn identity(&self) -> String {
        let mut digest = Digest::default();
        for part in &self.parts {
            match &part.text {
                Storage::File(file, bytes) => {
                    digest.add(format!("{:p} {bytes:?}", *file).as_bytes())
                }
                Storage::Memory(text) => digest.add(text),
            }
            digest.add(&part.times.to_le_bytes());
        }
        digest.to_string()
    }

    /// Writes a whole input file.
    pub fn write(&self, file: impl Write) -> Result<()> {
        let mut file = BufWriter::with_capacity(self.bytes().min(1 << 20) as usize, file);
        file.write_all(self.problem.framing().opening(self.len()).as_bytes())?;
        for part in &self.parts {
            let text = part.text.read()?;
            (0..part.times).try_for_each(|_| file.write_all(&text))?;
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
        return &text[start..skip_cases(solver, problem, &mut cursor, cases)];
    }
    cursor.at = trimmed.len();
    let _ = cursor.end_line("");
    &text[start..cursor.at]
}

/// Moves past some cases, and returns the offset after them.
pub(super) fn skip_cases(
    solver: &Solver,
    problem: Problem,
    cursor: &mut Cursor<'_>,
    cases: u64,
) -> usize {
    (0..cases).for_each(|_| drop(read_case(solver, problem, cursor)));
    cursor.at
}
