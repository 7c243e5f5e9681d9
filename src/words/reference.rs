//! Plain solvers that share no search logic with the fast one. They check it, and can
//! answer generated cases.

use std::collections::BTreeSet;

use aho_corasick::AhoCorasick;

use super::{Direction, Match};
use crate::text::push_pair;

/// Up to this many pairs of a cell and a word, trying them all is quick enough.
const FEW_TRIES: usize = 1 << 20;

/// Tries every cell in reading order, and every direction from it.
pub fn find(rows: &[impl AsRef<[u8]>], word: &[u8]) -> Option<Match> {
    let first = word.first()?;
    for (row, cells) in (1..).zip(rows) {
        let starts = (1..).zip(cells.as_ref()).filter(|(_, cell)| cell.eq_ignore_ascii_case(first));
        for start in starts.map(|(col, _)| (row, col)) {
            let mut directions = Direction::ALL.into_iter();
            if let Some(direction) = directions.find(|&way| spells(rows, start, way, word)) {
                return Some(Match {
                    start,
                    end: direction.walk(start, word.len() - 1),
                    direction,
                });
            }
        }
    }
    None
}

/// Whether `word` runs from `start`, counted from 1, in `direction`.
pub(crate) fn spells(
    rows: &[impl AsRef<[u8]>],
    start: (usize, usize),
    direction: Direction,
    word: &[u8],
) -> bool {
    let stands_at = |steps: usize| {
        cell(rows, direction.walk(start, steps))
            .is_some_and(|cell| cell.eq_ignore_ascii_case(&word[steps]))
    };
    (0..word.len()).rev().all(stands_at)
}

/// Writes a case's answer, with the blank line before it.
pub(crate) fn write_answer(rows: &[&[u8]], words: &[Vec<u8>], out: &mut Vec<u8>) {
    let starts = match (rows.len() * rows[0].len()).saturating_mul(words.len()) {
        ..=FEW_TRIES => words.iter().map(|word| find(rows, word).map(|it| it.start)).collect(),
        _ => starts_by_lines(rows, words),
    };
    out.push(b'\n');
    for (row, col) in starts.into_iter().map(Option::unwrap_or_default) {
        push_pair(out, row, col);
    }
}

/// Each word's start, found by reading every row, column and diagonal through the
/// `aho-corasick` crate, in search of the words and their reverses.
///
/// # Panics
///
/// If the words are too long in total for that crate.
pub fn starts_by_lines(
    rows: &[impl AsRef<[u8]>],
    words: &[impl AsRef<[u8]>],
) -> Vec<Option<(usize, usize)>> {
    let lower = |word: &[u8]| word.to_ascii_lowercase();
    let distinct =
        Vec::from_iter(BTreeSet::from_iter(words.iter().map(|word| lower(word.as_ref()))));
    let both_ways =
        distinct.iter().flat_map(|word| [word.clone(), word.iter().rev().copied().collect()]);
    // The crate's fastest automaton takes over a hundred bytes for each letter.
    let is_small = distinct.iter().map(Vec::len).sum::<usize>() <= 1 << 20;
    let kind = is_small.then_some(aho_corasick::AhoCorasickKind::DFA);
    let automaton =
        AhoCorasick::builder().kind(kind).build(both_ways).expect("the words fit an automaton");

    // With a newline after each row, every line of the grid is a stretch of some stride through
    // this text, and no word can match across its end.
    let text =
        Vec::from_iter(rows.iter().flat_map(|row| lower(row.as_ref()).into_iter().chain([b'\n'])));
    let width = text.len() / rows.len().max(1);
    let (mut best, mut line) = (vec![usize::MAX; distinct.len()], Vec::new());
    for step in [1, width.saturating_sub(1), width, width + 1] {
        for origin in 0..step.min(text.len()) {
            line.clear();
            line.extend(text[origin..].iter().step_by(step));
            for hit in automaton.find_overlapping_iter(&line) {
                let (word, is_reverse) =
                    (hit.pattern().as_usize() / 2, hit.pattern().as_usize() % 2 == 1);
                let start = origin + step * if is_reverse { hit.end() - 1 } else { hit.start() };
                best[word] = best[word].min(start);
            }
        }
    }
    let start = |word: &[u8]| {
        let at = best[distinct.binary_search(&lower(word)).ok()?];
        (at < text.len()).then(|| (at / width + 1, at % width + 1))
    };
    words.iter().map(|word| start(word.as_ref())).collect()
}

fn cell(rows: &[impl AsRef<[u8]>], (row, col): (usize, usize)) -> Option<u8> {
    rows.get(row.wrapping_sub(1))?.as_ref().get(col.wrapping_sub(1)).copied()
}
