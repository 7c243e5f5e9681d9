//! Makes word cases. Words are read off the finished grid, so each of them occurs.

mod audit;
pub(super) mod extreme;
mod puzzle;

use super::recipe::{Dimensions, Interval, require_within};
use super::{Overrides, Random};
use crate::words::{Direction, MAX_WORDS};
pub(super) use audit::Audit;
pub(super) use puzzle::Puzzle;
use puzzle::{Path, Spelling, starts};

#[derive(Clone)]
pub(crate) struct Recipe {
    pub rows: Interval,
    pub cols: Interval,
    pub alphabet: usize,
    pub mixed_case: bool,
    pub words: Interval,
    pub length: Interval,
    pub pick: Pick,
}

/// Where words come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pick {
    Anywhere,
    /// In this direction where the word fits that way.
    Toward(Direction),
    /// From the last row or the last column.
    FromFarSide,
    /// Copied to a second place.
    Twice,
    Palindrome,
    /// `aa..ab`, in a grid of `a` with one `b`.
    NearMiss,
}

impl Recipe {
    pub fn with(&self, overrides: &Overrides) -> Result<Self, String> {
        let Overrides { rows, cols, words, word_length, alphabet } = overrides.clone();
        require_within("words", &words, 0..=MAX_WORDS)?;
        require_within("the alphabet", &alphabet.map(|letters| letters..=letters), 1..=26)?;
        if self.pick == Pick::NearMiss && alphabet.is_some() {
            return Err("near misses are made of `a` and `b`, so the alphabet cannot be set".into());
        }
        let (rows, cols) = (rows.unwrap_or(self.rows.clone()), cols.unwrap_or(self.cols.clone()));
        let (height, width) = (*rows.end(), *cols.end());
        let side = height.max(width);
        if let Some(longest) = word_length.as_ref().map(Interval::end).filter(|&&it| it > side) {
            return Err(format!(
                "a word of {longest} letters does not fit in a {height}x{width} grid"
            ));
        }
        require_within("word lengths", &word_length, 1..=side)?;
        let length =
            word_length.unwrap_or(side.min(*self.length.start())..=side.min(*self.length.end()));
        let (words, alphabet) =
            (words.unwrap_or(self.words.clone()), alphabet.unwrap_or(self.alphabet));
        let recipe = Self { rows, cols, words, length, alphabet, ..*self };
        recipe.largest().require_solvable().map(|()| recipe)
    }

    pub(super) fn largest(&self) -> Dimensions {
        let size = (*self.rows.end(), *self.cols.end());
        Dimensions { size, words: *self.words.end(), length: *self.length.end() }
    }

    /// The first things that a case takes from `random`: its size, its number of words, and so the
    /// lengths that fit.
    #[inline]
    fn outline(&self, random: &mut Random) -> ((usize, usize), usize, Interval) {
        let (mut rows, mut cols) =
            (random.within(self.rows.clone()), random.within(self.cols.clone()));
        let shortest = *self.length.start();
        if rows.max(cols) < shortest {
            *(if self.cols.contains(&shortest) { &mut cols } else { &mut rows }) = shortest;
        }
        let lengths = shortest..=rows.max(cols).min(*self.length.end());
        ((rows, cols), random.within(self.words.clone()), lengths)
    }

    pub(super) fn estimate(&self, random: &mut Random) -> Dimensions {
        let (size, words, lengths) = self.outline(random);
        // A mean length that ends in a half is rounded up as often as down.
        let length = (lengths.start() + lengths.end() + random.below(2)) / 2;
        Dimensions { size, words, length }
    }

    pub fn make(&self, random: &mut Random, puzzle: &mut Puzzle) {
        let ((rows, cols), words, lengths) = self.outline(random);
        puzzle.size = (rows, cols);
        puzzle.paths.clear();
        for _ in 0..words {
            let length = random.within(lengths.clone());
            puzzle.paths.push(self.path(random, (rows, cols), length));
        }
        puzzle.spelling = if self.mixed_case { Spelling::Mixed } else { Spelling::Same };
        if self.pick == Pick::NearMiss {
            return near_misses(puzzle);
        }

        self.letters(random, puzzle);
        for index in 0..puzzle.paths.len() {
            let path = puzzle.paths[index];
            let copy = match self.pick {
                Pick::Twice => self.path(random, (rows, cols), path.length),
                Pick::Palindrome => path.reversed(),
                _ => break,
            };
            path.cells().zip(copy.cells()).for_each(|(from, to)| puzzle.set(to, puzzle.get(from)));
        }
    }

    /// Sixteen random bits make a cell: the lowest its case, and all of them its letter.
    fn letters(&self, random: &mut Random, puzzle: &mut Puzzle) {
        let (alphabet, case) = (self.alphabet as u16, u16::from(self.mixed_case));
        let count = puzzle.size.0 * puzzle.size.1;
        puzzle.resize(count.next_multiple_of(64), 0);
        for cells in puzzle.cells.as_chunks_mut::<64>().0 {
            let mut bytes = [0; 128];
            bytes.as_chunks_mut().0.fill_with(|| random.bits().to_le_bytes());
            for (cell, bits) in cells.iter_mut().zip(bytes.as_chunks().0) {
                let bits = u16::from_le_bytes(*bits);
                let letter = ((u32::from(bits) * u32::from(alphabet)) >> 16) as u16;
                *cell = ((u16::from(b'a') + letter) ^ ((bits & case) << 5)) as u8;
            }
        }
        puzzle.cells.truncate(count);
    }

    fn path(&self, random: &mut Random, size: (usize, usize), length: usize) -> Path {
        let mut direction = match self.pick {
            Pick::Toward(direction) => direction,
            _ => Direction::ALL[random.below(8)],
        };
        loop {
            if let Some([rows, cols]) = starts(size, direction, length) {
                let (row, col) = (random.within(rows.clone()), random.within(cols.clone()));
                let start = match self.pick {
                    Pick::FromFarSide if random.coin() => (*rows.end(), col),
                    Pick::FromFarSide => (row, *cols.end()),
                    _ => (row, col),
                };
                return Path { start, direction, length };
            }
            direction = Direction::ALL[random.below(8)];
        }
    }
}

/// The `b` ends the longest path, so the shorter words end there too.
fn near_misses(puzzle: &mut Puzzle) {
    puzzle.fill(b'a');
    if let Some(&longest) = puzzle.paths.iter().max_by_key(|path| path.length) {
        puzzle.set(longest.reversed().start, b'b');
        puzzle.paths.iter_mut().for_each(|path| *path = longest.suffix(path.length));
    }
}
