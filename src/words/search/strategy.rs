//! The ways to search a grid, and every choice between them. `docs/word-search.md` draws each.

use super::stage::{Lengths, Stage, WordId};
use super::tiles::{SHORTEST_FRAGMENT, Tiling};
use super::{bitboard, small, tiny};
use crate::text::Rows;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Strategy {
    /// Up to 8 x 8: a letter's positions are one `u64`.
    Tiny,
    /// Up to 16 x 16: they are one vector.
    Small,
    /// Up to 64 x 64: a letter's positions are one `u64` for each row.
    Bitboard,
    /// Few words in a larger grid: bitboards for tiles that overlap by a whole word.
    WordTiles,
    /// The same for tiles that overlap by a fragment of a word. May give up.
    FragmentTiles,
    /// Many words: one pass through an index of their first letters. May give up.
    Prefix,
    /// Linear on any text, so it takes the words that no filter suits.
    Automaton,
}

#[derive(Default)]
pub(super) struct Chooser {
    /// For tests: the strategy to use on every grid, which must be within its limits.
    pub forced: Option<Strategy>,
    /// The strategies that have finished without giving up.
    #[cfg(test)]
    pub finished: Vec<Strategy>,
}

impl Chooser {
    /// Goes by size alone, so that the grid can be indexed before its words are read.
    #[inline(always)]
    pub fn for_small_grid(&self, grid: Rows<'_>) -> Option<Strategy> {
        match (self.forced.filter(|_| cfg!(test)), grid.rows.max(grid.cols)) {
            (None, ..=tiny::SIDE) | (Some(Strategy::Tiny), _) => Some(Strategy::Tiny),
            (None, ..=small::SIDE) | (Some(Strategy::Small), _) => Some(Strategy::Small),
            (None, ..=bitboard::SIDE) | (Some(Strategy::Bitboard), _) => Some(Strategy::Bitboard),
            _ => None,
        }
    }

    /// Words shorter than this are searched apart, as they would spoil the index of the others.
    pub fn shortest_indexed(&self, whole: &Stage<'_>) -> usize {
        let words = whole.words.spans.len();
        match self.forced.is_some() || tiles_beat_one_pass(whole.grid, words) {
            true => 0,
            false => whole.frequencies().selective_length(words),
        }
    }

    pub fn for_stage(&self, stage: &Stage<'_>, words: &[WordId], lengths: Lengths) -> Strategy {
        if let Some(strategy) = self.forced {
            strategy
        } else if !tiles_beat_one_pass(stage.grid, words.len()) {
            let use_prefix = prefix_beats_automaton(stage, words.len(), lengths);
            if use_prefix { Strategy::Prefix } else { Strategy::Automaton }
        } else if word_tiles_beat_fragments(stage.grid, lengths.longest) {
            Strategy::WordTiles
        } else {
            Strategy::FragmentTiles
        }
    }
}

/// Compares what each adds to the cost of a line, in cycles. A line that begins like a word takes
/// 64 to look up. An automaton takes 1, and one more for each 32,768 letters as it outgrows the
/// cache, up to 32.
fn prefix_beats_automaton(stage: &Stage<'_>, words: usize, lengths: Lengths) -> bool {
    let hits = 2.0 * words as f32 * stage.frequencies().chance_to_match(lengths.shortest);
    64.0 * hits <= (1.0 + lengths.total as f32 / 32_768.0).min(32.0)
}

/// Compares rough costs in cycles. A tile's row takes 20 to index and 4 for each word. One pass
/// takes 10 for each byte, 200 for each word and 2,000 to set up.
fn tiles_beat_one_pass(grid: Rows<'_>, words: usize) -> bool {
    let across = grid.cols.div_ceil(bitboard::SIDE - SHORTEST_FRAGMENT) as u64;
    let (rows, words) = (grid.rows.max(4) as u64, words as u64);
    rows * across * (20 + 4 * words) <= grid.bytes().len() as u64 * 10 + words * 200 + 2000
}

/// Fragments need fewer tiles, but verifying them costs about a tenth more, and one more tile.
fn word_tiles_beat_fragments(grid: Rows<'_>, longest: usize) -> bool {
    let cost = |length| Tiling::new(grid, length).rows_searched();
    longest < bitboard::SIDE && cost(longest) <= cost(SHORTEST_FRAGMENT) * 11 / 10 + bitboard::SIDE
}
