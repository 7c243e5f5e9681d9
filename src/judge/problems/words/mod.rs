//! A word case as the judge sees it: read, explained and drawn.

pub(super) mod edits;

use fearless_simd::Fallback;

use crate::Solver;
use crate::draw::{Ink, Picture, Room};
use crate::judge::test_case::{Edit, Neighbours, TestCase, quote, quote_or_end};
use crate::parallel::Context;
use crate::text::{Count, Cursor, Rows, plural};
use crate::words::{Direction, Match, format, reference};

#[derive(Clone, PartialEq)]
pub(super) struct WordCase {
    cols: usize,
    /// Row after row, with nothing between them.
    cells: Vec<u8>,
    words: Vec<Vec<u8>>,
}

pub(super) fn read(context: Context<'_, Fallback>, cursor: &mut Cursor<'_>) -> Option<WordCase> {
    let (mut spare, mut words) = (Vec::new(), Vec::new());
    let is_tidy = |grid: Rows<'_>, cells| grid.is_tidy(context, cells);
    let grid = format::read(context, cursor, &mut spare, &mut words, is_tidy).ok()?;
    let rows = Vec::from_iter(grid.bytes().chunks(grid.stride).map(|row| &row[..grid.cols]));
    let words = words.into_iter().map(|word| cursor.text[word].to_vec()).collect();
    Some(WordCase { cols: grid.cols, cells: rows.concat(), words })
}

impl WordCase {
    fn height(&self) -> usize {
        self.cells.len() / self.cols
    }

    fn rows(&self) -> Vec<&[u8]> {
        self.cells.chunks(self.cols).collect()
    }

    fn matches(&self, solver: &Solver) -> Vec<Option<Match>> {
        solver.find_words(&self.rows(), &self.words).unwrap_or_default()
    }
}

impl TestCase for WordCase {
    fn write(&self, out: &mut Vec<u8>) {
        format::write_grid(out, &self.cells, self.cols, self.words.len());
        out.extend(self.words.iter().flat_map(|word| word.iter().chain(b"\n")));
    }

    fn write_answer(&self, out: &mut Vec<u8>) {
        reference::write_answer(&self.rows(), &self.words, out);
    }

    fn answers(&self) -> usize {
        self.words.len()
    }

    fn explain(&self, index: usize, expected: &[u8], got: Option<&[u8]>) -> Option<String> {
        let (word, rows) = (self.words.get(index)?, self.rows());
        let way_from = |cell| {
            Direction::ALL.into_iter().find(|&way| reference::spells(&rows, cell, way, word))
        };
        let right @ (row, col) = parse_cell(expected)?;
        let going = match way_from(right) {
            Some(way) if word.len() > 1 => format!(" going {way}"),
            None if right == (0, 0) => " as the word does not occur".into(),
            _ => String::new(),
        };
        let got = match got.and_then(parse_cell) {
            Some(cell @ (row, col)) => {
                let ends_here = |way: Direction| {
                    reference::spells(&rows, way.walk(cell, word.len() - 1), way.opposite(), word)
                };
                let remark = match () {
                    () if way_from(cell).is_some() && cell > right => "a later occurrence",
                    () if way_from(cell).is_some() => "an earlier occurrence",
                    () if cell == (right.1, right.0) => "with row and column swapped",
                    () if (row + 1, col + 1) == right => "counted from 0",
                    () if cell == (0, 0) => "as if the word did not occur",
                    () if !(1..=rows.len()).contains(&row) || !(1..=self.cols).contains(&col) => {
                        "outside the grid"
                    }
                    () if Direction::ALL.into_iter().any(ends_here) => "the word's last letter",
                    () => "where the word does not start",
                };
                format!("{row} {col}, {remark}")
            }
            None => quote_or_end(got),
        };
        let (number, word) = (Count(index as u64 + 1), quote(word));
        Some(format!(", word {number} {word}: expected {row} {col}{going}, got {got}"))
    }

    fn keeps_rules(&self, solver: &Solver) -> bool {
        let matches = self.matches(solver);
        !matches.is_empty()
            && matches.iter().all(Option::is_some)
            && self.cells.iter().all(u8::is_ascii_alphabetic)
    }

    /// `a` is the plainest letter and `Z` the least plain; of two places, the earlier is plainer.
    fn clutter(&self) -> u64 {
        let letters = self.cells.iter().chain(self.words.iter().flatten());
        let weight = |letter: u8| match letter {
            b'a'..=b'z' => letter - b'a',
            b'A'..=b'Z' => letter - b'A' + 26,
            _ => 52,
        };
        let place = |at: u64| (1 << 20) + at.min(1 << 10);
        (0..).zip(letters).map(|(at, &letter)| u64::from(weight(letter)) * place(at)).sum()
    }

    fn edits<'a>(&'a self, solver: &'a Solver) -> Vec<Edit<'a>> {
        edits::of(self, solver)
    }

    fn neighbours(&self, solver: &Solver) -> Vec<Neighbours> {
        edits::neighbours(self, solver)
    }

    fn picture(&self, solver: &Solver, room: Room) -> Picture {
        let words = plural(self.words.len() as u64, "word");
        let title = format!("{} x {} grid, {words}", self.height(), self.cols);
        let mut picture = Picture::letters(title, &self.cells, self.cols, room);
        for (colour, (word, found)) in self.words.iter().zip(self.matches(solver)).enumerate() {
            let Some(Match { start: (row, col), end, direction }) = found else {
                picture.explain(colour, || format!("{} does not occur", quote(word)));
                continue;
            };
            for (row, col) in (0..word.len()).map(|steps| direction.walk((row - 1, col - 1), steps))
            {
                picture.paint(row, col..col + 1, Ink::Solid(colour), b'*');
            }
            picture.arrow((row - 1, col - 1), (end.0 - 1, end.1 - 1), colour);
            let going = if word.len() > 1 { format!(" going {direction}") } else { String::new() };
            picture.explain(colour, || format!("{} at {row} {col}{going}", quote(word)));
        }
        picture
    }
}

/// Two numbers as a judge would write them; `01` is a different token from `1`.
fn parse_cell(line: &[u8]) -> Option<(usize, usize)> {
    let number =
        |token: &str| token.parse::<u32>().ok().filter(|number| number.to_string() == token);
    match Vec::from_iter(str::from_utf8(line).ok()?.split_ascii_whitespace())[..] {
        [row, col] => Some((number(row)? as usize, number(col)? as usize)),
        _ => None,
    }
}
