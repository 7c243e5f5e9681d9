//! A box with elliptical corners. Each row lies within its wider neighbour, so no two pixels meet
//! only at a corner.

use std::array::from_fn;
use std::sync::LazyLock;

use super::Area;
use crate::generate::Random;
use crate::glyphs::Bitmap;

/// The longest side of a small oval, whose radii are then under half of it.
const SMALL: usize = 16;
/// By radii and row. Square roots would be a quarter of the cost of a tiny image.
static SMALL_INDENTS: LazyLock<[[[u8; SMALL / 2]; SMALL / 2]; SMALL / 2]> = LazyLock::new(|| {
    from_fn(|tall| from_fn(|wide| from_fn(|row| indent((tall, wide), row) as u8)))
});

pub(super) struct Oval {
    pub area: Area,
    pub radii: (usize, usize),
}

impl Oval {
    #[inline]
    pub fn new(random: &mut Random, area: Area, is_round: bool) -> Self {
        let mut radius =
            |side: usize| if is_round { random.within((side - 1) / 4..=(side - 1) / 2) } else { 0 };
        Self { area, radii: (radius(area.height), radius(area.width)) }
    }

    #[inline]
    fn small_indents(&self) -> Option<&'static [u8; SMALL / 2]> {
        let is_small = self.area.height.max(self.area.width) <= SMALL;
        is_small.then(|| &SMALL_INDENTS[self.radii.0][self.radii.1])
    }

    /// The pixels left out at each end of a row in the upper half.
    #[inline]
    pub fn indent(&self, row: usize) -> usize {
        self.small_indents().map_or_else(|| indent(self.radii, row), |small| small[row].into())
    }

    /// Paints each row of the upper half together with its mirror image.
    #[inline(always)]
    pub fn paint(&self, bitmap: &mut Bitmap, black: bool) {
        let Area { top, left, height, width } = self.area;
        match self.small_indents().filter(|_| left % 64 + width <= 64) {
            Some(indents) => {
                let (first, stride) = (bitmap.row_start(top) + left / 64, bitmap.stride());
                let (words, full) = (&mut bitmap.words_mut()[first..], (1u64 << width) - 1);
                for (row, &indent) in indents[..height.div_ceil(2)].iter().enumerate() {
                    let mask = full >> (2 * indent) << indent << (left % 64);
                    for at in [row * stride, (height - 1 - row) * stride] {
                        words[at] = if black { words[at] | mask } else { words[at] & !mask };
                    }
                }
            }
            None => {
                for row in 0..height.div_ceil(2) {
                    let indent = indent(self.radii, row);
                    for row in [top + row, top + height - 1 - row] {
                        bitmap.fill(row, left + indent..left + width - indent, black);
                    }
                }
            }
        }
    }
}

/// IEEE 754 makes this the same on every machine.
#[inline]
fn indent((tall, wide): (usize, usize), row: usize) -> usize {
    match tall.saturating_sub(row) {
        0 => 0,
        rise => {
            let sine = (rise as f64 - 0.5) / tall as f64;
            (wide as f64 * (1.0 - (1.0 - sine * sine).sqrt()) + 0.5) as usize
        }
    }
}
