//! Makes a failing input as simple as it can while it keeps the rules and earns the same verdict.
//!
//! `passes` and `stock` propose simpler inputs, and `search` keeps those that fail. Here the
//! failure is repeated before and after, so that what is reported can be replayed. Then `needs`
//! says what it depends on.

mod needs;
mod passes;
mod search;
mod stock;

use std::time::{Duration, Instant};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use self::search::{Search, Standard};
use super::Verdict;
use super::interrupt::Interrupted;
use super::process::Limits;
use super::trial::{Finding, Trial};

/// A failure that comes this many times in a row is taken to come always.
const REPEATS: u32 = 20;
/// One that does not is run up to this many times, to tell how often it comes.
const MOST_REPEATS: u32 = 100;
/// Fewer repeats do for a slow run: as many as fit in this time, or five times it if any passes.
const REPEAT_TIME: Duration = Duration::from_secs(2);

pub(crate) struct Shrunk<'a> {
    pub finding: Finding<'a>,
    pub rate: Rate,
    pub needs: Vec<String>,
    pub ending: Ending,
}

/// How often an input failed when it was run again.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Rate {
    pub failed: u32,
    pub runs: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Ending {
    Finished,
    OutOfTime,
    Interrupted,
}

impl Rate {
    pub fn is_dependable(self) -> bool {
        self.failed == self.runs
    }

    fn share(self) -> f64 {
        f64::from(self.failed) / f64::from(self.runs.max(1))
    }
}

/// Shrinks for about `time`, and tells `progress` the bytes of each smaller input.
pub(crate) fn shrink<'a>(
    trial: &Trial<'a>,
    finding: Finding<'a>,
    time: Duration,
    progress: &(dyn Fn(u64) + Sync),
) -> Result<Shrunk<'a>> {
    let mut search = Search::new(trial, finding, time, progress);
    match shrink_by(&mut search) {
        Err(fault) if fault.is::<Interrupted>() => {
            let (finding, ending) = (search.best().clone(), Ending::Interrupted);
            Ok(Shrunk { finding, rate: Rate::default(), needs: vec![], ending })
        }
        shrunk => shrunk,
    }
}

fn shrink_by<'a>(search: &mut Search<'a, '_>) -> Result<Shrunk<'a>> {
    let Finding { limits, time, .. } = *search.best();
    let is_hang = search.best().failure.verdict == Verdict::TimeLimit;
    // Each run that hangs costs a whole limit, so a short one is tried first.
    let probe = if is_hang { limits.probe(time) } else { limits };
    search.limits = probe;
    let first = if time < REPEAT_TIME / 2 { steady(search)? } else { Rate::default() };
    let mut rate = first;
    for searched in if probe == limits { vec![limits] } else { vec![probe, limits] } {
        search.set_limits(searched);
        if first.failed > 0 || first.is_dependable() {
            search.reduce()?;
        }
        let steps = search.history.len();
        rate = confirm(search, limits, first)?;
        if search.history.len() == steps || !first.is_dependable() {
            break;
        }
    }
    let ending = if search.is_cut_short() { Ending::OutOfTime } else { Ending::Finished };
    let is_settled = rate.is_dependable() && ending == Ending::Finished;
    let needs = if is_settled { needs::of(search)? } else { vec![] };
    Ok(Shrunk { finding: Finding { limits, ..search.best().clone() }, rate, needs, ending })
}

/// Finds how often the failure comes, and sets the search's standard by that. A race is likelier
/// in a longer file, so one that seldom comes is first tried on copies of its cases.
fn steady(search: &mut Search<'_, '_>) -> Result<Rate> {
    let (cases, limits) = (search.best().cases.clone(), search.limits);
    let rate = repeat(search, limits, 5, false)?;
    if rate.is_dependable() {
        return Ok(rate);
    }
    // More cases would earn these verdicts fairly, so copies would prove nothing.
    let grows_with_size = matches!(
        search.best().failure.verdict,
        Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit
    );
    let (mut longer, mut time) = (cases, search.best().time);
    while !grows_with_size && time < REPEAT_TIME / 20 && longer.bytes() < 4 << 20 {
        (longer, time) = ((1..4).fold(longer.clone(), |list, _| list.then(&longer)), 2 * time);
        search.standard = Standard::ALWAYS;
        if search.first_failing(1, |_| Ok(Some(longer.clone())))?.is_some() {
            search.history.drain(..search.history.len() - 1);
            return Ok(Rate { failed: 1, runs: 1 });
        }
    }
    search.standard = Standard::for_share(rate.share());
    Ok(rate)
}

/// Goes back through the search's steps to the smallest that fails about as often as the first.
/// An input shrunk to the very edge of a stack or a race would not replay.
fn confirm(search: &mut Search<'_, '_>, limits: Limits, first: Rate) -> Result<Rate> {
    let mut margin = 0.04;
    loop {
        let can_go_back = search.history.len() > 1;
        let rate = repeat(search, limits, REPEATS, can_go_back && first.is_dependable())?;
        let is_as_often =
            !first.is_dependable() && rate.failed > 0 && rate.share() >= first.share() / 2.0;
        if rate.is_dependable() || is_as_often || !can_go_back {
            return Ok(rate);
        }
        let least = search.best().cases.bytes() as f64 * (1.0 + margin);
        while search.history.len() > 1 && (search.best().cases.bytes() as f64) < least {
            search.history.pop();
        }
        margin *= 2.0;
    }
}

/// Runs the best input again and again, alone on the machine as a replay would.
fn repeat(
    search: &mut Search<'_, '_>,
    limits: Limits,
    repeats: u32,
    must_always_fail: bool,
) -> Result<Rate> {
    let (started, mut rate) = (Instant::now(), Rate::default());
    loop {
        if let Some(again) = search.run(&search.best().cases, limits)? {
            rate.failed += 1;
            search.history.pop();
            search.history.push(again);
        }
        rate.runs += 1;
        let is_enough = match rate.is_dependable() {
            true => rate.runs >= repeats || started.elapsed() > REPEAT_TIME,
            false => {
                must_always_fail || rate.runs >= MOST_REPEATS || started.elapsed() > 5 * REPEAT_TIME
            }
        };
        if is_enough {
            return Ok(rate);
        }
    }
}
