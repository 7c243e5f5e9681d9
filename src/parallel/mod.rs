//! The hardware a run may use: a vector level and a pool of threads.

mod backlog;
mod ordered;
mod pool;

use std::num::NonZero;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError, mpsc};
use std::thread;

use fearless_simd::Level;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use backlog::{Spawner, help};
pub(crate) use ordered::Ordered;
pub(crate) use pool::Pool;

use crate::simd::{SimdLevel, Unsupported};

const MAX_THREADS: usize = 1024;

/// What a kernel runs on: the vector level it was compiled for, and the threads for a large case.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a, S> {
    pub simd: S,
    pub executor: &'a Executor,
}

/// A private rayon pool. Its threads start on first use, so small inputs never pay for them.
#[derive(Debug)]
pub(crate) struct Executor {
    pub level: Level,
    threads: OnceLock<usize>,
    pool: OnceLock<Option<ThreadPool>>,
}

impl Executor {
    pub fn new(
        threads: Option<NonZero<usize>>,
        simd: Option<SimdLevel>,
    ) -> Result<Self, Unsupported> {
        let level = simd.map_or(Ok(Level::new()), SimdLevel::require)?;
        if let Some(count) = threads.filter(|count| count.get() > MAX_THREADS) {
            return Err(Unsupported(format!(
                "{count} threads are over the limit of {MAX_THREADS}"
            )));
        }
        let threads = threads.map_or_else(OnceLock::new, |count| count.get().into());
        Ok(Self { level, threads, pool: OnceLock::new() })
    }

    pub fn threads(&self) -> usize {
        *self.threads.get_or_init(|| thread::available_parallelism().map_or(1, NonZero::get))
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

    /// Runs rayon's iterators in `work` on the pool, if there is one and more than one part.
    fn install<R: Send>(&self, parts: usize, work: impl Fn() -> R + Sync) -> Option<R> {
        let pool = self.pool_if(parts > 1)?;
        if !is_in_other_pool(pool) {
            return Some(pool.install(&work));
        }
        thread::scope(|scope| {
            let waiter = thread::Builder::new().spawn_scoped(scope, || pool.install(&work)).ok()?;
            Some(waiter.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    }

    pub fn map<R: Send>(&self, parts: usize, work: impl Fn(usize) -> R + Sync) -> Vec<R> {
        self.install(parts, || (0..parts).into_par_iter().with_max_len(1).map(&work).collect())
            .unwrap_or_else(|| (0..parts).map(work).collect())
    }

    /// Whether `work` succeeds on every part. Parts start in order, and none after a failure.
    pub fn all(&self, parts: usize, work: impl Fn(usize) -> bool + Sync) -> bool {
        self.install(parts, || (0..parts).par_bridge().all(&work))
            .unwrap_or_else(|| (0..parts).all(work))
    }

    /// Joins the results of neighbouring parts into one, unless a part fails.
    pub fn reduce<R: Send>(
        &self,
        parts: usize,
        work: impl Fn(usize) -> Option<R> + Sync,
        join: impl Fn(R, R) -> R + Sync,
    ) -> Option<R> {
        let join = |left, right| Some(join(left, right));
        self.install(parts, || (0..parts).into_par_iter().map(&work).try_reduce_with(join)?)
            .unwrap_or_else(|| {
                (1..parts).try_fold(work(0)?, |whole, part| join(whole, work(part)?))
            })
    }

    /// Lets `body` start jobs that borrow from the caller. All have ended when this returns.
    pub fn scope<'env, R>(
        &self,
        parallel: bool,
        body: impl for<'s> FnOnce(Option<&'s Spawner<'s, 'env>>) -> R,
    ) -> R {
        let Some(pool) = self.pool_if(parallel) else { return body(None) };
        let (backlog, threads) = (&Mutex::default(), self.threads());
        let run = |call_helper: &dyn Fn()| body(Some(&Spawner { backlog, call_helper, threads }));
        if !is_in_other_pool(pool) {
            return pool.in_place_scope(|scope| run(&|| scope.spawn(|_| help(backlog))));
        }
        thread::scope(|scope| {
            let (call, calls) = mpsc::channel();
            let wait = || {
                pool.in_place_scope(|scope| {
                    calls.into_iter().for_each(|()| scope.spawn(|_| help(backlog)))
                });
            };
            // If no thread is to be had, the caller runs every job.
            let _ = thread::Builder::new().spawn_scoped(scope, wait);
            run(&move || call.send(()).unwrap_or(()))
        })
    }

    /// Maps `items` in parallel and hands the results to `sink` in order, until it fails.
    pub fn stream<I: Send, R: Send, E>(
        &self,
        items: impl Iterator<Item = I>,
        work: impl Fn(I) -> R + Sync,
        mut sink: impl FnMut(R) -> Result<(), E>,
    ) -> Result<(), E> {
        let work = &work;
        self.scope(items.size_hint().1 != Some(1), |spawner| {
            let mut jobs = Ordered::new(spawner);
            for item in items {
                jobs.push(move || work(item));
                while let Some(result) = jobs.pop(false) {
                    sink(result)?;
                }
            }
            std::iter::from_fn(|| jobs.pop(true)).try_for_each(sink)
        })
    }
}

/// A worker of another rayon pool must not wait for ours. Rayon would have it run its own pool's jobs
/// meanwhile, and one of those may want a lock that it holds. So a plain thread waits in its place.
fn is_in_other_pool(pool: &ThreadPool) -> bool {
    rayon::current_thread_index().is_some() && pool.current_thread_index().is_none()
}

/// What these locks guard is whole at every moment, so a panic elsewhere does not spoil it.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
