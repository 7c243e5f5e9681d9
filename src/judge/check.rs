//! Judges an output, and says what is wrong in the problem's own terms.

use std::io::{self, Read};
use std::ops::ControlFlow;

use super::compare::{
    ABSENT, Comparison, LONGEST_LINE, LineFeeds, Mismatch, Spacing, count_answers, read_lines,
};
use super::digest::Digest;
use super::scan::{SOLVE, cases_in, find_in, scan};
use super::test_case::{quote, quote_or_end};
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
    /// As a program wrote it or, if it `decodes`, as people save it: perhaps compressed, or with a
    /// byte-order mark.
    pub fn of(input: &'a mut Input<'_>, decodes: bool) -> Result<Self, Error> {
        let (name, size) = (input.name.clone(), input.size());
        match input.text(decodes) {
            Ok(reader) => Ok(Self { name, reader, size }),
            Err(cause) => Err(Error::Read { name, cause }),
        }
    }
}

/// What [`check`] found.
pub(crate) struct Checked {
    /// `None` accepts the output.
    failure: Option<Failure>,
    /// What is amiss with the input or the answer file.
    pub notes: Vec<String>,
}

impl Checked {
    pub fn verdict(&self, ignores_space: bool) -> Option<Failure> {
        self.failure.clone().filter(|it| !ignores_space || it.verdict != Verdict::Presentation)
    }
}

/// Compares `output` with `answer`, or with the solution of the input if there is none. With an
/// answer, the input is opened only if the two differ.
pub(crate) fn check<'a>(
    solver: &Solver,
    input: impl FnOnce() -> Result<Input<'a>, Error>,
    output: Text<'_>,
    answer: Option<Text<'_>>,
) -> Result<Checked, Error> {
    let mut comparison = Comparison::new(LineFeeds::buffered(output.reader, output.size));
    let unreadable = |cause| Error::Read { name: output.name.clone(), cause };
    let Some(answer) = answer else {
        let mut wrong = None;
        let summary = scan(solver, input()?, SOLVE, &mut |chunk| {
            let mismatch = comparison.feed_solution(chunk.output).map_err(unreadable)?;
            let Some(mismatch) = mismatch else { return Ok(ControlFlow::Continue(())) };
            let index = chunk.answers.start + mismatch.answers_before;
            wrong = explain(solver, &chunk, index, &mismatch).or(Some(unexplained(&mismatch)));
            Ok(ControlFlow::Break(()))
        })?;
        let failure =
            if wrong.is_some() { wrong } else { finish(&mut comparison).map_err(unreadable)? };
        let breach = |note| format!("the input breaks the judge rules: {note}");
        return Ok(Checked { failure, notes: summary.notes.iter().map(breach).collect() });
    };
    // From here on, an input that cannot be read leaves the verdict standing.
    if let Some((index, mismatch)) = against_answer(&mut comparison, answer, &unreadable)? {
        let explained =
            input().ok().and_then(|input| explain_from(solver, input, index, &mismatch));
        return Ok(Checked { failure: explained.or(Some(unexplained(&mismatch))), notes: vec![] });
    }
    let failure = finish(&mut comparison).map_err(unreadable)?;
    if failure.as_ref().is_some_and(|failure| failure.verdict == Verdict::Presentation)
        && let Ok(solutions) = input().and_then(|input| solution_digests(solver, input))
        && solutions.contains(&comparison.output_digest())
    {
        let note = "the answer file's white space is wrong, and the output's is right";
        return Ok(Checked { failure: None, notes: vec![note.into()] });
    }
    Ok(Checked { failure, notes: vec![] })
}

/// The verdict on an output that has had all the expected tokens.
fn finish(comparison: &mut Comparison<impl Read>) -> io::Result<Option<Failure>> {
    let surplus = comparison.finish()?.as_ref().map(unexplained);
    let spacing = comparison.spacing.as_ref().map(spacing_reason);
    Ok(surplus.or(spacing.map(|reason| Failure::new(Verdict::Presentation, reason))))
}

/// The digests of the right output, with and without lines for absent words.
fn solution_digests(solver: &Solver, input: Input<'_>) -> Result<[String; 2], Error> {
    let [mut with, mut without] = <[Digest; 2]>::default();
    scan(solver, input, SOLVE, &mut |chunk| {
        with.extend(chunk.output);
        let lines = chunk.output.split_inclusive(|&byte| byte == b'\n');
        lines.filter(|&line| line != ABSENT).for_each(|line| without.extend(line));
        Ok(ControlFlow::Continue(()))
    })?;
    Ok([with, without].map(|digest| digest.to_string()))
}

/// The first mismatch, and which of the file's answers it is in.
fn against_answer(
    comparison: &mut Comparison<impl Read>,
    answer: Text<'_>,
    unreadable: &impl Fn(io::Error) -> Error,
) -> Result<Option<(u64, Mismatch)>, Error> {
    let (mut lines, mut block, mut answers) =
        (LineFeeds::buffered(answer.reader, answer.size), Vec::new(), 0);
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
) -> Option<Failure> {
    let look = |chunk: SolvedChunk<'_>| {
        chunk.answers.contains(&index).then(|| explain(solver, &chunk, index, mismatch))
    };
    find_in(solver, input, SOLVE, look).ok()?.0?
}

/// Explains a mismatch in answer `index` of the file, which lies in `chunk`.
fn explain(
    solver: &Solver,
    chunk: &SolvedChunk<'_>,
    index: u64,
    mismatch: &Mismatch,
) -> Option<Failure> {
    let mut index = (index - chunk.answers.start) as usize;
    let own =
        chunk.output.split(|&byte| byte == b'\n').filter(|line| !line.is_empty()).nth(index)?;
    let mut cases = cases_in(solver, chunk);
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
    let reason = format!("case {}{reason}{doubt}", Count(number + 1));
    Some(Failure { case: Some(number), ..Failure::new(Verdict::WrongAnswer, reason) })
}

fn unexplained(Mismatch { line, expected, got, .. }: &Mismatch) -> Failure {
    let [expected, got] = [expected, got].map(|line| quote_or_end(line.as_deref()));
    let reason = format!("line {}: expected {expected}, got {got}", Count(*line));
    Failure::new(Verdict::WrongAnswer, reason)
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
    let (line, expected, got) = (Count(spacing.line), name(spacing.expected), name(spacing.got));
    format!("line {line}: expected {expected}, got {got}; all tokens are right")
}
