//! Finds where the black runs of a row do anything but continue the runs above them one to one.
//!
//! The obvious version walks along two rows and compares their runs. But nearly all runs just continue,
//! so this finds the exceptions with a few operations on whole words.
//!
//! An *overlap* is a stretch where both rows are black, and a *spur* one where only one is. A spur with
//! an overlap at exactly one end is an outline that moved, and changes nothing. The others are events:
//!
//! ```text
//!          birth    death    split      merge
//! above    .....    .###.    #######    ##...##
//! below    .###.    .....    ##...##    #######
//!              ^        ^         ^          ^
//! ```
//!
//! Each event is marked just after its spur, where the bit itself tells if an overlap follows. Whether
//! one came before takes an addition: adding the overlaps to their row sends a carry through exactly
//! the spurs that follow one. Rows end in white, so the bitmap is scanned as one long row.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::Bitmap;
use super::bitmap::{GROUP, SLACK, group_mask};
use crate::simd::{low_bits, set_bits};

/// Words scanned at a time.
const BLOCK: usize = 64;
/// Events listed at a time in a word that has more than two.
const BATCH: usize = 4;
/// Room for the events of one word, and for the unused rest of a batch.
const ROOM: usize = 2 + 64;
/// Taller images seldom have a single birth, so counting first would be wasted.
const SMALL_HEIGHT: usize = 48;

/// From the lowest bit: whether the spur is in the lower row, whether an overlap follows it, and minus
/// the number of overlaps before it. The number wraps, which differences do not mind.
#[derive(Clone, Copy, Default)]
pub(crate) struct Event(u32);

impl Event {
    const BIRTH: u32 = 1;

    /// 0 for a death, 1 for a birth, 2 for a split and 3 for a merge.
    #[inline(always)]
    pub fn kind(self) -> u32 {
        self.0 & 3
    }

    #[inline(always)]
    pub fn overlaps_since(self, earlier: Self) -> u32 {
        (earlier.0 | 3).wrapping_sub(self.0) >> 2
    }
}

#[derive(Default)]
pub(super) struct Scanner {
    block: Block,
    /// Longer than what is in use, so that adding an event needs no check.
    list: Vec<Event>,
}

impl Scanner {
    /// The events of an image in reading order, and then a birth that only counts all its overlaps.
    #[simd]
    #[inline(never)]
    pub fn scan<S: Simd>(&mut self, simd: S, bitmap: &Bitmap) -> &[Event] {
        let (mut count, mut overlaps) = (0, 0u32);
        let (mut first, end) = (bitmap.row_start(0), bitmap.row_start(bitmap.height()));
        while first < end {
            let (block, length) = (&mut self.block, BLOCK.min(end - first));
            let busy = block.scan(simd, bitmap, first, length);
            for (count, starts) in block.counts.iter_mut().zip(&block.overlaps[..length]) {
                overlaps = overlaps.wrapping_sub(starts.count_ones());
                *count = overlaps;
            }
            if self.list.len() < count + BLOCK * ROOM {
                self.list.resize(count + count / 2 + BLOCK * ROOM, Event::default());
            }
            let list = &mut self.list[..];
            for word in set_bits(busy) {
                count += block.list(word, &mut list[count..][..ROOM]);
            }
            first += BLOCK;
        }
        self.list.resize(self.list.len().max(count + 1), Event::default());
        self.list[count] = Event(overlaps << 2 | Event::BIRTH);
        &self.list[..=count]
    }
}

/// The numbers of births and merges in a small image, which need no list. `None` for a larger one.
#[inline(always)]
pub(super) fn count_if_small<S: Simd>(simd: S, bitmap: &Bitmap) -> Option<(u64, u64)> {
    if bitmap.stride() > 1 || bitmap.height() > SMALL_HEIGHT {
        return None;
    }
    let (words, zero) = (bitmap.words(), S::u64s::splat(simd, 0));
    let (mut births, mut merges, mut top) = (zero, zero, 0);
    while top < bitmap.height() {
        let (words, mask) = (&words[1 + top..][..=GROUP], group_mask(bitmap.height() - top));
        for at in (0..GROUP).step_by(S::u64s::LEN) {
            // With one word to a row, the word before is the row above, and no run goes on from it.
            let Pixels { here, before } = Pixels::<S>::load(simd, words, at);
            let here = here & S::u64s::from_slice(simd, &mask[at..][..S::u64s::LEN]);
            let [upper, lower] = [before, here].map(|here| Pixels::<S> { here, before: zero });
            let (born, merged) = lower.events(&Overlaps::between(&upper, &lower), zero);
            (births, merges) = (births + born.count_ones(), merges + merged.count_ones());
        }
        top += GROUP;
    }
    Some((births.reduce_sum(), merges.reduce_sum()))
}

#[repr(align(64))]
struct Block {
    events: [u64; BLOCK],
    /// Set where an overlap starts.
    overlaps: [u64; BLOCK],
    /// The events whose spur is in the lower row: births and merges.
    in_lower: [u64; BLOCK],
    /// Minus the number of overlaps up to the end of each word.
    counts: [u32; BLOCK],
}

impl Default for Block {
    fn default() -> Self {
        Self { events: [0; BLOCK], overlaps: [0; BLOCK], in_lower: [0; BLOCK], counts: [0; BLOCK] }
    }
}

