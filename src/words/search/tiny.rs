//! Grids of up to 8 x 8, where a letter's positions are one `u64`, eight bits to a row.
//!
//! The eight directions are the eight lanes of a vector. Each lane gathers the cells from which the
//! word cannot run in its direction: the cells that lack letter `j` are shifted back by `j` steps
//! and ORed in. A cell that some lane leaves clear is a start.
//!
//! A mispredicted branch costs as much as a whole word, so no loop depends on the grid's size, and
//! words are padded with a wildcard to one of two lengths.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{u64x4, u64x8};

use super::planes::bit_planes;
use crate::simd::{block, low_bits};
use crate::text::{Cells, Rows};
use crate::words::grid::{Direction, Start};

pub(super) const SIDE: usize = 8;
/// Words of up to this many letters are padded to it, and the others to `SIDE`.
const SHORT: usize = 5;
/// A full row and a CRLF.
const WIDEST_STRIDE: usize = SIDE + 2;
const EVERY_ROW: u64 = 0x0101_0101_0101_0101;

/// For a number of steps and each direction, the cells from which they lead out of 8 x 8.
const LEADS_OUT: [[u64; 8]; SIDE] = {
    let (mut table, mut index) = ([[0; 8]; SIDE], 0);
    while index < SIDE * 8 {
        let (steps, (down, right)) = (index / 8, Direction::ALL[index % 8].step());
        let cols = [0xff << steps & 0xff, 0xff, 0xff >> steps][(1 + right) as usize];
        let rows = [!0 << (8 * steps), !0, u64::MAX >> (8 * steps)][(1 + down) as usize];
        table[steps][index % 8] = !(rows & (cols * EVERY_ROW));
        index += 1;
    }
    table
};

#[repr(align(64))]
pub(super) struct TinyIndex {
    /// For each ASCII character, the cells that lack it. No cell lacks the wildcard, 0xff.
    lacking: [u64; 256],
    /// Whether only the letters' entries need writing for a grid of letters.
    is_clean: bool,
}

impl Default for TinyIndex {
    fn default() -> Self {
        Self { lacking: [0; _], is_clean: false }
    }
}

impl TinyIndex {
    /// Returns whether the rows hold only letters, and each is followed by its line end.
    #[inline(always)]
    pub fn build<S: Simd>(&mut self, simd: S, grid: Rows<'_>) -> bool {
        let padded;
        let text: &[u8; SIDE * WIDEST_STRIDE + 8] = match grid.text.first_chunk() {
            Some(text) => text,
            None => {
                padded = block(grid.text, 0);
                &padded
            }
        };
        let (cols, stride) = (grid.cols.min(SIDE), grid.stride.min(WIDEST_STRIDE));
        let [mut rows, mut ends] = [[0; SIDE]; 2];
        for row in 0..SIDE {
            rows[row] = u64::from_le_bytes(block(text, row * stride));
            ends[row] = u64::from_le_bytes(block(text, row * stride + cols));
        }
        let (line_end, mask) = if stride == cols + 1 { (0x0a, 0xff) } else { (0x0a0d, 0xffff) };
        let ended = (u64x8::load_array(simd, ends) & mask).simd_eq(line_end).to_bitmask();

        let cells = u64x8::load_array(simd, rows).to_bytes();
        let inside = (low_bits(cols) * EVERY_ROW) & low_bits(8 * grid.rows);
        let has_only_letters = inside & !Cells::LETTERS.mask(cells) == 0;
        if self.is_clean && has_only_letters {
            self.build_from_planes(simd, bit_planes(cells), inside);
        } else {
            self.build_cell_by_cell(grid);
            self.is_clean = has_only_letters;
        }
        has_only_letters && ended.trailing_ones() as usize >= grid.rows
    }

    /// The obvious way, which takes any characters.
    #[cold]
    fn build_cell_by_cell(&mut self, Rows { text, rows, cols, stride }: Rows<'_>) {
        self.lacking[..128].fill(!0);
        for row in 0..rows {
            for (col, cell) in text[row * stride..][..cols].iter().enumerate() {
                for case in [cell.to_ascii_lowercase(), cell.to_ascii_uppercase()] {
                    self.lacking[usize::from(case)] &= !(1 << (row * SIDE + col));
                }
            }
        }
    }

    /// A cell lacks a letter if one of their low five bits differs. Each vector has eight letters,
    /// whose low three bits are the lane's number.
    #[inline(always)]
    fn build_from_planes<S: Simd>(&mut self, simd: S, bit: [u64; 5], inside: u64) {
        let low = (u64x8::load_array(simd, [0, !0, 0, !0, 0, !0, 0, !0]) ^ bit[0])
            | (u64x8::load_array(simd, [0, 0, !0, !0, 0, 0, !0, !0]) ^ bit[1])
            | (u64x8::load_array(simd, [0, 0, 0, 0, !0, !0, !0, !0]) ^ bit[2]);
        let high = [bit[4] | bit[3], bit[4] | !bit[3], !bit[4] | bit[3], !bit[4] | !bit[3]];
        for (group, high) in high.into_iter().enumerate() {
            for case in [0x40, 0x60] {
                (low | (high | !inside)).store_slice(&mut self.lacking[case + 8 * group..][..8]);
            }
        }
    }

    /// The first start of the word at `span` of `text`.
    #[inline(always)]
    pub fn first_start<S: Simd>(&self, simd: S, text: &[u8], span: Range<usize>) -> Start {
        let last @ ..SIDE = span.end.wrapping_sub(span.start + 1) else { return Start::ABSENT };
        let word =
            (u64::from_le_bytes(block(text, span.start)) | !0xff << (8 * last)).to_le_bytes();
        let mut ruled_out = u64x8::load_array(simd, LEADS_OUT[last]);
        for steps in 1..SHORT {
            ruled_out |= self.lacking_ahead(simd, word, steps);
        }
        if last >= SHORT {
            for steps in SHORT..SIDE {
                ruled_out |= self.lacking_ahead(simd, word, steps);
            }
        }
        let first = self.lacking[usize::from(word[0])];
        let ruled_out = first | ruled_out.to_array().into_iter().fold(!0, |all, lane| all & lane);
        match ruled_out.trailing_ones() as usize {
            64 => Start::ABSENT,
            cell => Start::new(cell / SIDE, cell % SIDE),
        }
    }

    /// For each direction, the cells from which `steps` lead to one that lacks the word's letter.
    #[inline(always)]
    fn lacking_ahead<S: Simd>(&self, simd: S, word: [u8; SIDE], steps: usize) -> u64x8<S> {
        let lacking = u64x4::splat(simd, self.lacking[usize::from(word[steps])]);
        let steps = steps as u64;
        // The bits in a step right, down-right, down and down-left. The other four are opposite.
        let shifts = u64x4::load_array(simd, [steps, 9 * steps, 8 * steps, 7 * steps]);
        (lacking >> shifts).combine(lacking << shifts)
    }
}
