//! Tries simpler inputs side by side, and keeps the first that fails.

use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::judge::case_list::CaseList;
use crate::judge::process::Limits;
use crate::judge::trial::{Finding, Size, Trial, on_threads};

/// Candidates are run one at a time above this size, to bound the disk space in use.
const LARGEST_PARALLEL: u64 = 256 << 20;

pub(super) struct Search<'a, 'b> {
    pub trial: &'b Trial<'a>,
    /// Each input that has been the best, the latest last.
    pub history: Vec<Finding<'a>>,
    pub limits: Limits,
    pub standard: Standard,
    /// The identities of the inputs that have passed, or have been the best.
    tried: Mutex<HashSet<String>>,
    started: Instant,
    time: Duration,
    is_cut_short: AtomicBool,
    progress: &'b (dyn Fn(Size) + Sync),
}

/// An input counts as failing if it fails this many times in at most so many runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Standard {
    failures: u32,
    runs: u32,
}

impl Standard {
    pub const ONCE: Self = Self { failures: 1, runs: 1 };

    pub fn always() -> Self {
        Self { failures: 8, runs: 8 }
    }

    /// For a failure that comes in this share of the runs, and should not get much rarer.
    pub fn for_share(share: f64) -> Self {
        let runs = (4.0 / share).clamp(8.0, 80.0);
        Self { failures: (0.75 * share * runs).round().max(1.0) as u32, runs: runs as u32 }
    }
}

impl<'a, 'b> Search<'a, 'b> {
    pub fn new(
        trial: &'b Trial<'a>,
        finding: Finding<'a>,
        time: Duration,
        progress: &'b (dyn Fn(Size) + Sync),
    ) -> Self {
        Self {
            trial,
            limits: finding.limits,
            standard: Standard::ONCE,
            tried: Mutex::new([finding.cases.identity()].into()),
            history: vec![finding],
            started: Instant::now(),
            time,
            is_cut_short: false.into(),
            progress,
        }
    }

    /// A search with the same deadline that starts from another failure.
    pub fn branch(&self, finding: Finding<'a>) -> Self {
        Self {
            started: self.started,
            limits: self.limits,
            ..Self::new(self.trial, finding, self.time, &|_| ())
        }
    }

    pub fn best(&self) -> &Finding<'a> {
        self.history.last().expect("a search starts from a failure")
    }

    pub fn keep(&mut self, finding: Finding<'a>) {
        (self.progress)(finding.cases.size());
        self.is_new(&finding.cases, true);
        self.history.push(finding);
    }

    /// What passed under other limits may fail under these.
    pub fn set_limits(&mut self, limits: Limits) {
        (self.limits, self.tried) = (limits, Mutex::new([self.best().cases.identity()].into()));
    }

    /// Whether anything has been left untried for lack of time.
    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short.load(Relaxed)
    }

    pub fn has_time(&self) -> bool {
        !self.is_cut_short.fetch_or(self.started.elapsed() >= self.time, Relaxed)
            && !self.is_cut_short()
    }

    pub fn threads(&self) -> usize {
        let is_large = self.best().cases.bytes() > LARGEST_PARALLEL;
        if is_large { 1 } else { self.trial.referee.solver.executor.threads() }
    }

    /// Keeps the first of `count` candidates that fails, and returns its index. The result is the
    /// same on any number of threads.
    pub fn first_failing(
        &mut self,
        count: usize,
        candidate: impl Fn(usize) -> Result<Option<CaseList<'a>>> + Sync,
    ) -> Result<Option<usize>> {
        let (next, found) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
        on_threads(self.threads().min(count), || {
            while let index = next.fetch_add(1, Relaxed)
                && index < count
                && self.has_time()
            {
                let tried = candidate(index).and_then(|cases| match cases {
                    Some(cases) if cases.len() > 0 && self.is_new(&cases, false) => {
                        self.fails(&cases)
                    }
                    _ => Ok(None),
                });
                if !matches!(tried, Ok(None)) {
                    next.store(count, Relaxed);
                }
                found
                    .lock()
                    .expect("no worker panics")
                    .extend(tried?.map(|finding| (index, finding)));
            }
            Ok(())
        })?;
        let first = found.into_inner().expect("no worker panics").into_iter().min_by_key(|it| it.0);
        Ok(first.map(|(index, finding)| {
            self.keep(finding);
            index
        }))
    }

    /// The failure, if these cases earn the same verdict often enough.
    pub fn fails(&self, cases: &CaseList<'a>) -> Result<Option<Finding<'a>>> {
        let Standard { mut failures, mut runs } = self.standard;
        while failures <= runs {
            match self.trial.run(cases, self.limits)? {
                Err(finding) if finding.failure.verdict == self.best().failure.verdict => {
                    failures -= 1;
                    if failures == 0 {
                        return Ok(Some(*finding));
                    }
                }
                _ => {}
            }
            runs -= 1;
        }
        self.is_new(cases, true);
        Ok(None)
    }

    fn is_new(&self, cases: &CaseList<'a>, marks: bool) -> bool {
        let (identity, mut tried) =
            (cases.identity(), self.tried.lock().expect("no worker panics"));
        if marks { tried.insert(identity) } else { !tried.contains(&identity) }
    }
}
