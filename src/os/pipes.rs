//! Two things that make pipes faster and more responsive, where the system offers them.

use std::fs::File;

/// Enlarges a pipe's buffer, so that its two ends switch less often. Other files refuse, harmlessly.
pub(crate) fn widen_pipe(_file: &File) {
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(_file, 1 << 20);
}

/// Whether nothing arrives on `pipe` within a moment.
#[cfg(unix)]
pub(crate) fn is_idle(pipe: &File) -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    let moment = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };
    poll(&mut [PollFd::new(pipe, PollFlags::IN)], Some(&moment)) == Ok(0)
}

#[cfg(not(unix))]
pub(crate) fn is_idle(_: &File) -> bool {
    false
}
