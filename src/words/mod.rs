//! UVa 10010: find words along the eight directions of a letter grid.
//!
//! The size of the grid and the number of words pick the method; `docs/kernels.md` draws them.
//!
//! | grid | method |
//! |---|---|
//! | up to 8 x 8 | `tiny`: a letter's positions are one machine word |
//! | up to 64 x 64 | `index`: a letter's positions are one bitboard |
//! | larger | `large`: bitboards tile by tile, an index of the words' first letters, or an automaton |

mod case;
mod format;
pub(crate) mod generate;
mod grid;
mod index;
mod large;
mod mill;
pub mod reference;
mod tiny;

#[cfg(feature = "cli")]
mod judge;

pub(crate) use case::Case;
pub use grid::{Direction, Match};
#[cfg(feature = "cli")]
pub(crate) use judge::read_case;
pub(crate) use mill::WordMill;

/// The judge's limits.
const JUDGE_SIDE: usize = 50;
const JUDGE_WORDS: usize = 20;
/// This program's limit.
const MAX_WORDS: usize = 10_000_000;
