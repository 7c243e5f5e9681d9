//! Few words in a large grid: the bitboard index of one tile at a time.
//!
//! Tiles overlap, so that whatever is sought lies wholly within one. That is either each whole
//! word, or a short fragment of it, and then the rest is verified in the grid.

use std::ops::{ControlFlow, Range};

use fearless_simd::{Simd, dispatch};

use super::bitboard::{Index, SIDE};
use super::stage::{Budget, Outcome, Stage, WordId};
use crate::text::Rows;
use crate::words::grid::{Direction, Start, WordList, directions_from};

pub(super) const SHORTEST_FRAGMENT: usize = 4;
const LONGEST_FRAGMENT: usize = 14;
const TILES_PER_PART: usize = 64;
/// What each tile adds to the [`Budget`], and more for each word; and what a fragment found costs.
const WORK_PER_TILE: usize = 8192;
const WORK_PER_WORD: usize = 16;
const WORK_PER_HIT: usize = 8;

pub(super) struct Tiling<'a> {
    grid: Rows<'a>,
    overlap: usize,
    down: usize,
    across: usize,
}

impl<'a> Tiling<'a> {
    /// Tiles such that any `length` cells in line lie within one.
    pub fn new(grid: Rows<'a>, length: usize) -> Self {
        let overlap = length - 1;
        let count = |side: usize| side.saturating_sub(overlap).div_ceil(SIDE - overlap).max(1);
        Self { grid, overlap, down: count(grid.rows), across: count(grid.cols) }
    }

    /// What a word costs. It skips about half of each overlap, and starting a tile is worth 8 rows.
    pub fn rows_searched(&self) -> usize {
        self.across * (self.grid.rows + (self.down - 1) * self.overlap / 2 + 8 * self.down)
    }

    /// A tile's first cell, and its rows. Tiles are numbered in reading order.
    #[inline(always)]
    fn tile(&self, number: usize) -> ((usize, usize), Rows<'a>) {
        let (grid, step) = (self.grid, SIDE - self.overlap);
        let (top, left) = (number / self.across * step, number % self.across * step);
        let (rows, cols) = (SIDE.min(grid.rows - top), SIDE.min(grid.cols - left));
        ((top, left), Rows { text: &grid.text[top * grid.stride + left..], rows, cols, ..grid })
    }
}

/// Searches each tile like a small grid, in the rows that could still better a word's start.
pub(super) fn search_words(stage: &Stage<'_>, words: &[WordId], longest: usize) -> Outcome {
    let tiling = Tiling::new(stage.grid, longest);
    stage.in_parts(tiling.down * tiling.across, TILES_PER_PART, |tiles| {
        let (mut bitboards, mut starts) = (stage.bitboards.take(), Vec::new());
        let (mut wanted, mut spans) =
            (Vec::with_capacity(words.len()), Vec::with_capacity(words.len()));
        for ((top, left), tile) in tiles.map(|number| tiling.tile(number)) {
            wanted.clear();
            spans.clear();
            for &id in words {
                let span = stage.words.spans[id as usize].clone();
                // From any higher row, the word lies within the tiles above.
                let first = if top == 0 { 0 } else { tiling.overlap + 1 - span.len() };
                let end = stage.best(id).cell().0.saturating_add(1).saturating_sub(stage.top + top);
                if first < end.min(tile.rows) {
                    wanted.push((id, first..end.min(tile.rows)));
                    spans.push(span);
                }
            }
            if wanted.is_empty() {
                continue;
            }
            let words = WordList { spans: &spans, ..stage.words };
            dispatch!(stage.executor.level, simd => {
                bitboards.index.build(simd, tile);
                bitboards.find(simd, words, |word| wanted[word].1.clone(), &mut starts);
            });
            for (&(id, _), &start) in wanted.iter().zip(&starts) {
                if start != Start::ABSENT {
                    stage.record(id, (top + start.cell().0, left + start.cell().1));
                }
            }
        }
        stage.bitboards.give(bitboards);
        Ok(())
    })
}

/// The letters of a word that tiles are searched for, and how many come before them.
struct Fragment<'a> {
    id: WordId,
    letters: &'a [u8],
    offset: usize,
}

pub(super) fn search_fragments(stage: &Stage<'_>, words: &[WordId], longest: usize) -> Outcome {
    let frequencies = stage.frequencies();
    let selective = frequencies.selective_length(SIDE).clamp(SHORTEST_FRAGMENT, LONGEST_FRAGMENT);
    let longest = longest.min(selective);
    let fragments = Vec::from_iter(words.iter().map(|&id| {
        let word = stage.word(id);
        let length = longest.min(word.len());
        let offset = (frequencies.rare_letter(word) + 1).saturating_sub(length);
        Fragment { id, letters: &word[offset..][..length], offset }
    }));
    let tiling = Tiling::new(stage.grid, longest);
    stage.in_parts(tiling.down * tiling.across, TILES_PER_PART, |tiles| {
        stage.bitboards.with(|bitboards| {
            let index = &mut bitboards.index;
            dispatch!(stage.executor.level, simd => {
                find_fragments(simd, stage, &tiling, tiles, &fragments, index)
            })
        })
    })
}

#[inline(always)]
fn find_fragments<S: Simd>(
    simd: S,
    stage: &Stage<'_>,
    tiling: &Tiling<'_>,
    tiles: Range<usize>,
    fragments: &[Fragment<'_>],
    index: &mut Index,
) -> Outcome {
    let mut budget = Budget(tiles.len() * (WORK_PER_TILE + WORK_PER_WORD * fragments.len()));
    for ((top, left), tile) in tiles.map(|number| tiling.tile(number)) {
        let mut is_built = false;
        for &Fragment { id, letters, offset } in fragments {
            // Whether no fragment at this cell, or at a later one, could better the word's start.
            let is_too_late = |(row, col): (usize, usize)| {
                let soonest = (row.saturating_sub(offset), if offset == 0 { col } else { 0 });
                stage.start(soonest) >= stage.best(id)
            };
            if is_too_late((top, left)) {
                continue;
            }
            if !std::mem::replace(&mut is_built, true) {
                index.build(simd, tile);
            }
            let stop = index.visit(simd, letters, 0..SIDE, |row, col| {
                let cell = (top + row, left + col);
                if is_too_late(cell) {
                    return ControlFlow::Break(Ok(()));
                }
                let verify =
                    |way| stage.verify(id, Direction::opposite(way).walk(cell, offset), way);
                let work: usize = directions_from(stage.grid, cell, letters).map(verify).sum();
                match budget.spend(WORK_PER_HIT + work) {
                    Ok(()) => ControlFlow::Continue(()),
                    gave_up => ControlFlow::Break(gave_up),
                }
            });
            stop.break_value().transpose()?;
        }
    }
    Ok(())
}
