//! The kinds that put the smallest glyphs in every place.

use super::canvas::{Canvas, Orientation, Stamp};
use super::{Plan, most};
use crate::generate::Random;
use crate::generate::extreme::{distinct, pairs};
use crate::generate::glyphs::Area;

/// Every legal image of up to three digits in a column, or two in a row.
pub(super) fn every_small_image(plan: &mut Plan) {
    for size @ (rows, cols) in [(1, 1), (2, 1), (1, 2), (3, 1)] {
        let width = 4 * cols;
        for number in 1..1u64 << (rows * width) {
            let row = |row: usize| (number >> (row * width) & ((1 << width) - 1)) << (row * ROW);
            let image = SmallImage((0..rows).map(row).sum());
            if image.is_legal() {
                plan.add((size, Orientation::UPRIGHT), (1, 1), move |canvas| image.draw(canvas));
            }
        }
    }
}

/// The bits from one row of a [`SmallImage`] to the next.
const ROW: usize = 16;

/// Up to three rows of up to eight pixels, too few for glyphs to nest.
#[derive(Clone, Copy)]
struct SmallImage(u64);

impl SmallImage {
    fn neighbours(pixels: u64) -> u64 {
        pixels << 1 | pixels >> 1 | pixels << ROW | pixels >> ROW
    }

    fn is_legal(self) -> bool {
        let [here, right, below, diagonal] = [0, 1, ROW, ROW + 1].map(|shift| self.0 >> shift);
        let corner_contacts = (here ^ right) & (here ^ below) & !(here ^ diagonal);
        corner_contacts == 0 && here & !Self::neighbours(here) == 0
    }

    fn draw(self, canvas: &mut Canvas<'_>) {
        for bit in (0..3 * ROW).filter(|bit| self.0 >> bit & 1 == 1) {
            canvas.paint((bit / ROW, bit % ROW), (1, 1), true);
        }
        let mut rest = self.0;
        while rest != 0 {
            let grow = |glyph: u64, _| glyph | Self::neighbours(glyph) & rest;
            let glyph = (0..12).fold(1 << rest.trailing_zeros(), grow);
            // Euler's formula: the cycles among the pixels, less those around no white.
            let (across, down) = (glyph & glyph >> 1, glyph & glyph >> ROW);
            let cycles = 1 + across.count_ones() + down.count_ones() - glyph.count_ones();
            canvas.count((cycles - (across & across >> ROW).count_ones()) as usize);
            rest &= !glyph;
        }
    }
}

/// Every two digits side by side, as bars and as holes; and any digits in every column.
pub(super) fn every_digit(plan: &mut Plan) {
    for digits in 1..=u8::MAX {
        let is_black = move |col: usize| digits >> col & 1 == 1;
        plan.add(((2, 2), Orientation::UPRIGHT), (1, 1), move |canvas| {
            bars(canvas, 0, |_, col| is_black(col))
        });
        plan.add(((3, 2), Orientation::UPRIGHT), (1, 1), move |canvas| {
            (0..8).for_each(|col| canvas.paint((1, col), (1, 1), is_black(col)));
            [0, 2].into_iter().for_each(|row| canvas.paint((row, 0), (1, 8), true));
            canvas.count((digits & !(digits << 1)).count_ones() as usize - 1);
        });
    }
    plan.add_at_extremes(&[Orientation::UPRIGHT], (2, 1), |canvas| {
        for top in (0..canvas.size().0 - 1).step_by(3) {
            bars(canvas, top, |random, col| col == top || random.coin());
        }
    });
}

/// Paints two rows alike, so that each run in them is a glyph.
fn bars(canvas: &mut Canvas<'_>, top: usize, is_black: impl Fn(&mut Random, usize) -> bool) {
    let mut was_black = false;
    for col in 0..canvas.size().1 {
        let black = is_black(canvas.random, col);
        canvas.paint((top, col), (2, 1), black);
        if black && !was_black {
            canvas.count(0);
        }
        was_black = black;
    }
}

/// Every two letters in either order, and every set of letters.
pub(super) fn every_set_of_letters(plan: &mut Plan) {
    let twos = pairs(0..6, 0..6).map(|(first, second)| vec![first, second]);
    let sets = (1..64).map(|set| Vec::from_iter((0..6).filter(|holes| set >> holes & 1 == 1)));
    for glyphs in distinct(twos.chain(sets)) {
        let width = glyphs.iter().map(|&holes| Stamp::ladder(holes).width + 1).sum::<usize>() - 1;
        let size = plan.sizes.nearest((3, width.div_ceil(4)));
        plan.add((size, Orientation::UPRIGHT), (3, width), move |canvas| {
            let mut left = 0;
            for stamp in glyphs.iter().map(|&holes| Stamp::ladder(holes)) {
                canvas.stamp((0, left), stamp);
                left += stamp.width + 1;
            }
        });
    }
}

/// One bar or ring in a corner, at the middle of a border, or in the centre.
pub(super) fn alone_at_a_border(plan: &mut Plan) {
    let stamps = [Stamp::BAR, Stamp::BAR.transposed(), Stamp::ladder(1)];
    for (size, stamp) in pairs(plan.sizes.extremes(), stamps) {
        let starts = |side: usize, length| {
            let last = side.saturating_sub(length);
            distinct([last, 0, last / 2]).into_iter().rev()
        };
        for start in pairs(starts(size.0, stamp.height), starts(4 * size.1, stamp.width)) {
            let image = (size, Orientation::UPRIGHT);
            plan.add(image, stamp.size(), move |canvas| canvas.stamp(start, stamp));
        }
    }
}

