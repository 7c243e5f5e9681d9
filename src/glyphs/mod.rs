//! UVa 1103: name the shapes in a bitmap by their holes.
//!
//! `hex` decodes digits into a [`Bitmap`]. `events` finds the few places where the black runs of
//! one row do not just continue those above; `trace` turns them into a small graph; `fill` walks
//! that with a stack. `labeler` runs those steps, `bands` does so for slices of a large image in
//! parallel, and `strips` for a giant image in a stream. `docs/glyph-labeling.md` draws each step.

mod bands;
mod bitmap;
mod events;
mod fill;
pub(crate) mod format;
pub(crate) mod glyph;
pub(crate) mod hex;
pub(crate) mod labeler;
pub mod reference;
pub(crate) mod rules;
mod solver;
pub(crate) mod strips;
mod trace;

pub use bitmap::Bitmap;
pub use glyph::{Bounds, Glyph};
pub(crate) use solver::GlyphSolver;

/// The judge's limits; the width is in hex digits.
pub(crate) const JUDGE_HEIGHT: usize = 200;
pub(crate) const JUDGE_WIDTH: usize = 50;
pub(crate) const MAX_HOLES: usize = 5;
