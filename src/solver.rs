//! The library's entry points, and the one place that picks a problem's solver.

use std::io::Write;
use std::num::NonZero;
use std::ops::ControlFlow;

use crate::batch::{Batch, Buffers, Pipeline, Sink, Splitter, Summary};
use crate::error::Error;
use crate::glyphs::{Bitmap, Glyph, GlyphSolver, strips};
use crate::input::Input;
use crate::parallel::{Executor, Pool};
use crate::problem::{Absent, Format, Problem, Task};
use crate::simd::SimdLevel;
use crate::words::{Match, WordSolver};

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

/// Who takes the solved chunks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Caller {
    OneFile,
    /// JSON objects say which input they come from.
    ManyFiles,
    /// Each chunk has all of its input.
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
        let summary = self.run(input, task, Caller::OneFile, &mut |chunk| {
            output.write_all(chunk.output).map(ControlFlow::Continue).map_err(Error::Write)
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
        self.words.with(|solver| solver.find(&self.executor, rows, words))
    }

    /// Lists the shapes in an image, ordered by the top and then the left of their boxes.
    pub fn find_glyphs(&self, bitmap: &Bitmap) -> Vec<Glyph> {
        self.glyphs.with(|solver| solver.find(&self.executor, bitmap))
    }

    pub(crate) fn run(
        &self,
        mut input: Input<'_>,
        task: Task,
        caller: Caller,
        sink: &mut Sink<'_>,
    ) -> Result<Summary, Error> {
        let Self { options, executor, words, glyphs, buffers } = self;
        let json_label = matches!(task, Task::Solve(Format::Jsonl, _)).then(|| match caller {
            Caller::ManyFiles => format!("{{\"file\":{},\"case\":", serde_json::json!(input.name)),
            _ => "{\"case\":".into(),
        });
        let usual = if json_label.is_some() { JSON_CHUNK } else { usize::MAX };
        let limit = options.chunk_size.map_or(usual, NonZero::get);
        let mut batch = Batch::open(&mut input, options.problem, task == Task::Validate, limit)?;
        let is_text = matches!(task, Task::Solve(Format::Text, _));
        let label = if is_text { batch.problem.framing().label } else { json_label.as_deref() };
        let takes_strips = batch.problem == Problem::Glyphs && is_text && caller != Caller::Judge;
        let pauses_before = if takes_strips { strips::is_next } else { |_: &mut Splitter| false };
        let pipeline = Pipeline { executor, buffers, task, label, pauses_before };
        let run = |batch: &mut Batch<'_>, sink: &mut Sink<'_>| match batch.problem {
            Problem::Words => pipeline.run(words, batch, sink),
            Problem::Glyphs => pipeline.run(glyphs, batch, sink),
        };
        while run(&mut batch, sink)? && strips::solve(executor, &mut batch, sink)?.is_continue() {}
        batch.splitter.source.close(executor);
        Ok(batch.sequencer.summary(batch.problem))
    }
}
