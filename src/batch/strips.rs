//! Solves the rows of a giant case as a stream brings them, so that its text need not be kept.
//!
//! A chunk that holds only rows is reduced to a strip by the thread that gets it. In order, each
//! strip is then joined to the head of its case, and the carry keeps just the header and the last row.
//! Whatever does not fit that, such as the case's end, untidy rows or a fault, is read as usual.

use fearless_simd::dispatch;

use super::carry::Carry;
use super::chunks::{Chunk, Cut, Promise};
use crate::parallel::{Context, Executor};
use crate::problem::{CaseSolver, Head};
use crate::text::Rows;

/// With fewer rows to a chunk, the seams between chunks would be too much of the work.
pub(super) const FEWEST_ROWS: usize = 16;

/// The chunk as rows, if it may be the middle of a case.
pub(super) fn rows_of<'a>(chunk: &'a Chunk<'_>) -> Option<Rows<'a>> {
    matches!(chunk.cut, Cut::Anywhere | Cut::Stall)
        .then(|| Rows::filling(&chunk.text))?
        .filter(|rows| rows.rows >= FEWEST_ROWS)
}

pub(super) fn reduce<M: CaseSolver>(
    executor: &Executor,
    mill: &mut M,
    rows: Rows<'_>,
) -> Option<M::Strip> {
    dispatch!(executor.level, simd => mill.strip(Context { simd, executor }, rows))
}

/// Adds `rows` and their `strip` to the carried case, or changes nothing and returns `None`.
pub(super) fn absorb<M: CaseSolver>(
    (executor, mill): (&Executor, &mut M),
    (carry, head): (&mut Carry, &mut Option<Head<M::Strip>>),
    (rows, strip): (Rows<'_>, M::Strip),
) -> Option<()> {
    // A carry that has piled up is untidy, and reading it again for each chunk would be quadratic.
    let carried = Some(carry.text()).filter(|text| text.len() <= 4 * rows.text.len())?;
    let promise = Promise::of(carried).filter(|promise| promise.cols == rows.cols)?;
    // Strips that join share a row, so the carried rows go on into the chunk's first.
    let bridge = [&carried[promise.start..], rows.band(0..1).bytes()].concat();
    let bridge = Rows::filling(&bridge).filter(|bridge| bridge.cols == rows.cols)?;
    let dropped = (bridge.rows - 1) + (rows.rows - 1);
    let rows_before = head.as_ref().map_or(0, |head| head.rows_before) + dropped;
    let bridge = (rows_before < promise.rows).then(|| reduce(executor, mill, bridge))??;

    let mut strip = mill.join(bridge, strip);
    if let Some(head) = head.take() {
        strip = mill.join(head.strip, strip);
    }
    *head = Some(Head { strip, rows_before });
    carry.replace_lines(promise.start, dropped as u64, rows.band(rows.rows - 1..rows.rows).bytes());
    Some(())
}
