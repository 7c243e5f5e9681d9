//! `gen`.

use super::Sandbox;

#[test]
fn a_suite_is_valid_and_sweeps_clean() {
    let sandbox = Sandbox::new();
    for (problem, probe) in [("words", "palindromes"), ("glyphs", "spirals")] {
        sandbox.ok(&format!("glyphmill gen --suite {problem} --problem {problem} --seed 1; ls {problem}/sample/*.in {problem}/secret/*-{probe}.ans"));
        sandbox.ok(&format!("glyphmill validate {problem}/*/*.in; glyphmill sweep {problem}"));
    }
}

#[test]
fn gen_prints_a_seed_that_repeats_the_file() {
    let sandbox = Sandbox::new();
    let ran = sandbox.run("glyphmill gen words-tiny");
    assert_eq!(sandbox.ok(&format!("glyphmill gen words-tiny --{}", ran.err.trim())), ran.out);
    let size: u64 = sandbox
        .ok("glyphmill gen glyphs-tiny --seed 1 --size 10MB | wc -c")
        .trim()
        .parse()
        .unwrap();
    assert!(size.abs_diff(10_000_000) < 200_000);
}
