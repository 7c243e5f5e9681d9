//! The kinds that put words in every place, and make the most of what a program counts.

use super::Plan;
use super::board::{Board, sought};
use crate::generate::extreme::{Size, distinct, every, pairs};
use crate::generate::words::puzzle::{Path, Spelling};
use crate::words::Direction::{self, Down, DownLeft, DownRight, Right};
use crate::words::JUDGE_WORDS;

/// Every path in a grid, the shorter first.
fn all_paths(size: Size) -> impl Iterator<Item = Path> {
    let starts = move |length| {
        let directions = &Direction::ALL[..if length == 1 { 1 } else { 8 }];
        pairs(pairs(0..size.0, 0..size.1), directions)
            .filter_map(move |(start, &direction)| Path::at(size, start, direction, length))
    };
    (1..=size.0.max(size.1)).flat_map(starts)
}

/// The most cells in a line that runs this way.
fn room((rows, cols): Size, direction: Direction) -> usize {
    match direction.step() {
        (0, _) => cols,
        (_, 0) => rows,
        _ => rows.min(cols),
    }
}

/// Every grid of two letters in up to nine cells, with every word in it.
pub(super) fn every_small_grid(plan: &mut Plan) {
    for size in pairs(1..=4, 1..=4).filter(|(rows, cols)| rows * cols <= 9) {
        // The other half of the grids only swap the two letters.
        for grid in 0..1usize << (size.0 * size.1 - 1) {
            plan.add(size, plan.length(1), move |board| {
                let letter = |(row, col)| grid >> (row * size.1 + col) & 1usize;
                pairs(0..size.0, 0..size.1).for_each(|cell| board.set(cell, letter(cell)));
                let mut is_asked = [false; 32];
                for path in all_paths(size) {
                    let word = path.cells().fold(1, |word, cell| word << 1 | letter(cell));
                    if !std::mem::replace(&mut is_asked[word], true) {
                        board.ask(path);
                    }
                }
            });
        }
    }
}

/// Every path in grids so small that no letter occurs twice.
pub(super) fn every_small_path(plan: &mut Plan) {
    for size in pairs(1..=5, 1..=5) {
        for first in (0..all_paths(size).count()).step_by(JUDGE_WORDS) {
            plan.add(size, plan.length(1), move |board| {
                for (letter, cell) in pairs(0..size.0, 0..size.1).enumerate() {
                    board.set(cell, letter);
                }
                all_paths(size).skip(first).take(JUDGE_WORDS).for_each(|path| board.ask(path));
            });
        }
    }
}

/// Each letter in each case in the grid and in the word, as a first letter and as a second.
pub(super) fn every_letter(plan: &mut Plan) {
    let cases = pairs(*b"aA", [Spelling::Same, Spelling::Opposite]);
    for ((first, spelling), direction) in pairs(cases, [Right, Direction::Up]) {
        let size = plan.sizes.nearest(if direction == Right { (1, 26) } else { (26, 1) });
        let Some(line) = Path::near(size, (0, 0), direction, 26) else { continue };
        for (length, half) in pairs([1, 2], [0, 13]) {
            plan.add(size, length, move |board| {
                board.use_plain_letters(first, spelling);
                board.paint(line, |step| step);
                for rest in (half + 1..=half + 13).filter(|&rest| rest >= length) {
                    board.ask(Path { length, ..line.suffix(rest) });
                }
                board.ask(Path { length, ..line.reversed() });
                board.ask(line.reversed().suffix(length));
            });
        }
    }
}

/// The shortest and the longest words against each border and in each corner, in each direction.
pub(super) fn every_border(plan: &mut Plan) {
    for (size, direction) in pairs(plan.sizes.extremes(), [Right, DownRight, Down, DownLeft]) {
        let (shortest, longest) = (plan.length(1), plan.length(room(size, direction)));
        let lengths = [shortest, shortest + 1, shortest + 2, longest - 1, longest];
        for length in distinct(lengths) {
            if length > room(size, direction) || length == 1 && direction != Right {
                continue;
            }
            plan.add(size, length, move |board| {
                for (number, cell) in board.landmarks().enumerate() {
                    let Some(path) = Path::near(size, cell, direction, length) else { continue };
                    // Each of the nine words has a first and a last letter of its own.
                    board.paint(path, |step| match step {
                        0 => 1 + number,
                        _ if step == length - 1 => 10 + number,
                        _ => 19 + step % 7,
                    });
                    board.ask(path);
                    board.ask(path.reversed());
                }
            });
        }
    }
}

