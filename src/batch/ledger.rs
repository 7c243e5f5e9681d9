//! The serial part of the pipeline: it takes results in order and knows where in the file they are.

use std::io;

use super::carry::Carry;
use super::chunks::{Chunk, Cut};
use crate::problem::ChunkResult;
use crate::text::{Count, Fault, Stop, count_lines, excerpt, line_start};
use crate::{Error, InputError, Note, NoteKind};

pub(super) struct Ledger {
    name: String,
    strict: bool,
    pub carry: Carry,
    /// The number of cases, once the first line or the terminator has told it.
    total: Option<u64>,
    lines: u64,
    pub cases: u64,
    pub answers: u64,
    pub notes: Vec<Note>,
}

impl Ledger {
    pub fn new(name: String, strict: bool) -> Self {
        Self {
            name,
            strict,
            carry: Carry::default(),
            total: None,
            lines: 0,
            cases: 0,
            answers: 0,
            notes: Vec::new(),
        }
    }

    /// Moves past a first line of `consumed` bytes that gives the number of cases.
    pub fn promise(&mut self, total: u64, consumed: usize, lines: u64) {
        self.total = Some(total);
        self.lines += lines + self.carry.pass(consumed);
    }

    pub fn is_carrying(&self) -> bool {
        !self.carry.is_empty()
    }

    /// Puts any carried text before `chunk`, and says whether it is worth reading yet.
    pub fn join(&mut self, chunk: &mut Chunk<'_>) -> Result<bool, Error> {
        if !self.is_carrying() {
            return Ok(true);
        }
        self.carry.join(chunk, self.strict).map_err(|cause| self.unreadable(cause))
    }

    /// How many more cases the file may hold.
    pub fn quota(&self) -> u64 {
        self.total.map_or(u64::MAX, |total| total - self.cases)
    }

    /// Whether a result that was filled without knowing the quota would be the same with it.
    pub fn allows(&self, result: &ChunkResult) -> bool {
        let quota = self.quota();
        result.cases < quota || (result.cases == quota && quota > 0 && result.stop.is_none())
    }

    /// Counts in the whole cases of a chunk, and then reports the fault after them, if any.
    pub fn enter(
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
        if let Some(Stop::Fault(fault)) = result.stop.take() {
            return Err(self.error(
                &chunk.text,
                *fault,
                (self.quota() > 0).then_some(self.cases + 1),
            ));
        }
        if chunk.cut == Cut::End {
            return self.close(&chunk.text, result.consumed);
        }
        self.advance(chunk, result.consumed, result.lines);
        Ok(())
    }

    /// Moves past the first `consumed` bytes of a chunk and carries the rest over.
    pub fn advance(&mut self, chunk: &mut Chunk<'_>, consumed: usize, lines: u64) {
        self.lines += lines + self.carry.pass(consumed);
        self.carry.keep(chunk, consumed);
    }

    fn close(&mut self, text: &[u8], at: usize) -> Result<(), Error> {
        let (expected, case) = match self.total {
            Some(total) if total == self.cases => return Ok(()),
            Some(total) => (
                format!("{} cases, as the first line promises", Count(total)),
                Some(self.cases + 1),
            ),
            None if self.strict => ("`0 0` after the last case".into(), None),
            None => {
                let line = self.line(text, at);
                self.notes.push(Note {
                    kind: NoteKind::MissingTerminator,
                    count: 1,
                    case: self.cases,
                    line,
                });
                return Ok(());
            }
        };
        let found = format!("the end of the input after case {}", Count(self.cases));
        Err(self.error(text, Fault { at, expected, found }, case))
    }

    fn line(&self, text: &[u8], at: usize) -> u64 {
        self.lines + self.carry.omitted_before(at) + count_lines(&text[..at]) + 1
    }

    pub fn error(
        &self,
        text: &[u8],
        Fault { at, expected, found }: Fault,
        case: Option<u64>,
    ) -> Error {
        let (excerpt, excerpt_column) = excerpt(text, at);
        let (line, column) = (self.line(text, at), (at - line_start(text, at)) as u64 + 1);
        let name = self.name.clone();
        Error::Input(Box::new(InputError {
            name,
            line,
            column,
            case,
            expected,
            found,
            excerpt,
            excerpt_column,
        }))
    }

    pub fn unreadable(&self, cause: io::Error) -> Error {
        Error::Read { name: self.name.clone(), cause }
    }
}