/// Each smallest glyph, and glyphs with a bay, in all corners and at all borders at once: touching
/// them, and one pixel away. Those at opposite borders would meet if rows wrapped.
pub(super) fn every_border(plan: &mut Plan) {
    let closed = Stamp::SMALLEST.map(|stamp| (stamp, &Orientation::BOTH[..]));
    let open = [1, 6].map(|holes| (Stamp::ladder(holes).opened(), &Orientation::ALL[..]));
    for (size, gap) in pairs(plan.sizes.extremes(), [0, 1]) {
        for (stamp, orientations) in closed.into_iter().chain(open) {
            let least = (stamp.height + 2 * gap, stamp.width + 2 * gap);
            for &orientation in orientations {
                plan.add((size, orientation), least, move |canvas| around(canvas, stamp, gap));
            }
        }
    }
}

/// Stamps the corners, the middles of the borders and the centre, as far as there is room.
fn around(canvas: &mut Canvas<'_>, stamp: Stamp, gap: usize) {
    let starts = |side: usize, length: usize| {
        let last = side - gap - length;
        [last, gap, (gap + last) / 2].into_iter().take(1 + (last - gap) / (length + 1))
    };
    let (height, width) = canvas.size();
    for start in pairs(starts(height, stamp.height), starts(width, stamp.width)) {
        canvas.stamp(start, stamp);
    }
}

/// Every height and every width, with glyphs at the ends and with one from end to end.
pub(super) fn every_size(plan: &mut Plan) {
    for size in plan.sizes.every_side((3, 1)) {
        let image = (size, Orientation::UPRIGHT);
        for stamp in [Stamp::BAR, Stamp::BAR.transposed(), Stamp::ladder(1)] {
            plan.add(image, stamp.size(), move |canvas| around(canvas, stamp, 0));
        }
        plan.add(image, (3, 3), |canvas| {
            canvas.stamp((0, 0), Stamp::ladder(1).stretched(canvas.size()));
        });
    }
}

/// Three upright ladders that share out up to five holes in every way, and are joined only by a
/// bar under them. A scan by rows has counted holes in each before it learns that they are one.
pub(super) fn joined_parts(plan: &mut Plan) {
    let size = plan.sizes.nearest((16, 4));
    let shares =
        pairs(pairs(0..6, 0..6), 0..6).map(|((left, middle), right)| [left, middle, right]);
    for (holes, orientation) in pairs(shares, Orientation::ALL) {
        let total: usize = holes.iter().sum();
        if total > 5 {
            continue;
        }
        plan.add((size, orientation), (13, 11), move |canvas| {
            for (left, holes) in (0..).step_by(4).zip(holes) {
                let ladder = Stamp::ladder(holes).transposed();
                canvas.paint_stamp((11 - ladder.height, left), ladder);
                canvas.paint((11, left + 1), (1, 1), true);
            }
            canvas.paint((12, 0), (1, 11), true);
            canvas.count(total);
        });
    }
}

/// Glyphs that lie within another's box, but not in a hole.
pub(super) fn in_a_bay(plan: &mut Plan) {
    let sizes = distinct([plan.sizes.nearest((12, 3)), plan.sizes.largest()]);
    for image in pairs(sizes, Orientation::ALL) {
        plan.add(image, (7, 7), |canvas| {
            let (height, width) = canvas.size();
            canvas.stamp((0, 0), Stamp::ladder(1).opened().stretched((height, width)));
            let inside = Area { top: 2, left: 2, height: height - 4, width: width - 4 };
            canvas.pack(inside, Stamp::ladder(1));
        });
        // Cups, one in the other.
        plan.add(image, (4, 7), |canvas| {
            let (height, width) = canvas.size();
            for depth in (0..(height - 1).min((width - 1) / 2)).step_by(2) {
                let (height, width) = (height - depth, width - 2 * depth);
                canvas.paint((0, depth), (height, 1), true);
                canvas.paint((0, depth + width - 1), (height, 1), true);
                canvas.stamp((height - 1, depth), Stamp::solid(1, width));
            }
        });
    }
}

/// Pairs of cases in which the first leaves pixels, marks or counts that would change the second:
/// black beyond its borders would close its notches and join its glyphs.
pub(super) fn stale_state(plan: &mut Plan) {
    type Drawing = fn(&mut Canvas<'_>);
    let rings: Drawing = |canvas| canvas.pack(canvas.whole(), Stamp::ladder(1));
    let at_borders: Drawing = |canvas| around(canvas, Stamp::ladder(1).opened(), 0);
    let drawings = [
        (most::all_black as Drawing, most::cog as Drawing),
        (most::all_black, at_borders),
        (most::nearly_white, rings),
        (rings, most::cog),
    ];
    let sizes = &plan.sizes;
    let (largest, small) = (sizes.largest(), sizes.nearest((7, 2)));
    let smaller = sizes.stretched(small).into_iter().chain([sizes.second_largest()]);
    let sizes =
        distinct(smaller.map(|size| (largest, size)).chain([(sizes.nearest((9, 3)), small)]));
    for ((before, size), (first, second)) in pairs(sizes, drawings) {
        let first = plan.variant((before, Orientation::UPRIGHT), (3, 4), first);
        let second = plan.variant((size, Orientation::FLIPPED), (3, 4), second);
        plan.add_group(before, [first, second]);
    }
}
