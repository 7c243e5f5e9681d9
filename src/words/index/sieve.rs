//! All the words of a small grid at once, without a branch that depends on where they lie.
//!
//! Searching word by word, the CPU mispredicts the end of each search. Here every open word is tried
//! on the first eight rows, those still open on the next eight, and so on. Only four letters are
//! tried, which in most text leaves the answer as a word's first candidate. The grid's own cells
//! confirm that, and any word for which they do not goes on to the full scan.
//!
//! Each step is a short loop over the words, so that the CPU overlaps several of them.

use std::array::from_fn;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u64x8};
use fearless_simd_macros::simd;

use super::{Board, Boards, CELLS, Index, MARGIN, SIDE};
use crate::simd::{block, low_bits, set_bits};
use crate::words::Direction;
use crate::words::grid::{Start, Words};

/// Words that are sieved together: one for each bit of a mask.
const WORDS: usize = 64;
/// Rows tried in one round.
const ROWS: usize = 8;
/// After a batch of words that mostly needed the scan anyway, this many go straight to it.
const BATCHES_OF_REST: u32 = 32;

/// Confirming starts after the probe's first three letters, and stops before the last of sixteen.
const CONFIRMED: Range<usize> = 3..15;

/// From one cell to the next in the index's copy of the grid, for each direction.
const STEPS: [isize; 8] = {
    let (mut steps, mut index) = ([0; 8], 0);
    while index < 8 {
        let (down, right) = Direction::ALL[index].step();
        steps[index] = down * SIDE as isize + right;
        index += 1;
    }
    steps
};

/// For each round, the words that are first wanted there or no longer are.
type Turns = [u64; SIDE / ROWS + 1];

/// An index, and the memory for searching it.
#[repr(C, align(64))]
pub(in crate::words) struct Sieve {
    pub index: Index,
    /// For each word, its candidates in the rows of the last round that tried it.
    candidates: [[u64; ROWS]; WORDS],
    probes: [Probe; WORDS],
    /// For each word, the first cell that it may start at.
    at: [u16; WORDS],
    steps: [i8; WORDS],
    /// How many more batches skip the sieve.
    rest: u32,
}

/// A word's first three letters and its last, which rules out starts too near a side.
#[derive(Clone, Copy, Default)]
struct Probe {
    first_three: [Board; 3],
    /// As seen by words that go up, along and down.
    last: [Board; 3],
    /// The steps from the second letter to the last.
    far: u32,
}

impl Default for Sieve {
    fn default() -> Self {
        Self {
            index: Index::default(),
            candidates: [[0; ROWS]; WORDS],
            probes: [Probe::default(); WORDS],
            at: [0; WORDS],
            steps: [0; WORDS],
            rest: 0,
        }
    }
}

impl Sieve {
    /// Sets `starts` to each word's topmost, then leftmost, start in the indexed grid. The search
    /// covers the rows that `wanted` gives for the word's number, and perhaps a few around them.
    #[simd]
    #[inline(never)]
    pub fn find<S: Simd>(
        &mut self,
        simd: S,
        words: Words<'_>,
        wanted: impl Fn(usize) -> Range<usize>,
        starts: &mut Vec<Start>,
    ) {
        starts.clear();
        starts.resize(words.places.len(), Start::ABSENT);
        for (batch, (places, starts)) in
            words.places.chunks(WORDS).zip(starts.chunks_mut(WORDS)).enumerate()
        {
            let (words, wanted) = (Words { places, ..words }, |word| wanted(batch * WORDS + word));
            let mut unsettled = low_bits(places.len());
            self.at = [0; WORDS];
            if self.rest > 0 {
                self.rest -= 1;
            } else {
                let (probed, turns) = self.prepare(words, wanted);
                let hits = self.sift(simd, &turns);
                self.locate(simd, hits, starts);
                let aimed = self.aim(simd, words, hits);
                let absent = probed & !hits;
                unsettled &= !(absent | self.confirm(simd, words, aimed));
                if unsettled.count_ones() as usize > places.len() / 2 + 1 {
                    self.rest = BATCHES_OF_REST;
                }
            }
            for word in set_bits(unsettled) {
                let Range { start, end } = wanted(word);
                let top = start.max(usize::from(self.at[word]) / SIDE) / ROWS * ROWS;
                starts[word] =
                    self.index.first_start(simd, &words.text[places[word].clone()], top..end);
            }
        }
    }

