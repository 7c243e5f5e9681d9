//! What the batch pipeline needs from a problem.

use std::fmt;

use fearless_simd::Simd;

use crate::error::NoteKind;
use crate::parallel::Context;
use crate::text::{Cursor, Parsed, Stop};

/// The two judge problems.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Problem {
    /// UVa 10010: find words in a letter grid
    Words,
    /// UVa 1103: name the glyphs in a hex bitmap
    Glyphs,
}

impl Problem {
    pub(crate) fn framing(self) -> Framing {
        match self {
            Self::Words => Framing { is_counted: true, label: None },
            Self::Glyphs => Framing { is_counted: false, label: Some("Case ") },
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["words", "glyphs"][*self as usize])
    }
}

/// How a problem strings cases and answers together.
#[derive(Clone, Copy)]
pub(crate) struct Framing {
    /// The input opens with the number of cases; otherwise it closes with `0 0`.
    pub is_counted: bool,
    /// What stands before the case number on each line of answers. Without a label, every answer
    /// is written with a blank line before it, which the first of a file then loses.
    pub label: Option<&'static str>,
}

impl Framing {
    pub fn opening(self, cases: u64) -> String {
        if self.is_counted { format!("{cases}\n") } else { String::new() }
    }

    pub fn closing(self) -> &'static str {
        if self.is_counted { "" } else { "0 0\n" }
    }

    /// The length of the opening and the closing.
    pub fn bytes(self, cases: u64) -> u64 {
        (self.opening(cases).len() + self.closing().len()) as u64
    }
}

/// The form of the answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Format {
    /// What the judge expects
    #[default]
    Text,
    /// One JSON object a case, with word paths and glyph boxes
    Jsonl,
}

/// What text output says of a word that does not occur.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Absent {
    /// The line `0 0`, so that line i stays word i
    #[default]
    Zero,
    /// No line, as in most judge solutions
    Skip,
}

/// What to do with each case.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Task {
    Solve(Format, Absent),
    Validate,
    /// Only parse it, and count the answers that it would have.
    Read,
}

/// What solving one chunk gave. Positions count from the chunk's start, because the thread that
/// solves it cannot know what came before.
#[derive(Default)]
pub(crate) struct ChunkResult {
    /// The answers, without case numbers.
    pub output: Vec<u8>,
    pub cases: u64,
    /// Answers given: one for each word, or for each image.
    pub answers: u64,
    /// How many things deserve a note, and the case and offset of the first.
    pub note_count: u64,
    pub first_note: (u64, usize),
    /// The bytes and lines of the whole cases.
    pub consumed: usize,
    pub lines: u64,
    pub saw_terminator: bool,
    /// Why the text after `consumed` was not read.
    pub stop: Option<Stop>,
}

impl ChunkResult {
    /// Notes `count` things in the case being read, the first of them at offset `at`.
    pub fn note(&mut self, count: u64, at: usize) {
        if self.note_count == 0 {
            self.first_note = (self.cases, at);
        }
        self.note_count += count;
    }
}

/// One problem's solver, which is also the memory that it reuses from case to case.
pub(crate) trait CaseSolver: Default + Send {
    /// What [`ChunkResult::note`] counts.
    const NOTE: NoteKind;

    /// Reads one case and adds its answer to `result`, or reads the terminator and returns false.
    /// A case that fails must leave `result` as it was.
    fn solve_case<S: Simd>(
        &mut self,
        context: Context<'_, S>,
        task: Task,
        cursor: &mut Cursor<'_>,
        result: &mut ChunkResult,
    ) -> Parsed<bool>;
}
