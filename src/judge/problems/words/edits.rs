//! Ways to simplify a word case. Each removes something, or moves letters towards a lower-case `a`.

use std::ops::Range;
use std::sync::Arc;

use crate::judge::subject::{self, Edit, stretches};
use crate::words::{Case, reference};

/// Above this many cells, letters are simplified only all at once.
const FEW_CELLS: usize = 36;

pub(super) fn of(case: &Case) -> Vec<Edit<'_>> {
    let mut edits: Vec<Edit<'_>> = Vec::new();
    let mut add = |change: Box<dyn Fn(&mut Case)>| {
        edits.push(Box::new(move || {
            let mut edited = case.clone();
            change(&mut edited);
            (edited != *case).then(|| Arc::new(edited) as subject::Case)
        }));
    };
    for words in stretches(case.words.len(), 1) {
        add(Box::new(move |case| drop(case.words.drain(words.clone()))));
    }
    for (index, word) in case.words.iter().enumerate() {
        for letters in stretches(word.len(), 1)
            .filter(|letters| letters.start == 0 || letters.end == word.len())
        {
            add(Box::new(move |case| drop(case.words[index].drain(letters.clone()))));
        }
    }
    for rows in stretches(case.height(), 1) {
        add(Box::new(move |case| cut(case, rows.clone(), 0..0)));
    }
    for cols in stretches(case.cols, 1) {
        add(Box::new(move |case| cut(case, 0..0, cols.clone())));
    }
    add(Box::new(|case| {
        case.cells.make_ascii_lowercase();
        case.words.iter_mut().for_each(|word| word.make_ascii_lowercase());
    }));
    add(Box::new(blank_unused_cells));
    if case.cells.len() <= FEW_CELLS {
        // A diagonal gets shorter only when a row and a column go together.
        for (rows, cols) in stretches(case.height(), 1)
            .flat_map(|rows| stretches(case.cols, 1).map(move |cols| (rows.clone(), cols)))
        {
            add(Box::new(move |case| cut(case, rows.clone(), cols.clone())));
        }
        for letter in (b'b'..=b'z')
            .filter(|letter| case.cells.iter().any(|cell| cell.eq_ignore_ascii_case(letter)))
        {
            for simpler in b'a'..letter.min(b'e') {
                add(Box::new(move |case| rename(case, letter, simpler)));
            }
        }
    }
    edits
}

/// Removes rows and columns. A word keeps the letters that it had in the other cells.
fn cut(case: &mut Case, rows: Range<usize>, cols: Range<usize>) {
    let is_kept = |(row, col): (usize, usize)| !rows.contains(&row) && !cols.contains(&col);
    let grid = case.rows();
    let trim = |word: &Vec<u8>| {
        let found = reference::find(&grid, word)?;
        let cell = |steps| found.direction.walk((found.start.0 - 1, found.start.1 - 1), steps);
        Some(Vec::from_iter(
            (0..word.len()).filter(|&steps| is_kept(cell(steps))).map(|steps| word[steps]),
        ))
    };
    let trimmed = Vec::from_iter(case.words.iter().map(trim));
    case.cells = (0..)
        .zip(&case.cells)
        .filter(|(at, _)| is_kept((at / case.cols, at % case.cols)))
        .map(|(_, &cell)| cell)
        .collect();
    case.cols -= cols.len();

    let grid = case.rows();
    let occurs = |word: &Vec<u8>| reference::find(&grid, word).is_some();
    case.words = case
        .words
        .iter()
        .zip(trimmed)
        .filter_map(|(word, trimmed)| {
            [Some(word.clone()), trimmed].into_iter().flatten().find(occurs)
        })
        .collect();
}

/// Gives one letter to all the cells whose letters no word has.
fn blank_unused_cells(case: &mut Case) {
    let is_used =
        |cell: &u8| case.words.iter().flatten().any(|letter| letter.eq_ignore_ascii_case(cell));
    if let Some(filler) = (b'a'..=b'z').find(|letter| !is_used(letter)) {
        case.cells.iter_mut().filter(|cell| !is_used(cell)).for_each(|cell| *cell = filler);
    }
}

/// Replaces a letter everywhere, keeping its case.
fn rename(case: &mut Case, letter: u8, simpler: u8) {
    let all = case.cells.iter_mut().chain(case.words.iter_mut().flatten());
    all.filter(|cell| cell.eq_ignore_ascii_case(&letter))
        .for_each(|cell| *cell -= letter - simpler);
}
