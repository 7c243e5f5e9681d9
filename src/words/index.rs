//! Where each letter stands in a grid of up to 64 x 64, as one bitboard a letter, one `u64` a row.
//!
//! The first letter's board holds the candidate starts. Shifting the board of letter `j` back by
//! `j` cells along a direction and ANDing keeps the candidates that have that letter too:
//!
//! ```text
//! grid     c      a      a, one left    c and that
//! cat      1..    .1.    1..            1..
//! act      .1.    1..    ...            ...
//! ```
//!
//! A vector takes several rows at once, top down, so the first survivor is the answer.

use std::ops::ControlFlow;

use fearless_simd::prelude::*;
use fearless_simd::{i8x64, u8x64, u16x32};
use fearless_simd_macros::simd;

use super::Direction;
use super::grid::Start;
use crate::machine::low_bits;
use crate::text::Rows;

pub(super) const SIDE: usize = 64;

/// The most rows that a vector holds.
const MAX_LANES: usize = 8;
/// From one board to the next. The blank rows between boards are what shifts read outside the grid.
const PITCH: usize = 2 * SIDE + MAX_LANES;
/// A board with the blank rows before and after it: all that a `u8` and a vector can reach.
const WINDOW: usize = 256 + MAX_LANES;
/// Letters tried between two tests for survivors.
const BATCH: usize = 4;

const LETTERS: usize = 26;
/// A power of two with room for a board for every printable character, so that a mask can stand in
/// for a bounds check. Pages that are never touched cost nothing.
const SPAN: usize = 1 << 14;
type Boards = [u64; SPAN + WINDOW];

/// Where each byte's window starts: the letters come first, then the other characters.
const WINDOW_OF: [u16; 256] = {
    let (mut windows, mut byte, mut next) = ([(SPAN - WINDOW) as u16; 256], b'!', LETTERS);
    while byte <= b'~' {
        if byte.is_ascii_alphabetic() {
            windows[byte as usize] = (((byte as usize & 31) - 1) * PITCH) as u16;
        } else {
            windows[byte as usize] = (next * PITCH) as u16;
            next += 1;
        }
        byte += 1;
    }
    windows
};

#[inline(always)]
fn window_of(byte: u8) -> usize {
    usize::from(WINDOW_OF[usize::from(byte)]) % SPAN
}

pub(super) struct Index {
    /// For each of the five low bits of a cell, a mask for each row.
    planes: [[u64; SIDE]; 5],
    memory: Vec<u64>,
    /// Where in `memory` the boards start, so that their rows lie on cache lines.
    aligned: usize,
    rows: usize,
    has_other_cells: bool,
}

impl Default for Index {
    fn default() -> Self {
        Self {
            planes: [[0; SIDE]; 5],
            memory: Vec::new(),
            aligned: 0,
            rows: 0,
            has_other_cells: false,
        }
    }
}

impl Index {
    #[simd]
    #[inline(never)]
    pub fn build<S: Simd>(&mut self, simd: S, grid: Rows<'_>) {
        if self.memory.is_empty() {
            self.memory = vec![0; size_of::<Boards>() / 8 + MAX_LANES];
            self.aligned = self.memory.as_ptr().align_offset(64) % MAX_LANES;
        }
        // A letter is told by its low five bits: five masks a row are enough to make all 26 boards.
        let planes = &mut self.planes;
        let (inside, mut furthest) = (low_bits(grid.cols), u8x64::splat(simd, 0));
        grid.for_each_block(
            0,
            #[inline(always)]
            |row, cells| {
                let cells = u8x64::load_array_ref(simd, cells);
                furthest = furthest.max((cells | 0x20) - b'a');
                let mut bits: u16x32<S> = cells.bitcast::<u16x32<S>>() << 3;
                for plane in planes.iter_mut().rev() {
                    plane[row % SIDE] = bits.bitcast::<i8x64<S>>().simd_lt(0).to_bitmask();
                    bits = bits + bits;
                }
            },
        );

        // No letter's low bits are all zero, so rows that only the previous grid had are blanked.
        let rows = std::mem::replace(&mut self.rows, grid.rows).max(grid.rows);
        if rows > grid.rows {
            planes.iter_mut().for_each(|plane| plane[grid.rows..rows].fill(0));
        }
        let boards: &mut Boards =
            self.memory[self.aligned..].first_chunk_mut().expect("sized above");
        for group in 0..rows.min(SIDE).div_ceil(S::u64s::LEN) {
            let top = group * S::u64s::LEN % SIDE;
            let mut bit = [S::u64s::splat(simd, 0); 5];
            for (bit, plane) in bit.iter_mut().zip(&*planes) {
                *bit = S::u64s::from_slice(simd, &plane[top..][..S::u64s::LEN]);
            }
            let low = [!bit[1] & !bit[0], !bit[1] & bit[0], bit[1] & !bit[0], bit[1] & bit[0]];
            let middle = [!bit[3] & !bit[2], !bit[3] & bit[2], bit[3] & !bit[2], bit[3] & bit[2]];
            let high = [!bit[4] & inside, bit[4] & inside];
            for upper in 0..7 {
                let both = high[upper >> 2] & middle[upper & 3];
                for (lower, &low) in low.iter().enumerate() {
                    if let code @ 1..=LETTERS = 4 * upper + lower {
                        (both & low).store_slice(
                            &mut boards[SIDE + (code - 1) * PITCH + top..][..S::u64s::LEN],
                        );
                    }
                }
            }
        }
        let has_other_cells = furthest.simd_ge(LETTERS as u8).to_bitmask() & inside != 0;
        if std::mem::replace(&mut self.has_other_cells, has_other_cells) || has_other_cells {
            move_other_cells(boards, grid);
        }
    }

