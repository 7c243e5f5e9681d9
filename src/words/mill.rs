//! Answers word cases: picks the search and writes what the task asks for.

use std::convert::Infallible;
use std::ops::Range;

use fearless_simd::{Simd, dispatch};

use super::grid::{Start, Words};
use super::index::{self, Sieve};
use super::tiny::{self, TinyGrid};
use super::{MAX_WORDS, Match, format, large};
use crate::machine::{Machine, Recycler};
use crate::problem::{Mill, Sheet, Task};
use crate::text::{Cells, Cursor, MAX_SIDE, Parsed, Rows, push_pair, visible};
use crate::{Absent, Error, Format, NoteKind, Problem};

#[derive(Default)]
pub(crate) struct WordMill {
    /// A copy of the grid, where the input's own rows will not do.
    spare: Vec<u8>,
    words: Vec<Range<usize>>,
    search: Search,
}

#[derive(Default)]
struct Search {
    sieve: Box<Sieve>,
    /// For the tiles of large grids, one to a thread.
    sieves: Recycler<Box<Sieve>>,
    starts: Vec<Start>,
}

impl Search {
    /// Indexes the grid if its size calls for that, and says whether it did.
    #[inline(always)]
    fn index<S: Simd>(&mut self, simd: S, grid: Rows<'_>) -> bool {
        let fits = (tiny::SIDE + 1..=index::SIDE).contains(&grid.rows.max(grid.cols));
        if fits {
            self.sieve.index.build(simd, grid);
        }
        fits
    }

    /// [`Self::index`] for rows that are unchecked. Says whether they are tidy.
    #[inline(always)]
    fn take<S: Simd>(&mut self, cpu: (S, &Machine), grid: Rows<'_>, cells: Cells) -> bool {
        if self.index(cpu.0, grid) && self.sieve.index.has_only_letters() {
            grid.ends_are_in_place()
        } else {
            grid.is_tidy(cpu, cells)
        }
    }

    /// Searches the grid last offered to [`Self::index`].
    #[inline(always)]
    fn run<S: Simd>(
        &mut self,
        (simd, machine): (S, &Machine),
        grid: Rows<'_>,
        words: Words<'_>,
    ) -> &[Start] {
        let side = grid.rows.max(grid.cols);
        if side <= tiny::SIDE {
            let grid = TinyGrid::new(simd, grid);
            self.starts.clear();
            for word in words.iter() {
                self.starts.push(grid.find(simd, word));
            }
        } else if side <= index::SIDE {
            self.sieve.find(simd, words, |_| 0..index::SIDE, &mut self.starts);
        } else {
            self.starts = large::search(machine, &self.sieves, grid, words);
        }
        &self.starts
    }
}

impl Mill for WordMill {
    const PROBLEM: Problem = Problem::Words;
    const NOTE: NoteKind = NoteKind::AbsentWord;
    /// The words come after the rows.
    type Strip = Infallible;

    #[inline(always)]
    fn grind<S: Simd>(
        &mut self,
        cpu: (S, &Machine),
        task: Task,
        _: Option<&Infallible>,
        cursor: &mut Cursor<'_>,
        sheet: &mut Sheet,
    ) -> Parsed<bool> {
        let grid = format::read(
            cpu,
            cursor,
            &mut self.spare,
            &mut self.words,
            #[inline(always)]
            |grid, cells| self.search.take(cpu, grid, cells),
        )?;
        let words = Words { text: cursor.text, places: &self.words };
        let starts = self.search.run(cpu, grid, words);

        let absent = starts.iter().filter(|&&start| start == Start::ABSENT).count();
        if absent > 0
            && let Some(first) = starts.iter().position(|&start| start == Start::ABSENT)
        {
            let at = self.words[first].start;
            if task == Task::Validate {
                return Err(
                    Cursor { at, ..cursor.clone() }.unexpected("a word that occurs in the grid")
                );
            }
            sheet.note(absent as u64, at);
        }
        match task {
            Task::Solve(Format::Text, policy) => {
                sheet.text.push(b'\n');
                for &start in starts {
                    if policy == Absent::Zero || start != Start::ABSENT {
                        let (row, col) = start.printed();
                        push_pair(&mut sheet.text, row, col);
                    }
                }
            }
            Task::Solve(Format::Jsonl, _) => {
                let matches = words
                    .iter()
                    .zip(starts)
                    .map(|(word, start)| (word, start.complete(grid, word)));
                format::write_json(&mut sheet.text, matches);
            }
            Task::Validate => {}
        }
        sheet.answers += starts.len() as u64;
        Ok(true)
    }

    fn strip<S: Simd>(&mut self, _: (S, &Machine), _: Rows<'_>) -> Option<Infallible> {
        None
    }

    fn join(&mut self, upper: Infallible, _: Infallible) -> Infallible {
        upper
    }
}

impl WordMill {
    pub fn find(
        &mut self,
        machine: &Machine,
        rows: &[impl AsRef<[u8]>],
        words: &[impl AsRef<[u8]>],
    ) -> Result<Vec<Option<Match>>, Error> {
        let cols = rows.first().map_or(0, |row| row.as_ref().len());
        if !(1..=MAX_SIDE).contains(&cols) || rows.len() > MAX_SIDE || words.len() > MAX_WORDS {
            return Err(Error::Request(format!(
                "a grid's sides are from 1 to {MAX_SIDE}, with at most {MAX_WORDS} words"
            )));
        }
        self.spare.clear();
        for (number, row) in (1..).zip(rows) {
            let row = require_cells("row", number, row.as_ref())?;
            if row.len() != cols {
                return Err(Error::Request(format!(
                    "row {number} has {} cells, but row 1 has {cols}",
                    row.len()
                )));
            }
            self.spare.extend_from_slice(row);
            self.spare.push(b'\n');
        }
        self.words.clear();
        for (number, word) in (1..).zip(words) {
            let start = self.spare.len();
            self.spare.extend_from_slice(require_cells("word", number, word.as_ref())?);
            self.words.push(start..self.spare.len());
        }
        let grid = Rows { text: &self.spare, rows: rows.len(), cols, stride: cols + 1 };
        Ok(self.search.matches(machine, grid, Words { text: &self.spare, places: &self.words }))
    }
}

impl Search {
    fn matches(
        &mut self,
        machine: &Machine,
        grid: Rows<'_>,
        words: Words<'_>,
    ) -> Vec<Option<Match>> {
        dispatch!(machine.level, simd => {
            self.index(simd, grid);
            self.run((simd, machine), grid, words);
        });
        words.iter().zip(&self.starts).map(|(word, start)| start.complete(grid, word)).collect()
    }
}

fn require_cells<'a>(what: &str, number: usize, text: &'a [u8]) -> Result<&'a [u8], Error> {
    if !text.is_empty() && Cells::PRINTABLE.holds_all(text) {
        return Ok(text);
    }
    let shown = visible(&text[..text.len().min(80)]);
    Err(Error::Request(format!(
        "{what} {number} must be printable ASCII without spaces, but is `{shown}`"
    )))
}
