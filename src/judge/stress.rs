//! Feeds a program packs of generated cases until it fails.
//!
//! Round `r` of a seed is always the same pack. Timing decides only how far a run gets, and how a
//! pack is split to tell a slow program from one that hangs.

use std::num::NonZero;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::process::{Limits, Program, Run};
use super::referee::Referee;
use super::scan::read_all;
use super::subject::{Case, input_of};
use super::{Failure, Shard, Verdict};
use crate::generate::{Generator, Overrides, Profile};
use crate::parallel::Executor;
use crate::{Problem, Solver};

/// Large enough that starting the program is a small part of a run.
const PACK_BYTES: u64 = 96 << 10;
/// The stretch of the seed's sequence that each round may draw from.
const CASES_PER_ROUND: u64 = 10_000;
/// A pack that takes longer than this, beyond the program's start-up, is split.
const PATIENCE: Duration = Duration::from_millis(200);
const PARTS: usize = 8;

/// A program under test.
pub(crate) struct Trial<'a> {
    pub solver: &'a Solver,
    pub problem: Problem,
    pub program: &'a Program,
    /// The time limits are for one case.
    pub limits: Limits,
    pub referee: Referee<'a>,
}

pub(crate) struct Plan {
    pub seed: u64,
    pub shard: Shard,
    pub time: Duration,
    pub rounds: Option<NonZero<usize>>,
}

pub(crate) struct Finding {
    pub round: u64,
    pub profile: &'static str,
    pub cases: Vec<Case>,
    pub failure: Failure,
    /// Limits that the program keeps easily on a small case.
    pub patience: Limits,
}

enum Outcome {
    Passed { cases: u64 },
    Failed(Vec<Case>, Failure),
}

impl Limits {
    /// For a quick look, where a wrong TLE does no harm.
    fn hurried(self, cpu: Duration) -> Self {
        Self { cpu: cpu.min(self.cpu), wall: cpu.min(self.cpu).saturating_mul(2), ..self }
    }

    /// For a run that stands for several.
    pub(super) fn times(self, runs: usize) -> Self {
        let times = |time: Duration| time.saturating_mul(runs as u32);
        Self { cpu: times(self.cpu), wall: times(self.wall), ..self }
    }
}

