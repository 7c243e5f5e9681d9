//! The sets of bytes that a row or a word may hold.

use fearless_simd::prelude::*;

/// A range of bytes, given by the first and their number, and perhaps the digits.
#[derive(Clone, Copy)]
pub(crate) struct Cells {
    pub name: &'static str,
    range: (u8, u8),
    /// ORed into a byte before it is tried against `range`: 0x20 admits upper case.
    pub fold: u8,
    has_digits: bool,
}

impl Cells {
    pub const PRINTABLE: Self =
        Self { name: "a printable ASCII character", range: (b'!', 94), fold: 0, has_digits: false };
    pub const LETTERS: Self =
        Self { name: "a letter", range: (b'a', 26), fold: 0x20, has_digits: false };
    pub const HEX: Self =
        Self { name: "a hex digit", range: (b'a', 6), fold: 0x20, has_digits: true };
    pub const LOWER_HEX: Self = Self { name: "a lower-case hex digit", fold: 0, ..Self::HEX };

    #[inline(always)]
    pub fn holds(self, byte: u8) -> bool {
        ((byte | self.fold).wrapping_sub(self.range.0) < self.range.1)
            | (self.has_digits & byte.is_ascii_digit())
    }

    /// Has no early exit, so that the compiler turns it into vector code.
    #[inline(always)]
    pub fn holds_all(self, bytes: &[u8]) -> bool {
        bytes.iter().fold(true, |all, &byte| all & self.holds(byte))
    }

    /// One bit for each byte, set where [`Self::holds`].
    #[inline(always)]
    pub fn mask<S: Simd, V: SimdInt<S, Element = u8, Signed: SimdInt<S, Element = i8>>>(
        self,
        bytes: V,
    ) -> u64 {
        // Moving a range down to -128 lets one signed comparison test both its ends.
        let (first, length) = self.range;
        let letters = ((bytes | self.fold) + 128u8.wrapping_sub(first))
            .cast_signed()
            .simd_lt(i8::MIN + length as i8);
        let digits = (bytes + (128 - b'0')).cast_signed().simd_lt(i8::MIN + 10);
        if self.has_digits { letters | digits } else { letters }.to_bitmask()
    }
}
