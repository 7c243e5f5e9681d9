//! What the command says: results on standard output; errors, notes and progress on standard error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::Error;
use crate::report::DOUBT;
pub(super) use crate::report::{BAD, GOOD};
use crate::text::printable;

/// Prints a line of a report. A closed pipe is no fault, and leaves the exit status to the verdict.
pub(super) fn say(line: impl Display) -> Result<(), Error> {
    match anstream::stdout().write_all(format!("{line}\n").as_bytes()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(Error::Write(cause)),
        _ => Ok(()),
    }
}

/// Prints to standard error, where a failure has nowhere to be reported.
pub(super) fn tell(line: impl Display) {
    let _ = anstream::stderr().write_all(format!("{line}\n").as_bytes());
}

pub(super) fn note(text: impl Display) {
    tell(format_args!("{DOUBT}note{DOUBT:#}: {}", printable(&text.to_string())));
}

/// Says what takes the time, to someone who is watching.
pub(super) fn status(text: impl Display) {
    if io::stderr().is_terminal() {
        tell(text);
    }
}

/// Prints a fault after `label`, with the offending text if it lies in an input.
pub(super) fn fault(label: &str, fault: &anyhow::Error) {
    tell(format_args!("{BAD}{label}{BAD:#}: {}", printable(&format!("{fault:#}"))));
    if let Some(Error::Input(fault)) = fault.downcast_ref()
        && !fault.excerpt.is_empty()
    {
        let (line, column) = (fault.line.to_string(), fault.excerpt_column);
        tell(format_args!(
            " {line} | {}\n {:width$} | {:column$}{BAD}^{BAD:#}",
            fault.excerpt,
            "",
            "",
            width = line.len()
        ));
    }
}

/// A bar that appears on a terminal once a run has turned out to be long.
pub(super) struct Progress {
    /// `None` where no bar is wanted.
    started: Option<Instant>,
    total: Option<u64>,
    counts_bytes: bool,
    done: u64,
    bar: Option<ProgressBar>,
}

impl Progress {
    /// `is_wanted` should be false while results scroll past on the same terminal.
    pub fn bytes(total: Option<u64>, is_wanted: bool) -> Self {
        let started = (is_wanted && io::stderr().is_terminal()).then(Instant::now);
        Self { started, total, counts_bytes: true, done: 0, bar: None }
    }

    pub fn items(total: Option<u64>) -> Self {
        let mut progress = Self::bytes(total, true);
        progress.counts_bytes = false;
        progress
    }

    pub fn advance(&mut self, amount: usize) {
        self.done += amount as u64;
        if self.started.is_some_and(|started| started.elapsed() > Duration::from_millis(500)) {
            let template = match (self.counts_bytes, self.total) {
                (true, Some(_)) => {
                    "{wide_bar} {decimal_bytes} of {decimal_total_bytes}, {eta} left"
                }
                (true, None) => "{spinner} {decimal_bytes}, {decimal_bytes_per_sec}",
                (false, Some(_)) => "{wide_bar} {human_pos} of {human_len}, {eta} left",
                (false, None) => "{spinner} {human_pos} cases, {elapsed}",
            };
            let style =
                || ProgressStyle::with_template(template).expect("the templates are well formed");
            let bar = self.bar.get_or_insert_with(|| {
                self.total.map_or_else(ProgressBar::no_length, ProgressBar::new).with_style(style())
            });
            bar.set_position(self.done);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}
