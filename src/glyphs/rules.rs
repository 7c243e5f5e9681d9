//! The judge rules that concern an image's pixels. Where the obvious version would look at each
//! pixel's neighbours, this shifts whole words.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::labeler::{Labeler, Need};
use super::{Bitmap, Bounds, MAX_HOLES};

/// A broken rule, and the pixel that shows it.
pub(crate) struct Breach {
    pub pixel: (usize, usize),
    pub expected: &'static str,
    pub found: &'static str,
}

/// Whether an image of any size keeps the rules.
#[cfg(feature = "cli")]
pub(crate) fn hold(level: fearless_simd::Level, image: &Bitmap) -> bool {
    let mut labeler = Labeler::default();
    labeler.bitmap.copy_rows(image, 0..image.height());
    fearless_simd::dispatch!(level, simd => {
        labeler.label(simd, Need::Holes);
        check(simd, &mut labeler, &mut Labeler::default()).is_ok()
    })
}

/// Checks the image that `labeler` has just labeled, and leaves something else in `spare`.
#[simd]
#[inline(never)]
pub(crate) fn check<S: Simd>(
    simd: S,
    labeler: &mut Labeler,
    spare: &mut Labeler,
) -> Result<(), Breach> {
    let breach = |pixel, expected, found| Err(Breach { pixel, expected, found });
    let corner = |Bounds { top, left, .. }| (top as usize, left as usize);
    if labeler.graph.holes.is_empty() {
        return breach((0, 0), "at least one glyph", "a blank image");
    }
    if let Some(pixel) = first_corner_contact(&labeler.bitmap) {
        return breach(
            pixel,
            "a black side neighbour shared by pixels that touch at a corner",
            "a corner contact",
        );
    }
    if let Some(pixel) = first_marked(&labeler.bitmap, lone_pixels) {
        return breach(pixel, "a black side neighbour for every black pixel", "a lone pixel");
    }
    if let Some(shape) = labeler.graph.holes.iter().position(|&holes| holes > MAX_HOLES as u64) {
        labeler.label(simd, Need::Bounds);
        return breach(
            corner(labeler.glyph(shape).bounds),
            "at most five holes in a glyph",
            "more in the glyph whose box starts",
        );
    }
    // In the negative, the first shape is the background, and each other shape is a hole. A hole
    // that has a hole of its own has a glyph in it.
    if labeler.graph.holes.len() > 1 {
        spare.bitmap.negate(&labeler.bitmap);
        spare.label(simd, Need::Holes);
        if let Some(hole) = spare.graph.holes[1..].iter().position(|&holes| holes > 0) {
            spare.label(simd, Need::Bounds);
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

/// The lower right pixel of the first square of four that is a checkerboard.
#[inline(always)]
fn first_corner_contact(bitmap: &Bitmap) -> Option<(usize, usize)> {
    first_marked(bitmap, corner_contacts)
}

/// An image's words, and the same again from each of their neighbours on.
struct Surroundings<'a> {
    here: &'a [u64],
    before: &'a [u64],
    after: &'a [u64],
    above: &'a [u64],
    above_before: &'a [u64],
    below: &'a [u64],
}

#[inline(always)]
fn corner_contacts(near: &Surroundings<'_>, at: usize) -> u64 {
    let (here, above) = (near.here[at], near.above[at]);
    let (left, above_left) =
        (here << 1 | near.before[at] >> 63, above << 1 | near.above_before[at] >> 63);
    (here ^ left) & (here ^ above) & !(here ^ above_left)
}

#[inline(always)]
fn lone_pixels(near: &Surroundings<'_>, at: usize) -> u64 {
    let here = near.here[at];
    let (left, right) = (here << 1 | near.before[at] >> 63, here >> 1 | near.after[at] << 63);
    here & !(left | right | near.above[at] | near.below[at])
}

#[inline(always)]
fn first_marked(
    bitmap: &Bitmap,
    marks: fn(&Surroundings<'_>, usize) -> u64,
) -> Option<(usize, usize)> {
    let (stride, first) = (bitmap.stride(), bitmap.row_start(0));
    let length = bitmap.height() * stride;
    let from = |start: usize| &bitmap.words()[start..][..length];
    let near = Surroundings {
        here: from(first),
        before: from(first - 1),
        after: from(first + 1),
        above: from(first - stride),
        above_before: from(first - stride - 1),
        below: from(first + stride),
    };
    // The pass without an early exit becomes vector code; the search runs only on a breach.
    let mut any = 0;
    for at in 0..length {
        any |= marks(&near, at);
    }
    if any == 0 {
        return None;
    }
    let at = (0..length).find(|&at| marks(&near, at) != 0)?;
    Some((at / stride, at % stride * 64 + marks(&near, at).trailing_zeros() as usize))
}