/// One letter in every cell, or in all but one, so that nearly every start matches for long.
pub(super) fn most_occurrences(plan: &mut Plan) {
    for size in plan.sizes.stretched((1, 1)) {
        let lengths = distinct([plan.length(1), plan.length(2), plan.longest(size)]);
        for (&length, direction) in pairs(&lengths, Direction::ALL) {
            let Some(path) = Path::near(size, size, direction, length) else { continue };
            plan.add(size, length, move |board| {
                board.paint(path.suffix(1), |_| 1);
                board.ask(path);
                board.ask(path.reversed());
            });
        }
        // The letter before or after comes once, first, so a list that overflows spoils its place.
        for (common, rare) in [(0, 1), (24, 25), (1, 0)] {
            plan.add(size, 1, move |board| {
                board.use_plain_letters(b'a', Spelling::Same);
                board.fill(common);
                board.set((0, 0), rare);
                board.ask(Path { start: (0, 0), direction: Right, length: 1 });
            });
        }
        // The first and the last letter, whose lists lie at the ends of an index.
        for (&length, (first, letter)) in
            pairs(&lengths, [(b'a', 0), (b'a', 25), (b'A', 0), (b'A', 25)])
        {
            plan.add(size, length, move |board| {
                board.use_plain_letters(first, Spelling::Mixed);
                board.fill(letter);
                Path::straight(size, (0, 0), length).for_each(|path| board.ask(path));
            });
        }
    }
}

/// Every number of words, and the most letters in words that are all alike or all different.
pub(super) fn most_words(plan: &mut Plan) {
    let (size, most) = (plan.sizes.largest(), *plan.limits.words.end());
    let longest = plan.longest(size);
    for direction in Direction::ALL.into_iter().filter(|&way| room(size, way) >= longest) {
        plan.add(size, longest, move |board| {
            board.fill_at_random();
            for number in 0..most {
                let cell = (size.0 - 1 - number % size.0, size.1 - 1 - number % size.1);
                let Some(path) = Path::near(size, cell, direction, longest) else { continue };
                board.set(path.start, number % 26);
                board.set(path.reversed().start, number % 26);
                board.ask(path);
            }
        });
    }
    // Also the most work for a plain search: every start fails at its last letter.
    plan.add(size, longest, move |board| {
        let Some(path) = Path::straight(size, size, longest).next() else { return };
        board.paint(path.suffix(1), |_| 1);
        (0..most).for_each(|_| board.ask(path));
    });
    let (small, length) = (plan.sizes.nearest((5, 5)), plan.length(1));
    for count in every(&plan.limits.words) {
        plan.add(small, length, move |board| {
            board.fill_at_random();
            let cells = (0..count).map(|number| (number / small.1 % small.0, number % small.1));
            for cell in cells {
                Path::straight(small, cell, length).take(1).for_each(|path| board.ask(path));
            }
        });
    }
}

/// Every height, width and square, with the longest words from its last cell.
pub(super) fn every_size(plan: &mut Plan) {
    let squares = every(&plan.sizes.rows).into_iter().map(|side| (side, side));
    for size in distinct(plan.sizes.every_side((2, 2)).into_iter().chain(squares)) {
        let longest = plan.longest(size);
        plan.add(size, longest, move |board| {
            board.fill_at_random();
            for direction in Direction::ALL {
                let length = longest.min(room(size, direction));
                Path::near(size, size, direction, length).inspect(|&path| board.ask(path));
            }
        });
    }
}

/// Every row, column and diagonal of the largest grid, from each end.
pub(super) fn every_line(plan: &mut Plan) {
    // Enough for the 99 diagonals of the judge's grid. A larger grid has some lines left out.
    const LINES: usize = 100;
    let size @ (rows, cols) = plan.sizes.largest();
    let longest = plan.longest(size);
    for direction in [Right, DownRight, Down, DownLeft] {
        let (from_top, from_side) = match direction {
            Right => (0, rows),
            Down => (cols, 0),
            _ => (cols, rows - 1),
        };
        let (lines, side) =
            (from_top + from_side, if direction == DownLeft { cols - 1 } else { 0 });
        let ask_line = move |board: &mut Board<'_>, line: usize| {
            let start = if line < from_top { (0, line) } else { (rows + line - lines, side) };
            let is_inside = |&(row, col): &(usize, usize)| row < rows && col < cols;
            let unbounded = Path { start, direction, length: longest };
            let path =
                Path { length: unbounded.cells().take_while(is_inside).count(), ..unbounded };
            board.ask(path);
            board.ask(path.reversed());
        };
        let count = lines.min(LINES);
        for first in (0..count).step_by(JUDGE_WORDS / 2) {
            plan.add(size, longest, move |board| {
                board.fill_at_random();
                for number in (first..count).take(JUDGE_WORDS / 2) {
                    ask_line(board, number * lines / count);
                }
            });
        }
    }
}

/// Words of every length that begin or end one another, longer ones both before and after.
pub(super) fn every_length(plan: &mut Plan) {
    let lengths = every(&plan.limits.length);
    for (size, direction) in pairs(plan.sizes.stretched((2, 2)), [Right, Direction::Up]) {
        let longest = plan.length(room(size, direction));
        let Some(line) = Path::near(size, size, direction, longest) else { continue };
        let fitting = &lengths[..lengths.partition_point(|&length| length <= longest)];
        for (some, is_rising) in pairs(fitting.chunks(JUDGE_WORDS / 2), [true, false]) {
            let mut some = some.to_vec();
            if !is_rising {
                some.reverse();
            }
            plan.add(size, longest, move |board| {
                board.paint(line, sought);
                some.iter().for_each(|&length| board.ask(Path { length, ..line }));
                some.iter().for_each(|&length| board.ask(line.suffix(length)));
            });
        }
    }
}
