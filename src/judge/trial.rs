//! One program under test, on files that hold many cases while its time limit is for one.
//!
//! A file gets the limit plus many times what it is expected to take. A run that uses all that is
//! only a suspect, since the expectation may be wrong. Its halves are then timed, and it earns TLE
//! if it took many times what they take together. So a slow program passes, and a hang never does.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;
use tempfile::TempPath;

use super::case_list::{CaseList, Size};
use super::process::{Limits, Program, Run, Runner};
use super::referee::Referee;
use super::{Failure, Verdict};
use crate::Input;

/// A file may take this many times what it is expected to, before its halves are timed.
const EXPECTED_FACTOR: u32 = 20;
/// A file may take this many times what its halves do. A cubic program needs four.
const HALVES_FACTOR: u32 = 8;
/// A case past the judge's sizes gets the time limit again for each this many bytes.
const BYTES_PER_LIMIT: u64 = 100_000;

pub(crate) struct Trial<'a> {
    pub referee: &'a Referee<'a>,
    pub program: &'a Program,
    pub limits: Limits,
    /// Runs that were stopped as suspects, and passed when they had more time.
    pub reruns: AtomicU64,
    has_passed: AtomicBool,
}

/// An input that the program failed on.
#[derive(Clone)]
pub(crate) struct Finding<'a> {
    pub cases: CaseList<'a>,
    pub failure: Failure,
    /// The whole of its standard error.
    pub errors: Option<Arc<File>>,
    /// The limits that it failed under, which are fair to any part of the input too.
    pub limits: Limits,
    /// About how long the run took or, if it was stopped, should have taken.
    pub time: Duration,
}

/// The run if it passed.
pub(crate) type Outcome<'a> = Result<Run, Box<Finding<'a>>>;

impl<'a> Trial<'a> {
    pub fn new(referee: &'a Referee<'a>, program: &'a Program, limits: Limits) -> Self {
        Self { referee, program, limits, reruns: 0.into(), has_passed: false.into() }
    }

