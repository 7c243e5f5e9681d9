//! The library's front door, and the one place that picks a problem's solver.

use std::io::Write;
use std::num::NonZero;
use std::ops::ControlFlow;

use crate::batch::{Buffers, Chunks, Opening, Pipeline, SolvedChunk};
use crate::glyphs::{Bitmap, Glyph, GlyphSolver};
use crate::parallel::{Executor, Pool};
use crate::problem::Task;
use crate::words::{Match, WordSolver};
use crate::{Absent, Error, Format, Input, Note, Problem, SimdLevel};

/// JSON can be twenty times the size of its input, so its chunks are smaller.
const JSON_CHUNK: usize = 192 << 10;

/// How a [`Solver`] works. Change fields of `Options::default()`.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Which problem inputs hold; by default the first line tells.
    pub problem: Option<Problem>,
    /// The form of the answers.
    pub format: Format,
    /// What text output says of a word that does not occur.
    pub absent: Absent,
    /// How many threads to use; by default one for each core.
    pub threads: Option<NonZero<usize>>,
    /// Which vector instructions to use; by default the best that the CPU has.
    pub simd: Option<SimdLevel>,
    /// A cap on the bytes that a thread takes at a time. It never changes a result.
    pub chunk_size: Option<NonZero<usize>>,
}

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

/// Who takes the pieces of a run.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(
    not(feature = "cli"),
    expect(dead_code, reason = "the library solves one file at a time")
)]
pub(crate) enum Caller {
    OneFile,
    /// JSON objects say which input they come from.
    ManyFiles,
    /// Each piece has all of its input.
    Judge,
}

/// Solves and validates both problems. It keeps its threads and buffers between calls, and any
/// number of threads may share it.
pub struct Solver {
    pub(crate) options: Options,
    pub(crate) executor: Executor,
    words: Pool<WordSolver>,
    glyphs: Pool<GlyphSolver>,
    buffers: Buffers,
}

impl Default for Solver {
    fn default() -> Self {
        Self::new(Options::default()).expect("the default options suit every machine")
    }
}

impl Solver {
    /// Fails if the CPU lacks the vector level asked for, or for over 1,024 threads.
    pub fn new(options: Options) -> Result<Self, Error> {
        let executor = Executor::new(options.threads, options.simd)?;
        Ok(Self {
            options,
            executor,
            words: Pool::default(),
            glyphs: Pool::default(),
            buffers: Buffers::default(),
        })
    }

    /// Writes the answers in input order, as they become ready. After a fault in the input,
    /// `output` has the answers of all whole cases before it.
    pub fn solve(&self, input: Input<'_>, mut output: impl Write) -> Result<Summary, Error> {
        let task = Task::Solve(self.options.format, self.options.absent);
        let summary = self.run(input, task, Caller::OneFile, &mut |piece| {
            output.write_all(piece.output).map(ControlFlow::Continue).map_err(Error::Write)
        });
        let flushed = output.flush().map_err(Error::Write);
        summary.and_then(|summary| flushed.map(|()| summary))
    }

    /// Checks the judge rules and exact white space; [`Error::Input`] is the first breach.
    pub fn validate(&self, input: Input<'_>) -> Result<Summary, Error> {
        self.run(input, Task::Validate, Caller::OneFile, &mut |_| Ok(ControlFlow::Continue(())))
    }

    /// Finds each word's topmost, then leftmost, start. Rows must be equally long, and rows and
    /// words printable ASCII without spaces.
    pub fn find_words(
        &self,
        rows: &[impl AsRef<[u8]>],
        words: &[impl AsRef<[u8]>],
    ) -> Result<Vec<Option<Match>>, Error> {
        self.words.with(|mill| mill.find(&self.executor, rows, words))
    }

    /// Lists the shapes in an image, ordered by the top and then the left of their boxes.
    pub fn find_glyphs(&self, bitmap: &Bitmap) -> Vec<Glyph> {
        self.glyphs.with(|mill| mill.find(&self.executor, bitmap))
    }

    pub(crate) fn run(
        &self,
        mut input: Input<'_>,
        task: Task,
        caller: Caller,
        sink: &mut dyn FnMut(SolvedChunk<'_>) -> Result<ControlFlow<()>, Error>,
    ) -> Result<Summary, Error> {
        let (name, strict) = (std::mem::take(&mut input.name), task == Task::Validate);
        let json_label = matches!(task, Task::Solve(Format::Jsonl, _)).then(|| match caller {
            Caller::ManyFiles => {
                format!("{{\"file\":{},\"case\":", serde_json::Value::from(name.as_str()))
            }
            _ => "{\"case\":".into(),
        });
        let usual = if json_label.is_some() { JSON_CHUNK } else { usize::MAX };
        let mut chunks = match Chunks::new(
            &mut input,
            strict,
            self.options.chunk_size.map_or(usual, NonZero::get),
        ) {
            Ok(chunks) => chunks,
            Err(cause) => return Err(Error::Read { name, cause }),
        };
        let opening = Opening::read(&mut chunks, name, self.options.problem, strict)?;
        let label = json_label
            .as_deref()
            .or(opening.problem.framing().label)
            .filter(|_| !strict)
            .map(str::as_bytes);
        let Self { executor, buffers, .. } = self;
        match opening.problem {
            Problem::Words => Pipeline { executor, mills: &self.words, buffers, task, label }
                .run(chunks, opening, sink),
            Problem::Glyphs => Pipeline { executor, mills: &self.glyphs, buffers, task, label }
                .run(chunks, opening, sink),
        }
    }
}
