//! Used buffers, kept because fresh memory costs a page fault for every 4 KiB.

use std::sync::Mutex;

use super::lock;

#[derive(Default)]
pub(crate) struct Pool<T>(Mutex<Vec<T>>);

impl<T: Default> Pool<T> {
    /// A used value as it was given back, or else a new one.
    pub fn take(&self) -> T {
        lock(&self.0).pop().unwrap_or_default()
    }

    pub fn give(&self, value: T) {
        lock(&self.0).push(value);
    }

    pub fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        let mut value = self.take();
        let result = work(&mut value);
        self.give(value);
        result
    }
}

impl<T> Pool<Vec<T>> {
    pub fn take_empty(&self) -> Vec<T> {
        let mut buffer = self.take();
        buffer.clear();
        buffer
    }
}
