//! Many words in a large grid: one pass, through an index of the words' first letters.
//!
//! From every cell, the next few cells along each of four directions are hashed. A Bloom filter
//! holds the hash of every word's first letters, forwards and backwards, which covers the other
//! four directions. The rare hits are looked up and verified. Directions are plain offsets into the
//! text, so rows are read in order; a line that crosses a line end just fails to verify.
//!
//! Where all words are longer than a key, the filter also holds the keys that start at their second
//! letters, third letters and so on. With `n` keys a word, only every `n`th row need be probed for
//! the three directions that cross rows, and every other cell for the one that does not.

mod hash;

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u32x16};

use super::stage::{Budget, Outcome, Stage, WordId};
use crate::simd::{prefetch, set_bits};
use crate::words::Direction;
use hash::{BATCH, Batch, Layout, both_ways, filter_bits};

const BYTES_PER_PART: usize = 1 << 18;
const HITS_AT_ONCE: usize = 64;
const WIDEST_SPACING: usize = 6;
const MOST_SPACED_KEYS: usize = 1 << 17;
/// What looking up a hit costs, in verified letters.
const WORK_PER_HIT: usize = 4;
/// What each byte of the grid allows before the automaton would be the cheaper. That is more for
/// many words, whose automaton does not fit the cache.
const WORK_PER_BYTE: [usize; 2] = [6, 48];
const MANY_WORDS: usize = 1 << 16;

struct PrefixIndex<'a> {
    stage: &'a Stage<'a>,
    words: &'a [WordId],
    /// The letters in a key, and the keys for each word and way of reading it.
    length: usize,
    spacing: usize,
    /// Three bits for each key, all in the word that the hash's top bits pick.
    filter: Vec<u32>,
    shift: u32,
    /// Where each filter word's keys start in `keys`.
    buckets: Vec<u32>,
    /// A hash and its number, which counts words, then offsets in the word, then the two ways.
    keys: Vec<(u32, u32)>,
}

pub(super) fn search(stage: &Stage<'_>, words: &[WordId]) -> Outcome {
    let shortest = words.iter().map(|&id| stage.word(id).len()).min().unwrap_or(1);
    let frequencies = stage.frequencies();
    // More keys pay while they stay selective, fit the cache, and are few beside the cells.
    let most_keys = MOST_SPACED_KEYS.min(stage.grid.bytes().len() / 256);
    let pays = |&spacing: &usize| {
        2 * spacing * words.len() <= most_keys
            && frequencies.selective_length(2 * spacing * words.len()) + spacing <= shortest + 1
    };
    let spacing = (2..=WIDEST_SPACING).rev().find(pays).unwrap_or(1);
    let length =
        frequencies.selective_length(32 * spacing * words.len()).min(shortest + 1 - spacing);
    let index = PrefixIndex::new(stage, words, length, spacing);
    let scan = |range| dispatch!(stage.executor.level, simd => index.scan(simd, range));
    stage.in_parts(stage.grid.bytes().len(), BYTES_PER_PART, scan)
}

/// A line that passed the filter.
#[derive(Clone, Copy)]
struct Hit {
    at: usize,
    hash: u32,
    direction: Direction,
}

impl<'a> PrefixIndex<'a> {
    fn new(stage: &'a Stage<'a>, words: &'a [WordId], length: usize, spacing: usize) -> Self {
        let keys = words.iter().flat_map(|&id| stage.word(id).windows(length).take(spacing));
        let hashes = Vec::from_iter(keys.flat_map(both_ways));
        let size = hashes.len().next_power_of_two().max(64);
        let shift = 32 - size.ilog2();
        let (mut filter, mut buckets) = (vec![0; size], vec![0; size + 1]);
        let simd = fearless_simd::Fallback::new();
        for batch in hashes.chunks(16) {
            let bits = filter_bits(u32x16::from_fn(simd, |lane| batch[lane % batch.len()]));
            for (hash, bits) in batch.iter().zip(bits.to_array()) {
                filter[(hash >> shift) as usize] |= bits;
                buckets[(hash >> shift) as usize] += 1;
            }
        }
        // A counting sort: each bucket's end, which filling then moves back to its start.
        for bucket in 1..=size {
            buckets[bucket] += buckets[bucket - 1];
        }
        let mut keys = vec![(0, 0); hashes.len()];
        for (key, &hash) in hashes.iter().enumerate() {
            let slot = &mut buckets[(hash >> shift) as usize];
            *slot -= 1;
            keys[*slot as usize] = (hash, key as u32);
        }
        Self { stage, words, length, spacing, filter, shift, buckets, keys }
    }

