//! `glyphmill gen`

use std::io::{self, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::ArgGroup;

use super::args::{self, fresh_seed};
use super::console::{self, Progress};
use super::output::{NO_INPUTS, Output};
use super::shape::ShapeFlags;
use crate::Problem;
use crate::generate::{Generator, Overrides, Profile};
use crate::text::printable;

const DEFAULT_CASES: u64 = 100;
const SUITE_CASES: u64 = 10;

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  glyphmill gen words-max --seed 7 --size 1GB -o big.in --answers big.ans",
    group = ArgGroup::new("job").required(true).args(["profile", "list", "suite"]),
    group = ArgGroup::new("shaping").multiple(true).conflicts_with_all(["list", "suite"])
)]
pub(super) struct Args {
    /// The kind of case to make
    profile: Option<Profile>,
    /// Describe the profiles
    #[arg(long, conflicts_with = "shape")]
    list: bool,
    /// Write a Kattis-style test set into this folder
    #[arg(long, value_name = "DIR", requires = "problem", conflicts_with = "shape")]
    suite: Option<PathBuf>,
    /// The problem of the test set
    #[arg(long, conflicts_with_all = ["profile", "list"])]
    problem: Option<Problem>,
    /// The same seed always gives the same bytes [default: chosen and printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many cases [default: 100; 1 for a giant profile; all that an extreme profile lists]
    #[arg(long, value_name = "N", group = "shaping")]
    cases: Option<NonZero<u64>>,
    /// As many cases as make about this size, such as 10GB
    #[arg(long, value_parser = args::size, conflicts_with = "cases", group = "shaping")]
    size: Option<u64>,
    /// Start at this case of the seed's sequence
    #[arg(long, value_name = "N", default_value = "1", group = "shaping")]
    first: NonZero<u64>,
    /// Write the input here
    #[arg(short, long, value_name = "FILE", group = "shaping")]
    output: Option<PathBuf>,
    /// Write the answers here; they never come from the fast solver
    #[arg(long, value_name = "FILE", group = "shaping")]
    answers: Option<PathBuf>,
    #[command(flatten)]
    shape: ShapeFlags,
    /// Threads to use [default: one for each core]
    #[arg(long, short = 'j', value_name = "N")]
    threads: Option<NonZero<usize>>,
}

pub(super) fn run(args: Args) -> Result<u8> {
    let seed = args.seed.unwrap_or_else(fresh_seed);
    let announce_seed = || args.seed.is_none().then(|| console::tell(format_args!("seed {seed}")));
    if let Some(profile) = &args.profile {
        let generator = Generator::new(profile, seed, &args.shape.single()?)?.threads(args.threads);
        announce_seed();
        write_file(&args, profile, &generator)?;
    } else if let (Some(folder), Some(problem)) = (&args.suite, args.problem) {
        announce_seed();
        write_suite(folder, problem, seed)?;
    } else {
        Profile::ALL.iter().try_for_each(|profile| {
            console::say(format_args!("{:22} {}", profile.name, profile.about))
        })?;
    }
    Ok(0)
}

fn write_file(args: &Args, profile: &Profile, generator: &Generator) -> Result<()> {
    let path = args.output.as_deref().unwrap_or(Path::new("-"));
    let (input, mut answers) = Output::create_pair(Some(path), args.answers.as_deref(), NO_INPUTS)?;
    let mut input = input.context("the input has nowhere to go")?;

    let cases = match (args.cases, args.size) {
        (Some(cases), _) => cases.get(),
        (_, Some(size)) => generator.cases_for_size(size),
        _ if profile.is_extreme() => generator.period(),
        _ if profile.is_legal() => DEFAULT_CASES,
        _ => 1,
    };
    let first = args.first.get() - 1;
    let end = first.checked_add(cases).context("the last case's number does not fit in 64 bits")?;
    let progress = Progress::bytes(args.size, args.output.is_some() && !input.is_terminal());
    generator.write(
        first..end,
        Watched(&mut input, progress),
        answers.as_mut().map(|answers| answers as _),
    )?;
    input.finish()?;
    answers.map_or(Ok(()), Output::finish)
}

struct Watched<'a>(&'a mut Output, Progress);

impl Write for Watched<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect(|&count| self.1.advance(count))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// One file for each kind of case in each legal profile, and one of each mix in its own order.
fn write_suite(folder: &Path, problem: Problem, seed: u64) -> Result<()> {
    let mut tests = Vec::new();
    for profile in
        Profile::ALL.iter().filter(|profile| profile.problem() == problem && profile.is_legal())
    {
        let kinds = Vec::from_iter(Generator::each_kind(profile, seed));
        let mut add = |name, generator: Generator, cases| {
            // Each file has its own stretch of the seed's sequence, so that no two share sizes by design.
            let first = 1000 * (tests.len() as u64 + 1);
            let cases =
                if profile.is_extreme() { 0..generator.period() } else { first..first + cases };
            tests.push((name, generator, cases));
        };
        let is_mix = kinds.len() > 1 && !profile.is_extreme();
        kinds.into_iter().for_each(|(name, generator)| add(name, generator, SUITE_CASES));
        if is_mix {
            let generator = Generator::new(profile, seed, &Overrides::default())?;
            let cases = 3 * generator.period();
            add("large-then-small", generator, cases);
        }
    }
    let write = |group: &str, name: &str, generator: &Generator, cases| -> Result<()> {
        let folder = folder.join(group);
        std::fs::create_dir_all(&folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
        let (mut input, mut answers) = (Vec::new(), Vec::new());
        generator.write(cases, &mut input, Some(&mut answers))?;
        Output::save(&folder.join(format!("{name}.in")), &input)?;
        Output::save(&folder.join(format!("{name}.ans")), &answers)
    };
    for (number, (name, generator, cases)) in (1..).zip(&tests) {
        write("secret", &format!("{number:02}-{name}"), generator, cases.clone())?;
        if *name == "tiny" {
            write("sample", "01-tiny", generator, 0..2)?;
        }
    }
    Ok(console::say(format_args!(
        "wrote {} tests to {}",
        tests.len() + 1,
        printable(&folder.display().to_string())
    ))?)
}
