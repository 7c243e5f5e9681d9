//! UVa 10010: find words along the eight directions of a letter grid.
//!
//! The size of the grid and the number of words pick the method; `docs/word-search.md` draws them.
//!
//! | grid | method |
//! |---|---|
//! | up to 8 x 8 | `tiny`: a letter's positions are one machine word |
//! | up to 64 x 64 | `index`: a letter's positions are one bitboard |
//! | larger | `large`: bitboards tile by tile, an index of the words' first letters, or an automaton |

mod case;
pub(crate) mod format;
mod grid;
mod index;
mod large;
pub mod reference;
mod search;
mod solver;
mod tiny;

pub(crate) use case::Case;
pub use grid::{Direction, Match};
pub(crate) use solver::WordSolver;

/// The judge's limits.
pub(crate) const JUDGE_SIDE: usize = 50;
pub(crate) const JUDGE_WORDS: usize = 20;
/// This program's limit.
pub(crate) const MAX_WORDS: usize = 10_000_000;
