//! Ways to simplify a word case. Where cells change or go, the words that lay on them follow.

use std::ops::Range;

use super::WordCase;
use crate::Solver;
use crate::judge::problems::{Edits, at_level, before_cut, one_fewer, shared, stretches_per_level};
use crate::judge::test_case::{Edit, Neighbours, stretches};
use crate::words::{Direction, Match};

type Cell = (usize, usize);

/// Edits that take one word each go through only this many, since most words can be dropped first.
const FEW_WORDS: usize = 3;
/// Up to this many cells, each row is also cut together with each column.
const FEW_CELLS: usize = 64;

/// A case, and where its words lie.
struct Solved<'a> {
    case: &'a WordCase,
    solver: &'a Solver,
    matches: Vec<Option<Match>>,
}

pub(in crate::judge::problems) fn plain(rows: usize, cols: usize) -> WordCase {
    WordCase { cols, cells: vec![b'a'; rows * cols], words: vec![b"a".to_vec()] }
}

pub(super) fn of<'a>(case: &'a WordCase, solver: &'a Solver) -> Vec<Edit<'a>> {
    let mut edits = Edits::new(Solved::new(case, solver));
    let most = stretches_per_level(case.cells.len());
    for words in stretches(case.words.len(), most).concat() {
        edits.add(move |it| Some(it.without_words(words.clone())));
    }
    rebuild(case, &mut edits);
    cut(case, most, &mut edits);
    repaint(case, most, &mut edits);
    edits.list
}

/// New grids that keep only one thing about a word: its letters, its length or its place.
fn rebuild<'a>(case: &WordCase, edits: &mut Edits<'a, Solved<'a>>) {
    let (rows, cols) = (case.height(), case.cols);
    for word in 0..case.words.len().min(FEW_WORDS) {
        for direction in Direction::ALL {
            edits.add(move |it| it.alone(word, direction));
        }
        for size in [(1, 1), (1, cols), (rows, 1), (2, cols), (rows, 2), (rows, cols)] {
            for end in [false, true] {
                edits.add(move |it| {
                    let (row, col) =
                        it.path(word).nth(if end { it.case.words[word].len() - 1 } else { 0 })?;
                    let mut marked = plain(size.0, size.1);
                    marked.cells[row.min(size.0 - 1) * size.1 + col.min(size.1 - 1)] = b'b';
                    marked.words[0] = b"b".to_vec();
                    Some(marked)
                });
            }
        }
    }
    edits
        .add(|it| Some(it.changed(|case| case.words.iter_mut().for_each(|word| word.truncate(1)))));
    edits.add(move |it| Some(it.moved((cols, rows), |(row, col)| (col, row))));
    edits.add(move |it| Some(it.moved((rows, cols), |(row, col)| (rows - 1 - row, col))));
    edits.add(move |it| Some(it.moved((rows, cols), |(row, col)| (row, cols - 1 - col))));
}

/// Removes rows, columns and letters, large stretches of each kind before small ones of any.
fn cut<'a>(case: &WordCase, most: usize, edits: &mut Edits<'a, Solved<'a>>) {
    let (rows, cols) = (stretches(case.height(), most), stretches(case.cols, most));
    let words = case.words.iter().take(FEW_WORDS).map(|word| stretches(word.len(), 2));
    let words = Vec::from_iter(words);
    for level in 0..words.iter().chain([&rows, &cols]).map(Vec::len).max().unwrap_or(0) {
        for rows in at_level(&rows, level) {
            edits.add(move |it| Some(it.without(&rows, &(0..0))));
        }
        for cols in at_level(&cols, level) {
            edits.add(move |it| Some(it.without(&(0..0), &cols)));
        }
        for (word, levels) in words.iter().enumerate() {
            for letters in at_level(levels, level) {
                edits.add(move |it| Some(it.without_letters(word, letters.clone())));
            }
        }
    }
    // A diagonal gets shorter only when a row and a column go together.
    let most = if case.cells.len() <= FEW_CELLS { most } else { 2 };
    let (rows, cols) = (stretches(case.height(), most), stretches(case.cols, most));
    for (rows, cols) in rows.into_iter().rev().zip(cols.into_iter().rev()).rev() {
        for (rows, cols) in
            rows.iter().flat_map(|rows| cols.iter().map(move |cols| (rows.clone(), cols.clone())))
        {
            edits.add(move |it| Some(it.without(&rows, &cols)));
        }
    }
}

