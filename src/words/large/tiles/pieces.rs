//! Tiles that overlap by a few cells: the index finds a short piece of each word, and the grid
//! itself verifies the rest.

use std::ops::{ControlFlow, Range};

use fearless_simd::{Simd, dispatch};

use super::{Band, GaveUp, Query, SHORTEST_PIECE, Tiling};
use crate::words::grid::directions_from;
use crate::words::index::{Index, SIDE};

const LONGEST_PIECE: usize = 14;
/// The verifying that one tile may cause on average, in letters.
const WORK_PER_TILE: usize = 8192;
const WORK_PER_HIT: usize = 8;

struct Piece<'a> {
    query: &'a Query<'a>,
    /// Where in the word the piece lies.
    letters: Range<usize>,
}

struct Search<'a> {
    tiling: Tiling<'a>,
    pieces: Vec<Piece<'a>>,
}

pub(in crate::words::large) fn search(
    band: &Band<'_>,
    queries: &[&Query<'_>],
) -> Result<(), GaveUp> {
    let rarity = band.rarity();
    let longest = rarity.letters_to_tell(64).clamp(SHORTEST_PIECE, LONGEST_PIECE);
    let pieces = Vec::from_iter(queries.iter().map(|&query| {
        let length = longest.min(query.word.len());
        let start = (rarity.anchor(query.word) + 1).saturating_sub(length);
        Piece { query, letters: start..start + length }
    }));
    let longest = pieces.iter().map(|piece| piece.letters.len()).max().unwrap_or(1);
    let search = Search { tiling: Tiling::new(band, longest), pieces };
    let is_done = search.tiling.in_parts(|sieve, tiles| {
        dispatch!(band.executor.level, simd => search.tiles(simd, &mut sieve.index, tiles))
    });
    if is_done { Ok(()) } else { Err(GaveUp) }
}

impl Search<'_> {
    /// Whether the tiles were searched within their budget.
    #[inline(always)]
    fn tiles<S: Simd>(&self, simd: S, index: &mut Index, tiles: Range<usize>) -> bool {
        let (band, grid) = (self.tiling.band, self.tiling.band.grid);
        let (budget, mut work) = (tiles.len() * (WORK_PER_TILE + 16 * self.pieces.len()), 0);
        for tile in tiles {
            let ((top, left), tile) = self.tiling.tile(tile);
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
                    index.build(simd, tile);
                }
                let _ = index.visit(simd, &query.word[letters.clone()], 0..SIDE, |row, col| {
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
                return false;
            }
        }
        true
    }
}
