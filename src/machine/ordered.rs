//! A queue of parallel jobs whose results come out in the order the jobs went in.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, sync_channel};

use rayon::ScopeFifo;

/// Enough waiting jobs that no thread idles behind one slow job.
const JOBS_PER_THREAD: usize = 4;

/// Where jobs run: on a pool, or at once on the calling thread.
#[derive(Clone, Copy)]
pub(crate) struct Spawner<'scope, 'env> {
    scope: Option<&'scope ScopeFifo<'env>>,
    capacity: usize,
}

impl<'scope, 'env> Spawner<'scope, 'env> {
    pub(super) const INLINE: Self = Self { scope: None, capacity: 1 };

    pub(super) fn on(scope: &'scope ScopeFifo<'env>, threads: usize) -> Self {
        Self { scope: Some(scope), capacity: threads * JOBS_PER_THREAD }
    }
}

enum Job<T> {
    Done(T),
    Running(Receiver<T>),
}

pub(crate) struct Ordered<'scope, 'env, T> {
    spawner: Spawner<'scope, 'env>,
    jobs: VecDeque<Job<T>>,
}

impl<'scope, 'env, T: Send + 'env> Ordered<'scope, 'env, T> {
    pub fn new(spawner: Spawner<'scope, 'env>) -> Self {
        Self { spawner, jobs: VecDeque::new() }
    }

    pub fn push(&mut self, job: impl FnOnce() -> T + Send + 'env) {
        let Some(scope) = self.spawner.scope else { return self.push_done(job()) };
        let (sender, receiver) = sync_channel(1);
        // The receiver is gone if the run stopped early, and then nobody needs the result.
        scope.spawn_fifo(move |_| drop(sender.send(job())));
        self.jobs.push_back(Job::Running(receiver));
    }

    pub fn push_done(&mut self, result: T) {
        self.jobs.push_back(Job::Done(result));
    }

    /// A caller that waits when the queue is full keeps memory bounded behind a slow consumer.
    pub fn is_full(&self) -> bool {
        self.jobs.len() >= self.spawner.capacity
    }

    /// The oldest job's result; `None` if there is no job, or it still runs and `wait` is false.
    pub fn pop(&mut self, wait: bool) -> Option<T> {
        match self.jobs.pop_front()? {
            Job::Done(result) => Some(result),
            Job::Running(receiver) if wait => Some(receiver.recv().expect("a job panicked")),
            Job::Running(receiver) => {
                let result = receiver.try_recv().ok();
                if result.is_none() {
                    self.jobs.push_front(Job::Running(receiver));
                }
                result
            }
        }
    }
}
