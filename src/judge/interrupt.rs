//! Lets a long run stop at the user's request and still keep what it has found.

use std::fs::File;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static IS_REQUESTED: AtomicBool = AtomicBool::new(false);

/// The error of every run from the request on. A caller with results catches it and returns them.
#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub(crate) struct Interrupted;

/// Safe to call from a signal handler.
pub(crate) fn request() {
    IS_REQUESTED.store(true, Relaxed);
}

pub(crate) fn check() -> Result<(), Interrupted> {
    if IS_REQUESTED.load(Relaxed) { Err(Interrupted) } else { Ok(()) }
}

/// Lets an interruption end the writing of a huge file.
pub(crate) struct Interruptible<'a> {
    pub file: &'a File,
    /// The bytes to write at a time.
    pub most: usize,
}

impl Write for Interruptible<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        check().map_err(io::Error::other)?;
        self.file.write(&bytes[..bytes.len().min(self.most)])
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
