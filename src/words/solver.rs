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
        let starts = if task == Task::Read { &[] } else { self.search.run(context, grid, words) };

        if let Some(first) = starts.iter().position(|&start| start == Start::ABSENT) {
            let at = self.words[first].start;
            if task == Task::Validate {
                cursor.at = at;
                return Err(cursor.unexpected("a word that occurs in the grid"));
            }
            let absent = starts.iter().filter(|&&start| start == Start::ABSENT).count();
            result.note(absent as u64, at);
        }
        let out = &mut result.output;
        match task {
            Task::Solve(Format::Text, absent) => format::write_text(out, grid, starts, absent),
            Task::Solve(Format::Jsonl, _) => format::write_json(out, grid, words, starts),
            Task::Validate | Task::Read => {}
        }
        result.answers += self.words.len() as u64;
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
            let limits = format!("from 1 to {MAX_SIDE}, with at most {MAX_WORDS} words");
            return Err(Error::Request(format!("a grid's sides are {limits}")));
        }
        self.spare.clear();
        for (number, row) in (1..).zip(rows) {
            let length = push_line(&mut self.spare, "row", number, row.as_ref())?.len();
            if length != cols {
                let fault = format!("row {number} has {length} cells, but row 1 has {cols}");
                return Err(Error::Request(fault));
            }
        }
        self.words.clear();
        for (number, word) in (1..).zip(words) {
            self.words.push(push_line(&mut self.spare, "word", number, word.as_ref())?);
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

/// Adds a row or a word to `text`, and returns where it is.
fn push_line(text: &mut Vec<u8>, what: &str, nth: u32, line: &[u8]) -> Result<Range<usize>, Error> {
    if line.is_empty() || !Cells::PRINTABLE.holds_all(line) {
        let shown = visible(&line[..line.len().min(80)]);
        let fault =
            format!("{what} {nth} must be printable ASCII without spaces, but is `{shown}`");
        return Err(Error::Request(fault));
    }
    let span = text.len()..text.len() + line.len();
    text.extend_from_slice(line);
    text.push(b'\n');
    Ok(span)
}
