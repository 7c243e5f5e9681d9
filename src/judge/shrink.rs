//! Makes a failing input as small as it can while it stays legal and earns the same verdict.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::process::Limits;
use super::stress::{Finding, Trial};
use super::subject::{Case, input_of, stretches};
use super::{Failure, Verdict};
use crate::Input;

impl Trial<'_> {
    /// Returns the smallest cases found within `time`, and how the program fails on them.
    pub fn shrink(&self, finding: &Finding, time: Duration) -> Result<(Vec<Case>, Failure)> {
        let started = Instant::now();
        let attempt = |limits: Limits| -> Result<_> {
            let (cases, failure) = (finding.cases.clone(), finding.failure.clone());
            let mut shrinker = Shrinker {
                trial: self,
                limits,
                cases,
                failure,
                tried: HashSet::new(),
                hasher: RandomState::new(),
                started,
                time,
            };
            while shrinker.drop_cases()? | shrinker.edit_cases()? {}
            Ok((shrinker.cases, shrinker.failure))
        };
        if finding.failure.verdict == Verdict::TimeLimit {
            // Each run that hangs costs a whole limit, so a short one is tried first and then confirmed.
            let (cases, _) = attempt(finding.patience)?;
            let confirmed =
                self.run(&input_of(self.problem, &cases), self.limits.times(cases.len()))?.failure;
            if let Some(failure) = confirmed.filter(|failure| failure.verdict == Verdict::TimeLimit)
            {
                return Ok((cases, failure));
            }
        }
        attempt(self.limits.times(finding.cases.len().min(2)))
    }
}

struct Shrinker<'a> {
    trial: &'a Trial<'a>,
    limits: Limits,
    cases: Vec<Case>,
    failure: Failure,
    /// Hashes of the inputs already tried.
    tried: HashSet<u64>,
    hasher: RandomState,
    started: Instant,
    time: Duration,
}

impl Shrinker<'_> {
    fn drop_cases(&mut self) -> Result<bool> {
        let (before, mut next) = (self.cases.len(), 0);
        while let Some(stretch) =
            stretches(self.cases.len(), 1).nth(next).filter(|_| self.has_time())
        {
            let rest = [&self.cases[..stretch.start], &self.cases[stretch.end..]].concat();
            next = if self.keep_if_failing(rest)? { 0 } else { next + 1 };
        }
        Ok(self.cases.len() < before)
    }

    /// After a success it goes on from the same place in the new list of edits, so that the bold
    /// ones that failed are not tried again until the next pass.
    fn edit_cases(&mut self) -> Result<bool> {
        let mut has_changed = false;
        for index in 0..self.cases.len() {
            let mut next = 0;
            'case: while self.has_time() {
                let case = self.cases[index].clone();
                for (position, edit) in case.edits().iter().enumerate().skip(next) {
                    let Some(edited) = self.has_time().then(edit).flatten() else { continue };
                    let mut cases = self.cases.clone();
                    cases[index] = edited;
                    if self.keep_if_failing(cases)? {
                        (has_changed, next) = (true, position);
                        continue 'case;
                    }
                }
                break;
            }
        }
        Ok(has_changed)
    }

    fn keep_if_failing(&mut self, cases: Vec<Case>) -> Result<bool> {
        let text = input_of(self.trial.problem, &cases);
        if !self.tried.insert(self.hasher.hash_one(&text))
            || self.trial.solver.validate(Input::bytes(&text)).is_err()
        {
            return Ok(false);
        }
        let failure = self
            .trial
            .run(&text, self.limits)?
            .failure
            .filter(|failure| failure.verdict == self.failure.verdict);
        Ok(failure.map(|failure| (self.cases, self.failure) = (cases, failure)).is_some())
    }

    fn has_time(&self) -> bool {
        self.started.elapsed() < self.time
    }
}