    /// Appends each word's topmost, then leftmost, start.
    #[simd]
    #[inline(never)]
    pub fn find_all<'a, S: Simd>(
        &self,
        simd: S,
        words: impl Iterator<Item = &'a [u8]>,
        starts: &mut Vec<Start>,
    ) {
        for word in words {
            let first = self.visit(
                simd,
                word,
                #[inline(always)]
                |row, col| ControlFlow::Break(Start::new(row, col)),
            );
            starts.push(first.break_value().unwrap_or(Start::ABSENT));
        }
    }

    /// Calls `visit` with each of the word's starts, in reading order, until it breaks.
    #[inline(always)]
    pub fn visit<S: Simd, B>(
        &self,
        simd: S,
        word: &[u8],
        mut visit: impl FnMut(usize, usize) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let (Some(boards), 1..=SIDE) = (self.memory[self.aligned..].first_chunk(), word.len())
        else {
            return ControlFlow::Continue(());
        };
        let (last, letter) = (word.len() - 1, |index| Letter::at(boards, word, index));
        // The last letter goes early: it rules out starts too near a side, and near misses.
        let (first, final_letter) = (letter(0), letter(last));
        let mut top = 0;
        loop {
            // Naming both cases lets the usual one shift by constants.
            let opened = match last {
                2.. => self.open(simd, top, [&first, &letter(1), &letter(2), &final_letter]),
                _ => self.open(simd, top, [&first, &final_letter, &final_letter, &final_letter]),
            };
            let Some((here, mut alive)) = opened else { return ControlFlow::Continue(()) };
            top = here + S::u64s::LEN;

            // Letters go in batches, since each test for survivors is hard to predict.
            let (candidates, mut next) = (first.rows(simd, here, 0), 3);
            let starts = loop {
                let starts = candidates & any_direction::<S>(alive);
                if next >= last || starts.simd_eq(0).all_true() {
                    break starts;
                }
                for offset in 0..BATCH {
                    letter(last.min(next + offset)).narrow(simd, here, &mut alive);
                }
                next += BATCH;
            };
            let mut lanes = starts.simd_ne(0).to_bitmask();
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize % S::u64s::LEN;
                let mut cols = starts.as_slice()[lane];
                while cols != 0 {
                    visit(here + lane, cols.trailing_zeros() as usize)?;
                    cols &= cols - 1;
                }
                lanes &= lanes - 1;
            }
        }
    }

    /// The first group of rows from `top` on where four letters line up, and in which directions
    /// the last three do.
    #[inline(always)]
    fn open<S: Simd>(
        &self,
        simd: S,
        mut top: usize,
        [first, second, third, fourth]: [&Letter<'_>; 4],
    ) -> Option<(usize, [S::u64s; 8])> {
        while top < self.rows.min(SIDE) {
            let mut alive = fourth.ahead(simd, top);
            second.narrow(simd, top, &mut alive);
            third.narrow(simd, top, &mut alive);
            if (first.rows(simd, top, 0) & any_direction::<S>(alive)).simd_ne(0).any_true() {
                return Some((top, alive));
            }
            top += S::u64s::LEN;
        }
        None
    }
}

#[inline(always)]
fn any_direction<S: Simd>([a, b, c, d, e, f, g, h]: [S::u64s; 8]) -> S::u64s {
    ((a | b) | (c | d)) | ((e | f) | (g | h))
}

/// Moves digits and punctuation from the boards of the letters they resemble to their own.
#[cold]
fn move_other_cells(boards: &mut Boards, grid: Rows<'_>) {
    for window in (LETTERS * PITCH..=window_of(b'~')).step_by(PITCH) {
        boards[window + SIDE..][..SIDE].fill(0);
    }
    for row in 0..grid.rows {
        let cells = grid.text[row * grid.stride..][..grid.cols].iter().enumerate();
        for (col, &cell) in cells.filter(|(_, cell)| !cell.is_ascii_alphabetic()) {
            let at = |byte: u8| window_of(byte) + SIDE + row;
            boards[at(cell & 31 | 0x60)] &= !(1 << col);
            boards[at(cell)] |= 1 << col;
        }
    }
}

/// A letter of a word: its board, and how far it is from the word's start.
struct Letter<'a> {
    window: &'a [u64; WINDOW],
    index: usize,
}

impl<'a> Letter<'a> {
    #[inline(always)]
    fn at(boards: &'a Boards, word: &[u8], index: usize) -> Self {
        let window =
            boards[window_of(word[index])..].first_chunk().expect("a window fits after any offset");
        Self { window, index: index % SIDE }
    }

    #[inline(always)]
    fn narrow<S: Simd>(&self, simd: S, top: usize, alive: &mut [S::u64s; 8]) {
        let ahead = self.ahead(simd, top);
        for direction in 0..8 {
            alive[direction] &= ahead[direction];
        }
    }

    /// For each direction, the starts in the rows from `top` that have this letter in its place.
    #[inline(always)]
    fn ahead<S: Simd>(&self, simd: S, top: usize) -> [S::u64s; 8] {
        let mut starts = [S::u64s::splat(simd, 0); 8];
        for (starts, direction) in starts.iter_mut().zip(Direction::ALL) {
            let (down, right) = direction.step();
            let rows = self.rows(simd, top, down);
            *starts = match right {
                1 => rows >> self.index as u32,
                -1 => rows << self.index as u32,
                _ => rows,
            };
        }
        starts
    }

    #[inline(always)]
    fn rows<S: Simd>(&self, simd: S, top: usize, down: isize) -> S::u64s {
        let row = (SIDE + top).wrapping_add_signed(down * self.index as isize) % 256;
        S::u64s::from_slice(simd, &self.window[row..][..S::u64s::LEN])
    }
}
