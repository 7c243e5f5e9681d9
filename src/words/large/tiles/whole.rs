//! Tiles that overlap by the longest word: each is searched like a small grid, in the rows that
//! could still better a word's start.

use std::ops::Range;

use fearless_simd::{Simd, dispatch};

use super::{Band, Query, Tiling};
use crate::words::grid::{Start, Words};
use crate::words::index::Sieve;

pub(in crate::words::large) fn search(band: &Band<'_>, queries: &[&Query<'_>], longest: usize) {
    let tiling = Tiling::new(band, longest);
    tiling.in_parts(|sieve, tiles| {
        dispatch!(band.machine.level, simd => search_tiles(simd, &tiling, sieve, queries, tiles));
    });
}

#[inline(always)]
fn search_tiles<S: Simd>(
    simd: S,
    tiling: &Tiling<'_>,
    sieve: &mut Sieve,
    queries: &[&Query<'_>],
    tiles: Range<usize>,
) {
    let band = tiling.band;
    let (mut chosen, mut places, mut rows) = (
        Vec::with_capacity(queries.len()),
        Vec::with_capacity(queries.len()),
        Vec::with_capacity(queries.len()),
    );
    let mut starts = Vec::with_capacity(queries.len());
    for ((top, left), tile) in tiles.map(|number| tiling.tile(number)) {
        chosen.clear();
        places.clear();
        rows.clear();
        for query in queries {
            // From any higher row, the word lies within the tile above or one beside that.
            let first = if top == 0 { 0 } else { tiling.overlap + 1 - query.word.len() };
            let end = (query.best().cell().0 + 1).saturating_sub(band.top + top).min(tile.rows);
            if first < end {
                chosen.push(query);
                places.push(query.at..query.at + query.word.len());
                rows.push(first..end);
            }
        }
        if chosen.is_empty() {
            continue;
        }
        sieve.index.build(simd, tile);
        sieve.find(
            simd,
            Words { text: band.words, places: &places },
            |word| rows[word].clone(),
            &mut starts,
        );
        for (query, start) in chosen.iter().zip(&starts) {
            if *start != Start::ABSENT {
                band.record(query, (top + start.cell().0, left + start.cell().1));
            }
        }
    }
}
