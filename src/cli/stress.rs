//! `glyphmill stress`

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::args::{self, fresh_seed};
use super::console::{self, BAD, GOOD, Progress};
use super::output::Output;
use super::programs::ProgramFlags;
use crate::draw::terminal::Terminal;
use crate::judge::scan::read_all;
use crate::judge::stress::{Finding, Plan, Trial};
use crate::judge::subject::{Case, answer_of, input_of};
use crate::judge::{Failure, Shard};
use crate::text::{Count, plural, printable};
use crate::{Options, Problem, Solver};

/// Larger inputs are only saved, not printed.
const LONGEST_SHOWN: usize = 400;

#[derive(clap::Args)]
#[command(
    after_help = "The time limit is for one case.\n\nExample:\n  glyphmill stress words --run ./solution --time 30s"
)]
pub(super) struct Args {
    /// The problem that the program solves
    problem: Problem,
    /// The same seed always gives the same cases [default: chosen and printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How long to look for a failure
    #[arg(long, value_parser = args::duration, default_value = "10s")]
    time: Duration,
    /// Stop earlier, after this many packs of cases
    #[arg(long, value_name = "N")]
    rounds: Option<NonZero<usize>>,
    /// How long to go on shrinking a failure
    #[arg(long, value_name = "TIME", value_parser = args::duration, default_value = "60s")]
    shrink_time: Duration,
    /// Where to save a failure [default: failure-PROBLEM-SEED-ROUND]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Run only part K of N of the seed's cases
    #[arg(long, value_name = "K/N", requires = "seed")]
    shard: Option<Shard>,
    /// Copies of the program to run at once [default: one for each core]
    #[arg(long, short = 'j', value_name = "N")]
    threads: Option<NonZero<usize>>,
    #[command(flatten)]
    programs: ProgramFlags,
}

pub(super) fn run(args: Args) -> Result<u8> {
    let solver = Solver::new(Options {
        problem: Some(args.problem),
        threads: args.threads,
        ..Options::default()
    })?;
    let programs = args.programs.programs(&solver)?;
    let [program] = &programs[..] else { anyhow::bail!("name one program with --run") };
    let trial = Trial {
        solver: &solver,
        problem: args.problem,
        program,
        limits: args.programs.limits(),
        referee: args.programs.referee(&solver),
    };
    let plan = Plan {
        seed: args.seed.unwrap_or_else(fresh_seed),
        shard: args.shard.unwrap_or(Shard::WHOLE),
        time: args.time,
        rounds: args.rounds,
    };
    super::signals::defer_interruption();
    console::say(format_args!("seed {}", plan.seed))?;

    let (started, mut passed, mut progress) = (Instant::now(), 0, Progress::items(None));
    let finding = trial.hunt(&plan, |cases| {
        passed += cases;
        progress.advance(cases as usize);
    })?;
    drop(progress);
    let (cases, seconds) = (plural(passed, "case"), started.elapsed().as_secs_f64());
    let Some(finding) = finding else {
        ensure!(passed > 0, "no case was finished in {seconds:.1} s; allow more --time");
        console::say(format_args!(
            "{GOOD}passed{GOOD:#} {cases} in {seconds:.1} s, {} a second",
            Count((passed as f64 / seconds) as u64)
        ))?;
        return Ok(0);
    };

    let Finding { round, profile, .. } = *finding;
    console::say(format_args!(
        "{BAD}{}{BAD:#} in round {round} ({profile}) after {seconds:.1} s; shrinking",
        finding.failure.verdict
    ))?;
    let (cases, failure) = trial.shrink(&finding, args.shrink_time)?;
    describe(&trial, &cases, &failure)?;
    let folder = args
        .out
        .unwrap_or_else(|| format!("failure-{}-{}-{round}", args.problem, plan.seed).into());
    save(&folder, "original", args.problem, &finding.cases)?;
    let minimal = save(&folder, "minimal", args.problem, &cases)?;
    // The `./` keeps a name that starts with a dash from being read as a flag.
    let replay =
        ["glyphmill".into(), "sweep".into(), Path::new(".").join(minimal).display().to_string()];
    let replay =
        shell_words::join(replay.into_iter().chain(args.programs.to_flags(program, trial.limits)));
    console::say(format_args!("\nreplay with:\n  {}", printable(&replay)))?;
    Ok(1)
}

fn describe(
    trial: &Trial<'_>,
    cases: &[Case],
    Failure { verdict, reason, .. }: &Failure,
) -> Result<()> {
    let (input, terminal) = (input_of(trial.problem, cases), Terminal::stdout());
    let size =
        format!("{}, {}", plural(cases.len() as u64, "case"), plural(input.len() as u64, "byte"));
    console::say(format_args!("\nsmallest input found ({size})"))?;
    if input.len() <= LONGEST_SHOWN {
        console::say(String::from_utf8_lossy(&input))?;
    }
    // Read back, so that the picture has the padding that the text has.
    for case in read_all(trial.solver, &input)?.iter().take(3) {
        console::say(terminal.render(&case.picture(trial.solver, terminal.room())) + "\n")?;
    }
    Ok(console::say(format_args!("{BAD}{verdict}{BAD:#}: {reason}"))?)
}

/// Returns the input's path.
fn save(folder: &Path, name: &str, problem: Problem, cases: &[Case]) -> Result<PathBuf> {
    std::fs::create_dir_all(folder)
        .with_context(|| format!("cannot create {}", folder.display()))?;
    let input = folder.join(name).with_extension("in");
    Output::save(&input, &input_of(problem, cases))?;
    Output::save(&input.with_extension("ans"), &answer_of(problem, cases))?;
    Ok(input)
}
