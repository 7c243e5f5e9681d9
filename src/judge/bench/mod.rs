//! Times programs whose answers have been checked.
//!
//! For each workload and size, every program gets its input and is judged on it. Those that pass
//! then take turns in `rounds` until their times are precise.

mod comparison;
mod inputs;
mod record;
mod rounds;
mod statistics;
pub(crate) mod yardstick;

use std::collections::HashMap;
use std::num::NonZero;
use std::time::Duration;

use anyhow::Result;

use super::Verdict;
use super::process::{Limits, Program, Run, Runner};
use super::referee::Referee;
use crate::Problem;
pub(crate) use comparison::Change;
pub(crate) use inputs::Source;
use inputs::{Sample, Samples};
pub(crate) use record::{Disqualified, OWN, Point, READER, Record, Setup, Shape, Timing, WALL};
use rounds::Entrant;
pub(crate) use statistics::{Difference, Ratio};

/// Without a size, a slow program gets what it solves in about this time, or in its start-up time
/// if that is longer, since start-up's noise is in every run.
const SHORTEST_AIM: Duration = Duration::from_millis(300);
const LONGEST_AIM: Duration = Duration::from_secs(1);
/// Each probe for that size is at most this much larger, so a quadratic program stays in its limit.
const MOST_GROWTH: f64 = 16.0;
/// The time for all probes, and the default limit for a run that could have been smaller.
const PROBE_TIME: Duration = Duration::from_secs(10);
const LONG_LIMIT: Duration = Duration::from_secs(600);

pub(crate) struct Workload {
    pub name: String,
    pub shape: Shape,
    pub source: Source,
    /// Whether its cases are of the judge's sizes, so that no right program takes long over one.
    pub has_small_cases: bool,
}

/// A program, with the number of threads that it has been told to use.
pub(crate) struct Contender {
    pub program: Program,
    pub threads: Option<usize>,
}

pub(crate) struct Plan<'a> {
    pub workloads: Vec<Workload>,
    pub contenders: Vec<Contender>,
    /// Empty leaves the size to the baseline, or else to each program's speed.
    pub sizes: Vec<u64>,
    /// Whether a program is left out of the problem that it evidently does not solve.
    pub picks_problem: bool,
    /// For the user's programs. Their time is `time_limit`.
    pub limits: Limits,
    pub time_limit: Option<Duration>,
    /// A fixed number of rounds, instead of as many as precision needs and `budget` allows.
    pub runs: Option<NonZero<usize>>,
    /// For each program on each input.
    pub budget: Duration,
    /// It runs on `cores` threads.
    pub yardstick: Program,
    pub cores: usize,
    pub baseline: Option<&'a Record>,
}

impl Plan<'_> {
    /// Whether the baseline has a result for any program that counts.
    pub fn meets_baseline(&self) -> bool {
        self.workloads.iter().any(|workload| {
            self.sizes_of(workload).into_iter().any(|size| {
                let mut points = self.contenders.iter().map(|it| point(workload, size, it));
                points.any(|point| self.decides(&point) && self.earlier(&point).is_some())
            })
        })
    }

    fn decides(&self, point: &Point) -> bool {
        let is_users = |it: &Contender| ![OWN, READER].contains(&&it.program.name[..]);
        point.is_users() || (point.program == OWN && !self.contenders.iter().any(is_users))
    }

    fn sizes_of(&self, workload: &Workload) -> Vec<Option<u64>> {
        let mut sizes = Vec::from_iter(self.sizes.iter().copied().map(Some));
        if sizes.is_empty() {
            let points = self.baseline.into_iter().flat_map(Record::points);
            sizes.extend(points.filter(|it| it.workload == workload.name).map(|it| it.size));
        }
        sizes.sort();
        sizes.dedup();
        if sizes.is_empty() { vec![None] } else { sizes }
    }

    /// The baseline's result for a point. One that was saved without its size counts as having
    /// that of glyphmill's input.
    fn earlier(&self, point: &Point) -> Option<&Timing> {
        let results = &self.baseline?.results;
        let is_near = |size: u64| {
            let same_input = |it: &&Timing| {
                (&it.point.workload, &it.point.shape) == (&point.workload, &point.shape)
            };
            let whole = results.iter().filter(same_input).max_by_key(|it| it.bytes);
            whole.is_some_and(|it| it.cases == 1 || it.bytes.abs_diff(size) <= size / 10)
        };
        results.iter().filter(|before| before.point.is_like(point)).find(|before| {
            before.point.size == point.size
                || (before.point.size.is_none() && point.size.is_some_and(is_near))
        })
    }

    fn limits_for(&self, point: &Point, has_small_cases: bool) -> Limits {
        let (given, time) = match point.is_users() {
            true => (self.limits, self.time_limit),
            false => (Limits::new(LONG_LIMIT), Some(LONG_LIMIT)),
        };
        let Limits { cpu, wall, .. } = match time {
            None if has_small_cases && point.size.is_none() => {
                Limits { wall: PROBE_TIME, ..Limits::new(PROBE_TIME) }
            }
            _ => Limits::new(time.unwrap_or(LONG_LIMIT)),
        };
        Limits { cpu, wall, memory: given.memory.or(Some(u64::MAX)), ..given }
    }
}

