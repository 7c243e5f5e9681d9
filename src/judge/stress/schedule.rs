//! Decides which file to try next.
//!
//! The lanes share the time by weight, so each kind of case grows as far as the program's speed on
//! it allows. A file is made only as large as the time left permits, going by earlier runs.

use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::DecimalBytes;

use super::lane::{Growth, Lane, Order, Sample};
use super::plan::{DEFAULT_FILE, DEFAULT_TIME, Plan};
use super::record::{Coverage, Slowest};
use crate::judge::case_list::Size;
use crate::judge::process::Run;
use crate::text::{Count, plural};

/// Files of one and of three cases come first, whatever the time, and nothing else until they end.
pub(super) const OPENING_ROUNDS: u64 = 2;
/// A lane's files grow by the first factor, or by up to the second while start-up is most of a run.
const GROWTH: (f64, f64) = (4.0, 16.0);
/// The share of the time left that a run is planned to take at most.
const SAFETY: f64 = 0.7;
/// On the way to a shape, a run that should take longer than this many seconds is not started.
const LONGEST_OVERTIME_RUN: f64 = 60.0;

pub(super) struct Schedule<'a> {
    plan: &'a Plan,
    lanes: Vec<Lane>,
    main: usize,
    started: Instant,
    pub rounds: u64,
    /// The quickest run so far.
    startup: Option<Sample>,
    /// Whether a file larger than the default is under way. One at a time bounds the disk space.
    has_large_file: bool,
    coverage: Coverage,
}

pub(super) struct Round {
    pub number: u64,
    pub profile: &'static str,
    pub order: Order,
    /// Whether the file is padded to exactly the order's bytes.
    pub is_exact: bool,
    pub expected: Duration,
    lane: usize,
    started: Instant,
}

impl<'a> Schedule<'a> {
    pub fn new(plan: &'a Plan) -> Result<Self> {
        let ((lanes, main), started) = (plan.lanes()?, Instant::now());
        let (rounds, startup, has_large_file, coverage) = Default::default();
        Ok(Self { plan, lanes, main, started, rounds, startup, has_large_file, coverage })
    }

    pub fn next(&mut self) -> Result<Option<Round>> {
        if self.plan.rounds.is_some_and(|most| self.rounds >= most.get()) {
            return Ok(None);
        }
        if self.rounds < OPENING_ROUNDS {
            return self.start(0, 1, Size::UNLIMITED);
        }
        let left = self.plan.time.unwrap_or(DEFAULT_TIME).saturating_sub(self.started.elapsed());
        let mut turns = Vec::from_iter(0..self.lanes.len());
        turns.sort_by(|&a, &b| self.lanes[a].turn().total_cmp(&self.lanes[b].turn()));
        // Without a set time, the test goes on until the shape and the size are reached.
        let has_overtime = self.plan.time.is_none();
        for lane in turns {
            let is_short = has_overtime && self.lanes[lane].is_short_of_shape();
            let seconds = if is_short { LONGEST_OVERTIME_RUN } else { SAFETY * left.as_secs_f64() };
            let mut allowed = self.allowed(lane, seconds);
            if self.has_large_file {
                allowed.bytes = allowed.bytes.min(DEFAULT_FILE.bytes);
            }
            if let round @ Some(_) = self.start(lane, self.growth(lane), allowed)? {
                return Ok(round);
            }
        }
        let main = &self.lanes[self.main];
        let is_short = self.plan.size.is_some() && !main.is_at_cap() && !main.is_short_of_shape();
        if has_overtime && is_short && !self.has_large_file {
            return self.start(self.main, GROWTH.1 as u64, Size::UNLIMITED);
        }
        Ok(None)
    }

    fn start(&mut self, index: usize, growth: u64, allowed: Size) -> Result<Option<Round>> {
        let Some(order) = self.lanes[index].order(growth, allowed)? else { return Ok(None) };
        let expected = self.expected(index, order.size);
        let lane = &mut self.lanes[index];
        // With a fixed number of rounds, nothing may depend on the clock. A run then counts as
        // 32 KB and its file's size.
        let fixed = self.plan.rounds.map(|_| (order.size.bytes + 32_000) as f64);
        lane.spent += if self.rounds < OPENING_ROUNDS { 0.0 } else { fixed.unwrap_or(expected) };
        self.has_large_file |= order.size.bytes > DEFAULT_FILE.bytes;
        self.rounds += 1;
        Ok(Some(Round {
            number: self.rounds - 1,
            profile: lane.profile.name,
            is_exact: lane.growth == Growth::Bytes,
            order,
            expected: Duration::from_secs_f64(expected.min(1e9)),
            lane: index,
            started: Instant::now(),
        }))
    }

    /// Takes note of a round that has passed, whose file had this size.
    pub fn finish(&mut self, round: &Round, size: Size, run: &Run) {
        let seconds = round.started.elapsed().as_secs_f64();
        let sample = Sample { size: round.order.size, seconds, cost: run.cost().as_secs_f64() };
        let startup = self.startup.get_or_insert(sample);
        (startup.seconds, startup.cost) =
            (startup.seconds.min(seconds), startup.cost.min(sample.cost));
        let lane = &mut self.lanes[round.lane];
        let [by_cases, by_bytes] = lane.samples.get_or_insert([sample; 2]);
        if sample.size.cases >= by_cases.size.cases {
            *by_cases = sample;
        }
        if sample.size.bytes >= by_bytes.size.bytes {
            *by_bytes = sample;
        }
        (lane.passed, lane.side) = (lane.passed + size.cases, lane.side.max(round.order.side));
        if self.plan.rounds.is_none() && round.number >= OPENING_ROUNDS {
            lane.spent += seconds - round.expected.as_secs_f64();
        }
        self.has_large_file &= round.order.size.bytes <= DEFAULT_FILE.bytes;
        let total = &mut self.coverage;
        (total.runs, total.cases, total.bytes) =
            (total.runs + 1, total.cases + size.cases, total.bytes + size.bytes);
        (total.most_cases, total.most_bytes) =
            (total.most_cases.max(size.cases), total.most_bytes.max(size.bytes));
    }

