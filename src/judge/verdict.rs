//! What a run can earn.

use std::fmt;

use serde::{Deserialize, Serialize};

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
    #[serde(rename = "CE")]
    CompileError,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A verdict other than AC, and why. All its text is safe to show on a terminal.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Failure {
    pub verdict: Verdict,
    /// The cause, in one line.
    pub reason: String,
    /// Lines to show under the reason: the two ends of standard error, and hints.
    pub details: Vec<String>,
    /// The first case with a wrong answer, from 0, where that is known.
    pub case: Option<u64>,
}

impl Failure {
    pub fn new(verdict: Verdict, reason: String) -> Self {
        Self { verdict, reason, details: Vec::new(), case: None }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.verdict, self.reason)
    }
}