    /// One run under exactly these limits.
    pub fn run(&self, cases: &CaseList<'a>, limits: Limits) -> Result<Outcome<'a>> {
        self.referee.with_runner(|runner| {
            let input = TempPath::try_from_path(runner.stage("input", |file| cases.write(file))?)?;
            self.run_staged(runner, &input, limits, || Ok(cases.clone()))
        })
    }

    /// The true verdict on cases that should take about `expected`.
    pub fn judge(&self, cases: &CaseList<'a>, expected: Duration) -> Result<Outcome<'a>> {
        match self.run(cases, self.limits_for(cases.size(), expected))? {
            Ok(run) if self.is_suspect(&run, expected) => self.find_slow_case(cases, run, expected),
            outcome => self.settle(outcome, expected),
        }
    }

    /// [`Self::judge`] for a file that `write` makes and gives the size of. Its cases are read back
    /// only if they are needed.
    pub fn judge_file(
        &self,
        write: impl FnOnce(&File) -> Result<Size>,
        expected: Duration,
    ) -> Result<(Size, Outcome<'a>)> {
        let mut size = Size::default();
        let (outcome, suspects) = self.referee.with_runner(|runner| {
            let input = runner.stage("input", |file| write(&file).map(|made| size = made))?;
            let input = TempPath::try_from_path(input)?;
            let read = || CaseList::read(self.referee.solver, Input::open(&input)?);
            let outcome = self.run_staged(runner, &input, self.limits_for(size, expected), read)?;
            let is_suspect = outcome.as_ref().is_ok_and(|run| self.is_suspect(run, expected));
            Ok((outcome, is_suspect.then(read).transpose()?))
        })?;
        match (outcome, suspects) {
            (Ok(run), Some(cases)) => Ok((size, self.find_slow_case(&cases, run, expected)?)),
            (outcome, _) => Ok((size, self.settle(outcome, expected)?)),
        }
    }

    /// Whether a run that passed took so much longer than expected that one case may be over the limit.
    fn is_suspect(&self, run: &Run, expected: Duration) -> bool {
        let usual = self.limits.extended(expected.saturating_mul(2));
        run.cpu > usual.cpu || run.cost() > usual.wall
    }

    fn find_slow_case(
        &self,
        cases: &CaseList<'a>,
        run: Run,
        expected: Duration,
    ) -> Result<Outcome<'a>> {
        for half in halves(cases.len()).filter(|_| cases.len() > 1) {
            if let failed @ Err(_) = self.judge(&cases.slice(half)?, expected / 2)? {
                return Ok(failed);
            }
        }
        Ok(Ok(run))
    }

    /// Judges ever longer starts of the cases, and at last all. That measures the program's speed,
    /// and finds an early failure in a huge file at once.
    pub fn judge_growing(&self, cases: &CaseList<'a>) -> Result<Outcome<'a>> {
        const GROWTH: u32 = 8;
        let (mut count, mut expected) = (1u64, Duration::ZERO);
        loop {
            match self.judge(&cases.slice(0..count)?, expected)? {
                Ok(run) if count < cases.len() => expected = run.cost() * GROWTH,
                outcome => return Ok(outcome),
            }
            count = count.saturating_mul(GROWTH.into());
        }
    }

    fn run_staged(
        &self,
        runner: &mut Runner,
        input: &Path,
        limits: Limits,
        cases: impl FnOnce() -> Result<CaseList<'a>>,
    ) -> Result<Outcome<'a>> {
        let mut run = self.referee.judge_trusted(runner, self.program, (input, None), limits)?;
        let outcome = match run.failure.take() {
            None => Ok(run),
            Some(mut failure) => {
                // Hints are for a program that is called wrongly, and so never passes.
                if self.has_passed.load(Relaxed) {
                    failure.details.retain(|line| !line.starts_with("hint:"));
                }
                let (errors, time) = (runner.errors().map(Arc::new), run.cost());
                Err(Box::new(Finding { cases: cases()?, failure, errors, limits, time }))
            }
        };
        self.has_passed.fetch_or(outcome.is_ok(), Relaxed);
        Ok(outcome)
    }

    fn limits_for(&self, size: Size, expected: Duration) -> Limits {
        let shares = size.bytes / size.cases.max(1) / BYTES_PER_LIMIT;
        let for_size = self.limits.cpu.saturating_mul(shares.try_into().unwrap_or(u32::MAX));
        let is_one_legal_case = size.cases <= 1 && shares == 0;
        let for_speed = if is_one_legal_case { Duration::ZERO } else { expected * EXPECTED_FACTOR };
        self.limits.extended(for_size.saturating_add(for_speed)).with_room_for(size)
    }

    /// Decides whether a run that was stopped for its time has earned TLE.
    fn settle(&self, outcome: Outcome<'a>, expected: Duration) -> Result<Outcome<'a>> {
        let mut suspect = match outcome {
            Err(finding) if finding.failure.verdict == Verdict::TimeLimit => finding,
            settled => return Ok(settled),
        };
        let (cases, taken) = (suspect.cases.clone(), suspect.time);
        if cases.len() <= 1 {
            suspect.time = expected;
            return Ok(Err(suspect));
        }
        let mut parts = Duration::ZERO;
        for half in halves(cases.len()) {
            let (half, expected) = (cases.slice(half)?, expected / 2);
            // Each step toward a case that hangs would cost a whole limit, so a short one comes first.
            let limits = self.limits_for(half.size(), expected);
            let limits = if half.len() > 1 { limits.probe(expected) } else { limits };
            match self.settle(self.run(&half, limits)?, expected)? {
                Ok(run) => parts += run.cost(),
                failed => return Ok(failed),
            }
        }
        let had_the_limit =
            suspect.limits.cpu >= self.limits.cpu && suspect.limits.wall >= self.limits.wall;
        let mut usual = parts;
        if !(had_the_limit && taken > usual * HALVES_FACTOR) {
            let limits =
                self.limits_for(cases.size(), Duration::ZERO).extended(parts * HALVES_FACTOR);
            match self.run(&cases, limits)? {
                // The same file was quick this time, so the first run hung.
                Ok(run) if had_the_limit && taken > run.cost() * HALVES_FACTOR => {
                    usual = run.cost()
                }
                Ok(run) => {
                    self.reruns.fetch_add(had_the_limit.into(), Relaxed);
                    return Ok(Ok(run));
                }
                Err(finding) => suspect = finding,
            }
        }
        Ok(Err(Box::new(Finding { time: usual, ..*suspect })))
    }
}

fn halves(count: u64) -> impl Iterator<Item = std::ops::Range<u64>> {
    [0..count / 2, count / 2..count].into_iter()
}
