//! Shapes that keep the judge rules by the way they are built.

use super::oval::Oval;
use super::{Area, ImageBuilder};
use crate::generate::Random;
use crate::glyphs::Bitmap;

#[derive(Clone, Copy)]
pub(crate) enum Shape {
    /// A blob with oval holes.
    Rounded,
    /// A box with holes that leave one-pixel walls.
    Boxy,
    /// A rounded shape, worn at random.
    Ragged,
    /// A box with notches cut from one side.
    Comb,
    Maze,
    Spiral,
    /// The hieroglyph itself, where there is room.
    Drawn,
}

impl Shape {
    /// Draws one glyph with at most `holes` holes, and returns how many it has.
    pub(super) fn draw(
        self,
        random: &mut Random,
        image: &mut ImageBuilder,
        area: Area,
        holes: usize,
    ) -> usize {
        let ImageBuilder { bitmap, maze, sketcher, .. } = image;
        match self {
            Self::Rounded => perforated(random, bitmap, area, holes, true),
            Self::Boxy => perforated(random, bitmap, area, holes, false),
            Self::Ragged => {
                let holes = perforated(random, bitmap, area, holes, true);
                wear(random, bitmap, area);
                holes
            }
            Self::Comb => comb(random, bitmap, area),
            Self::Maze | Self::Spiral if area.height.max(area.width) < 3 => {
                perforated(random, bitmap, area, 0, false)
            }
            Self::Maze => maze.draw(random, bitmap, area, holes, false),
            Self::Spiral => maze.draw(random, bitmap, area, holes, true),
            Self::Drawn if sketcher.draw(random, bitmap, area, holes) => holes,
            Self::Drawn => perforated(random, bitmap, area, holes, false),
        }
    }
}

fn perforated(
    random: &mut Random,
    bitmap: &mut Bitmap,
    area: Area,
    holes: usize,
    is_round: bool,
) -> usize {
    let body = Oval::new(random, area, is_round);
    body.paint(bitmap, true);

    // Holes take cells of a grid in the core: a box with black all round it. Each cell ends in a wall.
    let margin = body.radii.0 * 3 / 10;
    let (down, across) = (margin + 1, body.indent(margin) + 1);
    let (height, width) =
        ((area.height + 1).saturating_sub(2 * down), (area.width + 1).saturating_sub(2 * across));
    let holes = holes.min(height / 2 * (width / 2));
    if holes == 0 {
        return 0;
    }
    let cols = random.within(holes.div_ceil(height / 2)..=holes.min(width / 2));
    let rows = holes.div_ceil(cols);
    for hole in 0..holes {
        let cut = |side: usize, index: usize, parts: usize| {
            (side * index / parts, side * (index + 1) / parts - side * index / parts - 1)
        };
        let ((top, height), (left, width)) =
            (cut(height, hole / cols, rows), cut(width, hole % cols, cols));
        let cell =
            Area { top: area.top + down + top, left: area.left + across + left, height, width };
        let cell = if is_round { cell.shrink(random) } else { cell };
        Oval::new(random, cell, is_round).paint(bitmap, false);
    }
    holes
}

/// Flips pixels whose ring of neighbours is one black arc and one white arc, each with a side
/// neighbour in it. That changes no count of shapes or holes, and makes no corner contact.
fn wear(random: &mut Random, bitmap: &mut Bitmap, area: Area) {
    const RING: [(isize, isize); 8] =
        [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)];
    const SIDES: u8 = 0b0101_0101;
    let pixels = || {
        (0..area.height)
            .flat_map(|row| (0..area.width).map(move |col| (area.top + row, area.left + col)))
    };
    let mut ink = pixels().filter(|&(row, col)| bitmap.get(row, col)).count();
    for _ in 0..4 * area.height * area.width {
        let (row, col) =
            (area.top + random.below(area.height), area.left + random.below(area.width));
        let is_black = |(down, right)| {
            bitmap.get(row.wrapping_add_signed(down), col.wrapping_add_signed(right))
        };
        let ring =
            RING.into_iter().rev().fold(0u8, |ring, step| ring << 1 | u8::from(is_black(step)));
        let was_black = is_black((0, 0));
        let is_safe = (ring ^ ring.rotate_left(1)).count_ones() == 2
            && ring & SIDES != 0
            && !ring & SIDES != 0;
        if is_safe && (ink > 2 || !was_black) {
            bitmap.set(row, col, !was_black);
            ink = if was_black { ink - 1 } else { ink + 1 };
        }
    }
}

fn comb(random: &mut Random, bitmap: &mut Bitmap, area: Area) -> usize {
    Oval { area, radii: (0, 0) }.paint(bitmap, true);
    let (is_upright, from_far_side) = (random.coin(), random.coin());
    let (along, deep) =
        if is_upright { (area.width, area.height) } else { (area.height, area.width) };
    for slot in (1..along - 1).step_by(2) {
        for depth in 0..random.below(deep) {
            let depth = if from_far_side { deep - 1 - depth } else { depth };
            let (row, col) = if is_upright { (depth, slot) } else { (slot, depth) };
            bitmap.set(area.top + row, area.left + col, false);
        }
    }
    0
}
