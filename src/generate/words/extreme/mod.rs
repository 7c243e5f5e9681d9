//! The profile `words-extreme`.

mod board;
mod near_misses;
mod places;

use std::sync::Arc;

use super::puzzle::Puzzle;
use crate::generate::Random;
use crate::generate::extreme::{self, Lister, Size, nearest};
use crate::generate::recipe::{Dimensions, Kind, Recipe};
use board::Board;

type Ranges = Arc<super::Recipe>;
type Plan = extreme::Plan<Ranges, Variant>;

pub(in crate::generate) const KINDS: &[Kind<Lister<Ranges, Variant>>] = &[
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

/// Every variant within the ranges of `limits`.
pub(in crate::generate) fn list(limits: super::Recipe) -> Vec<Kind<Recipe>> {
    Plan::new(limits.rows.clone(), limits.cols.clone(), limits.into())
        .list(KINDS, Recipe::ExtremeWords)
}

/// One case of the profile.
#[derive(Clone)]
pub(crate) struct Variant {
    size: Size,
    /// The length of the word that is planted if `draw` asks for none of a length allowed.
    length: usize,
    limits: Ranges,
    draw: Arc<dyn Fn(&mut Board<'_>) + Send + Sync>,
}

impl Variant {
    pub(in crate::generate) fn largest(&self) -> Dimensions {
        Dimensions { size: self.size, ..self.limits.largest() }
    }

    /// Only drawing tells the number of words; eight is about the mean.
    pub(in crate::generate) fn estimate(&self) -> Dimensions {
        Dimensions { size: self.size, words: nearest(&self.limits.words, 8), length: self.length }
    }

    pub fn make(&self, random: &mut Random, puzzle: &mut Puzzle) {
        puzzle.size = self.size;
        puzzle.paths.clear();
        let mut board = Board::new(puzzle, random, self.limits.alphabet);
        (self.draw)(&mut board);
        board.puzzle.paths.retain(|path| self.limits.length.contains(&path.length));
        if board.puzzle.paths.is_empty() {
            board.plant_last(self.length);
        }
        board.finish();

        // Too few words are repeated. Of too many, chance picks which are left out.
        let paths = &mut puzzle.paths;
        let (count, first) = (nearest(&self.limits.words, paths.len()), random.below(paths.len()));
        if count < paths.len() {
            paths.rotate_left(first);
            paths.truncate(count);
        }
        (0..count - paths.len()).for_each(|index| paths.push(paths[index]));
    }
}

impl Plan {
    /// The variant, if its size and its words of `length` letters are allowed.
    fn variant(
        &self,
        size: Size,
        length: usize,
        draw: impl Fn(&mut Board<'_>) + Send + Sync + 'static,
    ) -> Option<Variant> {
        let fits = self.limits.length.contains(&length) && length <= size.0.max(size.1);
        let variant =
            || Variant { size, length, limits: self.limits.clone(), draw: Arc::new(draw) };
        (fits && self.sizes.contains(size)).then(variant)
    }

    fn add(
        &mut self,
        size: Size,
        length: usize,
        draw: impl Fn(&mut Board<'_>) + Send + Sync + 'static,
    ) {
        self.add_group(size, [self.variant(size, length, draw)]);
    }

    /// The allowed length that is nearest to `length`.
    fn length(&self, length: usize) -> usize {
        nearest(&self.limits.length, length)
    }

    /// The longest word allowed in a grid of this size, if any is.
    fn longest(&self, (rows, cols): Size) -> usize {
        self.length(rows.max(cols))
    }
}
