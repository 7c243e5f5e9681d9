//! `glyphmill shrink`

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};

use super::args::{display_name, is_standard, open};
use super::console::{self, BAD, GOOD};
use super::counterexample::{ShrinkFlags, describe};
use super::programs::ProgramFlags;
use super::signals;
use crate::judge::case_list::CaseList;
use crate::judge::corpus;
use crate::judge::process::Program;
use crate::judge::trial::Trial;
use crate::text::printable;
use crate::{Error, Options, Solver};

#[derive(clap::Args)]
#[command(
    after_help = "A --time-limit is for the whole file, as in `sweep`. Without one, each case has 2 s, as in `stress`.\n\nExample:\n  glyphmill shrink big.in --run ./solution"
)]
pub(super) struct Args {
    /// An input that the program fails on; `-` is standard input
    file: PathBuf,
    #[command(flatten)]
    programs: ProgramFlags,
    #[command(flatten)]
    shrinking: ShrinkFlags,
    /// Copies of the program to run at once [default: one for each core]
    #[arg(long, short = 'j', value_name = "N")]
    threads: Option<NonZero<usize>>,
}

pub(super) fn run(args: Args) -> Result<u8> {
    let solver = Solver::new(Options { threads: args.threads, ..Options::default() })?;
    let (programs, referee) = (args.programs.programs(&solver)?, args.programs.referee(&solver));
    ensure!(!programs.is_empty(), "name a program with --run");
    let cases = CaseList::read(&solver, open(&args.file)?)?;
    let stem =
        args.file.file_stem().filter(|_| !is_standard(&args.file)).unwrap_or("input".as_ref());
    let root =
        args.shrinking.out.clone().unwrap_or_else(|| format!("failure-{}", stem.display()).into());
    signals::defer_interruption();
    let mut has_failed = false;
    for (program, folder) in programs.iter().zip(corpus::folders(&root, &programs)) {
        if programs.len() > 1 {
            console::say(format_args!("\n== {}", printable(&program.name)))?;
        }
        let trial = Trial::new(&referee, program, args.programs.limits());
        has_failed |= shrink_for(&args, &trial, &cases, &folder)?;
    }
    Ok(has_failed.into())
}

/// Returns whether the program fails.
fn shrink_for<'a>(
    args: &Args,
    trial: &Trial<'a>,
    cases: &CaseList<'a>,
    folder: &Path,
) -> Result<bool> {
    if let Program { build_failure: Some(failure), .. } = trial.program {
        console::say(describe(failure))?;
        return Ok(true);
    }
    let outcome = match args.programs.time_limit {
        Some(_) => trial.run(cases, trial.limits.with_room_for(cases.size()))?,
        None => trial.judge_growing(cases)?,
    };
    let finding = match outcome {
        Err(finding) => finding,
        Ok(run) => return fails_as_written(args, trial, cases, run.cost()),
    };
    let (verdict, size) = (finding.failure.verdict, finding.cases.size());
    console::say(format_args!("{BAD}{verdict}{BAD:#} on {size}; shrinking"))?;
    let saved = args.shrinking.shrink_and_save(trial, *finding, folder)?;
    if let Err(Error::Input(breach)) = trial.referee.solver.validate(open(&saved.path)?) {
        console::note(format_args!("the input breaks the judge rules: {breach}"));
    }
    saved.show(trial, &args.programs)?;
    Ok(true)
}

/// The cases were run with a tidy start and end, and the file itself may have neither.
fn fails_as_written(
    args: &Args,
    trial: &Trial<'_>,
    cases: &CaseList<'_>,
    time: Duration,
) -> Result<bool> {
    let is_as_run = |file: std::fs::Metadata| !file.is_file() || file.len() == cases.bytes();
    if !is_standard(&args.file) && !is_as_run(args.file.metadata()?) {
        let limits = trial.limits.extended(8 * time).with_room_for(cases.size());
        let run = trial.referee.with_runner(|runner| {
            trial.referee.judge(runner, trial.program, (&args.file, None), limits)
        })?;
        if let Some(failure) = run.failure {
            console::say(describe(&failure))?;
            console::say(
                "The same cases passed with a tidy first line, end and blank lines, so they were not shrunk.",
            )?;
            return Ok(true);
        }
    }
    let name = display_name(&args.file);
    console::say(format_args!("{GOOD}passed{GOOD:#} {name}, so there is nothing to shrink"))?;
    Ok(false)
}
