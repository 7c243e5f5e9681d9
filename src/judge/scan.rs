//! The judge's way into an input: its cases, chunk by chunk.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::subject::Case;
use crate::batch::SolvedChunk;
use crate::problem::Task;
use crate::solver::Caller;
use crate::text::Cursor;
use crate::{Absent, Error, Format, Input, Problem, Solver, Summary, glyphs, words};

/// Solves `input` as the judge would have it, and hands each piece to `sink`.
pub(crate) fn scan(
    solver: &Solver,
    input: Input<'_>,
    mut sink: impl FnMut(SolvedChunk<'_>) -> Result<ControlFlow<()>, Error>,
) -> Result<Summary, Error> {
    solver.run(input, Task::Solve(Format::Text, Absent::Zero), Caller::Judge, &mut sink)
}

/// Solves `input` as far as the first piece that `look` makes something of. The summary counts
/// the whole file only if there is none.
pub(crate) fn find_in<T>(
    solver: &Solver,
    input: Input<'_>,
    mut look: impl FnMut(SolvedChunk<'_>) -> Option<T>,
) -> Result<(Option<T>, Summary), Error> {
    let mut found = None;
    let summary = scan(solver, input, |piece| {
        found = look(piece);
        Ok(if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    Ok((found, summary))
}

/// The cases of a piece, each with its number from 0.
pub(crate) fn cases_in<'a>(
    solver: &'a Solver,
    piece: &SolvedChunk<'a>,
) -> impl Iterator<Item = (u64, Case)> + use<'a> {
    let problem = piece.problem;
    let read = move |cursor: &mut Cursor<'_>| -> Option<Case> {
        Some(match problem {
            Problem::Words => Arc::new(words::format::read_owned(&solver.executor, cursor).ok()?),
            Problem::Glyphs => {
                Arc::new(glyphs::format::read_owned(&solver.executor, cursor).ok()??)
            }
        })
    };
    let mut cursor = Cursor::new(piece.input, true, false);
    piece.cases.clone().map_while(move |number| Some((number, read(&mut cursor)?)))
}

pub(crate) fn read_all(solver: &Solver, text: &[u8]) -> Result<Vec<Case>, Error> {
    let mut cases = Vec::new();
    scan(solver, Input::bytes(text), |piece| {
        cases.extend(cases_in(solver, &piece).map(|(_, case)| case));
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(cases)
}
