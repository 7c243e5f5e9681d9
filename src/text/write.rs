//! Numbers for output, and outside text made safe to show.

use std::fmt;

/// Appends `bytes[..length]`. Copying all `N` and cutting back beats a copy of variable length.
#[inline(always)]
pub(crate) fn push_prefix<const N: usize>(out: &mut Vec<u8>, bytes: &[u8; N], length: usize) {
    let end = out.len() + length;
    out.extend_from_slice(bytes);
    out.truncate(end);
}

/// Up to four digits are written without a branch on how many.
#[inline(always)]
pub(crate) fn push_number(out: &mut Vec<u8>, number: u64) {
    #[inline(never)]
    fn push_large(out: &mut Vec<u8>, number: u64) {
        out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
    }
    if number >= 10_000 {
        return push_large(out, number);
    }
    let (high, low) = (number / 100, number % 100);
    let digits = (high / 10) | (high % 10) << 8 | (low / 10) << 16 | (low % 10) << 24;
    // The last digit is written even if it is a zero.
    let zeros = (digits | 1 << 24).trailing_zeros() as usize / 8;
    push_prefix(out, &((digits | 0x3030_3030) >> (8 * zeros)).to_le_bytes(), 4 - zeros);
}

/// Appends `key` and a number. Inlined, the key's length is a constant, which spares a call to copy it.
#[inline(always)]
pub(crate) fn push_field(out: &mut Vec<u8>, key: &[u8], number: u64) {
    out.extend_from_slice(key);
    push_number(out, number);
}

/// Appends the line `first second`.
#[inline(always)]
pub(crate) fn push_pair(out: &mut Vec<u8>, first: usize, second: usize) {
    /// Each number's digits and a space, as a little-endian word, and their length.
    const SMALL: [(u32, u8); 100] = {
        let mut table = [(0, 0); 100];
        let mut number = 0;
        while number < 100 {
            let (tens, ones) = (b'0' + number / 10, b'0' + number % 10);
            table[number as usize] = match number {
                ..10 => (u32::from_le_bytes([ones, b' ', 0, 0]), 2),
                _ => (u32::from_le_bytes([tens, ones, b' ', 0]), 3),
            };
            number += 1;
        }
        table
    };
    if let (Some(&(left, split)), Some(&(right, rest))) = (SMALL.get(first), SMALL.get(second)) {
        let length = usize::from(split + rest);
        let space_to_newline = u64::from(b' ' ^ b'\n') << (8 * (length - 1));
        let line = (u64::from(left) | u64::from(right) << (8 * split)) ^ space_to_newline;
        push_prefix(out, &line.to_le_bytes(), length);
    } else {
        push_number(out, first as u64);
        out.push(b' ');
        push_number(out, second as u64);
        out.push(b'\n');
    }
}

/// A number shown with thousands separators.
#[derive(Clone, Copy)]
pub(crate) struct Count(pub u64);

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            ..1000 => write!(f, "{}", self.0),
            _ => write!(f, "{},{:03}", Count(self.0 / 1000), self.0 % 1000),
        }
    }
}

/// Such as `1 case` or `2,000 cases`.
pub(crate) fn plural(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", Count(count), if count == 1 { "" } else { "s" })
}

/// Bytes as printable ASCII, with the others escaped.
pub(crate) fn visible(bytes: &[u8]) -> String {
    let show = |&byte: &u8| match byte {
        b' '..=b'~' => char::from(byte).to_string(),
        _ => byte.escape_ascii().to_string(),
    };
    bytes.iter().map(show).collect()
}

/// A name with every character escaped that could steer a terminal or hide text.
pub(crate) fn printable(name: &str) -> String {
    let show = |c: char| match c {
        ' '..='~' => c.to_string(),
        _ => c.escape_debug().to_string(),
    };
    name.chars().map(show).collect()
}
