//! Answers word cases: searches, and writes what the task asks for.

use std::ops::Range;

use fearless_simd::{Simd, dispatch};

use super::grid::{Start, WordList};
use super::search::Search;
use super::{MAX_WORDS, Match, format};
use crate::error::{Error, NoteKind};
use crate::parallel::{Context, Executor};
use crate::problem::{CaseSolver, ChunkResult, Format, Task};
use crate::text::{Cells, Cursor, MAX_SIDE, Parsed, Rows, visible};

#[derive(Default)]
pub(crate) struct WordSolver {
    /// A copy of the grid, where the input's own rows will not do.
    spare: Vec<u8>,
    words: Vec<Range<usize>>,
    pub(super) search: Search,
}

impl CaseSolver for WordSolver {
    const NOTE: NoteKind = NoteKind::AbsentWord;

    #[inline(always)]
    fn solve_case<S: Simd>(
        &mut self,
        context: Context<'_, S>,
        task: Task,
        cursor: &mut Cursor<'_>,
        result: &mut ChunkResult,
    ) -> Parsed<bool> {
        let cells = format::cells(cursor);
        let grid = format::read(
            context,
            cursor,
            &mut self.spare,
            &mut self.words,
            #[inline(always)]
            |grid, _| self.search.load(context, grid, cells),
        )?;
        let words = WordList { text: cursor.text, spans: &self.words };
        let starts = self.search.run(context, grid, words);

        if let Some(first) = starts.iter().position(|&start| start == Start::ABSENT) {
            let at = self.words[first].start;
            if task == Task::Validate {
                return Err(
                    Cursor { at, ..cursor.clone() }.unexpected("a word that occurs in the grid")
                );
            }
            let absent = starts.iter().filter(|&&start| start == Start::ABSENT).count();
            result.note(absent as u64, at);
        }
        match task {
            Task::Solve(Format::Text, absent) => {
                format::write_text(&mut result.output, grid, starts, absent)
            }
            Task::Solve(Format::Jsonl, _) => {
                let matches = words
                    .iter()
                    .zip(starts)
                    .map(|(word, start)| (word, start.to_match(grid, word)));
                format::write_json(&mut result.output, matches);
            }
            Task::Validate => {}
        }
        result.answers += starts.len() as u64;
        Ok(true)
    }
}

impl WordSolver {
    pub fn find(
        &mut self,
        executor: &Executor,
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
        let words = WordList { text: &self.spare, spans: &self.words };
        let starts = dispatch!(executor.level, simd => {
            self.search.load(Context { simd, executor }, grid, &Cells::PRINTABLE);
            self.search.run(Context { simd, executor }, grid, words)
        });
        Ok(words.iter().zip(starts).map(|(word, start)| start.to_match(grid, word)).collect())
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
