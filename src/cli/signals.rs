//! Makes fatal signals tidy: unfinished files go, and a truncated input gets a message.

use std::ffi::{CString, c_char, c_int};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::ptr::null_mut;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering::SeqCst};

/// Paths to remove on a signal. They are leaked, since a handler may be reading one at any time.
static DOOMED: [AtomicPtr<c_char>; 8] = [const { AtomicPtr::new(null_mut()) }; 8];

pub(super) fn install() {
    for signal in
        [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT, libc::SIGABRT, libc::SIGBUS]
    {
        // SAFETY: The handler calls only async-signal-safe functions and touches only atomics.
        unsafe {
            // What the caller chose to ignore, as `nohup` does, stays ignored.
            if libc::signal(signal, on_signal as *const () as libc::sighandler_t) == libc::SIG_IGN {
                libc::signal(signal, libc::SIG_IGN);
            }
        }
    }
    // A file size limit then shows as a failed write. A handler, unlike `SIG_IGN`, ends at `exec`.
    let _ = signal_hook::flag::register(libc::SIGXFSZ, Arc::new(AtomicBool::new(false)));
}

extern "C" fn on_signal(signal: c_int) {
    const TRUNCATED: &[u8] =
        b"error: an input file was truncated, or its disk failed, while it was being read\n";
    static IS_ENDING: AtomicBool = AtomicBool::new(false);
    // SAFETY: All these calls are async-signal-safe, and each pointer is to a leaked C string.
    unsafe {
        // Several threads may fault at once; the first ends the process for all.
        if signal == libc::SIGBUS && IS_ENDING.swap(true, SeqCst) {
            loop {
                libc::pause();
            }
        }
        for path in DOOMED.iter().map(|slot| slot.load(SeqCst)).filter(|path| !path.is_null()) {
            libc::unlink(path);
        }
        if signal == libc::SIGBUS {
            libc::write(libc::STDERR_FILENO, TRUNCATED.as_ptr().cast(), TRUNCATED.len());
            libc::_exit(2);
        }
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
}

/// While this lives, a fatal signal removes a file.
pub(super) struct RemoveOnSignal(&'static AtomicPtr<c_char>);

impl RemoveOnSignal {
    pub fn new(path: &Path) -> io::Result<Self> {
        let path = CString::new(path.as_os_str().as_bytes())?.into_raw();
        let slot = DOOMED
            .iter()
            .find(|slot| slot.compare_exchange(null_mut(), path, SeqCst, SeqCst).is_ok());
        slot.map(Self).ok_or_else(|| io::Error::other("too many unfinished files"))
    }
}

impl Drop for RemoveOnSignal {
    fn drop(&mut self) {
        self.0.store(null_mut(), SeqCst);
    }
}
