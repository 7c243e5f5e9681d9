//! `glyphmill validate`

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::args::{Protocol, SolverFlags, display_name, or_stdin};
use super::console;
use super::files::{self, Listener};
use crate::problem::Task;
use crate::text::plural;
use crate::{Error, Solver, Summary};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  glyphmill validate tests/*.in")]
pub(super) struct Args {
    /// Plain, gzip or zstd files; `-` or none is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Exit as this system's input validators do [default: 0 valid, 1 not]
    #[arg(long)]
    protocol: Option<Protocol>,
    #[command(flatten)]
    solver: SolverFlags,
}

pub(super) fn run(args: Args) -> Result<u8> {
    let mut verdicts = Verdicts { all_valid: true };
    files::run(
        &Solver::new(args.solver.options())?,
        Task::Validate,
        &or_stdin(args.files),
        true,
        &mut verdicts,
    )?;
    let (valid, invalid) = match args.protocol {
        None => (0, 1),
        Some(Protocol::Kattis) => (42, 43),
        Some(Protocol::Testlib) => (0, 3),
    };
    Ok(if verdicts.all_valid { valid } else { invalid })
}

struct Verdicts {
    all_valid: bool,
}

impl Listener for Verdicts {
    fn output(&mut self, _: &[u8]) -> Result<(), Error> {
        Ok(())
    }

    fn outcome(&mut self, path: &Path, outcome: Result<Summary, Error>) -> Result<(), Error> {
        match outcome {
            Ok(Summary { problem, cases, .. }) => console::say(format_args!(
                "{}: valid {problem} input, {}",
                display_name(path),
                plural(cases, "case")
            )),
            Err(breach @ Error::Input(_)) => {
                self.all_valid = false;
                console::fault("invalid", &breach.into());
                Ok(())
            }
            Err(fault) => Err(fault),
        }
    }
}
