//! Searches a large grid from the top, in stages of more and more rows. A word that is common is
//! settled in an early, small stage, and costs nothing after that.
//!
//! Repetitive text can defeat a strategy that filters and then verifies. It gives up when it has
//! spent its [`Budget`], and the automaton takes over.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::frequencies::LetterFrequencies;
use super::{BitboardSearch, Chooser, Search, Strategy, automaton, prefix, tiles};
use crate::parallel::{Executor, Pool};
use crate::text::Rows;
use crate::words::grid::{Direction, Start, WordList, matching_letters};

/// Each stage ends this many times further down than the one before.
const GROWTH: usize = 8;
/// To be worth setting up, a stage needs this many cells, and this many for each letter sought.
const FEWEST_CELLS: usize = 1 << 18;
const CELLS_PER_LETTER: usize = 32;

/// A word's number in its case.
pub(super) type WordId = u32;

impl Search {
    #[inline(never)]
    pub(super) fn search_in_stages(
        &mut self,
        executor: &Executor,
        grid: Rows<'_>,
        words: WordList<'_>,
    ) {
        let best = Vec::from_iter(words.spans.iter().map(|_| AtomicU64::new(Start::ABSENT.0)));
        let length = |&id: &WordId| words.spans[id as usize].len();
        let mut open = Vec::from_iter(0..best.len() as WordId);
        open.retain(|id| length(id) <= grid.rows.max(grid.cols));
        let mut searched = 0;
        while searched < grid.rows && !open.is_empty() {
            let cells = open.iter().map(length).sum::<usize>().saturating_mul(CELLS_PER_LETTER);
            let end = cells.max(FEWEST_CELLS).div_ceil(grid.cols).max(searched * GROWTH);
            let end = if end > grid.rows / 2 { grid.rows } else { end };
            // Stages overlap, so that every occurrence lies wholly within one.
            let top = searched.saturating_sub(open.iter().map(length).max().unwrap_or(1) - 1);
            let stage = Stage {
                executor,
                bitboards: &self.tile_bitboards,
                grid: grid.band(top..end),
                top,
                words,
                open_words: open.len(),
                best: &best,
                frequencies: OnceLock::new(),
            };
            stage.search(&mut self.chooser, open.clone());
            searched = end;
            // An occurrence that reaches below these rows might still start sooner.
            open.retain(|id| stage.best(*id).cell().0.saturating_add(length(id)) > searched);
        }
        self.starts = best.into_iter().map(|start| Start(start.into_inner())).collect();
    }
}

pub(super) struct Stage<'a> {
    pub executor: &'a Executor,
    pub bitboards: &'a Pool<Box<BitboardSearch>>,
    /// The stage's rows, and the first one's number in the whole grid.
    pub grid: Rows<'a>,
    pub top: usize,
    pub words: WordList<'a>,
    pub open_words: usize,
    /// For each word, the best [`Start`] that any thread has found.
    best: &'a [AtomicU64],
    frequencies: OnceLock<LetterFrequencies>,
}

impl<'a> Stage<'a> {
    fn search(&self, chooser: &mut Chooser, mut words: Vec<WordId>) {
        let mut next = None;
        while !words.is_empty() {
            let (strategy, shortest) = next.unwrap_or_else(|| chooser.for_stage(self, &words));
            let rest = Vec::from_iter(words.extract_if(.., |id| self.word(*id).len() < shortest));
            let outcome = match strategy {
                Strategy::WordTiles => tiles::search_words(self, &words),
                Strategy::FragmentTiles => tiles::search_fragments(self, &words),
                Strategy::Prefix => prefix::search(self, &words),
                Strategy::Automaton => automaton::search(self, &words),
                Strategy::Tiny | Strategy::Bitboard => unreachable!("small grids have no stages"),
            };
            match outcome {
                Ok(()) => words.clear(),
                Err(GaveUp) => next = Some((Strategy::Automaton, 0)),
            }
            words.extend(rest);
            #[cfg(test)]
            chooser.finished.extend(outcome.ok().map(|()| strategy));
        }
    }

    #[inline(always)]
    pub fn word(&self, id: WordId) -> &'a [u8] {
        &self.words.text[self.words.spans[id as usize].clone()]
    }

    pub fn longest(&self, words: &[WordId]) -> usize {
        words.iter().map(|&id| self.word(id).len()).max().unwrap_or(1)
    }

    pub fn frequencies(&self) -> &LetterFrequencies {
        self.frequencies.get_or_init(|| LetterFrequencies::sample(self.grid))
    }

    #[inline(always)]
    pub fn best(&self, id: WordId) -> Start {
        Start(self.best[id as usize].load(Relaxed))
    }

    /// A cell of the stage as a start in the whole grid.
    #[inline(always)]
    pub fn start(&self, (row, col): (usize, usize)) -> Start {
        Start::new(row.wrapping_add(self.top), col)
    }

    pub fn record(&self, id: WordId, cell: (usize, usize)) {
        self.best[id as usize].fetch_min(self.start(cell).0, Relaxed);
    }

    /// Records the word if it runs from `cell` in `direction`. Returns the work that was wasted.
    #[inline]
    pub fn verify(&self, id: WordId, cell: (usize, usize), direction: Direction) -> usize {
        if self.start(cell) < self.best(id) {
            let letters = matching_letters(self.grid, cell, direction, self.word(id));
            if letters < self.word(id).len() {
                return 1 + letters;
            }
            self.record(id, cell);
        }
        1
    }

    /// Runs `search` in parallel on ranges of `size` that cover `0..total`, until one gives up.
    pub fn in_parts(
        &self,
        total: usize,
        size: usize,
        search: impl Fn(Range<usize>) -> Outcome + Sync,
    ) -> Outcome {
        let succeeds = |part: usize| search(part * size..total.min((part + 1) * size)).is_ok();
        self.executor.all(total.div_ceil(size), succeeds).then_some(()).ok_or(GaveUp)
    }
}

pub(super) struct GaveUp;
pub(super) type Outcome = Result<(), GaveUp>;

/// The work that a filter may still waste, in letters compared.
pub(super) struct Budget(pub usize);

impl Budget {
    #[inline(always)]
    pub fn spend(&mut self, work: usize) -> Outcome {
        self.0.checked_sub(work).map(|rest| self.0 = rest).ok_or(GaveUp)
    }
}
