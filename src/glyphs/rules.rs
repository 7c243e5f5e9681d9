//! The judge rules that concern an image's pixels.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::survey::{Need, Survey};
use super::{Bitmap, Bounds, MAX_HOLES};

/// A broken rule, and the pixel that shows it.
pub(super) struct Breach {
    pub pixel: (usize, usize),
    pub expected: &'static str,
    pub found: &'static str,
}

/// Checks the image that `survey` has just been run on, and leaves something else in `spare`.
#[simd]
#[inline(never)]
pub(super) fn check<S: Simd>(
    simd: S,
    survey: &mut Survey,
    spare: &mut Survey,
) -> Result<(), Breach> {
    let breach = |pixel, expected, found| Err(Breach { pixel, expected, found });
    let corner = |Bounds { top, left, .. }| (top as usize, left as usize);
    if survey.graph.holes.is_empty() {
        return breach((0, 0), "at least one glyph", "a blank image");
    }
    if let Some(pixel) = first_corner_contact(&survey.bitmap) {
        return breach(
            pixel,
            "a black side neighbour shared by pixels that touch at a corner",
            "a corner contact",
        );
    }
    if let Some(pixel) = first_lone_pixel(&survey.bitmap) {
        return breach(pixel, "a black side neighbour for every black pixel", "a lone pixel");
    }
    if let Some(shape) = survey.graph.holes.iter().position(|&holes| holes > MAX_HOLES as u64) {
        survey.run(simd, Need::Bounds);
        return breach(
            corner(survey.glyph(shape).bounds),
            "at most five holes in a glyph",
            "more in the glyph whose box starts",
        );
    }
    // In the negative, the first shape is the background, and each other shape is a hole. A hole
    // that has a hole of its own has a glyph in it.
    if survey.graph.holes.len() > 1 {
        spare.bitmap.negate(&survey.bitmap);
        spare.run(simd, Need::Holes);
        if let Some(hole) = spare.graph.holes[1..].iter().position(|&holes| holes > 0) {
            spare.run(simd, Need::Bounds);
            let (row, col) = corner(spare.glyph(hole + 1).bounds);
            return breach(
                (row - 2, col),
                "glyphs that do not nest",
                "a glyph inside the hole whose box starts",
            );
        }
    }
    Ok(())
}

/// A word of pixels and its neighbours, each lined up with it.
#[derive(Clone, Copy)]
struct Neighbours {
    here: u64,
    left: u64,
    right: u64,
    above: u64,
    above_left: u64,
    below: u64,
}

/// The lower right pixel of the first square of four that is a checkerboard.
#[inline(always)]
pub(super) fn first_corner_contact(bitmap: &Bitmap) -> Option<(usize, usize)> {
    first_marked(bitmap, |near| {
        (near.here ^ near.left) & (near.here ^ near.above) & !(near.here ^ near.above_left)
    })
}

#[inline(always)]
fn first_lone_pixel(bitmap: &Bitmap) -> Option<(usize, usize)> {
    first_marked(bitmap, |near| near.here & !(near.left | near.right | near.above | near.below))
}

#[inline(always)]
fn first_marked(bitmap: &Bitmap, mark: impl Fn(Neighbours) -> u64) -> Option<(usize, usize)> {
    let (stride, first) = (bitmap.stride(), bitmap.row_start(0));
    let length = bitmap.height() * stride;
    let [before, here, after, above_before, above, below] =
        [first - 1, first, first + 1, first - stride - 1, first - stride, first + stride]
            .map(|start| &bitmap.words()[start..][..length]);
    let marks = |at: usize| {
        mark(Neighbours {
            here: here[at],
            left: here[at] << 1 | before[at] >> 63,
            right: here[at] >> 1 | after[at] << 63,
            above: above[at],
            above_left: above[at] << 1 | above_before[at] >> 63,
            below: below[at],
        })
    };
    // The pass without an early exit becomes vector code; the search runs only on a breach.
    let mut any = 0;
    for at in 0..length {
        any |= marks(at);
    }
    let at = (any != 0).then(|| (0..length).find(|&at| marks(at) != 0))??;
    Some((at / stride, at % stride * 64 + marks(at).trailing_zeros() as usize))
}
