//! Flags and value syntaxes that several commands share.

use std::fmt::Display;
use std::hash::{BuildHasher, RandomState};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::ValueEnum;
use clap::builder::PossibleValue;
use humantime::parse_duration;

use crate::generate::Profile;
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
        let Self { problem, threads, simd } = *self;
        Options { problem, threads, simd, ..Options::default() }
    }
}

pub(super) fn flag(name: &str, value: Option<impl Display>) -> Option<String> {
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
    match parse_duration(text).or_else(|_| parse_duration(&format!("{text}s"))) {
        Ok(time) if !time.is_zero() => Ok(time),
        _ => Err("expected a time above zero, such as 500ms, 2s or 10m".into()),
    }
}
