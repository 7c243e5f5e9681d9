//! A queue of parallel jobs whose results come out in the order the jobs went in.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, sync_channel};

use super::backlog::{Spawner, run_oldest};

/// Enough waiting jobs that no thread idles behind one slow job.
const JOBS_PER_THREAD: usize = 4;

enum Job<T> {
    Done(T),
    Running(Receiver<T>),
}

pub(crate) struct Ordered<'scope, 'env, T> {
    /// Without one, each job runs at once.
    spawner: Option<&'scope Spawner<'scope, 'env>>,
    jobs: VecDeque<Job<T>>,
}

impl<'scope, 'env, T: Send + 'env> Ordered<'scope, 'env, T> {
    pub fn new(spawner: Option<&'scope Spawner<'scope, 'env>>) -> Self {
        Self { spawner, jobs: VecDeque::new() }
    }

    pub fn push(&mut self, job: impl FnOnce() -> T + Send + 'env) {
        let Some(spawner) = self.spawner else { return self.push_done(job()) };
        let (sender, receiver) = sync_channel(1);
        // The receiver is gone if the run stopped early, and then nobody needs the result.
        spawner.spawn(Box::new(move || drop(sender.send(job()))));
        self.jobs.push_back(Job::Running(receiver));
    }

    pub fn push_done(&mut self, result: T) {
        self.jobs.push_back(Job::Done(result));
    }

    pub fn clear(&mut self) {
        self.jobs.clear();
    }

    /// The oldest job's result, if there is a job and it is done. This waits for it on request, and
    /// whenever the queue is full, which keeps memory bounded behind a slow consumer.
    pub fn pop(&mut self, wait: bool) -> Option<T> {
        let room = self.spawner.map_or(1, |spawner| spawner.threads * JOBS_PER_THREAD);
        let wait = wait || self.jobs.len() >= room;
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
            if !self.spawner.is_some_and(|spawner| run_oldest(spawner.backlog)) {
                return Some(receiver.recv().expect("a job panicked"));
            }
        }
    }
}
