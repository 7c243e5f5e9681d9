//! Hashes the first letters of many lines at once, and tests them against a Bloom filter.

use fearless_simd::prelude::*;
use fearless_simd::{u16x32, u32x16};
use fearless_simd_macros::simd;

use crate::simd::load;

pub(super) const BATCH: usize = 256;
const MULTIPLIER: u32 = 0x9e37_79b1;

/// The filter bits of a hash, from its low bits stirred upwards.
#[inline(always)]
pub(super) fn filter_bits<S: Simd>(hash: u32x16<S>) -> u32x16<S> {
    let (one, stirred) = (u32x16::splat(hash.simd, 1), (hash ^ (hash >> 15)) * MULTIPLIER);
    (one << (stirred >> 27)) | (one << (stirred >> 22 & 31)) | (one << (stirred >> 17 & 31))
}

/// The hashes of `letters` read forwards and backwards. They go in by threes, which fit in 16 bits.
pub(super) fn both_ways(letters: &[u8]) -> [u32; 2] {
    let backwards = letters.rchunks(3).map(|group| group.iter().rev());
    [hash_of(letters.chunks(3).map(<[u8]>::iter)), hash_of(backwards)]
}

fn hash_of<'a>(groups: impl Iterator<Item = impl Iterator<Item = &'a u8>>) -> u32 {
    groups
        .map(|letters| letters.fold(0, |packed, letter| packed << 5 | u32::from(letter & 31)))
        .fold(0, |hash, packed| hash.wrapping_add(packed).wrapping_mul(MULTIPLIER))
}

/// [`hash_of`] for the 32 lines from a vector's even bytes: those from bytes 0, 4, 8 and so on, and
/// then those from 2, 6, 10.
#[inline(always)]
fn hashes_of<S: Simd>(simd: S, text: &[u8], start: usize, layout: Layout) -> [u32x16<S>; 2] {
    let Layout { length, step, .. } = layout;
    let [mut low, mut high] = [u32x16::splat(simd, 0); 2];
    let mut letter = 0;
    while letter < length {
        let mut packed = load(simd, text, start + letter * step).bitcast::<u16x32<S>>() & 31;
        for next in [letter + 1, letter + 2] {
            if next < length {
                packed =
                    packed << 5 | load(simd, text, start + next * step).bitcast::<u16x32<S>>() & 31;
            }
        }
        let packed: u32x16<S> = packed.bitcast();
        (low, high) =
            ((low + (packed & 0xffff)) * MULTIPLIER, (high + (packed >> 16)) * MULTIPLIER);
        letter += 3;
    }
    [low, high]
}

/// How the lines of a batch lie in the text.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// The letters to hash, and the bytes from one to the next.
    pub length: usize,
    pub step: usize,
    /// 1 or 2 bytes from one line to the next.
    pub gap: usize,
}

impl Layout {
    /// The byte at which a slot's line starts. Each 32 slots are one call of [`hashes_of`].
    #[inline(always)]
    pub fn start(self, slot: usize) -> usize {
        let vector = slot / 32;
        let first = if self.gap == 1 { vector / 2 * 64 + vector % 2 } else { vector * 64 };
        first + slot % 16 * 4 + slot / 16 % 2 * 2
    }
}

/// Hashing is vector work and probing is not, so each runs over a batch of lines on its own.
pub(super) struct Batch {
    pub hashes: [u32; BATCH],
    /// Which filter word to test, and which bits of it.
    words: [u32; BATCH],
    bits: [u32; BATCH],
}

impl Batch {
    pub const EMPTY: Self = Self { hashes: [0; BATCH], words: [0; BATCH], bits: [0; BATCH] };

    /// Hashes the lines from the start of `text`. A hash's bits from `shift` up pick its filter word.
    #[simd]
    #[inline(never)]
    pub fn hash<S: Simd>(&mut self, simd: S, text: &[u8], layout: Layout, shift: u32) {
        for slot in (0..BATCH).step_by(32) {
            let hashes = hashes_of(simd, text, layout.start(slot), layout);
            for (half, hash) in hashes.into_iter().enumerate() {
                let slots = slot + 16 * half..slot + 16 * (half + 1);
                hash.store_slice(&mut self.hashes[slots.clone()]);
                (hash >> shift).store_slice(&mut self.words[slots.clone()]);
                filter_bits(hash).store_slice(&mut self.bits[slots]);
            }
        }
    }

    /// Returns a bit for each slot that passes. No load waits for a branch, so cache misses overlap.
    #[simd]
    #[inline(never)]
    pub fn probe<S: Simd>(&mut self, simd: S, filter: &[u32]) -> [u64; BATCH / 64] {
        let mut hits = [0; BATCH / 64];
        self.fetch(filter);
        let groups = self.words.as_chunks::<64>().0.iter().zip(self.bits.as_chunks::<64>().0);
        for (hits, (words, bits)) in hits.iter_mut().zip(groups) {
            for at in (0..64).step_by(16) {
                let [words, bits] = [words, bits].map(|slots| &slots[at..at + 16]);
                let missing = u32x16::from_slice(simd, bits) & !u32x16::from_slice(simd, words);
                *hits |= missing.simd_eq(0).to_bitmask() << at;
            }
        }
        hits
    }

    /// Kept out of the vector code, where it would become gathers, which some CPUs run very slowly.
    #[inline(never)]
    fn fetch(&mut self, filter: &[u32]) {
        // In this form the compiler drops the bounds check.
        let last = (filter.len() - 1) as u32;
        let filter = &filter[..=last as usize];
        self.words.iter_mut().for_each(|word| *word = filter[(*word & last) as usize]);
    }
}
