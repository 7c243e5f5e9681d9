//! What to show of a case, scaled down to the room there is.

use std::ops::Range;

use crate::text::Count;

pub(super) type Rgb = [u8; 3];

/// Distinct on white and on black.
const PALETTE: [Rgb; 8] = [
    [0x1f, 0x77, 0xd4],
    [0xe8, 0x71, 0x0a],
    [0x1e, 0x9e, 0x55],
    [0xd6, 0x33, 0x4b],
    [0x8e, 0x5c, 0xd6],
    [0x0f, 0xa3, 0xb1],
    [0xd1, 0x4f, 0xaa],
    [0xa8, 0x8a, 0x00],
];
const MOST_LEGEND_LINES: usize = 24;
const MOST_MARKS: usize = 500;

/// The most cells that fit, down and across.
#[derive(Clone, Copy)]
pub(crate) struct Room {
    pub letters: (usize, usize),
    pub pixels: (usize, usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ink {
    /// One of the colours, which repeat.
    Solid(usize),
    /// A pale shade of it.
    Pale(usize),
}

impl Ink {
    pub(super) fn rgb(self) -> Rgb {
        match self {
            Self::Solid(colour) => PALETTE[colour % PALETTE.len()],
            Self::Pale(colour) => {
                PALETTE[colour % PALETTE.len()].map(|channel| 255 - (255 - channel) / 4)
            }
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Cell {
    pub ink: Option<Ink>,
    /// The letter of a lettered picture; otherwise what stands for the ink in plain text.
    pub symbol: u8,
}

/// Cells are `(row, column)` after scaling.
pub(super) enum Mark {
    Arrow { from: (usize, usize), to: (usize, usize), colour: usize },
    Label { at: (usize, usize), letter: char, colour: usize },
}

#[derive(Default)]
pub(crate) struct Picture {
    pub title: String,
    /// Whether cells are letters, which they are only at full scale.
    pub(super) is_lettered: bool,
    /// How many of the case's cells make one side of the picture's.
    scale: usize,
    pub(super) cols: usize,
    pub(super) cells: Vec<Cell>,
    pub(super) marks: Vec<Mark>,
    legend: Vec<(Option<Ink>, String)>,
    unlisted: u64,
}

impl Picture {
    pub fn pixels(title: String, (rows, cols): (usize, usize), room: Room) -> Self {
        let scale = rows.div_ceil(room.pixels.0).max(cols.div_ceil(room.pixels.1));
        let title = if scale > 1 { format!("{title}, at 1:{scale}") } else { title };
        let (rows, cols) = (rows.div_ceil(scale), cols.div_ceil(scale));
        let cells = vec![Cell { ink: None, symbol: b'.' }; rows * cols];
        Self { title, scale, cols, cells, ..Self::default() }
    }

    /// Shows the letters if they fit, and otherwise only what is painted on them.
    pub fn letters(title: String, letters: &[u8], cols: usize, room: Room) -> Self {
        let size = (letters.len() / cols, cols);
        if size.0 > room.letters.0 || size.1 > room.letters.1 {
            return Self::pixels(title, size, room);
        }
        let cells = letters.iter().map(|&symbol| Cell { ink: None, symbol }).collect();
        Self { title, is_lettered: true, scale: 1, cols, cells, ..Self::default() }
    }

    /// Solid ink covers every cell it touches, so thin lines survive scaling. Pale ink must cover a
    /// cell's first pixel.
    pub fn paint(&mut self, row: usize, cols: Range<usize>, ink: Ink, symbol: u8) {
        let first = match ink {
            Ink::Solid(_) => cols.start / self.scale,
            Ink::Pale(_) if row.is_multiple_of(self.scale) => cols.start.div_ceil(self.scale),
            Ink::Pale(_) => return,
        };
        let cells = &mut self.cells[row / self.scale * self.cols..];
        for cell in &mut cells[first..cols.end.div_ceil(self.scale)] {
            cell.ink = Some(ink);
            cell.symbol = if self.is_lettered { cell.symbol } else { symbol };
        }
    }

    pub fn arrow(&mut self, from: (usize, usize), to: (usize, usize), colour: usize) {
        if self.is_lettered && self.marks.len() < MOST_MARKS {
            self.marks.push(Mark::Arrow { from, to, colour });
        }
    }

    /// Letters something of this `size` in the case's cells, unless the label would bury it.
    pub fn label(&mut self, (row, col): (usize, usize), size: usize, letter: char, colour: usize) {
        if (self.scale == 1 || size / self.scale >= 24) && self.marks.len() < MOST_MARKS {
            let at = (row / self.scale, col / self.scale);
            self.marks.push(Mark::Label { at, letter, colour });
        }
    }

    pub fn explain(&mut self, colour: usize, text: impl FnOnce() -> String) {
        if self.legend.len() < MOST_LEGEND_LINES {
            self.legend.push((Some(Ink::Solid(colour)), text()));
        } else {
            self.unlisted += 1;
        }
    }

    pub(super) fn legend(&self) -> impl Iterator<Item = (Option<Ink>, String)> {
        let more =
            (self.unlisted > 0).then(|| (None, format!("and {} more", Count(self.unlisted))));
        self.legend.iter().cloned().chain(more)
    }
}
