//! `glyphmill check`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::args::{Protocol, SolverFlags, is_standard, open};
use super::console::{self, BAD, GOOD};
use super::output::Output;
use crate::Solver;
use crate::judge::check::{Text, check};
use crate::judge::{Failure, Verdict};

#[derive(clap::Args)]
#[command(
    after_help = "With `--protocol kattis` the call is `INPUT ANSWER FEEDBACK_DIR < OUTPUT`.\n\nExample:\n  ./solution < big.in | glyphmill check big.in -"
)]
pub(super) struct Args {
    /// The problem's input; `-` is standard input, here and below
    input: PathBuf,
    /// What the program printed
    output: PathBuf,
    /// The right output [default: solved from the input]
    #[arg(required_if_eq("protocol", "kattis"))]
    answer: Option<PathBuf>,
    /// Be this system's output validator [default: exit 0 accepted, 1 not]
    #[arg(long)]
    protocol: Option<Protocol>,
    #[command(flatten)]
    solver: SolverFlags,
}

pub(super) fn run(args: Args) -> Result<u8> {
    match args.protocol {
        None => {
            let failure = judge(&args, &args.output, args.answer.as_deref())?;
            match &failure {
                Some(Failure { verdict, reason }) => {
                    console::say(format_args!("{BAD}{verdict}{BAD:#}: {reason}"))?
                }
                None => console::say(format_args!("{GOOD}{}{GOOD:#}", Verdict::Accepted))?,
            }
            Ok(failure.is_some().into())
        }
        Some(Protocol::Kattis) => {
            let (answer, folder) =
                (&args.output, args.answer.as_ref().context("the feedback folder is missing")?);
            let failure = judge(&args, Path::new("-"), Some(answer))?;
            Output::save(
                &folder.join("judgemessage.txt"),
                format!("{}\n", summary(&failure)).as_bytes(),
            )?;
            Ok(if failure.is_none() { 42 } else { 43 })
        }
        Some(Protocol::Testlib) => {
            // Here exit status 2 is a verdict, so faults get 3.
            let Ok(failure) = judge(&args, &args.output, args.answer.as_deref())
                .map_err(|fault| console::fault("error", &fault))
            else {
                return Ok(3);
            };
            console::tell(summary(&failure));
            Ok(failure
                .map_or(0, |failure| if failure.verdict == Verdict::Presentation { 2 } else { 1 }))
        }
    }
}

pub(super) fn summary(failure: &Option<Failure>) -> String {
    failure.as_ref().map_or(Verdict::Accepted.to_string(), Failure::to_string)
}

fn judge(args: &Args, output: &Path, answer: Option<&Path>) -> Result<Option<Failure>> {
    let paths = [Some(args.input.as_path()), Some(output), answer];
    ensure!(
        paths.into_iter().flatten().filter(|path| is_standard(path)).count() <= 1,
        "only one file can be standard input"
    );
    let (input, mut output, mut answer) =
        (open(&args.input)?, open(output)?, answer.map(open).transpose()?);
    // A judging system hands over what a program wrote; a person may have saved or packed it.
    let output =
        if args.protocol.is_some() { Text::raw(&mut output)? } else { Text::decoded(&mut output)? };
    let answer = answer.as_mut().map(Text::decoded).transpose()?;
    Ok(check(&Solver::new(args.solver.options())?, || Ok(input), output, answer)?)
}
