//! Turns rows of hex digits into pixels, 64 digits at a time, and checks them on the way.
//!
//! The obvious version looks up each digit's value and sets four bits. `values` and `pixels` do that to
//! a vector. A byte that is no digit gets a value over 15, so one test at the end finds any fault.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64, u16x32, u32x8, u64x4, u64x8};
use fearless_simd_macros::simd;

use super::Bitmap;
use super::bitmap::{GROUP, group_mask};
use crate::simd::low_bits;
use crate::text::{Cells, Rows};

/// A digit's four pixels with the leftmost in the lowest bit. The mapping is its own inverse.
pub(crate) const MIRRORED: [u8; 16] = [0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15];

/// Returns whether the rows are tidy. Only then does `bitmap` hold them.
#[inline(always)]
pub(crate) fn decode<S: Simd>(
    simd: S,
    digits: Rows<'_>,
    cells: Cells,
    bitmap: &mut Bitmap,
) -> bool {
    bitmap.reshape(digits.rows, 4 * digits.cols);
    // A narrow row fits in a word of eight bytes, and a whole group of them is read at once.
    let is_narrow = digits.stride <= 8 && digits.text.len() >= digits.bytes().len() + 8 * GROUP;
    let is_tidy = match is_narrow {
        true => decode_narrow(simd, digits, cells, bitmap),
        false => decode_wide(simd, digits, cells, bitmap),
    };
    bitmap.whiten_borders();
    is_tidy
}

/// Rows that fit in eight bytes with their line ends, eight of them to a vector. The last
/// group runs on into the text after the rows, and into the bitmap's slack.
#[inline(always)]
fn decode_narrow<S: Simd>(simd: S, digits: Rows<'_>, cells: Cells, bitmap: &mut Bitmap) -> bool {
    let (cols, stride) = (digits.cols % 8, digits.stride.min(8));
    let line_end = if stride - cols == 1 { [b'\n', 0] } else { *b"\r\n" };
    let line_end = u64::from(u16::from_le_bytes(line_end)) << (8 * cols);
    let (in_digits, in_row) = (low_bits(8 * cols), u64::MAX >> (64 - 8 * stride));
    // Picks eight bytes for each of the two rows that start in a block of sixteen.
    let two_rows = u8x16::from_fn(simd, |lane| lane as u8 % 8)
        + (u8x16::from_fn(simd, |lane| if lane < 8 { 0 } else { u8::MAX }) & stride as u8);
    let two_rows = u8x64::block_splat(two_rows);
    let (first, mut faults, mut top) = (bitmap.row_start(0), u64x8::splat(simd, 0), 0);
    let words = bitmap.words_mut();
    while top < digits.rows {
        let text = &digits.text[top * stride..][..8 * GROUP];
        let words = words[first + top..][..GROUP].as_chunks_mut::<8>().0;
        for (half, words) in words.iter_mut().enumerate() {
            let from =
                |row: usize| u8x16::from_slice(simd, &text[(8 * half + row) * stride..][..16]);
            let bytes = from(0).combine(from(2)).combine(from(4).combine(from(6)));
            let bytes = bytes.swizzle_dyn_within_blocks(two_rows);
            let is_row = u64x8::from_slice(simd, &group_mask(digits.rows - top)[8 * half..][..8]);
            let values = values(bytes, cells).bitcast::<u64x8<S>>() & in_digits;
            let misplaced = (bytes.bitcast::<u64x8<S>>() ^ line_end) & (in_row ^ in_digits);
            faults |= (values & 0xf0f0_f0f0_f0f0_f0f0 | misplaced) & is_row;
            let (upper, lower) = pixels(values.bitcast()).bitcast::<u32x8<S>>().widen();
            *words = upper.combine(lower).to_array();
        }
        top += GROUP;
    }
    faults.simd_eq(0).all_true()
}

#[simd]
#[inline(never)]
fn decode_wide<S: Simd>(simd: S, digits: Rows<'_>, cells: Cells, bitmap: &mut Bitmap) -> bool {
    let (stride, first) = (bitmap.stride(), bitmap.row_start(0));
    let words = &mut bitmap.words_mut()[first..];
    // The rows' ends go first: what one spills into the next row is overwritten later.
    let whole = (stride - 1) / 4;
    let ends_are_digits = match stride - 4 * whole {
        ..=2 => decode_ends::<S, 32>(simd, digits, cells, whole, words, stride),
        _ => decode_ends::<S, 64>(simd, digits, cells, whole, words, stride),
    };
    let mut seen = u8x64::splat(simd, 0);
    if whole > 0 {
        for (text, words) in digits.bytes().chunks(digits.stride).zip(words.chunks_mut(stride)) {
            for (digits, words) in text.as_chunks().0[..whole].iter().zip(words.as_chunks_mut().0) {
                let values = values(u8x64::load_array_ref(simd, digits), cells);
                seen |= values;
                *words = pixels(values).to_array();
            }
        }
    }
    ends_are_digits & seen.simd_lt(16).all_true() & digits.ends_are_in_place()
}

/// Decodes the at most `N` digits that follow `whole` vectors in each row, and says if they are digits.
#[inline(always)]
fn decode_ends<S: Simd, const N: usize>(
    simd: S,
    digits: Rows<'_>,
    cells: Cells,
    whole: usize,
    words: &mut [u64],
    stride: usize,
) -> bool {
    let rest = digits.cols - 64 * whole;
    let inside = u64x4::from_fn(simd, |word| low_bits((4 * rest).saturating_sub(64 * word)));
    let mut seen = u8x64::splat(simd, 0);
    digits.for_each_block::<N>(
        64 * whole,
        #[inline(always)]
        |row, text| {
            // The compiler drops the work on what lies past `N`.
            let mut padded = [b'0'; 64];
            padded[..N].copy_from_slice(text);
            let values = values(u8x64::load_array(simd, padded), cells);
            seen |= values;
            let pixels = (pixels(values) & inside).to_array();
            words[row * stride + 4 * whole..][..N / 16].copy_from_slice(&pixels[..N / 16]);
        },
    );
    seen.simd_lt(16).to_bitmask().trailing_ones() as usize >= rest
}

/// Each digit's value, and more than 15 for any other byte.
#[inline(always)]
fn values<S: Simd>(digits: u8x64<S>, cells: Cells) -> u8x64<S> {
    let simd = digits.simd;
    // With `9` at 255, saturation closes the gap to the bytes below `0`, which then wrap round.
    let decimal = (digits + (255 - b'9')).saturating_sub(u8x64::splat(simd, 6)) + 16;
    let letter = ((digits | cells.fold) - b'a').saturating_add(u8x64::splat(simd, 10));
    decimal.min(letter)
}

#[inline(always)]
fn pixels<S: Simd>(values: u8x64<S>) -> u64x4<S> {
    let pairs: u16x32<S> = u8x64::block_splat(u8x16::load_array(values.simd, MIRRORED))
        .swizzle_dyn_within_blocks(values)
        .bitcast();
    // The product has the first digit of each pair in bits 8 to 11, and the second in 12 to 15.
    let (left, right) = ((pairs * 0x0110) >> 8).split();
    left.relaxed_narrow(right).bitcast()
}
