//! The grid on which an extreme case is drawn.
//!
//! Letters are named by number. The grid starts as letter 0, so a word in other letters occurs only
//! where it is put. Which letter has which number, and their case, is left to chance.

use crate::generate::Random;
use crate::generate::extreme::{Size, pairs};
use crate::generate::words::puzzle::{CASE_BIT, Cell, Path, Puzzle, Spelling};
use crate::words::Direction;

pub(super) struct Board<'a> {
    pub puzzle: &'a mut Puzzle,
    random: &'a mut Random,
    alphabet: usize,
    letters: [u8; 26],
    is_mixed_case: bool,
}

impl<'a> Board<'a> {
    pub fn new(puzzle: &'a mut Puzzle, random: &'a mut Random, alphabet: usize) -> Self {
        let (case, is_mixed_case) = (if random.coin() { b'a' } else { b'A' }, random.coin());
        let mut letters = in_order(case, alphabet);
        for last in 1..alphabet {
            letters.swap(last, random.below(last + 1));
        }
        (alphabet..26).for_each(|number| letters[number] = letters[number % alphabet]);
        puzzle.spelling = Spelling::Mixed;
        puzzle.fill(letters[0]);
        Self { puzzle, random, alphabet, letters, is_mixed_case }
    }

    /// Leaves nothing to chance: letter 0 is `first`, which is `a` or `A`, and the rest follow it.
    pub fn use_plain_letters(&mut self, first: u8, spelling: Spelling) {
        (self.letters, self.is_mixed_case) = (in_order(first, self.alphabet), false);
        self.puzzle.spelling = spelling;
        self.fill(0);
    }

    pub fn size(&self) -> Size {
        self.puzzle.size
    }

    /// The corners, the middles of the borders, and the centre.
    pub fn landmarks(&self) -> impl Iterator<Item = Cell> + use<> {
        let (rows, cols) = self.size();
        pairs([0, rows / 2, rows - 1], [0, cols / 2, cols - 1])
    }

    pub fn fill(&mut self, letter: usize) {
        self.puzzle.fill(self.letters[letter]);
    }

    pub fn fill_at_random(&mut self) {
        self.puzzle.cells.fill_with(|| self.letters[self.random.below(26)]);
    }

    pub fn set(&mut self, cell: Cell, letter: usize) {
        self.puzzle.set(cell, self.letters[letter]);
    }

    /// Gives each step of `path` the letter that `word` names.
    pub fn paint(&mut self, path: Path, word: impl Fn(usize) -> usize) {
        path.cells().enumerate().for_each(|(step, cell)| self.set(cell, word(step)));
    }

    /// Makes a word of whatever lies on `path` in the end.
    pub fn ask(&mut self, path: Path) {
        self.puzzle.paths.push(path);
    }

    /// Puts the letters of [`sought`] on cells that need not lie in a line, unless one is taken.
    /// A letter without a cell is left out.
    pub fn decoy(&mut self, route: impl Iterator<Item = Option<Cell>> + Clone) {
        if route.clone().flatten().all(|cell| self.is_free(cell)) {
            for (step, cell) in route.enumerate() {
                cell.inspect(|&cell| self.set(cell, sought(step)));
            }
        }
    }

    /// Puts the word [`sought`] as late in the grid as there is room, behind the decoys, and asks it.
    pub fn plant_last(&mut self, length: usize) {
        let size = self.size();
        let cells = pairs((0..size.0).rev(), (0..size.1).rev());
        let mut paths = pairs(cells, [Direction::Left, Direction::Up])
            .filter_map(|(start, direction)| Path::at(size, start, direction, length))
            .peekable();
        let last = *paths.peek().expect("the word fits along the longer side");
        let path = paths.find(|path| path.cells().all(|cell| self.is_free(cell))).unwrap_or(last);
        self.paint(path, sought);
        self.ask(path);
    }

    fn is_free(&self, cell: Cell) -> bool {
        self.puzzle.get(cell) == self.letters[0]
    }

    pub fn finish(self) {
        if self.is_mixed_case {
            for cells in self.puzzle.cells.chunks_mut(8) {
                let flips = self.random.bits().to_le_bytes();
                cells.iter_mut().zip(flips).for_each(|(cell, flip)| *cell ^= flip & CASE_BIT);
            }
        }
    }
}

/// The letter at each step of a word that has no letter 0, and repeats as late as it can.
pub(super) fn sought(step: usize) -> usize {
    1 + step % 25
}

fn in_order(first: u8, alphabet: usize) -> [u8; 26] {
    std::array::from_fn(|number| first + (number % alphabet) as u8)
}
