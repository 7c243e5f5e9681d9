//! Ways to simplify an image. Each makes it smaller, or keeps its size and removes ink.

use std::ops::Range;
use std::sync::Arc;

use crate::glyphs::{Bitmap, MAX_HOLES};
use crate::judge::subject::{Case, Edit, stretches};

/// Ink is erased in blocks no finer than this share of a side.
const FINEST_SHARE: usize = 16;

pub(super) fn of(image: &Bitmap) -> Vec<Edit<'_>> {
    let (height, width) = (image.height(), image.width());
    let weight = |image: &Bitmap| {
        let ink: u32 =
            (0..image.height()).flat_map(|row| image.row(row)).map(|word| word.count_ones()).sum();
        (image.height() * (image.width().div_ceil(4) + 1), image.width(), ink)
    };
    let mut edits: Vec<Edit<'_>> = Vec::new();
    let mut add = |change: Box<dyn Fn(&Bitmap) -> Bitmap>| {
        edits.push(Box::new(move || {
            Some(change(image))
                .filter(|edited| weight(edited) < weight(image))
                .map(|edited| Arc::new(edited) as Case)
        }));
    };
    // Most bugs that concern one glyph show on the plainest one with as many holes.
    for (holes, is_upright) in (0..=MAX_HOLES).flat_map(|holes| [(holes, false), (holes, true)]) {
        add(Box::new(move |_| ladder(holes, is_upright)));
    }
    for rows in stretches(height, 1) {
        add(Box::new(move |image| cut(image, &rows, &(0..0))));
    }
    let digits =
        stretches(width.div_ceil(4), 1).map(|digits| 4 * digits.start..width.min(4 * digits.end));
    for cols in digits.chain(stretches(width, 1)) {
        add(Box::new(move |image| cut(image, &(0..0), &cols)));
    }
    let blocks =
        |side: usize| std::iter::once(0..side).chain(stretches(side, side.div_ceil(FINEST_SHARE)));
    for (rows, cols) in
        blocks(height).flat_map(|rows| blocks(width).map(move |cols| (rows.clone(), cols)))
    {
        add(Box::new(move |image| {
            let mut erased = image.clone();
            rows.clone().for_each(|row| erased.fill(row, cols.clone(), false));
            erased
        }));
    }
    // A slanting stroke stays joined only if its neighbours are merged rather than dropped.
    for row in 1..height {
        add(Box::new(move |image| {
            draw(height - 1, width, |y, x| {
                image.get(y + usize::from(y >= row), x) || (y + 1 == row && image.get(row, x))
            })
        }));
    }
    for col in 1..width {
        add(Box::new(move |image| {
            draw(height, width - 1, |y, x| {
                image.get(y, x + usize::from(x >= col)) || (x + 1 == col && image.get(y, col))
            })
        }));
    }
    edits
}

fn cut(image: &Bitmap, rows: &Range<usize>, cols: &Range<usize>) -> Bitmap {
    let source = |index: usize, gone: &Range<usize>| {
        if index < gone.start { index } else { index + gone.len() }
    };
    draw(image.height() - rows.len(), image.width() - cols.len(), |row, col| {
        image.get(source(row, rows), source(col, cols))
    })
}

fn ladder(holes: usize, is_upright: bool) -> Bitmap {
    let (length, breadth) = (2 * holes + 1, if holes == 0 { 2 } else { 3 });
    let is_black = |along: usize, across: usize| along.is_multiple_of(2) || across != 1;
    if is_upright {
        draw(length, breadth, is_black)
    } else {
        draw(breadth, length, |row, col| is_black(col, row))
    }
}

fn draw(height: usize, width: usize, is_black: impl Fn(usize, usize) -> bool) -> Bitmap {
    let mut image = Bitmap::white(height, width);
    for row in 0..height {
        (0..width).filter(|&col| is_black(row, col)).for_each(|col| image.set(row, col, true));
    }
    image
}