/// Moves letters toward a small `a`.
fn repaint<'a>(case: &WordCase, most: usize, edits: &mut Edits<'a, Solved<'a>>) {
    edits.add(|it| Some(it.lowered()));
    // By whether a cell starts a word, goes on with one, or does neither; a dot keeps its letter.
    for letters in [b"aaa", b"baa", b"bba", b"abb", b"bca", b"..a", b"..b", b"..c", b".aa"] {
        edits.add(move |it| {
            let mut roles = vec![2; it.case.cells.len()];
            for (step, cell) in (0..it.matches.len()).flat_map(|word| it.path(word).enumerate()) {
                roles[it.index(cell)] = roles[it.index(cell)].min(step.min(1));
            }
            let letter = |at: usize| letters[roles[at]];
            Some(it.painted(|at, old| if letter(at) == b'.' { old } else { letter(at) }))
        });
    }
    let has = |letter: &u8| case.cells.iter().any(|cell| cell.eq_ignore_ascii_case(letter));
    for letter in (b'b'..=b'z').filter(has) {
        for (plainer, swaps) in (b'a'..letter.min(b'e')).flat_map(|it| [(it, false), (it, true)]) {
            edits.add(move |it| {
                Some(it.painted(|_, old| match old.to_ascii_lowercase() {
                    small if small == letter => in_case_of(old, plainer),
                    small if small == plainer && swaps => in_case_of(old, letter),
                    _ => old,
                }))
            });
        }
    }
    let whole = std::iter::once(0..case.cells.len());
    for cells in whole.chain(stretches(case.cells.len(), most).concat()) {
        for change in [|_| b'a', |_| b'b', |old: u8| old.to_ascii_lowercase()] as [fn(u8) -> u8; 3]
        {
            let cells = cells.clone();
            edits.add(move |it| {
                Some(it.painted(|at, old| if cells.contains(&at) { change(old) } else { old }))
            });
        }
    }
    for (word, text) in case.words.iter().enumerate().take(FEW_WORDS) {
        for letters in std::iter::once(0..text.len()).chain(stretches(text.len(), most).concat()) {
            edits.add(move |it| {
                Some(it.changed(|case| case.words[word][letters.clone()].make_ascii_lowercase()))
            });
        }
    }
}

pub(super) fn neighbours(case: &WordCase, solver: &Solver) -> Vec<Neighbours> {
    let solved = Solved::new(case, solver);
    let mut needs = Vec::new();
    needs.extend(one_fewer(case.height(), "row", |rows| solved.without(&rows, &(0..0))));
    needs.extend(one_fewer(case.cols, "column", |cols| solved.without(&(0..0), &cols)));
    needs.extend(one_fewer(case.words.len(), "word", |words| solved.without_words(words)));
    if let Some((word, text)) = case.words.iter().enumerate().max_by_key(|(_, text)| text.len()) {
        let shorter =
            one_fewer(text.len(), "letter", |letters| solved.without_letters(word, letters));
        needs
            .extend(shorter.map(|(need, cases)| (need.replace("needs", "needs a word of"), cases)));
    }
    if solved.lowered() != *case {
        needs.push(("needs a capital letter".into(), vec![shared(solved.lowered())]));
    }
    needs
}

impl<'a> Solved<'a> {
    fn new(case: &'a WordCase, solver: &'a Solver) -> Self {
        Self { case, solver, matches: case.matches(solver) }
    }

    /// The cells that a word lies on, from 0.
    fn path(&self, word: usize) -> impl Iterator<Item = Cell> {
        let length = self.case.words[word].len();
        self.matches.get(word).copied().flatten().into_iter().flat_map(move |found| {
            let start = (found.start.0 - 1, found.start.1 - 1);
            (0..length).map(move |steps| found.direction.walk(start, steps))
        })
    }

