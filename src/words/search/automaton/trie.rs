//! The trie of some words and their reverses, with the failure links of Aho-Corasick.
//!
//! It keeps no lists of matches, which can grow quadratically: a search notes where each state was
//! first reached and passes that down the failure links. States are numbered breadth first, and the
//! shallow ones, where a search spends its time, get full rows of transitions.

use std::collections::VecDeque;

/// The letters of a pattern that are read at a time, as each visit to its word misses the cache.
const AHEAD: usize = 8;

pub(super) struct Trie {
    /// Class 0 is every byte that no word has, line ends among them.
    class_of: [u8; 256],
    classes: usize,
    /// Full rows for the first `dense` states.
    table: Vec<u32>,
    dense: u32,
    /// A state's children are the states from `first_child[state]` to `first_child[state + 1]`.
    first_child: Vec<u32>,
    label: Vec<u8>,
    /// The state of the longest proper suffix; always a smaller number.
    pub fail: Vec<u32>,
    /// The state that ends each word, then the one that ends its reverse.
    pub ends: Vec<u32>,
}

impl Trie {
    /// `table_size` caps the entries of the full rows.
    #[inline(never)]
    pub fn new(words: &[&[u8]], table_size: usize) -> Self {
        let (mut class_of, mut classes) = ([0; 256], 1);
        for letter in words.iter().copied().flatten() {
            if class_of[usize::from(*letter)] == 0 {
                class_of[usize::from(letter.to_ascii_lowercase())] = classes as u8;
                class_of[usize::from(letter.to_ascii_uppercase())] = classes as u8;
                classes += 1;
            }
        }
        let (label, fail, ends) = (vec![0], vec![0], vec![0; 2 * words.len()]);
        let (table, dense, first_child) = Default::default();
        let mut trie = Self { class_of, classes, table, dense, first_child, label, fail, ends };

        // Each state stands for the patterns that share its prefix: a range of this list.
        let mut patterns = Vec::from_iter((0..2 * words.len() as u32).map(|id| ([0; AHEAD], id)));
        let mut waiting = VecDeque::from([(0..patterns.len() as u32, 0u32)]);
        let mut state = 0;
        while let Some((range, depth)) = waiting.pop_front() {
            let sharing = &mut patterns[range.start as usize..range.end as usize];
            let next = depth as usize % AHEAD;
            if next == 0 {
                for (classes, id) in sharing.iter_mut() {
                    *classes = trie.classes_ahead(words[*id as usize / 2], *id % 2 == 1, depth);
                }
                sharing.sort_unstable_by_key(|&(classes, _)| u64::from_be_bytes(classes));
            }
            trie.first_child.push(trie.label.len() as u32);
            let mut start = range.start;
            for group in sharing.chunk_by(|a, b| a.0[next] == b.0[next]) {
                let (class, end) = (group[0].0[next], start + group.len() as u32);
                if class == 0 {
                    group.iter().for_each(|&(_, id)| trie.ends[id as usize] = state);
                } else {
                    trie.add_child(state, class);
                    waiting.push_back((start..end, depth + 1));
                }
                start = end;
            }
            if state == 0 || trie.table.len() + classes <= table_size {
                trie.add_row(state);
            }
            state += 1;
        }
        trie.first_child.push(state);
        trie
    }

    /// The classes of the letters from `depth` on, and zeros after the last.
    fn classes_ahead(&self, word: &[u8], is_reversed: bool, depth: u32) -> [u8; AHEAD] {
        std::array::from_fn(|ahead| {
            let at = depth as usize + ahead;
            let at = if is_reversed { word.len().wrapping_sub(at + 1) } else { at };
            word.get(at).map_or(0, |&letter| self.class_of[usize::from(letter)])
        })
    }

    fn add_child(&mut self, parent: u32, class: u8) {
        let fail = if parent == 0 { 0 } else { self.step(self.fail[parent as usize], class) };
        self.fail.push(fail);
        self.label.push(class);
    }

    /// For the state whose children were added last.
    fn add_row(&mut self, state: u32) {
        let (row, fail_row) = (self.table.len(), self.fail[state as usize] as usize * self.classes);
        match state {
            0 => self.table.resize(self.classes, 0),
            _ => self.table.extend_from_within(fail_row..fail_row + self.classes),
        }
        for child in self.first_child[state as usize] as usize..self.label.len() {
            self.table[row + usize::from(self.label[child])] = child as u32;
        }
        self.dense += 1;
    }

    /// The transition function, with what it reads most copied out so that it stays in registers.
    #[inline(always)]
    pub fn stepper(&self) -> impl Fn(u32, u8) -> u32 + Copy {
        let (table, classes) = (&self.table[..], self.classes);
        move |state, cell| {
            let class = self.class_of[usize::from(cell)];
            table
                .get(state as usize * classes + usize::from(class))
                .copied()
                .unwrap_or_else(|| self.step(state, class))
        }
    }

    #[cold]
    #[inline(never)]
    fn step(&self, mut state: u32, class: u8) -> u32 {
        while state >= self.dense {
            let mut children =
                self.first_child[state as usize]..self.first_child[state as usize + 1];
            if let Some(child) = children.find(|&child| self.label[child as usize] == class) {
                return child;
            }
            state = self.fail[state as usize];
        }
        self.table[state as usize * self.classes + usize::from(class)]
    }
}
