//! Inputs of any size, with their answers.
//!
//! The bytes that a profile and a seed give are a stored format: `tests/generate.rs` pins them.
//! Add a profile instead of changing one.

mod extreme;
mod glyphs;
mod job;
mod profiles;
mod random;
mod recipe;
mod size;
mod words;

use std::io::{self, Write};
use std::num::NonZero;
use std::ops::{Range, RangeInclusive};

use job::{Jobs, Solve, Workspace};
pub use profiles::Profile;
pub(crate) use random::Random;
use recipe::{Dimensions, Recipe, require_within};

use crate::parallel::{Executor, Pool};
use crate::text::MAX_SIDE;
use crate::{Error, Input, Options, Problem, Solver};

const BYTES_PER_JOB: u64 = 2 << 20;
/// Larger cases are made one at a time, to bound memory.
const LARGEST_PARALLEL_CASE: u64 = 32 << 20;

/// Changes to a profile. Each range is sampled anew for every case or word.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Overrides {
    /// Rows of a grid or an image.
    pub rows: Option<RangeInclusive<usize>>,
    /// Letters in a grid's row, or hex digits in an image's.
    pub cols: Option<RangeInclusive<usize>>,
    /// Words in a case.
    pub words: Option<RangeInclusive<usize>>,
    /// Letters in a word.
    pub word_length: Option<RangeInclusive<usize>>,
    /// How many letters, from `a` on, a grid draws from.
    pub alphabet: Option<usize>,
}

/// Where a generator's answers come from. The bytes are the same either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Answers {
    /// Nothing comes from the tuned solver, so these can test it.
    #[default]
    Reference,
    /// The tuned solver's, checked against what the generator knows and in part against the
    /// reference. Up to hundreds of times as fast. A disagreement is [`Error::Audit`].
    Audited,
}

/// Makes the cases of one profile and seed. Case `i` depends on nothing else.
pub struct Generator {
    pub(crate) problem: Problem,
    pub(crate) seed: u64,
    recipes: Vec<Recipe>,
    /// No case is larger.
    pub(crate) most_bytes: u64,
    is_extreme: bool,
    has_overrides: bool,
    answers: Answers,
    threads: Option<NonZero<usize>>,
}

impl Generator {
    /// Fails if the overrides are impossible, such as words longer than the grid.
    pub fn new(profile: &Profile, seed: u64, overrides: &Overrides) -> Result<Self, Error> {
        require_within("rows", &overrides.rows, 1..=MAX_SIDE).map_err(Error::Request)?;
        require_within("columns", &overrides.cols, 1..=MAX_SIDE).map_err(Error::Request)?;
        let recipes = profile.recipes(overrides).map_err(Error::Request)?;
        let recipes = recipes.into_iter().map(|(_, recipe)| recipe).collect();
        let has_overrides = *overrides != Overrides::default();
        Ok(Self { has_overrides, ..Self::of(profile, seed, recipes) })
    }

    /// A generator for each kind of case in a profile, with a name that says what it probes.
    pub fn each_kind(profile: &Profile, seed: u64) -> impl Iterator<Item = (&'static str, Self)> {
        let recipes = profile.recipes(&Overrides::default()).expect("a profile suits itself");
        profile.kinds().into_iter().map(move |kind| {
            let own = recipes.iter().filter(|(name, _)| *name == kind);
            (kind, Self::of(profile, seed, own.map(|(_, recipe)| recipe.clone()).collect()))
        })
    }

    fn of(profile: &Profile, seed: u64, recipes: Vec<Recipe>) -> Self {
        let most_bytes = recipes.iter().map(|recipe| recipe.largest().bytes()).max().unwrap_or(1);
        Self {
            problem: profile.problem(),
            seed,
            recipes,
            most_bytes,
            is_extreme: profile.is_extreme(),
            has_overrides: false,
            answers: Answers::default(),
            threads: None,
        }
    }

    /// How many cases in a row go once through every kind of case, and every variant that an
    /// extreme profile lists. It is 1 for a profile of one kind.
    pub fn period(&self) -> u64 {
        self.recipes.len() as u64
    }

    /// The most rows, columns, words and letters in a word that a case may have, each as a range
    /// of one value.
    pub fn largest(&self) -> Overrides {
        let largest =
            self.recipes.iter().map(Recipe::largest).fold(Dimensions::default(), Dimensions::max);
        let only = |most| Some(most..=most);
        let for_words = |most| only(most).filter(|_| self.problem == Problem::Words);
        Overrides {
            rows: only(largest.size.0),
            cols: only(largest.size.1),
            words: for_words(largest.words),
            word_length: for_words(largest.length),
            alphabet: None,
        }
    }

    /// Whether all its cases are of sizes that the judge allows.
    pub(crate) fn is_legal(&self) -> bool {
        self.recipes.iter().all(|recipe| recipe.largest().is_legal())
    }

