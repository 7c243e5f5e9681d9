//! The image on which an extreme case is drawn, and the count of its glyphs.

use crate::generate::Random;
use crate::generate::glyphs::Area;
use crate::glyphs::Bitmap;
use crate::glyphs::glyph::Tally;

/// How a drawing lies on the image, so that one drawing serves every direction.
#[derive(Clone, Copy)]
pub(super) struct Orientation {
    /// The drawing's top and bottom are swapped.
    is_flipped: bool,
    /// Then its rows become the image's columns.
    is_transposed: bool,
}

impl Orientation {
    pub const UPRIGHT: Self = Self { is_flipped: false, is_transposed: false };
    pub const FLIPPED: Self = Self { is_flipped: true, is_transposed: false };
    pub const TRANSPOSED: Self = Self { is_flipped: false, is_transposed: true };
    pub const FLIPS: [Self; 2] = [Self::UPRIGHT, Self::FLIPPED];
    /// For a drawing that looks the same upside down.
    pub const BOTH: [Self; 2] = [Self::UPRIGHT, Self::TRANSPOSED];
    /// The drawing's top at each of the four borders.
    pub const ALL: [Self; 4] = [
        Self::UPRIGHT,
        Self::FLIPPED,
        Self::TRANSPOSED,
        Self { is_flipped: true, is_transposed: true },
    ];

    /// The height and width that a drawing has on an image of this many pixels.
    pub fn room(self, (height, width): (usize, usize)) -> (usize, usize) {
        if self.is_transposed { (width, height) } else { (height, width) }
    }
}

/// A black box with rows and columns of holes in it, between walls of one pixel.
#[derive(Clone, Copy)]
pub(super) struct Stamp {
    pub height: usize,
    pub width: usize,
    /// Rows and columns of holes.
    holes: (usize, usize),
    /// A gap in the top wall makes the first hole a bay.
    is_open: bool,
}

impl Stamp {
    /// The smallest glyph.
    pub const BAR: Self = Self::solid(1, 2);
    /// The glyph with each number of holes that packs most tightly.
    pub const SMALLEST: [Self; 6] = [
        Self::BAR,
        Self::ladder(1),
        Self::ladder(2),
        Self::ladder(3),
        Self { height: 5, width: 5, holes: (2, 2), is_open: false },
        Self::ladder(5),
    ];

    pub const fn solid(height: usize, width: usize) -> Self {
        Self { height, width, holes: (0, 0), is_open: false }
    }

    /// Three pixels high, with its holes in a row.
    pub const fn ladder(holes: usize) -> Self {
        Self { height: 3, width: 2 * holes + 1, holes: (1, holes), is_open: false }
    }

    pub const fn opened(self) -> Self {
        Self { is_open: true, ..self }
    }

    pub fn size(self) -> (usize, usize) {
        (self.height, self.width)
    }

    /// The same with larger holes.
    pub fn stretched(self, (height, width): (usize, usize)) -> Self {
        Self { height, width, ..self }
    }

    pub fn transposed(self) -> Self {
        Self { height: self.width, width: self.height, holes: (self.holes.1, self.holes.0), ..self }
    }
}

pub(super) struct Canvas<'a> {
    pub random: &'a mut Random,
    pub bitmap: &'a mut Bitmap,
    pub tally: &'a mut Tally,
    pub orientation: Orientation,
}

impl Canvas<'_> {
    /// The height and width, in pixels, as the drawing sees them.
    pub fn size(&self) -> (usize, usize) {
        self.orientation.room((self.bitmap.height(), self.bitmap.width()))
    }

    pub fn whole(&self) -> Area {
        let (height, width) = self.size();
        Area { top: 0, left: 0, height, width }
    }

    /// Counts a glyph that has been painted.
    pub fn count(&mut self, holes: usize) {
        self.tally.add(holes as u64);
    }

    /// Colours a box, given by its top left pixel and its size.
    pub fn paint(&mut self, (top, left): (usize, usize), size: (usize, usize), black: bool) {
        let top = if self.orientation.is_flipped { self.size().0 - top - size.0 } else { top };
        let ((top, left), (height, width)) =
            (self.orientation.room((top, left)), self.orientation.room(size));
        (top..top + height).for_each(|row| self.bitmap.fill(row, left..left + width, black));
    }

    /// Paints and counts a glyph.
    pub fn stamp(&mut self, top_left: (usize, usize), stamp: Stamp) {
        self.paint_stamp(top_left, stamp);
        self.count(stamp.holes.0 * stamp.holes.1 - usize::from(stamp.is_open));
    }

    pub fn paint_stamp(&mut self, (top, left): (usize, usize), stamp: Stamp) {
        let Stamp { height, width, holes: (rows, cols), is_open } = stamp;
        self.paint((top, left), (height, width), true);
        // The start and length of one of `parts` holes along a side.
        let cut = |side: usize, index: usize, parts: usize| {
            let [wall, next] = [index, index + 1].map(|wall| (side - 1) * wall / parts);
            (wall + 1, next - wall - 1)
        };
        for hole in 0..rows * cols {
            let (down, across) = (cut(height, hole / cols, rows), cut(width, hole % cols, cols));
            self.paint((top + down.0, left + across.0), (down.1, across.1), false);
        }
        if is_open {
            self.paint((top, left + 1), (1, 1), false);
        }
    }

    /// Fills `area` with as many stamps as fit in rows: some upright, and the rest transposed.
    pub fn pack(&mut self, area: Area, stamp: Stamp) {
        // With its white margin below and to the right, a stamp is a tile.
        let (height, width) = (area.height + 1, area.width + 1);
        let (tall, wide) = (stamp.height + 1, stamp.width + 1);
        let total = |rows| rows * (width / wide) + (height - rows * tall) / wide * (width / tall);
        let split = tall * (0..=height / tall).max_by_key(|&rows| total(rows)).unwrap_or(0);
        for (rows, stamp) in [(0..split, stamp), (split..height, stamp.transposed())] {
            let (tall, wide) = (stamp.height + 1, stamp.width + 1);
            for row in 0..rows.len() / tall {
                for col in 0..width / wide {
                    self.stamp((area.top + rows.start + row * tall, area.left + col * wide), stamp);
                }
            }
        }
    }
}
