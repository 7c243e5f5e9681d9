//! Pipes: wider buffers, and waiting for the other end.

use std::fs::File;
use std::io::{self, Read};

/// Enlarges a pipe's buffer, so that its two ends switch less often. Other files refuse, harmlessly.
pub(crate) fn widen_pipe(_file: &File) {
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(_file, 1 << 20);
}

/// Whether nothing arrives on `pipe` within 20 ms: longer than a busy writer pauses, and shorter
/// than a person notices.
pub(crate) fn is_idle(_pipe: &File) -> bool {
    #[cfg(unix)]
    {
        use rustix::event::{PollFd, PollFlags, Timespec, poll};
        let moment = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };
        poll(&mut [PollFd::new(_pipe, PollFlags::IN)], Some(&moment)) == Ok(0)
    }
    #[cfg(not(unix))]
    false
}

/// Waits for input even if the file is non-blocking, which any process that shares it can make it.
pub(crate) struct Blocking<'a>(pub &'a File);

impl Read for Blocking<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.0.read(buffer) {
                Err(cause) if cause.kind() == io::ErrorKind::WouldBlock => while is_idle(self.0) {},
                outcome => return outcome,
            }
        }
    }
}