impl Block {
    /// Writes the events of a word, and perhaps some rubbish after them, and returns their number.
    /// Fixed batches spare a branch on that number, which is hard to predict.
    #[inline(always)]
    fn list(&self, word: usize, list: &mut [Event]) -> usize {
        let (mut events, count) = (self.events[word], self.events[word].count_ones() as usize);
        let (starts, in_lower, base) =
            (self.overlaps[word], self.in_lower[word], self.counts[word] << 2);
        let mut next = || {
            let bit = events.trailing_zeros();
            let (starts, in_lower) = (starts.wrapping_shr(bit), in_lower.wrapping_shr(bit));
            let kind = 2 * (starts as u32 & 1) + (in_lower as u32 & 1);
            events &= events.wrapping_sub(1);
            Event(base.wrapping_add(4 * starts.count_ones() + kind))
        };
        list[..2].fill_with(&mut next);
        for (batch, _) in
            list[2..].as_chunks_mut::<BATCH>().0.iter_mut().zip((2..count).step_by(BATCH))
        {
            batch.iter_mut().for_each(|event| *event = next());
        }
        count
    }

    /// Scans `length` words from index `first`, each against the word above it. Returns a bit for
    /// each word that has events.
    #[inline(always)]
    fn scan<S: Simd>(&mut self, simd: S, bitmap: &Bitmap, first: usize, length: usize) -> u64 {
        let (uppers, lowers) = (bitmap.words(), &bitmap.words()[bitmap.stride()..]);
        let (first, lanes) = (first - bitmap.stride(), S::u64s::LEN);
        let span = length.next_multiple_of(lanes).min(BLOCK);
        const { assert!(SLACK >= S::u64s::LEN) };
        let (upper_words, lower_words) =
            (&uppers[first - 1..][..=span], &lowers[first - 1..][..=span]);
        let (mut busy, mut whole_spurs) = (0, S::mask64s::splat(simd, false));
        let mut at = 0;
        while at + lanes <= span {
            let (upper, lower) =
                (Pixels::load(simd, upper_words, at), Pixels::load(simd, lower_words, at));
            whole_spurs |= (upper.before ^ lower.before).simd_eq(u64::MAX);
            let overlaps = upper.before & lower.before;
            let carries = (upper.carry(overlaps), lower.carry(overlaps));
            busy |= self.mark(at, &upper, &lower, carries) << at;
            at += lanes;
        }
        // A carry was taken from the word before alone, which is wrong if a spur fills that word.
        if whole_spurs.any_true() {
            for at in (0..span).step_by(lanes) {
                let (upper, lower) =
                    (Pixels::load(simd, upper_words, at), Pixels::load(simd, lower_words, at));
                if (upper.before ^ lower.before).simd_eq(u64::MAX).any_true() {
                    let count = lanes.min(length - at);
                    let carries = (
                        carries(simd, uppers, lowers, first + at, count),
                        carries(simd, lowers, uppers, first + at, count),
                    );
                    busy = busy & !(low_bits(lanes) << at)
                        | self.mark::<S>(at, &upper, &lower, carries) << at;
                }
            }
        }
        busy & low_bits(length)
    }

    #[inline(always)]
    fn mark<S: Simd>(
        &mut self,
        at: usize,
        upper: &Pixels<S>,
        lower: &Pixels<S>,
        carries: (S::u64s, S::u64s),
    ) -> u64 {
        let overlaps = Overlaps::between(upper, lower);
        let ((births, merges), (deaths, splits)) =
            (lower.events(&overlaps, carries.1), upper.events(&overlaps, carries.0));
        let in_lower = births | merges;
        let events = in_lower | deaths | splits;
        let lanes = at..at + S::u64s::LEN;
        events.store_slice(&mut self.events[lanes.clone()]);
        in_lower.store_slice(&mut self.in_lower[lanes.clone()]);
        overlaps.starts.store_slice(&mut self.overlaps[lanes]);
        events.simd_ne(0).to_bitmask()
    }
}

/// Consecutive words of pixels, and the word before each.
struct Pixels<S: Simd> {
    here: S::u64s,
    before: S::u64s,
}

impl<S: Simd> Pixels<S> {
    #[inline(always)]
    fn load(simd: S, words: &[u64], at: usize) -> Self {
        let words = &words[at..at + S::u64s::LEN + 1];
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

    /// The carry out of the word before: whether its last pixel outside a spur is an overlap rather
    /// than white. Of two disjoint sets of bits, the larger number has the highest.
    #[inline(always)]
    fn carry(&self, overlaps: S::u64s) -> S::u64s {
        overlaps.simd_gt(!self.before).to_vector().cast_unsigned() >> 63
    }

    /// The runs that end without an overlap, and the overlaps that are not the first in their run: births
    /// and merges in the lower row, deaths and splits in the upper.
    #[inline(always)]
    fn events(&self, overlaps: &Overlaps<S>, carry: S::u64s) -> (S::u64s, S::u64s) {
        let follows_overlap = self.here + overlaps.pixels + carry;
        (self.to_the_left() & !(self.here | follows_overlap), overlaps.starts & follows_overlap)
    }
}

struct Overlaps<S: Simd> {
    pixels: S::u64s,
    starts: S::u64s,
}

impl<S: Simd> Overlaps<S> {
    #[inline(always)]
    fn between(upper: &Pixels<S>, lower: &Pixels<S>) -> Self {
        let pixels = upper.here & lower.here;
        Self { pixels, starts: pixels & !(upper.to_the_left() & lower.to_the_left()) }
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
