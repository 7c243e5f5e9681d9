//! The kinds that tempt a program with a wrong place. A decoy is what a mistake would take for the
//! word. The word itself comes last in the grid, so a program that takes the decoy prints its place.

use super::Plan;
use super::board::{Board, sought};
use crate::generate::extreme::{Size, distinct, pairs};
use crate::generate::words::puzzle::{Cell, Path, Spelling};
use crate::words::Direction;

/// A row and a column that may lie outside the grid.
type Point = (isize, isize);

/// Room for a few words of three letters. The sides differ, in case a program confuses them.
const SMALL: Size = (7, 8);

fn walk((row, col): Point, (down, right): Point, steps: isize) -> Point {
    (row + down * steps, col + right * steps)
}

fn point((row, col): Cell) -> Point {
    (row as isize, col as isize)
}

fn inside((rows, cols): Size, (row, col): Point) -> Option<Cell> {
    Some((row as usize, col as usize)).filter(|&(row, col)| row < rows && col < cols)
}

/// A word twice, in every two directions: the topmost start wins, and then the leftmost.
pub(super) fn two_occurrences(plan: &mut Plan) {
    let (size, length) = (plan.sizes.nearest((9, 10)), plan.length(3));
    for (first, second) in pairs(Direction::ALL, Direction::ALL) {
        // In one row, one column and each diagonal, and with the lower start further left.
        let (left, right) = ((2, 2), (2, 7));
        for (upper, lower) in
            [(left, right), (left, (6, 2)), (left, (6, 6)), (right, (6, 3)), (right, (3, 2))]
        {
            add_twice(plan, size, length, [(upper, first), (lower, second)]);
        }
    }
    // The end of one row and the start of the next, which a wrong row length would swap.
    for size @ (rows, cols) in plan.sizes.stretched((2, 2)) {
        for (row, length) in pairs(distinct([0, rows.saturating_sub(2)]), [1, 2]) {
            let places = [((row, cols), Direction::Left), ((row + 1, 0), Direction::Right)];
            add_twice(plan, size, length, places);
        }
    }
}

fn add_twice(plan: &mut Plan, size: Size, length: usize, places: [(Cell, Direction); 2]) {
    if let [Some(first), Some(second)] =
        places.map(|(cell, direction)| Path::near(size, cell, direction, length))
    {
        plan.add(size, length, move |board| {
            board.paint(second, sought);
            board.paint(first, sought);
            board.ask(first);
        });
    }
}

/// Lines in which a word starts within a false start of itself, or within another occurrence.
pub(super) fn self_overlaps(plan: &mut Plan) {
    const LINES: [&[u8; 10]; 4] = [b"aaaaaaaaab", b"ababababaa", b"aabaabaaab", b"abaababaab"];
    let size = plan.sizes.nearest((11, 12));
    for (letters, direction) in pairs(LINES, Direction::ALL) {
        let Some(line) = Path::near(size, (1, 1), direction, letters.len()) else { continue };
        plan.add(size, plan.length(line.length), move |board| {
            board.paint(line, |step| sought(usize::from(letters[step] - b'a')));
            for length in 1..=line.length {
                board.ask(line.suffix(length));
                board.ask(Path { length, ..line });
            }
        });
    }
}

/// Decoys that stop at a border.
pub(super) fn cut_off(plan: &mut Plan) {
    add_crossings(plan, inside);
}

/// Decoys that go on at the opposite border: in the same line, or as if all rows were one.
pub(super) fn wrapped(plan: &mut Plan) {
    add_crossings(plan, |size, (row, col)| {
        let (rows, cols) = point(size);
        inside(size, (row.rem_euclid(rows), col.rem_euclid(cols)))
    });
    add_crossings(plan, |size, (row, col)| {
        let (_, cols) = point(size);
        inside(size, (row + col.div_euclid(cols), col.rem_euclid(cols)))
    });
}

/// Decoys that cross each border and corner in each direction, after their first letter or before
/// their last. `land` says which cell a point stands for.
fn add_crossings(plan: &mut Plan, land: fn(Size, Point) -> Option<Cell>) {
    let length = plan.length(3);
    let letters_inside = distinct([1, length as isize - 1]);
    for (size, direction) in pairs(plan.sizes.stretched(SMALL), Direction::ALL) {
        for &before in &letters_inside {
            plan.add(size, length, move |board| {
                let step = direction.step();
                for last in board.landmarks().map(point) {
                    if inside(size, walk(last, step, 1)).is_none() {
                        let steps = (1 - before..).take(length);
                        board.decoy(steps.map(|steps| land(size, walk(last, step, steps))));
                    }
                }
                board.plant_last(length);
            });
        }
    }
}

