//! Vector levels, and loads that are safe at the end of a slice.
//!
//! Kernels are generic over `fearless_simd::Simd`. A function with vector operations must be
//! `#[simd]`, or else `#[inline(always)]` all the way up to one that is, closures too. Otherwise it
//! is compiled for the baseline CPU and runs many times slower, with no warning. Hot loops are
//! `#[inline(never)]` so that each has the registers to itself.

use std::fmt;

use fearless_simd::prelude::*;
use fearless_simd::{Fallback, Level, u8x64};

/// A vector level or a number of threads that cannot be had.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Unsupported(pub String);

/// A set of vector instructions. Every level gives the same answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SimdLevel {
    /// Portable code.
    Scalar,
    /// Any x86-64 CPU.
    Sse2,
    /// x86-64-v2.
    Sse42,
    /// x86-64-v3.
    Avx2,
    /// AVX-512 as on Ice Lake and Zen 4.
    Avx512,
    /// 64-bit Arm.
    Neon,
}

impl SimdLevel {
    pub(crate) const ALL: [Self; 6] =
        [Self::Scalar, Self::Sse2, Self::Sse42, Self::Avx2, Self::Avx512, Self::Neon];

    /// The levels this CPU has, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(|level| level.detect().is_some())
    }

    pub(crate) fn name(self) -> &'static str {
        ["scalar", "sse2", "sse4.2", "avx2", "avx512", "neon"][self as usize]
    }

    fn detect(self) -> Option<Level> {
        match self {
            Self::Scalar => Some(Level::Fallback(Fallback::new())),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Sse2 => Level::new().as_sse2().map(Level::Sse2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Sse42 => Level::new().as_sse4_2().map(Level::Sse4_2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx2 => Level::new().as_avx2().map(Level::Avx2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx512 => Level::new().as_avx512().map(Level::Avx512),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => Level::new().as_neon().map(Level::Neon),
            _ => None,
        }
    }

    pub(crate) fn require(self) -> Result<Level, Unsupported> {
        self.detect().ok_or_else(|| {
            let levels: Vec<_> = Self::available().map(Self::name).collect();
            Unsupported(format!("this CPU has no {self}; it has {}", levels.join(", ")))
        })
    }
}

impl fmt::Display for SimdLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The `N` bytes from `at`, with zeros past the end of `text`, so that no loop needs a scalar tail.
#[inline(always)]
pub(crate) fn block<const N: usize>(text: &[u8], at: usize) -> [u8; N] {
    #[cold]
    fn padded<const N: usize>(text: &[u8], at: usize) -> [u8; N] {
        let (rest, mut bytes) = (text.get(at..).unwrap_or_default(), [0; N]);
        bytes[..rest.len()].copy_from_slice(rest);
        bytes
    }
    let spare;
    *match text.get(at..).and_then(<[u8]>::first_chunk) {
        Some(bytes) => bytes,
        None => {
            spare = padded(text, at);
            &spare
        }
    }
}

/// [`block`] as a vector.
#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, text: &[u8], at: usize) -> u8x64<S> {
    u8x64::load_array(simd, block(text, at))
}

/// Asks for `items[at]` to be brought into cache; `at` may lie outside them.
#[inline(always)]
pub(crate) fn prefetch<T>(_items: &[T], _at: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: Every x86-64 CPU has the instruction, and it never faults, whatever the address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(_items.as_ptr().wrapping_add(_at).cast());
    }
}

/// A word with its lowest `count` bits set; all of them from 64 on.
#[inline(always)]
pub(crate) fn low_bits(count: usize) -> u64 {
    if count < 64 { (1 << count) - 1 } else { u64::MAX }
}

/// The places of the set bits, lowest first.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = std::num::NonZero::new(bits)?.trailing_zeros();
        bits &= bits - 1;
        Some(lowest as usize)
    })
}
