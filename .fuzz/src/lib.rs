//! What the fuzz targets share: a plain line reader, and every way of running the solver.

use std::io::Write;
use std::num::NonZero;
use std::sync::LazyLock;

use glyphmill::{Error, Format, Input, Options, Problem, SimdLevel, Solver};

/// The lines that are not blank, each split at its gaps. `None` marks the first fault.
pub struct Lines<'a>(std::vec::IntoIter<Vec<&'a [u8]>>);

impl<'a> Lines<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        let lines = text.strip_suffix(b"\x1a").unwrap_or(text).split(|byte| b"\r\n".contains(byte));
        let tokens = |line: &'a [u8]| {
            Vec::from_iter(
                line.split(|byte| b" \t".contains(byte)).filter(|token| !token.is_empty()),
            )
        };
        Self(Vec::from_iter(lines.map(tokens).filter(|tokens| !tokens.is_empty())).into_iter())
    }

    pub fn is_at_end(&self) -> bool {
        self.0.len() == 0
    }

    pub fn tokens<const N: usize>(&mut self) -> Option<[&'a [u8]; N]> {
        self.0.next()?.try_into().ok()
    }

    pub fn numbers<const N: usize>(&mut self) -> Option<[usize; N]> {
        let is_number = |token: &&[u8]| token.len() < 40 && token.iter().all(u8::is_ascii_digit);
        let number = |token: &[u8]| str::from_utf8(token).ok()?.parse().ok();
        self.tokens::<N>()?
            .into_iter()
            .map(|token| Some(token).filter(is_number).and_then(number))
            .collect::<Option<Vec<_>>>()?
            .try_into()
            .ok()
    }

    pub fn rows(
        &mut self,
        [rows, cols]: [usize; 2],
        is_cell: fn(&u8) -> bool,
    ) -> Option<Vec<Vec<u8>>> {
        let row = |_| {
            Some(self.0.next()?.concat()).filter(|row| row.len() == cols && row.iter().all(is_cell))
        };
        (0..rows).map(row).collect::<Option<Vec<_>>>().filter(|rows| !rows.is_empty())
    }
}

/// Random text seldom makes a whole case, so part of the input is turned into rows.
pub fn rows_from(data: &[u8], (rows, cols): (usize, usize), alphabet: &[u8]) -> Vec<u8> {
    let mut cells = data.iter().cycle().map(|&byte| alphabet[usize::from(byte) % alphabet.len()]);
    let body = (0..rows).flat_map(|_| Vec::from_iter(cells.by_ref().take(cols).chain([b'\n'])));
    format!("{rows} {cols}\n").bytes().chain(body).collect()
}

pub fn solver(change: impl FnOnce(&mut Options)) -> Solver {
    let mut options = Options::default();
    options.threads = NonZero::new(1);
    change(&mut options);
    Solver::new(options).unwrap()
}

/// For each problem, a solver at each vector level, with ever smaller chunks; then one for JSON.
static SOLVERS: LazyLock<[Vec<Solver>; 2]> = LazyLock::new(|| {
    [Problem::Words, Problem::Glyphs].map(|problem| {
        let levels = Vec::from_iter(SimdLevel::available());
        let each = levels.iter().rev().zip([0, 61, 7, 2, 1]).map(|(&level, size)| {
            solver(|options| {
                (options.problem, options.simd, options.chunk_size) =
                    (Some(problem), Some(level), NonZero::new(size))
            })
        });
        each.chain([solver(|options| {
            (options.problem, options.format) = (Some(problem), Format::Jsonl)
        })])
        .collect()
    })
});

/// Asserts that every way of solving `text` gives `answers`, and succeeds exactly if `is_whole`.
pub fn assert_solved(problem: Problem, text: &[u8], answers: &str, is_whole: bool) {
    let (json, solvers) = SOLVERS[problem as usize].split_last().unwrap();
    let run = |solver: &Solver, input: Input<'_>| {
        let mut output = Vec::new();
        let end =
            solver.solve(input.named("input"), &mut output).map_err(|fault| format!("{fault:?}"));
        (String::from_utf8(output).unwrap(), end)
    };
    let validate = |solver: &Solver, input: Input<'_>| {
        solver.validate(input.named("input")).map_err(|fault| format!("{fault:?}"))
    };
    let (first, validity) =
        (run(&solvers[0], Input::bytes(text)), validate(&solvers[0], Input::bytes(text)));
    // Marks and archives go through library decoders, which the plain reader lacks.
    if Input::bytes(text).size().is_none() {
        return;
    }
    assert_eq!((first.0.as_str(), first.1.is_ok()), (answers, is_whole), "{:?}", first.1);
    assert!(validity.is_err() || first.1.as_ref().is_ok_and(|summary| summary.notes.is_empty()));
    assert_eq!(run(json, Input::bytes(text)).1, first.1);

    let other = &solvers[1 + text.len() % (solvers.len() - 1)];
    assert_eq!(run(other, Input::bytes(text)), first);
    assert_eq!(run(other, Input::reader(text)), first);
    assert_eq!(validate(other, Input::reader(text)), validity);
    // Only a large file is mapped, and blank lines at the end change no answer.
    if text.len().is_multiple_of(64) && is_whole && !text.ends_with(b"\x1a") {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(&[text, &[b'\n'; 70_000]].concat()).unwrap();
        assert_eq!(run(&solvers[0], Input::open(file.path()).unwrap()).0, answers);
    }
}

/// Faults in the input are expected; anything else is a finding.
pub fn unless_bad_input<T>(result: Result<T, Error>) -> Option<T> {
    match result {
        Err(Error::Input(_) | Error::Read { .. }) => None,
        result => Some(result.unwrap()),
    }
}