/// Decoys that turn before their last letter, skip cells, or move as a knight does.
pub(super) fn bent(plan: &mut Plan) {
    let (size, length) = (plan.sizes.nearest((9, 10)), plan.length(3));
    let steps = Direction::ALL.map(Direction::step);
    let turns = pairs(steps, steps).filter(|(step, last)| step != last);
    let leaps = pairs(-2..=2, -2..=2).filter(|leap| *leap != (0, 0) && !steps.contains(leap));
    for (step, last) in turns.chain(leaps.map(|leap| (leap, leap))) {
        plan.add(size, length, move |board| {
            let (start, straight) = (point((size.0 / 2, size.1 / 2)), length as isize - 1);
            let end = walk(walk(start, step, straight - 1), last, 1);
            let route = (0..straight).map(|steps| walk(start, step, steps)).chain([end]);
            board.decoy(route.map(|point| inside(size, point)));
            board.plant_last(length);
        });
    }
}

/// Decoys with one wrong letter: each letter of the shortest words and of the longest.
pub(super) fn one_letter(plan: &mut Plan) {
    let add_decoy = |board: &mut Board<'_>, path: Path, wrong: usize| {
        board.decoy(path.cells().enumerate().map(|(step, cell)| (step != wrong).then_some(cell)));
    };
    let size = plan.sizes.nearest(SMALL);
    for (length, direction) in pairs(2..=4, Direction::ALL) {
        let Some(path) = Path::near(size, (1, 1), direction, length) else { continue };
        for wrong in 0..length {
            plan.add(size, length, move |board| {
                add_decoy(board, path, wrong);
                board.plant_last(length);
            });
        }
    }
    let size = plan.sizes.largest();
    let length = plan.longest(size);
    for (direction, shift) in pairs(Direction::ALL.into_iter().step_by(2), [0, 1]) {
        plan.add(size, length, move |board| {
            // The last line is left for the word.
            let lines = if direction.step().0 == 0 { size.0 } else { size.1 };
            for line in 0..length.min(lines - 1) {
                let start = if direction.step().0 == 0 { (line, 0) } else { (0, line) };
                let Some(path) = Path::near(size, start, direction, length) else { break };
                add_decoy(board, path, (line + shift) % length);
            }
            board.plant_last(length);
        });
    }
}

/// Pairs of cases in which the first leaves behind what would complete a decoy in the second: cells
/// beyond its borders, places of a first letter, or an earlier answer for the same word.
pub(super) fn stale_state(plan: &mut Plan) {
    let (sizes, length, most) = (plan.sizes.clone(), plan.length(2), *plan.limits.words.end());
    let largest = sizes.largest();
    let smaller = sizes.stretched((6, 6)).into_iter().chain([sizes.second_largest()]);
    let small = [(3, 3), (6, 9), (9, 6)].map(|size| (sizes.nearest((10, 10)), sizes.nearest(size)));
    for (before, size) in distinct(pairs([largest], Vec::from_iter(smaller)).chain(small)) {
        for stale in [sought(0), sought(length - 1), 0] {
            let first = plan.variant(before, length, move |board| {
                board.use_plain_letters(b'a', Spelling::Same);
                board.fill(stale);
                let Some(path) = Path::straight(before, (0, 0), length).next() else { return };
                if stale == 0 {
                    board.paint(path, sought);
                }
                (0..most).for_each(|_| board.ask(path));
            });
            let second = plan.variant(size, length, move |board| {
                board.use_plain_letters(b'a', Spelling::Same);
                let steps = 0..length as isize;
                if stale == sought(0) {
                    let cell = |steps| inside(size, (0, steps)).filter(|_| steps > 0);
                    board.decoy(steps.map(cell));
                } else {
                    // Each ends just outside, near one end of the right border or the bottom.
                    let (rows, cols) = point(size);
                    let right = [0, rows - 4].map(|row| ((row, cols), (0, 1)));
                    let below = [0, cols - 4].map(|col| ((rows, col), (1, 0)));
                    for (end, step) in right.into_iter().chain(below) {
                        let cell = |steps: isize| inside(size, walk(end, step, -steps));
                        board.decoy(steps.clone().rev().map(cell));
                    }
                }
                board.plant_last(length);
            });
            plan.add_group(before, [first, second]);
        }
    }
}
