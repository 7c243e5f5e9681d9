//! Flags and value syntaxes that several commands share.

use std::fmt::Display;
use std::hash::{BuildHasher, RandomState};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::generate::Profile;
use crate::judge::Limits;
use crate::text::printable;
use crate::{Error, Input, Options, Problem, SimdLevel};

#[derive(clap::Args)]
pub(super) struct SolverFlags {
    /// The problem [default: told from the first line]
    #[arg(long)]
    pub problem: Option<Problem>,
    /// Threads to use [default: one for each core]
    #[arg(long, short = 'j', value_name = "N")]
    pub threads: Option<NonZero<usize>>,
    /// Vector instructions to use [default: the best this CPU has]
    #[arg(long, value_name = "LEVEL")]
    pub simd: Option<SimdLevel>,
}

impl SolverFlags {
    pub fn options(&self) -> Options {
        Options {
            problem: self.problem,
            threads: self.threads,
            simd: self.simd,
            ..Options::default()
        }
    }

    /// The flags that were given, to pass on.
    pub fn to_flags(&self) -> impl Iterator<Item = String> {
        [flag("problem", self.problem), flag("threads", self.threads), flag("simd", self.simd)]
            .into_iter()
            .flatten()
    }
}

// What a program under test may use. A doc comment here would replace the command's own.
#[derive(clap::Args)]
pub(super) struct LimitFlags {
    /// CPU time; twice that and a second is the limit by the clock [default: 2s]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    time_limit: Option<Duration>,
    /// Resident memory, which the stack may nearly fill [default: 1GiB]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    memory_limit: Option<u64>,
    /// Bytes of output [default: 64MiB, or more for a large test]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    output_limit: Option<u64>,
}

impl LimitFlags {
    pub fn limits(&self) -> Limits {
        Limits::new(
            self.time_limit.unwrap_or(Duration::from_secs(2)),
            self.memory_limit.unwrap_or(1 << 30),
            self.output_limit,
        )
    }

    /// The flags that were given, to pass on.
    pub fn to_flags(&self) -> impl Iterator<Item = String> {
        let seconds = self.time_limit.map(|time| time.as_secs_f64());
        [
            flag("time-limit", seconds),
            flag("memory-limit", self.memory_limit),
            flag("output-limit", self.output_limit),
        ]
        .into_iter()
        .flatten()
    }
}

fn flag(name: &str, value: Option<impl Display>) -> Option<String> {
    value.map(|value| format!("--{name}={value}"))
}

impl ValueEnum for SimdLevel {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(self.name().into())
    }
}

impl ValueEnum for Profile {
    fn value_variants<'a>() -> &'a [Self] {
        Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(self.name.into())
    }
}

/// The exit codes and calling conventions of a judging system.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Protocol {
    /// Kattis and DOMjudge: 42 accepts, 43 rejects
    Kattis,
    /// testlib and Polygon: 0 accepts
    Testlib,
}

pub(super) fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub(super) fn display_name(path: &Path) -> String {
    if is_standard(path) { "<stdin>".into() } else { printable(&path.display().to_string()) }
}

pub(super) fn open(path: &Path) -> Result<Input<'static>, Error> {
    if is_standard(path) { Input::stdin() } else { Input::open(path) }
}

pub(super) fn or_stdin(files: Vec<PathBuf>) -> Vec<PathBuf> {
    if files.is_empty() { vec!["-".into()] } else { files }
}

/// Short enough to type again.
pub(super) fn fresh_seed() -> u64 {
    RandomState::new().hash_one(0) % 1_000_000_000
}

pub(super) fn size(text: &str) -> Result<u64, String> {
    parse_size::parse_size(text)
        .map_err(|cause| format!("{cause}; expected a size such as 500MB or 2GiB"))
}

/// Such as `500ms` or `2m`; a bare number is in seconds.
pub(super) fn duration(text: &str) -> Result<Duration, String> {
    match humantime::parse_duration(text)
        .or_else(|_| humantime::parse_duration(&format!("{text}s")))
    {
        Ok(time) if !time.is_zero() => Ok(time),
        _ => Err("expected a time above zero, such as 500ms, 2s or 10m".into()),
    }
}
