//! The judge's way into an input: its cases, chunk by chunk.

use std::num::NonZero;
use std::ops::{ControlFlow, Range};

use fearless_simd::Simd;

use super::problems::read_case;
use super::test_case::Case;
use crate::batch::{Batch, Buffers, Pipeline, SolvedChunk};
use crate::parallel::{Context, Pool};
use crate::problem::{CaseSolver, ChunkResult, Task};
use crate::solver::Caller;
use crate::text::{Cursor, Parsed, Rows};
use crate::{Absent, Error, Format, Input, NoteKind, Problem, Solver, Summary, glyphs, words};

/// Solves `input` as the judge would have it, and hands each chunk to `sink`.
pub(crate) fn scan(
    solver: &Solver,
    input: Input<'_>,
    mut sink: impl FnMut(SolvedChunk<'_>) -> Result<ControlFlow<()>, Error>,
) -> Result<Summary, Error> {
    solver.run(input, Task::Solve(Format::Text, Absent::Zero), Caller::Judge, &mut sink)
}

/// Reads and counts the cases of `input` without solving them, and hands each chunk to `sink`. A
/// chunk has its text and its ranges of cases and answers, but no output.
pub(crate) fn read(
    solver: &Solver,
    mut input: Input<'_>,
    mut sink: impl FnMut(SolvedChunk<'_>) -> Result<ControlFlow<()>, Error>,
) -> Result<Summary, Error> {
    let Solver { options, executor, .. } = solver;
    let limit = options.chunk_size.map_or(usize::MAX, NonZero::get);
    let mut batch = Batch::open(&mut input, options.problem, false, limit)?;
    let task = Task::Solve(Format::Text, Absent::Zero);
    let pipeline = Pipeline { executor, buffers: &Buffers::default(), task, label: None };
    match batch.problem {
        Problem::Words => pipeline.run(&Pool::<CaseReader<true>>::default(), &mut batch, &mut sink),
        Problem::Glyphs => {
            pipeline.run(&Pool::<CaseReader<false>>::default(), &mut batch, &mut sink)
        }
    }?;
    Ok(batch.sequencer.summary(batch.problem))
}

/// Stands in for a problem's solver, and only parses.
#[derive(Default)]
struct CaseReader<const IS_WORDS: bool> {
    spare: Vec<u8>,
    words: Vec<Range<usize>>,
}

impl<const IS_WORDS: bool> CaseSolver for CaseReader<IS_WORDS> {
    /// Nothing is noted.
    const NOTE: NoteKind = NoteKind::AbsentWord;

    #[inline(always)]
    fn solve_case<S: Simd>(
        &mut self,
        context: Context<'_, S>,
        _: Task,
        cursor: &mut Cursor<'_>,
        result: &mut ChunkResult,
    ) -> Parsed<bool> {
        let is_tidy = |rows: Rows<'_>, cells| {
            context.simd.vectorize(
                #[inline(always)]
                || rows.is_tidy(context, cells),
            )
        };
        if IS_WORDS {
            words::format::read(context, cursor, &mut self.spare, &mut self.words, is_tidy)?;
        } else if glyphs::format::read(context, cursor, &mut self.spare, is_tidy)?.is_none() {
            return Ok(false);
        }
        result.answers += if IS_WORDS { self.words.len() as u64 } else { 1 };
        Ok(true)
    }
}

/// Solves `input` as far as the first chunk that `look` makes something of. The summary counts
/// the whole file only if there is none.
pub(crate) fn find_in<T>(
    solver: &Solver,
    input: Input<'_>,
    mut look: impl FnMut(SolvedChunk<'_>) -> Option<T>,
) -> Result<(Option<T>, Summary), Error> {
    let mut found = None;
    let summary = scan(solver, input, |chunk| {
        found = look(chunk);
        Ok(if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    Ok((found, summary))
}

/// The cases of a chunk, each with its number from 0.
pub(crate) fn cases_in<'a>(
    solver: &'a Solver,
    chunk: &SolvedChunk<'a>,
) -> impl Iterator<Item = (u64, Case)> + use<'a> {
    let problem = chunk.problem;
    let mut cursor = Cursor::new(chunk.input, true, false);
    chunk
        .cases
        .clone()
        .map_while(move |number| Some((number, read_case(solver, problem, &mut cursor)?)))
}
