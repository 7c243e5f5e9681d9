//! Makes the boards of all 26 letters at once. A board has a bit for each cell that holds its letter.
//!
//! The obvious way compares the cells with each letter in turn. But a letter is told by its low
//! five bits, so five tests are enough. Each gives a bit plane, and a board is an AND of the planes
//! or their inverses:
//!
//! ```text
//! c = 00011      board = !plane 4 & !plane 3 & !plane 2 & plane 1 & plane 0
//! ```

use std::ops::{BitAnd, Not};

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u16x32};

pub(super) const LETTERS: usize = 26;
/// One for each printable character, but only one for both cases of a letter.
pub(super) const BOARDS: usize = 94 - LETTERS;

/// The letters' boards come first. A byte that is not printable gets the number after the last.
#[inline(always)]
pub(super) const fn board_number(byte: u8) -> usize {
    const NUMBERS: [u8; 256] = {
        let (mut numbers, mut byte, mut next) = ([BOARDS as u8; 256], b'!', LETTERS as u8);
        while byte <= b'~' {
            if byte.is_ascii_alphabetic() {
                numbers[byte as usize] = (byte & 31) - 1;
            } else {
                numbers[byte as usize] = next;
                next += 1;
            }
            byte += 1;
        }
        numbers
    };
    NUMBERS[byte as usize] as usize
}

/// For each of the low five bits, the cells that have it.
#[inline(always)]
pub(super) fn bit_planes<S: Simd>(cells: u8x64<S>) -> [u64; 5] {
    // Each bit in turn is moved to the top of its byte.
    let (mut planes, mut bits) = ([0; 5], cells.bitcast::<u16x32<S>>() << 3);
    for plane in planes.iter_mut().rev() {
        *plane = bits.to_bytes().cast_signed().simd_lt(0).to_bitmask();
        bits = bits + bits;
    }
    planes
}

/// Calls `store` with each letter's number and its board, which has only cells that are `inside`.
#[inline(always)]
pub(super) fn for_each_board<T: Copy + BitAnd<Output = T> + Not<Output = T>>(
    bit: [T; 5],
    inside: T,
    mut store: impl FnMut(usize, T),
) {
    let low = [!bit[1] & !bit[0], !bit[1] & bit[0], bit[1] & !bit[0], bit[1] & bit[0]];
    let middle = [!bit[3] & !bit[2], !bit[3] & bit[2], bit[3] & !bit[2], bit[3] & bit[2]];
    let high = [!bit[4] & inside, bit[4] & inside];
    for upper in 0..7 {
        let both = high[upper >> 2] & middle[upper & 3];
        for (lower, &low) in low.iter().enumerate() {
            if let code @ 1..=LETTERS = 4 * upper + lower {
                store(code - 1, both & low);
            }
        }
    }
}
