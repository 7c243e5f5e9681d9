//! Finds where the black runs of a row do anything but continue the runs above them one to one.
//!
//! A *link* is a stretch where both rows are black. A *spur* is a stretch where only one is. A spur
//! with a link at exactly one end is an edge that moved, and changes nothing. The others are events:
//!
//! ```text
//!          birth    death    split      merge
//! above    .....    .###.    #######    ##...##
//! below    .###.    .....    ##...##    #######
//!              ^        ^         ^          ^
//! ```
//!
//! Each event is marked just after its spur, where the bit itself tells if a link follows. Whether
//! one came before takes an addition: adding the links to their row sends a carry through exactly
//! the spurs that follow a link. Rows end in white, so the bitmap is scanned as one long row.

use fearless_simd::prelude::*;

use super::Bitmap;
use super::bitmap::SLACK;

/// Words scanned at a time.
pub(super) const BLOCK: usize = 64;

pub(super) struct Block {
    /// One bit for each word of `events` that is not zero.
    pub busy: u64,
    pub events: [u64; BLOCK],
    /// Set where a link starts.
    pub links: [u64; BLOCK],
    /// The events whose spur is in the lower row: births and merges.
    pub in_lower: [u64; BLOCK],
}

impl Default for Block {
    fn default() -> Self {
        Self { busy: 0, events: [0; BLOCK], links: [0; BLOCK], in_lower: [0; BLOCK] }
    }
}

impl Block {
    /// Scans `length` words from index `first`, each against the word above it.
    #[inline(always)]
    pub fn scan<S: Simd>(&mut self, simd: S, bitmap: &Bitmap, first: usize, length: usize) {
        let lanes = S::u64s::LEN;
        let (uppers, lowers) = (bitmap.words(), &bitmap.words()[bitmap.stride()..]);
        let first = first - bitmap.stride();
        let (upper_words, lower_words) =
            (&uppers[first - 1..][..length + SLACK], &lowers[first - 1..][..length + SLACK]);
        let mut busy = 0;
        for at in (0..length.min(BLOCK)).step_by(lanes) {
            let (upper, lower) =
                (Words::<S>::load(simd, upper_words, at), Words::<S>::load(simd, lower_words, at));
            let both = Words { here: upper.here & lower.here, before: upper.before & lower.before };
            let (mut upper_carry, mut lower_carry) =
                (upper.carry(simd, &both), lower.carry(simd, &both));
            if ((upper.before ^ lower.before).simd_eq(u64::MAX)).any_true() {
                let count = lanes.min(length - at);
                upper_carry = carries(simd, uppers, lowers, first + at, count);
                lower_carry = carries(simd, lowers, uppers, first + at, count);
            }
            let in_lower = lower.events(&both, lower_carry);
            let events = upper.events(&both, upper_carry) | in_lower;
            events.store_slice(&mut self.events[at..][..lanes]);
            in_lower.store_slice(&mut self.in_lower[at..][..lanes]);
            (both.here & !both.to_the_left()).store_slice(&mut self.links[at..][..lanes]);
            busy |= events.simd_ne(0).to_bitmask() << at;
        }
        self.busy = busy & crate::machine::low_bits(length);
    }
}

/// Consecutive words of pixels, and the word before each.
struct Words<S: Simd> {
    here: S::u64s,
    before: S::u64s,
}

impl<S: Simd> Words<S> {
    #[inline(always)]
    fn load(simd: S, words: &[u64], at: usize) -> Self {
        let words = &words[at..][..=S::u64s::LEN];
        Self {
            here: S::u64s::from_slice(simd, &words[1..]),
            before: S::u64s::from_slice(simd, &words[..S::u64s::LEN]),
        }
    }

    /// Each pixel's left neighbour.
    #[inline(always)]
    fn to_the_left(&self) -> S::u64s {
        (self.here + self.here) | self.before >> 63
    }

    /// The carry out of the word before: whether its last pixel outside a spur is a link rather
    /// than white. Of two disjoint sets of bits, the larger number has the highest.
    #[inline(always)]
    fn carry(&self, simd: S, links: &Self) -> S::u64s {
        links.before.simd_gt(!self.before).select(S::u64s::splat(simd, 1), S::u64s::splat(simd, 0))
    }

    #[inline(always)]
    fn events(&self, links: &Self, carry: S::u64s) -> S::u64s {
        let spurs = Self { here: self.here ^ links.here, before: self.before ^ links.before };
        let follows_link = self.here + links.here + carry;
        spurs.to_the_left() & !spurs.here & !(follows_link ^ links.here)
    }
}

/// The carries into `count` words from `first`, where a spur may span whole words. Only the word
/// in which a spur ends looks back, so the time stays linear.
#[inline(always)]
fn carries<S: Simd>(simd: S, row: &[u64], other: &[u64], first: usize, count: usize) -> S::u64s {
    #[inline(never)]
    fn look_back(row: &[u64], other: &[u64], at: usize) -> u64 {
        let is_spur = |at: &usize| row[*at] & !other[*at] == u64::MAX;
        let origin = (!is_spur(&at)).then(|| (0..at).rev().find(|at| !is_spur(at))).flatten();
        origin.map_or(0, |at| u64::from(row[at] & other[at] > !row[at]))
    }
    let mut carries = S::u64s::splat(simd, 0);
    for lane in 0..count {
        carries.as_mut_slice()[lane] = look_back(row, other, first + lane);
    }
    carries
}
