//! Inputs of any size, with answers that never come from the fast solver.
//!
//! The bytes that a profile and a seed give are a stored format: `tests/generate.rs` pins them.
//! Add a profile instead of changing one.

mod extreme;
mod glyphs;
mod profiles;
mod random;
mod words;

use std::io::{self, Write};
use std::num::NonZero;
use std::ops::{Range, RangeInclusive};

pub use profiles::Profile;
pub(crate) use random::Random;

use crate::glyphs::Bitmap;
use crate::parallel::{Executor, Pool};
use crate::text::{Count, MAX_SIDE};
use crate::{Error, Problem, batch};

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

/// How to make one case. A profile takes its recipes in turn.
#[derive(Clone)]
enum Recipe {
    Words(words::Recipe),
    Glyphs(glyphs::Recipe),
    ExtremeWords(words::extreme::Variant),
    ExtremeGlyphs(glyphs::extreme::Variant),
}

impl Recipe {
    fn largest(&self) -> Largest {
        match self {
            Self::Words(recipe) => recipe.largest(),
            Self::Glyphs(recipe) => recipe.largest(),
            Self::ExtremeWords(variant) => variant.largest(),
            Self::ExtremeGlyphs(variant) => variant.largest(),
        }
    }
}

/// The most of each thing that a case may have. An image has no words.
#[derive(Clone, Copy, Default)]
struct Largest {
    size: (usize, usize),
    words: usize,
    length: usize,
}

impl Largest {
    fn max(self, other: Self) -> Self {
        Self {
            size: (self.size.0.max(other.size.0), self.size.1.max(other.size.1)),
            words: self.words.max(other.words),
            length: self.length.max(other.length),
        }
    }

    fn bytes(self) -> u64 {
        let lines = |count: usize, length: usize| count as u64 * (length as u64 + 1);
        lines(self.size.0, self.size.1) + lines(self.words, self.length) + 32
    }
}

/// Makes the cases of one profile and seed. Case `i` depends on nothing else.
pub struct Generator {
    problem: Problem,
    seed: u64,
    recipes: Vec<Recipe>,
    /// No case is larger.
    most_bytes: u64,
    threads: Option<NonZero<usize>>,
}

impl Generator {
    /// Fails if the overrides are impossible, such as words longer than the grid.
    pub fn new(profile: &Profile, seed: u64, overrides: &Overrides) -> Result<Self, Error> {
        require_within("rows", &overrides.rows, 1..=MAX_SIDE).map_err(Error::Request)?;
        require_within("columns", &overrides.cols, 1..=MAX_SIDE).map_err(Error::Request)?;
        let recipes = profile.recipes(overrides).map_err(Error::Request)?;
        Ok(Self::of(profile, seed, recipes.into_iter().map(|(_, recipe)| recipe).collect()))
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
        Self { problem: profile.problem(), seed, recipes, most_bytes, threads: None }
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
            self.recipes.iter().map(Recipe::largest).fold(Largest::default(), Largest::max);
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

    /// Sets the number of threads, which never changes the bytes; by default one for each core.
    #[must_use]
    pub fn threads(self, threads: Option<NonZero<usize>>) -> Self {
        Self { threads, ..self }
    }

    /// How many cases make a file of about `size` bytes, going by the first few; at least one.
    pub fn cases_for_size(&self, size: u64) -> u64 {
        let (mut cases, mut bytes, mut text) = (0u64, 0, Vec::new());
        while cases == 0 || bytes < size.min(4 << 20) {
            text.clear();
            self.write_case(cases, &mut text, None);
            (cases, bytes) = (cases + 1, bytes + text.len() as u64);
        }
        let estimate =
            (u128::from(size) * u128::from(cases) + u128::from(bytes / 2)) / u128::from(bytes);
        (estimate as u64).max(1)
    }

    /// Writes a whole file of the given cases, counted from 0, and on request its answers.
    pub fn write(
        &self,
        cases: Range<u64>,
        mut input: impl Write,
        mut answers: Option<&mut dyn Write>,
    ) -> Result<(), Error> {
        let framing = self.problem.framing();
        let most_bytes = self.most_bytes;
        let executor = Executor::new(
            if most_bytes > LARGEST_PARALLEL_CASE { NonZero::new(1) } else { self.threads },
            None,
        )?;
        let (per_job, with_answers) = ((BYTES_PER_JOB / most_bytes).max(1), answers.is_some());
        let buffers = Pool::<Vec<u8>>::default();
        let make = |first: u64| {
            let (mut text, mut answer) = (buffers.take(), Vec::new());
            text.clear();
            for case in first..cases.end.min(first.saturating_add(per_job)) {
                self.write_case(case, &mut text, with_answers.then_some(&mut answer));
            }
            (text, batch::frame_answers(framing, first - cases.start, answer))
        };
        let mut pending = framing.opening(cases.end.saturating_sub(cases.start)).into_bytes();
        let written =
            executor.stream(cases.clone().step_by(per_job as usize), make, |(text, answer)| {
                write_blocks(&mut input, &mut pending, &text)?;
                buffers.give(text);
                answers.as_mut().map_or(Ok(()), |answers| answers.write_all(&answer))
            });
        let written = written.and_then(|()| {
            pending.extend_from_slice(framing.closing().as_bytes());
            input.write_all(&pending)?;
            answers.map_or(Ok(()), Write::flush).and(input.flush())
        });
        written.map_err(Error::Write)
    }

    fn write_case(&self, case: u64, text: &mut Vec<u8>, answer: Option<&mut Vec<u8>>) {
        let random = &mut Random::new(self.seed, case);
        let (mut puzzle, mut bitmap) = (words::Puzzle::default(), Bitmap::default());
        let tally = match &self.recipes[(case % self.period()) as usize] {
            Recipe::Words(recipe) => {
                recipe.make(random, &mut puzzle);
                return puzzle.write(random, text, answer);
            }
            Recipe::ExtremeWords(variant) => {
                variant.make(random, &mut puzzle);
                return puzzle.write(random, text, answer);
            }
            Recipe::Glyphs(recipe) => recipe.make(random, &mut bitmap),
            Recipe::ExtremeGlyphs(variant) => variant.make(random, &mut bitmap),
        };
        crate::glyphs::format::write(&bitmap, text);
        if let Some(answer) = answer {
            tally.write_answer(answer);
        }
    }
}

/// Writes `pending` and `text` as far as they make whole blocks, and leaves the rest in `pending`.
/// Linux caches a file written this way in huge pages, which are much cheaper to map.
fn write_blocks(out: &mut impl Write, pending: &mut Vec<u8>, text: &[u8]) -> io::Result<()> {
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

/// Refuses an override that is empty or reaches outside `limits`.
pub(crate) fn require_within(
    what: &str,
    range: &Option<RangeInclusive<usize>>,
    limits: RangeInclusive<usize>,
) -> Result<(), String> {
    match range {
        Some(range) if range.is_empty() => Err(format!("the range of {what} runs backwards")),
        Some(range) if range.start() < limits.start() || range.end() > limits.end() => Err(
            format!("{what} must be from {} to {}", limits.start(), Count(*limits.end() as u64)),
        ),
        _ => Ok(()),
    }
}
