//! What the operating system offers for speed: huge pages, and wider pipes.

mod memory;
mod pipes;

pub(crate) use memory::make_room;
pub(crate) use pipes::{is_idle, widen_pipe};
