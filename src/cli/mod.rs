//! The command line: one file for each command.

mod args;
mod files;
mod generate;
mod output;
mod report;
mod signals;
mod solve;
mod validate;

use std::io;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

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

#[derive(Subcommand)]
enum Command {
    Solve(solve::Args),
    Gen(generate::Args),
    Validate(validate::Args),
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let command = Cli::parse().command;
    signals::install();
    let status = match command {
        Command::Solve(args) => solve::run(args),
        Command::Gen(args) => generate::run(args),
        Command::Validate(args) => validate::run(args),
    };
    ExitCode::from(status.unwrap_or_else(|fault| match fault.downcast_ref() {
        Some(Error::Write(cause)) if cause.kind() == io::ErrorKind::BrokenPipe => 0,
        _ => {
            report::fault("error", &fault);
            2
        }
    }))
}
