//! Runs every program on every test.

use std::sync::OnceLock;

use anyhow::Result;
use serde::Serialize;

use super::runner::{Program, Runners};
use super::test_set::Test;
use super::{Limits, Verdict};
use crate::Solver;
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
    solver: &Solver,
    programs: &[Program],
    tests: &[&Test],
    limits: Limits,
    tick: impl Fn() + Sync,
) -> Result<Report> {
    // These threads wait for programs and for the solver, so they are not the solver's own.
    let (waiters, runners) = (Executor::new(solver.options.threads, None)?, Runners::default());
    let fault = OnceLock::new();
    let entries = waiters.map(tests.len() * programs.len(), |index| {
        let (test, program) = (tests[index / programs.len()], &programs[index % programs.len()]);
        let limits = limits.for_test(test.answer.as_ref().unwrap_or(&test.input));
        let judge = || {
            runners.with(|runner| {
                runner.judge(solver, program, &test.input, test.answer.as_deref(), limits)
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
