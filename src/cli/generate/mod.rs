//! `glyphmill gen`

mod suite;

use std::io::{self, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::ArgGroup;

use super::args::{self, fresh_seed};
use super::console::{self, Progress};
use super::output::{NO_INPUTS, Output};
use super::shape::ShapeFlags;
use crate::generate::{Answers, Generator, Profile};
use crate::text::printable;
use crate::{Error, Problem};

const DEFAULT_CASES: u64 = 100;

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
    /// Write the input here; a name that ends in .gz or .zst is packed
    #[arg(short, long, value_name = "FILE", group = "shaping")]
    output: Option<PathBuf>,
    /// Write the answers here
    #[arg(long, value_name = "FILE", group = "shaping")]
    answers: Option<PathBuf>,
    /// Take nothing from the tuned solver, so that the answers can test it; much slower
    #[arg(long, requires = "answers")]
    reference: bool,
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
        let answers = if args.reference { Answers::Reference } else { Answers::Audited };
        let generator = Generator::new(profile, seed, &args.shape.single()?)?
            .threads(args.threads)
            .answers(answers);
        announce_seed();
        write_file(&args, profile, &generator)?;
    } else if let (Some(folder), Some(problem)) = (&args.suite, args.problem) {
        announce_seed();
        let tests = suite::write(folder, problem, seed)?;
        let folder = printable(&folder.display().to_string());
        console::say(format_args!("wrote {tests} tests to {folder}"))?;
    } else {
        Profile::ALL.iter().try_for_each(|profile| {
            console::say(format_args!("{:22} {}", profile.name, profile.about))
        })?;
    }
    Ok(0)
}

fn write_file(args: &Args, profile: &Profile, generator: &Generator) -> Result<()> {
    let path = args.output.as_deref().unwrap_or(Path::new("-"));
    let mut input = Output::create(path, NO_INPUTS)?;
    let mut answers = Output::create_if(&args.answers, NO_INPUTS)?;
    input.require_apart(&answers)?;
    for output in answers.iter_mut().chain([&mut input]) {
        output.set_threads(args.threads)?;
    }

    let first = args.first.get() - 1;
    let cases = match (args.cases, args.size) {
        (Some(cases), _) => cases.get(),
        (_, Some(size)) => generator.cases_for_size_from(first, size),
        _ if profile.is_extreme() => generator.period(),
        _ if profile.is_legal() => DEFAULT_CASES,
        _ => 1,
    };
    let end = first.checked_add(cases).context("the last case's number does not fit in 64 bits")?;
    let progress = Progress::bytes(args.size, args.output.is_some() && !input.is_terminal());
    let text = WithProgress(&mut input, progress);
    let written = generator.write(first..end, text, answers.as_mut().map(|answers| answers as _));
    // A closed pipe ends the command quietly, which would hide that a file is not what was asked for.
    if let Err(Error::Write(cause)) = &written
        && cause.kind() == io::ErrorKind::BrokenPipe
        && let Some(file) = answers.iter().chain([&input]).find_map(Output::file_name)
    {
        bail!("{file} was not written, because the other output's reader stopped early");
    }
    written?;
    input.finish()?;
    answers.map_or(Ok(()), Output::finish)
}

struct WithProgress<'a>(&'a mut Output, Progress);

impl Write for WithProgress<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect(|&count| self.1.advance(count as u64))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
