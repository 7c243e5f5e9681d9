//! Each problem's cases as the judge sees them: read, explained, simplified and drawn.

mod glyphs;
mod words;

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::Fallback;

use super::test_case::{Case, Edit, Neighbours, TestCase, needs_count};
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

/// The stretches of one level of [`stretches`](super::test_case::stretches), if it has that level.
fn at_level(levels: &[Vec<Range<usize>>], level: usize) -> Vec<Range<usize>> {
    levels.get(level).cloned().unwrap_or_default()
}

/// Where row or column `at` was before those in `gone` were removed.
fn before_cut(at: usize, gone: &Range<usize>) -> usize {
    if at < gone.start { at } else { at + gone.len() }
}

/// The need for `count` things, with the cases that lack the first and the last of them.
fn one_fewer<C: TestCase + 'static>(
    count: usize,
    noun: &str,
    without: impl Fn(Range<usize>) -> C,
) -> Option<Neighbours> {
    let ends = || [0..1, count - 1..count].map(without).map(shared).into();
    (count > 1).then(|| (needs_count(count as u64, noun), ends()))
}
