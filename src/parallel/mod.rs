//! The hardware a run may use: a vector level and a pool of threads.

mod crew;
mod ordered;
mod parts;
mod pool;

use std::num::NonZero;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use fearless_simd::Level;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crew::Crew;
pub(crate) use ordered::Ordered;
pub(crate) use pool::Pool;

use crate::Error;
use crate::simd::SimdLevel;

const MAX_THREADS: usize = 1024;

/// What a kernel runs on: the vector level it was compiled for, and the threads for a large case.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a, S> {
    pub simd: S,
    pub executor: &'a Executor,
}

/// Threads start on first use, so small inputs never pay for them. The pool is private: callers
/// that are themselves inside a rayon pool can wait on it without deadlock.
#[derive(Debug)]
pub(crate) struct Executor {
    pub level: Level,
    threads: OnceLock<usize>,
    pool: OnceLock<Option<ThreadPool>>,
}

impl Executor {
    pub fn new(threads: Option<NonZero<usize>>, simd: Option<SimdLevel>) -> Result<Self, Error> {
        let level = simd.map_or(Ok(Level::new()), SimdLevel::require)?;
        let threads = match threads.map(NonZero::get) {
            None => OnceLock::new(),
            Some(count @ ..=MAX_THREADS) => count.into(),
            Some(count) => {
                let message = format!("{count} threads are over the limit of {MAX_THREADS}");
                return Err(Error::Request(message));
            }
        };
        Ok(Self { level, threads, pool: OnceLock::new() })
    }

    pub fn threads(&self) -> usize {
        *self.threads.get_or_init(|| std::thread::available_parallelism().map_or(1, NonZero::get))
    }

    /// `None` when the caller's thread must do the work: it is not `parallel`, one thread was asked
    /// for, or no more are to be had.
    fn pool_if(&self, parallel: bool) -> Option<&ThreadPool> {
        let start = || match self.threads() {
            1 => None,
            threads => ThreadPoolBuilder::new().num_threads(threads).build().ok(),
        };
        parallel.then(|| self.pool.get_or_init(start))?.as_ref()
    }

    /// Lets `body` start jobs that borrow from the caller. All have ended when this returns.
    pub fn scope<'env, R>(
        &self,
        parallel: bool,
        body: impl for<'s> FnOnce(Option<&'s Crew<'s, 'env>>) -> R,
    ) -> R {
        match self.pool_if(parallel) {
            Some(pool) => {
                pool.in_place_scope(|scope| body(Some(&Crew::new(scope, self.threads()))))
            }
            None => body(None),
        }
    }

    /// Maps `items` in parallel and hands the results to `sink` in order, until it fails.
    pub fn stream<I: Send, R: Send, E>(
        &self,
        items: impl Iterator<Item = I>,
        work: impl Fn(I) -> R + Sync,
        mut sink: impl FnMut(R) -> Result<(), E>,
    ) -> Result<(), E> {
        let work = &work;
        self.scope(items.size_hint().1 != Some(1), |crew| {
            let mut jobs = Ordered::new(crew);
            for item in items {
                jobs.push(move || work(item));
                while let Some(result) = jobs.pop(jobs.is_full()) {
                    sink(result)?;
                }
            }
            std::iter::from_fn(|| jobs.pop(true)).try_for_each(sink)
        })
    }
}

/// What these locks guard is whole at every moment, so a panic elsewhere does not spoil it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
