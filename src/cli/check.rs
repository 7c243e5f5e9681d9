//! `glyphmill check`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::args::{SolverFlags, is_standard, open};
use super::console::{self, BAD, GOOD};
use super::output::Output;
use super::protocol::{Protocol, TESTLIB_FAULT, TestlibFlags};
use crate::Solver;
use crate::judge::check::{Text, check};
use crate::judge::{Failure, Verdict};

#[derive(clap::Args)]
#[command(
    after_help = "With `--protocol kattis` the call is `INPUT ANSWER FEEDBACK_DIR [ARGUMENT]... < OUTPUT`, and with `--protocol testlib` it is `INPUT OUTPUT ANSWER [REPORT [-appes]]`.\n\nExample:\n  ./solution < big.in | glyphmill check big.in -"
)]
pub(super) struct Args {
    /// The problem's input; `-` is standard input, here and below
    input: PathBuf,
    /// What the program printed
    output: PathBuf,
    /// The right output [default: solved from the input]
    #[arg(required_if_eq("protocol", "kattis"))]
    answer: Option<PathBuf>,
    #[arg(hide = true)]
    rest: Vec<PathBuf>,
    /// Accept the right tokens in any white space
    #[arg(long)]
    ignore_space: bool,
    /// Be this system's output validator [default: exit 0 accepted, 1 not]
    #[arg(long)]
    protocol: Option<Protocol>,
    #[arg(long, hide = true, requires = "rest")]
    appes: bool,
    #[command(flatten)]
    testlib: TestlibFlags,
    #[command(flatten)]
    solver: SolverFlags,
}

pub(super) fn run(args: Args) -> Result<u8> {
    match args.protocol {
        None => {
            ensure!(args.rest.is_empty(), "`check` takes at most three files");
            let failure = judge(&args, &args.output, args.answer.as_deref())?;
            match &failure {
                Some(Failure { verdict, reason, .. }) => {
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
            let message = format!("{}\n", summary(&failure));
            Output::save(&folder.join("judgemessage.txt"), message.as_bytes())?;
            Ok(if failure.is_none() { 42 } else { 43 })
        }
        Some(Protocol::Testlib) => Ok(testlib(&args).unwrap_or_else(|fault| {
            console::fault("error", &fault);
            let _ = save_report(&args, "fail", &format!("{fault:#}"));
            TESTLIB_FAULT
        })),
    }
}

fn testlib(args: &Args) -> Result<u8> {
    if let [_, extra, ..] = &args.rest[..] {
        bail!("unexpected argument {}", extra.display());
    }
    let failure = if is_standard(&args.output) || args.output.try_exists()? {
        judge(args, &args.output, args.answer.as_deref())?
    } else {
        Some(Failure::new(Verdict::Presentation, "there is no output file".into()))
    };
    let (status, outcome) = match failure.as_ref().map(|failure| failure.verdict) {
        None => (0, "accepted"),
        Some(Verdict::Presentation) => (2, "presentation-error"),
        Some(_) => (1, "wrong-answer"),
    };
    console::tell(summary(&failure));
    save_report(args, outcome, &summary(&failure))?;
    Ok(status)
}

/// testlib's report file, if one is asked for: the message alone, or XML with `-appes`.
fn save_report(args: &Args, outcome: &str, message: &str) -> Result<()> {
    let [path] = &args.rest[..] else { return Ok(()) };
    let mut text = crate::text::visible(message.as_bytes());
    if args.appes {
        let escaped = crate::draw::svg::escape(&text);
        text = format!(
            "<?xml version=\"1.0\" encoding=\"utf-8\"?><result outcome = \"{outcome}\">{escaped}</result>"
        );
    }
    Output::save(path, (text + "\n").as_bytes())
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
    let output = Text::of(&mut output, args.protocol.is_none())?;
    let answer = answer.as_mut().map(|it| Text::of(it, true)).transpose()?;
    let checked = check(&Solver::new(args.solver.options())?, || Ok(input), output, answer)?;
    checked.notes.iter().for_each(console::note);
    Ok(checked.verdict(args.ignore_space))
}
