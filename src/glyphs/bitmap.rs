//! A black and white image, packed one bit to a pixel.

use std::fmt;
use std::ops::Range;

use bitvec::prelude::*;

use super::Bounds;
use crate::error::Error;
use crate::simd::low_bits;
use crate::text::MAX_SIDE;

/// White pixels that follow every row. One keeps runs from wrapping; a frame needs two more.
const MARGIN: usize = 3;
/// Narrow rows are taken this many at a time, so that no branch depends on a tiny image's height.
pub(crate) const GROUP: usize = 16;
/// Words after the last row that vector loops may read and write.
pub(crate) const SLACK: usize = GROUP;

/// An image in which pixels are addressed as `(row, column)` from 0, and `true` is black.
#[derive(Clone, Default)]
pub struct Bitmap {
    /// A white word and a white row, the rows, a white row, and slack. Rows start on a word, and a
    /// row's leftmost pixel is that word's lowest bit.
    bits: BitVec<u64, Lsb0>,
    height: usize,
    width: usize,
}

impl Bitmap {
    /// A white image. Fails past 1,000,000 rows or 4,000,000 columns, or if memory runs out.
    pub fn new(height: usize, width: usize) -> Result<Self, Error> {
        let mut words = Vec::new();
        let fits = height <= MAX_SIDE && width <= 4 * MAX_SIDE;
        if !fits || words.try_reserve_exact(word_count(height, width)).is_err() {
            let fault = format!("an image of {height} by {width} pixels is too large");
            return Err(Error::Request(fault));
        }
        words.resize(word_count(height, width), 0);
        Ok(Self { bits: BitVec::from_vec(words), height, width })
    }

