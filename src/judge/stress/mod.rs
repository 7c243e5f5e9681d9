//! Feeds a program generated files until it fails.
//!
//! A `plan` sets up `lane`s, which make files that grow in different ways, and the `schedule` takes
//! them in turn. A seed always gives each lane the same cases. Timing decides only how far a lane
//! gets, and where its cases are cut into files.

mod lane;
mod plan;
mod record;
mod schedule;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Seek;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::Result;

pub(crate) use self::plan::Plan;
pub(crate) use self::record::{Counterexample, Coverage, Entry, Record, Slowest};
use self::schedule::{OPENING_ROUNDS, Round, Schedule};
use super::case_list::{CaseList, Size};
use super::interrupt::{self, Interrupted, Interruptible};
use super::referee::waiters;
use super::trial::{Finding, Outcome, Trial};
use crate::Input;
use crate::parallel::lock;
use crate::text::plural;

/// How the search for a failure ended.
#[derive(Default)]
pub(crate) struct Searched<'a> {
    pub failure: Option<(Origin, Box<Finding<'a>>)>,
    pub passed: Coverage,
    pub notes: Vec<String>,
    pub is_interrupted: bool,
}

/// For a progress display.
pub(crate) enum Event {
    /// A file past the default size is being made and run, which may take long.
    TryingLarge(Size),
    Passed(Size),
}

/// Where a failing input came from.
pub(crate) enum Origin {
    Saved(PathBuf),
    Round { number: u64, profile: &'static str },
}

/// Replays the `saved` inputs and then follows the plan.
pub(crate) fn find_failure<'a>(
    trial: &Trial<'a>,
    plan: &Plan,
    saved: &[PathBuf],
    progress: &(dyn Fn(Event) + Sync),
) -> Result<Searched<'a>> {
    let mut searched = Searched::default();
    let ended = replay(trial, plan, saved, &mut searched).and_then(|()| match searched.failure {
        Some(_) => Ok(()),
        None => follow(trial, plan, progress, &mut searched),
    });
    match ended {
        Err(fault) if fault.is::<Interrupted>() => searched.is_interrupted = true,
        ended => ended?,
    }
    if let reruns @ 1.. = trial.reruns.load(Relaxed) {
        let runs = plural(reruns, "run");
        searched.notes.push(format!("{runs} stopped as too slow, and passed with more time"));
    }
    Ok(searched)
}

fn replay<'a>(
    trial: &Trial<'a>,
    plan: &Plan,
    saved: &[PathBuf],
    searched: &mut Searched<'a>,
) -> Result<()> {
    let mut passed = 0;
    for path in saved {
        let cases = CaseList::read(trial.referee.solver, Input::open(path)?)?;
        if cases.problem != plan.problem {
            let problem = cases.problem;
            searched.notes.push(format!("skipped {}, an input of {problem}", path.display()));
        } else if let Err(finding) = trial.judge_growing(&cases)? {
            searched.failure = Some((Origin::Saved(path.clone()), finding));
            return Ok(());
        } else {
            passed += 1;
        }
    }
    searched.notes.extend(
        (passed > 0).then(|| format!("replayed and passed {}", plural(passed, "saved input"))),
    );
    Ok(())
}

fn follow<'a>(
    trial: &Trial<'a>,
    plan: &Plan,
    progress: &(dyn Fn(Event) + Sync),
    searched: &mut Searched<'a>,
) -> Result<()> {
    let (schedule, must_stop) = (Mutex::new(Schedule::new(plan)?), AtomicBool::new(false));
    let next = |most_rounds| match lock(&schedule) {
        mut schedule if schedule.rounds < most_rounds && !must_stop.load(Relaxed) => {
            schedule.next()
        }
        _ => Ok(None),
    };
    let failures = Mutex::new(BTreeMap::new());
    let work = |most_rounds: u64| -> Result<()> {
        while let Some(round @ Round { number, profile, .. }) = next(most_rounds)? {
            if round.order.size.bytes > plan::DEFAULT_FILE.bytes {
                progress(Event::TryingLarge(round.order.size));
            }
            match play(trial, &round)? {
                (size, Ok(run)) => {
                    lock(&schedule).finish(&round, size, &run);
                    progress(Event::Passed(size));
                }
                (_, Err(finding)) => {
                    must_stop.store(true, Relaxed);
                    lock(&failures).insert(number, (Origin::Round { number, profile }, finding));
                }
            }
        }
        Ok(())
    };
    let pool = waiters(trial.referee.solver.executor.threads())?;
    let ended = [OPENING_ROUNDS, u64::MAX].into_iter().try_for_each(|most_rounds| {
        let work = |_| work(most_rounds).inspect_err(|_| must_stop.store(true, Relaxed));
        pool.map(pool.threads(), work).into_iter().collect()
    });
    searched.failure = lock(&failures).pop_first().map(|(_, failure)| failure);
    searched.passed = lock(&schedule).coverage();
    let unreached = lock(&schedule).unreached();
    if searched.failure.is_none() && !unreached.is_empty() {
        searched.notes.push(format!("not reached: {}", unreached.join("; ")));
    }
    ended
}

fn play<'a>(trial: &Trial<'a>, round: &Round) -> Result<(Size, Outcome<'a>)> {
    let order = &round.order;
    let generate = |mut file: &File| -> Result<Size> {
        let out = Interruptible { file, most: usize::MAX };
        let written = order.generator.write(order.cases.clone(), out, None);
        interrupt::check()?;
        written?;
        Ok(Size { cases: order.size.cases, bytes: file.stream_position()? })
    };
    if !round.is_exact {
        return trial.judge_file(generate, round.expected);
    }
    let read = |path: &Path| CaseList::read(trial.referee.solver, Input::open(path)?);
    let mut cases = trial
        .referee
        .with_runner(|runner| read(&runner.stage("input", |file| generate(&file).map(drop))?))?;
    // The sizes of the cases were only estimates, so some may have to make way for the padding.
    let cases = loop {
        match cases.padded(order.size.bytes) {
            Some(padded) => break padded,
            None if cases.len() == 0 => anyhow::bail!("no file has {} bytes", order.size.bytes),
            None => cases = cases.slice(0..cases.len() - cases.len().div_ceil(32))?,
        }
    };
    Ok((cases.size(), trial.judge(&cases, round.expected)?))
}
