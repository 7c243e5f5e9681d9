//! UVa 1103: name the shapes in a bitmap by their holes.
//!
//! `hex` decodes digits into a [`Bitmap`]. `events` finds the few places where the black runs of
//! one row do not just continue those above; `trace` turns them into a small graph; `fill` walks
//! that with a stack. `bands` does so for slices of a large image in parallel.
//! `docs/kernels.md` draws each step.

mod bands;
mod bitmap;
mod events;
mod fill;
mod format;
pub(crate) mod generate;
mod glyph;
mod hex;
mod mill;
pub mod reference;
mod rules;
mod survey;
mod trace;

#[cfg(feature = "cli")]
mod judge;

pub use bitmap::Bitmap;
pub use glyph::{Bounds, Glyph};
#[cfg(feature = "cli")]
pub(crate) use judge::read_case;
pub(crate) use mill::GlyphMill;

/// The judge's limits; the width is in hex digits.
const JUDGE_HEIGHT: usize = 200;
const JUDGE_WIDTH: usize = 50;
const MAX_HOLES: usize = 5;
