//! Hashes the first letters of many lines at once, and tests them against a Bloom filter.
//!
//! [`Key::of`] is the obvious version, for one line. [`keys_of`] takes the same steps for 32 lines:
//! loading the text one step further on gives each of them its next letter.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u16x32, u32x16};
use fearless_simd_macros::simd;

use crate::simd::load;

pub(super) const BATCH: usize = 256;
/// Odd multipliers whose bits have no pattern.
const MIX_KEY: u16 = 0x9e37;
const MIX_HASH: u32 = 0x9e37_79b1;
const MIX_BITS: u32 = 0x85eb_ca6b;

/// Two 16-bit hashes of some letters: of their first half, and of their second half from its end.
/// So reading the letters backwards only swaps the two.
#[derive(Clone, Copy)]
pub(super) struct Key(pub u32);

impl Key {
    /// Letters go in by threes, whose low five bits fit in 16.
    pub fn of(letters: &[u8]) -> Self {
        let (half, last) = (letters.len().div_ceil(2), letters.len() - 1);
        let [mut head, mut tail] = [0u16; 2];
        for group in (0..half).step_by(3) {
            [head, tail] = [head, tail].map(|hash| (hash ^ hash >> 7).wrapping_mul(MIX_KEY));
            for nth in (0..3).filter(|nth| group + nth < half) {
                head ^= u16::from(letters[group + nth] & 31) << (nth * 5);
                tail ^= u16::from(letters[last - group - nth] & 31) << (nth * 5);
            }
        }
        Self(u32::from(head) << 16 | u32::from(tail))
    }

    /// Shared with the key's reverse, and with no other key.
    #[inline(always)]
    pub fn hash(self) -> u32 {
        self.0.min(self.0.rotate_left(16)).wrapping_mul(MIX_HASH)
    }

    /// Tells a key from its reverse, unless it is a palindrome.
    #[inline(always)]
    pub fn is_flipped(self) -> bool {
        self.0 > self.0.rotate_left(16)
    }

    pub fn is_palindrome(self) -> bool {
        self.0 == self.0.rotate_left(16)
    }
}

/// The hash's top bits, which are the best mixed. `slots` is a power of two.
#[inline(always)]
pub(super) fn slot_of(hash: u32, slots: usize) -> u32 {
    hash >> (32 - slots.trailing_zeros())
}

/// The three bits that a hash sets in its slot of the filter. Each takes five bits to pick.
#[inline(always)]
pub(super) fn filter_bits(hash: u32) -> u32 {
    let mixed = hash.wrapping_mul(MIX_BITS);
    1 << (mixed >> 27) | 1 << (mixed >> 22 & 31) | 1 << (mixed >> 17 & 31)
}

/// [`Key::of`] for the 32 lines from a vector's even bytes: those from bytes 0, 4, 8 and so on, and
/// then those from 2, 6, 10. `cells` loads the vector for a letter.
#[inline(always)]
fn keys_of<S: Simd>(simd: S, cells: impl Fn(usize) -> u8x64<S>, length: usize) -> [u32x16<S>; 2] {
    let (half, last) = (length.div_ceil(2), length - 1);
    let ([mut head, mut tail], mut group) = ([u16x32::splat(simd, 0); 2], 0);
    loop {
        for nth in 0..3 {
            let at = group + nth as usize;
            if at < half {
                head ^= (cells(at).bitcast::<u16x32<S>>() & 31) << (nth * 5);
                tail ^= (cells(last - at).bitcast::<u16x32<S>>() & 31) << (nth * 5);
            }
        }
        group += 3;
        if group >= half {
            let (head, tail): (u32x16<S>, u32x16<S>) = (head.bitcast(), tail.bitcast());
            return [head << 16 | tail & 0xffff, head & 0xffff_0000 | tail >> 16];
        }
        (head, tail) = ((head ^ head >> 7) * MIX_KEY, (tail ^ tail >> 7) * MIX_KEY);
    }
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
    /// The byte at which a lane's line starts. Each 32 lanes are one call of [`keys_of`].
    #[inline(always)]
    pub fn start(self, lane: usize) -> usize {
        let vector = lane / 32;
        let first = if self.gap == 1 { vector / 2 * 64 + vector % 2 } else { vector * 64 };
        first + lane % 16 * 4 + lane / 16 % 2 * 2
    }
}

/// Hashing is vector work and probing is not, so each runs over a batch of lines on its own.
#[repr(align(64))]
pub(super) struct KeyBatch {
    pub keys: [u32; BATCH],
    /// For each lane, first its slot of the filter, and then the bits in that slot.
    found: [u32; BATCH],
    wanted: [u32; BATCH],
}

impl KeyBatch {
    pub const EMPTY: Self = Self { keys: [0; BATCH], found: [0; BATCH], wanted: [0; BATCH] };

    /// Makes the keys of the lines from the start of `text`.
    #[simd]
    #[inline(never)]
    pub fn read_keys<S: Simd>(&mut self, simd: S, text: &[u8], layout: Layout) {
        let Layout { length, step, .. } = layout;
        let is_near_end = text.len() < layout.start(BATCH) + 64 + length * step;
        for (vector, keys) in self.keys.as_chunks_mut::<32>().0.iter_mut().enumerate() {
            let start = layout.start(32 * vector);
            let [low, high] = match is_near_end {
                true => keys_of(
                    simd,
                    #[inline(always)]
                    |at| load(simd, text, start + at * step),
                    length,
                ),
                false => keys_of(
                    simd,
                    #[inline(always)]
                    |at| u8x64::from_slice(simd, &text[start + at * step..][..64]),
                    length,
                ),
            };
            low.store_slice(&mut keys[..16]);
            high.store_slice(&mut keys[16..]);
        }
    }

    /// Returns a bit for each lane that passes. No load waits for a branch, so cache misses overlap.
    #[simd]
    #[inline(never)]
    pub fn probe<S: Simd>(&mut self, simd: S, filter: &[u32]) -> [u64; BATCH / 64] {
        // The compiler makes vector code of this loop.
        for lane in 0..BATCH {
            let hash = Key(self.keys[lane]).hash();
            (self.found[lane], self.wanted[lane]) =
                (slot_of(hash, filter.len()), filter_bits(hash));
        }
        self.fetch(filter);
        let mut hits = [0; BATCH / 64];
        for (group, hits) in hits.iter_mut().enumerate() {
            for bit in [0, 16, 32, 48] {
                let lanes = 64 * group + bit..64 * group + bit + 16;
                let found = u32x16::from_slice(simd, &self.found[lanes.clone()]);
                let missing = u32x16::from_slice(simd, &self.wanted[lanes]) & !found;
                *hits |= missing.simd_eq(0).to_bitmask() << bit;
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
        self.found.iter_mut().for_each(|slot| *slot = filter[(*slot & last) as usize]);
    }
}
