//! Criterion benchmarks of each kernel, at each vector level, and of the library's calls.
//!
//! Every benchmark goes through megabytes of different cases, so the CPU cannot learn the branches.

use std::hint::black_box;
use std::io::sink;
use std::num::NonZero;
use std::time::Duration;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use glyphmill::generate::{Generator, Overrides, Profile};
use glyphmill::glyphs::Bitmap;
use glyphmill::{Format, Input, Options, SimdLevel, Solver};

const SIZE: u64 = 4 << 20;

fn generate(profile: &str, overrides: &Overrides) -> Vec<u8> {
    let (generator, mut text) =
        (Generator::new(Profile::named(profile).unwrap(), 1, overrides).unwrap(), Vec::new());
    generator.write(0..generator.cases_for_size(SIZE), &mut text, None).unwrap();
    text
}

fn one_thread(simd: Option<SimdLevel>, format: Format) -> Solver {
    let mut options = Options::default();
    (options.threads, options.simd, options.format) = (NonZero::new(1), simd, format);
    Solver::new(options).unwrap()
}

/// Each kernel, through the workload that spends nearly all its time in it.
fn kernels(criterion: &mut Criterion) {
    let large = |words: Option<usize>| {
        let mut overrides = Overrides::default();
        (overrides.rows, overrides.cols, overrides.words) =
            (Some(2000..=2000), Some(2000..=2000), words.map(|words| words..=words));
        overrides
    };
    let workloads = [
        ("words/tiny", "words-tiny", Overrides::default()),
        ("words/index", "words-max", Overrides::default()),
        ("words/index-deep", "words-binary", Overrides::default()),
        ("words/tiles", "words-giant", large(Some(20))),
        ("words/prefixes", "words-giant", large(Some(2000))),
        ("words/automaton", "words-giant-near-miss", large(Some(400))),
        ("glyphs/decode-and-events", "glyphs-max", Overrides::default()),
        ("glyphs/trace-and-fill", "glyphs-maze", Overrides::default()),
        ("glyphs/bands", "glyphs-giant", large(None)),
    ];
    for (kernel, profile, overrides) in workloads {
        let (text, mut group) = (generate(profile, &overrides), criterion.benchmark_group(kernel));
        group.throughput(Throughput::BytesDecimal(text.len() as u64));
        for level in SimdLevel::available() {
            let solver = one_thread(Some(level), Format::Text);
            group.bench_function(level.to_string(), |bencher| {
                bencher.iter(|| solver.solve(Input::bytes(&text), sink()).unwrap())
            });
        }
    }
}

fn calls(criterion: &mut Criterion) {
    for profile in ["words-max", "glyphs-max"] {
        let (text, mut group) = (
            generate(profile, &Overrides::default()),
            criterion.benchmark_group(format!("calls/{profile}")),
        );
        group.throughput(Throughput::BytesDecimal(text.len() as u64));
        let (solver, json) = (one_thread(None, Format::Text), one_thread(None, Format::Jsonl));
        group.bench_function("bytes", |bencher| {
            bencher.iter(|| solver.solve(Input::bytes(&text), sink()).unwrap())
        });
        group.bench_function("reader", |bencher| {
            bencher.iter(|| solver.solve(Input::reader(&text[..]), sink()).unwrap())
        });
        group.bench_function("jsonl", |bencher| {
            bencher.iter(|| json.solve(Input::bytes(&text), sink()).unwrap())
        });
        group.bench_function("validate", |bencher| {
            bencher.iter(|| solver.validate(Input::bytes(&text)).unwrap())
        });

        // Both profiles have cases of a fixed number of lines.
        let lines = Vec::from_iter(text.split(|&byte| byte == b'\n'));
        if profile == "words-max" {
            let find =
                |case: &[&[u8]]| drop(black_box(solver.find_words(&case[2..52], &case[53..])));
            group.bench_function("find_words", |bencher| {
                bencher.iter(|| lines[1..].chunks_exact(73).for_each(find))
            });
        } else {
            let images = Vec::from_iter(lines.chunks_exact(201).map(|case| bitmap(&case[1..])));
            group.bench_function("find_glyphs", |bencher| {
                bencher.iter(|| {
                    images.iter().for_each(|image| drop(black_box(solver.find_glyphs(image))))
                })
            });
        }
    }
}

fn bitmap(rows: &[&[u8]]) -> Bitmap {
    let mut bitmap = Bitmap::new(rows.len(), 4 * rows[0].len()).unwrap();
    for (row, digits) in rows.iter().enumerate() {
        for col in 0..bitmap.width() {
            bitmap.set(
                row,
                col,
                char::from(digits[col / 4]).to_digit(16).unwrap() >> (3 - col % 4) & 1 == 1,
            );
        }
    }
    bitmap
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(200)).measurement_time(Duration::from_secs(1));
    targets = kernels, calls
}
criterion_main!(benches);
