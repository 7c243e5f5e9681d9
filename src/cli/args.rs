//! Flags and value syntaxes that several commands share.

use std::hash::{BuildHasher, RandomState};
use std::num::NonZero;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use clap::builder::PossibleValue;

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
        Options {
            problem: self.problem,
            threads: self.threads,
            simd: self.simd,
            ..Options::default()
        }
    }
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

/// `N`, or `A-B` with both ends included.
pub(super) fn range(text: &str) -> Result<RangeInclusive<usize>, String> {
    let (least, most) = text.split_once('-').or(text.split_once("..")).unwrap_or((text, text));
    match (least.parse(), most.parse()) {
        (Ok(least), Ok(most)) => Ok(least..=most),
        _ => Err("expected a number, or a range such as 3-15".into()),
    }
}
