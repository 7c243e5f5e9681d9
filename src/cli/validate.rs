//! `glyphmill validate`

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::args::{SolverFlags, display_name, is_standard, open, or_stdin};
use super::console;
use super::files::{self, Listener};
use super::output::Output;
use super::protocol::{Protocol, TestlibFlags, note_ignored};
use crate::problem::Task;
use crate::text::plural;
use crate::{Error, Input, Solver, Summary};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  glyphmill validate tests/*.in")]
pub(super) struct Args {
    /// Plain, gzip or zstd files; `-` or none is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Exit as this system's input validators do [default: 0 valid, 1 not]
    #[arg(long)]
    protocol: Option<Protocol>,
    #[arg(long = "testOverviewLogFileName", hide = true, requires = "protocol")]
    overview: Option<PathBuf>,
    #[command(flatten)]
    testlib: TestlibFlags,
    #[command(flatten)]
    solver: SolverFlags,
}

pub(super) fn run(args: Args) -> Result<u8> {
    let (solver, mut verdicts) =
        (Solver::new(args.solver.options())?, Verdicts { all_valid: true });
    let Some(protocol) = args.protocol else {
        files::run(&solver, Task::Validate, &or_stdin(args.files), true, &mut verdicts)?;
        return Ok((!verdicts.all_valid).into());
    };
    // A judging system sends the input to standard input, and may pass any words as arguments.
    let mut files = args.files;
    if !files.iter().all(|file| is_standard(file) || file.is_file()) {
        note_ignored(&std::mem::take(&mut files));
    }
    for path in or_stdin(files) {
        verdicts.raw_file(&solver, &path)?;
    }
    // It would list the bounds that the input reaches, of which none are declared.
    args.overview.map(|path| Output::save(&path, b"")).transpose()?;
    Ok(match (protocol, verdicts.all_valid) {
        (Protocol::Kattis, true) => 42,
        (Protocol::Kattis, false) => 43,
        (Protocol::Testlib, true) => 0,
        (Protocol::Testlib, false) => 3,
    })
}

struct Verdicts {
    all_valid: bool,
}

impl Verdicts {
    /// A judging system hands solutions the file as it is, so a packed one is not valid.
    fn raw_file(&mut self, solver: &Solver, path: &Path) -> Result<()> {
        let mut input = open(path)?;
        let input_name = input.name.clone();
        let mut text = BufReader::new(input.text(false)?);
        if let Some(&first) = text.fill_buf()?.first().filter(|first| !first.is_ascii_digit()) {
            self.all_valid = false;
            let found = crate::judge::test_case::quote(&[first]);
            let breach =
                anyhow::anyhow!("{input_name}:1:1: expected a number in plain text, found {found}");
            console::fault("invalid", &breach);
            return Ok(());
        }
        Ok(self.outcome(path, solver.validate(Input::reader(text).named(input_name)))?)
    }
}

impl Listener for Verdicts {
    fn output(&mut self, _: &[u8]) -> Result<(), Error> {
        Ok(())
    }

    fn outcome(&mut self, path: &Path, outcome: Result<Summary, Error>) -> Result<(), Error> {
        match outcome {
            Ok(Summary { problem, cases, .. }) => {
                let (name, cases) = (display_name(path), plural(cases, "case"));
                console::say(format_args!("{name}: valid {problem} input, {cases}"))
            }
            Err(breach @ Error::Input(_)) => {
                self.all_valid = false;
                console::fault("invalid", &breach.into());
                Ok(())
            }
            Err(fault) => Err(fault),
        }
    }
}
