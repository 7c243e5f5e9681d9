//! Jobs that wait for a pool thread, or for the thread that added them, whichever is free first.
//!
//! That thread also reads and writes, so it takes the place of one pool thread. With a plain
//! `spawn` for each job they compete for the cores, and words from a pipe are a fifth slower.

use std::collections::VecDeque;
use std::sync::Mutex;

use super::lock;

/// After this many jobs a helper goes back to the pool, where other callers may be waiting.
const JOBS_PER_TURN: usize = 256;

type Job<'env> = Box<dyn FnOnce() + Send + 'env>;

#[derive(Default)]
pub(super) struct Backlog<'env> {
    jobs: VecDeque<Job<'env>>,
    /// The pool threads that are working through `jobs`.
    helpers: usize,
}

/// What a pool thread does each time `Spawner::call_helper` is called.
pub(super) fn help(backlog: &Mutex<Backlog<'_>>) {
    (0..JOBS_PER_TURN).take_while(|_| run_oldest(backlog)).for_each(drop);
    lock(backlog).helpers -= 1;
}

/// Returns whether there was a job.
pub(super) fn run_oldest(backlog: &Mutex<Backlog<'_>>) -> bool {
    let job = lock(backlog).jobs.pop_front();
    job.map(|job| job()).is_some()
}

pub(crate) struct Spawner<'scope, 'env> {
    pub(super) backlog: &'scope Mutex<Backlog<'env>>,
    pub(super) call_helper: &'scope dyn Fn(),
    pub(super) threads: usize,
}

impl<'env> Spawner<'_, 'env> {
    /// Only [`run_oldest`] is sure to run the job, so call that before waiting for it.
    pub(super) fn spawn(&self, job: Job<'env>) {
        let mut backlog = lock(self.backlog);
        backlog.jobs.push_back(job);
        if backlog.helpers + 1 < self.threads {
            backlog.helpers += 1;
            drop(backlog);
            (self.call_helper)();
        }
    }
}

impl Drop for Spawner<'_, '_> {
    /// A run that stops early does not wait for jobs that have not begun.
    fn drop(&mut self) {
        lock(self.backlog).jobs.clear();
    }
}