fn point(workload: &Workload, size: Option<u64>, contender: &Contender) -> Point {
    Point {
        workload: workload.name.clone(),
        shape: workload.shape.clone(),
        size,
        program: contender.program.name.clone(),
        threads: contender.threads,
        pipe: contender.program.pipes_input,
    }
}

pub(crate) struct Bench<'a> {
    plan: &'a Plan<'a>,
    referee: Referee<'a>,
    runner: Runner,
    /// Each contender's judged run on the smallest input of each problem.
    first_runs: HashMap<(usize, bool), (Sample, Run)>,
    /// It grows with each input, so it keeps what was measured before a fault or an interruption.
    pub record: Record,
}

impl<'a> Bench<'a> {
    pub fn new(plan: &'a Plan<'a>, referee: Referee<'a>, setup: Setup) -> Result<Self> {
        let (runner, record) = (Runner::start()?, Record::new(setup));
        Ok(Self { plan, referee, runner, first_runs: HashMap::new(), record })
    }

    /// Calls `announce` before each input.
    pub fn run(&mut self, announce: impl Fn(&Workload, Option<u64>)) -> Result<()> {
        self.record.partial = true;
        for workload in &self.plan.workloads {
            let mut samples = Samples::new(self.referee.solver, &workload.source)?;
            for size in self.plan.sizes_of(workload) {
                announce(workload, size);
                self.measure(workload, size, &mut samples)?;
                samples.clear(&self.runner);
            }
        }
        self.record.partial = false;
        Ok(())
    }

    fn measure(
        &mut self,
        workload: &Workload,
        size: Option<u64>,
        samples: &mut Samples<'_>,
    ) -> Result<()> {
        let whole =
            size.map_or(Ok(samples.all_cases), |it| samples.cases_for_size(&self.runner, it))?;
        let (mut entrants, mut probed) = (Vec::new(), Vec::new());
        for (index, contender) in self.plan.contenders.iter().enumerate() {
            let point = point(workload, size, contender);
            let limits = self.plan.limits_for(&point, workload.has_small_cases);
            let (smallest, first) = self.first_run(index, samples.problem, limits)?;
            if first.failure.is_some() && self.solves_only_other(index, samples.problem, limits)? {
                let (name, problem) = (point.program, samples.problem);
                self.note(format!("{name} does not solve {problem}, so it is left out there"));
                continue;
            }
            let earlier = self.plan.earlier(&point).map(|before| before.cases);
            let is_free = earlier.is_none() && size.is_none() && point.is_users();
            let cases = earlier.unwrap_or(if is_free { whole.min(1) } else { whole });
            let mut entrant = Entrant::new(&contender.program, point, limits, smallest, first);
            if !entrant.first.failure.as_ref().is_some_and(|it| it.verdict == Verdict::TimeLimit) {
                // A small file is not worth cutting, and its answer file is for the whole of it.
                let is_small = is_free && samples.first(&self.runner, whole)?.bytes <= 64 << 10;
                self.judge(&mut entrant, samples, if is_small { whole } else { cases })?;
                if is_free {
                    self.grow(&mut entrant, samples, whole)?;
                    probed.push(entrants.len());
                }
            }
            entrants.push(entrant);
        }

        // Programs of about one speed get one input, so that they can be compared exactly.
        probed.retain(|&index| entrants[index].checked.failure.is_none());
        probed.sort_by_key(|&index| entrants[index].sample.cases);
        let mut shared = 0;
        for index in probed {
            match entrants[index].sample.cases {
                cases if cases > 3 * shared => shared = cases,
                cases if cases > shared => self.judge(&mut entrants[index], samples, shared)?,
                _ => {}
            }
        }

        rounds::run(self.plan, &mut self.runner, &mut entrants)?;
        for entrant in entrants {
            if let (Some(failure), None) = (&entrant.first.failure, &entrant.checked.failure) {
                let name = &entrant.program.name;
                self.note(format!(
                    "{name} has no start-up time, as it fails a one-cell input: {failure}"
                ));
            }
            entrant.checked.notes.iter().for_each(|note| self.note(note.clone()));
            match entrant.finish() {
                Ok(timing) => self.record.results.push(timing),
                Err(failure) => self.record.failures.push(*failure),
            }
        }
        Ok(())
    }

