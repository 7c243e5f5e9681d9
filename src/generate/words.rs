//! Makes word cases. Words are read off the finished grid, so each of them occurs.

use std::ops::RangeInclusive;

use super::{Overrides, Random, require_within};
use crate::words::{Case, Direction, JUDGE_SIDE, JUDGE_WORDS, MAX_WORDS};

#[derive(Clone)]
pub(crate) struct Recipe {
    pub rows: RangeInclusive<usize>,
    pub cols: RangeInclusive<usize>,
    pub alphabet: usize,
    pub mixed_case: bool,
    pub words: RangeInclusive<usize>,
    pub length: RangeInclusive<usize>,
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

#[derive(Clone, Copy)]
struct Path {
    start: (usize, usize),
    direction: Direction,
    length: usize,
}

impl Path {
    fn cell(self, steps: usize, cols: usize) -> usize {
        let (row, col) = self.direction.walk(self.start, steps);
        row * cols + col
    }
}

impl Recipe {
    pub fn with(self, overrides: &Overrides) -> Result<Self, String> {
        require_within("words", &overrides.words, 0..=MAX_WORDS)?;
        require_within(
            "the alphabet",
            &overrides.alphabet.map(|letters| letters..=letters),
            1..=26,
        )?;
        if self.pick == Pick::NearMiss && overrides.alphabet.is_some() {
            return Err("near misses are made of `a` and `b`, so the alphabet cannot be set".into());
        }
        let Overrides { rows, cols, words, word_length, alphabet } = overrides.clone();
        let (rows, cols) = (rows.unwrap_or(self.rows), cols.unwrap_or(self.cols));
        let side = *rows.end().max(cols.end());
        if let Some(longest) =
            word_length.as_ref().map(|length| *length.end()).filter(|&longest| longest > side)
        {
            return Err(format!(
                "a word of {longest} letters does not fit in a {}x{} grid",
                rows.end(),
                cols.end()
            ));
        }
        require_within("word lengths", &word_length, 1..=side)?;
        let length =
            word_length.unwrap_or(side.min(*self.length.start())..=side.min(*self.length.end()));
        Ok(Self {
            rows,
            cols,
            length,
            words: words.unwrap_or(self.words),
            alphabet: alphabet.unwrap_or(self.alphabet),
            ..self
        })
    }

    pub fn is_legal(&self) -> bool {
        *self.rows.end().max(self.cols.end()) <= JUDGE_SIDE && *self.words.end() <= JUDGE_WORDS
    }

    pub fn most_bytes(&self) -> u64 {
        let [rows, cols, words, length] =
            [&self.rows, &self.cols, &self.words, &self.length].map(|range| *range.end() as u64);
        rows * (cols + 1) + words * (length + 1) + 32
    }

    /// A word can also occur by chance before its place, so answers come from the reference solver.
    pub fn write(&self, random: &mut Random, text: &mut Vec<u8>, answer: Option<&mut Vec<u8>>) {
        let case = self.make(random);
        case.write(text);
        if let Some(answer) = answer {
            case.write_answer(answer);
        }
    }

    fn make(&self, random: &mut Random) -> Case {
        let (mut rows, mut cols) =
            (random.within(self.rows.clone()), random.within(self.cols.clone()));
        let shortest = *self.length.start();
        if rows.max(cols) < shortest {
            *(if self.cols.contains(&shortest) { &mut cols } else { &mut rows }) = shortest;
        }
        let lengths = shortest..=rows.max(cols).min(*self.length.end());
        let count = random.within(self.words.clone());
        let paths = Vec::from_iter((0..count).map(|_| {
            let length = random.within(lengths.clone());
            self.path(random, (rows, cols), length)
        }));
        if self.pick == Pick::NearMiss {
            return near_misses((rows, cols), &paths);
        }

        let mut cells = self.letters(random, rows * cols);
        for &path in &paths {
            let copy = match self.pick {
                Pick::Twice => self.path(random, (rows, cols), path.length),
                Pick::Palindrome => Path {
                    start: path.direction.walk(path.start, path.length - 1),
                    direction: path.direction.opposite(),
                    ..path
                },
                _ => break,
            };
            (0..path.length)
                .for_each(|steps| cells[copy.cell(steps, cols)] = cells[path.cell(steps, cols)]);
        }
        let read = |path: &Path| {
            let flips = if self.mixed_case { random.bits() } else { 0 };
            let flip = |steps: usize| (flips >> (steps % 64) & 1) as u8 * 0x20;
            (0..path.length).map(|steps| cells[path.cell(steps, cols)] ^ flip(steps)).collect()
        };
        let words = paths.iter().map(read).collect();
        Case { cols, cells, words }
    }

    /// Sixteen random bits make a cell: the lowest its case, and all of them its letter.
    fn letters(&self, random: &mut Random, count: usize) -> Vec<u8> {
        let (alphabet, case) = (self.alphabet as u16, u16::from(self.mixed_case));
        let mut cells = vec![0; count.next_multiple_of(64)];
        for cells in cells.as_chunks_mut::<64>().0 {
            let mut bytes = [0; 128];
            bytes.as_chunks_mut().0.fill_with(|| random.bits().to_le_bytes());
            for (cell, bits) in cells.iter_mut().zip(bytes.as_chunks().0) {
                let bits = u16::from_le_bytes(*bits);
                let letter = ((u32::from(bits) * u32::from(alphabet)) >> 16) as u16;
                *cell = ((u16::from(b'a') + letter) ^ ((bits & case) << 5)) as u8;
            }
        }
        cells.truncate(count);
        cells
    }

    fn path(&self, random: &mut Random, (rows, cols): (usize, usize), length: usize) -> Path {
        let mut direction = match self.pick {
            Pick::Toward(direction) => direction,
            _ => Direction::ALL[random.below(8)],
        };
        loop {
            let (down, right) = direction.step();
            if let (Some(rows_from), Some(cols_from)) =
                (starts(rows, down, length), starts(cols, right, length))
            {
                let mut start =
                    (random.within(rows_from.clone()), random.within(cols_from.clone()));
                if self.pick == Pick::FromFarSide {
                    start = if random.coin() {
                        (*rows_from.end(), start.1)
                    } else {
                        (start.0, *cols_from.end())
                    };
                }
                return Path { start, direction, length };
            }
            direction = Direction::ALL[random.below(8)];
        }
    }
}

/// Where along one side a word may start, if it moves by `step` with each letter.
fn starts(side: usize, step: isize, length: usize) -> Option<RangeInclusive<usize>> {
    match step {
        0 => Some(0..=side - 1),
        1 => Some(0..=side.checked_sub(length)?),
        _ => (length <= side).then(|| length - 1..=side - 1),
    }
}

/// The `b` ends the longest path, so the shorter words end there too.
fn near_misses((rows, cols): (usize, usize), paths: &[Path]) -> Case {
    let mut cells = vec![b'a'; rows * cols];
    if let Some(longest) = paths.iter().max_by_key(|path| path.length) {
        cells[longest.cell(longest.length - 1, cols)] = b'b';
    }
    Case {
        cols,
        cells,
        words: paths.iter().map(|path| [&vec![b'a'; path.length - 1][..], b"b"].concat()).collect(),
    }
}
