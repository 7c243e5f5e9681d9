//! The words' keys: a Bloom filter of their hashes, and a table that leads from a hash to its words.

use super::hash::{Key, filter_bits, slot_of};
use crate::os::huge_vec;
use crate::words::search::stage::{Stage, WordId};

const WORDS_PER_PART: usize = 1 << 16;
const SLOTS_PER_GROUP: usize = 1 << 14;

/// One key of one word.
///
/// | bits | hold |
/// |---|---|
/// | 32 to 63 | the key's hash |
/// | 8 to 31 | the word's number |
/// | 4 to 7 | the low bits of the letter after the key, or zeros |
/// | 1 to 3 | how many letters come before the key |
/// | 0 | [`Key::is_flipped`] |
#[derive(Clone, Copy)]
pub(super) struct Entry(u64);

const _: () = assert!(crate::words::MAX_WORDS <= 1 << 24 && super::WIDEST_SPACING <= 1 << 3);

impl Entry {
    fn new(key: Key, id: WordId, next: u8, offset: usize) -> Self {
        let low = (next & 15) << 4 | (offset as u8) << 1 | u8::from(key.is_flipped());
        Self(u64::from(key.hash()) << 32 | u64::from(id) << 8 | u64::from(low))
    }

    pub fn hash(self) -> u32 {
        (self.0 >> 32) as u32
    }

    pub fn id(self) -> WordId {
        self.0 as u32 >> 8
    }

    /// Whether `cell` could be the one after the key.
    pub fn may_precede(self, cell: u8) -> bool {
        let next = self.0 as u8 >> 4;
        (next == 0) | (next == cell & 15)
    }

    pub fn offset(self) -> usize {
        self.0 as usize >> 1 & 7
    }

    pub fn is_flipped(self) -> bool {
        self.0 & 1 == 1
    }
}

pub(super) struct KeyTable {
    /// For each slot, the [`filter_bits`] of its hashes. There are as many slots as keys or more.
    pub filter: Vec<u32>,
    /// Where each slot's entries start, and then where the last one's end.
    starts: Vec<u32>,
    entries: Vec<Entry>,
}

impl KeyTable {
    /// Each word gets `spacing` keys of `length` letters.
    #[inline(never)]
    pub fn new(stage: &Stage<'_>, words: &[WordId], length: usize, spacing: usize) -> Self {
        let slots = (words.len() * spacing).next_power_of_two().max(64);
        // Slots taken at random would miss the cache, so entries are first grouped by ranges of them.
        let groups = slots.div_ceil(SLOTS_PER_GROUP);
        let parts = stage.executor.map(words.len().div_ceil(WORDS_PER_PART), |part| {
            let words = &words[part * WORDS_PER_PART..words.len().min((part + 1) * WORDS_PER_PART)];
            let room = words.len() * spacing / groups * 9 / 8;
            let mut grouped = Vec::from_iter((0..groups).map(|_| Vec::with_capacity(room)));
            for &id in words {
                let word = stage.word(id);
                for (offset, key) in word.windows(length).take(spacing).map(Key::of).enumerate() {
                    let entry =
                        Entry::new(key, id, *word.get(offset + length).unwrap_or(&0), offset);
                    let group =
                        &mut grouped[slot_of(entry.hash(), slots) as usize / SLOTS_PER_GROUP];
                    group.push(entry);
                    // Such a key does not tell which way its word runs, so both are tried.
                    if key.is_palindrome() {
                        group.push(Entry(entry.0 ^ 1));
                    }
                }
            }
            grouped
        });
        let all = || (0..groups).flat_map(|group| parts.iter().flat_map(move |part| &part[group]));

        // A counting sort finds each slot's end, which filling the slot then moves to its start.
        let (mut filter, mut starts) = (huge_vec(slots, || 0), huge_vec(slots + 1, || 0));
        all().for_each(|entry| {
            let slot = slot_of(entry.hash(), slots) as usize;
            filter[slot] |= filter_bits(entry.hash());
            starts[slot] += 1;
        });
        let mut total = 0;
        for end in &mut starts {
            total += *end;
            *end = total;
        }
        let mut entries = huge_vec(total as usize, || Entry(0));
        all().for_each(|&entry| {
            let start = &mut starts[slot_of(entry.hash(), slots) as usize];
            *start -= 1;
            entries[*start as usize] = entry;
        });
        Self { filter, starts, entries }
    }

    /// The entries in the key's slot.
    #[inline(always)]
    pub fn bucket(&self, key: Key) -> &[Entry] {
        let slot = slot_of(key.hash(), self.filter.len()) as usize;
        &self.entries[self.starts[slot] as usize..self.starts[slot + 1] as usize]
    }
}
