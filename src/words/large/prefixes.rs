//! Many words in a large grid: one pass, through an index of the words' first letters.
//!
//! From every cell, the next few cells along each of four directions are hashed. A Bloom filter
//! holds the hash of every word's first letters, forwards and backwards, which covers the other
//! four directions. The rare hits are looked up and verified. Directions are plain offsets into the
//! text, so rows are read in order; a line that crosses a line end just fails to verify.
//!
//! Where all words are longer than a key, the filter also holds the keys that start at their second
//! letters, third letters and so on. With `n` keys a word, only every `n`th row need be probed for
//! the three directions that cross rows, and every other cell for the one that does not.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u32x16};

use super::hashes::{BATCH, Batch, Lines, both_ways, filter_bits};
use super::{Band, GaveUp, Query};
use crate::simd::{prefetch, set_bits};
use crate::words::Direction;

const BYTES_PER_PART: usize = 1 << 18;
const HITS_AT_ONCE: usize = 64;
const WIDEST_SPACING: usize = 6;
const MOST_SPACED_KEYS: usize = 1 << 17;
/// What looking up a hit costs, in verified letters.
const WORK_PER_HIT: usize = 4;
/// What each byte of the grid allows before the automaton would be the cheaper. That is more for
/// many words, whose automaton does not fit the cache.
const WORK_PER_BYTE: [usize; 2] = [6, 48];
const MANY_WORDS: usize = 1 << 16;

struct PrefixIndex<'a> {
    queries: &'a [&'a Query<'a>],
    /// The letters in a key, and the keys for each word and way of reading it.
    length: usize,
    spacing: usize,
    /// Three bits for each key, all in the word that the hash's top bits pick.
    filter: Vec<u32>,
    shift: u32,
    /// Where each filter word's keys start in `keys`.
    buckets: Vec<u32>,
    /// A hash and its number, which counts queries, then places in the word, then the two ways.
    keys: Vec<(u32, u32)>,
}

pub(super) fn search(band: &Band<'_>, queries: &[&Query<'_>]) -> Result<(), GaveUp> {
    let Some(shortest) = queries.iter().map(|query| query.word.len()).min() else { return Ok(()) };
    let rarity = band.rarity();
    // More keys pay while they stay selective, fit the cache, and are few beside the cells.
    let most_keys = MOST_SPACED_KEYS.min(band.grid.bytes().len() / 256);
    let pays = |&spacing: &usize| {
        2 * spacing * queries.len() <= most_keys
            && rarity.letters_to_tell(2 * spacing * queries.len()) + spacing <= shortest + 1
    };
    let spacing = (2..=WIDEST_SPACING).rev().find(pays).unwrap_or(1);
    let length = rarity.letters_to_tell(32 * spacing * queries.len()).min(shortest + 1 - spacing);
    let index = PrefixIndex::new(queries, length, spacing);
    let size = band.grid.bytes().len();
    let is_done = band.executor.all(size.div_ceil(BYTES_PER_PART), |part| {
        let range = part * BYTES_PER_PART..size.min((part + 1) * BYTES_PER_PART);
        dispatch!(band.executor.level, simd => index.scan(simd, band, range)).is_ok()
    });
    if is_done { Ok(()) } else { Err(GaveUp) }
}

/// A line that passed the filter.
#[derive(Clone, Copy)]
struct Hit {
    at: usize,
    hash: u32,
    direction: u8,
}

impl<'a> PrefixIndex<'a> {
    fn new(queries: &'a [&'a Query<'a>], length: usize, spacing: usize) -> Self {
        let pieces = queries.iter().flat_map(|query| query.word.windows(length).take(spacing));
        let hashes = Vec::from_iter(pieces.flat_map(both_ways));
        let size = hashes.len().next_power_of_two().max(64);
        let shift = 32 - size.ilog2();
        let (mut filter, mut buckets) = (vec![0; size], vec![0; size + 1]);
        let simd = fearless_simd::Fallback::new();
        for batch in hashes.chunks(16) {
            let bits = filter_bits(u32x16::from_fn(simd, |lane| batch[lane % batch.len()]));
            for (hash, bits) in batch.iter().zip(bits.to_array()) {
                filter[(hash >> shift) as usize] |= bits;
                buckets[(hash >> shift) as usize] += 1;
            }
        }
        // A counting sort: each bucket's end, which filling then moves back to its start.
        for bucket in 1..=size {
            buckets[bucket] += buckets[bucket - 1];
        }
        let mut keys = vec![(0, 0); hashes.len()];
        for (key, &hash) in hashes.iter().enumerate() {
            let slot = &mut buckets[(hash >> shift) as usize];
            *slot -= 1;
            keys[*slot as usize] = (hash, key as u32);
        }
        Self { queries, length, spacing, filter, shift, buckets, keys }
    }

