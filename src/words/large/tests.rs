//! Forces each method on the same cases, whatever the cost model would pick.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::SimdLevel;
use crate::words::reference;

fn case() -> impl Strategy<Value = (Vec<Vec<u8>>, Vec<Vec<u8>>)> {
    let alphabets =
        prop::sample::select(vec![&b"aB"[..], b"aaaaaaaaaaaaaaaAAAAb", b"abcDEFghiJKL", b"q1Q@`"]);
    (alphabets, 1..140usize, 1..140usize).prop_flat_map(|(alphabet, rows, cols)| {
        let text = move |length| prop::collection::vec(prop::sample::select(alphabet), length);
        let reads = prop::collection::vec((0..rows, 0..cols, 0..8usize, 1..30usize), 1..8);
        (
            prop::collection::vec(text(cols..=cols), rows),
            reads,
            prop::collection::vec(text(1..=9), 0..3),
        )
            .prop_map(|(grid, reads, mut words)| {
                for (row, col, direction, length) in reads {
                    let cells =
                        (0..length).map(|steps| Direction::ALL[direction].walk((row, col), steps));
                    words.push(
                        cells.map_while(|(row, col)| grid.get(row)?.get(col).copied()).collect(),
                    );
                }
                (grid, words)
            })
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(10010), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_method_matches_the_reference((rows, words) in case()) {
        let expected = Vec::from_iter(words.iter().map(|word| reference::find(&rows, word).map(|found| found.start)));
        prop_assert_eq!(&reference::starts_by_lines(&rows, &words), &expected);

        let text = [rows.join(&b'\n'), vec![b'\n']].concat();
        let grid = Rows { text: &text, rows: rows.len(), cols: rows[0].len(), stride: rows[0].len() + 1 };
        let (sieves, joined) = (Pool::default(), words.concat());
        let places = Vec::from_iter(words.iter().scan(0, |end, word| Some(std::mem::replace(end, *end + word.len())..*end)));
        let longest = words.iter().map(Vec::len).max().unwrap();
        for level in SimdLevel::available() {
            let executor = Executor::new(None, Some(level)).unwrap();
            let band = Band { executor: &executor, sieves: &sieves, words: &joined, grid, top: 0, rarity: OnceLock::new() };
            for (method, alone) in (0..5).flat_map(|method| [(method, false), (method, true)]) {
                let queries = Query::all(Words { text: &joined, places: &places });
                for group in Vec::from_iter(&queries).chunks(if alone { 1 } else { queries.len() }) {
                    let gave_up = match method {
                        0 => tiles::pieces::search(&band, group).is_err(),
                        1 => prefixes::search(&band, group).is_err(),
                        2 | 3 => true,
                        _ => {
                            tiles::whole::search(&band, group, longest);
                            false
                        }
                    };
                    if gave_up {
                        lines::search_once(&band, group, if method == 2 { 0 } else { 1 << 20 });
                    }
                }
                let found = Vec::from_iter(queries.iter().map(|query| Some(query.best().printed()).filter(|cell| cell.0 > 0)));
                prop_assert_eq!(&found, &expected, "method {} at {}", method, level);
            }
        }
    }
}
