//! Runs every program on every test.

pub(crate) mod history;
mod record;

use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::{Context, Error, Result};

use super::Shard;
use super::digest::Digest;
use super::process::{Limits, Program};
use super::referee::{Referee, waiters};
use super::test_set::{self, Test};
use history::{Baseline, Change, RERUNS};
pub(crate) use record::{Entry, Record};

pub(crate) struct Sweep<'a> {
    pub referee: Referee<'a>,
    pub programs: &'a [Program],
    /// Those of all shards.
    pub tests: &'a [Test],
    pub shard: Shard,
    pub limits: Limits,
    /// Whether results get the digests that resuming and comparing need. They cost a pass over
    /// every file.
    pub is_remembered: bool,
    /// Results to keep, where neither the program nor the test has changed.
    pub resumed: Option<&'a Baseline<'a>>,
    /// What looks slower or larger than here is run again.
    pub baseline: Option<&'a Baseline<'a>>,
}

impl Sweep<'_> {
    pub fn own_tests(&self) -> impl Iterator<Item = &Test> {
        self.shard.items().map_while(|index| self.tests.get(index as usize))
    }

    /// Runs as many programs at once as the solver has threads, and calls `tick` after each result.
    /// Returns what stopped it early, if anything did, beside the results so far.
    pub fn run(&self, tick: impl Fn() + Sync) -> Result<(Record, Option<Error>)> {
        let (tests, threads) =
            (Vec::from_iter(self.own_tests()), self.referee.solver.executor.threads());
        let jobs = Jobs {
            sweep: self,
            test_digests: tests.iter().map(|_| OnceLock::new()).collect(),
            program_digests: self.programs.iter().map(|it| self.program_digest(it)).collect(),
            tests,
            stop: OnceLock::new(),
        };
        let planned = jobs.tests.len() * self.programs.len();
        let mut entries = waiters(threads)?
            .map(planned, |job| jobs.resumed(job).or_else(|| jobs.run(job)).inspect(|_| tick()));

        // Half the cores stay free now, since programs slow each other down.
        let calm_waiters = waiters(threads / 2)?;
        for baseline in std::iter::repeat_n(self.baseline, RERUNS as usize).flatten() {
            let is_in_doubt = |entry: &Entry| baseline.change(entry) == Change::Unconfirmed;
            let doubts =
                Vec::from_iter((0..planned).filter(|&job| entries[job].iter().any(is_in_doubt)));
            let reruns = calm_waiters.map(doubts.len(), |index| jobs.run(doubts[index]));
            for (job, again) in doubts.into_iter().zip(reruns) {
                if let (Some(entry), Some(again)) = (&mut entries[job], again) {
                    entry.add_rerun(again);
                }
            }
        }

        let (results, stop) = (Vec::from_iter(entries.into_iter().flatten()), jobs.stop);
        let record = Record {
            version: Record::VERSION,
            run: self.is_remembered.then(|| self.run_digest()),
            shard: Some(self.shard),
            partial: stop.get().is_some(),
            missing: (planned - results.len()) as u64,
            programs: self.programs.iter().map(|program| program.name.clone()).collect(),
            notes: Vec::new(),
            results,
        };
        Ok((record, stop.into_inner()))
    }

    fn rules(&self) -> Digest {
        let mut digest = Digest::default();
        digest.add(
            serde_json::json!([self.limits, self.referee.ignores_space]).to_string().as_bytes(),
        );
        digest
    }

    fn program_digest(&self, program: &Program) -> Option<String> {
        self.is_remembered.then(|| {
            let mut digest = self.rules();
            digest.add(program.fingerprint().as_bytes());
            short(&digest)
        })
    }

    /// Shards may run on hosts that differ in their compilers and folders, so this covers only the
    /// files that the user named. Tests count by size, as a shard should not read the others' tests.
    fn run_digest(&self) -> String {
        let mut digest = self.rules();
        for program in self.programs {
            digest.add(program.name.as_bytes());
            named_files(program).iter().for_each(|file| drop(digest.add_file(file)));
        }
        for Test { input, answer } in self.tests {
            digest.add(test_set::key(&input.to_string_lossy()).as_bytes());
            for file in std::iter::once(input).chain(answer) {
                digest.add(&file.metadata().map_or(0, |file| file.len()).to_le_bytes());
            }
        }
        short(&digest)
    }
}

/// The files in a program's `--run` value, such as its source.
pub(crate) fn named_files(program: &Program) -> Vec<PathBuf> {
    let words = shell_words::split(&program.spec).unwrap_or_default();
    let paths = words.into_iter().chain([program.spec.clone()]).map(PathBuf::from);
    paths.filter(|path| path.is_file()).collect()
}

/// Half a digest is plenty to notice a change, and every result holds two.
fn short(digest: &Digest) -> String {
    digest.to_string()[..16].into()
}

/// The runs of one shard, numbered by test and then by program.
struct Jobs<'a> {
    sweep: &'a Sweep<'a>,
    tests: Vec<&'a Test>,
    test_digests: Vec<OnceLock<Option<String>>>,
    program_digests: Vec<Option<String>>,
    /// The first fault or interruption. No program is started after it.
    stop: OnceLock<Error>,
}

impl Jobs<'_> {
    fn split(&self, job: usize) -> (usize, usize) {
        (job / self.sweep.programs.len(), job % self.sweep.programs.len())
    }

    fn resumed(&self, job: usize) -> Option<Entry> {
        let (test, program) = self.split(job);
        let name = self.tests[test].input.to_string_lossy();
        let key = (&self.sweep.programs[program].name[..], test_set::key(&name));
        let entry = self.sweep.resumed?.get(key)?;
        let is_current = entry.program_digest == self.program_digests[program]
            && entry.test_digest == self.test_digest(test);
        is_current.then(|| Entry { test: name.into(), ..entry.clone() })
    }

    fn run(&self, job: usize) -> Option<Entry> {
        let Sweep { referee, programs, limits, .. } = self.sweep;
        let (test, index) = self.split(job);
        let (Test { input, answer }, program) = (self.tests[test], &programs[index]);
        let test_digest = self.stop.get().is_none().then(|| self.test_digest(test))?;
        let run = referee.with_runner(|runner| {
            referee.judge(runner, program, (input, answer.as_deref()), *limits)
        });
        let run = run.map_err(|fault| self.stop.set(fault)).ok()?;
        let entry = Entry::new(program.name.clone(), input.to_string_lossy().into(), run);
        Some(Entry { test_digest, program_digest: self.program_digests[index].clone(), ..entry })
    }

    fn test_digest(&self, test: usize) -> Option<String> {
        let compute = || -> Result<String> {
            let (Test { input, answer }, mut digest) = (self.tests[test], Digest::default());
            for file in std::iter::once(input).chain(answer) {
                digest.add_file(file).with_context(|| format!("cannot read {}", file.display()))?;
            }
            Ok(short(&digest))
        };
        let once = || self.sweep.is_remembered.then(compute)?.map_err(|it| self.stop.set(it)).ok();
        self.test_digests[test].get_or_init(once).clone()
    }
}
