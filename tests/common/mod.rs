//! Helpers that several test files share.
#![allow(dead_code, reason = "each test file uses only some")]

use std::io::Read;
use std::num::NonZero;

use glyphmill::generate::{Generator, Overrides, Profile};
use glyphmill::{Error, Input, Options, SimdLevel, Solver, Summary};
use proptest::test_runner::{Config, RngSeed};

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2011), failure_persistence: None, ..Config::default() }
}

pub fn solver(change: impl FnOnce(&mut Options)) -> Solver {
    let mut options = Options::default();
    change(&mut options);
    Solver::new(options).unwrap()
}

pub fn at_every_level() -> Vec<(SimdLevel, Solver)> {
    SimdLevel::available()
        .map(|level| (level, solver(|options| options.simd = Some(level))))
        .collect()
}

pub fn chunked(size: usize, threads: usize) -> Solver {
    solver(|options| {
        (options.chunk_size, options.threads) = (NonZero::new(size), NonZero::new(threads))
    })
}

/// What a run wrote, and how it ended.
pub type Outcome = (String, Result<Summary, String>);

pub fn solve(solver: &Solver, input: Input<'_>) -> Outcome {
    let mut output = Vec::new();
    let end = solver.solve(input.named("test"), &mut output);
    (String::from_utf8(output).unwrap(), end.map_err(describe))
}

pub fn describe(fault: Error) -> String {
    match fault {
        Error::Input(fault) => format!("{fault} | {} | {}", fault.excerpt, fault.excerpt_column),
        other => other.to_string(),
    }
}

/// A stream that gives a few bytes at a time.
pub struct Trickle<'a>(pub &'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let length = buffer.len().min(1 + self.0.len() % 7);
        self.0.read(&mut buffer[..length])
    }
}

/// An input and its answers.
pub fn generated(
    profile: &str,
    seed: u64,
    cases: u64,
    change: impl FnOnce(&mut Overrides),
) -> (Vec<u8>, String) {
    let (mut overrides, mut input, mut answers) = (Overrides::default(), Vec::new(), Vec::new());
    change(&mut overrides);
    let generator = Generator::new(Profile::named(profile).unwrap(), seed, &overrides).unwrap();
    generator.write(0..cases, &mut input, Some(&mut answers)).unwrap();
    (input, String::from_utf8(answers).unwrap())
}
