//! The kinds that make the most of what a program may count, stack or queue.

use super::Plan;
use super::canvas::{Canvas, Orientation, Stamp};
use crate::generate::glyphs::Area;

/// The most glyphs of each letter, and so the most glyphs, holes and letters in an answer: a
/// 200x200 image takes 6,733 bars.
pub(super) fn each_letter(plan: &mut Plan) {
    for stamp in Stamp::SMALLEST {
        plan.add_at_extremes(&Orientation::BOTH, stamp.size(), move |canvas| {
            canvas.pack(canvas.whole(), stamp);
        });
    }
    // All letters in any order, for a sort.
    plan.add_at_extremes(&Orientation::BOTH, (3, 1), |canvas| {
        (0..canvas.size().0 - 2).step_by(4).for_each(|top| ladders(canvas, top));
    });
    // The glyphs with holes have the highest numbers, or the lowest.
    plan.add_at_extremes(&Orientation::FLIPS, (5, 2), |canvas| {
        let height = canvas.size().0 - 4;
        canvas.pack(Area { height, ..canvas.whole() }, Stamp::BAR);
        ladders(canvas, height + 1);
    });
}

/// Fills three rows with ladders of any number of holes.
fn ladders(canvas: &mut Canvas<'_>, top: usize) {
    let (mut left, width) = (0, canvas.size().1);
    while left < width {
        let stamp = Stamp::ladder(canvas.random.below(6).min((width - left - 1) / 2));
        canvas.stamp((top, left), stamp);
        left += stamp.width + 1;
    }
}

/// The largest regions and the longest corridors: black, white outside, and white in a hole.
pub(super) fn deepest_fill(plan: &mut Plan) {
    plan.add_at_extremes(&[Orientation::UPRIGHT], (1, 2), all_black);
    plan.add_at_extremes(&[Orientation::FLIPPED], (1, 2), nearly_white);
    for holes in [1, 5] {
        let stamp = Stamp::ladder(holes);
        let orientations = &Orientation::BOTH[..holes.min(2)];
        plan.add_at_extremes(orientations, stamp.size(), move |canvas| {
            canvas.stamp((0, 0), stamp.stretched(canvas.size()));
        });
    }
    plan.add_at_extremes(&Orientation::BOTH, (3, 3), |canvas| {
        snake(canvas, canvas.whole(), true);
        canvas.count(0);
    });
    plan.add_at_extremes(&Orientation::BOTH, (5, 5), |canvas| {
        let (height, width) = canvas.size();
        canvas.paint((0, 0), (height, width), true);
        snake(canvas, Area { top: 1, left: 1, height: height - 2, width: width - 2 }, false);
        canvas.count(1);
    });
}

pub(super) fn all_black(canvas: &mut Canvas<'_>) {
    let (height, width) = canvas.size();
    canvas.stamp((0, 0), Stamp::solid(height, width));
}

pub(super) fn nearly_white(canvas: &mut Canvas<'_>) {
    canvas.stamp((0, canvas.size().1 - 2), Stamp::BAR);
}

/// Every second row, joined at the right and the left in turn.
fn snake(canvas: &mut Canvas<'_>, Area { top, left, height, width }: Area, black: bool) {
    for row in 0..height {
        match row % 4 {
            1 => canvas.paint((top + row, left + width - 1), (1, 1), black),
            3 => canvas.paint((top + row, left), (1, 1), black),
            _ => canvas.paint((top + row, left), (1, width), black),
        }
    }
}

/// Staircases, apart and joined into one glyph. In every row each of them, black or white, has a
/// pixel whose upper and left neighbours differ from it. So a scan by rows gives a quarter of all
/// pixels a new label, and merges nearly as often.
///
/// ```text
/// ##..##..
/// #..##..#
/// ..##..##
/// ```
pub(super) fn labels(plan: &mut Plan) {
    for is_joined in [false, true] {
        plan.add_at_extremes(&Orientation::FLIPS, (2, 2), move |canvas| {
            let (height, width) = canvas.size();
            // A staircase that began at the last pixel would be a lone pixel.
            for first in (0..height + width - 2).step_by(4) {
                for row in first.saturating_sub(width - 1)..height.min(first + 2) {
                    let (left, end) = (first.saturating_sub(row), width.min(first + 2 - row));
                    canvas.paint((row, left), (1, end - left), true);
                }
                if !is_joined || first == 0 {
                    canvas.count(0);
                }
            }
            if is_joined {
                canvas.paint((0, 0), (height, 1), true);
                canvas.paint((height - 1, 0), (1, width), true);
            }
        });
    }
}

