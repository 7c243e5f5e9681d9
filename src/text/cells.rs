//! The sets of bytes that a row or a word may hold.

use fearless_simd::prelude::*;

/// Two ranges of bytes, each a first byte and a length.
#[derive(Clone, Copy)]
pub(crate) struct Cells {
    pub name: &'static str,
    plain: (u8, u8),
    letters: (u8, u8),
    /// ORed into a byte before it is tried against `letters`: 0x20 admits upper case.
    fold: u8,
}

impl Cells {
    pub const PRINTABLE: Self =
        Self { name: "a printable ASCII character", plain: (b'!', 94), letters: (0, 0), fold: 0 };
    pub const LETTERS: Self =
        Self { name: "a letter", plain: (0, 0), letters: (b'a', 26), fold: 0x20 };
    pub const HEX: Self =
        Self { name: "a hex digit", plain: (b'0', 10), letters: (b'a', 6), fold: 0x20 };
    pub const LOWER_HEX: Self = Self { name: "a lower-case hex digit", fold: 0, ..Self::HEX };

    #[inline(always)]
    pub fn holds(self, byte: u8) -> bool {
        (byte.wrapping_sub(self.plain.0) < self.plain.1)
            | ((byte | self.fold).wrapping_sub(self.letters.0) < self.letters.1)
    }

    /// Has no early exit, so that the compiler turns it into vector code.
    #[inline(always)]
    pub fn holds_all(self, bytes: &[u8]) -> bool {
        bytes.iter().fold(true, |all, &byte| all & self.holds(byte))
    }

    /// One bit for each byte, set where [`Self::holds`].
    #[inline(always)]
    pub fn mask<S: Simd, V: SimdInt<S, Element = u8>>(self, bytes: V) -> u64 {
        let plain = (bytes - self.plain.0).simd_lt(self.plain.1);
        let letters = ((bytes | self.fold) - self.letters.0).simd_lt(self.letters.1);
        (plain | letters).to_bitmask()
    }
}
