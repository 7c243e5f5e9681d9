//! Many words in a large grid: one pass, through an index of the words' first letters.
//!
//! From every cell, the next few cells along each of four directions are hashed. A Bloom filter
//! holds the hash of every word's first letters, forwards and backwards, which covers the other
//! four directions. The rare hits are looked up and verified. Directions are plain offsets into the
//! text, so rows are read in order; a line that crosses a line end just fails to verify.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u32x16};

use super::{Band, GaveUp, Query, Rarity};
use crate::machine::load;
use crate::words::Direction;

const BYTES_PER_PART: usize = 1 << 18;
const MULTIPLIER: u32 = 0x9e37_79b1;
/// What looking up a hit costs, in verified letters; each byte of the grid allows `WORK_PER_BYTE`.
const WORK_PER_HIT: usize = 4;
const WORK_PER_BYTE: usize = 4;

struct PrefixIndex<'a> {
    queries: &'a [&'a Query<'a>],
    /// How many first letters are hashed.
    length: usize,
    /// Three bits for each key, all in the word that the hash's top bits pick.
    filter: Vec<u32>,
    shift: u32,
    /// Where each filter word's keys start in `keys`.
    buckets: Vec<u32>,
    /// A hash, and twice the query's index, plus one if the letters are read backwards.
    keys: Vec<(u32, u32)>,
}

pub(super) fn search(
    band: &Band<'_>,
    rarity: &Rarity,
    queries: &[&Query<'_>],
) -> Result<(), GaveUp> {
    let Some(shortest) = queries.iter().map(|query| query.word.len()).min() else { return Ok(()) };
    let index = PrefixIndex::new(queries, shortest.min(rarity.letters_to_tell(queries.len() * 32)));
    let (size, gave_up) = (band.grid.bytes().len(), AtomicBool::new(false));
    band.machine.map(size.div_ceil(BYTES_PER_PART), |(), part| {
        let range = part * BYTES_PER_PART..size.min((part + 1) * BYTES_PER_PART);
        if !gave_up.load(Relaxed)
            && dispatch!(band.machine.level, simd => index.scan(simd, band, range)).is_err()
        {
            gave_up.store(true, Relaxed);
        }
    });
    if gave_up.into_inner() { Err(GaveUp) } else { Ok(()) }
}

/// The filter bits of a hash, from its low bits stirred upwards.
#[inline(always)]
fn filter_bits<S: Simd>(hash: u32x16<S>) -> u32x16<S> {
    let (one, stirred) = (u32x16::splat(hash.simd, 1), (hash ^ (hash >> 15)) * MULTIPLIER);
    (one << (stirred >> 27)) | (one << (stirred >> 22 & 31)) | (one << (stirred >> 17 & 31))
}

impl<'a> PrefixIndex<'a> {
    fn new(queries: &'a [&'a Query<'a>], length: usize) -> Self {
        let mix = |hash: u32, letter: &u8| {
            hash.wrapping_add(u32::from(letter & 31)).wrapping_mul(MULTIPLIER)
        };
        let hashes = Vec::from_iter(queries.iter().flat_map(|query| {
            let letters = query.word[..length].iter();
            [letters.clone().fold(0, mix), letters.rev().fold(0, mix)]
        }));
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
        Self { queries, length, filter, shift, buckets, keys }
    }

    #[inline(always)]
    fn scan<S: Simd>(&self, simd: S, band: &Band<'_>, range: Range<usize>) -> Result<(), GaveUp> {
        let (text, stride) = (band.grid.bytes(), band.grid.stride);
        let (budget, mut work) = (range.len() * WORK_PER_BYTE + 64, 0);
        let last_word = self.filter.len().checked_sub(1).ok_or(GaveUp)?;
        for at in range.step_by(64) {
            for (direction, step) in [1, stride + 1, stride, stride - 1].into_iter().enumerate() {
                // Lane `i` of `hashes[phase]` belongs to the cell at `at + 4 * i + phase`.
                let mut hashes = [u32x16::splat(simd, 0); 4];
                for letter in 0..self.length {
                    let cells: u32x16<S> = load(simd, text, at + letter * step).bitcast();
                    for (phase, hash) in hashes.iter_mut().enumerate() {
                        *hash = (*hash + (cells >> (8 * phase as u32) & 31)) * MULTIPLIER;
                    }
                }
                let mut hits = 0;
                for (phase, &hash) in hashes.iter().enumerate() {
                    let mut words = (hash >> self.shift).to_array();
                    for word in &mut words {
                        *word = self.filter[*word as usize & last_word];
                    }
                    let missing = !u32x16::load_array(simd, words) & filter_bits(hash);
                    hits |= missing.simd_eq(0).to_bitmask() << (16 * phase);
                }
                while hits != 0 {
                    let (phase, lane) =
                        (hits.trailing_zeros() as usize / 16, hits.trailing_zeros() as usize % 16);
                    work += self.look_up(
                        band,
                        hashes[phase].as_slice()[lane],
                        at + 4 * lane + phase,
                        direction,
                    );
                    if work > budget {
                        return Err(GaveUp);
                    }
                    hits &= hits - 1;
                }
            }
        }
        Ok(())
    }

    /// Verifies the words that begin like the line from `at`. Returns the work that took.
    #[inline(always)]
    fn look_up(&self, band: &Band<'_>, hash: u32, at: usize, direction: usize) -> usize {
        let bucket = (hash >> self.shift) as usize;
        let mut work = WORK_PER_HIT;
        for &(key_hash, key) in
            &self.keys[self.buckets[bucket] as usize..self.buckets[bucket + 1] as usize]
        {
            work += 1;
            if key_hash == hash {
                let (query, is_backward) = (self.queries[key as usize / 2], key as usize % 2);
                let cell = (at / band.grid.stride, at % band.grid.stride);
                let first = Direction::ALL[direction].walk(cell, is_backward * (self.length - 1));
                work += band.verify(query, first, Direction::ALL[direction + 4 * is_backward]);
            }
        }
        work
    }
}
