//! Grids of up to 8 x 8, where building an index would cost more than searching.
//!
//! The whole grid is one vector, and a letter's positions are one `u64`, eight bits to a row. The
//! eight directions are the eight lanes of a second vector. Going through the word from its end,
//! each lane keeps the cells from which the letters so far run in its direction.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u64x8};

use crate::simd::{block, low_bits};
use crate::text::Rows;
use crate::words::grid::Start;

pub(super) const SIDE: usize = 8;

const EVERY_ROW: u64 = 0x0101_0101_0101_0101;

/// Moving a cell to the one before it: lanes 0 to 3 shift right and lanes 4 to 7 left.
const SHIFT_RIGHT: [u64; 8] = [1, 9, 8, 7, 0, 0, 0, 0];
const SHIFT_LEFT: [u64; 8] = [0, 0, 0, 0, 1, 9, 8, 7];
/// The cells that have a next cell in each direction, so that no word wraps round a side.
const HAS_NEXT: [u64; 8] = {
    let (right, left) = (!(EVERY_ROW << 7), !EVERY_ROW);
    [right, right, !0, left, left, left, !0, right]
};

pub(super) struct TinyGrid<S: Simd>(u8x64<S>);

impl<S: Simd> TinyGrid<S> {
    #[inline(always)]
    pub fn new(simd: S, grid: Rows<'_>) -> Self {
        let bytes: [u8; 96] = block(grid.text, 0);
        let stride = grid.stride.min(SIDE + 2);
        let mut rows = [0; SIDE];
        for (index, row) in rows.iter_mut().enumerate() {
            *row = u64::from_le_bytes(block(&bytes, index * stride));
        }
        let is_row = u64x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]).simd_lt(grid.rows as u64);
        let inside =
            is_row.select(u64x8::splat(simd, low_bits(8 * grid.cols)), u64x8::splat(simd, 0));
        let cells = (u64x8::load_array(simd, rows) & inside).to_bytes();
        Self((cells - b'A').simd_lt(26).select(cells | 0x20, cells))
    }

    #[inline(always)]
    pub fn find(&self, simd: S, word: &[u8]) -> Start {
        let vector = u64x8::load_array;
        let Some((last, others)) = word.split_last().filter(|_| word.len() <= SIDE) else {
            return Start::ABSENT;
        };
        let mut alive = u64x8::splat(simd, self.positions(*last));
        for &letter in others.iter().rev() {
            let before = (alive >> vector(simd, SHIFT_RIGHT)) << vector(simd, SHIFT_LEFT);
            alive = before & vector(simd, HAS_NEXT) & self.positions(letter);
        }
        match alive.to_array().into_iter().fold(0, |starts, lane| starts | lane).trailing_zeros()
            as usize
        {
            64 => Start::ABSENT,
            cell => Start::new(cell / SIDE, cell % SIDE),
        }
    }

    #[inline(always)]
    fn positions(&self, letter: u8) -> u64 {
        self.0.simd_eq(letter.to_ascii_lowercase()).to_bitmask()
    }
}
