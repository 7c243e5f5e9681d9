//! Few words in a large grid: the bitboard index of one tile at a time finds a short piece of each
//! word, and the grid itself verifies the rest. Tiles overlap so that every piece lies within one.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fearless_simd::{Simd, dispatch};

use super::{Band, GaveUp, Query, Rarity};
use crate::text::Rows;
use crate::words::grid::directions_from;
use crate::words::index::{Index, SIDE};

const TILES_PER_PART: usize = 64;
const LONGEST_PIECE: usize = 14;
/// The verifying that one tile may cause on average, in letters.
const WORK_PER_TILE: usize = 8192;
const WORK_PER_HIT: usize = 8;

/// Compares rough costs in cycles with those of one pass for all words.
pub(super) fn is_cheaper(grid: Rows<'_>, words: usize) -> bool {
    let strips = grid.cols.div_ceil(SIDE - 4) as u64;
    let (rows, words) = (grid.rows.max(4) as u64, words as u64);
    rows * strips * (20 + 4 * words) <= grid.bytes().len() as u64 * 10 + words * 200 + 2000
}

struct Piece<'a> {
    query: &'a Query<'a>,
    /// Where in the word the piece lies.
    letters: Range<usize>,
}

struct Tiling<'a> {
    band: &'a Band<'a>,
    pieces: Vec<Piece<'a>>,
    step: usize,
    across: usize,
    gave_up: AtomicBool,
}

pub(super) fn search(
    band: &Band<'_>,
    index: &mut Index,
    rarity: &Rarity,
    queries: &[&Query<'_>],
) -> Result<(), GaveUp> {
    let longest = rarity.letters_to_tell(64).clamp(4, LONGEST_PIECE);
    let pieces = Vec::from_iter(queries.iter().map(|&query| {
        let length = longest.min(query.word.len());
        let start = (rarity.anchor(query.word) + 1).saturating_sub(length);
        Piece { query, letters: start..start + length }
    }));
    let Some(overlap) = pieces.iter().map(|piece| piece.letters.len() - 1).max() else {
        return Ok(());
    };
    let step = SIDE - overlap;
    let count = |side: usize| side.saturating_sub(overlap).div_ceil(step).max(1);
    let tiling =
        Tiling { band, pieces, step, across: count(band.grid.cols), gave_up: false.into() };

    let tiles = tiling.across * count(band.grid.rows);
    let search_part = |index: &mut Index, part: usize| {
        let range = part * TILES_PER_PART..tiles.min((part + 1) * TILES_PER_PART);
        dispatch!(band.machine.level, simd => tiling.search(simd, index, range));
    };
    match tiles.div_ceil(TILES_PER_PART) {
        1 => search_part(index, 0),
        parts => drop(band.machine.map(parts, search_part)),
    }
    if tiling.gave_up.into_inner() { Err(GaveUp) } else { Ok(()) }
}

impl Tiling<'_> {
    #[inline(always)]
    fn search<S: Simd>(&self, simd: S, index: &mut Index, tiles: Range<usize>) {
        let (band, grid) = (self.band, self.band.grid);
        let (budget, mut work) = (tiles.len() * (WORK_PER_TILE + 16 * self.pieces.len()), 0);
        for tile in tiles {
            if self.gave_up.load(Relaxed) {
                return;
            }
            let (top, left) = (tile / self.across * self.step, tile % self.across * self.step);
            let (rows, cols) = (SIDE.min(grid.rows - top), SIDE.min(grid.cols - left));
            let mut is_built = false;
            for Piece { query, letters } in &self.pieces {
                // The best start that a piece at this cell, or at a later one, could belong to.
                let soonest = |row: usize, col: usize| {
                    band.start((
                        row.saturating_sub(letters.start),
                        if letters.start == 0 { col } else { 0 },
                    ))
                };
                if soonest(top, left) >= query.best() {
                    continue;
                }
                if !std::mem::replace(&mut is_built, true) {
                    index.build(
                        simd,
                        Rows { text: &grid.text[top * grid.stride + left..], rows, cols, ..grid },
                    );
                }
                let _ = index.visit(simd, &query.word[letters.clone()], 0, |row, col| {
                    let cell = (top + row, left + col);
                    if soonest(cell.0, cell.1) >= query.best() || work > budget {
                        return ControlFlow::Break(());
                    }
                    work += WORK_PER_HIT;
                    for direction in directions_from(grid, cell, &query.word[letters.clone()]) {
                        work += band.verify(
                            query,
                            direction.opposite().walk(cell, letters.start),
                            direction,
                        );
                    }
                    ControlFlow::Continue(())
                });
            }
            if work > budget {
                self.gave_up.store(true, Relaxed);
            }
        }
    }
}
