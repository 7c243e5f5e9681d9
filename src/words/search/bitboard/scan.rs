//! One word's starts. In outline, for each row from the top and each direction:
//!
//! ```text
//! starts = AND over j of (row + j * down of letter j's board) >> j * right
//! ```
//!
//! A vector takes several rows at once, and letters are ANDed in only while candidates survive.

use std::ops::{ControlFlow, Range};

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{Board, Boards, Index, SIDE};
use crate::simd::set_bits;
use crate::words::grid::{Direction, Start};

/// Each test for survivors is hard to predict, so several letters are tried between two.
const LETTERS_PER_TEST: usize = 4;

impl Index {
    /// The word's topmost, then leftmost, start in `rows`, or in a few rows after them.
    #[simd]
    #[inline(never)]
    pub(super) fn first_start<S: Simd>(&self, simd: S, word: &[u8], rows: Range<usize>) -> Start {
        let first = self.visit(
            simd,
            word,
            rows,
            #[inline(always)]
            |row, col| ControlFlow::Break(Start::new(row, col)),
        );
        first.break_value().unwrap_or(Start::ABSENT)
    }

    /// Calls `visit` with the word's starts in `rows` or just after, in reading order, until it breaks.
    #[inline(always)]
    pub fn visit<S: Simd, B>(
        &self,
        simd: S,
        word: &[u8],
        mut rows: Range<usize>,
        mut visit: impl FnMut(usize, usize) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        if !(1..=SIDE).contains(&word.len()) {
            return ControlFlow::Continue(());
        }
        let boards = self.boards();
        let last = word.len() - 1;
        let letter = |at: usize| Letter { boards, board: Board::of(word[at]), steps: at % SIDE };
        // The last letter goes early: it rules out starts too near a side, and near misses.
        let (first, end) = (letter(0), letter(last));
        loop {
            // In a call of their own, the second and third letters are shifted by constants.
            let found = match last {
                2.. => self.filter(simd, &rows, [first, letter(1), letter(2), end]),
                _ => self.filter(simd, &rows, [first, end, end, end]),
            };
            let Some((here, mut alive)) = found else { return ControlFlow::Continue(()) };
            rows.start = here + S::u64s::LEN;

            let (candidates, mut next) = (first.board.rows(simd, boards, here, 0), 3);
            let starts = loop {
                let starts = candidates & any_direction::<S>(alive);
                if next >= last || starts.simd_eq(0).all_true() {
                    break starts;
                }
                for offset in 0..LETTERS_PER_TEST {
                    letter(last.min(next + offset)).narrow(simd, here, &mut alive);
                }
                next += LETTERS_PER_TEST;
            };
            for lane in set_bits(starts.simd_ne(0).to_bitmask()) {
                for col in set_bits(starts.as_slice()[lane % S::u64s::LEN]) {
                    visit(here + lane, col)?;
                }
            }
        }
    }

    /// The first group of `rows` where four letters line up, and for each direction the starts that
    /// have the last three.
    #[inline(always)]
    fn filter<S: Simd>(
        &self,
        simd: S,
        rows: &Range<usize>,
        [first, second, third, fourth]: [Letter<'_>; 4],
    ) -> Option<(usize, [S::u64s; 8])> {
        let mut top = rows.start;
        while top < rows.end.min(self.rows).min(SIDE) {
            let mut alive = fourth.ahead(simd, top);
            second.narrow(simd, top, &mut alive);
            third.narrow(simd, top, &mut alive);
            let candidates = first.board.rows(simd, first.boards, top, 0);
            if (candidates & any_direction::<S>(alive)).simd_ne(0).any_true() {
                return Some((top, alive));
            }
            top += S::u64s::LEN;
        }
        None
    }
}

#[inline(always)]
fn any_direction<S: Simd>([a, b, c, d, e, f, g, h]: [S::u64s; 8]) -> S::u64s {
    ((a | b) | (c | d)) | ((e | f) | (g | h))
}

/// A letter of a word: its board, and how far it is from the word's start.
#[derive(Clone, Copy)]
struct Letter<'a> {
    boards: &'a Boards,
    board: Board,
    steps: usize,
}

impl Letter<'_> {
    #[inline(always)]
    fn narrow<S: Simd>(&self, simd: S, top: usize, alive: &mut [S::u64s; 8]) {
        let ahead = self.ahead(simd, top);
        for direction in 0..8 {
            alive[direction] &= ahead[direction];
        }
    }

    /// For each direction, the starts in the rows from `top` that have this letter in its place.
    #[inline(always)]
    fn ahead<S: Simd>(&self, simd: S, top: usize) -> [S::u64s; 8] {
        let mut starts = [S::u64s::splat(simd, 0); 8];
        for (starts, direction) in starts.iter_mut().zip(Direction::ALL) {
            let (down, right) = direction.step();
            let rows = self.board.rows(simd, self.boards, top, down * self.steps as isize);
            *starts = match right {
                1 => rows >> self.steps as u32,
                -1 => rows << self.steps as u32,
                _ => rows,
            };
        }
        starts
    }
}
