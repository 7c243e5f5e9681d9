//! Runs every program on every test.

use std::sync::OnceLock;

use anyhow::Result;
use serde::Serialize;

use super::Verdict;
use super::process::{Limits, Program};
use super::referee::Referee;
use super::test_set::Test;
use crate::parallel::Executor;

/// The saved form of a sweep.
#[derive(Serialize)]
pub(crate) struct Report {
    version: u32,
    /// For each test in order, each program in order.
    pub results: Vec<Entry>,
}

#[derive(Serialize)]
pub(crate) struct Entry {
    pub program: String,
    pub test: String,
    pub verdict: Verdict,
    pub reason: Option<String>,
    pub cpu_seconds: f64,
    pub wall_seconds: f64,
    pub peak_bytes: u64,
}

/// Runs as many programs at once as `solver` has threads, and calls `tick` after each run.
pub(crate) fn sweep(
    referee: &Referee<'_>,
    programs: &[Program],
    tests: &[&Test],
    limits: Limits,
    tick: impl Fn() + Sync,
) -> Result<Report> {
    // These threads wait for programs and for the solver, so they are not the solver's own.
    let waiters = Executor::new(referee.solver.options.threads, None)?;
    let fault = OnceLock::new();
    let entries = waiters.map(tests.len() * programs.len(), |index| {
        let (test, program) = (tests[index / programs.len()], &programs[index % programs.len()]);
        let judge = || {
            referee.with_runner(|runner| {
                referee.judge(runner, program, (&test.input, test.answer.as_deref()), limits)
            })
        };
        let run = fault.get().is_none().then(judge)?.map_err(|first| fault.set(first)).ok()?;
        tick();
        Some(Entry {
            program: program.name.clone(),
            test: test.input.to_string_lossy().into(),
            verdict: run.failure.as_ref().map_or(Verdict::Accepted, |failure| failure.verdict),
            reason: run.failure.map(|failure| failure.reason),
            cpu_seconds: run.cpu.as_secs_f64(),
            wall_seconds: run.wall.as_secs_f64(),
            peak_bytes: run.peak_bytes,
        })
    });
    fault.into_inner().map_or_else(
        || Ok(Report { version: 1, results: entries.into_iter().flatten().collect() }),
        Err,
    )
}
