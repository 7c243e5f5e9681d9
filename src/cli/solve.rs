//! `glyphmill solve`

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::args::{SolverFlags, display_name, or_stdin};
use super::console;
use super::files::{self, Listener};
use super::output::Output;
use crate::problem::Task;
use crate::{Absent, Error, Format, Solver, Summary};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  glyphmill solve huge.in.zst -o huge.out")]
pub(super) struct Args {
    /// Plain, gzip or zstd files; `-` or none is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Write here, replacing the file only on success
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The form of the answers
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// What text output says of a word that does not occur
    #[arg(long, value_enum, default_value_t)]
    absent: Absent,
    #[command(flatten)]
    solver: SolverFlags,
}

pub(super) fn run(args: Args) -> Result<u8> {
    let solver = Solver::new(args.solver.options())?;
    let paths = or_stdin(args.files);
    let mut output = Output::create(args.output.as_deref().unwrap_or("-".as_ref()), &paths)?;
    output.set_threads(args.solver.threads)?;
    let task = Task::Solve(args.format, args.absent);
    files::run(&solver, task, &paths, !output.is_terminal(), &mut output)?;
    output.finish()?;
    Ok(0)
}

impl Listener for Output {
    fn output(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.write_all(bytes).map_err(Error::Write)
    }

    fn outcome(&mut self, path: &Path, outcome: Result<Summary, Error>) -> Result<(), Error> {
        for note in outcome?.notes {
            console::note(format_args!("{}: {note}", display_name(path)));
        }
        Ok(())
    }
}
