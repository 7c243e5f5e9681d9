//! Solutions to both problems with one chosen mistake each, for trying out `stress` and `sweep`.
//!
//! Usage: `faulty words|glyphs [FAULT] < input`. With no fault, the answers are right. The file
//! needs only the standard library: `rustc -O --edition 2024 examples/faulty.rs`.

use std::fmt::Write;

const WORD_FAULTS: &[&str] = &[
    "no-up-left",
    "no-case-folding",
    "leftmost-first",
    "last-occurrence",
    "wraps-round",
    "stale-cells",
    "largest-size",
    "extra-blank-line",
    "crash",
    "hang",
    "slow",
    "case-counter",
    "lost-byte",
];
const GLYPH_FAULTS: &[&str] = &[
    "no-margin",
    "unsorted",
    "no-repeats",
    "swapped-letters",
    "stale-counts",
    "last-digit",
    "largest-size",
    "trailing-space",
    "crash",
    "hang",
    "hang-on-second-case",
    "case-counter",
    "lost-byte",
    "leak",
    "short-labels",
];

/// `lost-byte` drops the first byte after a buffer of this size.
const BUFFER: usize = 4 << 20;

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let fault = arguments.get(1).map_or("", String::as_str);
    let solve = match arguments.first().map(String::as_str) {
        Some("words") if fault.is_empty() || WORD_FAULTS.contains(&fault) => words,
        Some("glyphs") if fault.is_empty() || GLYPH_FAULTS.contains(&fault) => glyphs,
        _ => {
            eprintln!("usage: faulty words [{}]", WORD_FAULTS.join("|"));
            eprintln!("       faulty glyphs [{}]", GLYPH_FAULTS.join("|"));
            std::process::exit(2);
        }
    };
    let mut input = std::io::read_to_string(std::io::stdin()).expect("the input is text");
    if fault == "lost-byte" && input.len() > BUFFER {
        input.remove(BUFFER);
    }
    print!("{}", solve(&mut Tokens(input.split_ascii_whitespace()), fault));
}

struct Tokens<'a>(std::str::SplitAsciiWhitespace<'a>);

impl<'a> Tokens<'a> {
    fn text(&mut self) -> &'a [u8] {
        self.0.next().expect("the input is whole").as_bytes()
    }

    fn number(&mut self) -> isize {
        self.0.next().and_then(|token| token.parse().ok()).expect("a number")
    }
}

fn hang() -> ! {
    loop {
        std::hint::spin_loop();
    }
}

fn words(tokens: &mut Tokens<'_>, fault: &str) -> String {
    let (mut out, mut grid) = (String::new(), [[0u8; 50]; 50]);
    let fold =
        |letter: u8| if fault == "no-case-folding" { letter } else { letter.to_ascii_lowercase() };
    let mut steps = vec![(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1)];
    steps.extend((fault != "no-up-left").then_some((-1, -1)));

    let cases = tokens.number() % if fault == "case-counter" { 1 << 16 } else { isize::MAX };
    for case in 1..=cases {
        let (rows, cols) = (tokens.number(), tokens.number());
        for row in &mut grid[..rows as usize] {
            row.iter_mut().zip(tokens.text()).for_each(|(cell, &letter)| *cell = fold(letter));
        }
        let (height, width) = match fault {
            "stale-cells" => (50, 50),
            "largest-size" if rows * cols == 2500 => (49, 50),
            _ => (rows, cols),
        };
        let cell = |row: isize, col: isize| {
            let col = if fault == "wraps-round" { col.rem_euclid(cols) } else { col };
            ((0..height).contains(&row) && (0..width).contains(&col))
                .then(|| grid[row as usize][col as usize])
        };
        let mut starts: Vec<_> =
            (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col))).collect();
        match fault {
            "leftmost-first" => starts.sort_by_key(|&(row, col)| (col, row)),
            "last-occurrence" => starts.reverse(),
            "slow" => std::thread::sleep(std::time::Duration::from_millis(10)),
            _ => {}
        }
        for _ in 0..tokens.number() {
            let word = tokens.text();
            assert!(fault != "crash" || word.len() < 10, "the word buffer is too small");
            if fault == "hang" && word.len() > 2 && word.iter().eq(word.iter().rev()) {
                hang();
            }
            let spells = |&&(row, col): &&(isize, isize)| {
                steps.iter().any(|(down, right)| {
                    (0..).zip(word).all(|(i, &letter)| {
                        cell(row + i * down, col + i * right) == Some(fold(letter))
                    })
                })
            };
            if let Some((row, col)) = starts.iter().find(spells) {
                let _ = writeln!(out, "{} {}", row + 1, col + 1);
            }
        }
        if case < cases || fault == "extra-blank-line" {
            out.push('\n');
        }
    }
    out
}

