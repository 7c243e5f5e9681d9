//! A peer for `glyphmill bench --run`: solves a glyphs file with the plain reference solver, and
//! so also answers images that break the judge rules.
//!
//! Build it with `cargo build --release --example flood-fill-peer`. It trusts its input.

use std::io::{self, BufWriter, Write};

use glyphmill::glyphs::{Bitmap, Glyph, reference};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let input = io::read_to_string(io::stdin())?;
    let mut tokens = input.split_ascii_whitespace();
    let mut out = BufWriter::new(io::stdout().lock());
    for case in 1.. {
        let mut number = || tokens.next().unwrap_or("0").parse::<usize>();
        let (height @ 1.., digits) = (number()?, number()?) else { break };
        let mut bitmap = Bitmap::new(height, 4 * digits)?;
        for (row, text) in tokens.by_ref().take(height).enumerate() {
            for col in 0..4 * digits {
                let digit = u8::from_str_radix(&text[col / 4..][..1], 16)?;
                bitmap.set(row, col, digit & (8 >> (col % 4)) != 0);
            }
        }
        let mut letters = Vec::from_iter(reference::glyphs(&bitmap).iter().map(Glyph::letter));
        letters.sort_by_key(|&letter| (letter == '?', letter));
        writeln!(out, "Case {case}: {}", String::from_iter(letters))?;
    }
    Ok(out.flush()?)
}
