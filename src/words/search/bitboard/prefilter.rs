//! All the words of a small grid at once, without a branch that depends on where they lie.
//!
//! The obvious way is to call `scan` for each word, but the CPU mispredicts the end of every call.
//! Here all words are tried on the first eight rows, those not yet found on the next eight, and so
//! on. Only a fingerprint of four letters is tried, which in most text leaves the answer as a
//! word's first candidate. That is verified in the cells, and a word that fails goes on to `scan`.
//!
//! Each step is a short loop over the words, so that the CPU overlaps several of them.

use std::array::from_fn;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u64x8};
use fearless_simd_macros::simd;

use super::{Board, Boards, CELLS, Index, MARGIN, SIDE};
use crate::simd::{block, low_bits, set_bits};
use crate::words::grid::{Start, WordList};

/// Words that are filtered together: one for each bit of a mask.
const WORDS: usize = 64;
/// Rows tried in one round.
const ROWS: usize = 8;
/// After a batch of words that mostly needed the scan anyway, this many batches go straight to it.
const PAUSE: u32 = 32;

/// The letters that `verify` compares: those between the fingerprint's, in a word of up to 16.
const VERIFIED: Range<usize> = 3..15;

/// From a cell to its eight neighbours in the index's copy of the grid.
const OFFSETS: [isize; 8] = [-65, -64, -63, -1, 1, 63, 64, 65];

/// For each round, the words whose wanted rows begin or end there.
type Toggles = [u64; SIDE / ROWS + 1];

/// An index, and the memory for searching it.
#[repr(C, align(64))]
pub(in crate::words) struct BitboardSearch {
    pub index: Index,
    /// For each word, its candidates in the rows of the last round that tried it.
    candidates: [[u64; ROWS]; WORDS],
    fingerprints: [Fingerprint; WORDS],
    /// For each word, the first cell that it may start at.
    at: [u16; WORDS],
    /// For each word, the bytes from one of its letters to the next in the index's cells.
    offsets: [i8; WORDS],
    /// How many more batches skip the prefilter.
    pub paused: u32,
}

/// A word's first three letters and its last, which rules out starts too near a side.
#[derive(Clone, Copy, Default)]
struct Fingerprint {
    first_three: [Board; 3],
    /// The last letter's board, moved for a word that goes up, along or down.
    last: [Board; 3],
    /// The steps from the second letter to the last.
    far: u32,
}

impl Default for BitboardSearch {
    fn default() -> Self {
        Self {
            index: Index::default(),
            candidates: [[0; ROWS]; WORDS],
            fingerprints: [Fingerprint::default(); WORDS],
            at: [0; WORDS],
            offsets: [0; WORDS],
            paused: 0,
        }
    }
}

impl BitboardSearch {
    /// Sets `starts` to each word's topmost, then leftmost, start in the indexed grid. The search
    /// covers the rows that `wanted` gives for the word's number, and perhaps a few around them.
    #[simd]
    #[inline(never)]
    pub fn find<S: Simd>(
        &mut self,
        simd: S,
        words: WordList<'_>,
        wanted: impl Fn(usize) -> Range<usize>,
        starts: &mut Vec<Start>,
    ) {
        starts.clear();
        starts.resize(words.spans.len(), Start::ABSENT);
        for (batch, (spans, starts)) in
            words.spans.chunks(WORDS).zip(starts.chunks_mut(WORDS)).enumerate()
        {
            let words = WordList { spans, ..words };
            let wanted = |word| wanted(batch * WORDS + word);
            let mut unsettled = low_bits(spans.len());
            self.at = [0; WORDS];
            if self.paused > 0 {
                self.paused -= 1;
            } else {
                let (filtered, toggles) = self.prepare(words, wanted);
                let hits = self.find_candidates(simd, &toggles);
                self.take_first_candidates(simd, hits, starts);
                let directed = self.find_directions(simd, words, hits);
                let absent = filtered & !hits;
                unsettled &= !(absent | self.verify(simd, words, directed));
                if unsettled.count_ones() as usize > spans.len() / 2 + 1 {
                    self.paused = PAUSE;
                }
            }
            for word in set_bits(unsettled) {
                let Range { start, end } = wanted(word);
                let top = start.max(usize::from(self.at[word]) / SIDE) / ROWS * ROWS;
                starts[word] =
                    self.index.first_start(simd, &words.text[spans[word].clone()], top..end);
            }
        }
    }

    /// Makes the fingerprints, and returns the words that have one: those of 3 to 64 letters.
    #[inline(always)]
    fn prepare(
        &mut self,
        words: WordList<'_>,
        wanted: impl Fn(usize) -> Range<usize>,
    ) -> (u64, Toggles) {
        let (mut filtered, mut toggles) = (0, Toggles::default());
        for (number, word) in words.iter().enumerate().take(WORDS) {
            if let (&[first, second, third, ..], ..=SIDE) = (word, word.len()) {
                let steps = word.len() - 1;
                let last = Board::of(word[steps]);
                self.fingerprints[number] = Fingerprint {
                    first_three: [Board::of(first), Board::of(second), Board::of(third)],
                    last: [last.0 - steps as u16, last.0, last.0.wrapping_add(steps as u16)]
                        .map(Board),
                    far: steps as u32 - 1,
                };
                filtered |= 1 << number;
                toggles[wanted(number).start / ROWS] ^= 1 << number;
                toggles[wanted(number).end.div_ceil(ROWS)] ^= 1 << number;
            }
        }
        (filtered, toggles)
    }