    fn scan<S: Simd>(&self, simd: S, range: Range<usize>) -> Outcome {
        let (text, stride) = (self.stage.grid.bytes(), self.stage.grid.stride);
        let per_byte = WORK_PER_BYTE[usize::from(self.words.len() > MANY_WORDS)];
        let (mut budget, mut hits) = (Budget(range.len() * per_byte + BATCH), Vec::new());
        let mut batch = Batch::EMPTY;
        for direction in Direction::FORWARD {
            let step = direction.offset(stride) as usize;
            let gap = if step == 1 { self.spacing.min(2) } else { 1 };
            let layout = Layout { length: self.length, step, gap };
            let mut at = range.start;
            loop {
                // Any `spacing` steps along a line touch the first `step` bytes of some period.
                let period = step * self.spacing;
                if at % period >= step && step >= BATCH {
                    at = at.next_multiple_of(period);
                }
                if at >= range.end {
                    break;
                }
                batch.hash(simd, &text[at..], layout, self.shift);
                for (group, passed) in batch.probe(simd, &self.filter).into_iter().enumerate() {
                    hits.extend(set_bits(passed).map(|slot| Hit {
                        at: at + layout.start(group * 64 + slot),
                        hash: batch.hashes[group * 64 + slot],
                        direction,
                    }));
                }
                if hits.len() >= HITS_AT_ONCE {
                    self.look_up(&mut hits, &mut budget)?;
                }
                at += BATCH * gap;
            }
        }
        self.look_up(&mut hits, &mut budget)
    }

    /// Verifies the words that begin like the lines in `hits`.
    #[inline(never)]
    fn look_up(&self, hits: &mut Vec<Hit>, budget: &mut Budget) -> Outcome {
        let stage = self.stage;
        budget.spend(hits.iter().map(|hit| WORK_PER_HIT + self.bucket(hit).len()).sum())?;

        // With many words each step misses the cache, so it is taken for all hits before the next.
        hits.iter().for_each(|hit| prefetch(self.bucket(hit), 0));
        hits.retain(|hit| self.matches(hit).next().is_some());
        let keys = || hits.iter().filter_map(|hit| self.matches(hit).next());
        let ids = || keys().map(|key| self.words[key / 2 / self.spacing]);
        ids().for_each(|id| prefetch(stage.words.spans, id as usize));
        ids().for_each(|id| prefetch(stage.word(id), 0));

        for hit in hits.drain(..) {
            let cell = (hit.at / stage.grid.stride, hit.at % stage.grid.stride);
            for key in self.matches(&hit) {
                let (id, offset) = (self.words[key / 2 / self.spacing], key / 2 % self.spacing);
                let (way, key_start) = match key % 2 {
                    0 => (hit.direction, cell),
                    _ => (hit.direction.opposite(), hit.direction.walk(cell, self.length - 1)),
                };
                budget.spend(stage.verify(id, way.opposite().walk(key_start, offset), way))?;
            }
        }
        Ok(())
    }

    fn bucket(&self, hit: &Hit) -> &[(u32, u32)] {
        let bucket = (hit.hash >> self.shift) as usize;
        &self.keys[self.buckets[bucket] as usize..self.buckets[bucket + 1] as usize]
    }

    /// The numbers of the keys that have the line's hash.
    fn matches(&self, hit: &Hit) -> impl Iterator<Item = usize> {
        self.bucket(hit).iter().filter(|(hash, _)| *hash == hit.hash).map(|&(_, key)| key as usize)
    }
}