    fn scan<S: Simd>(&self, simd: S, band: &Band<'_>, range: Range<usize>) -> Result<(), GaveUp> {
        let (text, stride) = (band.grid.bytes(), band.grid.stride);
        let per_byte = WORK_PER_BYTE[usize::from(self.queries.len() > MANY_WORDS)];
        let (mut allowance, mut hits) = (range.len() * per_byte + BATCH, Vec::new());
        let mut batch = Batch::EMPTY;
        for (direction, step) in (0..).zip([1, stride + 1, stride, stride - 1]) {
            let gap = if step == 1 { self.spacing.min(2) } else { 1 };
            let lines = Lines { length: self.length, step, gap };
            let mut at = range.start;
            loop {
                // Any `spacing` steps along a line touch the first `step` bytes of some period.
                let period = step * self.spacing;
                if at % period >= step && step >= BATCH {
                    at = at.next_multiple_of(period);
                }
                if at >= range.end {
                    break;
                }
                batch.hash(simd, &text[at..], lines, self.shift);
                for (group, passed) in batch.probe(simd, &self.filter).into_iter().enumerate() {
                    hits.extend(set_bits(passed).map(|slot| Hit {
                        at: at + lines.start(group * 64 + slot),
                        hash: batch.hashes[group * 64 + slot],
                        direction,
                    }));
                }
                if hits.len() >= HITS_AT_ONCE {
                    self.look_up(band, &mut hits, &mut allowance)?;
                }
                at += BATCH * gap;
            }
        }
        self.look_up(band, &mut hits, &mut allowance)
    }

    /// Verifies the words that begin like the lines in `hits`, at the cost of `allowance`.
    #[inline(never)]
    fn look_up(
        &self,
        band: &Band<'_>,
        hits: &mut Vec<Hit>,
        allowance: &mut usize,
    ) -> Result<(), GaveUp> {
        let mut spend =
            |work| allowance.checked_sub(work).map(|rest| *allowance = rest).ok_or(GaveUp);
        spend(hits.iter().map(|hit| WORK_PER_HIT + self.bucket(hit).len()).sum())?;

        // With many words each step misses the cache, so it is taken for all hits before the next.
        hits.iter().for_each(|hit| prefetch(self.bucket(hit), 0));
        hits.retain(|hit| self.matches(hit).next().is_some());
        let firsts = || {
            hits.iter().filter_map(|hit| self.matches(hit).next()).map(|key| key / 2 / self.spacing)
        };
        firsts().for_each(|query| prefetch(self.queries, query));
        firsts().for_each(|query| prefetch(self.queries[query].word, 0));

        for hit in hits.drain(..) {
            let cell = (hit.at / band.grid.stride, hit.at % band.grid.stride);
            let direction = usize::from(hit.direction);
            for key in self.matches(&hit) {
                let (piece, is_backward) = (key / 2, key % 2);
                let (query, place) = (self.queries[piece / self.spacing], piece % self.spacing);
                let piece_start =
                    Direction::ALL[direction].walk(cell, is_backward * (self.length - 1));
                let way = Direction::ALL[direction + 4 * is_backward];
                spend(band.verify(query, way.opposite().walk(piece_start, place), way))?;
            }
        }
        Ok(())
    }

    fn bucket(&self, hit: &Hit) -> &[(u32, u32)] {
        let bucket = (hit.hash >> self.shift) as usize;
        &self.keys[self.buckets[bucket] as usize..self.buckets[bucket + 1] as usize]
    }

    /// The numbers of the keys that have the line's hash.
    fn matches(&self, hit: &Hit) -> impl Iterator<Item = usize> {
        self.bucket(hit).iter().filter(|(hash, _)| *hash == hit.hash).map(|&(_, key)| key as usize)
    }
}
