//! The serial step: takes the chunks' results in order, and so knows where in the file they are.

use std::io;

use super::partial::PartialCase;
use super::split::{Chunk, Cut};
use crate::error::{Error, InputError, Note, NoteKind};
use crate::problem::{ChunkResult, Problem};
use crate::text::{Count, Fault, Parsed, Stop, count_lines, excerpt, line_start};

/// What a file held.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The problem, as given or as told from the first line.
    pub problem: Problem,
    /// The number of cases.
    pub cases: u64,
    /// At most one note of each kind.
    pub notes: Vec<Note>,
}

#[derive(Default)]
pub(crate) struct Sequencer {
    name: String,
    strict: bool,
    partial: PartialCase,
    /// The number of cases, once the first line or the terminator has told it.
    pub total: Option<u64>,
    /// What has been committed so far.
    pub lines: u64,
    pub cases: u64,
    pub answers: u64,
    notes: Vec<Note>,
}

impl Sequencer {
    pub fn new(name: String, strict: bool) -> Self {
        Self { name, strict, ..Self::default() }
    }

    pub fn summary(self, problem: Problem) -> Summary {
        Summary { problem, cases: self.cases, notes: self.notes }
    }

    /// How many more cases the file may hold.
    pub fn quota(&self) -> u64 {
        self.total.map_or(u64::MAX, |total| total - self.cases)
    }

    /// Whether a case may start after the last chunk.
    pub fn expects_case(&self) -> bool {
        self.partial.is_empty() && self.quota() > 0
    }

    /// Whether the next chunk's result, which was found without knowing what came before, is true.
    /// It is not if the chunk starts inside a case, or goes on after the last one.
    pub fn confirms(&self, guess: &ChunkResult) -> bool {
        let quota = self.quota();
        self.expects_case() && (guess.cases < quota || guess.cases == quota && guess.stop.is_none())
    }

    /// Puts the start of an unfinished case before `chunk`, and says whether to solve that yet.
    pub fn complete(&mut self, chunk: &mut Chunk<'_>) -> Result<bool, Error> {
        if self.partial.is_empty() {
            return Ok(true);
        }
        self.partial.extend(chunk, self.strict).map_err(|cause| self.unreadable(cause))
    }

    /// Counts the whole cases of a chunk, and then reports the fault after them or keeps the rest.
    pub fn commit(
        &mut self,
        chunk: &mut Chunk<'_>,
        result: &mut ChunkResult,
        kind: NoteKind,
    ) -> Result<(), Error> {
        if result.note_count > 0 {
            if let Some(note) = self.notes.first_mut() {
                note.count += result.note_count;
            } else {
                let (case, at) = result.first_note;
                let (case, line) = (self.cases + case + 1, self.line(&chunk.text, at));
                self.notes.push(Note { kind, count: result.note_count, case, line });
            }
        }
        self.cases += result.cases;
        self.answers += result.answers;
        if result.saw_terminator {
            self.total = Some(self.cases);
        }
        let missing_lines = match result.stop.take() {
            Some(Stop::Fault(fault)) => {
                let case = (self.quota() > 0).then_some(self.cases + 1);
                return Err(self.error(&chunk.text, *fault, case));
            }
            _ if chunk.cut == Cut::End => return self.close(&chunk.text, result.consumed),
            Some(Stop::NeedMore(lines)) => lines,
            None => 0,
        };
        self.lines += result.lines + self.partial.keep(chunk, result.consumed, missing_lines);
        Ok(())
    }

    /// Checks that the input may end at offset `at`.
    fn close(&mut self, text: &[u8], at: usize) -> Result<(), Error> {
        let expected = match self.total {
            Some(total) if total == self.cases => return Ok(()),
            Some(total) => format!("{} cases, as the first line promises", Count(total)),
            None if self.strict => "`0 0` after the last case".into(),
            None => {
                let (kind, line) = (NoteKind::MissingTerminator, self.line(text, at));
                self.notes.push(Note { kind, count: 1, case: self.cases, line });
                return Ok(());
            }
        };
        let found = format!("the end of the input after case {}", Count(self.cases));
        Err(self.error(text, Fault { at, expected, found }, self.total.map(|_| self.cases + 1)))
    }

    fn line(&self, text: &[u8], at: usize) -> u64 {
        self.lines + self.partial.omitted_before(at) + count_lines(&text[..at]) + 1
    }

    /// What was parsed from `text`, which follows all that has been committed; `None` if that needs
    /// more text.
    pub fn check<T>(
        &self,
        parsed: Parsed<T>,
        text: &[u8],
        case: Option<u64>,
    ) -> Result<Option<T>, Error> {
        match parsed {
            Err(Stop::Fault(fault)) => Err(self.error(text, *fault, case)),
            parsed => Ok(parsed.ok()),
        }
    }

    fn error(&self, text: &[u8], fault: Fault, case: Option<u64>) -> Error {
        let Fault { at, expected, found } = fault;
        let (excerpt, excerpt_column) = excerpt(text, at);
        let (line, column) = (self.line(text, at), (at - line_start(text, at)) as u64 + 1);
        let name = self.name.clone();
        let error =
            InputError { name, line, column, case, expected, found, excerpt, excerpt_column };
        Error::Input(Box::new(error))
    }

    pub fn unreadable(&self, cause: io::Error) -> Error {
        Error::Read { name: self.name.clone(), cause }
    }
}
