//! A queue of parallel jobs whose results come out in the order the jobs went in.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, sync_channel};

use super::Crew;

/// Enough waiting jobs that no thread idles behind one slow job.
const JOBS_PER_THREAD: usize = 4;

enum Job<T> {
    Done(T),
    Running(Receiver<T>),
}

pub(crate) struct Ordered<'scope, 'env, T> {
    /// Without one, each job runs at once.
    crew: Option<&'scope Crew<'scope, 'env>>,
    jobs: VecDeque<Job<T>>,
}

impl<'scope, 'env, T: Send + 'env> Ordered<'scope, 'env, T> {
    pub fn new(crew: Option<&'scope Crew<'scope, 'env>>) -> Self {
        Self { crew, jobs: VecDeque::new() }
    }

    pub fn push(&mut self, job: impl FnOnce() -> T + Send + 'env) {
        let Some(crew) = self.crew else { return self.push_done(job()) };
        let (sender, receiver) = sync_channel(1);
        // The receiver is gone if the run stopped early, and then nobody needs the result.
        crew.add(Box::new(move || drop(sender.send(job()))));
        self.jobs.push_back(Job::Running(receiver));
    }

    pub fn push_done(&mut self, result: T) {
        self.jobs.push_back(Job::Done(result));
    }

    /// A caller that waits when the queue is full keeps memory bounded behind a slow consumer.
    pub fn is_full(&self) -> bool {
        self.jobs.len() >= self.crew.map_or(1, |crew| crew.threads * JOBS_PER_THREAD)
    }

    /// The oldest job's result; `None` if there is no job, or it still runs and `wait` is false.
    pub fn pop(&mut self, wait: bool) -> Option<T> {
        let receiver = match self.jobs.pop_front()? {
            Job::Done(result) => return Some(result),
            Job::Running(receiver) => receiver,
        };
        loop {
            if let Ok(result) = receiver.try_recv() {
                return Some(result);
            }
            if !wait {
                self.jobs.push_front(Job::Running(receiver));
                return None;
            }
            if !self.crew.is_some_and(Crew::help) {
                return Some(receiver.recv().expect("a job panicked"));
            }
        }
    }
}
