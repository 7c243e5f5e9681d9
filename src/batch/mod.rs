//! The pipeline, for any problem: input -> chunks -> results of answers -> ordered output.
//!
//! Chunks are cut at lines that look like case headers and solved in parallel. The ledger then
//! takes them in order, confirms each guess and hands out case numbers, which a second parallel
//! step writes into the answers.

mod buffer;
mod carry;
#[cfg(feature = "cli")]
mod checksum;
mod chunks;
mod input;
mod ledger;
mod numbering;
mod opening;
mod pipeline;
mod source;

#[cfg(feature = "cli")]
pub(crate) use checksum::checksum;
pub(crate) use chunks::Chunks;
pub use input::Input;
pub(crate) use numbering::frame_answers;
pub(crate) use opening::Opening;
pub(crate) use pipeline::{Buffers, Pipeline, SolvedChunk};
