//! The profile `words-extreme`.

mod board;
mod near_misses;
mod places;

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::Recipe;
use super::puzzle::Puzzle;
use crate::generate::Random;
use crate::generate::extreme::{Schedule, Size, Sizes, nearest};
use crate::generate::recipe::Dimensions;
use board::Board;

type Kind = (&'static str, fn(&mut Plan));

const KINDS: &[Kind] = &[
    ("every-small-grid", places::every_small_grid),
    ("every-small-path", places::every_small_path),
    ("every-letter", places::every_letter),
    ("every-border", places::every_border),
    ("most-occurrences", places::most_occurrences),
    ("most-words", places::most_words),
    ("every-size", places::every_size),
    ("every-line", places::every_line),
    ("every-length", places::every_length),
    ("two-occurrences", near_misses::two_occurrences),
    ("self-overlaps", near_misses::self_overlaps),
    ("near-miss-cut-off", near_misses::cut_off),
    ("near-miss-wrapped", near_misses::wrapped),
    ("near-miss-bent", near_misses::bent),
    ("near-miss-one-letter", near_misses::one_letter),
    ("stale-state", near_misses::stale_state),
];

pub(crate) fn kinds() -> impl Iterator<Item = &'static str> {
    KINDS.iter().map(|&(name, _)| name)
}

/// Every variant within the ranges of `limits`, with the name of its kind.
pub(crate) fn variants(limits: Recipe) -> impl Iterator<Item = (&'static str, Variant)> {
    let Recipe { rows, cols, alphabet, words, length: lengths, .. } = limits;
    let (sizes, schedule) = (Sizes { rows, cols }, Schedule::new());
    let mut plan = Plan { sizes, lengths, words, alphabet, schedule };
    for &(name, list) in KINDS {
        plan.schedule.kind = name;
        list(&mut plan);
    }
    plan.schedule.finish()
}

/// One case of the profile.
#[derive(Clone)]
pub(crate) struct Variant {
    size: Size,
    /// The length of the word that is planted if `draw` asks for none of a length allowed.
    length: usize,
    lengths: RangeInclusive<usize>,
    words: RangeInclusive<usize>,
    alphabet: usize,
    draw: Arc<dyn Fn(&mut Board<'_>) + Send + Sync>,
}

impl Variant {
    pub(in crate::generate) fn largest(&self) -> Dimensions {
        Dimensions { size: self.size, words: *self.words.end(), length: *self.lengths.end() }
    }

    /// Only drawing tells the number of words; eight is about the mean.
    pub(in crate::generate) fn estimate(&self) -> Dimensions {
        Dimensions { size: self.size, words: nearest(&self.words, 8), length: self.length }
    }

    pub fn make(&self, random: &mut Random, puzzle: &mut Puzzle) {
        puzzle.size = self.size;
        puzzle.paths.clear();
        let mut board = Board::new(puzzle, random, self.alphabet);
        (self.draw)(&mut board);
        board.puzzle.paths.retain(|path| self.lengths.contains(&path.length));
        if board.puzzle.paths.is_empty() {
            board.plant_last(self.length);
        }
        board.finish();

        // Too few words are repeated. Of too many, chance picks which are left out.
        let paths = &mut puzzle.paths;
        let (count, first) = (nearest(&self.words, paths.len()), random.below(paths.len()));
        if count < paths.len() {
            paths.rotate_left(first);
            paths.truncate(count);
        }
        (0..count - paths.len()).for_each(|index| paths.push(paths[index]));
    }
}

/// The ranges allowed, and the variants listed so far.
struct Plan {
    sizes: Sizes,
    lengths: RangeInclusive<usize>,
    words: RangeInclusive<usize>,
    alphabet: usize,
    schedule: Schedule<Variant>,
}

impl Plan {
    /// The variant, if its size and its words of `length` letters are allowed.
    fn variant(
        &self,
        size: Size,
        length: usize,
        draw: impl Fn(&mut Board<'_>) + Send + Sync + 'static,
    ) -> Option<Variant> {
        let fits = self.lengths.contains(&length) && length <= size.0.max(size.1);
        (fits && self.sizes.contains(size)).then(|| Variant {
            size,
            length,
            lengths: self.lengths.clone(),
            words: self.words.clone(),
            alphabet: self.alphabet,
            draw: Arc::new(draw),
        })
    }

    fn add(
        &mut self,
        size: Size,
        length: usize,
        draw: impl Fn(&mut Board<'_>) + Send + Sync + 'static,
    ) {
        if let Some(variant) = self.variant(size, length, draw) {
            self.schedule.add(size, [variant]);
        }
    }

    /// The allowed length that is nearest to `length`.
    fn length(&self, length: usize) -> usize {
        nearest(&self.lengths, length)
    }

    /// The longest word allowed in a grid of this size, if any is.
    fn longest(&self, (rows, cols): Size) -> usize {
        self.length(rows.max(cols))
    }
}
