//! `glyphmill bench`

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::args::{self, SolverFlags, flag};
use super::console;
use super::output::Output;
use super::programs::ProgramFlags;
use super::report::{files_of, publish};
use super::shape::ShapeFlags;
use crate::generate::{Answers, Generator, Profile};
use crate::judge::bench::{
    self, Bench, Contender, OWN, Plan, READER, Setup, Shape, Source, Workload,
};
use crate::judge::interrupt;
use crate::judge::process::Program;
use crate::judge::test_set::answer_to;
use crate::report::{Format, Record, Report, bench_contents};
use crate::text::printable;
use crate::{Input, Options, Problem, SimdLevel, Solver};

const DEFAULT_WORKLOADS: [&str; 2] = ["words-max", "glyphs-max"];
const DEFAULT_SIZE: u64 = 200_000_000;
const THREADS: &str = "{threads}";

#[derive(clap::Args)]
#[command(
    after_help = "The shape flags take lists too.\n\nExample:\n  glyphmill bench words-max --run ./solution --json before.json\n  glyphmill bench glyphs-max --run './old -j {threads}' --run './new -j {threads}' --size 1MB,10MB --threads 1,2",
    mut_arg("time_limit", |arg| arg.help("CPU time for one run [default: 10m, or 10s where the size is chosen]")),
    mut_arg("memory_limit", |arg| arg.help("Resident memory [default: no limit]"))
)]
pub(super) struct Args {
    /// Profiles to generate, or input files [default: the baseline's, or words-max glyphs-max]
    #[arg(value_name = "PROFILE|FILE")]
    workloads: Vec<PathBuf>,
    /// Input sizes, such as 1MB,100MB [default: the baseline's, or 200MB and less for a slow program]
    #[arg(long, value_name = "LIST", value_parser = args::size, value_delimiter = ',')]
    size: Vec<u64>,
    /// Threads for glyphmill, and for {threads} in a command [default: one for each core]
    #[arg(long, short = 'j', value_name = "LIST", value_delimiter = ',')]
    threads: Vec<NonZero<usize>>,
    /// Feed the input through a pipe, instead of from a file
    #[arg(long)]
    pipe: bool,
    /// The seed of a generated input [default: the baseline's, or 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The most time to spend on each program and input; a precise result ends it sooner
    #[arg(long, value_parser = args::duration, default_value = "10s")]
    time: Duration,
    /// Time exactly this many runs instead
    #[arg(long, value_name = "N", conflicts_with = "time")]
    runs: Option<NonZero<usize>>,
    /// Save the record as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Compare with a saved record on the same inputs, and exit 1 if a program is slower
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    #[command(flatten)]
    programs: ProgramFlags,
    #[command(flatten)]
    shape: ShapeFlags,
    /// The problem [default: told from the first line]
    #[arg(long)]
    problem: Option<Problem>,
    /// Vector instructions for glyphmill [default: the best this CPU has]
    #[arg(long, value_name = "LEVEL")]
    simd: Option<SimdLevel>,
}

pub(super) fn run(args: Args) -> Result<u8> {
    let baseline = args.baseline.as_deref().map(Record::load).transpose()?;
    let before = match &baseline {
        Some(Record::Bench(record)) => Some(record),
        Some(other) => bail!("the baseline is a record of `{}`, not of `bench`", other.kind()),
        None => None,
    };
    let options = Options { problem: args.problem, simd: args.simd, ..Options::default() };
    for &threads in &args.threads {
        Solver::new(Options { threads: Some(threads), ..options })?;
    }
    let (solver, seed) =
        (Solver::new(options)?, args.seed.or(before.map(|it| it.setup.seed)).unwrap_or(1));
    let (cores, programs) = (solver.executor.threads(), args.programs.programs(&solver)?);
    let mut threads = Vec::from_iter(args.threads.iter().map(|count| count.get()));
    threads.sort();
    threads.dedup();
    if threads.is_empty() {
        threads.push(cores);
    }
    let plan = Plan {
        workloads: args.workloads(before, seed)?,
        contenders: args.contenders(&programs, &threads)?,
        sizes: args.size.clone(),
        picks_problem: args.workloads.is_empty(),
        limits: args.programs.limits(),
        time_limit: args.programs.time_limit,
        runs: args.runs,
        budget: args.time,
        yardstick: Program::own("yardstick", ["yardstick".into(), cores.to_string()])?,
        cores,
        baseline: before,
    };
    if let Some(before) = before {
        let is_generated = |it: &Workload| matches!(it.source, Source::Generated { .. });
        let has_same_seed = seed == before.setup.seed || !plan.workloads.iter().any(is_generated);
        let meets = has_same_seed && plan.meets_baseline();
        ensure!(meets, "nothing matches the baseline: {}", bench_contents(before));
    }
    let files = plan.workloads.iter().flat_map(|workload| match &workload.source {
        Source::File { input, answer } => [Some(input.clone()), answer.clone()],
        Source::Generated { .. } => [None, None],
    });
    let inputs =
        Vec::from_iter(files.flatten().chain(files_of(&programs)).chain(args.baseline.clone()));
    let json = Output::create_if(&args.json, &inputs)?;

    let simd = args.simd.or(SimdLevel::available().last()).unwrap_or(SimdLevel::Scalar).to_string();
    let setup = Setup { cpu: cpu_name(), simd, threads: threads[threads.len() - 1], seed };
    let mut bench = Bench::new(&plan, args.programs.referee(&solver), setup)?;
    super::signals::defer_interruption();
    let outcome = bench.run(|workload, size| {
        let size =
            size.map(|bytes| format!(" at {}", indicatif::DecimalBytes(bytes))).unwrap_or_default();
        console::status(format_args!("timing {}{size}", printable(&workload.name)));
    });
    let stop = match outcome {
        Err(stop) if bench.record.results.is_empty() || interrupt::check().is_ok() => {
            return Err(stop);
        }
        outcome => outcome.err(),
    };
    let record = Record::Bench(bench.record);
    let report = Report::new(&record, baseline.as_ref())?;
    publish(&report, [(json, Format::Json)], true)?;
    stop.map_or_else(|| report.status(), Err)
}