    /// Gives a program more and more cases, until it has `most` or takes long enough over them.
    fn grow(
        &mut self,
        entrant: &mut Entrant<'_>,
        samples: &mut Samples<'_>,
        most: u64,
    ) -> Result<()> {
        // What a busy machine added to the wall time would make the size a matter of luck.
        let time = |run: &Run| run.wall.min(run.cost());
        let startup =
            if entrant.first.failure.is_none() { time(&entrant.first) } else { Duration::ZERO };
        let (aim, mut spent) = (startup.clamp(SHORTEST_AIM, LONGEST_AIM), startup);
        while entrant.checked.failure.is_none() && entrant.sample.cases < most {
            let taken = time(&entrant.checked);
            let growth = aim.div_duration_f64(taken.saturating_sub(startup)).min(MOST_GROWTH);
            spent += taken;
            if growth < 1.5 || spent + taken > PROBE_TIME {
                break;
            }
            let cases = (entrant.sample.cases as f64 * growth).ceil() as u64;
            self.judge(entrant, samples, if 2 * cases > most { most } else { cases })?;
        }
        Ok(())
    }

    /// Makes the first `cases` the entrant's input, and checks its answers to them.
    fn judge(
        &mut self,
        entrant: &mut Entrant<'_>,
        samples: &mut Samples<'_>,
        cases: u64,
    ) -> Result<()> {
        entrant.sample = samples.first(&self.runner, cases)?;
        entrant.checked = self.run_on(entrant.program, &entrant.sample, entrant.limits)?;
        Ok(())
    }

    fn run_on(&mut self, program: &Program, sample: &Sample, limits: Limits) -> Result<Run> {
        let (runner, test) = (&mut self.runner, (&*sample.input, sample.answer.as_deref()));
        match program.name == READER {
            true => runner.time(program, test.0, limits),
            false => self.referee.judge(runner, program, test, limits),
        }
    }

    fn first_run(
        &mut self,
        index: usize,
        problem: Problem,
        limits: Limits,
    ) -> Result<(Sample, Run)> {
        let key = (index, problem == Problem::Words);
        if !self.first_runs.contains_key(&key) {
            let smallest = Sample::smallest(&self.runner, problem)?;
            let run = self.run_on(&self.plan.contenders[index].program, &smallest, limits)?;
            self.first_runs.insert(key, (smallest, run));
        }
        Ok(self.first_runs[&key].clone())
    }

    fn solves_only_other(
        &mut self,
        index: usize,
        problem: Problem,
        limits: Limits,
    ) -> Result<bool> {
        let other = if problem == Problem::Words { Problem::Glyphs } else { Problem::Words };
        Ok(self.plan.picks_problem && self.first_run(index, other, limits)?.1.failure.is_none())
    }

    fn note(&mut self, note: String) {
        if !self.record.notes.contains(&note) {
            self.record.notes.push(note);
        }
    }
}
