//! What only the operating system can do with memory and pipes.

mod memory;
mod pipes;

pub(crate) use memory::{huge_vec, make_room, release, reserve};
pub(crate) use pipes::{Blocking, is_idle, widen_pipe};
