//! The judge rules that concern an image's pixels. Where the obvious version would look at each
//! pixel's neighbours, this shifts whole words.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::labeler::{Labeler, Need};
use super::{Bitmap, Bounds, MAX_HOLES};

/// What a rule expects, and what is found where it is broken.
type Rule = [&'static str; 2];

const NOT_BLANK: Rule = ["at least one glyph", "a blank image"];
const NO_CORNER_CONTACT: Rule =
    ["a black side neighbour shared by pixels that touch at a corner", "a corner contact"];
const NO_LONE_PIXEL: Rule = ["a black side neighbour for every black pixel", "a lone pixel"];
const FEW_HOLES: Rule = ["at most five holes in a glyph", "more in the glyph whose box starts"];
const NO_NESTING: Rule = ["glyphs that do not nest", "a glyph inside the hole whose box starts"];

/// A broken rule, and the pixel that shows it.
pub(crate) struct Breach {
    pub rule: Rule,
    pub pixel: (usize, usize),
}

/// Checks the image that `labeler` has just labeled, and leaves something else in `spare`.
#[simd]
#[inline(never)]
pub(crate) fn check<S: Simd>(
    simd: S,
    labeler: &mut Labeler,
    spare: &mut Labeler,
) -> Result<(), Breach> {
    if labeler.graph.holes.is_empty() {
        return Err(Breach { rule: NOT_BLANK, pixel: (0, 0) });
    }
    check_neighbours(&labeler.bitmap)?;
    if let Some(shape) = labeler.graph.holes.iter().position(|&holes| holes > MAX_HOLES as u64) {
        labeler.label(simd, Need::Bounds);
        let Bounds { top, left, .. } = labeler.bounds[shape];
        return Err(Breach { rule: FEW_HOLES, pixel: (top as usize, left as usize) });
    }
    // In the negative, the first shape is the background, and each other shape is a hole. A hole
    // that has a hole of its own has a glyph in it.
    if labeler.graph.holes.len() > 1 {
        spare.bitmap.negate(&labeler.bitmap);
        spare.label(simd, Need::Holes);
        if let Some(hole) = spare.graph.holes[1..].iter().position(|&holes| holes > 0) {
            spare.label(simd, Need::Bounds);
            let Bounds { top, left, .. } = spare.bounds[hole + 1];
            return Err(Breach { rule: NO_NESTING, pixel: (top as usize - 2, left as usize) });
        }
    }
    Ok(())
}

/// Finds the first corner contact, which is at the lower right of a checkerboard of four pixels, or
/// else the first lone pixel.
#[inline(always)]
fn check_neighbours(bitmap: &Bitmap) -> Result<(), Breach> {
    let (first, stride) = (bitmap.row_start(0), bitmap.stride());
    let length = bitmap.height() * stride;
    let from = |start: usize| &bitmap.words()[start..][..length];
    let (up, down) = (first - stride, first + stride);
    let near = [from(first), from(first - 1), from(first + 1), from(up), from(up - 1), from(down)];
    // The pass without an early exit becomes vector code; the search runs only on a breach.
    let mut any = 0;
    for at in 0..length {
        let [contacts, lone] = marks(near, at);
        any |= contacts | lone;
    }
    if any == 0 {
        return Ok(());
    }
    for (kind, rule) in [NO_CORNER_CONTACT, NO_LONE_PIXEL].into_iter().enumerate() {
        if let Some(at) = (0..length).find(|&at| marks(near, at)[kind] != 0) {
            let col = at % stride * 64 + marks(near, at)[kind].trailing_zeros() as usize;
            return Err(Breach { rule, pixel: (at / stride, col) });
        }
    }
    Ok(())
}

/// The corner contacts and the lone pixels in word `at`. The slices are an image's words, and the
/// same again from each of their neighbours on.
#[inline(always)]
fn marks([here, before, after, above, above_before, below]: [&[u64]; 6], at: usize) -> [u64; 2] {
    let (here, above) = (here[at], above[at]);
    let (left, right) = (here << 1 | before[at] >> 63, here >> 1 | after[at] << 63);
    let above_left = above << 1 | above_before[at] >> 63;
    let contacts = (here ^ left) & (here ^ above) & !(here ^ above_left);
    [contacts, here & !(left | right | above | below[at])]
}
