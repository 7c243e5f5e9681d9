//! The main loop: submit a chunk to the pool, commit the solved ones in order, emit their answers.

use std::ops::{ControlFlow, Range};

use fearless_simd::{Simd, dispatch};

use super::numbering::{number, without_first_blank};
use super::preamble::Batch;
use super::split::{Chunk, Cut, Splitter};
use crate::error::Error;
use crate::parallel::{Context, Executor, Ordered, Pool};
use crate::problem::{CaseSolver, ChunkResult, Problem, Task};
use crate::text::{Cursor, Parsed, Stop};

/// With this much text for each thread under way, the pipeline waits before it takes more.
const BYTES_PER_THREAD: usize = 16 << 20;

/// Consecutive whole cases and their answers.
pub(crate) struct SolvedChunk<'a> {
    pub problem: Problem,
    pub input: &'a [u8],
    pub output: &'a [u8],
    /// The bytes of text read so far.
    pub read: usize,
    /// Which of the file's cases and answers these are, from 0.
    pub cases: Range<u64>,
    pub answers: Range<u64>,
}

/// Takes the solved chunks in order, and breaks when it has had enough.
pub(crate) type Sink<'a> = dyn FnMut(SolvedChunk<'_>) -> Result<ControlFlow<()>, Error> + 'a;

pub(crate) struct Pipeline<'a> {
    pub executor: &'a Executor,
    pub buffers: &'a Buffers,
    pub task: Task,
    /// What goes before the case number on each line, if lines are numbered.
    pub label: Option<&'a str>,
    /// Picks out a case that the caller solves in a way of its own.
    pub pauses_before: fn(&mut Splitter<'_>) -> bool,
}

/// Numbered answers can be several times larger than bare ones, and few exist at a time. Keeping
/// the two apart stops every buffer from growing to that size.
#[derive(Default)]
pub(crate) struct Buffers {
    bare: Pool<Vec<u8>>,
    numbered: Pool<Vec<u8>>,
}

/// A chunk whose place in the file is known.
struct Committed<'a> {
    chunk: Chunk<'a>,
    result: ChunkResult,
    cases: Range<u64>,
    answers: Range<u64>,
}

/// The chunks that are under way.
struct InFlight<'scope, 'env, 'a, C> {
    pipeline: &'env Pipeline<'env>,
    solvers: &'env Pool<C>,
    batch: &'scope mut Batch<'a>,
    solving: Ordered<'scope, 'env, (Chunk<'a>, ChunkResult)>,
    numbering: Ordered<'scope, 'env, Committed<'a>>,
    bytes_solving: usize,
}

impl<'env, 'a: 'env, C: CaseSolver> InFlight<'_, 'env, 'a, C> {
    /// Returns whether it has paused.
    fn run(&mut self, sink: &mut Sink<'_>) -> Result<bool, Error> {
        loop {
            if (self.pipeline.pauses_before)(&mut self.batch.splitter) {
                self.commit(true)?;
                if self.batch.sequencer.expects_case() {
                    return Ok(true);
                }
            }
            let cut = self.submit()?;
            let drains = matches!(cut, Cut::Stall | Cut::End);
            self.commit(drains)?;
            if self.emit(drains, sink)?.is_break() || cut == Cut::End {
                return Ok(false);
            }
        }
    }

    /// Starts solving the next chunk, on the guess that a case starts where it does.
    fn submit(&mut self) -> Result<Cut, Error> {
        let chunk = self.batch.splitter.next().or_else(|cause| {
            // A fault in the text that was read comes first.
            self.commit(true).and(Err(self.batch.sequencer.unreadable(cause)))
        })?;
        let (pipeline, solvers, cut) = (self.pipeline, self.solvers, chunk.cut);
        self.bytes_solving += chunk.text.len();
        let page = self.batch.splitter.source.paging(chunk.text.len());
        self.solving.push(move || {
            page();
            let guess = pipeline.solve(solvers, &chunk, u64::MAX);
            (chunk, guess)
        });
        Ok(cut)
    }