impl Args {
    fn workloads(&self, baseline: Option<&bench::Record>, seed: u64) -> Result<Vec<Workload>> {
        let mut names = match baseline {
            _ if !self.workloads.is_empty() => self.workloads.clone(),
            Some(baseline) => {
                baseline.points().map(|point| PathBuf::from(&point.workload)).collect()
            }
            None => DEFAULT_WORKLOADS.map(PathBuf::from).into(),
        };
        let mut seen = std::collections::HashSet::new();
        names.retain(|name| seen.insert(name.clone()));
        let mut workloads = Vec::new();
        for name in &names {
            let Some(profile) = name.to_str().and_then(Profile::named) else {
                workloads.push(self.file(name)?);
                continue;
            };
            for (shape, overrides) in self.shape.scan() {
                let generator =
                    Generator::new(profile, seed, &overrides)?.answers(Answers::Audited);
                let is_one_giant = !profile.is_legal() && shape.is_empty();
                let is_default_size = !is_one_giant && self.size.is_empty();
                let cases =
                    if is_default_size { generator.cases_for_size(DEFAULT_SIZE) } else { 1 };
                workloads.push(Workload {
                    name: profile.name.into(),
                    has_small_cases: profile.is_legal() && shape.is_empty(),
                    shape,
                    source: Source::Generated { generator, cases },
                });
            }
        }
        Ok(workloads)
    }

    fn file(&self, path: &Path) -> Result<Workload> {
        let name = path.to_string_lossy().into_owned();
        let (is_file, has_shape) = (path.is_file(), !self.shape.scan()[0].0.is_empty());
        ensure!(is_file, "{name} is neither a profile (see `glyphmill gen --list`) nor a file");
        ensure!(!has_shape, "{name} is a file, so its shape cannot be changed");
        let source = Source::File { input: path.into(), answer: answer_to(path) };
        Ok(Workload { name, shape: Shape::new(), source, has_small_cases: false })
    }

    /// Glyphmill, just reading and the user's programs, each with every number of threads if it takes one.
    fn contenders(&self, programs: &[Program], threads: &[usize]) -> Result<Vec<Contender>> {
        if let Some(program) = programs.iter().find(|it| [OWN, READER].contains(&&it.name[..])) {
            bail!("every benchmark has a row named {}; give yours another --name", program.name);
        }
        let flags = [
            flag("threads", Some(THREADS)),
            flag("problem", self.problem),
            flag("simd", self.simd),
        ];
        let own = |name, command: &str| {
            Program::own(name, [command.into()].into_iter().chain(flags.iter().flatten().cloned()))
        };
        let own = [own(OWN, "solve")?, own(READER, "read")?].map(|program| (program, true));
        let users =
            programs.iter().map(|program| (program.clone(), program.spec.contains(THREADS)));
        let mut contenders = Vec::new();
        for (mut program, takes_threads) in own.into_iter().chain(users) {
            program.pipes_input = self.pipe;
            match takes_threads {
                true => contenders.extend(threads.iter().map(|&count| Contender {
                    program: program.filled(THREADS, &count.to_string()),
                    threads: Some(count),
                })),
                false => contenders.push(Contender { program, threads: None }),
            }
        }
        Ok(contenders)
    }
}

/// The hidden `read` command: all that `solve` does to get at the bytes, and nothing more.
pub(super) fn read(flags: &SolverFlags) -> Result<u8> {
    let solver = Solver::new(flags.options())?;
    console::say(crate::batch::checksum(&solver.executor, Input::stdin()?)?)?;
    Ok(0)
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
