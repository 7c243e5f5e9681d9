//! How to make one case, and how large it can be.

use std::ops::RangeInclusive;

use super::{Random, glyphs, words};
use crate::glyphs::{JUDGE_HEIGHT, JUDGE_WIDTH};
use crate::text::{Count, MAX_CASE_BYTES};
use crate::words::{JUDGE_SIDE, JUDGE_WORDS};

/// The values that a number may take.
pub(super) type Interval = RangeInclusive<usize>;

/// The way to make one kind of case, after its name.
pub(super) type Kind<T> = (&'static str, T);

/// A profile takes its recipes in turn.
#[derive(Clone)]
pub(super) enum Recipe {
    Words(words::Recipe),
    Glyphs(glyphs::Recipe),
    ExtremeWords(words::extreme::Variant),
    ExtremeGlyphs(glyphs::extreme::Variant),
}

impl Recipe {
    pub fn largest(&self) -> Dimensions {
        match self {
            Self::Words(recipe) => recipe.largest(),
            Self::Glyphs(recipe) => recipe.largest(),
            Self::ExtremeWords(variant) => variant.largest(),
            Self::ExtremeGlyphs(variant) => variant.largest(),
        }
    }

    /// Nearly the dimensions of the case that `random` gives, without making it.
    pub fn estimate(&self, random: &mut Random) -> Dimensions {
        match self {
            Self::Words(recipe) => recipe.estimate(random),
            Self::Glyphs(recipe) => Dimensions::of_image(recipe.size(random)),
            Self::ExtremeWords(variant) => variant.estimate(),
            Self::ExtremeGlyphs(variant) => variant.largest(),
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Dimensions {
    /// Rows, and letters or hex digits in a row.
    pub size: (usize, usize),
    pub words: usize,
    /// Letters in a word; 0 for an image.
    pub length: usize,
}

impl Dimensions {
    pub fn of_image(size: (usize, usize)) -> Self {
        Self { size, words: 0, length: 0 }
    }

    pub fn max(self, other: Self) -> Self {
        Self {
            size: (self.size.0.max(other.size.0), self.size.1.max(other.size.1)),
            words: self.words.max(other.words),
            length: self.length.max(other.length),
        }
    }

    /// The length of the case's text.
    pub fn bytes(self) -> u64 {
        let lines = |count: usize, length: usize| count as u64 * (length as u64 + 1);
        let number = |value: usize| u64::from(value.max(1).ilog10()) + 2;
        let Self { size: (rows, cols), words, length } = self;
        // A grid also has a blank line before it, and the number of words after it.
        let rest = if length == 0 { 0 } else { 1 + number(words) + lines(words, length) };
        number(rows) + number(cols) + lines(rows, cols) + rest
    }

    /// Whether the judge allows such a case.
    pub fn is_legal(self) -> bool {
        let most =
            if self.length == 0 { (JUDGE_HEIGHT, JUDGE_WIDTH) } else { (JUDGE_SIDE, JUDGE_SIDE) };
        self.size.0 <= most.0 && self.size.1 <= most.1 && self.words <= JUDGE_WORDS
    }

    /// Refuses a case that the solver would.
    pub fn require_solvable(self) -> Result<(), String> {
        let (bytes, limit) = (Count(self.bytes()), MAX_CASE_BYTES >> 30);
        let refusal = || format!("a case of {bytes} bytes is over the limit of {limit} GiB");
        (bytes.0 <= MAX_CASE_BYTES).then_some(()).ok_or_else(refusal)
    }
}

/// Refuses an override that is empty or reaches outside `limits`.
pub(super) fn require_within(
    what: &str,
    range: &Option<Interval>,
    limits: Interval,
) -> Result<(), String> {
    match range {
        Some(range) if range.is_empty() => Err(format!("the range of {what} runs backwards")),
        Some(range) if range.start() < limits.start() || range.end() > limits.end() => Err(
            format!("{what} must be from {} to {}", limits.start(), Count(*limits.end() as u64)),
        ),
        _ => Ok(()),
    }
}
