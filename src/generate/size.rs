//! How many cases make a file of a given size.
//!
//! That number is part of the file's bytes, so it is a stored format too. The first release took
//! the mean of the first few cases, which is far off when cases differ widely. Its count stands
//! wherever it is near enough, and for every sampled profile without overrides.

use super::Generator;
use super::job::Workspace;

/// The cases whose mean gives the first count.
const FIRST_BYTES: u64 = 4 << 20;
/// The first count may miss the size by one part in this many.
const TOLERANCE: u64 = 20;
/// The cases that are measured one by one. Those after them are taken to be alike.
const MEASURED_CASES: u64 = 1 << 14;

impl Generator {
    /// How many cases from 0 on make a file of about `size` bytes; at least one.
    pub fn cases_for_size(&self, size: u64) -> u64 {
        self.cases_for_size_from(0, size)
    }

    /// How many cases from `first` on make a file of about `size` bytes; at least one.
    pub fn cases_for_size_from(&self, first: u64, size: u64) -> u64 {
        if self.is_extreme {
            return self.measure(first, self.period(), size).nearest(size);
        }
        let count = self.count_by_first_cases(size);
        if !self.has_overrides {
            return count;
        }
        let slack = size / TOLERANCE;
        let sizes = self.measure(first, MEASURED_CASES, size.saturating_add(slack));
        if sizes.of(count).abs_diff(size) <= slack { count } else { sizes.nearest(size) }
    }

    fn count_by_first_cases(&self, size: u64) -> u64 {
        let (mut workspace, mut text) = (Workspace::default(), Vec::new());
        let (mut cases, mut bytes) = (0u64, 0);
        while cases == 0 || bytes < size.min(FIRST_BYTES) {
            text.clear();
            workspace.write_case(self, cases, &mut text);
            (cases, bytes) = (cases + 1, bytes + text.len() as u64);
        }
        let count =
            (u128::from(size) * u128::from(cases) + u128::from(bytes / 2)) / u128::from(bytes);
        (count as u64).max(1)
    }

    /// Measures up to `cases` cases, and stops early once they are over `enough` bytes.
    fn measure(&self, first: u64, cases: u64, enough: u64) -> FileSizes {
        let (mut sizes, mut bytes) = (vec![0], 0);
        for case in (0..cases).map(|index| first.wrapping_add(index)) {
            bytes += self.estimate(case).bytes();
            sizes.push(bytes);
            if bytes > enough {
                break;
            }
        }
        FileSizes(sizes)
    }
}

/// The bytes in the first 0, 1, 2... cases. Later cases are taken to repeat these.
struct FileSizes(Vec<u64>);

impl FileSizes {
    /// The cases measured, and their bytes.
    fn whole(&self) -> (u64, u64) {
        (self.0.len() as u64 - 1, self.0[self.0.len() - 1])
    }

    fn of(&self, count: u64) -> u64 {
        let (cases, bytes) = self.whole();
        (count / cases).saturating_mul(bytes).saturating_add(self.0[(count % cases) as usize])
    }

    fn nearest(&self, size: u64) -> u64 {
        let (cases, bytes) = self.whole();
        let over = size / bytes * cases + self.0.partition_point(|&at| at <= size % bytes) as u64;
        let is_under_nearer = size - self.of(over - 1) < self.of(over) - size;
        (over - u64::from(is_under_nearer)).max(1)
    }
}