    /// Sets the number of threads, which never changes the bytes; by default one for each core.
    #[must_use]
    pub fn threads(self, threads: Option<NonZero<usize>>) -> Self {
        Self { threads, ..self }
    }

    /// Sets where answers come from; by default the reference.
    #[must_use]
    pub fn answers(self, answers: Answers) -> Self {
        Self { answers, ..self }
    }

    /// Writes a whole file of the given cases, counted from 0, and on request its answers.
    pub fn write(
        &self,
        cases: Range<u64>,
        input: impl Write,
        answers: Option<&mut dyn Write>,
    ) -> Result<(), Error> {
        // Threads make cases side by side, or else share the solving of one giant case.
        let is_giant = self.most_bytes > LARGEST_PARALLEL_CASE;
        let (one, all) = (NonZero::new(1), self.threads);
        let (makers, solvers) = if is_giant { (one, all) } else { (all, one) };
        let options =
            Options { problem: Some(self.problem), threads: solvers, ..Options::default() };
        let (executor, solver) = (Executor::new(makers, None)?, Solver::new(options)?);
        let solve =
            |text: &[u8], out: &mut Vec<u8>| solver.solve(Input::bytes(text), out).map(drop);
        self.write_with(&executor, &solve, cases, &mut { input }, answers)
    }

    fn write_with(
        &self,
        executor: &Executor,
        solve: Solve<'_>,
        cases: Range<u64>,
        input: &mut dyn Write,
        mut answers: Option<&mut dyn Write>,
    ) -> Result<(), Error> {
        let source = answers.is_some().then_some(self.answers);
        let jobs = Jobs { generator: self, first: cases.start, answers: source, solve };
        let (workspaces, buffers) = (Pool::<Workspace>::default(), Pool::<Vec<u8>>::default());
        let per_job = (BYTES_PER_JOB / self.most_bytes).max(1);
        let run = |first: u64| {
            let (cases, mut text) =
                (first..cases.end.min(first.saturating_add(per_job)), buffers.take());
            (workspaces.with(|workspace| jobs.run(cases, workspace, &mut text)), text)
        };
        let framing = self.problem.framing();
        let mut pending = framing.opening(cases.end.saturating_sub(cases.start)).into_bytes();
        executor.stream(cases.clone().step_by(per_job as usize), run, |(made, text)| {
            let (opening, answer) = made?;
            write_blocks(input, &mut pending, &text[opening..]).map_err(Error::Write)?;
            buffers.give(text);
            answers.iter_mut().try_for_each(|out| out.write_all(&answer)).map_err(Error::Write)
        })?;
        pending.extend_from_slice(framing.closing().as_bytes());
        input.write_all(&pending).map_err(Error::Write)?;
        answers.map_or(Ok(()), Write::flush).and(input.flush()).map_err(Error::Write)
    }

    fn estimate(&self, case: u64) -> Dimensions {
        self.recipe(case).estimate(&mut Random::new(self.seed, case))
    }

    fn recipe(&self, case: u64) -> &Recipe {
        &self.recipes[(case % self.period()) as usize]
    }
}

/// Writes `pending` and `text` as far as they make whole blocks, and leaves the rest in `pending`.
/// Linux caches a file written this way in huge pages, which are much cheaper to map.
fn write_blocks(out: &mut dyn Write, pending: &mut Vec<u8>, text: &[u8]) -> io::Result<()> {
    const BLOCK: usize = 2 << 20;
    let (head, text) = text.split_at(text.len().min(BLOCK - pending.len()));
    pending.extend_from_slice(head);
    if pending.len() == BLOCK {
        let (blocks, rest) = text.split_at(text.len() / BLOCK * BLOCK);
        out.write_all(pending)?;
        out.write_all(blocks)?;
        rest.clone_into(pending);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_solver_is_an_error_and_its_answers_are_not_written() {
        let profile = Profile::named("words-tiny").unwrap();
        let generator = Generator::new(profile, 1, &Overrides::default()).unwrap();
        // No side is 9 long, so the last word cannot be there.
        let wrong = |text: &[u8], out: &mut Vec<u8>| {
            Solver::default().solve(Input::bytes(text), &mut *out)?;
            out.splice(out.len() - 4.., *b"9 9\n");
            Ok(())
        };
        let (executor, mut answers) = (Executor::new(None, None).unwrap(), Vec::new());
        let generator = generator.answers(Answers::Audited);
        let written =
            generator.write_with(&executor, &wrong, 100..120, &mut io::sink(), Some(&mut answers));
        let message = written.unwrap_err().to_string();
        assert!(message.starts_with("the audit failed at case 120 of the seed"), "{message}");
        assert_eq!(answers, b"");
    }
}
