//! Searches a large grid from the top, in stages of more and more rows. A word that is common is
//! settled in an early, small stage, and costs nothing after that.
//!
//! Words that are too short for the others' index are searched after them, in stages of their own.
//!
//! Repetitive text can defeat a strategy that filters and then verifies. It gives up when it has
//! spent its [`Budget`], and the automaton takes over.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::frequencies::LetterFrequencies;
use super::{BitboardSearch, Chooser, Search, Strategy, automaton, prefix, tiles};
use crate::os::huge_vec;
use crate::parallel::{Executor, Pool};
use crate::simd::prefetch;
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
        let best = huge_vec(words.spans.len(), || AtomicU64::new(Start::ABSENT.0));
        let (bitboards, frequencies) = (&self.tile_bitboards, &OnceLock::new());
        let whole = Stage {
            executor,
            bitboards,
            whole: grid,
            grid,
            top: 0,
            words,
            best: &best,
            frequencies,
        };
        let shortest = self.chooser.shortest_indexed(&whole);
        let (mut long, mut short) = (Vec::with_capacity(best.len()), Vec::new());
        for (id, span) in (0..).zip(words.spans) {
            if span.len() < shortest {
                short.push(id);
            } else if span.len() <= grid.rows.max(grid.cols) {
                long.push(id);
            }
        }
        whole.search(&mut self.chooser, long, &mut short, CELLS_PER_LETTER);
        // Short words are common, so an even smaller first stage settles most of them.
        whole.search(&mut self.chooser, short, &mut Vec::new(), CELLS_PER_LETTER / GROWTH);
        self.starts = best.into_iter().map(|start| Start(start.into_inner())).collect();
    }
}

/// Of the words that a stage seeks.
#[derive(Clone, Copy)]
pub(super) struct Lengths {
    pub shortest: usize,
    pub longest: usize,
    pub total: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Stage<'a> {
    pub executor: &'a Executor,
    pub bitboards: &'a Pool<Box<BitboardSearch>>,
    whole: Rows<'a>,
    /// The stage's rows, and the first one's number in the `whole` grid.
    pub grid: Rows<'a>,
    pub top: usize,
    pub words: WordList<'a>,
    /// For each word, the best [`Start`] that any thread has found.
    best: &'a [AtomicU64],
    frequencies: &'a OnceLock<LetterFrequencies>,
}

impl<'a> Stage<'a> {
    /// Settles the `open` words, and perhaps takes the `later` ones along.
    fn search(
        &self,
        chooser: &mut Chooser,
        mut open: Vec<WordId>,
        later: &mut Vec<WordId>,
        cells_per_letter: usize,
    ) {
        let (grid, mut searched) = (self.whole, 0);
        while !open.is_empty() {
            let lengths = self.lengths(&open);
            let cells = lengths.total.saturating_mul(cells_per_letter).max(FEWEST_CELLS);
            let end = cells.div_ceil(grid.cols).max(searched * GROWTH);
            let end = if end > grid.rows / 2 { grid.rows } else { end };
            // Stages overlap, so that every occurrence lies wholly within one.
            let top = searched.saturating_sub(lengths.longest - 1);
            let stage = Self { grid: grid.band(top..end), top, ..*self };
            let strategy = chooser.for_stage(&stage, &open, lengths);
            if strategy == Strategy::Automaton
                || stage.run(chooser, strategy, &open, lengths).is_err()
            {
                // The automaton's pass costs much the same with the later words in it.
                if searched == 0 {
                    open.append(later);
                }
                _ = stage.run(chooser, Strategy::Automaton, &open, lengths);
            }
            if end == grid.rows {
                return;
            }
            searched = end;
            // An occurrence that reaches below these rows might still start sooner.
            open.retain(|&id| self.best(id).cell().0.saturating_add(self.word(id).len()) > end);
        }
    }

    fn run(
        &self,
        _chooser: &mut Chooser,
        strategy: Strategy,
        words: &[WordId],
        lengths: Lengths,
    ) -> Outcome {
        match strategy {
            Strategy::WordTiles => tiles::search_words(self, words, lengths.longest),
            Strategy::FragmentTiles => tiles::search_fragments(self, words, lengths.longest),
            Strategy::Prefix => prefix::search(self, words, lengths.shortest),
            Strategy::Automaton => automaton::search(self, words),
            _ => unreachable!("a small grid has no stages"),
        }?;
        #[cfg(test)]
        _chooser.finished.push(strategy);
        Ok(())
    }

    fn lengths(&self, words: &[WordId]) -> Lengths {
        let (mut shortest, mut longest, mut total) = (usize::MAX, 0, 0);
        for length in words.iter().map(|&id| self.words.spans[id as usize].len()) {
            (shortest, longest, total) =
                (shortest.min(length), longest.max(length), total + length);
        }
        Lengths { shortest, longest, total }
    }

    /// Asks for what [`Self::word`] and [`Self::best`] read first.
    #[inline(always)]
    pub fn prefetch(&self, id: WordId) {
        prefetch(self.words.spans, id as usize);
        prefetch(self.best, id as usize);
    }

    #[inline(always)]
    pub fn word(&self, id: WordId) -> &'a [u8] {
        &self.words.text[self.words.spans[id as usize].clone()]
    }

    pub fn frequencies(&self) -> &LetterFrequencies {
        self.frequencies.get_or_init(|| LetterFrequencies::sample(self.whole))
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
