//! Programs take turns, so that all meet the same noise.

use std::time::Duration;

use anyhow::Result;

use super::inputs::Sample;
use super::{Difference, Disqualified, OWN, Plan, Point, Timing};
use crate::judge::process::{Limits, Program, Run, Runner};

const FEWEST_ROUNDS: usize = 5;
const MOST_ROUNDS: usize = 100;
/// The half-width of the confidence interval that is good enough, as a share of the time.
const PRECISION: f64 = 0.02;
/// A change that is smaller than this factor gets the whole budget, in case it was a passing noise.
const OBVIOUS: f64 = 1.5;

/// A program on one input.
pub(super) struct Entrant<'a> {
    pub program: &'a Program,
    pub limits: Limits,
    smallest: Sample,
    /// Its judged run on `smallest`.
    pub first: Run,
    pub sample: Sample,
    /// Its judged run on `sample`, or the timed run that failed.
    pub checked: Run,
    timing: Timing,
    spent: Duration,
}

impl<'a> Entrant<'a> {
    pub fn new(
        program: &'a Program,
        point: Point,
        limits: Limits,
        smallest: Sample,
        first: Run,
    ) -> Self {
        let (sample, checked) = (smallest.clone(), first.clone());
        let timing = Timing { point, ..Timing::default() };
        Self { program, limits, smallest, first, sample, checked, timing, spent: Duration::ZERO }
    }

    pub fn finish(mut self) -> Result<Timing, Box<Disqualified>> {
        if let Some(failure) = self.checked.failure {
            return Err(Disqualified::new(self.timing.point, failure).into());
        }
        // It is too slow to run again, and so the cost of keeping its output hardly counts.
        if self.timing.runs.is_empty() {
            self.timing.runs.push(&self.checked);
            self.timing.peak_bytes = self.checked.peak_bytes;
            if self.first.failure.is_none() {
                self.timing.startup.push(&self.first);
            }
        }
        Ok(self.timing)
    }

    fn can_run(&self, plan: &Plan<'_>) -> bool {
        let startup = if self.first.failure.is_none() { self.first.wall } else { Duration::ZERO };
        let turn = match self.timing.runs.seconds.len() {
            0 => self.checked.wall + startup,
            turns => self.spent.div_f64(turns as f64),
        };
        self.checked.failure.is_none() && (plan.runs.is_some() || self.spent + turn <= plan.budget)
    }

    fn needs_more(&self, plan: &Plan<'_>) -> bool {
        let is_in_doubt = |before: &Timing| {
            let ratio = self.timing.change_since(before).ratio;
            ratio.difference() != Difference::Same
                && ratio.low < OBVIOUS
                && ratio.high > 1.0 / OBVIOUS
        };
        let before = plan.baseline.and_then(|baseline| baseline.counterpart(&self.timing));
        self.timing.precision() > PRECISION || before.is_some_and(is_in_doubt)
    }

    fn take_turn(&mut self, runner: &mut Runner, yardstick: &Run) -> Result<()> {
        let Timing { runs, startup, peak_bytes, .. } = &mut self.timing;
        let startup = self.first.failure.is_none().then_some((&self.smallest, startup));
        for (sample, runs) in startup.into_iter().chain([(&self.sample, runs)]) {
            let run = runner.time(self.program, &sample.input, self.limits)?;
            if run.failure.is_some() {
                self.checked = run;
                return Ok(());
            }
            runs.push(&run);
            *peak_bytes = run.peak_bytes.max(*peak_bytes);
            self.spent += run.wall;
        }
        self.timing.yardstick.push(yardstick);
        Ok(())
    }
}

pub(super) fn run(
    plan: &Plan<'_>,
    runner: &mut Runner,
    entrants: &mut [Entrant<'_>],
) -> Result<()> {
    for Entrant { timing, sample, .. } in entrants.iter_mut() {
        (timing.bytes, timing.cases) = (sample.bytes, sample.cases);
        timing.digest = Some(sample.digest.clone());
    }
    // A fast program's rounds are mostly the others' time, which must not go on for long either.
    let deciders = entrants.iter().filter(|it| plan.decides(&it.timing.point)).count();
    let (started, longest) =
        (std::time::Instant::now(), plan.budget.saturating_mul(deciders as u32));
    for round in 0..plan.runs.map_or(MOST_ROUNDS, usize::from) {
        // Glyphmill's row gets rounds of its own only when those delay nobody.
        let is_alone = !entrants.iter().any(|it| it.timing.point.is_users() && it.can_run(plan));
        let counts = |Entrant { timing, .. }: &Entrant<'_>| {
            timing.point.is_users() || (is_alone && timing.point.program == OWN)
        };
        let wants_round = |it: &&Entrant<'_>| {
            let is_wanted = || counts(it) && it.needs_more(plan) && started.elapsed() < longest;
            it.can_run(plan) && (plan.runs.is_some() || round < FEWEST_ROUNDS || is_wanted())
        };
        let Some(Entrant { smallest, .. }) = entrants.iter().find(wants_round) else { break };
        let limits = Limits { memory: Some(u64::MAX), ..Limits::new(super::LONG_LIMIT) };
        let mut yardstick = runner.time(&plan.yardstick, &smallest.input, limits)?;
        if let Some(failure) = yardstick.failure {
            anyhow::bail!("cannot measure the machine's speed: {}", failure.reason);
        }
        yardstick.cpu = yardstick.cpu.div_f64(plan.cores as f64);
        let mut turns = Vec::from_iter(entrants.iter_mut().filter(|it| it.can_run(plan)));
        // Nobody is always the one who finds the caches full of another's data.
        if round % 2 == 1 {
            turns.reverse();
        }
        turns.into_iter().try_for_each(|entrant| entrant.take_turn(runner, &yardstick))?;
    }
    Ok(())
}
