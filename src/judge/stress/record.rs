//! The saved form of a stress test.

use serde::{Deserialize, Serialize};

use crate::judge::shrink::{Ending, Rate};
use crate::judge::{Shard, Verdict};

#[derive(Serialize, Deserialize)]
pub(crate) struct Record {
    pub version: u32,
    pub problem: String,
    pub seed: u64,
    /// The same in all shards of one run: a digest of the programs, limits, profiles and shape.
    pub run: String,
    pub shard: Option<Shard>,
    /// Whether it was interrupted.
    pub partial: bool,
    /// One for each program.
    pub results: Vec<Entry>,
}

impl Record {
    pub const VERSION: u32 = 1;
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub program: String,
    /// `None` if it was interrupted before it had failed.
    pub verdict: Option<Verdict>,
    pub reason: Option<String>,
    /// Lines to show under the reason.
    pub details: Vec<String>,
    pub counterexample: Option<Counterexample>,
    /// What it got right.
    pub passed: Coverage,
    /// What was skipped, cut short or not reached.
    pub notes: Vec<String>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Coverage {
    pub runs: u64,
    pub cases: u64,
    pub bytes: u64,
    pub seconds: f64,
    /// The most in one file.
    pub most_bytes: u64,
    pub most_cases: u64,
    /// On the main profile, without start-up; `None` if no run was long enough to tell.
    pub bytes_per_second: Option<f64>,
    pub slowest: Option<Slowest>,
}

/// The kind of case that took longest.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Slowest {
    pub profile: String,
    pub seconds_per_case: f64,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Counterexample {
    pub path: String,
    pub cases: u64,
    pub bytes: u64,
    #[serde(flatten)]
    pub rate: Rate,
    pub shrinking: Ending,
    /// Such as "needs 50 columns; 49 pass".
    pub needs: Vec<String>,
}
