//! The six hieroglyphs as pen strokes.

/// In a square of 100, as `(x, y)` with `y` downwards.
pub(super) enum Stroke {
    Line(&'static [(u8, u8)]),
    /// A centre and two radii.
    Ring((u8, u8), (u8, u8)),
}
use Stroke::{Line, Ring};

/// By number of holes: Was, Ankh, Akhet, Wedjat, Scarab, Djed.
pub(super) const DRAWINGS: [&[Stroke]; 6] = [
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

/// The sines of 0, 22.5, 45, 67.5 and 90 degrees. `f64::sin` may differ between machines.
const SINES: [f64; 5] = [0.0, 0.383, 0.707, 0.924, 1.0];

impl Stroke {
    /// Calls `visit` with the index, `x` and `y` of each point in turn.
    #[inline]
    pub fn for_each_point(&self, mut visit: impl FnMut(usize, f64, f64)) {
        let sine = |step: usize| {
            SINES[(step % 8).min(8 - step % 8)] * if step % 16 < 8 { 1.0 } else { -1.0 }
        };
        match *self {
            Line(points) => {
                for (index, &(x, y)) in points.iter().enumerate() {
                    visit(index, x.into(), y.into());
                }
            }
            Ring((x, y), (wide, tall)) => {
                let [x, y, wide, tall] = [x, y, wide, tall].map(f64::from);
                (0..17)
                    .for_each(|step| visit(step, x + wide * sine(step + 4), y + tall * sine(step)));
            }
        }
    }
}
