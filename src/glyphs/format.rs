//! The text of a case and of its answer.

use fearless_simd::Simd;

use super::glyph::Tally;
use super::hex::MIRRORED;
use super::{Bitmap, Glyph, JUDGE_HEIGHT, JUDGE_WIDTH};
use crate::parallel::Context;
use crate::text::{Cells, Cursor, MAX_SIDE, Parsed, Rows, push_field, push_pair};

/// Reads one case's rows of digits, or `None` for the terminator.
/// [`Cursor::read_rows`] explains `read_if_tidy`.
#[inline(always)]
pub(crate) fn read<'a: 'b, 'b, S: Simd>(
    context: Context<'_, S>,
    cursor: &mut Cursor<'a>,
    spare: &'b mut Vec<u8>,
    read_if_tidy: impl FnMut(Rows<'_>, Cells) -> bool,
) -> Parsed<Option<Rows<'b>>> {
    let (limits, cells) = match cursor.strict {
        true => ((JUDGE_HEIGHT, JUDGE_WIDTH), Cells::LOWER_HEX),
        false => ((MAX_SIDE, MAX_SIDE), Cells::HEX),
    };
    cursor.start_line();
    if cursor.peek() == b'0' && read_terminator(cursor)? {
        return Ok(None);
    }
    let names = ["the image's height", "a space and the image's width", "the image's width"];
    let header = cursor.header(names, limits)?;
    cursor.read_rows(context, header, cells, spare, read_if_tidy).map(Some)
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

/// Writes an image as a case, padded with white to whole digits.
pub(crate) fn write(bitmap: &Bitmap, out: &mut Vec<u8>) {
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
pub(crate) fn write_json(out: &mut Vec<u8>, tally: &Tally, glyphs: &[Glyph]) {
    out.extend_from_slice(b",\"answer\":\"");
    tally.write_letters(out);
    out.extend_from_slice(b"\",\"glyphs\":[");
    for glyph @ Glyph { holes, bounds } in glyphs {
        out.extend_from_slice(b"{\"letter\":\"");
        out.push(glyph.letter() as u8);
        push_field(out, b"\",\"holes\":", *holes);
        push_field(out, b",\"box\":{\"top\":", u64::from(bounds.top) + 1);
        push_field(out, b",\"left\":", u64::from(bounds.left) + 1);
        push_field(out, b",\"bottom\":", u64::from(bounds.bottom) + 1);
        push_field(out, b",\"right\":", u64::from(bounds.right) + 1);
        out.extend_from_slice(b"}},");
    }
    out.pop_if(|last| *last == b',');
    out.extend_from_slice(b"]}\n");
}
