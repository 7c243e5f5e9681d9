//! What the command says: results on standard output; errors, notes and progress on standard error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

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
        let line = fault.line.to_string();
        let (margin, indent) = (" ".repeat(line.len()), " ".repeat(fault.excerpt_column));
        tell(format_args!(" {line} | {}\n {margin} | {indent}{BAD}^{BAD:#}", fault.excerpt));
    }
}

/// A bar that appears on a terminal once a run has turned out to be long.
pub(super) struct Progress(Option<ProgressBar>);

impl Progress {
    /// `is_wanted` should be false while results scroll past on the same terminal.
    pub fn bytes(total: Option<u64>, is_wanted: bool) -> Self {
        let template = match total {
            Some(_) => "{wide_bar} {decimal_bytes} of {decimal_total_bytes}, {eta} left",
            None => "{spinner} {decimal_bytes}, {decimal_bytes_per_sec}",
        };
        if is_wanted { Self::new(total, template) } else { Self(None) }
    }

    pub fn items(total: Option<u64>) -> Self {
        match total {
            Some(_) => Self::new(total, "{wide_bar} {human_pos} of {human_len}, {eta} left"),
            None => Self::new(total, "{spinner} {human_pos} cases, {elapsed}"),
        }
    }

    fn new(total: Option<u64>, template: &str) -> Self {
        Self(io::stderr().is_terminal().then(|| {
            let style =
                ProgressStyle::with_template(template).expect("the template is well formed");
            ProgressBar::with_draw_target(total, ProgressDrawTarget::hidden()).with_style(style)
        }))
    }

    pub fn advance(&self, amount: u64) {
        self.bar().inspect(|bar| bar.inc(amount));
    }

    pub fn set(&self, done: u64) {
        self.bar().inspect(|bar| bar.set_position(done));
    }

    fn bar(&self) -> Option<&ProgressBar> {
        let bar = self.0.as_ref()?;
        if bar.is_hidden() && bar.elapsed() > Duration::from_millis(500) {
            bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        Some(bar)
    }
}
