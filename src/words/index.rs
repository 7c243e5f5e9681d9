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
use fearless_simd::{i8x64, u16x32};

use super::Direction;
use super::grid::Start;
use crate::machine::{load, low_bits};
use crate::text::{Cells, Rows};

pub(super) const SIDE: usize = 64;

/// The most rows that a vector holds.
const MAX_LANES: usize = 8;
/// From one board to the next. The blank rows between boards are what shifts read outside the grid.
const PITCH: usize = 2 * SIDE + MAX_LANES;
/// A board with the blank rows on both sides.
const WINDOW: usize = SIDE + PITCH;

const LETTERS: usize = 26;
const BOARDS: usize = LETTERS + 43;
/// Each byte's board: the letters, then the other printable characters, then one for the rest.
const BOARD_OF: [u8; 256] = {
    let (mut boards, mut byte, mut next) = ([BOARDS as u8 - 1; 256], b'!', LETTERS as u8);
    while byte <= b'~' {
        if byte.is_ascii_alphabetic() {
            boards[byte as usize] = (byte & 31) - 1;
        } else {
            boards[byte as usize] = next;
            next += 1;
        }
        byte += 1;
    }
    boards
};

#[derive(Default)]
pub(super) struct Index {
    /// Boards past the letters' exist only while a grid needs them; otherwise they read as blank.
    boards: Vec<u64>,
    rows: usize,
}

impl Index {
    #[inline(always)]
    pub fn build<S: Simd>(&mut self, simd: S, grid: Rows<'_>) {
        // This also drops any boards of other characters.
        self.boards.resize(SIDE + LETTERS * PITCH, 0);

        // A letter is told by its low five bits: six masks a row are enough to make all 26.
        let mut planes = [[0; SIDE]; 6];
        let (inside, mut others) = (low_bits(grid.cols), 0);
        for row in 0..grid.rows.min(SIDE) {
            let cells = load(simd, grid.text, row * grid.stride);
            let mut bits: u16x32<S> = cells.bitcast::<u16x32<S>>() << 3;
            for plane in planes[..5].iter_mut().rev() {
                plane[row] = bits.bitcast::<i8x64<S>>().simd_lt(0).to_bitmask();
                bits = bits + bits;
            }
            let letters = Cells::LETTERS.mask(cells);
            planes[5][row] = letters & inside;
            others |= !letters & inside;
        }

        // Rows that only the previous grid had are blanked on the way.
        let boards = &mut self.boards[..SIDE + LETTERS * PITCH];
        for top in (0..grid.rows.max(self.rows).min(SIDE)).step_by(S::u64s::LEN) {
            let mut bit = [S::u64s::splat(simd, 0); 6];
            for (bit, plane) in bit.iter_mut().zip(&planes) {
                *bit = S::u64s::from_slice(simd, &plane[top..][..S::u64s::LEN]);
            }
            let low = [!bit[1] & !bit[0], !bit[1] & bit[0], bit[1] & !bit[0], bit[1] & bit[0]];
            let middle = [!bit[3] & !bit[2], !bit[3] & bit[2], bit[3] & !bit[2], bit[3] & bit[2]];
            let high = [bit[5] & !bit[4], bit[5] & bit[4]];
            for letter in 1..=LETTERS {
                let board = high[letter >> 4] & middle[letter >> 2 & 3] & low[letter & 3];
                board.store_slice(&mut boards[SIDE + (letter - 1) * PITCH + top..][..S::u64s::LEN]);
            }
        }
        self.rows = grid.rows;
        if others != 0 {
            self.add_other_cells(grid);
        }
    }

    #[cold]
    fn add_other_cells(&mut self, grid: Rows<'_>) {
        self.boards.resize(SIDE + BOARDS * PITCH, 0);
        for row in 0..grid.rows {
            for (col, &cell) in grid.text[row * grid.stride..][..grid.cols].iter().enumerate() {
                self.boards[SIDE + usize::from(BOARD_OF[usize::from(cell)]) * PITCH + row] |=
                    1 << col;
            }
        }
    }

    /// The word's topmost, then leftmost, start.
    #[inline(always)]
    pub fn find<S: Simd>(&self, simd: S, word: &[u8]) -> Start {
        let first = self.visit(
            simd,
            word,
            #[inline(always)]
            |row, col| ControlFlow::Break(Start::new(row, col)),
        );
        first.break_value().unwrap_or(Start::ABSENT)
    }

    /// Calls `visit` with each of the word's starts, in reading order, until it breaks.
    #[inline(always)]
    pub fn visit<S: Simd, B>(
        &self,
        simd: S,
        word: &[u8],
        mut visit: impl FnMut(usize, usize) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        if word.is_empty() || word.len() > SIDE {
            return ControlFlow::Continue(());
        }
        // The last letter goes early: it rules out starts too near a side, and near misses.
        let last = word.len() - 1;
        let first = self.letter(word, 0);
        let opening = [
            self.letter(word, last),
            self.letter(word, last.min(1)),
            self.letter(word, last.min(2)),
        ];

        'rows: for top in (0..self.rows.min(SIDE)).step_by(S::u64s::LEN) {
            let mut alive = [
                opening[0].ahead(simd, top),
                opening[1].ahead(simd, top),
                opening[2].ahead(simd, top),
            ];
            for direction in 0..8 {
                alive[0][direction] =
                    alive[0][direction] & alive[1][direction] & alive[2][direction];
            }
            let (mut alive, candidates) = (alive[0], first.rows(simd, top, 0));
            let mut next = 3;
            let starts = loop {
                let starts = candidates
                    & (((alive[0] | alive[1]) | (alive[2] | alive[3]))
                        | ((alive[4] | alive[5]) | (alive[6] | alive[7])));
                if starts.simd_eq(0).all_true() {
                    continue 'rows;
                }
                if next >= last {
                    break starts;
                }
                // Letters go in batches, since each test for survivors is hard to predict.
                for index in next..next + 4 {
                    for (alive, ahead) in
                        alive.iter_mut().zip(self.letter(word, index.min(last)).ahead(simd, top))
                    {
                        *alive &= ahead;
                    }
                }
                next += 4;
            };
            let mut lanes = starts.simd_ne(0).to_bitmask();
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize % S::u64s::LEN;
                let mut cols = starts.as_slice()[lane];
                while cols != 0 {
                    visit(top + lane, cols.trailing_zeros() as usize)?;
                    cols &= cols - 1;
                }
                lanes &= lanes - 1;
            }
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn letter(&self, word: &[u8], index: usize) -> Letter<'_> {
        const BLANK: &[u64; WINDOW] = &[0; WINDOW];
        let board = usize::from(BOARD_OF[usize::from(word[index])]);
        let window =
            self.boards.get(board * PITCH..).and_then(<[u64]>::first_chunk).unwrap_or(BLANK);
        Letter { window, index: index % SIDE }
    }
}

/// A letter of a word: its board, and how far it is from the word's start.
struct Letter<'a> {
    window: &'a [u64; WINDOW],
    index: usize,
}

impl Letter<'_> {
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
        let row = (SIDE + top % SIDE).wrapping_add_signed(down * self.index as isize);
        S::u64s::from_slice(simd, &self.window[row..][..S::u64s::LEN])
    }
}
