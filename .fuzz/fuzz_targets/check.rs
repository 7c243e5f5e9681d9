//! `check` against comparing whole texts. The data is an input, then `|`, then edits to its answer.
#![no_main]

use std::num::NonZero;
use std::sync::LazyLock;

use glyphmill::cli::verdict;
use glyphmill::{Input, Solver};
use glyphmill_fuzz::{solver, unless_bad_input};

static WHOLE: LazyLock<Solver> = LazyLock::new(|| solver(|_| ()));
static CUT: LazyLock<Solver> =
    LazyLock::new(|| solver(|options| options.chunk_size = NonZero::new(3)));

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (input, edits) =
        data.split_at(data.iter().position(|&byte| byte == b'|').unwrap_or(data.len()));
    let mut answer = Vec::new();
    let is_sound = unless_bad_input(WHOLE.solve(Input::bytes(input), &mut answer)).is_some();
    let (right, mut output) = (&answer, answer.clone());
    for &[at, removed, byte] in edits.get(1..).unwrap_or_default().as_chunks().0 {
        let at = usize::from(at) % (output.len() + 1);
        output.splice(
            at..output.len().min(at + usize::from(removed % 4)),
            (removed < 128).then_some(byte),
        );
    }

    // Against the solution, an output may also leave out the lines of absent words. As it happens,
    // the verdicts sort from the best to the worst.
    let lines = right.split_inclusive(|&byte| byte == b'\n');
    let skipping = Vec::from_iter(lines.filter(|&line| line != b"0 0\n")).concat();
    let when_solved = |output| plain_verdict(output, right).min(plain_verdict(output, &skipping));

    // An answer file may be as untidy or as wrong as an output, so the two also swap places.
    for (output, answer, may_solve) in [(&output, &answer, is_sound), (&answer, &output, false)] {
        let expected = match plain_verdict(output, answer) {
            // The answer file's white space is not held against the right output.
            "PE" if is_sound && when_solved(output) == "AC" => "AC",
            verdict => verdict,
        };
        let (bytes, stream) = (Input::bytes, Input::reader);
        let mut verdicts =
            vec![(verdict(&WHOLE, bytes(input), bytes(output), Some(bytes(answer))), expected)];
        if may_solve {
            verdicts
                .push((verdict(&WHOLE, bytes(input), bytes(output), None), when_solved(output)));
            verdicts.push((
                verdict(&CUT, stream(input), stream(&output[..]), None),
                when_solved(output),
            ));
        }
        for (verdict, expected) in verdicts {
            let verdict = verdict.unwrap();
            assert!(
                verdict.starts_with(expected)
                    && verdict.bytes().all(|byte| matches!(byte, b' '..=b'~')),
                "{verdict}"
            );
        }
    }
});

fn plain_verdict(output: &[u8], answer: &[u8]) -> &'static str {
    let [output, answer] = [output, answer].map(|text| {
        String::from_iter(text.iter().copied().map(char::from))
            .replace("\r\n", "\n")
            .replace('\r', "\n")
    });
    let tokens = |text: &str| {
        Vec::from_iter(
            text.split([' ', '\t', '\n']).filter(|token| !token.is_empty()).map(String::from),
        )
    };
    match (output.lines().eq(answer.lines()), tokens(&output) == tokens(&answer)) {
        (true, _) => "AC",
        (false, true) => "PE",
        (false, false) => "WA",
    }
}
