//! The files that programs are timed on: a workload, or its first cases.

use std::collections::HashMap;
use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::batch::SolvedChunk;
use crate::generate::Generator;
use crate::judge::case_list::skip_cases;
use crate::judge::digest::Digest;
use crate::judge::interrupt::{self, Interruptible};
use crate::judge::process::Runner;
use crate::judge::scan::{count, scan};
use crate::problem::Task;
use crate::text::Cursor;
use crate::{Error, Input, Problem, Solver};

/// What C's `stdio` writes at a time.
const ORDINARY_WRITE: usize = 4 << 10;

/// A profile comes with the number of cases that it has when no size is given.
pub(crate) enum Source {
    Generated { generator: Generator, cases: u64 },
    File { input: PathBuf, answer: Option<PathBuf> },
}

#[derive(Clone)]
pub(super) struct Sample {
    pub input: PathBuf,
    /// Without one, glyphmill's own answers are used.
    pub answer: Option<PathBuf>,
    pub bytes: u64,
    pub cases: u64,
    pub digest: String,
}

impl Sample {
    /// The smallest input that keeps the judge rules. Its time is a program's start-up.
    pub fn smallest(runner: &Runner, problem: Problem) -> Result<Self> {
        let text = match problem {
            Problem::Words => "1\n\n1 1\na\n1\na\n",
            Problem::Glyphs => "1 1\nf\n0 0\n",
        };
        let input = runner.stage(&format!("smallest-{problem}"), |mut file| {
            Ok(file.write_all(text.as_bytes())?)
        })?;
        Ok(Self { input, answer: None, bytes: text.len() as u64, cases: 1, digest: String::new() })
    }

    fn of(input: PathBuf, answer: Option<PathBuf>, cases: u64) -> Result<Self> {
        let mut text = Input::open(&input)?;
        let bytes = match text.size() {
            Some(bytes) => bytes,
            None => io::copy(&mut text.text(true)?, &mut io::sink())?,
        };
        Ok(Self { digest: Digest::of_file(&input)?, input, answer, bytes, cases })
    }
}

/// The samples of one workload, each made when it is first needed.
pub(super) struct Samples<'a> {
    solver: &'a Solver,
    source: &'a Source,
    pub problem: Problem,
    /// The cases of a file, or those of a profile's usual size.
    pub all_cases: u64,
    made: HashMap<u64, Sample>,
}

impl<'a> Samples<'a> {
    pub fn new(solver: &'a Solver, source: &'a Source) -> Result<Self> {
        let (problem, all_cases) = match source {
            Source::Generated { generator, cases } => (generator.problem, *cases),
            Source::File { input, .. } => {
                count(solver, Input::open(input)?).map(|file| (file.problem, file.cases))?
            }
        };
        Ok(Self { solver, source, problem, all_cases, made: HashMap::new() })
    }

    /// How many cases make about `size` bytes. A file has no more than it has.
    pub fn cases_for_size(&mut self, runner: &Runner, size: u64) -> Result<u64> {
        if let Source::Generated { generator, .. } = self.source {
            return Ok(generator.cases_for_size(size));
        }
        let share = size as f64 / self.first(runner, self.all_cases)?.bytes as f64;
        Ok(((share * self.all_cases as f64).round() as u64).max(1).min(self.all_cases))
    }

    /// The first `cases` cases, as a file of their own.
    pub fn first(&mut self, runner: &Runner, cases: u64) -> Result<Sample> {
        if let Some(sample) = self.made.get(&cases) {
            return Ok(sample.clone());
        }
        let name = format!("input-{cases}");
        let sample = match self.source {
            Source::File { input, answer } if cases >= self.all_cases => {
                Sample::of(input.clone(), answer.clone(), self.all_cases)?
            }
            Source::File { input, .. } => {
                let write = |file: Interruptible<'_>| write_start(self.solver, input, cases, file);
                Sample::of(stage_ordinary(runner, &name, write)?, None, cases)?
            }
            Source::Generated { generator, .. } => {
                let answer = runner.stage(&format!("answer-{cases}"), |mut answers| {
                    stage_ordinary(runner, &name, |file| {
                        Ok(generator.write(0..cases, file, Some(&mut answers))?)
                    })
                    .map(drop)
                });
                interrupt::check()?;
                Sample::of(runner.scratch(&name), Some(answer?), cases)?
            }
        };
        self.made.insert(cases, sample.clone());
        Ok(sample)
    }

    /// Removes the scratch files.
    pub fn clear(&mut self, runner: &Runner) {
        for (cases, _) in self.made.drain() {
            for name in [format!("input-{cases}"), format!("answer-{cases}")] {
                let _ = std::fs::remove_file(runner.scratch(&name));
            }
        }
    }
}

/// Writes a file as most programs do. Linux caches one that is written in large blocks in huge
/// pages, which would flatter a program that maps it.
fn stage_ordinary(
    runner: &Runner,
    name: &str,
    write: impl FnOnce(Interruptible<'_>) -> Result<()>,
) -> Result<PathBuf> {
    runner.stage(name, |file| {
        write(Interruptible { file: &file, most: ORDINARY_WRITE })?;
        // Otherwise the system would be writing the file out while it is being timed.
        Ok(file.sync_data()?)
    })
}

/// Writes the first `cases` of a file that has more.
fn write_start(solver: &Solver, input: &Path, cases: u64, file: impl Write) -> Result<()> {
    let mut out = BufWriter::new(file);
    let mut copy = |chunk: SolvedChunk<'_>| {
        let framing = chunk.problem.framing();
        if chunk.cases.start == 0 && !chunk.cases.is_empty() {
            out.write_all(framing.opening(cases).as_bytes())?;
        }
        if chunk.cases.end < cases {
            return out.write_all(chunk.input).map(ControlFlow::Continue);
        }
        let mut cursor = Cursor::new(chunk.input, true, false);
        let end = skip_cases(solver, chunk.problem, &mut cursor, cases - chunk.cases.start);
        out.write_all(&chunk.input[..end])?;
        out.write_all(framing.closing().as_bytes()).map(ControlFlow::Break)
    };
    scan(solver, Input::open(input)?, Task::Read, &mut |chunk| copy(chunk).map_err(Error::Write))?;
    Ok(out.flush()?)
}
