//! Each problem's cases as the judge sees them: read, explained, simplified and drawn.

mod glyphs;
mod words;

use std::sync::Arc;

use fearless_simd::Fallback;

use super::test_case::{Case, Edit, TestCase};
use crate::parallel::Context;
use crate::text::Cursor;
use crate::{Problem, Solver};

/// `None` at the terminator, or at a fault.
pub(super) fn read_case(solver: &Solver, problem: Problem, text: &mut Cursor<'_>) -> Option<Case> {
    let context = Context { simd: Fallback::new(), executor: &solver.executor };
    match problem {
        Problem::Words => words::read(context, text).map(shared),
        Problem::Glyphs => glyphs::read(context, text).map(shared),
    }
}

/// The plainest legal case of this many rows and columns of text.
pub(super) fn plain_case(problem: Problem, rows: usize, cols: usize) -> Case {
    match problem {
        Problem::Words => Arc::new(words::edits::plain(rows, cols)),
        Problem::Glyphs => Arc::new(glyphs::edits::plain(rows, 4 * cols)),
    }
}

/// Gathers the edits of a case, each of which may look at what is `known` about it.
struct Edits<'a, K> {
    known: Arc<K>,
    list: Vec<Edit<'a>>,
}

impl<'a, K: Send + Sync + 'a> Edits<'a, K> {
    fn new(known: K) -> Self {
        Self { known: Arc::new(known), list: Vec::new() }
    }

    fn add<C: TestCase + 'static>(&mut self, edit: impl Fn(&K) -> Option<C> + Sync + 'a) {
        let known = Arc::clone(&self.known);
        self.list.push(Box::new(move || edit(&known).map(shared)));
    }
}

fn shared(case: impl TestCase + 'static) -> Case {
    Arc::new(case)
}

/// How many stretches of one size to try in a case of this many cells. Large cases run slowly.
fn stretches_per_level(cells: usize) -> usize {
    if cells <= 50_000 { 64 } else { 4 }
}
