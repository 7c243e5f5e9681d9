//! What the judge needs from a problem.

use std::ops::Range;
use std::sync::Arc;

use crate::Solver;
use crate::draw::{Picture, Room};
use crate::text::{Count, plural, visible};

pub(crate) type Case = Arc<dyn TestCase>;

/// A change that is made only when its turn comes.
pub(crate) type Edit<'a> = Box<dyn Fn() -> Option<Case> + Sync + 'a>;

/// What a failure may need, with the nearest cases that lack it.
pub(crate) type Neighbours = (String, Vec<Case>);

/// A case that owns its text.
pub(crate) trait TestCase: Send + Sync {
    /// Writes the case as a judge would.
    fn write(&self, out: &mut Vec<u8>);

    /// Writes the reference solver's answer, without a case number.
    fn write_answer(&self, out: &mut Vec<u8>);

    /// How many lines that are not blank its answer has.
    fn answers(&self) -> usize;

    /// Says what is wrong with answer `index` in words that follow "case N", or `None` if the
    /// expected line is not one that this case could have.
    fn explain(&self, index: usize, expected: &[u8], got: Option<&[u8]>) -> Option<String>;

    /// Whether it keeps the judge rules, apart from those on size.
    fn keeps_rules(&self, solver: &Solver) -> bool;

    /// Orders cases of one length by how much there is to see in them.
    fn clutter(&self) -> u64;

    /// Changes that may make the case simpler, boldest first. None takes it past a size limit of
    /// the judge that it kept, but any may break the other rules.
    fn edits<'a>(&'a self, solver: &'a Solver) -> Vec<Edit<'a>>;

    fn neighbours(&self, solver: &Solver) -> Vec<Neighbours>;

    fn picture(&self, solver: &Solver, room: Room) -> Picture;

    fn text(&self) -> Vec<u8> {
        let mut text = Vec::new();
        self.write(&mut text);
        text
    }

    /// The one order of simplicity that shrinking follows.
    fn rank(&self) -> (usize, u64) {
        (self.text().len(), self.clutter())
    }
}

/// Stretches of `0..length` to try removing, by level: halves, then quarters, and so on down to
/// single items. A level has at most `most`, with those at the two ends among them.
pub(crate) fn stretches(length: usize, most: usize) -> Vec<Vec<Range<usize>>> {
    let halve = |&size: &usize| (size > 1).then(|| size.div_ceil(2));
    let level = |size: usize| {
        let starts = (0..length - size).step_by(size * length.div_ceil(size).div_ceil(most));
        std::iter::once(length - size).chain(starts).map(|start| start..start + size).collect()
    };
    std::iter::successors(Some(length), halve).skip(1).map(level).collect()
}

/// Such as "needs 50 rows; 49 pass".
pub(crate) fn needs_count(count: u64, noun: &str) -> String {
    let verb = if count == 2 { "passes" } else { "pass" };
    format!("needs {}; {} {verb}", plural(count, noun), Count(count.saturating_sub(1)))
}

/// A program's text in a message, shortened if it is long.
pub(crate) fn quote(text: &[u8]) -> String {
    const LONGEST: usize = 60;
    let rest = if text.len() > LONGEST { "..." } else { "" };
    format!("`{}{rest}`", visible(&text[..text.len().min(LONGEST)]))
}

/// What stood in the place of an answer, where there is nothing better to say of it.
pub(crate) fn quote_or_end(got: Option<&[u8]>) -> String {
    got.map_or("the end of the output".into(), quote)
}