fn glyphs(tokens: &mut Tokens<'_>, fault: &str) -> String {
    let (mut out, mut letters) = (String::new(), Vec::new());
    let names = if fault == "swapped-letters" { b"WAKSJD" } else { b"WAKJSD" };
    for case in 1.. {
        let (rows, digits) = (tokens.number() as usize, tokens.number() as usize);
        if rows == 0 {
            break;
        }
        let mut image = Image {
            rows: rows + 2,
            cols: 4 * digits + 2,
            pixels: vec![WHITE; (rows + 2) * (4 * digits + 2)],
        };
        for row in 1..=rows {
            let line = tokens.text();
            let read = match fault {
                "last-digit" if digits > 1 => digits - 1,
                "largest-size" if rows * digits == 10_000 => digits - 1,
                _ => digits,
            };
            for col in 0..4 * read {
                let digit = char::from(line[col / 4]).to_digit(16).expect("a hex digit");
                image.pixels[row * image.cols + col + 1] = (digit >> (3 - col % 4) & 1) as u8;
            }
        }
        let mut holes = image.holes(fault != "no-margin");
        match fault {
            "leak" => std::mem::forget(image),
            "short-labels" => holes.truncate(usize::from(u16::MAX)),
            _ => {}
        }
        assert!(fault != "crash" || holes.len() < 3, "the glyph table is too small");
        if (fault == "hang" && holes.contains(&4)) || (fault == "hang-on-second-case" && case > 1) {
            hang();
        }
        if fault != "stale-counts" {
            letters.clear();
        }
        letters.extend(holes.iter().map(|&holes| char::from(names[holes.min(5)])));
        if fault != "unsorted" {
            letters.sort_unstable();
        }
        if fault == "no-repeats" {
            letters.dedup();
        }
        let case = if fault == "case-counter" { case % (1 << 16) } else { case };
        let end = if fault == "trailing-space" { " " } else { "" };
        let _ = writeln!(out, "Case {case}: {}{end}", String::from_iter(&letters));
    }
    out
}

const WHITE: u8 = 0;
const BLACK: u8 = 1;
const SEEN: u8 = 2;

/// With a white margin of one pixel.
struct Image {
    rows: usize,
    cols: usize,
    pixels: Vec<u8>,
}

impl Image {
    /// Each glyph's holes, in reading order.
    fn holes(&mut self, uses_margin: bool) -> Vec<usize> {
        if !uses_margin {
            for at in 0..self.pixels.len() {
                let is_inside = (1..self.rows - 1).contains(&(at / self.cols))
                    && (1..self.cols - 1).contains(&(at % self.cols));
                self.pixels[at] = if is_inside { self.pixels[at] } else { SEEN };
            }
        }
        if let Some(outside) = self.pixels.iter().position(|&pixel| pixel == WHITE) {
            self.flood(outside, WHITE);
        }
        let mut holes = Vec::new();
        for at in 0..self.pixels.len() {
            if self.pixels[at] == BLACK {
                let mut count = 0;
                for beside in self.flood(at, BLACK) {
                    count += usize::from(self.pixels[beside] == WHITE);
                    self.flood(beside, WHITE);
                }
                holes.push(count);
            }
        }
        holes
    }

    /// Marks a region as seen, and returns the pixels of the other colour beside it.
    fn flood(&mut self, start: usize, colour: u8) -> Vec<usize> {
        let (mut stack, mut beside) = (vec![start], Vec::new());
        while let Some(at) = stack.pop() {
            match self.pixels.get(at) {
                Some(&pixel) if pixel == colour => {
                    self.pixels[at] = SEEN;
                    stack.extend([
                        at + 1,
                        at.wrapping_sub(1),
                        at + self.cols,
                        at.wrapping_sub(self.cols),
                    ]);
                }
                Some(&(WHITE | BLACK)) => beside.push(at),
                _ => {}
            }
        }
        beside
    }
}
