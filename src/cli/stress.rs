//! `glyphmill stress`

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use indicatif::DecimalBytes;

use super::args::{self, fresh_seed};
use super::console::{self, BAD, GOOD, Progress};
use super::counterexample::{ShrinkFlags, describe, doubts};
use super::output::Output;
use super::programs::ProgramFlags;
use super::report::{files_of, publish};
use super::shape::ShapeFlags;
use super::signals;
use crate::generate::Profile;
use crate::judge::digest::Digest;
use crate::judge::process::Program;
use crate::judge::stress::{Coverage, Entry, Event, Origin, Plan, Record, Slowest, find_failure};
use crate::judge::trial::Trial;
use crate::judge::{Failure, Shard, Verdict, corpus, interrupt};
use crate::report::{self, Format, Report};
use crate::text::{Count, plural, printable};
use crate::{Options, Problem, Solver};

#[derive(clap::Args)]
#[command(
    after_help = "The time limit is for one case. Inputs that are already in the --out folder are replayed first.\n\nExample:\n  glyphmill stress words --run solution.cpp --time 30s"
)]
pub(super) struct Args {
    /// The problem that the programs solve
    problem: Problem,
    #[command(flatten)]
    programs: ProgramFlags,
    /// The same seed always gives the same cases [default: chosen and printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How long to try each program [default: 10s, and on until a --size or shape is reached]
    #[arg(long, value_parser = args::duration)]
    time: Option<Duration>,
    /// Stop earlier, after this many files
    #[arg(long, value_name = "N")]
    rounds: Option<NonZero<u64>>,
    /// The largest file to grow toward [default: 32MB]
    #[arg(long, value_parser = args::size)]
    size: Option<u64>,
    /// A kind of case to try; may be repeated [default: all legal ones]
    #[arg(long, value_name = "NAME", hide_possible_values = true)]
    profile: Vec<Profile>,
    #[command(flatten)]
    shape: ShapeFlags,
    #[command(flatten)]
    shrinking: ShrinkFlags,
    /// Save the results as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Run only part K of N of the seed's cases
    #[arg(long, value_name = "K/N", requires = "seed")]
    shard: Option<Shard>,
    /// Copies of the program to run at once [default: one for each core]
    #[arg(long, short = 'j', value_name = "N")]
    threads: Option<NonZero<usize>>,
}

pub(super) fn run(args: Args) -> Result<u8> {
    let solver = Solver::new(Options { threads: args.threads, ..Options::default() })?;
    let plan = Plan {
        problem: args.problem,
        seed: args.seed.unwrap_or_else(fresh_seed),
        shard: args.shard.unwrap_or(Shard::WHOLE),
        time: args.time,
        rounds: args.rounds,
        size: args.size,
        profiles: args.profile.iter().filter_map(|profile| Profile::named(profile.name)).collect(),
        shape: args.shape.single()?,
    };
    plan.check(solver.executor.threads())?;
    let (programs, referee) = (args.programs.programs(&solver)?, args.programs.referee(&solver));
    ensure!(!programs.is_empty(), "name a program with --run");
    let saved = args.shrinking.out.iter().flat_map(|out| corpus::inputs(out));
    let saved = saved.flat_map(|input| [input.with_extension("ans"), input]);
    let json = Output::create_if(&args.json, &Vec::from_iter(files_of(&programs).chain(saved)))?;
    let is_quiet = json.as_ref().is_some_and(Output::is_stdout);
    let stress = Stress { args: &args, plan: &plan, is_told: !is_quiet && programs.len() == 1 };
    if !is_quiet {
        console::say(format_args!("seed {}", plan.seed))?;
    }

    signals::defer_interruption();
    let root = args.shrinking.out.clone().unwrap_or_else(|| stress.default_folder(""));
    let mut results = Vec::new();
    for (program, folder) in programs.iter().zip(corpus::folders(&root, &programs)) {
        if programs.len() > 1 {
            let (number, name) = (results.len() + 1, printable(&program.name));
            console::status(format_args!("{number} of {}: {name}", programs.len()));
        }
        let folder = Some(folder).filter(|_| args.shrinking.out.is_some() || programs.len() > 1);
        results.push(stress.test(&Trial::new(&referee, program, args.programs.limits()), folder)?);
    }
    let record = Record {
        version: Record::VERSION,
        problem: plan.problem.to_string(),
        seed: plan.seed,
        run: identity(&args, &programs),
        shard: args.shard,
        partial: interrupt::check().is_err(),
        results,
    };
    let is_unfinished = record.results.iter().any(|entry| entry.verdict.is_none());
    let record = report::Record::Stress(record);
    let report = Report::new(&record, None)?;
    publish(&report, [(json, Format::Json)], !stress.is_told)?;
    if is_unfinished {
        let seed = plan.seed.wrapping_add(1);
        console::note(format!("to go on with new cases, run the same command with --seed {seed}"));
    }
    report.status()
}

