//! Tiles that overlap by the longest word: each is searched like a small grid, in the rows that
//! could still better a word's start.

use std::ops::Range;

use fearless_simd::dispatch;

use super::{Band, Query, Tiling};
use crate::words::grid::{Start, Words};

/// The words that one tile is searched for. The lists run in step.
struct Wanted<'a> {
    queries: Vec<&'a Query<'a>>,
    places: Vec<Range<usize>>,
    rows: Vec<Range<usize>>,
}

pub(in crate::words::large) fn search(band: &Band<'_>, queries: &[&Query<'_>], longest: usize) {
    let tiling = Tiling::new(band, longest);
    tiling.in_parts(|sieve, tiles| {
        let (mut wanted, mut starts) = (Wanted::with_capacity(queries.len()), Vec::new());
        for ((top, left), tile) in tiles.map(|number| tiling.tile(number)) {
            wanted.choose(&tiling, queries, top..top + tile.rows);
            if wanted.queries.is_empty() {
                continue;
            }
            let words = Words { text: band.words, places: &wanted.places };
            dispatch!(band.executor.level, simd => {
                sieve.index.build(simd, tile);
                sieve.find(simd, words, |word| wanted.rows[word].clone(), &mut starts);
            });
            for (query, &start) in wanted.queries.iter().zip(&starts) {
                if start != Start::ABSENT {
                    band.record(query, (top + start.cell().0, left + start.cell().1));
                }
            }
        }
        true
    });
}

impl<'a> Wanted<'a> {
    fn with_capacity(words: usize) -> Self {
        Self {
            queries: Vec::with_capacity(words),
            places: Vec::with_capacity(words),
            rows: Vec::with_capacity(words),
        }
    }

    /// For a tile that covers these `rows` of the band.
    fn choose(&mut self, tiling: &Tiling<'_>, queries: &[&'a Query<'a>], rows: Range<usize>) {
        self.queries.clear();
        self.places.clear();
        self.rows.clear();
        for query in queries {
            // From any higher row, the word ends before the tiles above do.
            let first = if rows.start == 0 { 0 } else { tiling.overlap + 1 - query.word.len() };
            let best = query.best().cell().0;
            let end =
                best.saturating_add(1).saturating_sub(tiling.band.top + rows.start).min(rows.len());
            if first < end {
                self.queries.push(query);
                self.places.push(query.at..query.at + query.word.len());
                self.rows.push(first..end);
            }
        }
    }
}
