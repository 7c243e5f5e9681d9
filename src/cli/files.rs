//! Runs a task over many files in order. Small files run side by side; a large one takes all cores.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::args::{is_standard, open};
use super::report::Progress;
use crate::problem::Task;
use crate::{Error, Input, Solver, Summary};

const FILES_PER_JOB: usize = 32;

/// Receives each file's output and then its outcome; an error from either ends the run.
pub(super) trait Listener {
    fn output(&mut self, bytes: &[u8]) -> Result<(), Error>;
    fn outcome(&mut self, path: &Path, outcome: Result<Summary, Error>) -> Result<(), Error>;
}

/// A small file's output and outcome.
type Finished = (Vec<u8>, Result<Summary, Error>);

pub(super) fn run(
    solver: &Solver,
    task: Task,
    paths: &[PathBuf],
    shows_progress: bool,
    listener: &mut impl Listener,
) -> Result<(), Error> {
    let names_file = paths.len() > 1;
    // A file that fits one chunk never waits for the pool, so it is safe to run inside it.
    let run_if_small = |path: &PathBuf| -> Option<Finished> {
        let input = (names_file && !is_standard(path)).then(|| Input::open_if_small(path))??;
        let mut output = Vec::new();
        let outcome = solver.run(input, task, names_file, &mut |piece| {
            output.extend_from_slice(piece.output);
            Ok(ControlFlow::Continue(()))
        });
        Some((output, outcome))
    };
    let job = |paths| (paths, Vec::from_iter(<[PathBuf]>::iter(paths).map(run_if_small)));
    solver.machine.stream(paths.chunks(FILES_PER_JOB), job, |(paths, results)| {
        let mut gathered = Vec::new();
        for (path, finished) in paths.iter().zip(results) {
            let outcome = finished.map(|(output, outcome)| {
                gathered.extend(output);
                outcome
            });
            if !matches!(outcome, Some(Ok(_))) {
                listener.output(&std::mem::take(&mut gathered))?;
            }
            let outcome = outcome.unwrap_or_else(|| {
                let input = open(path)?;
                let mut progress = Progress::bytes(input.size(), shows_progress);
                solver.run(input, task, names_file, &mut |piece| {
                    progress.advance(piece.input.len());
                    listener.output(piece.output).map(ControlFlow::Continue)
                })
            });
            listener.outcome(path, outcome)?;
        }
        listener.output(&gathered)
    })
}
