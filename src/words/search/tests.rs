use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::Strategy::{self, *};
use crate::parallel::Executor;
use crate::simd::SimdLevel;
use crate::words::{Direction, WordSolver, reference};

type Lines = Vec<Vec<u8>>;
const LETTERS: &[u8] = b"abcdefghijklMNOPQRSTUVWXYZ";

/// A number below `limit` that depends only on `seed`.
fn random(seed: impl std::hash::Hash, limit: usize) -> usize {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(seed) as usize % limit
}

/// A random grid, and a word of each length that is read off it. Where a word would leave the
/// grid, it goes on in the same letters, and probably does not occur.
fn case(alphabet: &[u8], (rows, cols): (usize, usize), lengths: &[usize]) -> (Lines, Lines) {
    let letter = |cell: (usize, usize)| alphabet[random((cell, rows), alphabet.len())];
    let word = |(id, &length): (usize, _)| {
        let start = (random((id, 0), rows), random((id, 1), cols));
        let direction = Direction::ALL[random((id, rows), 8)];
        (0..length).map(|steps| letter(direction.walk(start, steps))).collect()
    };
    let grid = (0..rows).map(|row| (0..cols).map(|col| letter((row, col))).collect());
    (grid.collect(), lengths.iter().enumerate().map(word).collect())
}

/// Checks the answers at every vector level, and returns the solver that was used last.
fn solve((rows, words): &(Lines, Lines), forced: Option<Strategy>) -> WordSolver {
    let expected = Vec::from_iter(words.iter().map(|word| reference::find(rows, word)));
    let starts = expected.iter().map(|found| found.map(|found| found.start));
    assert_eq!(reference::starts_by_lines(rows, words), Vec::from_iter(starts));
    let solvers = SimdLevel::available().map(|level| {
        let (mut solver, executor) = (WordSolver::default(), Executor::new(None, Some(level)));
        solver.search.chooser.forced = forced;
        let found = solver.find(&executor.unwrap(), rows, words).unwrap();
        assert_eq!(found, expected, "{forced:?} at {level} on {} rows", rows.len());
        solver
    });
    solvers.reduce(|_, last| last).unwrap()
}

#[test]
fn every_strategy_matches_the_reference() {
    let large = [WordTiles, FragmentTiles, Prefix, Automaton].map(|strategy| (strategy, 140));
    // A small grid gets a small transition table, so that the automaton must follow its links.
    for (strategy, side) in
        [(Tiny, 8), (Small, 16), (Bitboard, 64), (Automaton, 12)].into_iter().chain(large)
    {
        for seed in 0..64 {
            let alphabet = [b"aB", &b"aaaaaaaaaaaaaaaAAAAb"[..], LETTERS, b"q1Q@`"][seed % 4];
            let size = (1 + random((seed, 0), side), 1 + random((seed, 1), side));
            let lengths = Vec::from_iter((0..8).map(|id| 1 + random((seed, id), 30.min(side + 1))));
            let (rows, words) = case(alphabet, size, &lengths);
            // A word on its own gets longer keys than it does beside shorter ones.
            for words in words.chunks(1).chain([&words[..]]) {
                solve(&(rows.clone(), words.to_vec()), Some(strategy));
            }
        }
    }
}

#[test]
fn each_input_gets_the_strategy_intended_and_no_filter_gives_up_without_cause() {
    let near_miss = [b"ab".repeat(32), b"b".to_vec()].concat();
    let periodic = |count| (vec![b"ab".repeat(100); 200], vec![near_miss.clone(); count]);
    for (case, intended) in [
        (case(LETTERS, (8, 8), &[5]), &[Tiny][..]),
        (case(LETTERS, (8, 9), &[5]), &[Small]),
        (case(LETTERS, (16, 16), &[5]), &[Small]),
        (case(b"abc1", (16, 16), &[5]), &[Bitboard]),
        (case(LETTERS, (17, 16), &[5]), &[Bitboard]),
        (case(LETTERS, (64, 64), &[5]), &[Bitboard]),
        (case(LETTERS, (65, 64), &[5]), &[WordTiles]),
        (case(LETTERS, (400, 400), &[50; 20]), &[FragmentTiles]),
        (case(LETTERS, (200, 200), &[8; 500]), &[Prefix]),
        (case(LETTERS, (200, 200), &[&[8; 500][..], &[2]].concat()), &[Prefix, WordTiles]),
        (case(LETTERS, (200, 200), &[2; 500]), &[Automaton]),
        // The short words are too many for a fast automaton, and get an index of their own.
        (case(b"ab", (70, 70), &[[18; 1500], [30; 1500]].concat()), &[Prefix, Prefix]),
        // Both filters pass every other cell of this grid.
        (periodic(1), &[Automaton]),
        (periodic(200), &[Automaton]),
    ] {
        assert_eq!(solve(&case, None).search.chooser.finished, intended);
    }
}

#[test]
fn the_prefilter_pauses_only_where_four_letters_tell_little() {
    let is_paused =
        |letters| solve(&case(letters, (50, 50), &[9; 20]), None).search.bitboards.paused > 0;
    assert_eq!([LETTERS, b"ab"].map(is_paused), [false, true]);
}
