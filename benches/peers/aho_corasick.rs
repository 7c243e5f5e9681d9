//! A peer for `glyphmill bench --run`: solves a words file with the `aho-corasick` crate.
//!
//! Build it with `cargo build --release --example aho-corasick-peer`. It trusts its input.

use std::io::{self, BufWriter, Write};

use glyphmill::words::reference::starts_by_lines;

fn main() -> io::Result<()> {
    let input = io::read_to_string(io::stdin())?;
    let mut tokens = input.split_ascii_whitespace();
    let mut out = BufWriter::new(io::stdout().lock());
    let number = |token: Option<&str>| -> usize {
        token.and_then(|token| token.parse().ok()).expect("a number")
    };
    for case in 0..number(tokens.next()) {
        let height = number(tokens.next());
        let rows = Vec::from_iter(tokens.by_ref().skip(1).take(height));
        let count = number(tokens.next());
        let words = Vec::from_iter(tokens.by_ref().take(count));
        if case > 0 {
            writeln!(out)?;
        }
        for (row, col) in starts_by_lines(&rows, &words).into_iter().map(Option::unwrap_or_default)
        {
            writeln!(out, "{row} {col}")?;
        }
    }
    out.flush()
}