/// What shards of one run have in common. Builds may differ from one machine to the next.
fn identity(args: &Args, programs: &[Program]) -> String {
    let (mut digest, profiles) =
        (Digest::default(), Vec::from_iter(args.profile.iter().map(|it| it.name)));
    let rules = (args.programs.limits(), args.programs.ignore_space);
    digest.add(
        format!("{profiles:?} {:?} {:?} {rules:?}", args.size, args.shape.single().ok()).as_bytes(),
    );
    programs.iter().for_each(|program| digest.add(program.name.as_bytes()));
    digest.to_string()
}

struct Stress<'a> {
    args: &'a Args,
    plan: &'a Plan,
    /// Whether each step is told in full. Several programs get a row each instead.
    is_told: bool,
}

impl Stress<'_> {
    /// Without a `folder`, a failure goes into one that is named for its round.
    fn test(&self, trial: &Trial<'_>, folder: Option<PathBuf>) -> Result<Entry> {
        let entry = Entry { program: trial.program.name.clone(), ..Entry::default() };
        if let Some(failure) = &trial.program.build_failure {
            self.say(describe(failure))?;
            return Ok(failed(entry, failure.clone()));
        }
        // Each of several programs replays its own folder, and the inputs that all share.
        let shared = self.args.shrinking.out.as_ref();
        let own = folder.as_ref().filter(|&own| shared.is_some_and(|shared| shared != own));
        let saved = Vec::from_iter(shared.into_iter().chain(own).flat_map(|it| corpus::inputs(it)));
        let progress = Progress::items(None);
        let searched = find_failure(trial, self.plan, &saved, &|event| match event {
            Event::TryingLarge(size) => {
                let size = DecimalBytes(size.bytes).to_string();
                console::status(format_args!("\rtrying a file of {size:20}"));
            }
            Event::Passed(size) => progress.advance(size.cases),
        })?;
        drop(progress);
        let mut entry = Entry { passed: searched.passed, notes: searched.notes, ..entry };
        let Some((origin, finding)) = searched.failure else {
            entry.verdict = (!searched.is_interrupted).then_some(Verdict::Accepted);
            self.say(summary(&entry))?;
            return Ok(entry);
        };

        let (place, folder) = match origin {
            Origin::Saved(path) => {
                (format!("on {}", printable(&path.to_string_lossy())), folder.unwrap_or_default())
            }
            Origin::Round { number, profile } => {
                let folder = folder.unwrap_or_else(|| self.default_folder(&format!("-{number}")));
                corpus::save(&folder, corpus::ORIGINAL, &finding, trial.referee.solver)?;
                let seconds = entry.passed.seconds;
                (format!("in round {number} ({profile}) after {seconds:.1} s"), folder)
            }
        };
        self.say(format!("{BAD}{}{BAD:#} {place}; shrinking", finding.failure.verdict))?;
        let saved = self.args.shrinking.shrink_and_save(trial, *finding, &folder)?;
        if self.is_told {
            saved.show(trial, &self.args.programs)?;
        }
        entry.notes.extend(doubts(saved.shrunk.rate, saved.shrunk.ending));
        entry.counterexample = Some(saved.record());
        Ok(failed(entry, saved.shrunk.finding.failure))
    }

    fn default_folder(&self, suffix: &str) -> PathBuf {
        format!("failure-{}-{}{suffix}", self.plan.problem, self.plan.seed).into()
    }

    fn say(&self, text: String) -> Result<()> {
        Ok(if self.is_told { console::say(text) } else { Ok(()) }?)
    }
}

fn failed(entry: Entry, Failure { verdict, reason, details, .. }: Failure) -> Entry {
    Entry { verdict: Some(verdict), reason: Some(reason), details, ..entry }
}

/// How far a program got without failing.
fn summary(Entry { verdict, passed, notes, .. }: &Entry) -> String {
    let Coverage { runs, cases, seconds, most_bytes, most_cases, slowest, .. } = passed;
    let start = verdict.map_or("interrupted after".into(), |_| format!("{GOOD}passed{GOOD:#}"));
    let rate = Count((*cases as f64 / seconds) as u64);
    let (cases, runs) = (plural(*cases, "case"), plural(*runs, "run"));
    let (most_bytes, most_cases) = (DecimalBytes(*most_bytes), plural(*most_cases, "case"));
    let mut lines = vec![
        format!("{start} {cases} in {runs} and {seconds:.1} s, {rate} a second"),
        format!("reached: files of {most_bytes}, and of {most_cases}"),
    ];
    if let Some(Slowest { profile, seconds_per_case }) = slowest {
        let time = Duration::from_secs_f64(*seconds_per_case);
        lines.push(format!("slowest: {profile}, {time:.2?} a case"));
    }
    lines.extend(notes.iter().map(|note| printable(note)));
    lines.join("\n  ")
}
