//! The saved form of a benchmark. Version 1 has gained keys, so each of those has a default.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::statistics::Estimate;
use crate::judge::process::Run;
use crate::judge::{Failure, Verdict};

/// The names of the two rows that every benchmark has.
pub(crate) const OWN: &str = "glyphmill";
pub(crate) const READER: &str = "(just reading)";

#[derive(Serialize, Deserialize)]
pub(crate) struct Record {
    pub version: u32,
    pub setup: Setup,
    /// Whether it was stopped before its end.
    #[serde(default)]
    pub partial: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    pub results: Vec<Timing>,
    /// The programs that got no timing.
    #[serde(default)]
    pub failures: Vec<Disqualified>,
}

#[derive(Serialize, Deserialize, PartialEq)]
pub(crate) struct Setup {
    pub cpu: String,
    pub simd: String,
    pub threads: usize,
    pub seed: u64,
}

/// The shape flags that were given, each with its value.
pub(crate) type Shape = BTreeMap<String, String>;

/// What was asked for: one program at one point of a scan.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Point {
    pub workload: String,
    #[serde(default, skip_serializing_if = "Shape::is_empty")]
    pub shape: Shape,
    /// The value of `--size`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub size: Option<u64>,
    pub program: String,
    /// For a program that is told how many to use.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub threads: Option<usize>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub pipe: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Timing {
    #[serde(flatten)]
    pub point: Point,
    pub bytes: u64,
    pub cases: u64,
    /// Of the input.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
    #[serde(flatten)]
    pub runs: Runs,
    pub peak_bytes: u64,
    /// Runs on the smallest input that there is.
    #[serde(default, skip_serializing_if = "Runs::is_empty")]
    pub startup: Runs,
    /// Runs of a fixed job in the same rounds, with the CPU time of one thread.
    #[serde(default, skip_serializing_if = "Runs::is_empty")]
    pub yardstick: Runs,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Runs {
    /// The wall time of each run.
    pub seconds: Vec<f64>,
    #[serde(default)]
    pub cpu_seconds: Vec<f64>,
    #[serde(default)]
    pub idle_seconds: Vec<f64>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Disqualified {
    #[serde(flatten)]
    pub point: Point,
    pub verdict: Verdict,
    pub reason: String,
    pub details: Vec<String>,
}

/// One of the three times of a run.
pub(crate) type Clock = fn(&Runs) -> &[f64];
pub(crate) const WALL: Clock = |runs| &runs.seconds;
pub(crate) const CPU: Clock = |runs| &runs.cpu_seconds;
pub(crate) const IDLE: Clock = |runs| &runs.idle_seconds;

impl Record {
    pub const VERSION: u32 = 1;

    pub fn new(setup: Setup) -> Self {
        let (notes, results, failures) = Default::default();
        Self { version: Self::VERSION, setup, partial: false, notes, results, failures }
    }

    pub fn points(&self) -> impl Iterator<Item = &Point> {
        let failed = self.failures.iter().map(|failure| &failure.point);
        self.results.iter().map(|timing| &timing.point).chain(failed)
    }

    /// Whether a program counts toward the exit status: the user's do, or else glyphmill.
    pub fn decides(&self) -> impl Fn(&Point) -> bool + use<> {
        let has_others = self.points().any(Point::is_users);
        move |point| point.is_users() || (!has_others && point.program == OWN)
    }
}

impl Setup {
    /// Whether times that were taken with the two can stand side by side.
    pub fn is_like(&self, other: &Self) -> bool {
        (&self.cpu, &self.simd, self.seed) == (&other.cpu, &other.simd, other.seed)
    }
}

impl Point {
    pub fn is_users(&self) -> bool {
        self.program != OWN && self.program != READER
    }

    /// Whether the two differ in their size at most.
    pub fn is_like(&self, other: &Self) -> bool {
        *self == Self { size: self.size, ..other.clone() }
    }
}

impl Timing {
    /// The wall time of the whole process.
    pub fn whole(&self) -> Estimate {
        Estimate::of(&self.runs.seconds).expect("a result has runs")
    }

    pub fn startup_seconds(&self) -> Option<f64> {
        Estimate::of(&self.startup.seconds).map(|estimate| estimate.value)
    }

    /// The time after start-up, if both were measured by this clock.
    pub fn net(&self, clock: Clock) -> Option<Estimate> {
        Some(Estimate::of(clock(&self.runs))?.minus(Estimate::of(clock(&self.startup))?))
    }

    /// Whether the input is too small for its time to be told from start-up.
    pub fn is_all_startup(&self) -> bool {
        self.net(WALL).is_some_and(|net| {
            net.value < 0.1 * self.whole().value
                || (net.margin.is_finite() && net.precision() > 1.0)
        })
    }

    /// The wall time that throughput is reckoned from: without start-up, where that can be told.
    pub fn solving(&self) -> Estimate {
        self.net(WALL).filter(|_| !self.is_all_startup()).unwrap_or_else(|| self.whole())
    }

    pub fn bytes_per_second(&self) -> f64 {
        self.bytes as f64 / self.solving().value
    }
}

impl Runs {
    pub fn is_empty(&self) -> bool {
        self.seconds.is_empty()
    }

    pub(super) fn push(&mut self, run: &Run) {
        self.seconds.push(run.wall.as_secs_f64());
        self.cpu_seconds.push(run.cpu.as_secs_f64());
        self.idle_seconds.push(run.idle.as_secs_f64());
    }
}

impl Disqualified {
    pub(super) fn new(point: Point, Failure { verdict, reason, details, .. }: Failure) -> Self {
        Self { point, verdict, reason, details }
    }
}
