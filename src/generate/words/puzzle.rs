//! A word case while it is being made. Its words are paths in its grid, so each of them occurs.

use std::ops::RangeInclusive;

use crate::generate::Random;
use crate::os::reserve;
use crate::words::{Direction, format, reference};

/// A row and a column, counted from 0.
pub(super) type Cell = (usize, usize);

/// The bit in which a capital letter differs from a small one.
pub(super) const CASE_BIT: u8 = 0x20;

#[derive(Clone, Copy)]
pub(super) struct Path {
    pub start: Cell,
    pub direction: Direction,
    pub length: usize,
}

impl Path {
    /// The path that fits in a grid of this size and starts nearest to `cell`.
    pub fn near(size: (usize, usize), cell: Cell, way: Direction, length: usize) -> Option<Self> {
        let [rows, cols] = starts(size, way, length)?;
        let start =
            (cell.0.clamp(*rows.start(), *rows.end()), cell.1.clamp(*cols.start(), *cols.end()));
        Some(Self { start, direction: way, length })
    }

    /// The path from `start`, if it fits in a grid of this size.
    pub fn at(size: (usize, usize), start: Cell, way: Direction, length: usize) -> Option<Self> {
        Self::near(size, start, way, length).filter(|path| path.start == start)
    }

    /// [`Self::near`] to the right and then downwards, where there is room.
    pub fn straight(size: (usize, usize), cell: Cell, length: usize) -> impl Iterator<Item = Self> {
        let ways = [Direction::Right, Direction::Down];
        ways.into_iter().filter_map(move |way| Self::near(size, cell, way, length))
    }

    pub fn reversed(self) -> Self {
        let start = self.direction.walk(self.start, self.length - 1);
        Self { start, direction: self.direction.opposite(), ..self }
    }

    /// Its last `length` cells.
    pub fn suffix(self, length: usize) -> Self {
        Self { start: self.direction.walk(self.start, self.length - length), length, ..self }
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        (0..self.length).map(move |steps| self.direction.walk(self.start, steps))
    }
}

/// The rows and the columns in which a word may start, if it fits in a grid of this size.
#[inline]
pub(super) fn starts(
    (rows, cols): (usize, usize),
    direction: Direction,
    length: usize,
) -> Option<[RangeInclusive<usize>; 2]> {
    let along = |side: usize, step: isize| {
        let (before, after) = (usize::from(step < 0), usize::from(step > 0));
        let (first, end) = (before * (length - 1), side.saturating_sub(after * (length - 1)));
        (first < end).then(|| first..=end - 1)
    };
    let (down, right) = direction.step();
    Some([along(rows, down)?, along(cols, right)?])
}

/// The case of a word's letters, compared with those in the grid.
#[derive(Clone, Copy, Default)]
pub(super) enum Spelling {
    #[default]
    Same,
    Opposite,
    Mixed,
}

#[derive(Default)]
pub(crate) struct Puzzle {
    pub(super) size: (usize, usize),
    /// Row after row, with nothing between them.
    pub(super) cells: Vec<u8>,
    pub(super) paths: Vec<Path>,
    pub(super) spelling: Spelling,
    /// Where the first row and the first word were last written.
    pub(super) grid_at: usize,
    pub(super) words_at: usize,
}

impl Puzzle {
    /// Makes every cell `letter`.
    pub(super) fn fill(&mut self, letter: u8) {
        self.cells.clear();
        self.resize(self.size.0 * self.size.1, letter);
    }

    #[inline]
    pub(super) fn resize(&mut self, cells: usize, letter: u8) {
        reserve(&mut self.cells, cells);
        self.cells.resize(cells, letter);
    }

    pub(super) fn get(&self, (row, col): Cell) -> u8 {
        self.cells[row * self.size.1 + col]
    }

    pub(super) fn set(&mut self, (row, col): Cell, letter: u8) {
        self.cells[row * self.size.1 + col] = letter;
    }

    #[inline]
    fn read(&self, path: Path) -> impl Iterator<Item = u8> {
        let (cols, (row, col)) = (self.size.1, path.start);
        let (start, stride) = (row * cols + col, path.direction.offset(cols));
        let cells = &self.cells[..];
        (0..path.length as isize).map(move |step| cells[start.wrapping_add_signed(step * stride)])
    }

    /// Writes the case as a judge would, with the blank line before it.
    pub fn write(&mut self, random: &mut Random, text: &mut Vec<u8>) {
        self.grid_at = format::write_grid(text, &self.cells, self.size.1, self.paths.len());
        self.words_at = text.len();
        for &path in &self.paths {
            let mut flips = match self.spelling {
                Spelling::Same => 0,
                Spelling::Opposite => u64::MAX,
                Spelling::Mixed => random.bits(),
            };
            text.extend(self.read(path).map(move |letter| {
                let flip = (flips & 1) as u8 * CASE_BIT;
                flips = flips.rotate_right(1);
                letter ^ flip
            }));
            text.push(b'\n');
        }
    }

    /// Writes the reference solver's answer. A word can also occur by chance before its path.
    pub fn write_answer(&self, out: &mut Vec<u8>) {
        let words = Vec::from_iter(self.paths.iter().map(|&path| self.read(path).collect()));
        reference::write_answer(&Vec::from_iter(self.cells.chunks(self.size.1)), &words, out);
    }
}
