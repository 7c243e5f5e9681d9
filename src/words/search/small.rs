//! Grids of up to 16 x 16, where a letter's positions are one vector, 16 bits to a row.
//!
//! The method is `bitboard`'s: a step down is a load from one row further on, and a step sideways is
//! a shift. Trying a letter on the whole grid in all directions costs so little that no filter pays.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u16x16, u64x4};
use fearless_simd_macros::simd;

use super::planes::{bit_planes, board_number, for_each_board};
use crate::simd::{block, low_bits};
use crate::text::{Cells, Rows};
use crate::words::grid::{Direction, Start, WordList};

pub(super) const SIDE: usize = 16;

/// The rows from one board to the next. Moving a board up or down reads the blank ones between.
const PITCH: usize = 2 * SIDE;

/// With room for a board at any `u8`, no load needs a bounds check.
#[repr(align(64))]
pub(super) struct SmallIndex([u16; 257 * PITCH]);

impl Default for SmallIndex {
    fn default() -> Self {
        Self([0; _])
    }
}

impl SmallIndex {
    /// Returns whether the rows hold only letters. If not, the index is of no use.
    #[simd]
    #[inline(never)]
    pub fn build<S: Simd>(&mut self, simd: S, grid: Rows<'_>) -> bool {
        // Four rows fill a vector of cells, and one `u64` of each plane.
        let (mut planes, mut inside, mut others) = ([[0; 4]; 5], [0; 4], 0);
        for group in 0..grid.rows.div_ceil(4).min(4) {
            let mut rows = [[0; SIDE]; 4];
            for (row, cells) in (4 * group..).zip(&mut rows) {
                *cells = block(grid.text, row * grid.stride);
            }
            let cells = u8x64::from_slice(simd, rows.as_flattened());
            inside[group] = (low_bits(grid.cols) * 0x0001_0001_0001_0001)
                & low_bits(SIDE * (grid.rows - 4 * group));
            others |= inside[group] & !Cells::LETTERS.mask(cells);
            for (plane, bits) in planes.iter_mut().zip(bit_planes(cells)) {
                plane[group] = bits;
            }
        }
        let mut bits = [u64x4::splat(simd, 0); 5];
        for (bits, plane) in bits.iter_mut().zip(planes) {
            *bits = u64x4::load_array(simd, plane);
        }
        for_each_board(
            bits,
            u64x4::load_array(simd, inside),
            #[inline(always)]
            |letter, board| {
                let rows: u16x16<S> = board.bitcast();
                rows.store_slice(&mut self.0[letter * PITCH + SIDE..][..SIDE]);
            },
        );
        others == 0
    }

    #[simd]
    #[inline(never)]
    pub fn find<S: Simd>(&self, simd: S, words: WordList<'_>, starts: &mut Vec<Start>) {
        starts.clear();
        starts.resize(words.spans.len(), Start::ABSENT);
        for (word, start) in words.iter().zip(starts) {
            if (1..=SIDE).contains(&word.len()) {
                *start = self.first_start(simd, word);
            }
        }
    }

    #[inline(always)]
    fn first_start<S: Simd>(&self, simd: S, word: &[u8]) -> Start {
        // Going through the word from its end, survivors move one column back with each letter.
        let mut alive = [u16x16::splat(simd, !0); 8];
        for steps in (1..word.len()).rev() {
            for (alive, direction) in alive.iter_mut().zip(Direction::ALL) {
                let (down, right) = direction.step();
                let rows = *alive & self.rows(simd, word[steps], down * (steps % SIDE) as isize);
                *alive = match right {
                    1 => rows >> 1,
                    -1 => rows << 1,
                    _ => rows,
                };
            }
        }
        let [a, b, c, d, e, f, g, h] = alive;
        let starts = (((a | b) | (c | d)) | ((e | f) | (g | h))) & self.rows(simd, word[0], 0);
        match starts.simd_ne(0).to_bitmask().trailing_zeros() as usize {
            row @ ..SIDE => Start::new(row, starts.as_slice()[row].trailing_zeros() as usize),
            _ => Start::ABSENT,
        }
    }

    /// A letter's board from row `down` on.
    #[inline(always)]
    fn rows<S: Simd>(&self, simd: S, letter: u8, down: isize) -> u16x16<S> {
        let row = (board_number(letter) * PITCH + SIDE).wrapping_add_signed(down);
        u16x16::from_slice(simd, &self.0[row..][..SIDE])
    }
}
