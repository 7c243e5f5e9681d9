//! Solves UVa 10010 (find words in a letter grid) and UVa 1103 (name the glyphs in a hex bitmap)
//! in parallel, from files of any size.
//!
//! ```
//! use glyphmill::{Input, Solver};
//!
//! let solver = Solver::default();
//! let mut answers = Vec::new();
//! solver.solve(Input::bytes(b"3 1\nf\n9\nf\n0 0\n"), &mut answers)?;
//! assert_eq!(answers, b"Case 1: A\n");
//!
//! let found = solver.find_words(&["cat", "owl"], &["LWO"])?;
//! assert_eq!(found[0].unwrap().start, (2, 3));
//! # Ok::<(), glyphmill::Error>(())
//! ```
//!
//! Start at [`Solver`]. [`generate`] makes inputs with known answers. Without the default `cli`
//! feature, none of the command's dependencies are built.

#![warn(missing_docs)]
#![cfg_attr(
    not(feature = "cli"),
    allow(dead_code, unused_imports, reason = "the command uses them")
)]

// Bytes flow one way: `input` maps or streams them, `batch` splits them into chunks, `words` or
// `glyphs` reads the cases with `text` and answers them, and `batch` puts the answers in order.
mod batch;
mod error;
pub mod generate;
pub mod glyphs;
mod input;
mod os;
mod parallel;
mod problem;
mod simd;
mod solver;
mod text;
pub mod words;

// The command: `judge` runs and checks other programs, and `draw` pictures cases.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
mod draw;
#[cfg(feature = "cli")]
mod judge;
#[cfg(feature = "cli")]
mod report;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct ManualExamples;

pub use batch::Summary;
pub use error::{Error, InputError, Note, NoteKind};
pub use input::Input;
pub use problem::{Absent, Format, Problem};
pub use simd::SimdLevel;
pub use solver::{Options, Solver};