/// Stripes of one pixel, apart and joined into a comb at each border.
pub(super) fn runs(plan: &mut Plan) {
    let stripes = |canvas: &mut Canvas<'_>, first: usize| {
        let (height, width) = canvas.size();
        let lefts = (first..width).step_by(2);
        lefts.clone().for_each(|left| canvas.paint((0, left), (height, 1), true));
        lefts.len()
    };
    for first in [0, 1] {
        plan.add_at_extremes(&Orientation::BOTH, (2, 2), move |canvas| {
            (0..stripes(canvas, first)).for_each(|_| canvas.count(0));
        });
    }
    plan.add_at_extremes(&Orientation::ALL, (2, 3), move |canvas| {
        stripes(canvas, 0);
        canvas.stamp((0, 0), Stamp::solid(1, canvas.size().1));
    });
}

/// The most white regions that only a border closes.
pub(super) fn notches(plan: &mut Plan) {
    plan.add_at_extremes(&[Orientation::UPRIGHT], (3, 4), cog);
    // Only the corners are white.
    plan.add_at_extremes(&[Orientation::UPRIGHT], (3, 4), |canvas| {
        let (height, width) = canvas.size();
        all_black(canvas);
        for corner in [(0, 0), (0, width - 1), (height - 1, 0), (height - 1, width - 1)] {
            canvas.paint(corner, (1, 1), false);
        }
    });
}

/// All black, but for every second pixel of each border. It needs three rows.
pub(super) fn cog(canvas: &mut Canvas<'_>) {
    let (height, width) = canvas.size();
    all_black(canvas);
    for col in (2..width - 2).step_by(2) {
        [0, height - 1].into_iter().for_each(|row| canvas.paint((row, col), (1, 1), false));
    }
    for row in (2..height - 2).step_by(2) {
        [0, width - 1].into_iter().for_each(|col| canvas.paint((row, col), (1, 1), false));
    }
}

/// An H tree, whose leaves are all equally far from its first pixel, so that a breadth-first fill
/// has them all in its queue at once. It is black, white from the border, and white as a hole.
pub(super) fn widest_queue(plan: &mut Plan) {
    for (black, top) in [(true, 0), (false, 0), (false, 1)] {
        plan.add((plan.sizes.largest(), Orientation::UPRIGHT), (9, 9), move |canvas| {
            let (height, width) = canvas.size();
            canvas.paint((0, 0), (height, width), !black);
            let reach = [(height - 4) / 2, (width - 3) / 2];
            let centre = [reach[0] + 2, reach[1] + 1];
            canvas.paint((top, centre[1]), (centre[0] + 1 - top, 1), black);
            branch(canvas, centre, reach, 1, black);
            canvas.count(top);
        });
    }
}

/// Forks along `axis`, within `reach` pixels of `centre` on each axis.
fn branch(
    canvas: &mut Canvas<'_>,
    centre: [usize; 2],
    reach: [usize; 2],
    axis: usize,
    black: bool,
) {
    // The halves keep a pixel away from the line by which the tree came to the centre.
    let Some(half) = reach[axis].checked_sub(2).map(|room| room / 2) else { return };
    let (mut start, mut size, mut within) = (centre, [1, 1], reach);
    (start[axis], size[axis], within[axis]) = (centre[axis] - half - 2, 2 * half + 5, half);
    canvas.paint(start.into(), size.into(), black);
    let mut end = start;
    end[axis] += size[axis] - 1;
    branch(canvas, start, within, 1 - axis, black);
    branch(canvas, end, within, 1 - axis, black);
}
