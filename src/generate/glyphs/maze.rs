//! Mazes and spirals. Every second pixel of every second row is a post. A depth-first walk joins
//! the posts into a tree of walls, and each further wall then closes one hole.

use super::Area;
use crate::generate::Random;
use crate::glyphs::Bitmap;

/// Right, down, left and up are the ways 0 to 3. This is the first way from `[first]` on, clockwise,
/// of those whose bits are set in `[open]`.
const NEXT_WAY: [[u8; 16]; 4] = {
    let (mut table, mut index) = ([[0; 16]; 4], 0);
    while index < 64 {
        let (first, open) = (index / 16, index % 16);
        table[first][open] = ((first as u32 + ((open * 17) >> first).trailing_zeros()) % 4) as u8;
        index += 1;
    }
    table
};

#[derive(Default)]
pub(super) struct Maze {
    /// 1 for each post that the walk has yet to reach, with a margin of zeros.
    is_open: Vec<u8>,
    /// The walk so far: each post's index above, and its bit in the bitmap.
    stack: Vec<(usize, usize)>,
}

impl Maze {
    /// Draws a glyph with at most `holes` holes, and returns how many it has. A walk that turns only
    /// when it must gives a spiral.
    pub fn draw(
        &mut self,
        random: &mut Random,
        bitmap: &mut Bitmap,
        area: Area,
        holes: usize,
        is_spiral: bool,
    ) -> usize {
        let (rows, cols) = (area.height.div_ceil(2), area.width.div_ceil(2));
        self.is_open.clear();
        self.is_open.resize((rows + 2) * (cols + 1), 0);
        self.is_open.chunks_mut(cols + 1).skip(1).take(rows).for_each(|row| row[..cols].fill(1));
        self.walk(random, bitmap, area, cols + 1, is_spiral);

        let (holes, mut closed) = (holes.min((rows - 1) * (cols - 1)), 0);
        while closed < holes {
            let (row, col, down) = (random.below(rows), random.below(cols), random.below(2));
            let wall = (area.top + 2 * row + down, area.left + 2 * col + 1 - down);
            if row + down < rows && col + 1 - down < cols && !bitmap.get(wall.0, wall.1) {
                bitmap.set(wall.0, wall.1, true);
                closed += 1;
            }
        }
        holes
    }

    /// `stride` is the distance between the rows of `is_open`.
    fn walk(
        &mut self,
        random: &mut Random,
        bitmap: &mut Bitmap,
        area: Area,
        stride: usize,
        is_spiral: bool,
    ) {
        let steps = |stride: usize| [1, stride, usize::MAX, stride.wrapping_neg()];
        let (post_steps, bit_steps) = (steps(stride), steps(64 * bitmap.stride()));
        let (mut post, mut bit) = (stride, 64 * bitmap.row_start(area.top) + area.left);
        let (words, is_open) = (bitmap.words_mut(), &mut self.is_open[..]);
        let mut paint = |bit: usize| words[bit / 64] |= 1 << (bit % 64);
        // Finding the next post is the longest chain of steps, and this saves it one look-up.
        let next_post = NEXT_WAY.map(|ways| ways.map(|way| post_steps[usize::from(way % 4)]));
        let mut way = 0;
        paint(bit);
        is_open[post] = 0;
        loop {
            let first = if is_spiral { way } else { random.below(4) };
            let open = |way: usize| is_open[post.wrapping_add(post_steps[way])] << way;
            let open = usize::from(open(0) | open(1) | open(2) | open(3)) % 16;
            if open == 0 {
                let Some(previous) = self.stack.pop() else { return };
                (post, bit) = previous;
                continue;
            }
            self.stack.push((post, bit));
            way = usize::from(NEXT_WAY[first % 4][open] % 4);
            post = post.wrapping_add(next_post[first % 4][open]);
            is_open[post] = 0;
            for _ in 0..2 {
                bit = bit.wrapping_add(bit_steps[way]);
                paint(bit);
            }
        }
    }
}
