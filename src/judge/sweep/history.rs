//! What has changed since an earlier sweep.

use std::collections::HashMap;

use super::{Entry, Record};

/// One run of a test can differ from the next by a third on a shared machine, so growth counts
/// from about halfway, as a ratio, between no change and a doubling.
const LEAST_GROWTH: f64 = 1.4;
/// And it must be more than what starting a process varies by.
const SLACK_SECONDS: f64 = 0.05;
const SLACK_BYTES: f64 = 8e6;
/// Growth is confirmed when this many more runs all show it.
pub(super) const RERUNS: u32 = 3;

/// An earlier sweep's results, ready for look-up.
pub(crate) struct Baseline<'a> {
    pub record: &'a Record,
    by_key: HashMap<(&'a str, &'a str), &'a Entry>,
}

/// How a result differs from the baseline's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Change {
    /// A failure that the baseline did not have, also on a new test or by a new program.
    NewlyFails,
    Slower,
    Larger,
    /// Slower or larger, but not run again to be sure.
    Unconfirmed,
    Fixed,
    StillFails,
    /// It passes, and the baseline has no such result.
    New,
    Same,
}

impl Change {
    pub fn name(self) -> &'static str {
        match self {
            Self::NewlyFails => "newly fails",
            Self::Slower => "slower",
            Self::Larger => "larger",
            Self::Unconfirmed => "unconfirmed",
            Self::Fixed => "fixed",
            Self::StillFails => "still fails",
            Self::New => "new",
            Self::Same => "same",
        }
    }

    pub fn is_regression(self) -> bool {
        matches!(self, Self::NewlyFails | Self::Slower | Self::Larger)
    }
}

impl<'a> Baseline<'a> {
    pub fn new(record: &'a Record) -> Self {
        Self { record, by_key: record.results.iter().map(|entry| (entry.key(), entry)).collect() }
    }

    pub fn get(&self, key: (&str, &str)) -> Option<&'a Entry> {
        self.by_key.get(&key).copied()
    }

    /// For someone whose sweep matches none of it.
    pub fn describe(&self) -> String {
        match self.record.results.first() {
            Some(Entry { program, test, .. }) => {
                format!("its first result is for {program} on {test}; --name renames a program")
            }
            None => "it has no results".into(),
        }
    }

    pub fn change(&self, now: &Entry) -> Change {
        let Some(before) = self.get(now.key()) else {
            return if now.is_accepted() { Change::New } else { Change::NewlyFails };
        };
        let has_grown = |(before, now): (f64, f64), slack| now > LEAST_GROWTH * before + slack;
        let is_slower = has_grown(seconds(before, now), SLACK_SECONDS);
        let is_larger = has_grown((before.peak_bytes as f64, now.peak_bytes as f64), SLACK_BYTES);
        match (before.is_accepted(), now.is_accepted()) {
            (true, false) => Change::NewlyFails,
            (false, true) => Change::Fixed,
            (false, false) => Change::StillFails,
            _ if is_other_test(before, now) || !(is_slower || is_larger) => Change::Same,
            _ if now.reruns < RERUNS => Change::Unconfirmed,
            _ if is_slower => Change::Slower,
            _ => Change::Larger,
        }
    }
}

/// Whether the test's contents have changed, so that what it takes cannot be compared.
pub(crate) fn is_other_test(before: &Entry, now: &Entry) -> bool {
    before.test_digest.as_ref().zip(now.test_digest.as_ref()).is_some_and(|(a, b)| a != b)
}

/// The two times, without any wait for a core. Sleep counts if both records know it.
pub(crate) fn seconds(before: &Entry, now: &Entry) -> (f64, f64) {
    let idle = before.idle_seconds.zip(now.idle_seconds).unwrap_or_default();
    (before.cpu_seconds + idle.0, now.cpu_seconds + idle.1)
}
