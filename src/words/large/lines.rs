//! The search that stays linear on any text: every row, column and diagonal through an automaton.
//!
//! Neighbouring lines advance side by side, so that memory is read in order and their steps overlap
//! in the CPU. Threads take different lines. Line ends send a line that wraps back to the root.

use std::array::from_fn;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::automaton::Automaton;
use super::{Band, Query};
use crate::words::Direction;

/// Bounds on an automaton's memory: more letters than this take several passes.
const LETTERS_PER_PASS: usize = 1 << 24;
const TABLE_SIZE: usize = 1 << 22;
const BYTES_PER_PART: usize = 1 << 20;
/// Rows lie far apart, and only so many can share the cache; columns are best taken in wide strips.
const ROWS_ABREAST: usize = 4;
const FEWEST_COLUMNS_ABREAST: usize = 1024;

pub(super) fn search(band: &Band<'_>, mut queries: &[&Query<'_>]) {
    while !queries.is_empty() {
        let mut letters = 0;
        let fits = |query: &&&Query<'_>| {
            letters += query.word.len();
            letters <= LETTERS_PER_PASS
        };
        let pass;
        (pass, queries) = queries.split_at(queries.iter().take_while(fits).count().max(1));
        search_once(band, pass, TABLE_SIZE.min(band.grid.bytes().len() * 4));
    }
}

pub(super) fn search_once(band: &Band<'_>, queries: &[&Query<'_>], table_size: usize) {
    let automaton =
        Automaton::new(&Vec::from_iter(queries.iter().map(|query| query.word)), table_size);
    let (text, stride) = (band.grid.bytes(), band.grid.stride);
    let mut first = Vec::from_iter(automaton.fail.iter().map(|_| AtomicUsize::new(usize::MAX)));

    for (direction, step) in [1, stride + 1, stride, stride - 1].into_iter().enumerate() {
        let sweep = Sweep { automaton: &automaton, text, first: &first };
        if direction == 0 {
            let rows = BYTES_PER_PART.div_ceil(stride * ROWS_ABREAST) * ROWS_ABREAST;
            band.executor.map(band.grid.rows.div_ceil(rows), |part| {
                for top in
                    (part * rows..band.grid.rows.min((part + 1) * rows)).step_by(ROWS_ABREAST)
                {
                    sweep.rows(top * stride..text.len().min((top + ROWS_ABREAST) * stride), stride);
                }
            });
        } else {
            let abreast = BYTES_PER_PART.div_ceil(band.grid.rows).max(FEWEST_COLUMNS_ABREAST);
            band.executor.map(step.div_ceil(abreast), |part| {
                sweep.columns(part * abreast..step.min((part + 1) * abreast), step);
            });
        }

        // Reaching a state also reaches every suffix of it.
        for state in (1..first.len()).rev() {
            let at = *first[state].get_mut();
            let suffix = first[automaton.fail[state] as usize].get_mut();
            *suffix = at.min(*suffix);
        }
        for (query, ends) in queries.iter().zip(automaton.ends.chunks(2)) {
            for (&state, steps_back) in ends.iter().zip([query.word.len() - 1, 0]) {
                if let at @ ..usize::MAX = *first[state as usize].get_mut() {
                    band.record(
                        query,
                        Direction::ALL[direction + 4].walk((at / stride, at % stride), steps_back),
                    );
                }
            }
        }
        first.iter_mut().for_each(|at| *at.get_mut() = usize::MAX);
    }
}

struct Sweep<'a> {
    automaton: &'a Automaton,
    text: &'a [u8],
    /// For each state, the smallest offset at which a line reached it.
    first: &'a [AtomicUsize],
}

impl Sweep<'_> {
    fn rows(&self, range: Range<usize>, stride: usize) {
        let advance = self.advancer();
        // Short of rows, the last is simply read more than once.
        let starts: [usize; ROWS_ABREAST] =
            from_fn(|row| (range.start + row * stride).min(range.end - stride));
        let (rows, mut states) =
            (starts.map(|start| &self.text[start..][..stride]), [0; ROWS_ABREAST]);
        for col in 0..stride {
            for ((state, start), row) in states.iter_mut().zip(starts).zip(rows) {
                advance(state, start + col, row[col]);
            }
        }
    }

    /// The lines that start at the offsets `starts` and go on in steps of `step`.
    fn columns(&self, starts: Range<usize>, step: usize) {
        let (advance, mut states) = (self.advancer(), vec![0; starts.len()]);
        for start in (starts.start..self.text.len()).step_by(step) {
            for (offset, (state, &cell)) in states.iter_mut().zip(&self.text[start..]).enumerate() {
                advance(state, start + offset, cell);
            }
        }
    }

    /// Moves a line's state over the cell at an offset.
    #[inline(always)]
    fn advancer(&self) -> impl Fn(&mut u32, usize, u8) {
        let (next, first) = (self.automaton.stepper(), self.first);
        move |state, at, cell| {
            *state = next(*state, cell);
            let first = &first[*state as usize];
            if at < first.load(Relaxed) {
                std::hint::cold_path();
                first.fetch_min(at, Relaxed);
            }
        }
    }
}
