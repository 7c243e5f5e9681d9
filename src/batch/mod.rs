//! Solves a file of any problem in parallel, and gives the answers in order.
//!
//! ```text
//! split          solve         commit            number        emit
//! into chunks -> each chunk -> each in order, -> the cases  -> in order
//!                (parallel)    check its cut     (parallel)
//! ```

mod checksum;
mod numbering;
mod partial;
mod pipeline;
mod preamble;
mod sequencer;
mod split;

pub(crate) use checksum::checksum;
pub(crate) use numbering::frame_answers;
pub(crate) use pipeline::{Buffers, Pipeline, Sink, SolvedChunk};
pub(crate) use preamble::Batch;
pub use sequencer::Summary;
pub(crate) use split::{Chunk, Cut, Splitter, leading_header, whole_lines};
