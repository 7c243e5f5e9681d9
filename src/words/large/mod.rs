//! Grids larger than one bitboard.
//!
//! Few words are sought tile by tile, and many in one pass through an index of their first
//! letters. Repetitive text can defeat a method that filters and then verifies. It notices,
//! gives up, and leaves its words to an automaton, whose time is linear on any text.

mod automaton;
mod hashes;
mod lines;
mod prefixes;
mod rarity;
mod tiles;

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Direction;
use super::grid::{Start, Words, matching_letters};
use super::index::Sieve;
use crate::parallel::{Executor, Pool};
use crate::text::Rows;
use rarity::Rarity;

/// Each stage searches this many times more rows than all before it.
const STAGE_GROWTH: usize = 8;
/// A stage covers at least this many cells, and as many for each letter of the words as follows.
const STAGE_CELLS: usize = 1 << 18;
const STAGE_CELLS_PER_LETTER: usize = 32;

/// A word, and the best start that any thread has found for it.
struct Query<'a> {
    word: &'a [u8],
    /// Where the word is in the text of all words.
    at: usize,
    best: AtomicU64,
}

impl<'a> Query<'a> {
    fn all(words: Words<'a>) -> Vec<Self> {
        let query = |(word, place): (_, &Range<usize>)| Self {
            word,
            at: place.start,
            best: Start::ABSENT.0.into(),
        };
        words.iter().zip(words.places).map(query).collect()
    }

    fn best(&self) -> Start {
        Start(self.best.load(Relaxed))
    }
}

/// The rows that one stage searches.
struct Band<'a> {
    executor: &'a Executor,
    sieves: &'a Pool<Box<Sieve>>,
    /// The text of all words.
    words: &'a [u8],
    grid: Rows<'a>,
    /// The first row's number in the whole grid.
    top: usize,
    rarity: OnceLock<Rarity>,
}

/// A filter let through too much.
struct GaveUp;

impl Band<'_> {
    fn rarity(&self) -> &Rarity {
        self.rarity.get_or_init(|| Rarity::of(self.grid))
    }

    fn start(&self, (row, col): (usize, usize)) -> Start {
        Start::new(row.wrapping_add(self.top), col)
    }

    fn record(&self, query: &Query<'_>, cell: (usize, usize)) {
        query.best.fetch_min(self.start(cell).0, Relaxed);
    }

    /// Records the word if it runs from `cell` in `direction`. Returns the work that took.
    #[inline]
    fn verify(&self, query: &Query<'_>, cell: (usize, usize), direction: Direction) -> usize {
        if self.start(cell) >= query.best() {
            return 1;
        }
        let letters = matching_letters(self.grid, cell, direction, query.word);
        if letters < query.word.len() {
            return 1 + letters;
        }
        self.record(query, cell);
        1
    }

    fn search(&self, queries: &[&Query<'_>]) {
        let mut rest = queries;
        let (long, short): (Vec<_>, Vec<_>);
        if !tiles::is_cheaper(self.grid, queries.len()) {
            let shortest = self.rarity().letters_to_tell(queries.len());
            (long, short) = queries.iter().partition(|query| query.word.len() >= shortest);
            if prefixes::search(self, &long).is_ok() {
                rest = &short;
            }
        }
        if !tiles::is_cheaper(self.grid, rest.len()) || tiles::search(self, rest).is_err() {
            lines::search(self, rest);
        }
    }
}

/// Searches from the top in growing stages. Words that are common are settled in the early, small
/// ones, and cost nothing after that.
#[inline(never)]
pub(super) fn search(
    executor: &Executor,
    sieves: &Pool<Box<Sieve>>,
    grid: Rows<'_>,
    words: Words<'_>,
) -> Vec<Start> {
    let queries = Query::all(words);
    let mut open =
        Vec::from_iter(queries.iter().filter(|query| query.word.len() <= grid.rows.max(grid.cols)));
    let mut searched = 0;
    while searched < grid.rows && !open.is_empty() {
        let lengths = open.iter().map(|query| query.word.len());
        let cells =
            lengths.clone().sum::<usize>().saturating_mul(STAGE_CELLS_PER_LETTER).max(STAGE_CELLS);
        let end = cells.div_ceil(grid.cols).max(searched * STAGE_GROWTH);
        let end = if end > grid.rows / 2 { grid.rows } else { end };
        // Stages overlap, so that every occurrence lies wholly within one.
        let top = searched.saturating_sub(lengths.max().unwrap_or(1) - 1);
        let (grid, rarity) = (grid.band(top..end), OnceLock::new());
        Band { executor, sieves, words: words.text, grid, top, rarity }.search(&open);
        searched = end;
        open.retain(|query| query.best().cell().0.saturating_add(query.word.len()) > searched);
    }
    queries.iter().map(Query::best).collect()
}

#[cfg(test)]
mod tests;
