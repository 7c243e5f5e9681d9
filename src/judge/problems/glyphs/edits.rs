//! Ways to simplify an image.

use std::ops::Range;

use crate::Solver;
use crate::glyphs::{Bitmap, Glyph, JUDGE_HEIGHT, JUDGE_WIDTH, MAX_HOLES};
use crate::judge::problems::{Edits, at_level, before_cut, one_fewer, shared, stretches_per_level};
use crate::judge::test_case::{Edit, Neighbours, needs_count, stretches};

/// Up to this many pixels, every block of every size is erased and filled.
const FEW_PIXELS: usize = 200;

/// An image, and its shapes.
struct Solved<'a> {
    image: &'a Bitmap,
    glyphs: Vec<Glyph>,
}

/// White, but for the smallest glyph in the first corner.
pub(in crate::judge::problems) fn plain(height: usize, width: usize) -> Bitmap {
    let mut image = Bitmap::white(height, width);
    image.fill(0, 0..2, true);
    image
}

pub(super) fn of<'a>(image: &'a Bitmap, solver: &Solver) -> Vec<Edit<'a>> {
    let mut edits = Edits::new(Solved { image, glyphs: solver.find_glyphs(image) });
    let most = stretches_per_level(image.height() * image.width());
    rebuild(image, &mut edits);
    cut(image, most, &mut edits);
    repaint(image, most, &mut edits);
    edits.list
}

/// New images that keep only one thing: a number of holes, a size, or the list of glyphs.
fn rebuild<'a>(image: &Bitmap, edits: &mut Edits<'a, Solved<'a>>) {
    let (height, width) = (image.height(), image.width());
    // Most bugs that concern one glyph show on the plainest one with as many holes.
    for holes in 0..=MAX_HOLES as u64 {
        edits.add(move |_| pack(&[holes], 4 * JUDGE_WIDTH));
        edits.add(move |_| pack(&[holes], 4 * JUDGE_WIDTH).map(|flat| transpose(&flat)));
    }
    for size @ (height, width) in [(1, width), (height, 4), (2, width), (height, width)] {
        edits.add(move |_| Some(draw(size, |_, _| true)));
        for (is_low, is_right, is_upright) in (0..8).map(|it| (it & 1 > 0, it & 2 > 0, it & 4 > 0))
        {
            edits.add(move |_| {
                Some(draw(size, |row, col| {
                    let row = if is_low { height - 1 - row } else { row };
                    let col = if is_right { width - 1 - col } else { col };
                    (row, col) == (0, 0) || (row, col) == if is_upright { (1, 0) } else { (0, 1) }
                }))
            });
        }
    }
    let glyphs = edits.known.glyphs.len();
    for (dropped, has_holes) in std::iter::once(0..0)
        .chain(stretches(glyphs, 2).concat())
        .flat_map(|it| [(it.clone(), false), (it, true)])
    {
        edits.add(move |it| {
            let kept = it.glyphs[..dropped.start].iter().chain(&it.glyphs[dropped.end..]);
            let holes = Vec::from_iter(kept.map(|glyph| if has_holes { glyph.holes } else { 0 }));
            pack(&holes, width.max(4 * JUDGE_WIDTH))
                .filter(|image| image.height() <= height.max(JUDGE_HEIGHT))
        });
    }
    edits.add(move |it| {
        (height <= 4 * JUDGE_WIDTH || width > JUDGE_HEIGHT).then(|| transpose(it.image))
    });
    edits
        .add(move |it| Some(draw((height, width), |row, col| it.image.get(height - 1 - row, col))));
    edits.add(move |it| Some(draw((height, width), |row, col| it.image.get(row, width - 1 - col))));
}

/// Removes rows and columns, large stretches of each kind before small ones of any.
fn cut<'a>(image: &Bitmap, most: usize, edits: &mut Edits<'a, Solved<'a>>) {
    let (height, width) = (image.height(), image.width());
    let [rows, digits, cols] = [height, width / 4, width].map(|side| stretches(side, most));
    for level in 0..rows.len().max(cols.len()) {
        for rows in at_level(&rows, level) {
            edits.add(move |it| Some(without(it.image, &rows, &(0..0))));
        }
        for digits in at_level(&digits, level) {
            edits.add(move |it| Some(without_digits(it.image, &digits)));
        }
        for cols in at_level(&cols, level) {
            edits.add(move |it| Some(without(it.image, &(0..0), &cols)));
        }
    }
    // A slanting stroke stays joined only if its neighbours are merged rather than dropped.
    for row in rows.last().into_iter().flatten().map(|rows| rows.start).filter(|&row| row > 0) {
        edits.add(move |it| {
            Some(draw((height - 1, width), |y, x| {
                it.image.get(y + usize::from(y >= row), x) || (y + 1 == row && it.image.get(row, x))
            }))
        });
    }
    for col in cols.last().into_iter().flatten().map(|cols| cols.start).filter(|&col| col > 0) {
        edits.add(move |it| {
            Some(draw((height, width - 1), |y, x| {
                it.image.get(y, x + usize::from(x >= col)) || (x + 1 == col && it.image.get(y, col))
            }))
        });
    }
}

