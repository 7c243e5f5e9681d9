//! Judges an output, and says what is wrong in the problem's own terms.

use std::io::{self, BufRead, Read};
use std::ops::ControlFlow;

use super::compare::{
    Comparison, LONGEST_LINE, Lines, Mismatch, Spacing, count_answers, read_lines,
};
use super::scan::{cases_in, find_in, scan};
use super::subject::{quote, quote_or_end};
use super::{Failure, Verdict};
use crate::batch::SolvedChunk;
use crate::text::Count;
use crate::{Error, Input, Solver};

/// An output or an answer.
pub(crate) struct Text<'a> {
    pub name: String,
    pub reader: Box<dyn Read + 'a>,
    /// A hint that spares small texts a large buffer.
    pub size: Option<u64>,
}

impl<'a> Text<'a> {
    /// As people save it: perhaps compressed, or with a byte-order mark.
    pub fn decoded(input: &'a mut Input<'_>) -> Result<Self, Error> {
        Self::of(input, true)
    }

    /// As a program wrote it.
    pub fn raw(input: &'a mut Input<'_>) -> Result<Self, Error> {
        Self::of(input, false)
    }

    fn of(input: &'a mut Input<'_>, decodes: bool) -> Result<Self, Error> {
        let (name, size) = (input.name.clone(), input.size());
        match input.text(decodes) {
            Ok(reader) => Ok(Self { name, reader, size }),
            Err(cause) => Err(Error::Read { name, cause }),
        }
    }
}

/// Compares `output` with `answer`, or with the solution of the input if there is none. With an
/// answer, the input is opened only to explain a wrong token. `None` accepts the output.
pub(crate) fn check<'a>(
    solver: &Solver,
    input: impl FnOnce() -> Result<Input<'a>, Error>,
    output: Text<'_>,
    answer: Option<Text<'_>>,
) -> Result<Option<Failure>, Error> {
    let mut comparison = Comparison::new(Lines::buffered(output.reader, output.size));
    let unreadable = |cause| Error::Read { name: output.name.clone(), cause };
    let wrong = match answer {
        Some(answer) => {
            against_answer(&mut comparison, answer, &unreadable)?.map(|(index, mismatch)| {
                // An input that cannot be read leaves the verdict standing, with a plainer reason.
                input()
                    .ok()
                    .and_then(|input| explain_from(solver, input, index, &mismatch))
                    .unwrap_or_else(|| plain_reason(&mismatch))
            })
        }
        None => {
            let mut wrong = None;
            scan(solver, input()?, |piece| {
                let Some(mismatch) = comparison.feed(piece.output).map_err(unreadable)? else {
                    return Ok(ControlFlow::Continue(()));
                };
                let index = piece.answers.start + mismatch.answers_before;
                wrong = Some(
                    explain(solver, &piece, index, &mismatch)
                        .unwrap_or_else(|| plain_reason(&mismatch)),
                );
                Ok(ControlFlow::Break(()))
            })?;
            wrong
        }
    };
    let wrong = match wrong {
        Some(reason) => Some(reason),
        None => comparison.finish().map_err(unreadable)?.as_ref().map(plain_reason),
    };
    let presentation = comparison.spacing.map(|spacing| Failure {
        verdict: Verdict::Presentation,
        reason: spacing_reason(&spacing),
    });
    Ok(wrong.map(|reason| Failure { verdict: Verdict::WrongAnswer, reason }).or(presentation))
}

/// The first mismatch, and which of the file's answers it is in.
fn against_answer(
    comparison: &mut Comparison<impl BufRead>,
    answer: Text<'_>,
    unreadable: &impl Fn(io::Error) -> Error,
) -> Result<Option<(u64, Mismatch)>, Error> {
    let (mut lines, mut block, mut answers) =
        (Lines::buffered(answer.reader, answer.size), Vec::new(), 0);
    loop {
        read_lines(&mut lines, &mut block)
            .map_err(|cause| Error::Read { name: answer.name.clone(), cause })?;
        if block.is_empty() {
            return Ok(None);
        }
        if let Some(mismatch) = comparison.feed(&block).map_err(unreadable)? {
            return Ok(Some((answers + mismatch.answers_before, mismatch)));
        }
        answers += count_answers(&block);
    }
}

fn explain_from(
    solver: &Solver,
    input: Input<'_>,
    index: u64,
    mismatch: &Mismatch,
) -> Option<String> {
    let look = |piece: SolvedChunk<'_>| {
        piece.answers.contains(&index).then(|| explain(solver, &piece, index, mismatch))
    };
    find_in(solver, input, look).ok()?.0?
}

/// Explains a mismatch in answer `index` of the file, which lies in `piece`.
fn explain(
    solver: &Solver,
    piece: &SolvedChunk<'_>,
    index: u64,
    mismatch: &Mismatch,
) -> Option<String> {
    let mut index = (index - piece.answers.start) as usize;
    let own =
        piece.output.split(|&byte| byte == b'\n').filter(|line| !line.is_empty()).nth(index)?;
    let mut cases = cases_in(solver, piece);
    let (number, case) = loop {
        let (number, case) = cases.next()?;
        if index < case.answers() {
            break (number, case);
        }
        index -= case.answers();
    };
    let (expected, got) = (mismatch.expected.as_deref()?, mismatch.got.as_deref());
    if expected.len().max(got.map_or(0, <[u8]>::len)) as u64 >= LONGEST_LINE {
        return None;
    }
    let reason = case.explain(index, expected, got)?;
    let doubt = match own.trim_ascii() == expected.trim_ascii() {
        true => String::new(),
        false => format!("; but the answer file looks wrong, as glyphmill finds {}", quote(own)),
    };
    Some(format!("case {}{reason}{doubt}", Count(number + 1)))
}

fn plain_reason(Mismatch { line, expected, got, .. }: &Mismatch) -> String {
    format!(
        "line {}: expected {}, got {}",
        Count(*line),
        quote_or_end(expected.as_deref()),
        quote_or_end(got.as_deref())
    )
}

fn spacing_reason(spacing: &Spacing) -> String {
    let name = |byte: Option<u8>| match byte {
        None => "the end of the output".into(),
        Some(b'\n') if spacing.at_line_start => "a blank line".into(),
        Some(b'\n') => "the end of the line".into(),
        Some(b' ') => "a space".into(),
        Some(b'\t') => "a tab".into(),
        Some(byte) => quote(&[byte]),
    };
    format!(
        "line {}: expected {}, got {}; all tokens are right",
        Count(spacing.line),
        name(spacing.expected),
        name(spacing.got)
    )
}
