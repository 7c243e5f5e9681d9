//! The six hieroglyphs as pen strokes, turned, stretched and drawn onto pixels.
//!
//! Only arithmetic that IEEE 754 fixes exactly is used (no sines), so every machine draws alike.

use super::Area;
use crate::generate::Random;
use crate::glyphs::{Bitmap, reference};

const SMALLEST_SIDE: usize = 12;
/// Beyond this a drawing gains nothing, and checking it takes ever more memory.
const LARGEST_SIDE: usize = 1000;
const ATTEMPTS: usize = 6;

/// In a square of 100, as `(x, y)` with `y` downwards.
enum Stroke {
    Line(&'static [(u8, u8)]),
    /// A centre and two radii.
    Ring((u8, u8), (u8, u8)),
}
use Stroke::{Line, Ring};

/// By number of holes: Was, Ankh, Akhet, Wedjat, Scarab, Djed.
const DRAWINGS: [&[Stroke]; 6] = [
    &[
        Line(&[(26, 24), (50, 10), (66, 0)]),
        Line(&[(50, 10), (50, 86)]),
        Line(&[(40, 100), (41, 90), (50, 86), (59, 90), (60, 100)]),
    ],
    &[Ring((50, 20), (15, 20)), Line(&[(50, 40), (50, 100)]), Line(&[(20, 48), (80, 48)])],
    &[
        Ring((50, 42), (22, 22)),
        Line(&[
            (30, 50),
            (14, 42),
            (4, 45),
            (0, 54),
            (0, 80),
            (100, 80),
            (100, 54),
            (96, 45),
            (86, 42),
            (70, 50),
        ]),
    ],
    &[
        Ring((50, 35), (17, 17)),
        Line(&[(38, 23), (18, 25), (2, 36), (18, 46), (38, 47)]),
        Line(&[(62, 23), (82, 25), (98, 36), (82, 46), (62, 47)]),
        Line(&[(50, 18), (50, 5)]),
        Line(&[(4, 14), (26, 6), (50, 5), (76, 6), (100, 14)]),
        Line(&[(43, 51), (40, 84)]),
        Line(&[(57, 51), (72, 78), (86, 84), (96, 76), (90, 66)]),
    ],
    &[
        Ring((50, 60), (24, 32)),
        Line(&[(28, 48), (72, 48)]),
        Line(&[(50, 48), (50, 92)]),
        Line(&[(41, 30), (38, 18), (50, 11), (62, 18), (59, 30)]),
        Line(&[(33, 37), (16, 24), (22, 2)]),
        Line(&[(67, 37), (84, 24), (78, 2)]),
        Line(&[(26, 60), (10, 56), (4, 68)]),
        Line(&[(74, 60), (90, 56), (96, 68)]),
        Line(&[(33, 83), (20, 88), (22, 100)]),
        Line(&[(67, 83), (80, 88), (78, 100)]),
    ],
    &[
        Line(&[(39, 0), (61, 0), (61, 78), (70, 100), (30, 100), (39, 78), (39, 0)]),
        Line(&[(22, 13), (78, 13)]),
        Line(&[(22, 26), (78, 26)]),
        Line(&[(22, 39), (78, 39)]),
        Line(&[(22, 52), (78, 52)]),
    ],
];

/// The sines of 0, 22.5, 45, 67.5 and 90 degrees.
const SINES: [f64; 5] = [0.0, 0.383, 0.707, 0.924, 1.0];

impl Stroke {
    fn points(&self) -> Vec<(f64, f64)> {
        let sine = |step: usize| {
            SINES[(step % 8).min(8 - step % 8)] * if step % 16 < 8 { 1.0 } else { -1.0 }
        };
        match *self {
            Line(points) => points.iter().map(|&(x, y)| (x.into(), y.into())).collect(),
            Ring((x, y), (wide, tall)) => {
                let point = |step| {
                    (
                        f64::from(x) + f64::from(wide) * sine(step + 4),
                        f64::from(y) + f64::from(tall) * sine(step),
                    )
                };
                (0..=16).map(point).collect()
            }
        }
    }
}

/// Draws the glyph with `holes` holes, or nothing if the area is too small to keep them apart.
pub(super) fn draw(random: &mut Random, bitmap: &mut Bitmap, area: Area, holes: usize) -> bool {
    let side = area.height.min(area.width).min(LARGEST_SIDE);
    if side < SMALLEST_SIDE {
        return false;
    }
    let (height, width) = (area.height.min(side * 3 / 2), area.width.min(side * 3 / 2));
    for _ in 0..ATTEMPTS {
        let sketch = sketch(random, DRAWINGS[holes], height, width);
        // Strokes that pass close by can pinch off a hole or fill one in.
        if matches!(reference::glyphs(&sketch)[..], [glyph] if glyph.holes == holes as u64) {
            let (top, left) = (
                area.top + random.within(0..=area.height - height),
                area.left + random.within(0..=area.width - width),
            );
            sketch.for_each_run(|row, cols| {
                bitmap.fill(top + row, left + cols.start..left + cols.end, true)
            });
            return true;
        }
    }
    false
}

fn sketch(random: &mut Random, strokes: &[Stroke], height: usize, width: usize) -> Bitmap {
    // Mostly near upright, now and then at any angle.
    let mut fraction = || random.below(2001) as f64 / 1000.0 - 1.0;
    let (cos, sin) =
        if fraction() < 0.5 { (1.0, 0.3 * fraction()) } else { (fraction() + 0.0005, fraction()) };
    let turned = |stroke: &Stroke| {
        Vec::from_iter(
            stroke.points().into_iter().map(|(x, y)| [x * sin + y * cos, x * cos - y * sin]),
        )
    };
    let lines = Vec::from_iter(strokes.iter().map(turned));

    let pen = random.within(1..=1 + height.min(width) / 25);
    let extent = |axis: usize| {
        lines.iter().flatten().fold((f64::MAX, f64::MIN), |(least, most), point| {
            (least.min(point[axis]), most.max(point[axis]))
        })
    };
    let (extents, room) = ([extent(0), extent(1)], [height - pen, width - pen]);
    let scale = |axis: usize| room[axis] as f64 / (extents[axis].1 - extents[axis].0);
    let pixel = |point: &[f64; 2]| {
        [0, 1].map(|axis| {
            ((point[axis] - extents[axis].0) * scale(axis).min(1.5 * scale(1 - axis))) as usize
        })
    };

    let mut sketch = Bitmap::white(height, width);
    for segment in lines.iter().flat_map(|line| line.windows(2)) {
        let (from, to) = (pixel(&segment[0]), pixel(&segment[1]));
        let steps = from[0].abs_diff(to[0]).max(from[1].abs_diff(to[1])).max(1);
        for step in 0..=steps {
            let [top, left] = [0, 1]
                .map(|axis| (from[axis] * (steps - step) + to[axis] * step + steps / 2) / steps);
            (top..top + pen).for_each(|row| sketch.fill(row, left..left + pen, true));
        }
    }
    // Where pixels touch only at a corner, the pen goes over the lower pair.
    while let Some((row, col)) = crate::glyphs::rules::first_corner_contact(&sketch) {
        sketch.fill(row, col - 1..col + 1, true);
    }
    sketch
}
