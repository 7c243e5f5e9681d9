//! Places and directions in a grid.

use std::fmt;
use std::ops::Range;

use crate::simd::set_bits;
use crate::text::Rows;

/// The way a word runs from its first letter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Direction {
    Right,
    DownRight,
    Down,
    DownLeft,
    Left,
    UpLeft,
    Up,
    UpRight,
}

impl Direction {
    /// Clockwise from `Right`. Of several directions from one start, the earliest is reported.
    pub const ALL: [Self; 8] = [
        Self::Right,
        Self::DownRight,
        Self::Down,
        Self::DownLeft,
        Self::Left,
        Self::UpLeft,
        Self::Up,
        Self::UpRight,
    ];

    /// One of each two opposites: those that go forwards through a grid's text.
    pub(crate) const FORWARD: [Self; 4] =
        [Self::Right, Self::DownRight, Self::Down, Self::DownLeft];

    /// The change in row and column from one letter to the next.
    pub const fn step(self) -> (isize, isize) {
        const STEPS: &[(isize, isize); 8] =
            &[(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)];
        STEPS[self as usize]
    }

    /// The bytes from one letter to the next, where rows are `stride` bytes apart.
    pub(crate) const fn offset(self, stride: usize) -> isize {
        self.step().0 * stride as isize + self.step().1
    }

    pub(crate) fn opposite(self) -> Self {
        Self::ALL[(self as usize + 4) % 8]
    }

    pub(crate) fn name(self) -> &'static str {
        ["right", "down-right", "down", "down-left", "left", "up-left", "up", "up-right"]
            [self as usize]
    }

    /// The cell `steps` away from `(row, col)`. Off the top or the left, it wraps to a huge value.
    pub(crate) fn walk(self, (row, col): (usize, usize), steps: usize) -> (usize, usize) {
        let (down, right) = self.step();
        (
            row.wrapping_add_signed(down * steps as isize),
            col.wrapping_add_signed(right * steps as isize),
        )
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Where a word lies. Cells are `(row, column)`, counted from 1 as the judge does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Match {
    /// The first letter.
    pub start: (usize, usize),
    /// The last letter.
    pub end: (usize, usize),
    /// The way from one to the other.
    pub direction: Direction,
}

/// A case's words, left in their text so that vector loads may run past them.
#[derive(Clone, Copy)]
pub(crate) struct WordList<'a> {
    pub text: &'a [u8],
    pub spans: &'a [Range<usize>],
}

impl<'a> WordList<'a> {
    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = &'a [u8]> {
        self.spans.iter().map(move |span| &self.text[span.clone()])
    }
}

/// A word's first cell, from 0. A smaller start is a better answer, and `ABSENT` is the largest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Start(pub u64);

impl Start {
    pub const ABSENT: Self = Self(u64::MAX);

    #[inline(always)]
    pub fn new(row: usize, col: usize) -> Self {
        Self((row as u64) << 32 | col as u64)
    }

    #[inline(always)]
    pub fn cell(self) -> (usize, usize) {
        ((self.0 >> 32) as usize, self.0 as u32 as usize)
    }

    /// The cell from 1, or `(0, 0)` for `ABSENT`.
    #[inline(always)]
    pub fn printed(self) -> (usize, usize) {
        (((self.0 >> 32) as u32).wrapping_add(1) as usize, (self.0 as u32).wrapping_add(1) as usize)
    }

    /// Adds the direction and the end. Searches find only starts, which is all that text output needs.
    pub fn to_match(self, grid: Rows<'_>, word: &[u8]) -> Option<Match> {
        let spells = |&direction: &Direction| {
            matching_letters(grid, self.cell(), direction, word) == word.len()
        };
        let direction = directions_from(grid, self.cell(), word).find(spells)?;
        let start = self.printed();
        Some(Match { start, end: direction.walk(start, word.len() - 1), direction })
    }
}

const LOWER: [u8; 256] = {
    let (mut lower, mut byte) = ([0; 256], 0);
    while byte < 256 {
        lower[byte] = (byte as u8).to_ascii_lowercase();
        byte += 1;
    }
    lower
};

/// The directions in which `letters` may run from `cell`, going by the second of them alone.
#[inline]
pub(crate) fn directions_from(
    grid: Rows<'_>,
    (row, col): (usize, usize),
    letters: &[u8],
) -> impl Iterator<Item = Direction> + use<> {
    let mut possible = u8::MAX;
    if let [_, second, ..] = letters {
        // All eight are tested without a branch, as which one matches is unpredictable.
        let at = row.wrapping_mul(grid.stride).wrapping_add(col);
        for (bit, direction) in Direction::ALL.into_iter().enumerate() {
            let next =
                at.wrapping_add_signed(direction.offset(grid.stride)).min(grid.text.len() - 1);
            possible &= !(u8::from((grid.text[next] ^ second) & 31 != 0) << bit);
        }
    }
    set_bits(possible.into()).map(|bit| Direction::ALL[bit])
}

/// How many of the word's last letters are in place if it runs from `start`; none if it would not
/// fit. Its first letters are those that a filter has seen, so a wrong one is likelier at the end.
#[inline]
pub(crate) fn matching_letters(
    grid: Rows<'_>,
    start: (usize, usize),
    direction: Direction,
    word: &[u8],
) -> usize {
    let is_inside = |(row, col)| row < grid.rows && col < grid.cols;
    let end = direction.walk(start, word.len() - 1);
    if !is_inside(start) || !is_inside(end) {
        return 0;
    }
    let (mut at, step) = (end.0 * grid.stride + end.1, -direction.offset(grid.stride));
    let matches = |letter: &&u8| {
        let cell = grid.text[at];
        at = at.wrapping_add_signed(step);
        LOWER[usize::from(cell)] == LOWER[usize::from(**letter)]
    };
    word.iter().rev().take_while(matches).count()
}
