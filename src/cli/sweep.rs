//! `glyphmill sweep`

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::console::{self, BAD, GOOD, Progress};
use super::output::Output;
use super::programs::ProgramFlags;
use crate::judge::process::Program;
use crate::judge::sweep::{Entry, sweep};
use crate::judge::{Shard, Verdict, test_set};
use crate::report::Table;
use crate::text::{plural, printable};
use crate::{Options, Solver};

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  glyphmill sweep tests --run ./fast --run 'python3 slow.py' --junit report.xml"
)]
pub(super) struct Args {
    /// Folders to search for tests, or input files
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Solve the inputs that have no answer file, instead of stopping
    #[arg(long)]
    compute_answers: bool,
    /// Save the results as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Save the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Run only part K of N of the tests
    #[arg(long, value_name = "K/N", default_value = "1/1")]
    shard: Shard,
    /// Programs to run at once [default: one for each core]
    #[arg(long, short = 'j', value_name = "N")]
    threads: Option<NonZero<usize>>,
    #[command(flatten)]
    programs: ProgramFlags,
}

pub(super) fn run(args: Args) -> Result<u8> {
    let all = test_set::find(&args.paths)?;
    ensure!(
        !all.is_empty(),
        "no tests found; an input is named NAME.in, or by a number as in Polygon"
    );
    if let [first, others @ ..] =
        &Vec::from_iter(all.iter().filter(|test| test.answer.is_none()))[..]
        && !args.compute_answers
    {
        let others = if others.is_empty() {
            String::new()
        } else {
            format!(" and {}", plural(others.len() as u64, "other test"))
        };
        bail!(
            "no answer (.ans, .out or .a) for {}{others}; add it, or pass --compute-answers",
            first.input.display()
        );
    }
    let tests = Vec::from_iter(args.shard.items().map_while(|index| all.get(index as usize)));
    let solver = Solver::new(Options { threads: args.threads, ..Options::default() })?;
    let mut programs = args.programs.programs(&solver)?;
    if programs.is_empty() {
        programs.push(Program::own("glyphmill", ["solve".into()])?);
    }
    let files = Vec::from_iter(
        all.iter().flat_map(|test| [Some(&test.input), test.answer.as_ref()]).flatten(),
    );
    let (json, junit) = Output::create_pair(args.json.as_deref(), args.junit.as_deref(), &files)?;

    let progress = Mutex::new(Progress::items(Some((tests.len() * programs.len()) as u64)));
    let report =
        sweep(&args.programs.referee(&solver), &programs, &tests, args.programs.limits(), || {
            progress.lock().iter_mut().for_each(|progress| progress.advance(1))
        })?;
    drop(progress);

    let by_program =
        Vec::from_iter((0..programs.len()).map(|index| {
            Vec::from_iter(report.results.iter().skip(index).step_by(programs.len()))
        }));
    if !json.iter().chain(&junit).any(Output::is_stdout) {
        console::say(table(&programs, &report.results))?;
        programs
            .iter()
            .zip(&by_program)
            .try_for_each(|(program, entries)| console::say(summary(program, entries)))?;
    }
    json.map(|json| json.finish_with((serde_json::to_string_pretty(&report)? + "\n").as_bytes()))
        .transpose()?;
    junit
        .map(|junit| junit.finish_with(junit_xml(&programs, &by_program)?.as_bytes()))
        .transpose()?;
    Ok(report.results.iter().any(|entry| entry.verdict != Verdict::Accepted).into())
}

fn table(programs: &[Program], results: &[Entry]) -> Table {
    let mut table = Table::new(
        usize::MAX,
        std::iter::once("test".into())
            .chain(programs.iter().map(|program| printable(&program.name))),
    );
    for row in results.chunks(programs.len()) {
        let cell = |entry: &Entry| {
            let style = if entry.verdict == Verdict::Accepted { GOOD } else { BAD };
            format!(
                "{style}{:3}{style:#} {:6.3} s {:6.1} MB",
                entry.verdict.to_string(),
                entry.cpu_seconds,
                entry.peak_bytes as f64 / 1e6
            )
        };
        table.push(std::iter::once(printable(&row[0].test)).chain(row.iter().map(cell)));
    }
    table
}

fn summary(program: &Program, entries: &[&Entry]) -> String {
    let failed = Vec::from_iter(entries.iter().filter(|entry| entry.verdict != Verdict::Accepted));
    let tally = format!(
        "\n{}: {} of {} accepted",
        printable(&program.name),
        entries.len() - failed.len(),
        entries.len()
    );
    match failed.first() {
        Some(Entry { test, verdict, reason: Some(reason), .. }) => {
            format!("{tally}\n  {}: {BAD}{verdict}{BAD:#}: {reason}", printable(test))
        }
        _ => tally,
    }
}

fn junit_xml(programs: &[Program], by_program: &[Vec<&Entry>]) -> Result<String> {
    let case = |entry: &&Entry| {
        let mut status = TestCaseStatus::success();
        if let Some(reason) = &entry.reason {
            status = TestCaseStatus::non_success(NonSuccessKind::Failure);
            status.set_type(entry.verdict.to_string()).set_message(reason);
        }
        let mut case = TestCase::new(printable(&entry.test), status);
        case.set_classname(printable(&entry.program))
            .set_time(Duration::from_secs_f64(entry.wall_seconds));
        case
    };
    let mut report = quick_junit::Report::new("glyphmill sweep");
    for (program, entries) in programs.iter().zip(by_program) {
        let mut suite = TestSuite::new(printable(&program.name));
        suite.add_test_cases(entries.iter().map(case));
        report.add_test_suite(suite);
    }
    Ok(report.to_string()?)
}
