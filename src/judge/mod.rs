//! Runs other programs and judges what they print, for any problem.
//!
//! `runner` and `supervisor` are the one way to run a program, and `check` the one way to judge
//! output. `sweep`, `stress` and `bench` are built from the two.

pub(crate) mod bench;
pub(crate) mod check;
mod compare;
mod family;
mod limits;
mod problems;
pub(crate) mod runner;
pub(crate) mod scan;
mod shrink;
pub(crate) mod stress;
pub(crate) mod subject;
pub(crate) mod supervisor;
pub(crate) mod sweep;
pub(crate) mod test_set;

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

pub(crate) use limits::Limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Verdict {
    #[serde(rename = "AC")]
    Accepted,
    #[serde(rename = "WA")]
    WrongAnswer,
    /// The right tokens in the wrong white space.
    #[serde(rename = "PE")]
    Presentation,
    #[serde(rename = "TLE")]
    TimeLimit,
    #[serde(rename = "MLE")]
    MemoryLimit,
    #[serde(rename = "OLE")]
    OutputLimit,
    #[serde(rename = "RE")]
    RuntimeError,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A verdict other than AC, and why. The reason is printable ASCII.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Failure {
    pub verdict: Verdict,
    pub reason: String,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.verdict, self.reason)
    }
}

/// Part K of N of a campaign. Items are dealt out in turn, so the parts are disjoint and complete.
#[derive(Clone, Copy)]
pub(crate) struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    /// The numbers of this part's items, from 0.
    pub fn items(self) -> impl Iterator<Item = u64> {
        std::iter::successors(Some(self.index), move |item| item.checked_add(self.count))
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once('/').map(|(part, count)| (part.parse::<u32>(), count.parse::<u32>()))
        {
            Some((Ok(part @ 1..), Ok(count))) if part <= count => {
                Ok(Self { index: u64::from(part) - 1, count: count.into() })
            }
            _ => Err("expected K/N with K from 1 to N, such as 2/8"),
        }
    }
}
