//! What can go wrong, and what is merely worth a note.

use std::fmt;
use std::io;

use crate::simd::Unsupported;
use crate::text::{Count, printable};

/// Why a run stopped.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text breaks the format or, when validating, a judge rule.
    #[error(transparent)]
    Input(Box<InputError>),
    /// The input could not be opened, read or decompressed.
    #[error("cannot read {}: {cause}", printable(.name))]
    Read {
        /// The input's name.
        name: String,
        /// What the system or the decoder reported.
        cause: io::Error,
    },
    /// The writer refused the output.
    #[error("cannot write the output")]
    Write(#[source] io::Error),
    /// The arguments ask for something impossible.
    #[error("{0}")]
    Request(String),
    /// A generator's audit found that the solver is wrong, which is a bug in glyphmill.
    #[error("{0}; this is a bug in glyphmill, please report it")]
    Audit(String),
}

impl From<Unsupported> for Error {
    fn from(Unsupported(message): Unsupported) -> Self {
        Self::Request(message)
    }
}

/// The first fault in a file, in file order.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct InputError {
    /// The input's name.
    pub name: String,
    /// The line, from 1.
    pub line: u64,
    /// The byte within the line, from 1.
    pub column: u64,
    /// The case, from 1, or `None` before the first case and after the last.
    pub case: Option<u64>,
    /// What belongs here.
    pub expected: String,
    /// What stands here.
    pub found: String,
    /// The text around the fault, with invisible bytes escaped.
    pub excerpt: String,
    /// Where in `excerpt` the fault starts, from 0.
    pub excerpt_column: usize,
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}: ", printable(&self.name), self.line, self.column)?;
        if let Some(case) = self.case {
            write!(f, "case {}: ", Count(case))?;
        }
        write!(f, "expected {}, found {}", self.expected, self.found)
    }
}

/// Something outside the judge rules that still had a clear answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// What was met.
    pub kind: NoteKind,
    /// How often.
    pub count: u64,
    /// The first case that has it, from 1.
    pub case: u64,
    /// The first line that has it, from 1.
    pub line: u64,
}

/// The kinds of [`Note`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NoteKind {
    /// A word that is not in its grid.
    AbsentWord,
    /// A shape with more than five holes.
    UnknownGlyph,
    /// A glyph file that lacks the final `0 0`.
    MissingTerminator,
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (count, case, line) = (Count(self.count), Count(self.case), self.line);
        let what = match (self.kind, self.count) {
            (NoteKind::AbsentWord, 1) => "word does not occur",
            (NoteKind::AbsentWord, _) => "words do not occur",
            (NoteKind::UnknownGlyph, 1) => "shape has more than five holes",
            (NoteKind::UnknownGlyph, _) => "shapes have more than five holes",
            (NoteKind::MissingTerminator, _) => {
                return write!(f, "no `0 0` after case {case}, at line {line}");
            }
        };
        write!(f, "{count} {what}, first in case {case} at line {line}")
    }
}
