//! What `stress` and `shrink` do with a failure: shrink it, save it and show it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

use super::args;
use super::console::{self, BAD, Progress};
use super::programs::ProgramFlags;
use crate::draw::terminal::Terminal;
use crate::judge::case_list::Size;
use crate::judge::process::Limits;
use crate::judge::shrink::{Ending, Rate, Shrunk, shrink};
use crate::judge::stress::Counterexample;
use crate::judge::trial::{Finding, Trial};
use crate::judge::{Failure, Verdict, corpus};
use crate::text::{plural, printable, visible};

/// Larger inputs are only saved, not printed.
const LONGEST_PRINTED: u64 = 400;
/// Nor are larger ones drawn.
const LARGEST_DRAWN: Size = Size { cases: 3, bytes: 1000 };

#[derive(clap::Args)]
pub(super) struct ShrinkFlags {
    /// How long to go on shrinking a failure
    #[arg(long, value_name = "TIME", value_parser = args::duration, default_value = "60s")]
    shrink_time: Duration,
    /// Where to save a failure, beside any earlier ones [default: a new folder failure-...]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
}

/// A shrunk failure, and the file that holds it.
pub(super) struct Saved<'a> {
    pub shrunk: Shrunk<'a>,
    pub path: PathBuf,
}

impl ShrinkFlags {
    pub fn shrink_and_save<'a>(
        &self,
        trial: &Trial<'a>,
        finding: Finding<'a>,
        folder: &Path,
    ) -> Result<Saved<'a>> {
        let whole = finding.cases.bytes();
        let progress = Progress::bytes(Some(whole), true);
        let report = |left: u64| progress.set(whole.saturating_sub(left));
        let shrunk = shrink(trial, finding, self.shrink_time, &report)?;
        let path = corpus::save(folder, corpus::MINIMAL, &shrunk.finding, trial.referee.solver)?;
        Ok(Saved { shrunk, path })
    }
}

impl Saved<'_> {
    pub fn record(&self) -> Counterexample {
        let Shrunk { finding, rate, needs, ending } = &self.shrunk;
        let Size { cases, bytes } = finding.cases.size();
        let path = self.path.to_string_lossy().into();
        Counterexample { path, cases, bytes, rate: *rate, shrinking: *ending, needs: needs.clone() }
    }

    /// The reason comes first, so that no drawing can push it off the screen.
    pub fn show(&self, trial: &Trial<'_>, flags: &ProgramFlags) -> Result<()> {
        let Shrunk { finding, rate, needs, ending } = &self.shrunk;
        let size @ Size { cases, bytes } = finding.cases.size();
        let mut lines = vec![format!("\n{}", describe(&finding.failure))];
        if finding.errors.is_some() {
            let path = printable(&self.path.with_extension("err").to_string_lossy());
            lines.push(format!("  all of standard error is in {path}"));
        }
        lines.push(format!("\nsmallest input found ({size})"));
        lines.extend(
            needs.iter().cloned().chain(doubts(*rate, *ending)).map(|it| format!("  {it}")),
        );
        if bytes <= LONGEST_PRINTED {
            let mut text = b"\n".to_vec();
            finding.cases.write(&mut text)?;
            lines.extend(text.trim_ascii_end().split(|&byte| byte == b'\n').map(visible));
        }
        if cases <= LARGEST_DRAWN.cases && bytes <= LARGEST_DRAWN.bytes {
            let terminal = Terminal::stdout();
            for case in finding.cases.cases()? {
                let picture = case.picture(trial.referee.solver, terminal.room());
                lines.push(format!("\n{}", terminal.render(&picture)));
            }
        }
        let command = |name: &str, more: Option<String>| {
            // The `./` keeps a name that starts with a dash from being read as a flag.
            let path = Path::new(".").join(&self.path);
            let start = ["glyphmill", name, &path.to_string_lossy()].map(String::from);
            let flags = flags.to_flags(trial.program, self.replay_limits(trial)).chain(more);
            printable(&shell_words::join(start.into_iter().chain(flags)))
        };
        if *ending != Ending::Finished {
            let out = args::flag("out", self.path.parent().map(Path::display));
            lines.push(format!("\ngo on shrinking with:\n  {}", command("shrink", out)));
        }
        lines.push(format!("\nreplay with:\n  {}", command("sweep", None)));
        Ok(console::say(lines.join("\n"))?)
    }

    /// `sweep` has one limit for a whole file, which must not hide the failure behind another.
    fn replay_limits(&self, trial: &Trial<'_>) -> Limits {
        let Finding { cases, failure, time, limits, .. } = &self.shrunk.finding;
        let mut replay = trial.limits.with_room_for(cases.size());
        if failure.verdict != Verdict::TimeLimit && *time > replay.cpu / 2 {
            replay.cpu = Duration::from_secs(time.as_secs().saturating_add(1).saturating_mul(4))
                .min(limits.cpu)
                .max(replay.cpu);
        }
        replay
    }
}

pub(super) fn describe(Failure { verdict, reason, details, .. }: &Failure) -> String {
    let details = String::from_iter(details.iter().map(|line| format!("\n  {line}")));
    format!("{BAD}{verdict}{BAD:#}: {reason}{details}")
}

/// What is uncertain about a counterexample.
pub(super) fn doubts(Rate { failed, runs }: Rate, ending: Ending) -> impl Iterator<Item = String> {
    let rate = match failed {
        _ if failed == runs => None,
        0 => Some(format!("failed once, but in none of {} since", plural(runs.into(), "run"))),
        _ => Some(format!("fails {failed} of {runs} runs")),
    };
    let ending = match ending {
        Ending::Finished => None,
        Ending::OutOfTime => Some("shrinking ran out of time".into()),
        Ending::Interrupted => {
            Some("shrinking was interrupted, and this input was not run again".into())
        }
    };
    rate.into_iter().chain(ending)
}
