//! The first line of a file: it tells the problem and, for words, the number of cases.

use super::chunks::{Chunk, Chunks, Cut};
use super::ledger::Ledger;
use crate::text::{Cursor, Parsed, Stop};
use crate::{Error, Problem};

const MAX_CASES: u64 = 1_000_000_000_000_000_000;

pub(crate) struct Opening<'a> {
    pub problem: Problem,
    pub(super) ledger: Ledger,
    /// What is left of the chunk that held the first line.
    pub(super) rest: Chunk<'a>,
}

impl<'a> Opening<'a> {
    pub fn read(
        chunks: &mut Chunks<'a>,
        name: String,
        given: Option<Problem>,
        strict: bool,
    ) -> Result<Self, Error> {
        let mut ledger = Ledger::new(name, strict);
        loop {
            let mut chunk = chunks.next().map_err(|cause| ledger.unreadable(cause))?;
            if !ledger.join(&mut chunk)? {
                continue;
            }
            let mut cursor = Cursor::new(&chunk.text, chunk.cut == Cut::End, strict);
            cursor.skip_blank_lines();
            let (blank, blank_lines) = (cursor.at, cursor.lines);
            match first_line(&mut cursor, given) {
                Ok((problem, None)) => return Ok(Self { problem, ledger, rest: chunk }),
                Ok((problem, Some(total))) => {
                    let consumed = cursor.at;
                    ledger.promise(total, consumed, cursor.lines);
                    chunk.text.start += consumed;
                    return Ok(Self { problem, ledger, rest: chunk });
                }
                Err(Stop::Fault(fault)) => return Err(ledger.error(&chunk.text, *fault, None)),
                Err(Stop::NeedMore) => ledger.advance(&mut chunk, blank, blank_lines),
            }
            chunks.give_back(chunk);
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
        _ if ahead.is_at_end() && !ahead.is_last => Err(Stop::NeedMore),
        b'0'..=b'9' => Ok(Problem::Glyphs),
        _ => Ok(Problem::Words),
    }
}
