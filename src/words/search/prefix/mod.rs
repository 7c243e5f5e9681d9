//! Many words in a large grid: one pass, through an index of the words' first letters.
//!
//! From every cell, the next few cells along each of four directions are hashed. A Bloom filter
//! holds the hash of every word's first letters, its key. A key has the same hash backwards, which
//! covers the other four directions. The rare hits are looked up and verified. Directions are plain
//! offsets into the text, so rows are read in order; a line that crosses a line end fails to verify.
//!
//! Where all words are longer than a key, the filter also holds the keys that start at their second
//! letters, third letters and so on. With `n` keys a word, only every `n`th row need be probed for
//! the three directions that cross rows, and every other cell for the one that does not.

mod hash;
mod table;

use std::hint::select_unpredictable;
use std::ops::Range;

use fearless_simd::{Simd, dispatch};

use super::stage::{Budget, Outcome, Stage, WordId};
use crate::simd::{prefetch, set_bits};
use crate::words::Direction;
use hash::{BATCH, Key, KeyBatch, Layout};
use table::{Entry, KeyTable};

const BYTES_PER_PART: usize = 1 << 18;
const HITS_AT_ONCE: usize = 256;
const WIDEST_SPACING: usize = 6;
/// Several keys a word pay only while they fit the cache, and are few beside the grid's bytes.
const MOST_SPACED_KEYS: usize = 1 << 16;
const BYTES_PER_SPACED_KEY: usize = 512;
/// What finding a bucket, and each entry in it, takes from the [`Budget`].
const WORK_PER_ENTRY: usize = 4;

pub(super) fn search(stage: &Stage<'_>, words: &[WordId], shortest: usize) -> Outcome {
    let (frequencies, size) = (stage.frequencies(), stage.grid.bytes().len());
    let most_keys = MOST_SPACED_KEYS.min(size / BYTES_PER_SPACED_KEY);
    // Keys that are spaced must be twice as selective, as they are shorter than they could be.
    let pays = |&spacing: &usize| {
        spacing * words.len() <= most_keys
            && frequencies.selective_length(2 * spacing * words.len()) + spacing <= shortest + 1
    };
    let spacing = (2..=WIDEST_SPACING).rev().find(pays).unwrap_or(1);
    // Past 32 times as selective, more letters take longer to hash than they save in hits.
    let length =
        frequencies.selective_length(32 * spacing * words.len()).min(shortest + 1 - spacing);
    let table = KeyTable::new(stage, words, length, spacing);
    // The automaton would cost more for each byte as more words take it out of the cache.
    let work_per_byte = (words.len() / 1024).clamp(6, 48);
    stage.in_parts(size, BYTES_PER_PART, |part| {
        let budget = Budget(part.len() * work_per_byte + BATCH);
        let (hits, candidates) = (Vec::new(), Vec::new());
        let mut scan = Scan { stage, table: &table, length, budget, hits, candidates };
        dispatch!(stage.executor.level, simd => scan.run(simd, part, spacing))
    })
}

/// A line that passed the filter.
struct Hit {
    at: usize,
    key: Key,
    direction: Direction,
}

/// A place where a word may lie.
struct Candidate {
    id: WordId,
    cell: (usize, usize),
    direction: Direction,
}

/// One thread's pass over a part of the grid.
///
/// With many words, each step from a hit to a verified word misses the cache. So a step is taken
/// for many hits before the next, and asks for the memory that the next will need.
struct Scan<'a> {
    stage: &'a Stage<'a>,
    table: &'a KeyTable,
    /// The letters in a key.
    length: usize,
    budget: Budget,
    hits: Vec<Hit>,
    candidates: Vec<Candidate>,
}

impl Scan<'_> {
    fn run<S: Simd>(&mut self, simd: S, part: Range<usize>, spacing: usize) -> Outcome {
        let (grid, mut batch) = (self.stage.grid, KeyBatch::EMPTY);
        for direction in Direction::FORWARD {
            let step = direction.offset(grid.stride) as usize;
            let gap = if step == 1 { spacing.min(2) } else { 1 };
            let layout = Layout { length: self.length, step, gap };
            let mut at = part.start;
            loop {
                // Any `spacing` steps along a line touch the first `step` bytes of some period.
                let period = step * spacing;
                if at % period >= step && step >= BATCH {
                    at = at.next_multiple_of(period);
                }
                if at >= part.end {
                    break;
                }
                batch.read_keys(simd, &grid.bytes()[at..], layout);
                for (group, passed) in batch.probe(simd, &self.table.filter).into_iter().enumerate()
                {
                    self.hits.extend(set_bits(passed).map(|bit| 64 * group + bit).map(|lane| {
                        Hit { at: at + layout.start(lane), key: Key(batch.keys[lane]), direction }
                    }));
                }
                if self.hits.len() >= HITS_AT_ONCE {
                    self.look_up()?;
                }
                at += BATCH * gap;
            }
        }
        self.look_up()
    }

    /// Verifies the words that have the key of one of the hits.
    #[inline(never)]
    fn look_up(&mut self) -> Outcome {
        let (table, mut hits) = (self.table, std::mem::take(&mut self.hits));
        hits.iter().for_each(|hit| prefetch(table.bucket(hit.key), 0));
        for hit in hits.drain(..) {
            let bucket = table.bucket(hit.key);
            self.budget.spend(WORK_PER_ENTRY * (1 + bucket.len()))?;
            for &entry in bucket.iter().filter(|entry| entry.hash() == hit.key.hash()) {
                self.add_candidate(&hit, entry);
                // Any number of words may share a key.
                if self.candidates.len() > 2 * HITS_AT_ONCE {
                    self.verify()?;
                }
            }
        }
        self.hits = hits;
        self.verify()
    }

    /// Adds the entry's word, unless the cell after the key already rules it out.
    #[inline(always)]
    fn add_candidate(&mut self, &Hit { at, key, direction }: &Hit, entry: Entry) {
        let grid = self.stage.grid;
        let is_backward = entry.is_flipped() != key.is_flipped();
        let after_key = select_unpredictable(is_backward, -1, self.length as isize);
        let next = grid.text.get(at.wrapping_add_signed(direction.offset(grid.stride) * after_key));
        if entry.may_precede(next.copied().unwrap_or(0)) {
            let (id, offset) = (entry.id(), entry.offset());
            let to_start =
                select_unpredictable(is_backward, offset + self.length - 1, offset.wrapping_neg());
            let cell = direction.walk((at / grid.stride, at % grid.stride), to_start);
            let direction = select_unpredictable(is_backward, direction.opposite(), direction);
            self.candidates.push(Candidate { id, cell, direction });
            self.stage.prefetch(id);
        }
    }

    #[inline(never)]
    fn verify(&mut self) -> Outcome {
        let stage = self.stage;
        self.candidates.retain(|candidate| stage.start(candidate.cell) < stage.best(candidate.id));
        for word in self.candidates.iter().map(|candidate| stage.word(candidate.id)) {
            prefetch(word, 0);
            prefetch(word, word.len() - 1);
        }
        let mut work =
            self.candidates.drain(..).map(|it| stage.verify(it.id, it.cell, it.direction));
        work.try_for_each(|work| self.budget.spend(work))
    }
}