/// Erases glyphs, and erases or fills blocks.
fn repaint<'a>(image: &Bitmap, most: usize, edits: &mut Edits<'a, Solved<'a>>) {
    for glyphs in stretches(edits.known.glyphs.len(), most).concat() {
        edits.add(move |it| Some(it.without_glyphs(glyphs.clone())));
    }
    let is_small = image.height() * image.width() <= FEW_PIXELS;
    let levels = |side: usize| {
        let finer = stretches(side, most).into_iter().take(if is_small { usize::MAX } else { 3 });
        Vec::from_iter(std::iter::once(0..side).chain(finer.flatten()))
    };
    let all_cols = levels(image.width());
    for rows in levels(image.height()) {
        for (cols, is_black) in
            all_cols.iter().flat_map(|cols| [(cols.clone(), false), (cols.clone(), true)])
        {
            let rows = rows.clone();
            edits.add(move |it| {
                let mut image = it.image.clone();
                rows.clone().for_each(|row| image.fill(row, cols.clone(), is_black));
                Some(image)
            });
        }
    }
}

pub(super) fn neighbours(image: &Bitmap, solver: &Solver) -> Vec<Neighbours> {
    let solved = Solved { image, glyphs: solver.find_glyphs(image) };
    let (height, width) = (image.height(), image.width());
    let mut needs = Vec::new();
    needs.extend(one_fewer(height, "row", |rows| without(image, &rows, &(0..0))));
    needs.extend(one_fewer(width / 4, "column", |digits| without_digits(image, &digits)));
    needs.extend(one_fewer(solved.glyphs.len(), "glyph", |glyphs| solved.without_glyphs(glyphs)));
    if let [Glyph { holes: holes @ 1.., .. }] = solved.glyphs[..] {
        let fewer = Vec::from_iter(pack(&[holes - 1], 4 * JUDGE_WIDTH).map(shared));
        needs.push((needs_count(holes, "hole"), fewer));
    }
    // The margin must not take a legal image past the judge's sizes.
    if height + 2 <= JUDGE_HEIGHT && width + 4 <= 4 * JUDGE_WIDTH {
        let shifted = |row: usize, col: usize| image.get(row.wrapping_sub(1), col.wrapping_sub(1));
        let touches = |Glyph { bounds, .. }: &Glyph| {
            bounds.top.min(bounds.left) == 0
                || bounds.bottom as usize + 1 == height
                || bounds.right as usize + 1 == width
        };
        if solved.glyphs.iter().any(touches) {
            let framed = shared(draw((height + 2, width + 4), shifted));
            needs.push(("needs a glyph on the border".into(), vec![framed]));
        }
    }
    needs
}

impl Solved<'_> {
    /// Erases their boxes, with any part of another glyph that lies in them.
    fn without_glyphs(&self, glyphs: Range<usize>) -> Bitmap {
        let mut image = self.image.clone();
        for Glyph { bounds, .. } in &self.glyphs[glyphs] {
            let cols = bounds.left as usize..bounds.right as usize + 1;
            (bounds.top..=bounds.bottom)
                .for_each(|row| image.fill(row as usize, cols.clone(), false));
        }
        image
    }
}

/// The plainest glyphs with these numbers of holes, ladders and bars, set like lines of text.
fn pack(holes: &[u64], widest: usize) -> Option<Bitmap> {
    let height = if *holes.iter().max()? > 0 { 3 } else { 1 };
    let (mut top, mut left, mut width, mut places) = (0, 0, 0, Vec::new());
    for &holes in holes {
        let length = (2 * holes.min(MAX_HOLES as u64) as usize + 1).max(2);
        if left + length > widest {
            (top, left) = (top + height + 1, 0);
        }
        places.push((top, left..left + length));
        (width, left) = (width.max(left + length), left + length + 1);
    }
    let mut image = Bitmap::white(top + height, width.next_multiple_of(4));
    for (top, cols) in places {
        image.fill(top, cols.clone(), true);
        if cols.len() > 2 {
            cols.clone().step_by(2).for_each(|col| image.set(top + 1, col, true));
            image.fill(top + 2, cols, true);
        }
    }
    Some(image)
}

fn transpose(image: &Bitmap) -> Bitmap {
    draw((image.width(), image.height()), |row, col| image.get(col, row))
}

fn without(image: &Bitmap, rows: &Range<usize>, cols: &Range<usize>) -> Bitmap {
    let size = (image.height() - rows.len(), image.width() - cols.len());
    draw(size, |row, col| image.get(before_cut(row, rows), before_cut(col, cols)))
}

fn without_digits(image: &Bitmap, digits: &Range<usize>) -> Bitmap {
    without(image, &(0..0), &(4 * digits.start..4 * digits.end))
}

/// White is added on the right up to a whole digit, as in the text.
fn draw((height, width): (usize, usize), is_black: impl Fn(usize, usize) -> bool) -> Bitmap {
    let mut image = Bitmap::white(height, width.next_multiple_of(4));
    for row in 0..height {
        (0..width).filter(|&col| is_black(row, col)).for_each(|col| image.set(row, col, true));
    }
    image
}
