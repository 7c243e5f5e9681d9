//! `glyphmill bench`

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::args::{self, SolverFlags};
use super::console::{self, BAD, GOOD};
use super::output::Output;
use super::programs::ProgramFlags;
use crate::generate::{Generator, Overrides, Profile};
use crate::judge::bench::{Bench, Disqualified, Record, Setup, Timing};
use crate::judge::process::{Limits, Program, Runner};
use crate::judge::test_set::answer_to;
use crate::report::Table;
use crate::text::{Count, printable};
use crate::{Input, SimdLevel, Solver};

const READER: &str = "(just reading)";

#[derive(clap::Args)]
#[command(after_help = "Example:\n  glyphmill bench words-max --run ./solution --json before.json")]
pub(super) struct Args {
    /// Profiles to generate, or input files
    #[arg(value_name = "PROFILE|FILE", default_values = ["words-max", "glyphs-max"])]
    workloads: Vec<PathBuf>,
    /// The size of a generated input
    #[arg(long, value_parser = args::size, default_value = "200MB")]
    size: u64,
    /// The seed of a generated input
    #[arg(long, value_name = "N", default_value = "1")]
    seed: u64,
    /// Timed runs of each program
    #[arg(long, value_name = "N", default_value = "5")]
    runs: NonZero<usize>,
    /// Save the record as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Compare with a saved record, and exit 1 on a slowdown beyond the noise
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    #[command(flatten)]
    programs: ProgramFlags,
    #[command(flatten)]
    solver: SolverFlags,
}

pub(super) fn run(args: Args) -> Result<u8> {
    let profile_of = |workload: &PathBuf| workload.to_str().and_then(Profile::named);
    for workload in args.workloads.iter().filter(|workload| profile_of(workload).is_none()) {
        ensure!(
            workload.is_file(),
            "{} is neither a profile (see `glyphmill gen --list`) nor a file",
            workload.display()
        );
    }
    let baseline = args.baseline.as_deref().map(Record::load).transpose()?;
    let json =
        args.json.as_deref().map(|path| Output::create(Some(path), &args.workloads)).transpose()?;
    let is_quiet = json.as_ref().is_some_and(Output::is_stdout);
    let say = |text: String| if is_quiet { Ok(()) } else { console::say(text) };
    let solver = Solver::new(args.solver.options())?;
    let simd =
        args.solver.simd.or(SimdLevel::available().last()).unwrap_or(SimdLevel::Scalar).to_string();
    let mut record = Record::new(Setup {
        cpu: cpu_name(),
        simd,
        threads: solver.executor.threads(),
        seed: args.seed,
    });
    say(describe(&record.setup))?;

    let own = |name, command: &str| {
        Program::own(name, std::iter::once(command.into()).chain(args.solver.to_flags()))
    };
    let mut bench = Bench {
        runner: Runner::start()?,
        referee: args.programs.referee(&solver),
        limits: Limits {
            memory: Some(u64::MAX),
            ..Limits::new(args.programs.time_limit.unwrap_or(Duration::from_secs(600)))
        },
        runs: args.runs,
        own: own("glyphmill", "solve")?,
        reader: own(READER, "read")?,
        peers: &args.programs.programs(&solver)?,
    };
    for workload in &args.workloads {
        let (input, answer) = match profile_of(workload) {
            Some(profile) => {
                console::status(format_args!("making {} and its answers", profile.name));
                let generator = Generator::new(profile, args.seed, &Overrides::default())?;
                let cases =
                    if profile.is_legal() { generator.cases_for_size(args.size) } else { 1 };
                let (input, answer) = bench
                    .stage(|input, answers| generator.write(0..cases, input, Some(answers)))?;
                (input, Some(answer))
            }
            None => (workload.clone(), answer_to(workload)),
        };
        let timings = match bench.measure(&workload.to_string_lossy(), &input, answer.as_deref()) {
            Err(wrong) if wrong.is::<Disqualified>() => {
                console::fault("error", &wrong);
                return Ok(1);
            }
            timings => timings?,
        };
        say(format!("\n{}", table(&timings)))?;
        record.results.extend(timings);
    }

    let comparison = baseline.map(|baseline| compare(&record, &baseline));
    if let Some(Ok((text, _))) = &comparison {
        say(text.clone())?;
    }
    json.map(|json| json.finish_with((serde_json::to_string_pretty(&record)? + "\n").as_bytes()))
        .transpose()?;
    Ok(comparison.transpose()?.is_some_and(|(_, is_slower)| is_slower).into())
}

/// The hidden `read` command: all that `solve` does to get at the bytes, and nothing more.
pub(super) fn read(flags: &SolverFlags) -> Result<u8> {
    console::say(crate::batch::checksum(
        &Solver::new(flags.options())?.executor,
        Input::stdin()?,
    )?)?;
    Ok(0)
}

fn describe(Setup { cpu, simd, threads, seed }: &Setup) -> String {
    printable(&format!(
        "{cpu}, {simd}, {}, seed {seed}",
        crate::text::plural(*threads as u64, "thread")
    ))
}

fn cpu_name() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let field = |name: &str| {
        info.lines()
            .find_map(|line| Some(line.strip_prefix(name)?.trim_start().strip_prefix(':')?.trim()))
    };
    let family =
        field("cpu family").map(|family| format!(" (family {family})")).unwrap_or_default();
    format!("{}{family}", field("model name").unwrap_or(std::env::consts::ARCH))
}

fn table(timings: &[Timing]) -> Table {
    let headings = [
        &timings[0].workload,
        "input MB",
        "median s",
        "spread",
        "MB/s",
        "cases/s",
        "peak MB",
        "time per byte",
    ];
    let mut table = Table::new(1, headings.map(printable));
    for timing in timings {
        table.push([
            printable(&timing.program),
            format!("{:.1}", timing.bytes as f64 / 1e6),
            format!("{:.4}", timing.median()),
            format!("{:.1}%", 100.0 * timing.spread()),
            format!("{:.1}", timing.bytes_per_second() / 1e6),
            Count((timing.cases as f64 / timing.median()).round() as u64).to_string(),
            format!("{:.1}", timing.peak_bytes as f64 / 1e6),
            format!("{:.2}x", timings[0].bytes_per_second() / timing.bytes_per_second()),
        ]);
    }
    table
}

/// The comparison as text, and whether anything is slower.
fn compare(record: &Record, baseline: &Record) -> Result<(String, bool)> {
    if record.setup != baseline.setup {
        console::note(format_args!("the baseline was measured with {}", describe(&baseline.setup)));
    }
    let (mut text, mut any_slower) = (String::new(), false);
    for now in record.results.iter().filter(|timing| timing.program != READER) {
        let name = printable(&format!("{} on {}", now.program, now.workload));
        let Some(before) = baseline
            .results
            .iter()
            .find(|timing| (&timing.workload, &timing.program) == (&now.workload, &now.program))
        else {
            console::note(format_args!("the baseline has no result for {name}"));
            continue;
        };
        let (change, noise) = now.change_since(before);
        any_slower |= change > noise;
        let (style, word) = if change > noise {
            (BAD, "slower")
        } else {
            (GOOD, if change < -noise { "faster" } else { "unchanged" })
        };
        text += &format!(
            "\n{name}: {style}{word}{style:#} ({:+.1}% time per byte, noise {:.1}%)",
            100.0 * change,
            100.0 * noise
        );
    }
    ensure!(!text.is_empty(), "the baseline has none of these workloads");
    Ok((text, any_slower))
}