    /// Returns the words that have candidates.
    #[simd]
    #[inline(never)]
    fn find_candidates<S: Simd>(&mut self, simd: S, toggles: &Toggles) -> u64 {
        let (boards, mut wanted, mut hits) = (self.index.boards(), 0, 0);
        for (round, toggle) in toggles.iter().enumerate().take(self.index.rows.div_ceil(ROWS)) {
            wanted ^= toggle;
            let top = round * ROWS % SIDE;
            for word in set_bits(wanted & !hits) {
                let (fingerprint, mut any) = (self.fingerprints[word], S::u64s::splat(simd, 0));
                for group in 0..ROWS / S::u64s::LEN {
                    let row = group * S::u64s::LEN;
                    let starts = fingerprint.starts(simd, boards, top + row);
                    starts.store_slice(&mut self.candidates[word][row..][..S::u64s::LEN]);
                    any |= starts;
                }
                self.at[word] = (top * SIDE) as u16;
                hits |= u64::from(any.simd_ne(0).any_true()) << word;
            }
        }
        hits
    }

    /// Takes the first candidate of each of `hits` for its start.
    #[inline(always)]
    fn take_first_candidates<S: Simd>(&mut self, simd: S, hits: u64, starts: &mut [Start]) {
        for word in set_bits(hits) {
            let rows = &self.candidates[word];
            let occupied = u64x8::load_array_ref(simd, rows).simd_ne(0).to_bitmask();
            let row = occupied.trailing_zeros() as usize % ROWS;
            let at = usize::from(self.at[word]) + row * SIDE + rows[row].trailing_zeros() as usize;
            self.at[word] = at as u16;
            starts[word] = Start::new(at / SIDE, at % SIDE);
        }
    }

    /// Returns the words whose second and third letters stand in just one direction from their
    /// start. That is then the one in which the fingerprint lined up, so the word fits the grid.
    #[simd]
    #[inline(never)]
    fn find_directions<S: Simd>(&mut self, simd: S, words: WordList<'_>, hits: u64) -> u64 {
        let mut directed = 0;
        for word in set_bits(hits) {
            let at = MARGIN + usize::from(self.at[word]) % CELLS;
            // Lanes 0 to 7 are one step away in each direction, and lanes 8 to 15 two.
            let distance = |lane: usize| 1 + lane / 8;
            let cell =
                |lane: usize| at.wrapping_add_signed(OFFSETS[lane % 8] * distance(lane) as isize);
            let around = u8x16::load_array(simd, from_fn(|lane| self.index.cells[cell(lane)]));
            let distances = u8x16::load_array(simd, from_fn(|lane| distance(lane) as u8));
            let letters = u8x16::load_array(simd, block(words.text, words.spans[word].start))
                .swizzle_dyn_within_blocks(distances);
            let alike = (around | 0x20).simd_eq(letters | 0x20).to_bitmask();
            let directions = alike & alike >> 8;
            self.offsets[word] = OFFSETS[directions.trailing_zeros() as usize % 8] as i8;
            directed |= u64::from(directions.is_power_of_two()) << word;
        }
        directed
    }

    /// Returns the words whose other letters are in place too, if one vector holds them.
    #[simd]
    #[inline(never)]
    fn verify<S: Simd>(&self, simd: S, words: WordList<'_>, directed: u64) -> u64 {
        let mut verified = 0;
        for word in set_bits(directed) {
            let (span, step) = (&words.spans[word], isize::from(self.offsets[word]));
            let at = MARGIN + usize::from(self.at[word]) % CELLS;
            let cell =
                |steps: usize| self.index.cells[at.wrapping_add_signed(step * steps as isize)];
            let line = u8x16::load_array(
                simd,
                from_fn(|lane| if lane < VERIFIED.len() { cell(VERIFIED.start + lane) } else { 0 }),
            );
            let unchecked = span.start + VERIFIED.start..span.end - 1;
            let letters = u8x16::load_array(simd, block(words.text, unchecked.start));
            let case = ((letters | 0x20) - b'a').simd_lt(26).to_vector().cast_unsigned() & 0x20;
            let same = (line | case).simd_eq(letters | case).to_bitmask().trailing_ones() as usize;
            verified |= u64::from(unchecked.start + same >= unchecked.end) << word;
        }
        verified
    }
}

impl Fingerprint {
    /// The starts in the rows from `top` from which the four letters line up in some direction.
    #[inline(always)]
    fn starts<S: Simd>(&self, simd: S, boards: &Boards, top: usize) -> S::u64s {
        let ([first, second, third], far) = (self.first_three, self.far);
        // Letters meet in the second one's column, so that three directions share the last shift.
        let [mut right, mut left, mut upright] = [S::u64s::splat(simd, 0); 3];
        for way in 0..3 {
            let down = way as isize - 1;
            let second = second.rows(simd, boards, top, down);
            let third = third.rows(simd, boards, top, 2 * down);
            let last = self.last[way].rows(simd, boards, top, 0);
            right |= second & (third >> 1) & (last >> far);
            left |= second & (third << 1) & (last << far);
            if down != 0 {
                upright |= second & third & last;
            }
        }
        first.rows(simd, boards, top, 0) & ((right >> 1) | (left << 1) | upright)
    }
}
