//! How common each letter is in a grid, from a sample. It steers speed only, never an answer.

use crate::text::Rows;

/// The most letters that a filter looks at.
const LONGEST_KEY: usize = 40;

pub(super) struct LetterFrequencies {
    /// Sampled cells by their low five bits, which is all that case folding leaves of a letter.
    counts: [u16; 32],
    /// How much one matching letter narrows the candidates.
    bits_per_letter: f32,
}

impl LetterFrequencies {
    pub fn sample(grid: Rows<'_>) -> Self {
        let samples = (grid.rows * grid.cols / 64).clamp(64, 4096);
        let mut counts = [0u16; 32];
        // Multiples of two irrational numbers spread evenly, and in step with no pattern.
        let scaled =
            |fraction: u32, side: usize| ((u64::from(fraction) * side as u64) >> 32) as usize;
        for sample in 0..samples as u32 {
            let row = scaled(sample.wrapping_mul(0xc13f_a9a9), grid.rows);
            let col = scaled(sample.wrapping_mul(0x91e1_0da5), grid.cols);
            counts[usize::from(grid.text[row * grid.stride + col] & 31)] += 1;
        }
        // Two cells are equal with a chance of `equal_pairs` in `samples` squared.
        let equal_pairs: usize = counts.iter().map(|&count| usize::from(count).pow(2)).sum();
        Self { counts, bits_per_letter: (samples.pow(2) as f32 / equal_pairs as f32).log2() }
    }

    /// How many letters it takes for only one line in 64 to begin like one of `words` words. That
    /// is 6 bits more than it takes to tell the words apart, and 1 for reading them both ways.
    pub fn selective_length(&self, words: usize) -> usize {
        let bits = (words as f32).log2() + 7.0;
        ((bits / self.bits_per_letter).ceil() as usize).clamp(2, LONGEST_KEY)
    }

    /// The chance that a line begins with `length` given letters.
    pub fn chance_to_match(&self, length: usize) -> f32 {
        (-self.bits_per_letter * length.min(LONGEST_KEY) as f32).exp2()
    }

    /// Where the word's rarest letter is, if that is 8 times rarer than its first; otherwise 0.
    pub fn rare_letter(&self, word: &[u8]) -> usize {
        let count = |index: usize| self.counts[usize::from(word[index] & 31)];
        let rarest = (0..word.len()).min_by_key(|&index| count(index)).unwrap_or(0);
        if count(0) > 8 * (count(rarest) + 1) { rarest } else { 0 }
    }
}
