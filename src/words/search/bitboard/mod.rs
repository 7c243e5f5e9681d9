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
//! `scan` does that for one word, on any text. `prefilter` settles the usual words faster, all at once.

mod prefilter;
mod scan;

use fearless_simd::prelude::*;
use fearless_simd::u8x64;
use fearless_simd_macros::simd;

use super::planes::{LETTERS, board_number, for_each_board};
use crate::simd::low_bits;
use crate::text::Rows;

pub(super) use prefilter::BitboardSearch;

pub(super) const SIDE: usize = 64;

/// The most rows that a vector holds.
const MAX_LANES: usize = 8;
/// The rows from one board to the next. Moving a board up or down reads the blank ones between.
const PITCH: usize = 2 * SIDE + MAX_LANES;

const CELLS: usize = SIDE * SIDE;
/// Room around the cells for sixteen steps of any `i8`, so that no walk needs a bounds check.
const MARGIN: usize = 16 * 128;

/// Has room for a vector at any `u16` plus any `u8`, so that no load needs a bounds check. Pages
/// that are never touched cost nothing.
type Boards = [u64; (1 << 16) + 256 + MAX_LANES];

/// Where the blank rows before a board start.
#[derive(Clone, Copy, Default)]
struct Board(u16);

impl Board {
    const OF: [Self; 256] = {
        let (mut boards, mut byte) = ([Self(0); 256], 0);
        while byte < 256 {
            boards[byte] = Self::nth(board_number(byte as u8));
            byte += 1;
        }
        boards
    };

    /// One spare place comes first, so that the first board too can be moved up.
    const fn nth(number: usize) -> Self {
        Self(((1 + number) * PITCH) as u16)
    }

    #[inline(always)]
    fn of(byte: u8) -> Self {
        Self::OF[usize::from(byte)]
    }

    /// Where in the boards a row is.
    #[inline(always)]
    fn row(self, row: usize) -> usize {
        usize::from(self.0) + SIDE + row
    }

    /// The rows from `top + down` on.
    #[inline(always)]
    fn rows<S: Simd>(self, simd: S, boards: &Boards, top: usize, down: isize) -> S::u64s {
        let row = (SIDE + top).wrapping_add_signed(down) as u8;
        S::u64s::from_slice(simd, &boards[usize::from(self.0) + usize::from(row)..][..S::u64s::LEN])
    }
}

#[repr(C, align(64))]
pub(super) struct Index {
    /// The grid with `SIDE` bytes to a row, which makes each direction a constant step.
    cells: [u8; MARGIN + CELLS + MARGIN],
    /// For each of the five low bits of a cell, a mask for each row.
    planes: [[u8; CELLS / 8]; 5],
    /// Holds the boards. It is allocated on first use.
    memory: Vec<u64>,
    /// Where in `memory` the boards start, so that their rows lie on cache lines.
    aligned: usize,
    rows: usize,
    /// Whether any cell is not a letter.
    pub has_other_cells: bool,
}

impl Default for Index {
    fn default() -> Self {
        Self {
            cells: [0; _],
            planes: [[0; _]; 5],
            memory: Vec::new(),
            aligned: 0,
            rows: 0,
            has_other_cells: false,
        }
    }
}

impl Index {
    /// The rows may hold any bytes, but only printable ones can be found.
    #[simd]
    #[inline(never)]
    pub fn build<S: Simd>(&mut self, simd: S, grid: Rows<'_>) {
        if self.memory.is_empty() {
            self.memory = vec![0; size_of::<Boards>() / 8 + MAX_LANES];
            self.aligned = self.memory.as_ptr().align_offset(64) % MAX_LANES;
        }
        let (planes, copy) = (&mut self.planes, self.cells[MARGIN..].as_chunks_mut::<SIDE>().0);
        let (inside, mut highest_code) = (low_bits(grid.cols), u8x64::splat(simd, 0));
        grid.for_each_block(
            0,
            #[inline(always)]
            |row, cells| {
                let row = row % SIDE;
                highest_code = highest_code.max((u8x64::load_array_ref(simd, cells) | 0x20) - b'a');
                copy[row] = *cells;
                for (part, cells) in cells.chunks_exact(S::u8s::LEN).enumerate() {
                    // Each of the five bits in turn is moved to the top of its byte.
                    let mut bits = S::u8s::from_slice(simd, cells).bitcast::<S::u16s>() << 3;
                    for plane in planes.iter_mut().rev() {
                        let mask = bits.bitcast::<S::i8s>().simd_lt(0).to_bitmask().to_le_bytes();
                        let bytes = S::u8s::LEN / 8;
                        plane[8 * row + part * bytes..][..bytes].copy_from_slice(&mask[..bytes]);
                        bits = bits + bits;
                    }
                }
            },
        );

        // No letter's low bits are all zero, so rows that only the previous grid had are blanked.
        let rows = std::mem::replace(&mut self.rows, grid.rows).max(grid.rows);
        if rows > grid.rows {
            planes.iter_mut().for_each(|plane| plane[8 * grid.rows..8 * rows].fill(0));
        }
        let boards: &mut Boards =
            self.memory[self.aligned..].first_chunk_mut().expect("sized above");
        for group in 0..rows.min(SIDE).div_ceil(S::u64s::LEN) {
            let top = group * S::u64s::LEN % SIDE;
            let mut bit = [S::u64s::splat(simd, 0); 5];
            for (bit, plane) in bit.iter_mut().zip(&*planes) {
                *bit = S::u8s::from_slice(simd, &plane[8 * top..][..S::u8s::LEN]).bitcast();
            }
            for_each_board(
                bit,
                S::u64s::splat(simd, inside),
                #[inline(always)]
                |letter, rows| {
                    rows.store_slice(&mut boards[Board::nth(letter).row(top)..][..S::u64s::LEN]);
                },
            );
        }
        let has_other_cells = highest_code.simd_ge(LETTERS as u8).to_bitmask() & inside != 0;
        if std::mem::replace(&mut self.has_other_cells, has_other_cells) || has_other_cells {
            move_other_cells(boards, grid);
        }
    }

    #[inline(always)]
    fn boards(&self) -> &Boards {
        self.memory[self.aligned..].first_chunk().expect("the index is built")
    }
}

/// Moves digits and punctuation from the boards of the letters they resemble to their own.
#[cold]
fn move_other_cells(boards: &mut Boards, grid: Rows<'_>) {
    for other in (b'!'..=b'~').filter(|byte| !byte.is_ascii_alphabetic()) {
        boards[Board::of(other).row(0)..][..SIDE].fill(0);
    }
    for row in 0..grid.rows {
        let cells = grid.text[row * grid.stride..][..grid.cols].iter().enumerate();
        for (col, &cell) in cells.filter(|(_, cell)| !cell.is_ascii_alphabetic()) {
            let at = |byte: u8| Board::of(byte).row(row);
            boards[at(cell & 31 | 0x60)] &= !(1 << col);
            boards[at(cell)] |= 1 << col;
        }
    }
}
