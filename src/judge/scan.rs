//! The judge's way into an input: its cases, chunk by chunk.

use std::ops::ControlFlow;

use super::problems::read_case;
use super::test_case::Case;
use crate::batch::{Sink, SolvedChunk};
use crate::problem::Task;
use crate::solver::Caller;
use crate::text::Cursor;
use crate::{Absent, Error, Format, Input, Solver, Summary};

/// Solving as the judge would have it.
pub(crate) const SOLVE: Task = Task::Solve(Format::Text, Absent::Zero);

/// Hands each chunk of `input` to `sink`, with all of its text.
pub(crate) fn scan(
    solver: &Solver,
    input: Input<'_>,
    task: Task,
    sink: &mut Sink<'_>,
) -> Result<Summary, Error> {
    solver.run(input, task, Caller::Judge, sink)
}

/// Parses `input` and counts its cases, without solving them.
pub(crate) fn count(solver: &Solver, input: Input<'_>) -> Result<Summary, Error> {
    scan(solver, input, Task::Read, &mut |_| Ok(ControlFlow::Continue(())))
}

/// Goes as far as the first chunk that `look` makes something of. The summary counts the whole
/// file only if there is none.
pub(crate) fn find_in<T>(
    solver: &Solver,
    input: Input<'_>,
    task: Task,
    mut look: impl FnMut(SolvedChunk<'_>) -> Option<T>,
) -> Result<(Option<T>, Summary), Error> {
    let mut found = None;
    let summary = scan(solver, input, task, &mut |chunk| {
        found = look(chunk);
        Ok(if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    Ok((found, summary))
}

/// The cases of a chunk, each with its number from 0.
pub(crate) fn cases_in(
    solver: &Solver,
    chunk: &SolvedChunk<'_>,
) -> impl Iterator<Item = (u64, Case)> {
    let mut cursor = Cursor::new(chunk.input, true, false);
    chunk
        .cases
        .clone()
        .zip(std::iter::from_fn(move || read_case(solver, chunk.problem, &mut cursor)))
}
