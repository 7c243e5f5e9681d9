//! UVa 10010: find words along the eight directions of a letter grid.

pub(crate) mod format;
mod grid;
pub mod reference;
mod search;
mod solver;

pub use grid::{Direction, Match};
pub(crate) use solver::WordSolver;

/// The judge's limits.
pub(crate) const JUDGE_SIDE: usize = 50;
pub(crate) const JUDGE_WORDS: usize = 20;
/// This program's limit.
pub(crate) const MAX_WORDS: usize = 10_000_000;
