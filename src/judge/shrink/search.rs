//! Tries simpler inputs side by side, and keeps the first that fails.

use std::collections::{BTreeMap, HashSet};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::judge::case_list::CaseList;
use crate::judge::process::Limits;
use crate::judge::referee::waiters;
use crate::judge::trial::{Finding, Trial};
use crate::parallel::lock;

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
    progress: &'b (dyn Fn(u64) + Sync),
}

/// An input counts as failing if it fails this many times in at most so many runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Standard {
    failures: u32,
    runs: u32,
}

impl Standard {
    pub const ONCE: Self = Self { failures: 1, runs: 1 };
    pub const ALWAYS: Self = Self { failures: 8, runs: 8 };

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
        progress: &'b (dyn Fn(u64) + Sync),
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
        let fresh = Self::new(self.trial, finding, self.time, &|_| ());
        Self { started: self.started, limits: self.limits, ..fresh }
    }

    pub fn best(&self) -> &Finding<'a> {
        self.history.last().expect("a search starts from a failure")
    }

    pub fn cases(&self) -> CaseList<'a> {
        self.best().cases.clone()
    }

    pub fn keep(&mut self, finding: Finding<'a>) {
        (self.progress)(finding.cases.bytes());
        lock(&self.tried).insert(finding.cases.identity());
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
        self.is_cut_short.fetch_or(self.started.elapsed() >= self.time, Relaxed);
        !self.is_cut_short()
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
        let ended = Mutex::new(BTreeMap::new());
        let passes = |index| {
            let tried =
                candidate(index).and_then(|cases| cases.map_or(Ok(None), |it| self.fails(&it)));
            tried.transpose().map(|end| lock(&ended).insert(index, end)).is_none()
        };
        waiters(self.threads().min(count))?.all(count, |index| self.has_time() && passes(index));
        let Some((index, finding)) = lock(&ended).pop_first() else { return Ok(None) };
        self.keep(finding?);
        Ok(Some(index))
    }

    /// The failure, if these cases are new and earn the same verdict often enough.
    fn fails(&self, cases: &CaseList<'a>) -> Result<Option<Finding<'a>>> {
        let (identity, Standard { mut failures, mut runs }) = (cases.identity(), self.standard);
        if cases.len() == 0 || lock(&self.tried).contains(&identity) {
            return Ok(None);
        }
        while failures <= runs {
            match self.run(cases, self.limits)? {
                Some(finding) if failures == 1 => return Ok(Some(finding)),
                finding => failures -= u32::from(finding.is_some()),
            }
            runs -= 1;
        }
        lock(&self.tried).insert(identity);
        Ok(None)
    }

    /// The failure of one run, if it has the verdict that is sought.
    pub fn run(&self, cases: &CaseList<'a>, limits: Limits) -> Result<Option<Finding<'a>>> {
        let finding = self.trial.run(cases, limits)?.err().map(|finding| *finding);
        Ok(finding.filter(|it| it.failure.verdict == self.best().failure.verdict))
    }
}
