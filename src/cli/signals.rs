//! Makes fatal signals tidy: unfinished files go, and a truncated input gets a message.

use std::ffi::{CString, c_char, c_int};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::ptr::null_mut;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicPtr, Ordering::SeqCst};

/// Paths to remove on a signal. They are leaked, since a handler may be reading one at any time.
static DOOMED: [AtomicPtr<c_char>; 8] = [const { AtomicPtr::new(null_mut()) }; 8];

static IS_DEFERRING: AtomicBool = AtomicBool::new(false);
/// The signal that asked the command to stop, or 0.
static DEFERRED: AtomicI32 = AtomicI32::new(0);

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

/// From now on, the first request to stop only ends the runs, so that the command can keep its
/// results. It must return soon after, and [`end_if_interrupted`] then does what the signal would have.
pub(super) fn defer_interruption() {
    IS_DEFERRING.store(true, SeqCst);
}

pub(super) fn end_if_interrupted() {
    if let signal @ 1.. = DEFERRED.load(SeqCst) {
        end_by(signal);
    }
}

/// For the allocator, so it allocates nothing.
pub fn exit_out_of_memory() -> ! {
    exit_with(b"error: out of memory\n")
}

extern "C" fn on_signal(signal: c_int) {
    match signal {
        libc::SIGBUS => exit_with(
            b"error: an input file was truncated, or its disk failed, while it was being read\n",
        ),
        // Schedulers and `timeout` may send SIGTERM twice, so only a second Ctrl-C ends it at once.
        libc::SIGINT if DEFERRED.load(SeqCst) != 0 => end_by(signal),
        libc::SIGINT | libc::SIGTERM | libc::SIGHUP if IS_DEFERRING.load(SeqCst) => {
            DEFERRED.store(signal, SeqCst);
            crate::judge::interrupt::request();
        }
        _ => end_by(signal),
    }
}

fn end_by(signal: c_int) {
    remove_unfinished_files();
    // SAFETY: Both calls are async-signal-safe.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
}

fn exit_with(message: &[u8]) -> ! {
    static IS_ENDING: AtomicBool = AtomicBool::new(false);
    // SAFETY: All these calls are async-signal-safe, and `write` gets a whole slice.
    unsafe {
        // Several threads may fault at once; the first ends the process for all.
        while IS_ENDING.swap(true, SeqCst) {
            libc::pause();
        }
        remove_unfinished_files();
        libc::write(libc::STDERR_FILENO, message.as_ptr().cast(), message.len());
        libc::_exit(2)
    }
}

fn remove_unfinished_files() {
    for path in DOOMED.iter().map(|slot| slot.load(SeqCst)).filter(|path| !path.is_null()) {
        // SAFETY: The call is async-signal-safe, and the pointer is to a leaked C string.
        unsafe { libc::unlink(path) };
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
