//! Shapes, and the tally of their letters.

use super::MAX_HOLES;
use crate::text::push_prefix;

/// The letters by number of holes; the last stands for any more.
const LETTERS: [u8; MAX_HOLES + 2] = *b"WAKJSD?";
/// Numbers of holes in the order in which their letters are printed.
const PRINTED: [usize; MAX_HOLES + 2] = [1, 5, 3, 2, 4, 0, 6];

/// A shape: black pixels joined at their sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Glyph {
    /// The smallest box around it.
    pub bounds: Bounds,
    /// The white regions it encloses. White that leaks out through a corner is not enclosed.
    pub holes: u64,
}

impl Glyph {
    /// `W`, `A`, `K`, `J`, `S` or `D` for 0 to 5 holes, and `?` for more.
    pub fn letter(&self) -> char {
        LETTERS[kind(self.holes)].into()
    }
}

/// A box of pixels, counted from 0 and including both ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "the names say it")]
pub struct Bounds {
    pub top: u32,
    pub left: u32,
    pub bottom: u32,
    pub right: u32,
}

impl Bounds {
    pub(crate) const EMPTY: Self = Self { top: u32::MAX, left: u32::MAX, bottom: 0, right: 0 };

    #[inline(always)]
    pub(crate) fn include(&mut self, other: Self) {
        *self = Self {
            top: self.top.min(other.top),
            left: self.left.min(other.left),
            bottom: self.bottom.max(other.bottom),
            right: self.right.max(other.right),
        };
    }
}

fn kind(holes: u64) -> usize {
    holes.min(MAX_HOLES as u64 + 1) as usize
}

/// How many shapes have each letter.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Tally([u64; MAX_HOLES + 2]);

impl Tally {
    #[inline(always)]
    pub fn add(&mut self, holes: u64) {
        self.0[kind(holes)] += 1;
    }

    /// [`Self::add`] for many shapes. Each count is kept in a byte of one word meanwhile, since
    /// adding to the same place in memory again and again is slow.
    #[inline(always)]
    pub fn add_all(&mut self, holes: &[u64]) {
        for holes in holes.chunks(u8::MAX.into()) {
            let counts: u64 = holes.iter().map(|&holes| 1 << (8 * kind(holes))).sum();
            self.merge(Self(std::array::from_fn(|kind| counts >> (8 * kind) & 0xff)));
        }
    }

    #[inline(always)]
    pub fn merge(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(count, more)| *count += more);
    }

    #[inline(always)]
    pub fn total(&self) -> u64 {
        self.0.iter().sum()
    }

    #[inline(always)]
    pub fn unknown(&self) -> u64 {
        self.0[MAX_HOLES + 1]
    }

    #[inline(always)]
    pub fn write_letters(&self, out: &mut Vec<u8>) {
        let total = self.total() as usize;
        if total == 1 {
            // Tiny images mostly have one shape, and would notice the cost of the way below.
            let letters = self.0.iter().zip(LETTERS).map(|(&count, letter)| count as u8 * letter);
            out.push(letters.sum());
        } else if total <= 16 {
            // Each letter is written to the end and then overwritten by the next, with no branch.
            let (mut letters, mut at) = ([0; 32], 0);
            for holes in PRINTED {
                letters[at.min(16)..][..16].fill(LETTERS[holes]);
                at += self.0[holes] as usize;
            }
            push_prefix(out, &letters, total);
        } else {
            for holes in PRINTED {
                out.resize(out.len() + self.0[holes] as usize, LETTERS[holes]);
            }
        }
    }

    /// Writes a case's line of text, from just after its number.
    #[inline(always)]
    pub fn write_answer(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(b": ");
        self.write_letters(out);
        out.push(b'\n');
    }
}

impl FromIterator<u64> for Tally {
    fn from_iter<I: IntoIterator<Item = u64>>(holes: I) -> Self {
        let mut tally = Self::default();
        holes.into_iter().for_each(|holes| tally.add(holes));
        tally
    }
}
