//! The words parser and search against a plain reader and the reference solver.
#![no_main]

use glyphmill::Problem;
use glyphmill::words::reference;
use glyphmill_fuzz::{Lines, assert_solved, rows_from};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let text = match data {
        [b'#', rows, cols, letters, data @ ..] if !data.is_empty() => {
            let alphabet = &b"abBcdefghijklmnopqrstuvwxyz1Q@`"[..1 + usize::from(*letters) % 31];
            let grid = rows_from(
                data,
                (1 + usize::from(*rows) % 70, 1 + usize::from(*cols) % 140),
                alphabet,
            );
            let letter = |&byte: &u8| alphabet[usize::from(byte) % alphabet.len()];
            let words = Vec::from_iter(
                data.split(|&byte| byte > 200).filter(|word| !word.is_empty()).take(200),
            );
            let list = words.iter().flat_map(|word| word.iter().map(letter).chain([b'\n']));
            [b"1\n\n".to_vec(), grid, format!("{}\n", words.len()).into(), list.collect()].concat()
        }
        _ => data.to_vec(),
    };
    let mut cases = Vec::new();
    let is_whole = solve(&mut Lines::new(&text), &mut cases).is_some();
    assert_solved(Problem::Words, &text, &cases.join("\n"), is_whole);
});

fn solve(lines: &mut Lines<'_>, cases: &mut Vec<String>) -> Option<()> {
    for _ in 0..lines.numbers::<1>().filter(|&[count]| count <= 10usize.pow(18))?[0] {
        let size = lines.numbers()?;
        let rows = lines.rows(size, u8::is_ascii_graphic)?;
        let mut answers = String::new();
        for _ in 0..lines.numbers::<1>()?[0] {
            let [word] = lines.tokens().filter(|[word]| word.iter().all(u8::is_ascii_graphic))?;
            let (row, col) = reference::find(&rows, word).map_or((0, 0), |found| found.start);
            answers += &format!("{row} {col}\n");
        }
        cases.push(answers);
    }
    lines.is_at_end().then_some(())
}
