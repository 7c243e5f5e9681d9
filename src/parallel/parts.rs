//! Runs the parts of one large task, such as a giant case. The calling thread takes parts too: it
//! can start at once, and its memory is warm.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use super::{Executor, Pool, lock};

impl Executor {
    pub fn map<R: Send + Sync>(&self, parts: usize, work: impl Fn(usize) -> R + Sync) -> Vec<R> {
        let results = Vec::from_iter((0..parts).map(|_| OnceLock::new()));
        self.all(parts, |part| results[part].set(work(part)).is_ok());
        results.into_iter().filter_map(OnceLock::into_inner).collect()
    }

    /// Whether `work` succeeds on every part. Parts start in order, and none after a failure.
    pub fn all(&self, parts: usize, work: impl Fn(usize) -> bool + Sync) -> bool {
        let Some(pool) = self.pool_if(parts > 1) else { return (0..parts).all(work) };
        let (next, failed) = (AtomicUsize::new(0), AtomicBool::new(false));
        let take_parts = || {
            let mut mine = std::iter::repeat_with(|| next.fetch_add(1, Relaxed))
                .take_while(|&part| part < parts && !failed.load(Relaxed));
            failed.fetch_or(!mine.all(&work), Relaxed);
        };
        pool.in_place_scope(|scope| {
            (1..self.threads().min(parts)).for_each(|_| scope.spawn(|_| take_parts()));
            take_parts();
        });
        !failed.into_inner()
    }

    /// Joins the results of neighbouring parts into one, unless a part fails. Each step gets
    /// `scratch`, or another like it while that is in use.
    pub fn reduce<T: Default + Send, R: Send>(
        &self,
        parts: usize,
        scratch: &mut T,
        work: impl Fn(&mut T, usize) -> Option<R> + Sync,
        join: impl Fn(&mut T, R, R) -> R + Sync,
    ) -> Option<R> {
        let (spares, waiting) = (Pool::default(), Mutex::new(Vec::<(Range<usize>, R)>::new()));
        // A result is joined to any that wait beside it, and then waits itself.
        let settle = |scratch: &mut T, mut span: Range<usize>, mut result| loop {
            let mut waiting = lock(&waiting);
            let is_beside =
                |(other, _): &(Range<_>, _)| other.end == span.start || other.start == span.end;
            let Some(neighbour) = waiting.iter().position(is_beside) else {
                return waiting.push((span, result));
            };
            let (other, theirs) = waiting.swap_remove(neighbour);
            drop(waiting);
            (span, result) = match other.start < span.start {
                true => (other.start..span.end, join(scratch, theirs, result)),
                false => (span.start..other.end, join(scratch, result, theirs)),
            };
        };
        spares.give(std::mem::take(scratch));
        let is_whole = self.all(parts, |part| {
            spares.with(|scratch| {
                work(scratch, part).map(|result| settle(scratch, part..part + 1, result)).is_some()
            })
        });
        *scratch = spares.take();
        lock(&waiting).pop().filter(|_| is_whole).map(|(_, whole)| whole)
    }
}
