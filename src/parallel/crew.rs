//! Shares jobs between a pool and the thread that hands them out.
//!
//! That thread also reads the input and writes the output. It counts as one of the crew, since a
//! thread more than there are cores would keep taking a core from another.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use rayon::Scope;

use super::lock;

/// After this many jobs a helper goes back to the pool, where other callers may be waiting.
const JOBS_PER_TURN: usize = 256;

type Job<'env> = Box<dyn FnOnce() + Send + 'env>;
type Backlog<'env> = Mutex<VecDeque<Job<'env>>>;

pub(crate) struct Crew<'scope, 'env> {
    scope: &'scope Scope<'env>,
    pub threads: usize,
    /// Each thread at work holds one reference.
    backlog: Arc<Backlog<'env>>,
}

impl<'scope, 'env> Crew<'scope, 'env> {
    pub(super) fn new(scope: &'scope Scope<'env>, threads: usize) -> Self {
        Self { scope, threads, backlog: Arc::default() }
    }

    /// Only [`Self::help`] is sure to run the job, so call that before waiting for it.
    pub(super) fn add(&self, job: Job<'env>) {
        lock(&self.backlog).push_back(job);
        if Arc::strong_count(&self.backlog) < self.threads {
            let backlog = Arc::clone(&self.backlog);
            self.scope.spawn(move |_| {
                (0..JOBS_PER_TURN).try_for_each(|_| run_oldest(&backlog));
            });
        }
    }

    /// Runs a waiting job on this thread, if there is one.
    pub(super) fn help(&self) -> bool {
        run_oldest(&self.backlog).is_some()
    }
}

impl Drop for Crew<'_, '_> {
    /// A run that stops early does not wait for jobs that have not begun.
    fn drop(&mut self) {
        lock(&self.backlog).clear();
    }
}

fn run_oldest(backlog: &Backlog<'_>) -> Option<()> {
    let job = lock(backlog).pop_front();
    job.map(|job| job())
}