    /// [`Self::new`] for sizes that are known to be sound.
    pub(crate) fn white(height: usize, width: usize) -> Self {
        Self { bits: BitVec::from_vec(vec![0; word_count(height, width)]), height, width }
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The number of pixels in a row.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Whether a pixel is black. Everything outside the image is white.
    #[inline]
    pub fn get(&self, row: usize, col: usize) -> bool {
        row < self.height && col < self.width && self.bits[self.row_start(row) * 64 + col]
    }

    /// Colours a pixel.
    ///
    /// # Panics
    ///
    /// If the pixel is outside the image.
    #[inline]
    pub fn set(&mut self, row: usize, col: usize, black: bool) {
        assert!(row < self.height && col < self.width, "the pixel is outside the image");
        let at = self.row_start(row) * 64 + col;
        self.bits.set(at, black);
    }

    pub(crate) fn fill(&mut self, row: usize, cols: Range<usize>, black: bool) {
        debug_assert!(cols.end <= self.width);
        let words = self.row_mut(row)[..cols.end.div_ceil(64)].iter_mut();
        for (index, word) in words.enumerate().skip(cols.start / 64) {
            let mask =
                low_bits(cols.end - index * 64) & !low_bits(cols.start.saturating_sub(index * 64));
            *word = if black { *word | mask } else { *word & !mask };
        }
    }

    /// Takes a new size, keeping the memory. The caller must then write every word of every row,
    /// and call [`Self::whiten_borders`].
    #[inline(always)]
    pub(crate) fn reshape(&mut self, height: usize, width: usize) {
        if self.bits.len() < word_count(height, width) * 64 {
            *self = Self::white(height, width);
        }
        (self.height, self.width) = (height, width);
    }

    #[inline(always)]
    pub(crate) fn whiten_borders(&mut self) {
        let (first, end, stride) = (self.row_start(0), self.row_start(self.height), self.stride());
        let words = self.words_mut();
        // Fixed sizes compile to single stores; small images would notice a call to `memset`.
        if stride == 1 {
            (words[1], words[end]) = (0, 0);
        } else {
            words[..first].fill(0);
            words[end..][..stride].fill(0);
        }
    }

    /// Becomes a copy of some rows of `other`.
    pub(crate) fn copy_rows(&mut self, other: &Self, rows: Range<usize>) {
        self.reshape(rows.len(), other.width);
        let source = &other.words()[other.row_start(rows.start)..other.row_start(rows.end)];
        let first = self.row_start(0);
        self.words_mut()[first..][..source.len()].copy_from_slice(source);
        self.whiten_borders();
    }

    /// Takes as its rows some columns of `other`, from a multiple of 64 on.
    #[inline(always)]
    pub(crate) fn transpose(&mut self, other: &Self, cols: Range<usize>) {
        self.reshape(cols.len(), other.height);
        let (first, stride) = (self.row_start(0), self.stride());
        let rows = &mut self.words_mut()[first..][..cols.len() * stride];
        for (rows, source) in rows.chunks_mut(64 * stride).zip(cols.start / 64..) {
            for word in 0..stride {
                let mut square = [0; 64];
                for (word, row) in square.iter_mut().zip(64 * word..other.height) {
                    *word = other.row(row)[source];
                }
                transpose_square(&mut square);
                rows.chunks_exact_mut(stride).zip(square).for_each(|(row, bits)| row[word] = bits);
            }
        }
        self.whiten_borders();
    }

    /// Becomes the negative of `other`, inside a black frame, so that all that is outside its shapes
    /// is one shape, the first. The frame's left side is the last bit of the row before, and every
    /// pixel is two rows lower than in `other`.
    #[inline(always)]
    pub(crate) fn negate(&mut self, other: &Self) {
        self.reshape(other.height + 3, other.width);
        let (stride, first) = (self.stride(), self.row_start(0));
        let frame = |index: usize| {
            low_bits((other.width + 1).saturating_sub(index * 64))
                | u64::from(index + 1 == stride) << 63
        };
        let source = &other.words()[1..][..(other.height + 2) * stride];
        let (pattern, rows) =
            self.words_mut()[first..][..stride + source.len()].split_at_mut(stride);
        pattern.iter_mut().enumerate().for_each(|(index, word)| *word = frame(index));
        for (row, source) in rows.chunks_exact_mut(stride).zip(source.chunks_exact(stride)) {
            for ((word, source), frame) in row.iter_mut().zip(source).zip(&*pattern) {
                *word = !source & frame;
            }
        }
        // The last row's last bit would be the left side of a row that is not there.
        rows[rows.len() - 1] &= !(1 << 63);
        self.whiten_borders();
    }

    /// Words from one row to the next.
    #[inline(always)]
    pub(crate) fn stride(&self) -> usize {
        stride(self.width)
    }

    /// The index of a row's first word.
    #[inline(always)]
    pub(crate) fn row_start(&self, row: usize) -> usize {
        1 + (row + 1) * self.stride()
    }

    #[inline(always)]
    pub(crate) fn words(&self) -> &[u64] {
        self.bits.as_raw_slice()
    }

    #[inline(always)]
    pub(crate) fn words_mut(&mut self) -> &mut [u64] {
        self.bits.as_raw_mut_slice()
    }

    #[inline(always)]
    pub(crate) fn row(&self, row: usize) -> &[u64] {
        &self.words()[self.row_start(row)..][..self.stride()]
    }

    #[inline(always)]
    pub(crate) fn row_mut(&mut self, row: usize) -> &mut [u64] {
        let range = self.row_start(row)..self.row_start(row + 1);
        &mut self.words_mut()[range]
    }

    /// The box of the black pixels, if there are any and each row is one word.
    #[inline(always)]
    pub(crate) fn narrow_bounds(&self) -> Bounds {
        let rows = &self.words()[self.row_start(0)..][..self.height];
        let columns = rows.iter().fold(0, |columns, row| columns | row);
        let top = rows.iter().position(|&row| row != 0).unwrap_or(0) as u32;
        let bottom = rows.iter().rposition(|&row| row != 0).unwrap_or(0) as u32;
        Bounds { top, left: columns.trailing_zeros(), bottom, right: (columns | 1).ilog2() }
    }

    pub(crate) fn count_runs(&self, row: usize) -> u32 {
        let carries = std::iter::once(0).chain(self.row(row).iter().map(|word| word >> 63));
        let starts = |(word, carry): (&u64, u64)| (word & !(word << 1 | carry)).count_ones();
        self.row(row).iter().zip(carries).map(starts).sum()
    }

    /// Calls `visit` with the row and columns of each black run, in reading order.
    #[inline(always)]
    pub(crate) fn for_each_run(&self, mut visit: impl FnMut(usize, Range<usize>)) {
        for row in 0..self.height {
            // A run that comes in from the row before is the left side of a frame.
            let (mut start, mut carry) = (0, self.words()[self.row_start(row) - 1] >> 63);
            for (index, &word) in self.row(row).iter().enumerate() {
                let shifted = word << 1 | carry;
                let (mut starts, mut ends) = (word & !shifted, !word & shifted);
                let mut is_open = carry == 1;
                while ends != 0 {
                    if !std::mem::take(&mut is_open) {
                        start = index * 64 + starts.trailing_zeros() as usize;
                        starts &= starts - 1;
                    }
                    visit(row, start..index * 64 + ends.trailing_zeros() as usize);
                    ends &= ends - 1;
                }
                if starts != 0 {
                    start = index * 64 + starts.trailing_zeros() as usize;
                }
                carry = word >> 63;
            }
        }
    }
}

/// Swaps the upper right and lower left quarters of 64 by 64 bits, then those of each quarter, and
/// so on.
#[inline(always)]
fn transpose_square(square: &mut [u64; 64]) {
    for half in [32, 16, 8, 4, 2, 1] {
        let left_halves = u64::MAX / ((1 << half) + 1);
        for rows in square.chunks_exact_mut(2 * half) {
            let (upper, lower) = rows.split_at_mut(half);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let differences = (*upper >> half ^ *lower) & left_halves;
                (*upper, *lower) = (*upper ^ differences << half, *lower ^ differences);
            }
        }
    }
}

/// A word of ones for each of a group's first `rows` rows, and zeros for the others.
#[inline(always)]
pub(crate) fn group_mask(rows: usize) -> &'static [u64] {
    static MASKS: [[u64; GROUP]; 2] = [[u64::MAX; GROUP], [0; GROUP]];
    &MASKS.as_flattened()[GROUP.saturating_sub(rows)..][..GROUP]
}

#[inline(always)]
fn stride(width: usize) -> usize {
    (width + MARGIN).div_ceil(64)
}

#[inline(always)]
fn word_count(height: usize, width: usize) -> usize {
    1 + (height + 2) * stride(width) + SLACK
}

impl PartialEq for Bitmap {
    fn eq(&self, other: &Self) -> bool {
        (self.height, self.width) == (other.height, other.width)
            && (0..self.height).all(|row| self.row(row) == other.row(row))
    }
}

impl fmt::Debug for Bitmap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for row in 0..self.height {
            let pixels = (0..self.width).map(|col| if self.get(row, col) { '#' } else { '.' });
            write!(f, "\n{}", String::from_iter(pixels))?;
        }
        Ok(())
    }
}
