//! Few words in a large grid: the bitboard index of one tile at a time.
//!
//! Tiles overlap, so that whatever is sought lies wholly within one. That is each whole word where
//! the overlap costs little, and else a short piece of it.

pub(super) mod pieces;
pub(super) mod whole;

use std::ops::Range;

use super::{Band, GaveUp, Query};
use crate::text::Rows;
use crate::words::index::{SIDE, Sieve};

const TILES_PER_PART: usize = 64;
const SHORTEST_PIECE: usize = 4;

/// Compares rough costs in cycles with those of one pass for all words.
pub(super) fn is_cheaper(grid: Rows<'_>, words: usize) -> bool {
    let strips = grid.cols.div_ceil(SIDE - SHORTEST_PIECE) as u64;
    let (rows, words) = (grid.rows.max(4) as u64, words as u64);
    rows * strips * (20 + 4 * words) <= grid.bytes().len() as u64 * 10 + words * 200 + 2000
}

pub(super) fn search(band: &Band<'_>, queries: &[&Query<'_>]) -> Result<(), GaveUp> {
    let Some(longest) = queries.iter().map(|query| query.word.len()).max() else { return Ok(()) };
    let cost = |length| Tiling::new(band, length).cost();
    // Pieces also cost some verifying, about as much as one more tile.
    if longest < SIDE && cost(longest) <= cost(SHORTEST_PIECE) * 11 / 10 + SIDE {
        whole::search(band, queries, longest);
        return Ok(());
    }
    pieces::search(band, queries)
}

struct Tiling<'a> {
    band: &'a Band<'a>,
    overlap: usize,
    down: usize,
    across: usize,
}

impl<'a> Tiling<'a> {
    /// Tiles such that any `length` cells in line lie within one.
    fn new(band: &'a Band<'a>, length: usize) -> Self {
        let overlap = length - 1;
        let count = |side: usize| side.saturating_sub(overlap).div_ceil(SIDE - overlap).max(1);
        Self { band, overlap, down: count(band.grid.rows), across: count(band.grid.cols) }
    }

    /// What a word costs, in rows of one tile. It skips part of each overlap, and each tile adds some.
    fn cost(&self) -> usize {
        self.across * (self.band.grid.rows + (self.down - 1) * self.overlap / 2 + 8 * self.down)
    }

    /// A tile's first cell, and its rows. Tiles are numbered in reading order.
    #[inline(always)]
    fn tile(&self, number: usize) -> ((usize, usize), Rows<'a>) {
        let (grid, step) = (self.band.grid, SIDE - self.overlap);
        let (top, left) = (number / self.across * step, number % self.across * step);
        let (rows, cols) = (SIDE.min(grid.rows - top), SIDE.min(grid.cols - left));
        ((top, left), Rows { text: &grid.text[top * grid.stride + left..], rows, cols, ..grid })
    }

    /// Whether `search` succeeds on each stretch of tiles.
    fn in_parts(&self, search: impl Fn(&mut Sieve, Range<usize>) -> bool + Sync) -> bool {
        let (band, tiles) = (self.band, self.down * self.across);
        band.executor.all(tiles.div_ceil(TILES_PER_PART), |part| {
            let tiles = part * TILES_PER_PART..tiles.min((part + 1) * TILES_PER_PART);
            band.sieves.with(|sieve| search(sieve, tiles))
        })
    }
}
