//! `glyphmill report`, and how every command that makes a record ends.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::console;
use super::output::Output;
use crate::judge::process::Program;
use crate::judge::sweep::named_files;
use crate::report::{Format, Record, Report};

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  glyphmill report part-*.json --baseline last.json -o summary.md"
)]
pub(super) struct Args {
    /// What --json saved: one record, or all shards of one run
    #[arg(value_name = "RECORD", required = true)]
    records: Vec<PathBuf>,
    /// Compare with an earlier record, and exit 1 only on a regression
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// [default: told from the extension of the output, or else text]
    #[arg(long)]
    format: Option<Format>,
    /// Write to this file instead of standard output; may be repeated
    #[arg(long, short, value_name = "FILE", default_value = "-", hide_default_value = true)]
    output: Vec<PathBuf>,
}

pub(super) fn run(args: Args) -> Result<u8> {
    let record = Record::load_merged(&args.records)?;
    let baseline = args.baseline.as_deref().map(Record::load).transpose()?;
    let report = Report::new(&record, baseline.as_ref())?;
    let (inputs, mut is_shown) = (Vec::from_iter(args.records.iter().chain(&args.baseline)), false);
    for path in &args.output {
        let output = Output::create(path, &inputs)?;
        match args.format.or(format_of(path)).unwrap_or(Format::Text) {
            Format::Text if output.is_stdout() => is_shown = true,
            format => publish(&report, [(Some(output), format)], false)?,
        }
    }
    match is_shown {
        true => publish(&report, [], true)?,
        false => report.document().notes.iter().for_each(console::note),
    }
    report.status()
}

fn format_of(path: &Path) -> Option<Format> {
    Some(match path.extension()?.to_str()? {
        "gz" | "zst" => return format_of(path.file_stem()?.as_ref()),
        "md" => Format::Markdown,
        "csv" => Format::Csv,
        "xml" => Format::Junit,
        "svg" => Format::Svg,
        "json" => Format::Json,
        _ => return None,
    })
}

/// Saves a report in each output that is open. If it `is_shown`, it is printed too, unless one of
/// them has taken standard output.
pub(super) fn publish<const N: usize>(
    report: &Report<'_>,
    outputs: [(Option<Output>, Format); N],
    is_shown: bool,
) -> Result<()> {
    let (mut saved, mut is_stdout_free) = (Ok(()), true);
    for (output, format) in outputs {
        let Some(output) = output else { continue };
        is_stdout_free &= !output.is_stdout();
        saved = saved.and(report.render(format).and_then(|bytes| output.finish_with(&bytes)));
    }
    // A long run's results are shown even if they could not be saved.
    if is_shown {
        let document = report.document();
        document.notes.iter().for_each(console::note);
        if is_stdout_free {
            console::say(document.text())?;
        }
    }
    // A closed pipe leaves the exit status to the verdict.
    saved.or_else(|fault| if super::is_closed_pipe(&fault) { Ok(()) } else { Err(fault) })
}

/// The files of programs, which no output may replace.
pub(super) fn files_of(programs: &[Program]) -> impl Iterator<Item = PathBuf> {
    programs.iter().flat_map(|program| [program.files(), named_files(program)]).flatten()
}
