//! Runs a program on a test and reaches its verdict.

use std::num::NonZero;
use std::path::Path;

use anyhow::Result;

use super::check::{Text, check};
use super::process::{Limits, Program, Run, Runner};
use super::scan;
use crate::parallel::{Executor, Pool};
use crate::{Error, Input, Solver};

/// A pool whose threads wait for programs and for the solver, and so are not the solver's own.
pub(super) fn waiters(threads: usize) -> Result<Executor> {
    Ok(Executor::new(NonZero::new(threads.max(1)), None)?)
}

pub(crate) struct Referee<'a> {
    pub solver: &'a Solver,
    /// Whether the right tokens are accepted in any white space.
    pub ignores_space: bool,
    runners: Pool<Option<Runner>>,
}

impl<'a> Referee<'a> {
    pub fn new(solver: &'a Solver, ignores_space: bool) -> Self {
        Self { solver, ignores_space, runners: Pool::default() }
    }

    /// Lends a runner. There are as many as are in use at once, each started when first needed.
    pub fn with_runner<R>(&self, work: impl FnOnce(&mut Runner) -> Result<R>) -> Result<R> {
        self.runners.with(|slot| match slot {
            Some(runner) => work(runner),
            None => work(slot.insert(Runner::start()?)),
        })
    }

    /// Judges a run on a user's test, against `answer` or else the input's solution. A failure may
    /// be the test's fault: one outside the judge rules gets a note, and one that has no answer
    /// because it is malformed is an error.
    pub fn judge(
        &self,
        runner: &mut Runner,
        program: &Program,
        (input, answer): (&Path, Option<&Path>),
        limits: Limits,
    ) -> Result<Run> {
        let mut run = self.judge_trusted(runner, program, (input, answer), limits)?;
        if run.failure.is_some()
            && program.build_failure.is_none()
            && let Err(Error::Input(breach)) = self.solver.validate(Input::open(input)?)
        {
            if answer.is_none() {
                scan::count(self.solver, Input::open(input)?)?;
            }
            run.notes = vec![format!("the input breaks the judge rules: {breach}")];
        }
        Ok(run)
    }

    /// [`Self::judge`] for an input that is known to be sound.
    pub fn judge_trusted(
        &self,
        runner: &mut Runner,
        program: &Program,
        (input, answer): (&Path, Option<&Path>),
        limits: Limits,
    ) -> Result<Run> {
        let mut run = runner.run(program, input, limits, true)?;
        if run.failure.is_none() {
            let (mut output, mut answer) = (runner.output()?, answer.map(Input::open).transpose()?);
            let answer = answer.as_mut().map(|it| Text::of(it, true)).transpose()?;
            let checked =
                check(self.solver, || Input::open(input), Text::of(&mut output, false)?, answer)?;
            run.failure = checked.verdict(self.ignores_space);
            run.failure.iter_mut().for_each(|failure| failure.details.append(&mut run.details));
            run.notes = checked.notes;
        }
        Ok(run)
    }
}
