//! The calling conventions of other judging systems.

use std::ffi::OsString;

use clap::{Command, ValueEnum};

use super::console;

/// In testlib, 2 is a verdict, and this is the judge's own fault.
pub(super) const TESTLIB_FAULT: u8 = 3;

/// The exit codes and calling conventions of a judging system.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Protocol {
    /// Kattis and DOMjudge: 42 accepts, 43 rejects
    Kattis,
    /// testlib and Polygon: 0 accepts
    Testlib,
}

// What Polygon passes. All tests keep the same rules, so the values are not used.
#[derive(clap::Args)]
pub(super) struct TestlibFlags {
    #[arg(long, hide = true, requires = "protocol", allow_hyphen_values = true)]
    testset: Option<OsString>,
    #[arg(long, hide = true, requires = "protocol", allow_hyphen_values = true)]
    group: Option<OsString>,
}

impl Protocol {
    /// The protocol that a command line asks for, even if the rest of it is wrong.
    pub fn named_in(arguments: &[OsString]) -> Option<Self> {
        let value = |(at, argument): (usize, &OsString)| match argument.to_str()? {
            "--protocol" => Self::from_str(arguments.get(at + 1)?.to_str()?, false).ok(),
            other => Self::from_str(other.strip_prefix("--protocol=")?, false).ok(),
        };
        arguments.iter().enumerate().find_map(value)
    }

    /// Makes a system's call fit our parser. A problem package may pass its validators any flags,
    /// so those that are not ours are dropped. Only testlib's checker is strict about them.
    pub fn adapt(self, mut arguments: Vec<OsString>, mut cli: Command) -> Vec<OsString> {
        cli.build();
        let Some(command) = arguments.get(1).and_then(|name| cli.find_subcommand(name)) else {
            return arguments;
        };
        if (self, command.get_name()) == (Self::Testlib, "check") {
            let is_appes = |argument: &&mut OsString| argument.eq_ignore_ascii_case("-appes");
            arguments.iter_mut().filter(is_appes).for_each(|argument| *argument = "--appes".into());
            return arguments;
        }
        let is_foreign = |argument: &mut OsString| {
            let text = argument.to_string_lossy();
            let name = text.split('=').next().unwrap_or_default();
            let is_short = |short| name.trim_end_matches(char::is_numeric) == format!("-{short}");
            let is_ours = |ours: &clap::Arg| {
                ours.get_long().is_some_and(|long| name.strip_prefix("--") == Some(long))
                    || ours.get_short().is_some_and(is_short)
            };
            text.starts_with('-')
                && !matches!(&*text, "-" | "--")
                && !command.get_arguments().any(is_ours)
        };
        note_ignored(&Vec::from_iter(arguments.extract_if(2.., is_foreign)));
        arguments
    }
}

pub(super) fn note_ignored(arguments: &[impl AsRef<std::ffi::OsStr>]) {
    if !arguments.is_empty() {
        let words = arguments.iter().map(|argument| argument.as_ref().to_string_lossy());
        console::note(format_args!("ignored: {}", shell_words::join(words)));
    }
}