    /// Returns the words that are of a length to be probed.
    #[inline(always)]
    fn prepare(
        &mut self,
        words: Words<'_>,
        wanted: impl Fn(usize) -> Range<usize>,
    ) -> (u64, Turns) {
        let (mut probed, mut turns) = (0, Turns::default());
        for (number, (probe, word)) in self.probes.iter_mut().zip(words.iter()).enumerate() {
            if let (&[first, second, third, ..], ..=SIDE) = (word, word.len()) {
                let steps = word.len() - 1;
                let last = Board::of(word[steps]);
                *probe = Probe {
                    first_three: [Board::of(first), Board::of(second), Board::of(third)],
                    last: [last.moved(-(steps as isize)), last, last.moved(steps as isize)],
                    far: steps as u32 - 1,
                };
                probed |= 1 << number;
                turns[wanted(number).start / ROWS] ^= 1 << number;
                turns[wanted(number).end.div_ceil(ROWS)] ^= 1 << number;
            }
        }
        (probed, turns)
    }

    /// Returns the words that have candidates.
    #[simd]
    #[inline(never)]
    fn sift<S: Simd>(&mut self, simd: S, turns: &Turns) -> u64 {
        let (boards, mut wanted, mut hits) = (self.index.boards(), 0, 0);
        for (round, turn) in turns.iter().enumerate().take(self.index.rows.div_ceil(ROWS)) {
            wanted ^= turn;
            let top = round * ROWS % SIDE;
            for word in set_bits(wanted & !hits) {
                let (probe, mut any) = (self.probes[word], S::u64s::splat(simd, 0));
                for group in 0..ROWS / S::u64s::LEN {
                    let row = group * S::u64s::LEN;
                    let starts = probe.starts(simd, boards, top + row);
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
    fn locate<S: Simd>(&mut self, simd: S, hits: u64, starts: &mut [Start]) {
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
    /// start. That is then the one in which the probe lined up, so the word fits the grid.
    #[simd]
    #[inline(never)]
    fn aim<S: Simd>(&mut self, simd: S, words: Words<'_>, hits: u64) -> u64 {
        let mut aimed = 0;
        for word in set_bits(hits) {
            let at = MARGIN + usize::from(self.at[word]) % CELLS;
            let distance = |lane: usize| 1 + lane / 8;
            let cell =
                |lane: usize| at.wrapping_add_signed(STEPS[lane % 8] * distance(lane) as isize);
            let around = u8x16::load_array(simd, from_fn(|lane| self.index.cells[cell(lane)]));
            let distances = u8x16::load_array(simd, from_fn(|lane| distance(lane) as u8));
            let letters = u8x16::load_array(simd, block(words.text, words.places[word].start))
                .swizzle_dyn_within_blocks(distances);
            let alike = (around | 0x20).simd_eq(letters | 0x20).to_bitmask();
            let directions = alike & alike >> 8;
            self.steps[word] = STEPS[directions.trailing_zeros() as usize % 8] as i8;
            aimed |= u64::from(directions.is_power_of_two()) << word;
        }
        aimed
    }

    /// Returns the words whose other letters are in place too, if one vector holds them.
    #[simd]
    #[inline(never)]
    fn confirm<S: Simd>(&self, simd: S, words: Words<'_>, aimed: u64) -> u64 {
        let mut confirmed = 0;
        for word in set_bits(aimed) {
            let (place, step) = (&words.places[word], isize::from(self.steps[word]));
            let at = MARGIN + usize::from(self.at[word]) % CELLS;
            let cell =
                |steps: usize| self.index.cells[at.wrapping_add_signed(step * steps as isize)];
            let line = u8x16::load_array(
                simd,
                from_fn(
                    |lane| if lane < CONFIRMED.len() { cell(CONFIRMED.start + lane) } else { 0 },
                ),
            );
            let unchecked = place.start + CONFIRMED.start..place.end - 1;
            let letters = u8x16::load_array(simd, block(words.text, unchecked.start));
            let case = ((letters | 0x20) - b'a').simd_lt(26).to_vector().cast_unsigned() & 0x20;
            let same = (line | case).simd_eq(letters | case).to_bitmask().trailing_ones() as usize;
            confirmed |= u64::from(unchecked.start + same >= unchecked.end) << word;
        }
        confirmed
    }
}

impl Probe {
    /// The starts in the rows from `top` from which the four letters line up in some direction.
    #[inline(always)]
    fn starts<S: Simd>(&self, simd: S, boards: Boards<'_>, top: usize) -> S::u64s {
        let ([first, second, third], far) = (self.first_three, self.far);
        // Letters meet in the second one's column, so that three directions share the last shift.
        let [mut right, mut left, mut upright] = [S::u64s::splat(simd, 0); 3];
        for way in 0..3 {
            let down = way as isize - 1;
            let second = boards.rows(simd, second, top, down);
            let third = boards.rows(simd, third, top, 2 * down);
            let last = boards.rows(simd, self.last[way], top, 0);
            right |= second & (third >> 1) & (last >> far);
            left |= second & (third << 1) & (last << far);
            if down != 0 {
                upright |= second & third & last;
            }
        }
        boards.rows(simd, first, top, 0) & ((right >> 1) | (left << 1) | upright)
    }
}
