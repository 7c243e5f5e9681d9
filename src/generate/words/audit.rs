//! Checks the tuned solver's answers against what the generator knows.
//!
//! Each word must lie where the answer says, and no later than where it was put. That leaves one
//! mistake, to miss an earlier occurrence, so the reference solver finds some of the words again.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::puzzle::{CASE_BIT, Cell, Puzzle};
use crate::generate::Random;
use crate::simd::set_bits;
use crate::words::reference;

/// The reference may try one cell for this many bytes of text, which is a few percent of the time.
const BYTES_PER_TRY: usize = 512;
/// It may always search a grid of the judge's size, even in a short text.
const LEAST_TRIES: usize = 4096;
/// What it costs to pick a word, in tries.
const TRIES_PER_PICK: usize = 16;

/// A case, counted from the first that was recorded, and what is wrong with its answer.
type Disagreement = (usize, String);

/// The cases of one text.
#[derive(Default)]
pub(crate) struct Audit {
    grids: Vec<Grid>,
    words: Vec<Word>,
}

struct Grid {
    /// Where its first row is in the text.
    at: usize,
    size: (usize, usize),
    words: Range<usize>,
}

struct Word {
    text: Range<usize>,
    /// Where it was put; once it is checked, where the solver found it.
    start: Cell,
}

impl Audit {
    pub fn clear(&mut self) {
        self.grids.clear();
        self.words.clear();
    }

    /// Notes the case that has just been written.
    pub fn record(&mut self, puzzle: &Puzzle) {
        let (first, mut at) = (self.words.len(), puzzle.words_at);
        self.words.extend(puzzle.paths.iter().map(|path| {
            let text = at..at + path.length;
            at = text.end + 1;
            Word { text, start: path.start }
        }));
        let words = first..self.words.len();
        self.grids.push(Grid { at: puzzle.grid_at, size: puzzle.size, words });
    }

    /// In `answers`, each case has a blank line before it.
    pub fn check(
        &mut self,
        text: &[u8],
        mut answers: &[u8],
        random: &mut Random,
    ) -> Result<(), Disagreement> {
        for (case, grid) in self.grids.iter().enumerate() {
            let malformed = || (case, "the answer has the wrong form".into());
            answers = answers.strip_prefix(b"\n").ok_or_else(malformed)?;
            for (number, word) in (1..).zip(&mut self.words[grid.words.clone()]) {
                let found = read_cell(&mut answers).ok_or_else(malformed)?;
                if found > word.start {
                    return Err(wrong(case, number, found, "it was put earlier"));
                }
                if found < word.start && !grid.has(text, &text[word.text.clone()], found) {
                    return Err(wrong(case, number, found, "it does not lie there"));
                }
                word.start = found;
            }
        }
        if !answers.is_empty() {
            return Err((self.grids.len() - 1, "there are too many answers".into()));
        }
        self.check_sample(text, random)
    }

    fn check_sample(&self, text: &[u8], random: &mut Random) -> Result<(), Disagreement> {
        let (mut tries, mut rows) = (text.len().div_ceil(BYTES_PER_TRY), Vec::new());
        while tries > 0 {
            tries = tries.saturating_sub(TRIES_PER_PICK);
            let case = random.below(self.grids.len());
            let Grid { at, size: (height, cols), ref words } = self.grids[case];
            let index = random.below(words.len());
            let Some(word) = self.words[words.clone()].get(index) else { continue };
            // The reference stops at the first occurrence, so early words are cheap in any grid.
            let cost = height + word.start.0 * cols + word.start.1;
            if cost > tries.max(LEAST_TRIES) {
                continue;
            }
            tries = tries.saturating_sub(cost);
            rows.clear();
            rows.extend(text[at..].chunks(cols + 1).take(height).map(|row| &row[..cols]));
            let first = reference::find(&rows, &text[word.text.clone()]).map(|found| found.start);
            if first != Some((word.start.0 + 1, word.start.1 + 1)) {
                return Err(wrong(case, index + 1, word.start, "the reference differs"));
            }
        }
        Ok(())
    }
}

impl Grid {
    /// Whether `word` runs from `start` in any direction.
    fn has(&self, text: &[u8], word: &[u8], (row, col): Cell) -> bool {
        const STEPS: [(isize, isize); 8] =
            [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];
        let ((rows, cols), last) = (self.size, word.len() - 1);
        if row >= rows || col >= cols {
            return false;
        }
        let first = self.at + row * (cols + 1) + col;
        let stride = |(down, right): (isize, isize)| down * (cols as isize + 1) + right;
        let difference = |stride: isize, step: usize| {
            (text[first.wrapping_add_signed(stride * step as isize)] ^ word[step]) & !CASE_BIT
        };
        // Which way is right is a matter of chance, so two letters sort them out without a branch.
        let mut likely = 0;
        for (bit, &(down, right)) in STEPS.iter().enumerate() {
            let end = |start: usize, step| start.wrapping_add_signed(step * last as isize);
            let fits = (end(row, down) < rows) & (end(col, right) < cols);
            let stride = select_unpredictable(fits, stride((down, right)), 0);
            let differs = difference(stride, last) | difference(stride, last / 2);
            likely |= u64::from(fits & (differs == 0)) << bit;
        }
        set_bits(likely)
            .map(|bit| stride(STEPS[bit]))
            .any(|stride| (0..word.len()).all(|step| difference(stride, step) == 0))
    }
}

#[cold]
fn wrong(case: usize, word: usize, (row, col): Cell, why: &str) -> Disagreement {
    (case, format!("the solver found word {word} at {} {}, but {why}", row + 1, col + 1))
}

/// Reads the line `row col`, in which both count from 1.
fn read_cell(answers: &mut &[u8]) -> Option<Cell> {
    let mut number = |end: u8| {
        let mut value = 0usize;
        loop {
            match *answers.split_off_first()? {
                digit @ b'0'..=b'9' => value = value.checked_mul(10)? + usize::from(digit - b'0'),
                byte => return value.checked_sub(1).filter(|_| byte == end),
            }
        }
    };
    Some((number(b' ')?, number(b'\n')?))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generate::words::puzzle::Path;
    use crate::words::Direction;

    #[test]
    fn each_kind_of_wrong_answer_is_caught() {
        // `ab` is put at 2 2, and also occurs at 1 2.
        let paths = vec![Path { start: (1, 1), direction: Direction::Right, length: 2 }];
        let mut puzzle =
            Puzzle { size: (3, 3), cells: b"xAbxabxxa".into(), paths, ..Puzzle::default() };
        let (mut text, random) = (Vec::new(), &mut Random::new(1, 1));
        puzzle.write(random, &mut text);
        let mut check = |answers: &str| {
            let mut audit = Audit::default();
            audit.record(&puzzle);
            audit.check(&text, answers.as_bytes(), random).err().map(|(_, why)| why)
        };
        assert_eq!(check("\n1 2\n"), None);
        for (answers, reason) in [
            ("\n2 2\n", "the reference differs"),
            ("\n3 3\n", "it was put earlier"),
            ("\n1 1\n", "it does not lie there"),
            ("\n1 9\n", "it does not lie there"),
            ("\n0 0\n", "the wrong form"),
            ("\n", "the wrong form"),
            ("\n1 2\n1 2\n", "too many answers"),
        ] {
            assert!(check(answers).is_some_and(|why| why.ends_with(reason)), "{answers:?}");
        }
    }
}
