//! The saved form of a sweep. Version 1 has gained keys, so each of those has a default.

use serde::{Deserialize, Serialize};

use crate::judge::process::Run;
use crate::judge::{Shard, Verdict};

#[derive(Serialize, Deserialize)]
pub(crate) struct Record {
    pub version: u32,
    /// The same in all shards of one sweep.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// Whether it was stopped before its end.
    #[serde(default)]
    pub partial: bool,
    /// How many results it lacks for that reason.
    #[serde(default)]
    pub missing: u64,
    /// In the order in which they were given.
    #[serde(default)]
    pub programs: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// For each test in order, each program in order.
    pub results: Vec<Entry>,
}

impl Record {
    pub const VERSION: u32 = 1;
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub program: String,
    pub test: String,
    pub verdict: Verdict,
    pub reason: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub details: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    pub cpu_seconds: f64,
    pub wall_seconds: f64,
    /// The time in which it neither ran nor waited for a core.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub idle_seconds: Option<f64>,
    pub peak_bytes: u64,
    /// How often it was run again to confirm a change. Times and memory are the least seen.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub reruns: u32,
    /// Of the input and the answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub test_digest: Option<String>,
    /// Of the program and the rules that it was judged by.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub program_digest: Option<String>,
}

fn is_zero(count: &u32) -> bool {
    *count == 0
}

impl Entry {
    pub(super) fn new(program: String, test: String, run: Run) -> Self {
        let verdict = run.failure.as_ref().map_or(Verdict::Accepted, |failure| failure.verdict);
        let (reason, details) = run.failure.map(|it| (it.reason, it.details)).unzip();
        Self {
            program,
            test,
            verdict,
            reason,
            details: details.unwrap_or_default(),
            notes: run.notes,
            cpu_seconds: run.cpu.as_secs_f64(),
            wall_seconds: run.wall.as_secs_f64(),
            idle_seconds: Some(run.idle.as_secs_f64()),
            peak_bytes: run.peak_bytes,
            reruns: 0,
            test_digest: None,
            program_digest: None,
        }
    }

    pub fn is_accepted(&self) -> bool {
        self.verdict == Verdict::Accepted
    }

    /// What matches it with a result of another sweep.
    pub fn key(&self) -> (&str, &str) {
        (&self.program, crate::judge::test_set::key(&self.test))
    }

    /// Takes in another run. Noise only adds, so the least use is kept; a failure always is.
    pub(super) fn add_rerun(&mut self, mut again: Self) {
        if again.is_accepted() {
            again.cpu_seconds = again.cpu_seconds.min(self.cpu_seconds);
            again.wall_seconds = again.wall_seconds.min(self.wall_seconds);
            again.idle_seconds =
                again.idle_seconds.zip(self.idle_seconds).map(|(now, before)| now.min(before));
            again.peak_bytes = again.peak_bytes.min(self.peak_bytes);
        } else {
            again.details.push("it passed this test in an earlier run of this sweep".into());
        }
        *self = Self { reruns: self.reruns + 1, ..again };
    }
}
