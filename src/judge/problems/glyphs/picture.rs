//! Draws an image with each glyph coloured and lettered, and its holes in a pale shade.

use bitvec::prelude::*;
use fearless_simd::{Level, dispatch};

use crate::draw::{Ink, Picture, Room};
use crate::glyphs::labeler::{Labeler, Need};
use crate::glyphs::{Bitmap, Bounds};
use crate::text::plural;

/// Colouring keeps a few words for every run, so a larger image is drawn only down to here.
const MOST_RUNS: usize = 1 << 25;

pub(super) fn of(image: &Bitmap, level: Level, room: Room) -> Picture {
    let mut runs = 0;
    let fits = |&row: &usize| {
        runs += image.count_runs(row) as usize;
        runs <= MOST_RUNS
    };
    let (height, width) = ((0..image.height()).take_while(fits).count(), image.width());
    let run = |labeler: &mut Labeler| dispatch!(level, simd => labeler.label(simd, Need::Bounds));
    let mut shapes = Labeler::default();
    shapes.bitmap.copy_rows(image, 0..height);
    run(&mut shapes);

    let count = shapes.graph.holes.len();
    let part =
        if height < image.height() { format!(" in its top {height} rows") } else { String::new() };
    let title =
        format!("{} x {width} image, {}{part}", image.height(), plural(count as u64, "glyph"));
    let mut picture = Picture::pixels(title, (height, width), room);
    // Each run's first pixel and shape, to find the glyph to the left of a hole.
    let mut starts = Vec::new();
    shapes.for_each_run(|shape, row, cols| {
        starts.push((row as u32, cols.start as u32, shape as u32));
        picture.paint(row, cols, Ink::Solid(shape), shapes.glyph(shape).letter() as u8);
    });
    for shape in 0..count {
        let glyph = shapes.glyph(shape);
        let (letter, Bounds { top, left, bottom, right }) = (glyph.letter(), glyph.bounds);
        let size = (bottom - top).max(right - left);
        picture.label((top as usize, left as usize), size as usize, letter, shape);
        picture.explain(shape, || {
            let [top, left, bottom, right] = [top, left, bottom, right].map(|pixel| pixel + 1);
            let holes = plural(glyph.holes, "hole");
            format!("{letter}, {holes}, rows {top}-{bottom}, columns {left}-{right}")
        });
    }

    let mut whites = shapes;
    let spread = spread(&whites.bitmap);
    whites.bitmap.negate(&spread);
    run(&mut whites);
    // The first white shape is the background. The negative has two more rows at the top.
    let mut owners = vec![None; whites.graph.holes.len()];
    let mut after = 0;
    whites.for_each_run(|hole, row, cols| {
        if hole > 0 && row.is_multiple_of(2) {
            let pixel = ((row / 2 - 1) as u32, cols.start as u32);
            after +=
                starts[after..].iter().take_while(|&&(row, col, _)| (row, col) < pixel).count();
            let owner = *owners[hole].get_or_insert(starts[after - 1].2);
            picture.paint(row / 2 - 1, cols, Ink::Pale(owner as usize), b'o');
        }
    });
    picture
}

/// Puts a row between every two that is black only where both are, so that white pixels which
/// touch at a corner come to touch at a side.
fn spread(image: &Bitmap) -> Bitmap {
    let mut spread = Bitmap::white(2 * image.height() - 1, image.width());
    for row in 0..spread.height() {
        let pixels = spread.row_mut(row).view_bits_mut::<Lsb0>();
        pixels.copy_from_bitslice(image.row(row / 2).view_bits());
        *pixels &= image.row(row.div_ceil(2)).view_bits::<Lsb0>();
    }
    spread
}
