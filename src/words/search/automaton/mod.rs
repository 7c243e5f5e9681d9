//! The search that stays linear on any text: every row, column and diagonal through an automaton.
//!
//! The obvious way reads one line after another, and waits for memory at each step. Here
//! neighbouring lines advance side by side, so that memory is read in order and their steps overlap
//! in the CPU. Threads take different lines. Line ends send a line that wraps back to the root.

mod trie;

use std::array::from_fn;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::stage::{Outcome, Stage, WordId};
use crate::words::Direction;
use trie::Trie;

/// Bounds on an automaton's memory: more letters than this take several passes.
const LETTERS_PER_PASS: usize = 1 << 24;
const TABLE_SIZE: usize = 1 << 22;
const BYTES_PER_PART: usize = 1 << 20;
/// Rows lie far apart, and only so many can share the cache; columns are best taken in wide strips.
const ROWS_ABREAST: usize = 4;
const FEWEST_COLUMNS_ABREAST: usize = 1024;

pub(super) fn search(stage: &Stage<'_>, words: &[WordId]) -> Outcome {
    let mut letters = 0;
    let is_same_pass = |&id: &WordId, _: &WordId| {
        let before = letters;
        letters += stage.word(id).len();
        before / LETTERS_PER_PASS == letters / LETTERS_PER_PASS
    };
    words.chunk_by(is_same_pass).try_for_each(|pass| search_once(stage, pass))
}

fn search_once(stage: &Stage<'_>, words: &[WordId]) -> Outcome {
    let (text, stride) = (stage.grid.bytes(), stage.grid.stride);
    // Filling a table much larger than the grid would take longer than it saves.
    let table_size = TABLE_SIZE.min(text.len() * 4);
    let trie = Trie::new(&Vec::from_iter(words.iter().map(|&id| stage.word(id))), table_size);
    // For each state, the smallest offset at which a line reached it.
    let mut first = Vec::from_iter(trie.fail.iter().map(|_| AtomicUsize::new(usize::MAX)));

    for direction in Direction::FORWARD {
        let (next, reached) = (trie.stepper(), &first[..]);
        let advance = move |state: &mut u32, at: usize, cell: u8| {
            *state = next(*state, cell);
            if at < reached[*state as usize].load(Relaxed) {
                std::hint::cold_path();
                reached[*state as usize].fetch_min(at, Relaxed);
            }
        };
        if direction == Direction::Right {
            let group = stride * ROWS_ABREAST;
            stage.in_parts(text.len(), BYTES_PER_PART.next_multiple_of(group), |part| {
                part.step_by(group).for_each(|start| scan_rows(text, start, stride, advance));
                Ok(())
            })?;
        } else {
            let step = direction.offset(stride) as usize;
            let abreast = BYTES_PER_PART.div_ceil(stage.grid.rows).max(FEWEST_COLUMNS_ABREAST);
            stage.in_parts(step, abreast, |starts| {
                scan_columns(text, starts, step, advance);
                Ok(())
            })?;
        }

        // Reaching a state also reaches every suffix of it.
        for state in (1..first.len()).rev() {
            let at = *first[state].get_mut();
            let suffix = first[trie.fail[state] as usize].get_mut();
            *suffix = at.min(*suffix);
        }
        // A word starts some steps before the cell where it ends, and just where its reverse does.
        for (&id, ends) in words.iter().zip(trie.ends.chunks(2)) {
            for (&state, steps) in ends.iter().zip([stage.word(id).len() - 1, 0]) {
                if let at @ ..usize::MAX = *first[state as usize].get_mut() {
                    stage.record(id, direction.opposite().walk((at / stride, at % stride), steps));
                }
            }
        }
        first.iter_mut().for_each(|at| *at.get_mut() = usize::MAX);
    }
    Ok(())
}

/// The rows from the offset `start`. Short of rows, the last is simply read more than once.
#[inline(never)]
fn scan_rows(text: &[u8], start: usize, stride: usize, advance: impl Fn(&mut u32, usize, u8)) {
    let starts: [_; ROWS_ABREAST] = from_fn(|row| (start + row * stride).min(text.len() - stride));
    let (rows, mut states) = (starts.map(|start| &text[start..][..stride]), [0; ROWS_ABREAST]);
    for col in 0..stride {
        for ((state, start), row) in states.iter_mut().zip(starts).zip(rows) {
            advance(state, start + col, row[col]);
        }
    }
}

/// The lines that start at the offsets `lines` and go on in steps of `step`.
#[inline(never)]
fn scan_columns(
    text: &[u8],
    lines: Range<usize>,
    step: usize,
    advance: impl Fn(&mut u32, usize, u8),
) {
    let mut states = vec![0; lines.len()];
    for start in (lines.start..text.len()).step_by(step) {
        for (offset, (state, &cell)) in states.iter_mut().zip(&text[start..]).enumerate() {
            advance(state, start + offset, cell);
        }
    }
}
