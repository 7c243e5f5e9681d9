//! `stress` against solutions with known mistakes.

use super::Sandbox;

/// Each fault, its verdict, and the smallest legal input known to show it.
const WORDS: &[(&str, &str, &str)] = &[
    ("no-up-left", "WA", "1\n\n2 2\nba\nac\n1\ncb\n"),
    ("no-case-folding", "WA", "1\n\n1 1\na\n1\nA\n"),
    ("leftmost-first", "WA", "1\n\n2 2\nba\nab\n1\na\n"),
    ("last-occurrence", "WA", "1\n\n1 2\naa\n1\na\n"),
    ("wraps-round", "WA", "1\n\n1 4\nabaa\n1\naa\n"),
    ("stale-cells", "WA", "2\n\n2 1\na\na\n1\na\n\n1 4\nabaa\n1\naa\n"),
    ("extra-blank-line", "PE", "1\n\n1 1\na\n1\na\n"),
    ("crash", "RE", "1\n\n1 10\naaaaaaaaaa\n1\naaaaaaaaaa\n"),
    ("hang", "TLE", "1\n\n1 3\naaa\n1\naaa\n"),
];
const GLYPHS: &[(&str, &str, &str)] = &[
    ("no-margin", "WA", "2 1\n4\n4\n0 0\n"),
    ("unsorted", "WA", "3 2\nb8\na8\n38\n0 0\n"),
    ("no-repeats", "WA", "1 2\nd8\n0 0\n"),
    ("swapped-letters", "WA", "3 2\nfe\naa\nfe\n0 0\n"),
    ("stale-counts", "WA", "1 1\nc\n1 1\nc\n0 0\n"),
    ("last-digit", "WA", "1 2\n03\n0 0\n"),
    ("trailing-space", "PE", "1 1\nc\n0 0\n"),
    ("crash", "RE", "1 2\ndb\n0 0\n"),
    ("hang", "TLE", "3 3\nff8\naa8\nff8\n0 0\n"),
    ("hang-on-second-case", "TLE", "1 1\nc\n1 1\nc\n0 0\n"),
];

fn assert_caught(problem: &str, (fault, verdict, smallest): (&str, &str, &str)) {
    let sandbox = Sandbox::with_faulty();
    let flags = format!(
        "--run './faulty {problem} {fault}' --time-limit {}",
        if verdict == "TLE" { "200ms" } else { "20s" }
    );
    sandbox.write("known.in", smallest);
    sandbox.expect(
        &format!(
            "glyphmill validate known.in && glyphmill sweep known.in --compute-answers {flags}"
        ),
        1,
        &format!("{verdict}: "),
    );

    let ran = sandbox.expect(
        &format!("glyphmill stress {problem} {flags} --seed 1 --time 10m --rounds 60 --out 'a b'"),
        1,
        &format!("{verdict}: "),
    );
    let minimal = sandbox.read("a b/minimal.in");
    assert!(minimal.len() <= 2 * smallest.len(), "{fault} shrank only to\n{minimal}");
    sandbox.ok("cd 'a b'; glyphmill validate *.in; glyphmill solve minimal.in | cmp - minimal.ans");
    sandbox.expect(ran.out.lines().last().unwrap(), 1, &format!("{verdict}: "));
}

#[test]
fn word_faults_are_caught_and_shrunk() {
    let largest = format!(
        "1\n\n50 50\n{}{}b\n1\nb\n",
        format!("{}\n", "a".repeat(50)).repeat(49),
        "a".repeat(49)
    );
    WORDS
        .iter()
        .copied()
        .chain([("largest-size", "WA", largest.as_str())])
        .for_each(|fault| assert_caught("words", fault));
}

#[test]
fn glyph_faults_are_caught_and_shrunk() {
    let largest = format!("200 50\n{}{:050}\n0 0\n", format!("{:050}\n", 0).repeat(199), 3);
    GLYPHS
        .iter()
        .copied()
        .chain([("largest-size", "WA", largest.as_str())])
        .for_each(|fault| assert_caught("glyphs", fault));
}

#[test]
fn right_programs_pass_even_if_a_pack_takes_them_past_the_limit() {
    let sandbox = Sandbox::with_faulty();
    sandbox.expect("glyphmill stress words --run './faulty words slow' --seed 1 --rounds 1 --time 10m --time-limit 300ms", 0, "passed");
    let count = |flags: &str| {
        sandbox.ok(&format!("glyphmill stress glyphs --run './faulty glyphs' --seed 1 --time 10m {flags} | cut -d' ' -f2"))
    };
    assert_eq!(count("--rounds 9"), count("--rounds 9 -j 1"));
}

#[test]
fn shards_are_disjoint_and_repeatable() {
    let sandbox = Sandbox::new();
    // Only whole packs count: a busy machine may also have some split into parts.
    let packs = |flags: &str| {
        let run = "sh -c \"cksum < /dev/stdin >> log; glyphmill solve\"";
        sandbox.ok(&format!("rm -f log; glyphmill stress words --run '{run}' --seed 1 --time 10m --time-limit 1m -j 1 {flags} > /dev/null; sort -u log | awk '$2 > 50000'"))
    };
    let (whole, first, second) =
        (packs("--rounds 14"), packs("--rounds 7 --shard 1/2"), packs("--rounds 7 --shard 2/2"));
    assert_eq!((first.lines().count(), second.lines().count(), whole.lines().count()), (7, 7, 14));
    assert_eq!(
        std::collections::BTreeSet::from_iter(first.lines().chain(second.lines())),
        whole.lines().collect()
    );
}