    /// Takes the solved chunks in order, or all if it `drains`, and starts numbering their cases.
    fn commit(&mut self, drains: bool) -> Result<(), Error> {
        let (pipeline, Batch { splitter, sequencer, .. }) = (self.pipeline, &mut *self.batch);
        let is_over = |bytes| bytes > BYTES_PER_THREAD * pipeline.executor.threads();
        while let Some((mut chunk, mut result)) =
            self.solving.pop(drains || is_over(self.bytes_solving))
        {
            self.bytes_solving -= chunk.text.len();
            if !sequencer.confirms(&result) {
                pipeline.buffers.bare.give(result.output);
                if !sequencer.complete(&mut chunk)? {
                    splitter.give_back(chunk);
                    continue;
                }
                result = pipeline.solve(self.solvers, &chunk, sequencer.quota());
            }
            let (cases, answers) = (sequencer.cases, sequencer.answers);
            let outcome = sequencer.commit(&mut chunk, &mut result, C::NOTE);
            let (cases, answers) = (cases..sequencer.cases, answers..sequencer.answers);
            let committed = Committed { chunk, result, cases, answers };
            match pipeline.label {
                Some(label) => self.numbering.push(move || pipeline.number(label, committed)),
                None => self.numbering.push_done(committed),
            }
            outcome?;
        }
        Ok(())
    }

    /// Hands the numbered chunks to `sink`. Once that has stopped, it gets no more.
    fn emit(&mut self, drains: bool, sink: &mut Sink<'_>) -> Result<ControlFlow<()>, Error> {
        let Pipeline { buffers, label, .. } = self.pipeline;
        while let Some(Committed { chunk, result, cases, answers }) = self.numbering.pop(drains) {
            let (output, pool) = match label {
                Some(_) => (&result.output[..], &buffers.numbered),
                None => (without_first_blank(cases.start, &result.output), &buffers.bare),
            };
            let (problem, input) = (self.batch.problem, &chunk.text[..result.consumed]);
            let flow =
                sink(SolvedChunk { problem, input, output, read: chunk.end, cases, answers });
            if !matches!(flow, Ok(ControlFlow::Continue(()))) {
                self.numbering.clear();
                return flow;
            }
            pool.give(result.output);
            self.batch.splitter.give_back(chunk);
        }
        Ok(ControlFlow::Continue(()))
    }
}

impl Pipeline<'_> {
    /// Feeds `sink` until the input ends, a fault is met, the sink has had enough, or it must pause.
    /// Returns whether it has paused.
    pub fn run<C: CaseSolver>(
        &self,
        solvers: &Pool<C>,
        batch: &mut Batch<'_>,
        sink: &mut Sink<'_>,
    ) -> Result<bool, Error> {
        self.executor.scope(batch.splitter.has_many(), |spawner| {
            let (solving, numbering) = (Ordered::new(spawner), Ordered::new(spawner));
            let mut chunks =
                InFlight { pipeline: self, solvers, batch, solving, numbering, bytes_solving: 0 };
            let outcome = chunks.run(sink);
            // A fault waits until the answers before it are out.
            if chunks.emit(true, sink)?.is_break() { Ok(false) } else { outcome }
        })
    }

    /// Solves up to `quota` cases of a chunk.
    fn solve(&self, solvers: &Pool<impl CaseSolver>, chunk: &Chunk<'_>, quota: u64) -> ChunkResult {
        let mut result =
            ChunkResult { output: self.buffers.bare.take_empty(), ..Default::default() };
        let mut cursor =
            Cursor::new(&chunk.text, chunk.cut == Cut::End, self.task == Task::Validate);
        result.stop = solvers.with(|solver| {
            dispatch!(self.executor.level, simd => {
                self.solve_cases(simd, solver, quota, &mut cursor, &mut result).err()
            })
        });
        if let Some(Stop::NeedMore(_)) = result.stop {
            let size = (chunk.text.len() - result.consumed) as u64;
            result.stop = cursor.limit_size(result.consumed, size).err().or(result.stop);
        }
        result
    }

    #[inline(always)]
    fn solve_cases<S: Simd>(
        &self,
        simd: S,
        solver: &mut impl CaseSolver,
        mut quota: u64,
        cursor: &mut Cursor<'_>,
        result: &mut ChunkResult,
    ) -> Parsed<()> {
        let context = Context { simd, executor: self.executor };
        loop {
            cursor.skip_blank_lines();
            (result.consumed, result.lines) = (cursor.at, cursor.lines);
            if cursor.is_at_end() {
                return Ok(());
            }
            if result.cases == quota {
                cursor.start_line();
                return Err(cursor.unexpected("the end of the input after the last case"));
            }
            if solver.solve_case(context, self.task, cursor, result)? {
                result.cases += 1;
            } else {
                (result.saw_terminator, quota) = (true, result.cases);
            }
        }
    }

    fn number<'a>(&self, label: &str, mut chunk: Committed<'a>) -> Committed<'a> {
        let mut numbered = self.buffers.numbered.take_empty();
        number(label, chunk.cases.start + 1, &chunk.result.output, &mut numbered);
        self.buffers.bare.give(std::mem::replace(&mut chunk.result.output, numbered));
        chunk
    }
}
