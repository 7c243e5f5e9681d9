//! Writes case numbers into answers, once the number of a chunk's first case is known.

use crate::problem::Framing;
use crate::simd::block;
use crate::text::{push_number, push_prefix};

/// Turns the bare answers of the cases from `first` on, counted from 0, into the judge's text.
pub(crate) fn frame_answers(framing: Framing, first: u64, mut answers: Vec<u8>) -> Vec<u8> {
    let Some(label) = framing.label else {
        answers.drain(..answers.len() - without_first_blank(first, &answers).len());
        return answers;
    };
    let mut numbered = Vec::new();
    number(label, first + 1, &answers, &mut numbered);
    numbered
}

/// An answer without a label starts with a blank line, which that of case 0 must lose.
pub(super) fn without_first_blank(first: u64, answers: &[u8]) -> &[u8] {
    answers.get(usize::from(first == 0)..).unwrap_or_default()
}

/// Appends each line of `answers` to `out` after `label` and its number, counted from `first`.
pub(super) fn number(label: &str, first: u64, answers: &[u8], out: &mut Vec<u8>) {
    // This is `write!(out, "{label}{number}{line}")` for each line, but the label and all digits
    // except the last two change only every hundred lines.
    let (mut head, mut short_head) = (Vec::new(), [0; 32]);
    let (mut hundreds, mut rest) = (first / 100, (first % 100) as u8);
    let mut start = 0;
    while start < answers.len() {
        if rest == 0 || start == 0 {
            head.clear();
            head.extend_from_slice(label.as_bytes());
            if hundreds > 0 {
                push_number(&mut head, hundreds);
            }
            short_head = block(&head, 0);
        }
        match head.len() {
            length @ ..=32 => push_prefix(out, &short_head, length),
            _ => out.extend_from_slice(&head),
        }
        match (hundreds, rest) {
            (0, ..10) => out.push(b'0' + rest),
            _ => out.extend_from_slice(&[b'0' + rest / 10, b'0' + rest % 10]),
        }
        start += push_line(out, answers, start);
        (hundreds, rest) = if rest == 99 { (hundreds + 1, 0) } else { (hundreds, rest + 1) };
    }
}

/// Appends the line at `start` and returns its length.
#[inline(always)]
fn push_line(out: &mut Vec<u8>, text: &[u8], start: usize) -> usize {
    // Most lines of tiny cases end within one word, where a call to `memchr` would dominate.
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    let bytes = block(text, start);
    let differences = u64::from_le_bytes(bytes) ^ (ONES * u64::from(b'\n'));
    let newlines = differences.wrapping_sub(ONES) & !differences & (ONES << 7);
    if newlines != 0 {
        let length = newlines.trailing_zeros() as usize / 8 + 1;
        push_prefix(out, &bytes, length);
        return length;
    }
    let rest = &text[start..];
    let length = memchr::memchr(b'\n', rest).map_or(rest.len(), |end| end + 1);
    out.extend_from_slice(&rest[..length]);
    length
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_match_plain_formatting() {
        let lines: Vec<_> = (0..250).map(|i| format!(": {}\n", "W".repeat(i % 40))).collect();
        for label in ["Case ", "a label that is longer than the short copy "] {
            for first in [1, 95, 100, 999_900, (1 << 32) - 7, 10u64.pow(18) - 120] {
                let mut out = Vec::new();
                super::number(label, first, lines.concat().as_bytes(), &mut out);
                let plain: String = lines
                    .iter()
                    .zip(first..)
                    .map(|(line, n)| format!("{label}{n}{line}"))
                    .collect();
                assert_eq!(String::from_utf8(out).unwrap(), plain);
            }
        }
    }
}
