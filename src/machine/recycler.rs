//! Used buffers, kept because fresh memory costs a page fault for every 4 KiB.

use std::sync::{Mutex, MutexGuard, PoisonError};

#[derive(Default)]
pub(crate) struct Recycler<T>(Mutex<Vec<T>>);

impl<T: Default> Recycler<T> {
    /// A used value as it was given back, or else a new one.
    pub fn take(&self) -> T {
        self.spares().pop().unwrap_or_default()
    }

    pub fn give(&self, value: T) {
        self.spares().push(value);
    }

    pub fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        let mut value = self.take();
        let result = work(&mut value);
        self.give(value);
        result
    }

    fn spares(&self) -> MutexGuard<'_, Vec<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