    fn startup(&self) -> f64 {
        self.startup.map_or(0.0, |sample| sample.seconds)
    }

    /// The seconds that a lane's files take beyond start-up, for some cases and for some bytes. A
    /// lane that has not run yet goes by the cases of the first.
    fn rates(&self, lane: usize) -> [(f64, f64); 2] {
        // Less than a twentieth of the start-up would be lost in the noise.
        let work = |sample: Sample| (sample.seconds - self.startup() * 0.95).max(1e-6);
        match (self.lanes[lane].samples, self.lanes[0].samples) {
            (Some([cases, bytes]), _) => {
                [(work(cases), cases.size.cases as f64), (work(bytes), bytes.size.bytes as f64)]
            }
            (_, Some([cases, _])) => {
                [(work(cases), cases.size.cases as f64), (1e-6, f64::INFINITY)]
            }
            _ => [(1e-6, f64::INFINITY); 2],
        }
    }

    /// Time grows with the size to this power. One case that grows may well cost more than in line.
    fn exponent(&self, lane: usize) -> f64 {
        if matches!(self.lanes[lane].growth, Growth::Sides(_)) { 1.25 } else { 1.0 }
    }

    fn expected(&self, lane: usize, size: Size) -> f64 {
        let scaled = |(work, amount): (f64, f64), wanted: u64| {
            work * (wanted as f64 / amount).powf(self.exponent(lane))
        };
        let [by_cases, by_bytes] = self.rates(lane);
        let work = scaled(by_cases, size.cases).max(scaled(by_bytes, size.bytes));
        self.startup() + work
    }

    /// The largest file that should end within `seconds`.
    fn allowed(&self, lane: usize, seconds: f64) -> Size {
        let seconds = (seconds - self.startup()).max(0.0);
        // Far beyond what has been measured, a forecast is worth little.
        let farthest = if self.plan.rounds.is_some() { f64::INFINITY } else { 4.0 * GROWTH.1 };
        let [cases, bytes] = self.rates(lane).map(|(work, amount)| {
            (amount * (seconds / work).powf(self.exponent(lane).recip()).min(farthest)) as u64
        });
        Size { cases, bytes }
    }

    fn growth(&self, lane: usize) -> u64 {
        let startup = if self.plan.rounds.is_none() { self.startup() } else { 0.0 };
        let [(by_cases, _), (by_bytes, _)] = self.rates(lane);
        (startup / by_cases.max(by_bytes)).clamp(GROWTH.0, GROWTH.1) as u64
    }

    pub fn coverage(&self) -> Coverage {
        let startup = self.startup.map_or(0.0, |sample| sample.cost);
        // The program's own time on a lane's largest file, where that stands out from the start-up.
        let measured = |lane: &Lane| {
            let [_, sample] = lane.samples.filter(|_| lane.growth != Growth::Bytes)?;
            (sample.cost > 1.5 * startup + 0.002).then_some((sample.size, sample.cost - startup))
        };
        let per_case = self.lanes.iter().filter_map(|lane| {
            let (size, seconds) = measured(lane)?;
            let seconds_per_case = seconds / size.cases as f64;
            Some(Slowest { profile: lane.profile.name.into(), seconds_per_case })
        });
        Coverage {
            seconds: self.started.elapsed().as_secs_f64(),
            bytes_per_second: measured(&self.lanes[self.main])
                .map(|(size, seconds)| size.bytes as f64 / seconds),
            slowest: per_case.max_by(|a, b| a.seconds_per_case.total_cmp(&b.seconds_per_case)),
            ..self.coverage.clone()
        }
    }

    /// What the plan asked for and the time did not allow.
    pub fn unreached(&self) -> Vec<String> {
        let (cap, mut missed) = (self.plan.cap(), Vec::new());
        let main = &self.lanes[self.main];
        if !main.is_at_cap() && (self.plan.size.is_some() || main.growth == Growth::Steady) {
            missed.push(format!("files of {}", DecimalBytes(cap.bytes)));
        }
        for lane in &self.lanes {
            let (name, period) = (lane.profile.name, Count(lane.period()));
            missed.extend(match lane.growth {
                Growth::Steady | Growth::Sides(_) if lane.passed == 0 => Some(name.into()),
                Growth::Steady if lane.passed < period.0 => Some(format!(
                    "{} of the {period} cases of {name}",
                    Count(period.0 - lane.passed)
                )),
                Growth::Steady
                    if name.ends_with("tiny") && lane.cap == DEFAULT_FILE && !lane.is_at_cap() =>
                {
                    Some(format!("{} in a file", plural(lane.cap.cases, "case")))
                }
                Growth::Sides(_) if lane.is_short_of_shape() => {
                    Some(format!("{name} from {} a side on", Count(lane.side as u64)))
                }
                _ => None,
            });
        }
        missed
    }
}