impl Trial<'_> {
    /// Calls `passed` with the cases of each round that the program gets right.
    pub fn hunt(&self, plan: &Plan, mut passed: impl FnMut(u64)) -> Result<Option<Box<Finding>>> {
        let mut cycle = Vec::new();
        for profile in profiles(self.problem) {
            let generator =
                Generator::new(profile, plan.seed, &Overrides::default())?.threads(NonZero::new(1));
            // Mixes get enough cases for several of each kind.
            let cases = generator
                .cases_for_size(PACK_BYTES)
                .max(3 * Generator::each_kind(profile, 0).count() as u64);
            cycle.push((profile.name, generator, cases.min(CASES_PER_ROUND)));
        }
        let patience = self.patience(&cycle[0].1)?;
        let (started, first_failure) = (Instant::now(), AtomicU64::new(u64::MAX));
        let play = |round: u64| -> Result<_> {
            let (profile, generator, count) = &cycle[(round % cycle.len() as u64) as usize];
            // A round that has begun may run on a little, to follow up a suspected hang.
            let is_wanted = |grace| {
                round < first_failure.load(Relaxed)
                    && started.elapsed() < plan.time.saturating_add(grace)
            };
            let (first, mut text) = (round.wrapping_mul(CASES_PER_ROUND) % (1 << 63), Vec::new());
            let mut outcome = Outcome::Passed { cases: 0 };
            if is_wanted(Duration::ZERO) {
                generator.write(first..first + count, &mut text, None)?;
                outcome = self.examine(&text, *count, patience, &|| {
                    is_wanted(self.limits.wall.saturating_mul(2))
                })?;
            }
            if matches!(outcome, Outcome::Failed(..)) {
                first_failure.fetch_min(round, Relaxed);
            }
            Ok((round, *profile, outcome))
        };

        // Shards are dealt whole cycles, so that each sees every profile.
        let length = cycle.len() as u64;
        let rounds = plan
            .shard
            .items()
            .flat_map(|turn| turn * length..(turn + 1) * length)
            .take(plan.rounds.map_or(usize::MAX, NonZero::get));
        let rounds = rounds.take_while(|_| started.elapsed() < plan.time);
        let ended =
            Executor::new(self.solver.options.threads, None)?.stream(rounds, play, |played| {
                match played {
                    Ok((_, _, Outcome::Passed { cases })) => {
                        passed(cases);
                        Ok(())
                    }
                    Ok((round, profile, Outcome::Failed(cases, failure))) => {
                        Err(Ok(Box::new(Finding { round, profile, cases, failure, patience })))
                    }
                    Err(fault) => Err(Err(fault)),
                }
            });
        ended.err().transpose()
    }

    /// Limits for a quick look: what one small case takes, several times over, and a little more.
    fn patience(&self, generator: &Generator) -> Result<Limits> {
        let mut text = Vec::new();
        generator.write(0..1, &mut text, None)?;
        let run = self.run(&text, self.limits.hurried(Duration::from_secs(1)))?;
        let start_up = if run.failure.is_none() { run.wall.max(run.cpu) } else { Duration::ZERO };
        Ok(self.limits.hurried(PATIENCE + 3 * start_up))
    }

    /// Only one case, or two, can earn a TLE, with the whole limit for each. A larger pack that is
    /// slow is split into parts that overlap, so that neighbours stay together.
    fn examine(
        &self,
        text: &[u8],
        count: u64,
        patience: Limits,
        is_wanted: &dyn Fn() -> bool,
    ) -> Result<Outcome> {
        let Some(failure) =
            self.run(text, if count == 1 { self.limits } else { patience })?.failure
        else {
            return Ok(Outcome::Passed { cases: count });
        };
        let cases = read_all(self.solver, text)?;
        if failure.verdict != Verdict::TimeLimit || count == 1 {
            return Ok(Outcome::Failed(cases, failure));
        }
        let (step, overlap) =
            if count == 2 { (1, 0) } else { ((cases.len() - 1).div_ceil(PARTS), 1) };
        let mut passed = 0;
        for start in (0..cases.len() - overlap).step_by(step).take_while(|_| is_wanted()) {
            let part = &cases[start..cases.len().min(start + step + overlap)];
            match self.examine(
                &input_of(self.problem, part),
                part.len() as u64,
                patience,
                is_wanted,
            )? {
                Outcome::Passed { cases } => {
                    passed += cases.saturating_sub(if start > 0 { overlap as u64 } else { 0 })
                }
                failed => return Ok(failed),
            }
        }
        if count == 2
            && is_wanted()
            && let Some(failure) = self.run(text, self.limits.times(2))?.failure
        {
            return Ok(Outcome::Failed(cases, failure));
        }
        Ok(Outcome::Passed { cases: passed })
    }

    pub fn run(&self, text: &[u8], limits: Limits) -> Result<Run> {
        self.referee.with_runner(|runner| {
            let input = runner
                .stage("input", |mut file| Ok(std::io::Write::write_all(&mut file, text)?))?;
            self.referee.judge_trusted(runner, self.program, (&input, None), limits)
        })
    }
}

/// The edge mix first; then each other legal profile, after a round of tiny cases.
fn profiles(problem: Problem) -> Vec<&'static Profile> {
    let named = |kind: &str| Profile::named(&format!("{problem}-{kind}"));
    let is_other = |profile: &&Profile| {
        profile.problem() == problem
            && profile.is_legal()
            && !["edge", "tiny"].iter().any(|kind| profile.name.ends_with(kind))
    };
    let others =
        Profile::ALL.iter().filter(is_other).flat_map(|profile| [named("tiny"), Some(profile)]);
    std::iter::once(named("edge")).chain(others).flatten().collect()
}
