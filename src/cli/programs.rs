//! The flags that name programs and limit them, which are the same in every command.

use std::time::Duration;

use anyhow::Result;
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command};

use super::args::{duration, flag, size};
use super::console;
use crate::Solver;
use crate::judge::process::{Limits, Program};
use crate::judge::referee::Referee;

pub(super) const TIME_LIMIT: Duration = Duration::from_secs(2);

// A doc comment here would replace the command's own.
#[derive(clap::Args)]
pub(super) struct ProgramFlags {
    #[command(flatten)]
    requests: Requests,
    /// CPU time; a program that waits gets twice that and a second [default: 2s]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub time_limit: Option<Duration>,
    /// Resident memory [default: 1GiB]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    memory_limit: Option<u64>,
    /// The stack, such as a shell's 8MiB [default: nearly the memory limit]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    stack_limit: Option<u64>,
    /// Bytes of output [default: 64MiB, or more for a large test]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    output_limit: Option<u64>,
    /// Accept the right tokens in any white space
    #[arg(long)]
    pub ignore_space: bool,
}

impl ProgramFlags {
    /// The programs, built where they are sources. It says if their limits cannot be granted.
    pub fn programs(&self, solver: &Solver) -> Result<Vec<Program>> {
        self.limits().shortfalls().iter().for_each(console::note);
        Program::prepare(&self.requests.0, &solver.executor)
    }

    pub fn referee<'a>(&self, solver: &'a Solver) -> Referee<'a> {
        Referee::new(solver, self.ignore_space)
    }

    pub fn limits(&self) -> Limits {
        Limits {
            memory: self.memory_limit,
            stack: self.stack_limit,
            output: self.output_limit,
            ..Limits::new(self.time_limit.unwrap_or(TIME_LIMIT))
        }
    }

    /// The flags that would judge `program` in the same way again, under `limits`.
    pub fn to_flags(&self, program: &Program, limits: Limits) -> impl Iterator<Item = String> {
        let time =
            (limits.cpu != TIME_LIMIT).then(|| format!("{}ms", limits.cpu.as_millis().max(1)));
        let flags = [
            flag("run", Some(&program.spec)),
            flag("time-limit", time),
            flag("memory-limit", limits.memory),
            flag("stack-limit", limits.stack),
            flag("output-limit", limits.output),
            self.ignore_space.then(|| "--ignore-space".into()),
        ];
        flags.into_iter().flatten()
    }
}

/// Each `--run` with the `--name` after it. The derive macro cannot pair two flags.
struct Requests(Vec<(String, Option<String>)>);

impl clap::Args for Requests {
    fn augment_args(command: Command) -> Command {
        let repeated = |name: &'static str| Arg::new(name).long(name).action(ArgAction::Append);
        command.args([
            repeated("run").value_name("PROGRAM").help(
                "A command, a source file (C, C++, Rust, Java, Python) or a folder of them; may be repeated",
            ),
            repeated("name").value_name("NAME").help("What to call the program of the last --run"),
        ])
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Requests {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let placed = |id| {
            let values = matches.get_many::<String>(id).into_iter().flatten().cloned();
            Vec::from_iter(matches.indices_of(id).into_iter().flatten().zip(values))
        };
        let runs = placed("run");
        let mut requests = Vec::from_iter(runs.iter().map(|(_, spec)| (spec.clone(), None)));
        for (place, name) in placed("name") {
            match requests[..runs.partition_point(|(run, _)| *run < place)].last_mut() {
                Some((_, slot @ None)) => *slot = Some(name),
                _ => {
                    let message = "each --name must follow a --run of its own";
                    return Err(clap::Error::raw(ErrorKind::ArgumentConflict, message));
                }
            }
        }
        Ok(Self(requests))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|requests| *self = requests)
    }
}
