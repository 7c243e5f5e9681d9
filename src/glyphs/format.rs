//! The text of a case and of its answer.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x32, u16x16, u64x2};
use fearless_simd_macros::simd;

use super::glyph::Tally;
use super::{Bitmap, Glyph, JUDGE_HEIGHT, JUDGE_WIDTH};
use crate::machine::{Machine, low_bits};
use crate::text::{Cells, Cursor, MAX_SIDE, Parsed, Rows, push_number, push_pair};

/// A digit's four pixels with the leftmost in the lowest bit. The mapping is its own inverse.
const MIRRORED: [u8; 16] = [0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15];

/// Reads one case's rows of digits, or `None` for the terminator.
#[inline(always)]
pub(super) fn read<'a: 'b, 'b, S: Simd>(
    cpu: (S, &Machine),
    cursor: &mut Cursor<'a>,
    spare: &'b mut Vec<u8>,
) -> Parsed<Option<Rows<'b>>> {
    let (heights, widths, cells) = match cursor.strict {
        true => (1..=JUDGE_HEIGHT, 1..=JUDGE_WIDTH, Cells::LOWER_HEX),
        false => (1..=MAX_SIDE, 1..=MAX_SIDE, Cells::HEX),
    };
    cursor.start_line();
    if cursor.peek() == b'0' && read_terminator(cursor)? {
        return Ok(None);
    }
    let header = cursor.at;
    let height = cursor.number("the image's height", heights)?;
    cursor.gap("a space and the image's width")?;
    let width = cursor.number("the image's width", widths)?;
    cursor.rows(cpu, header, (height, width), cells, spare).map(Some)
}

#[cold]
fn read_terminator(cursor: &mut Cursor<'_>) -> Parsed<bool> {
    let mut ahead = cursor.clone();
    if ahead.long_number("the image's height", 0..=u64::MAX)? > 0 {
        return Ok(false);
    }
    ahead.gap("a space and the second zero of `0 0`")?;
    if ahead.long_number("the second zero of `0 0`", 0..=u64::MAX)? > 0 {
        return Ok(false);
    }
    ahead.end_line("the end of the line after `0 0`")?;
    *cursor = ahead;
    Ok(true)
}

/// Decodes 32 digits at a time.
#[simd]
#[inline(never)]
pub(super) fn decode<S: Simd>(simd: S, digits: Rows<'_>, bitmap: &mut Bitmap) {
    bitmap.reshape(digits.rows, 4 * digits.cols);
    let (stride, first) = (bitmap.stride(), bitmap.row_start(0));
    let words = &mut bitmap.words_mut()[first..];
    // The rows' ends go first: what one spills into the next row is overwritten later.
    let whole = (stride - 1) / 4 * 2;
    match stride - 2 * whole {
        ..=2 => decode_ends::<S, 32>(simd, digits, whole, words, stride),
        _ => decode_ends::<S, 64>(simd, digits, whole, words, stride),
    }
    if whole > 0 {
        for (text, words) in digits.bytes().chunks(digits.stride).zip(words.chunks_mut(stride)) {
            for (digits, words) in text.as_chunks().0[..whole].iter().zip(words.as_chunks_mut().0) {
                *words = pixels(simd, digits).to_array();
            }
        }
    }
    bitmap.whiten_borders();
}

/// Decodes the at most `N` digits that follow `whole` vectors in each row.
#[inline(always)]
fn decode_ends<S: Simd, const N: usize>(
    simd: S,
    digits: Rows<'_>,
    whole: usize,
    words: &mut [u64],
    stride: usize,
) {
    let rest = 4 * (digits.cols - 32 * whole);
    let inside = |half: usize| [0, 64].map(|word| low_bits(rest.saturating_sub(128 * half + word)));
    let inside = [u64x2::load_array(simd, inside(0)), u64x2::load_array(simd, inside(1))];
    digits.for_each_block::<N>(
        32 * whole,
        #[inline(always)]
        |row, text| {
            let words = words[row * stride + 2 * whole..][..N / 16].as_chunks_mut().0;
            for (half, digits) in text.as_chunks().0.iter().enumerate() {
                words[half] = (pixels(simd, digits) & inside[half]).to_array();
            }
        },
    );
}

#[inline(always)]
fn pixels<S: Simd>(simd: S, digits: &[u8; 32]) -> u64x2<S> {
    let digits = u8x32::load_array_ref(simd, digits);
    // Bit 6 marks a letter, whose low four bits are its value less nine, in either case.
    let values =
        (digits + (digits.cast_signed().simd_gt(0x40).to_vector().cast_unsigned() & 9)) & 15;
    let pairs: u16x16<S> = u8x32::block_splat(u8x16::load_array(simd, MIRRORED))
        .swizzle_dyn_within_blocks(values)
        .bitcast();
    let (left, right) = ((pairs | pairs >> 4) & 0xff).split();
    left.relaxed_narrow(right).bitcast()
}

/// Writes an image as a case, padded with white to whole digits.
pub(super) fn write(bitmap: &Bitmap, out: &mut Vec<u8>) {
    const DIGITS: [[u8; 2]; 256] = {
        let (mut table, mut byte, hex) = ([[0; 2]; 256], 0, b"0123456789abcdef");
        while byte < 256 {
            table[byte] = [hex[MIRRORED[byte & 15] as usize], hex[MIRRORED[byte >> 4] as usize]];
            byte += 1;
        }
        table
    };
    let digits = bitmap.width().div_ceil(4);
    push_pair(out, bitmap.height(), digits);
    for row in 0..bitmap.height() {
        let end = out.len() + digits;
        for word in bitmap.row(row) {
            out.extend_from_slice(
                word.to_le_bytes().map(|byte| DIGITS[usize::from(byte)]).as_flattened(),
            );
        }
        out.truncate(end);
        out.push(b'\n');
    }
}

/// Writes a case's JSON object, from just after its number. Pixels count from 1, as cells do.
pub(super) fn write_json(out: &mut Vec<u8>, tally: &Tally, glyphs: &[Glyph]) {
    out.extend_from_slice(b",\"answer\":\"");
    tally.write_letters(out);
    out.extend_from_slice(b"\",\"glyphs\":[");
    for (index, glyph) in glyphs.iter().enumerate() {
        out.extend_from_slice(if index == 0 { b"{\"letter\":\"" } else { b",{\"letter\":\"" });
        out.push(glyph.letter() as u8);
        out.extend_from_slice(b"\",\"holes\":");
        push_number(out, glyph.holes);
        let bounds = glyph.bounds;
        for (key, pixel) in [
            (",\"box\":{\"top\":", bounds.top),
            (",\"left\":", bounds.left),
            (",\"bottom\":", bounds.bottom),
            (",\"right\":", bounds.right),
        ] {
            out.extend_from_slice(key.as_bytes());
            push_number(out, pixel + 1);
        }
        out.extend_from_slice(b"}}");
    }
    out.extend_from_slice(b"]}\n");
}
