//! What the judge needs from a problem.

use std::ops::Range;
use std::sync::Arc;

use crate::batch::frame_answers;
use crate::draw::{Picture, Room};
use crate::text::visible;
use crate::{Problem, Solver};

pub(crate) type Case = Arc<dyn Subject>;

/// A change that is made only when its turn comes.
pub(crate) type Edit<'a> = Box<dyn Fn() -> Option<Case> + 'a>;

/// A case that owns its text.
pub(crate) trait Subject: Send + Sync {
    /// Writes the case as a judge would.
    fn write(&self, out: &mut Vec<u8>);

    /// Writes the reference solver's answer, without a case number.
    fn write_answer(&self, out: &mut Vec<u8>);

    /// How many lines that are not blank its answer has.
    fn answers(&self) -> usize;

    /// Says what is wrong with answer `index` in words that follow "case N", or `None` if the
    /// expected line is not one that this case could have.
    fn explain(&self, index: usize, expected: &[u8], got: Option<&[u8]>) -> Option<String>;

    /// Ways to make the case simpler, boldest first. They may break the judge rules, but repeating
    /// them must come to an end.
    fn edits(&self) -> Vec<Edit<'_>>;

    fn picture(&self, solver: &Solver, room: Room) -> Picture;
}

/// A whole input file.
pub(crate) fn input_of(problem: Problem, cases: &[Case]) -> Vec<u8> {
    let mut text = problem.framing().opening(cases.len() as u64).into_bytes();
    cases.iter().for_each(|case| case.write(&mut text));
    text.extend_from_slice(problem.framing().closing().as_bytes());
    text
}

/// A whole answer file, from the reference solver.
pub(crate) fn answer_of(problem: Problem, cases: &[Case]) -> Vec<u8> {
    let mut text = Vec::new();
    cases.iter().for_each(|case| case.write_answer(&mut text));
    frame_answers(problem.framing(), 0, text)
}

/// Stretches of `0..length` to try removing: halves, then quarters, and so on down to `finest`.
pub(crate) fn stretches(length: usize, finest: usize) -> impl Iterator<Item = Range<usize>> {
    let halve = move |&size: &usize| (size > finest).then(|| size.div_ceil(2));
    let sizes = std::iter::successors(Some(length), halve).skip(1);
    sizes.flat_map(move |size| {
        (0..length).step_by(size).map(move |start| start..length.min(start + size))
    })
}

/// A program's text in a message, shortened if it is long.
pub(crate) fn quote(text: &[u8]) -> String {
    const LONGEST: usize = 60;
    format!(
        "`{}{}`",
        visible(&text[..text.len().min(LONGEST)]),
        if text.len() > LONGEST { "..." } else { "" }
    )
}

/// What stood in the place of an answer, where there is nothing better to say of it.
pub(crate) fn quote_or_end(got: Option<&[u8]>) -> String {
    got.map_or("the end of the output".into(), quote)
}