    fn index(&self, (row, col): Cell) -> usize {
        row * self.case.cols + col
    }

    fn changed(&self, change: impl FnOnce(&mut WordCase)) -> WordCase {
        let mut case = self.case.clone();
        change(&mut case);
        case
    }

    fn without_words(&self, words: Range<usize>) -> WordCase {
        self.changed(|case| drop(case.words.drain(words)))
    }

    fn without_letters(&self, word: usize, letters: Range<usize>) -> WordCase {
        self.changed(|case| drop(case.words[word].drain(letters)))
    }

    fn lowered(&self) -> WordCase {
        self.changed(|case| {
            case.cells.make_ascii_lowercase();
            case.words.iter_mut().for_each(|word| word.make_ascii_lowercase());
        })
    }

    /// The smallest grid in which the word runs in `direction`, unless that is larger than this one.
    fn alone(&self, word: usize, direction: Direction) -> Option<WordCase> {
        let (letters, (down, right)) = (&self.case.words[word], direction.step());
        let side = |step| if step == 0 { 1 } else { letters.len() };
        let start = |step| if step < 0 { letters.len() - 1 } else { 0 };
        let (rows, cols) = (side(down), side(right));
        let mut case = (rows * cols <= self.case.cells.len()).then(|| plain(rows, cols))?;
        for (steps, cell) in self.path(word).enumerate() {
            let (row, col) = direction.walk((start(down), start(right)), steps);
            case.cells[row * cols + col] = self.case.cells[self.index(cell)];
        }
        case.words[0].clone_from(letters);
        Some(case)
    }

    /// A grid of this size whose every cell is the one that `source` names.
    fn moved(&self, (rows, cols): (usize, usize), source: impl Fn(Cell) -> Cell) -> WordCase {
        let cell = |at: usize| self.case.cells[self.index(source((at / cols, at % cols)))];
        WordCase {
            cols,
            cells: (0..rows * cols).map(cell).collect(),
            words: self.case.words.clone(),
        }
    }

    /// A word that no longer occurs keeps the letters that it had in the other cells. If those are
    /// not in line, the first cell takes its place.
    fn without(&self, rows: &Range<usize>, cols: &Range<usize>) -> WordCase {
        let size = (self.case.height() - rows.len(), self.case.cols - cols.len());
        let mut case =
            self.moved(size, |(row, col)| (before_cut(row, rows), before_cut(col, cols)));
        let first = vec![case.cells[0]];
        let trimmed = |word: usize| {
            let letters = self.path(word).zip(&self.case.words[word]);
            let kept = letters.filter(|((row, col), _)| !rows.contains(row) && !cols.contains(col));
            Some(Vec::from_iter(kept.map(|(_, &letter)| letter))).filter(|kept| !kept.is_empty())
        };
        for is_last_try in [false, true] {
            let found = case.matches(self.solver);
            for word in (0..found.len())
                .filter(|&word| found[word].is_none() && self.matches[word].is_some())
            {
                case.words[word] = trimmed(word).filter(|_| !is_last_try).unwrap_or(first.clone());
            }
        }
        case
    }

    /// Gives each cell the letter that `letter` makes of its index and its old one.
    fn painted(&self, letter: impl Fn(usize, u8) -> u8) -> WordCase {
        self.changed(|case| {
            case.cells.iter_mut().enumerate().for_each(|(at, cell)| *cell = letter(at, *cell));
            for (word, text) in case.words.iter_mut().enumerate() {
                for (cell, old) in self.path(word).zip(text) {
                    *old = in_case_of(*old, case.cells[self.index(cell)]);
                }
            }
        })
    }
}

fn in_case_of(model: u8, letter: u8) -> u8 {
    if model.is_ascii_uppercase() {
        letter.to_ascii_uppercase()
    } else {
        letter.to_ascii_lowercase()
    }
}
