//! Opens a file by its first line, which tells the problem and, for words, the number of cases.

use super::sequencer::Sequencer;
use super::split::{Splitter, whole_lines};
use crate::error::Error;
use crate::input::{Edge, Input};
use crate::problem::Problem;
use crate::text::{Cursor, Parsed, Stop};

const MAX_CASES: u64 = 1_000_000_000_000_000_000;
/// Enough for the first line, unless it has much white space.
const FIRST_WINDOW: usize = 4 << 10;

/// A file that is being solved.
pub(crate) struct Batch<'a> {
    pub problem: Problem,
    pub splitter: Splitter<'a>,
    pub sequencer: Sequencer,
}

impl<'a> Batch<'a> {
    /// Reads up to the first case. No chunk will be over `chunk_limit`, unless one case is.
    pub fn open(
        input: &'a mut Input<'_>,
        given: Option<Problem>,
        strict: bool,
        chunk_limit: usize,
    ) -> Result<Self, Error> {
        let mut sequencer = Sequencer::new(input.name.clone(), strict);
        let mut splitter = Splitter::new(input, strict, chunk_limit)
            .map_err(|cause| sequencer.unreadable(cause))?;
        let (source, mut size) = (&mut splitter.source, FIRST_WINDOW.min(chunk_limit));
        loop {
            let (window, edge) =
                source.window(size).map_err(|cause| sequencer.unreadable(cause))?;
            let text = whole_lines(window, edge);
            let mut cursor = Cursor::new(text, edge == Edge::End, strict);
            cursor.skip_blank_lines();
            let mut read = cursor.clone();
            let size_check = cursor.limit_size(cursor.at, (text.len() - cursor.at) as u64);
            let parsed = size_check.and_then(|()| first_line(&mut cursor, given));
            let first = sequencer.check(parsed, text, None)?;
            // A line with the number of cases is done with. A case's header is not.
            if let Some((_, total @ Some(_))) = first {
                (sequencer.total, read) = (total, cursor);
            }
            sequencer.lines += read.lines;
            let consumed = read.at;
            size = size.max(2 * (window.len() - consumed));
            source.skip(consumed);
            if let Some((problem, _)) = first {
                return Ok(Self { problem, splitter, sequencer });
            }
        }
    }
}

fn first_line(cursor: &mut Cursor<'_>, given: Option<Problem>) -> Parsed<(Problem, Option<u64>)> {
    cursor.start_line();
    if !cursor.peek().is_ascii_digit() {
        return Err(cursor.unexpected(match given {
            Some(Problem::Words) => "the number of cases",
            Some(Problem::Glyphs) => "an image's height and width",
            None => "the number of cases (words) or an image's height and width (glyphs)",
        }));
    }
    let problem = match given {
        Some(problem) => problem,
        None => tell_problem(cursor)?,
    };
    if !problem.framing().is_counted {
        return Ok((problem, None));
    }
    let cases = cursor.long_number("the number of cases", u64::from(cursor.strict)..=MAX_CASES)?;
    cursor.end_line("the end of the line after the number of cases")?;
    Ok((problem, Some(cases)))
}

/// One number opens a words file, and two a glyphs file.
fn tell_problem(cursor: &Cursor<'_>) -> Parsed<Problem> {
    let mut ahead = Cursor { strict: false, ..cursor.clone() };
    ahead.long_number("a number", 0..=MAX_CASES)?;
    ahead.skip_gaps();
    match ahead.peek() {
        _ if ahead.is_at_end() && !ahead.is_last => Err(Stop::NeedMore(1)),
        b'0'..=b'9' => Ok(Problem::Glyphs),
        _ => Ok(Problem::Words),
    }
}
