//! Random numbers that never change: published algorithms, and sampling that is written out here.

use std::ops::RangeInclusive;

use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

pub(crate) struct Random(Xoshiro256PlusPlus);

impl Random {
    /// The stream of one case, which depends on nothing but these two numbers.
    pub fn new(seed: u64, case: u64) -> Self {
        let key = SplitMix64::from_seed(seed.to_le_bytes()).next_u64();
        let mut mixer = SplitMix64::from_seed(key.wrapping_add(case).to_le_bytes());
        let mut state = [0; 32];
        state.as_chunks_mut().0.fill_with(|| mixer.next_u64().to_le_bytes());
        Self(Xoshiro256PlusPlus::from_seed(state))
    }

    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.bits()) * bound as u128) >> 64) as usize
    }

    #[inline]
    pub fn within(&mut self, range: RangeInclusive<usize>) -> usize {
        range.start() + self.below(range.end() - range.start() + 1)
    }

    pub fn coin(&mut self) -> bool {
        self.below(2) == 1
    }
}
