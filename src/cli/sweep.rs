//! `glyphmill sweep`

use std::collections::HashSet;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::args::is_standard;
use super::console::Progress;
use super::output::Output;
use super::programs::ProgramFlags;
use super::report::{files_of, publish};
use crate::judge::Shard;
use crate::judge::interrupt::Interrupted;
use crate::judge::process::Program;
use crate::judge::sweep::history::Baseline;
use crate::judge::sweep::{self, Sweep};
use crate::judge::test_set::{Test, TestSet, key};
use crate::report::{Format, Record, Report, some_of};
use crate::text::plural;
use crate::{Options, Solver};

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  glyphmill sweep tests --run solutions --baseline last.json --json new.json"
)]
pub(super) struct Args {
    /// Folders to search for tests, or input files
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Solve the inputs that have no answer file, instead of stopping
    #[arg(long)]
    compute_answers: bool,
    /// Save the results as JSON, also if the sweep is interrupted
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Keep the results that the --json file has, where neither program nor test has changed
    #[arg(long, requires = "json")]
    resume: bool,
    /// Save the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Compare with a saved record, and exit 1 only on a regression
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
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
    let set = TestSet::find(&args.paths, args.compute_answers)?;
    let mut notes = Vec::from_iter(vet(&set, args.compute_answers)?);
    let solver = Solver::new(Options { threads: args.threads, ..Options::default() })?;
    let mut programs = args.programs.programs(&solver)?;
    if programs.is_empty() {
        programs.push(Program::own("glyphmill", ["solve".into()])?);
    }
    let mut baseline = args.baseline.as_deref().map(load).transpose()?;
    if let Some(baseline) = &mut baseline {
        require_match(baseline, &programs, &set.tests)?;
        keep_own_share(baseline, &set.tests, args.shard);
    }
    let old_json = args.json.as_deref().filter(|path| !is_standard(path) && path.is_file());
    let resumed = old_json.filter(|_| args.resume).map(load).transpose()?;
    let inputs = Vec::from_iter(set.files().chain(files_of(&programs)).chain(args.baseline));
    let json = Output::create_if(&args.json, &inputs)?;
    let junit = Output::create_if(&args.junit, &inputs)?;
    json.iter().try_for_each(|json| json.require_apart(&junit))?;

    let [before, done] = [&baseline, &resumed].map(|record| record.as_ref().map(Baseline::new));
    let sweep = Sweep {
        referee: args.programs.referee(&solver),
        programs: &programs,
        tests: &set.tests,
        shard: args.shard,
        limits: args.programs.limits(),
        is_remembered: json.is_some() || baseline.is_some(),
        resumed: done.as_ref(),
        baseline: before.as_ref(),
    };
    let own_tests = sweep.own_tests().count();
    if own_tests == 0 {
        let all = plural(set.tests.len() as u64, "test");
        notes.push(format!("shard {} has no tests, as the whole set has only {all}", args.shard));
    }
    super::signals::defer_interruption();
    let progress = Progress::items(Some((own_tests * programs.len()) as u64));
    let (record, stop) = sweep.run(|| progress.advance(1))?;
    drop((progress, sweep));

    // What a faulty command got done is not worth a record that it was not asked to go on from.
    let would_lose = old_json.is_some() && !args.resume;
    let stop = match stop {
        Some(stop) if record.results.is_empty() || (would_lose && !stop.is::<Interrupted>()) => {
            return Err(stop);
        }
        stop => stop,
    };
    let (record, baseline) =
        (Record::Sweep(sweep::Record { notes, ..record }), baseline.map(Record::Sweep));
    let report = Report::new(&record, baseline.as_ref())?;
    publish(&report, [(json, Format::Json), (junit, Format::Junit)], true)?;
    stop.map_or_else(|| report.status(), Err)
}

/// Refuses a set that cannot be swept, and returns the note on what was left out.
fn vet(TestSet { tests, left_out }: &TestSet, computes_answers: bool) -> Result<Option<String>> {
    let unanswered = tests.iter().filter(|test| test.answer.is_none()).map(|test| &test.input);
    let names = |paths: Vec<&PathBuf>| {
        some_of(&Vec::from_iter(paths.iter().map(|it| it.to_string_lossy())))
    };
    let note = (!left_out.is_empty()).then(|| {
        let advice = match computes_answers {
            true => "name it on the command line",
            false => "add its answer, or name it and pass --compute-answers",
        };
        let names = names(left_out.iter().collect());
        format!("left out, as no answer was found: {names}; if one is a test, {advice}")
    });
    if tests.is_empty() {
        let names =
            "an input is named NAME.in, or by a number, or like its answer with `in` for `out`";
        bail!("no tests found; {}", note.as_deref().unwrap_or(names));
    }
    let unanswered = names(unanswered.collect());
    ensure!(
        computes_answers || unanswered.is_empty(),
        "no answer (.ans, .out or .a) for {unanswered}; add it, or pass --compute-answers"
    );
    Ok(note)
}

fn load(path: &Path) -> Result<sweep::Record> {
    match Record::load(path)? {
        Record::Sweep(record) => Ok(record),
        other => bail!("{} is a record of `{}`, not of `sweep`", path.display(), other.kind()),
    }
}

fn names_of<'a>(tests: impl Iterator<Item = &'a Test>) -> HashSet<String> {
    tests.map(|test| key(&test.input.to_string_lossy()).into()).collect()
}

/// Fails before a long sweep instead of after it.
fn require_match(baseline: &sweep::Record, programs: &[Program], tests: &[Test]) -> Result<()> {
    let tests = names_of(tests.iter());
    let is_planned =
        |(program, test)| tests.contains(test) && programs.iter().any(|it| it.name == program);
    ensure!(
        baseline.results.iter().map(sweep::Entry::key).any(is_planned),
        "nothing matches the baseline: {}",
        Baseline::new(baseline).describe()
    );
    Ok(())
}

/// Drops the tests of the other shards, which have not gone.
fn keep_own_share(baseline: &mut sweep::Record, tests: &[Test], shard: Shard) {
    let own = names_of(shard.items().map_while(|index| tests.get(index as usize)));
    let all = names_of(tests.iter());
    baseline.results.retain(|entry| own.contains(entry.key().1) || !all.contains(entry.key().1));
}
