//! Runs a task over many files in order. Small files run side by side; a large one takes all cores.

use std::cell::Cell;
use std::num::NonZero;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::args::{is_standard, open};
use super::console::Progress;
use crate::problem::Task;
use crate::solver::Caller;
use crate::{Error, Input, Options, Solver, Summary};

/// A file with more text than this does better with all cores to itself.
const SMALL_FILE: u64 = 1 << 20;
/// A job's answers wait in memory, so it leaves any files past this much text.
const MOST_TEXT_PER_JOB: u64 = 2 << 20;
const MOST_FILES_PER_JOB: u64 = 32;

/// Receives each file's output and then its outcome; an error from either ends the run.
pub(super) trait Listener {
    fn output(&mut self, bytes: &[u8]) -> Result<(), Error>;
    fn outcome(&mut self, path: &Path, outcome: Result<Summary, Error>) -> Result<(), Error>;
}

/// What a job made of a small file.
struct Finished {
    size: u64,
    output: Vec<u8>,
    outcome: Result<Summary, Error>,
}

pub(super) fn run(
    solver: &Solver,
    task: Task,
    paths: &[PathBuf],
    shows_progress: bool,
    listener: &mut impl Listener,
) -> Result<(), Error> {
    let run_large = |path: &Path, listener: &mut dyn Listener| {
        let input = open(path)?;
        let progress = Progress::bytes(input.size(), shows_progress);
        let caller = if paths.len() > 1 { Caller::ManyFiles } else { Caller::OneFile };
        solver.run(input, task, caller, &mut |chunk| {
            progress.set(chunk.read as u64);
            listener.output(chunk.output).map(ControlFlow::Continue)
        })
    };
    if let [path] = paths {
        let outcome = run_large(path, listener);
        return listener.outcome(path, outcome);
    }

    // Jobs run inside the pool, so their solver must not wait for it.
    let alone = Solver::new(Options { threads: NonZero::new(1), ..solver.options })?;
    let (mut rest, files_per_job) = (paths, Cell::new(1));
    let jobs = std::iter::from_fn(|| {
        rest.split_off(..rest.len().min(files_per_job.get())).filter(|paths| !paths.is_empty())
    });
    let job = |paths| (paths, run_small(&alone, task, paths));
    solver.executor.stream(jobs, job, |(paths, results)| {
        // Later files are likely to be of the same size.
        if let Some(largest) = results.iter().flatten().map(|file| file.size).max() {
            files_per_job.set((SMALL_FILE / largest.max(1)).min(MOST_FILES_PER_JOB) as usize);
        }
        let mut gathered = Vec::new();
        for (path, finished) in paths.iter().zip(results) {
            let outcome = finished.map(|Finished { output, outcome, .. }| {
                gathered.extend(output);
                outcome
            });
            if !matches!(outcome, Some(Ok(_))) {
                listener.output(&std::mem::take(&mut gathered))?;
            }
            let outcome = outcome.unwrap_or_else(|| run_large(path, listener));
            listener.outcome(path, outcome)?;
        }
        listener.output(&gathered)
    })
}

/// Runs the small files among `paths`.
fn run_small(solver: &Solver, task: Task, paths: &[PathBuf]) -> Vec<Option<Finished>> {
    let mut room = MOST_TEXT_PER_JOB;
    let run = |path: &PathBuf| {
        let input =
            (!is_standard(path)).then(|| Input::open_if_small(path, room.min(SMALL_FILE)))??;
        let (size, mut output) = (input.size()?, Vec::new());
        room -= size;
        let outcome = solver.run(input, task, Caller::ManyFiles, &mut |chunk| {
            output.extend_from_slice(chunk.output);
            Ok(ControlFlow::Continue(()))
        });
        Some(Finished { size, output, outcome })
    };
    paths.iter().map(run).collect()
}
