//! An image while it is being made, with the memory that its shapes use again and again.

use super::Area;
use super::drawings::Sketcher;
use super::maze::Maze;
use crate::glyphs::glyph::Tally;
use crate::glyphs::{Bitmap, format};

#[derive(Default)]
pub(crate) struct ImageBuilder {
    pub(super) bitmap: Bitmap,
    /// The glyphs that have been drawn.
    pub tally: Tally,
    pub(super) areas: Vec<Area>,
    pub(super) maze: Maze,
    pub sketcher: Sketcher,
}

impl ImageBuilder {
    /// Starts a white image of this many rows and hex digits.
    pub(super) fn start(&mut self, (rows, cols): (usize, usize)) {
        whiten(&mut self.bitmap, rows, 4 * cols);
        self.tally = Tally::default();
    }

    pub fn write(&self, text: &mut Vec<u8>) {
        format::write(&self.bitmap, text);
    }
}

/// Makes `bitmap` white and of a new size, in the memory that it has.
pub(super) fn whiten(bitmap: &mut Bitmap, height: usize, width: usize) {
    bitmap.reshape(height, width);
    let end = bitmap.row_start(height + 1);
    bitmap.words_mut()[..end].fill(0);
}
