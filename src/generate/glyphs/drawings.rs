//! Draws the hieroglyphs' strokes onto pixels, turned and stretched.
//!
//! Only arithmetic that IEEE 754 fixes exactly is used, so every machine draws alike.

use fearless_simd::{Level, dispatch};

use super::Area;
use super::image::whiten;
use super::strokes::{DRAWINGS, Stroke};
use crate::generate::Random;
use crate::glyphs::labeler::Labeler;
use crate::glyphs::{Bitmap, reference};

const SMALLEST_SIDE: usize = 12;
/// Beyond this a drawing gains nothing, and checking it takes ever more memory.
const LARGEST_SIDE: usize = 1000;
const ATTEMPTS: usize = 6;

/// Who counts the holes of a sketch.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum HoleCounter {
    #[default]
    Solver,
    Reference,
    Both,
}

#[derive(Default)]
pub(crate) struct Sketcher {
    pub counter: HoleCounter,
    /// Whether the two counters have ever differed.
    pub has_disagreed: bool,
    /// Its bitmap is the sketch.
    labeler: Labeler,
    /// Each point's row and column, and whether the pen is down on the way there.
    points: Vec<([f64; 2], bool)>,
}

impl Sketcher {
    /// Draws the glyph with `holes` holes, or nothing if the area is too small to keep them apart.
    pub(super) fn draw(
        &mut self,
        random: &mut Random,
        bitmap: &mut Bitmap,
        area: Area,
        holes: usize,
    ) -> bool {
        let side = area.height.min(area.width).min(LARGEST_SIDE);
        if side < SMALLEST_SIDE {
            return false;
        }
        let (height, width) = (area.height.min(side * 3 / 2), area.width.min(side * 3 / 2));
        for _ in 0..ATTEMPTS {
            self.turn(random, DRAWINGS[holes]);
            self.sketch(random.within(1..=1 + height.min(width) / 25), height, width);
            // Strokes that pass close by can pinch off a hole or fill one in.
            if self.is_one_glyph_with(holes as u64) {
                let Area { top, left, .. } = area.place(random, height, width);
                paste(&self.labeler.bitmap, bitmap, top, left);
                return true;
            }
        }
        false
    }

    /// Lists the points of `strokes`: mostly near upright, now and then at any angle.
    fn turn(&mut self, random: &mut Random, strokes: &[Stroke]) {
        let mut fraction = || random.below(2001) as f64 / 1000.0 - 1.0;
        let (cos, sin) = match fraction() < 0.5 {
            true => (1.0, 0.3 * fraction()),
            false => (fraction() + 0.0005, fraction()),
        };
        self.points.clear();
        for stroke in strokes {
            stroke.for_each_point(|index, x, y| {
                self.points.push(([x * sin + y * cos, x * cos - y * sin], index > 0));
            });
        }
    }

    /// Stretches the points to this size, and joins them with a square pen.
    fn sketch(&mut self, pen: usize, height: usize, width: usize) {
        let (mut least, mut most) = ([f64::MAX; 2], [f64::MIN; 2]);
        for (point, _) in &self.points {
            // `f64::min` is slower, for its care of NaN.
            least = [0, 1]
                .map(|axis| if point[axis] < least[axis] { point[axis] } else { least[axis] });
            most =
                [0, 1].map(|axis| if point[axis] > most[axis] { point[axis] } else { most[axis] });
        }
        let room = [height - pen, width - pen];
        let fit = [0, 1].map(|axis| room[axis] as f64 / (most[axis] - least[axis]));
        let scale = [0, 1].map(|axis| fit[axis].min(1.5 * fit[1 - axis]));

        let (sketch, mut from) = (&mut self.labeler.bitmap, [0; 2]);
        whiten(sketch, height, width);
        for &(point, is_pen_down) in &self.points {
            let to = [0, 1].map(|axis| ((point[axis] - least[axis]) * scale[axis]) as i64);
            if is_pen_down {
                line(sketch, from, to);
            }
            from = to;
        }
        (1..pen).for_each(|_| thicken(sketch));
        (1..height).for_each(|row| mend_corner_contacts(sketch, row));
    }

    fn is_one_glyph_with(&mut self, holes: u64) -> bool {
        let by_reference =
            |sketch| matches!(reference::glyphs(sketch)[..], [glyph] if glyph.holes == holes);
        if self.counter == HoleCounter::Reference {
            return by_reference(&self.labeler.bitmap);
        }
        dispatch!(Level::new(), simd => self.labeler.count_holes(simd));
        let is_right = self.labeler.graph.holes == [holes];
        self.has_disagreed |=
            self.counter == HoleCounter::Both && is_right != by_reference(&self.labeler.bitmap);
        is_right
    }
}

/// Paints the pixel nearest to the line at each step along its longer axis; a half rounds up.
fn line(sketch: &mut Bitmap, from: [i64; 2], to: [i64; 2]) {
    // Places have 32 bits of fraction. The slope errs upwards, by too little to reach the next
    // pixel, so the result is exact.
    let steps = (to[0] - from[0]).abs().max((to[1] - from[1]).abs()).max(1);
    let slope = [0, 1].map(|axis| ((to[axis] - from[axis]) << 32) / steps + 1);
    let [mut row, mut col] = from.map(|pixel| pixel << 32 | 1 << 31);
    let (first, stride) = (sketch.row_start(0), sketch.stride());
    let words = &mut sketch.words_mut()[first..];
    for _ in 0..steps + 1 {
        let (top, left) = ((row >> 32) as usize, (col >> 32) as usize);
        words[top * stride + left / 64] |= 1 << (left % 64);
        (row, col) = (row + slope[0], col + slope[1]);
    }
}

/// Grows the black by a pixel to the right and downwards.
fn thicken(sketch: &mut Bitmap) {
    let (stride, rows) = (sketch.stride(), sketch.row_start(0)..sketch.row_start(sketch.height()));
    let words = &mut sketch.words_mut()[..rows.end];
    for at in rows.rev() {
        let [here, before] = [at, at - 1].map(|at| words[at] | words[at.saturating_sub(stride)]);
        words[at] = here | here << 1 | before >> 63;
    }
}

/// Where pixels of this row and the one above touch only at a corner, paints the lower pair. That
/// can make another contact, so it starts again from the left.
#[inline(always)]
fn mend_corner_contacts(sketch: &mut Bitmap, row: usize) {
    loop {
        let mut carries = (0, 0);
        let mut words = sketch.row(row).iter().zip(sketch.row(row - 1)).enumerate();
        let first = words.find_map(|(index, (&here, &above))| {
            let (left, above_left) = (here << 1 | carries.0, above << 1 | carries.1);
            carries = (here >> 63, above >> 63);
            let contacts = (here ^ left) & (here ^ above) & !(here ^ above_left);
            (contacts != 0).then(|| 64 * index + contacts.trailing_zeros() as usize)
        });
        let Some(col) = first else { return };
        sketch.fill(row, col - 1..col + 1, true);
    }
}

fn paste(sketch: &Bitmap, bitmap: &mut Bitmap, top: usize, left: usize) {
    for row in 0..sketch.height() {
        // One word more than the sketch needs. It is white if it lies in the next row.
        let (first, mut carry) = (bitmap.row_start(top + row) + left / 64, 0);
        let words = &mut bitmap.words_mut()[first..][..=sketch.stride()];
        for (word, &pixels) in words.iter_mut().zip(sketch.row(row)) {
            *word |= pixels << (left % 64) | carry;
            carry = pixels >> 1 >> (63 - left % 64);
        }
        words[sketch.stride()] |= carry;
    }
}
