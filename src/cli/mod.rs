//! The command line: one file for each command.

mod args;
mod bench;
mod check;
mod console;
mod counterexample;
mod files;
mod generate;
mod manual;
mod output;
mod programs;
mod protocol;
mod report;
mod shape;
mod show;
mod shrink;
mod signals;
mod solve;
mod stress;
mod sweep;
mod validate;

use std::io;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use protocol::{Protocol, TESTLIB_FAULT};
pub use signals::exit_out_of_memory;

use crate::Error;

/// Solve, generate, validate and judge UVa 10010 (words) and UVa 1103 (glyphs)
#[derive(Parser)]
#[command(name = "glyphmill", version, max_term_width = 100)]
#[command(
    after_help = "Exit status: 0 fine, 1 the thing checked is wrong, 2 bad usage, bad input or an I/O fault.\n\nExample:\n  glyphmill gen glyphs-drawn --seed 1 | glyphmill solve"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

// Setting up only the chosen command shortens start-up.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Answer every case of the given files, in order
    Solve(solve::Args),
    /// Generate an input of any size, and its answers
    Gen(generate::Args),
    /// Check files against the judge rules, exact white space included
    Validate(validate::Args),
    /// Compare an output with the right answer, and explain the first difference
    Check(check::Args),
    /// Run programs on every test of a test set, and report their verdicts
    Sweep(sweep::Args),
    /// Run programs on generated cases until they fail, and shrink the failures
    Stress(stress::Args),
    /// Make an input that a program fails on as small and plain as it can be
    Shrink(shrink::Args),
    /// Draw a case with its answer: the words' paths, or the glyphs and their holes
    Show(show::Args),
    /// Time glyphmill, other programs and plain reading on the same input
    Bench(bench::Args),
    /// Merge, compare and convert the records that sweep, stress and bench save
    Report(report::Args),
    /// Print a completion script for a shell
    #[command(
        after_help = "Example:\n  glyphmill completions bash > ~/.local/share/bash-completion/completions/glyphmill"
    )]
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    #[command(after_help = "Example:\n  glyphmill man > ~/.local/share/man/man1/glyphmill.1")]
    Man,
    /// For `bench`: only read standard input
    #[command(hide = true)]
    Read(args::SolverFlags),
    /// For `bench`: do a fixed job, whose time shows how fast the machine is
    #[command(hide = true)]
    Yardstick { threads: u16 },
    /// For `sweep`, `stress` and `bench`: run programs on request
    #[command(hide = true)]
    Supervise,
}

/// For the fuzz target of `check`: the verdict and its reason, as the command prints them.
#[cfg(fuzzing)]
pub fn verdict(
    solver: &crate::Solver,
    input: crate::Input<'_>,
    mut output: crate::Input<'_>,
    mut answer: Option<crate::Input<'_>>,
) -> Result<String, Error> {
    use crate::judge::check::Text;
    let answer = answer.as_mut().map(|it| Text::of(it, false)).transpose()?;
    crate::judge::check::check(solver, || Ok(input), Text::of(&mut output, false)?, answer)
        .map(|checked| check::summary(&checked.verdict(false)))
}

/// The error is the exit status, after help or a complaint has been printed.
fn parse(mut arguments: Vec<std::ffi::OsString>) -> Result<Cli, u8> {
    let protocol = Protocol::named_in(&arguments);
    if let Some(protocol) = protocol {
        arguments = protocol.adapt(arguments, Cli::command());
    }
    Cli::try_parse_from(arguments).map_err(|complaint| {
        let _ = complaint.print();
        match complaint.exit_code() {
            2 if protocol == Some(Protocol::Testlib) => TESTLIB_FAULT,
            status => status as u8,
        }
    })
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let command = match parse(std::env::args_os().collect()) {
        Ok(cli) => cli.command,
        Err(status) => return status.into(),
    };
    // The supervisor handles signals itself, as it has children to end first.
    if !matches!(command, Command::Supervise) {
        signals::install();
    }
    let status = match command {
        Command::Solve(args) => solve::run(args),
        Command::Gen(args) => generate::run(args),
        Command::Validate(args) => validate::run(args),
        Command::Check(args) => check::run(args),
        Command::Sweep(args) => sweep::run(args),
        Command::Stress(args) => stress::run(args),
        Command::Shrink(args) => shrink::run(args),
        Command::Show(args) => show::run(args),
        Command::Bench(args) => bench::run(args),
        Command::Report(args) => report::run(args),
        Command::Completions { shell } => manual::completions(Cli::command(), shell),
        Command::Man => manual::man(Cli::command()),
        Command::Read(flags) => bench::read(&flags),
        Command::Yardstick { threads } => crate::judge::bench::yardstick::run(threads).map(|()| 0),
        Command::Supervise => crate::judge::process::supervisor::serve().map(|()| 0),
    };
    signals::end_if_interrupted();
    ExitCode::from(match status {
        Ok(status) => status,
        Err(fault) if is_closed_pipe(&fault) => 0,
        Err(fault) => {
            console::fault("error", &fault);
            2
        }
    })
}

fn is_closed_pipe(fault: &anyhow::Error) -> bool {
    matches!(fault.downcast_ref(), Some(Error::Write(cause)) if cause.kind() == io::ErrorKind::BrokenPipe)
}
