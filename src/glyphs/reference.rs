//! A plain solver that shares no logic with the fast one. It checks it, and vets generated shapes.

use super::{Bitmap, Bounds, Glyph};

type Pixel = (usize, usize);

const SIDES: [(isize, isize); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];
const SIDES_AND_CORNERS: [(isize, isize); 8] =
    [(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)];

/// Floods each shape pixel by pixel, and counts the regions that it cuts off from the outside.
/// The order is that of [`Solver::find_glyphs`](crate::Solver::find_glyphs).
pub fn glyphs(bitmap: &Bitmap) -> Vec<Glyph> {
    let is_black = |row| (0..bitmap.width()).map(|col| bitmap.get(row, col)).collect();
    let shapes = regions((0..bitmap.height()).map(is_black).collect(), &SIDES);
    let mut glyphs = Vec::from_iter(shapes.iter().map(|shape| measure(shape)));
    glyphs.sort();
    glyphs
}

fn measure(shape: &[Pixel]) -> Glyph {
    let extent = |(least, most): (usize, usize), value: usize| (least.min(value), most.max(value));
    let (top, bottom) = shape.iter().map(|pixel| pixel.0).fold((usize::MAX, 0), extent);
    let (left, right) = shape.iter().map(|pixel| pixel.1).fold((usize::MAX, 0), extent);
    // Everything but this shape, with a margin that makes the outside one region.
    let mut others = vec![vec![true; right - left + 3]; bottom - top + 3];
    for (row, col) in shape {
        others[row - top + 1][col - left + 1] = false;
    }
    let bounds =
        Bounds { top: top as u32, left: left as u32, bottom: bottom as u32, right: right as u32 };
    Glyph { bounds, holes: regions(others, &SIDES_AND_CORNERS).len() as u64 - 1 }
}

/// The connected regions of the pixels that are set.
fn regions(mut unvisited: Vec<Vec<bool>>, moves: &[(isize, isize)]) -> Vec<Vec<Pixel>> {
    let (height, width) = (unvisited.len(), unvisited.first().map_or(0, Vec::len));
    let mut visit =
        |(row, col): Pixel| row < height && col < width && std::mem::take(&mut unvisited[row][col]);
    let mut regions = Vec::new();
    for seed in (0..height).flat_map(|row| (0..width).map(move |col| (row, col))) {
        if !visit(seed) {
            continue;
        }
        let (mut region, mut next) = (vec![seed], 0);
        while let Some(&(row, col)) = region.get(next) {
            let neighbours = moves.iter().map(|&(down, right)| {
                (row.wrapping_add_signed(down), col.wrapping_add_signed(right))
            });
            region.extend(neighbours.filter(|&pixel| visit(pixel)));
            next += 1;
        }
        regions.push(region);
    }
    regions
}
