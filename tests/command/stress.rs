//! `stress` and `shrink` against solutions with known mistakes.

use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use super::{Sandbox, column, eventually};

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
        &format!("glyphmill stress {problem} {flags} --seed 1 --time 10m --rounds 200 --out 'a b'"),
        1,
        &format!("{verdict}: "),
    );
    let minimal = sandbox.read("a b/minimal.in");
    assert!(2 * minimal.len() <= 3 * smallest.len(), "{fault} shrank only to\n{minimal}");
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

/// A sandbox with `./program`, which runs `script` and then solves its input. The script has the
/// input in `$in`, its number of word cases in `$cases`, and a number for each run in `$run`.
fn wrapping(script: &str) -> Sandbox {
    let sandbox = Sandbox::with_faulty();
    let start =
        "#!/bin/bash\nin=/dev/stdin; cases=$(head -n 1 $in); echo >> runs; run=$(wc -l < runs)";
    sandbox.write("program", format!("{start}\n{script}\nexec ./faulty words < $in\n"));
    sandbox.ok("chmod +x program");
    sandbox
}

const STRESS: &str = "glyphmill stress words --run ./program --seed 1 --time 10m --out bug";

#[test]
#[cfg(target_os = "linux")]
fn no_failing_run_is_thrown_away() {
    for (script, verdict, cases) in [
        ("[ $cases = 1 ] && exit 3", "RE", 1),
        ("[ $cases = 1 ] && echo", "PE", 1),
        ("[ $cases -ge 3 ] && exec sleep 60", "TLE", 3),
        ("sleep $((cases / 200)).$((cases % 200 / 20)); [ $cases -gt 100 ] && echo 1 1", "WA", 101),
        ("sleep 0.4; [ $cases -ge 3 ] && echo 1 1", "WA", 3),
    ] {
        let sandbox = wrapping(script);
        let limit = if verdict == "TLE" { "100ms" } else { "1s" };
        sandbox.expect(
            &format!("{STRESS} --time-limit {limit} --json r.json"),
            1,
            &format!("{verdict}: "),
        );
        assert_eq!(
            sandbox.json("r.json")["results"][0]["counterexample"]["cases"],
            cases,
            "{script}"
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn one_slow_case_cannot_hide_in_a_file_that_has_time_to_spare() {
    let sandbox = wrapping("grep -qx slow $in && sleep 3; sleep 0.01");
    let cases = "\n1 1\na\n1\na\n".repeat(7);
    sandbox.write("bug/a.in", format!("8\n{cases}\n1 4\nslow\n1\ns\n"));
    sandbox.expect(
        &format!("{STRESS} --time-limit 100ms --shrink-time 1ms --rounds 1"),
        1,
        "TLE on bug/a.in",
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_failure_that_seldom_comes_is_found_and_called_so() {
    let sandbox = wrapping("[ $((run % 20)) = 0 ] && exec sleep 60");
    let ran = sandbox.expect(
        &format!("{STRESS} --time-limit 100ms --shrink-time 1ms -j 1"),
        1,
        "TLE: still running",
    );
    assert!(ran.out.contains("fails ") && ran.out.contains(" runs"), "{}", ran.out);
    assert!(ran.out.contains("shrinking ran out of time"), "{}", ran.out);
    wrapping("[ $run = 9 ] && exit 1").expect(
        &format!("{STRESS} -j 1"),
        1,
        "failed once, but in none of",
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_failure_is_shrunk_only_as_far_as_it_replays() {
    // From 40 cases on it always fails, and from 20 on every other time.
    let sandbox = wrapping("[ $cases -ge $((20 + run % 2 * 20)) ] && exit 1");
    sandbox.ok("glyphmill gen words-tiny --seed 1 --cases 500 -o a.in");
    let ran = sandbox.expect(
        "glyphmill shrink a.in --run ./program --time-limit 1m -j 1 --out bug",
        1,
        "RE",
    );
    assert!(!ran.out.contains("fails "), "{}", ran.out);
    let cases: u32 = sandbox.read("bug/minimal.in").lines().next().unwrap().parse().unwrap();
    assert!((40..500).contains(&cases), "{cases}");
}

#[test]
#[cfg(target_os = "linux")]
fn right_programs_pass_even_if_a_file_takes_them_past_the_limit() {
    let sandbox = Sandbox::with_faulty();
    sandbox.expect("glyphmill stress words --run './faulty words slow' --seed 1 --rounds 25 --time 10m --time-limit 50ms", 0, "passed");
    // Quick on the first files, so that the forecast for a longer one is far too short.
    let sandbox = wrapping("[ $cases -ge 4 ] && sleep $((cases / 4))");
    sandbox.expect(&format!("{STRESS} --time-limit 150ms --rounds 3 -j 1"), 0, "passed");
}

#[test]
fn a_pass_says_what_was_reached_and_what_was_not() {
    let sandbox = Sandbox::with_faulty();
    let stress =
        "glyphmill stress glyphs --run './faulty glyphs' --seed 1 --time 10m --json r.json";
    let ran = sandbox.expect(&format!("{stress} --rounds 2"), 0, "passed 4 cases in 2 runs");
    assert!(
        ran.out.contains("and of 3 cases")
            && ran.out.contains("not reached: files of 32.00 MB; glyphs-extreme")
    );
    sandbox.ok(&format!("{stress} --rounds 60 --size 50KB --profile glyphs-max"));
    let result = &sandbox.json("r.json")["results"][0];
    assert!(
        (40_000..=50_000).contains(&result["passed"]["most_bytes"].as_u64().unwrap()),
        "{result}"
    );
    assert_eq!(result["notes"], serde_json::json!([]));
    sandbox.expect(&format!("{stress} --size 100PB"), 2, "of scratch space");
    sandbox.expect(&format!("{stress} --profile words-max"), 2, "no profile of glyphs");
}

#[test]
#[cfg(target_os = "linux")]
fn rounds_and_shards_repeat_and_try_both_sides_of_powers_of_two() {
    let sandbox = wrapping("echo $(cksum < $in) $cases >> log");
    let files = |flags: &str| {
        sandbox.ok(&format!(
            "rm -f log; {STRESS} --time-limit 1m --size 20KB {flags} > /dev/null; sort log"
        ))
    };
    let (first, second) = (files("--rounds 40 --shard 1/2"), files("--rounds 40 --shard 2/2"));
    assert_eq!(first, files("--rounds 40 --shard 1/2 -j 1"));
    assert_eq!((first.lines().count(), second.lines().count()), (40, 40));
    // The smallest files may be all padding, which is the same in any shard.
    let is_large = |line: &&str| line.split(' ').nth(1).unwrap().parse::<u32>().unwrap() > 5000;
    assert!(first.lines().filter(is_large).all(|line| !second.contains(line)));

    let log = files("--rounds 150 --profile words-tiny");
    for (column, sizes) in [(1, [1023, 1024, 1025]), (2, [31, 32, 33])] {
        let seen = Vec::from_iter(
            log.lines().map(|line| line.split(' ').nth(column).unwrap().parse::<u32>().unwrap()),
        );
        assert!(sizes.iter().all(|size| seen.contains(size)), "{seen:?}");
    }
}

#[test]
fn faults_of_scale_are_found_and_shrunk_to_their_threshold() {
    let sandbox = Sandbox::with_faulty();
    let stress = |flags: &str, message: &str| {
        let ran = sandbox.expect(
            &format!("rm -rf bug; glyphmill stress glyphs --seed 1 --time 10m --out bug {flags}"),
            1,
            message,
        );
        sandbox.expect(ran.out.lines().last().unwrap(), 1, message.split(' ').next().unwrap());
        sandbox.read("bug/minimal.in").len()
    };
    let bytes = stress("--run './faulty glyphs case-counter' --profile glyphs-tiny", "WA");
    assert_eq!(bytes, 65_536 * "1 1\nc\n".len() + "0 0\n".len());
    // A leak of four bytes for each digit, in a program that also holds its input.
    let bytes = stress(
        "--run './faulty glyphs leak' --profile glyphs-max --memory-limit 8MB --shrink-time 3s",
        "MLE",
    );
    assert!(bytes < 4_000_000, "{bytes}");
    // 65,536 bars of six pixels take about 100,000 digits.
    let bytes = stress(
        "--run './faulty glyphs short-labels' --profile glyphs-extreme --rows 1000 --cols 250 --shrink-time 5s",
        "WA",
    );
    assert!(bytes < 260_000, "{bytes}");
}

#[test]
#[cfg(target_os = "linux")]
fn shrink_says_what_a_failure_needs() {
    for (script, need, smallest) in [
        ("[ $cases -ge 300 ] && exit 1", "needs 300 cases; 299 pass", 4 + 300 * 11),
        ("[ $(wc -c < $in) -gt 9000 ] && exit 1", "needs 9,001 bytes; 9,000 pass", 9001),
        ("grep -q '^[0-9]* 50$' $in && exit 1", "needs 50 columns; 49 pass", 63),
        ("grep -A 20 '^[0-9]\\+$' $in | grep -q '[A-Z]' && exit 1", "needs a capital letter", 13),
    ] {
        let sandbox = wrapping(script);
        sandbox.ok("glyphmill gen words-max --seed 1 --cases 400 | gzip > a.in.gz");
        sandbox.expect("glyphmill shrink a.in.gz --run ./program --out bug", 1, need);
        assert_eq!(sandbox.read("bug/minimal.in").len(), smallest, "{script}");
        sandbox.ok("glyphmill validate bug/minimal.in");
    }
    let sandbox = Sandbox::with_faulty();
    sandbox.expect(
        "glyphmill stress glyphs --run './faulty glyphs stale-counts' --seed 1 --time 10m",
        1,
        "needs a case before it",
    );
    sandbox.expect("glyphmill shrink data/words.in --run './faulty words'", 0, "nothing to shrink");
    sandbox.expect("echo x | glyphmill shrink - --run './faulty words'", 2, "<stdin>:1:1");
    sandbox.expect(
        "head -n -1 data/glyphs.in > a.in; glyphmill shrink a.in --run './faulty glyphs'",
        1,
        "were not shrunk",
    );
}

#[test]
fn one_bug_ends_at_one_example_from_any_seed() {
    let sandbox = Sandbox::with_faulty();
    for fault in ["words leftmost-first", "words crash", "glyphs swapped-letters"] {
        let problem = fault.split(' ').next().unwrap();
        let example = |seed| {
            sandbox.expect(&format!("rm -rf bug; glyphmill stress {problem} --run './faulty {fault}' --seed {seed} --time 10m --out bug"), 1, "smallest");
            sandbox.read("bug/minimal.in")
        };
        assert_eq!(example(2), example(3), "{fault}");
    }
}

#[test]
fn a_folder_of_failures_grows_without_duplicates_and_is_replayed() {
    let sandbox = Sandbox::with_faulty();
    let stress = |fault: &str, status, message| {
        sandbox.expect(&format!("glyphmill stress words --run './faulty words {fault}' --seed 1 --time 10m --rounds 50 --out bug"), status, message);
        sandbox.ok("cksum bug/*.in | cut -d' ' -f1 | sort")
    };
    let first = stress("last-occurrence", 1, "WA in round");
    let minimal = sandbox.read("bug/minimal.in");
    assert_eq!(stress("last-occurrence", 1, "WA on bug/minimal.in"), first);
    let second = stress("crash", 1, "RE");
    assert!(first.lines().all(|sum| second.contains(sum)) && second.len() > first.len());
    assert_eq!(sandbox.read("bug/minimal-1.in"), minimal);
    assert!(sandbox.read("bug/minimal.err").contains("the word buffer is too small"));
    assert_eq!(stress("", 0, "replayed and passed"), second);
    sandbox.expect("glyphmill sweep bug --run './faulty words last-occurrence'", 1, "minimal-1.in");
}

#[test]
#[cfg(target_os = "linux")]
fn an_interruption_keeps_the_failure_or_says_how_to_go_on() {
    let interrupt = |sandbox: &Sandbox| {
        let command = format!("exec {STRESS} --time-limit 10m -j 1 --json r.json > out 2>&1");
        let mut child = sandbox.shell(&command).stdout(Stdio::null()).spawn().unwrap();
        eventually(|| sandbox.path("held").exists());
        kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
        assert!(!child.wait().unwrap().success());
        assert_eq!(sandbox.json("r.json")["partial"], true);
        sandbox.read("out")
    };
    let sandbox = wrapping("[ $run = 5 ] && touch held && exec sleep 600");
    let out = interrupt(&sandbox);
    assert!(
        out.contains("interrupted after") && out.contains("--seed 2") && !out.contains("passed"),
        "{out}"
    );

    let sandbox = wrapping(
        "[ -e bug/original.in -a $cases = 6 ] && touch held && exec sleep 600; [ $cases -ge 7 ] && exit 1",
    );
    let out = interrupt(&sandbox);
    assert!(
        out.contains("shrinking was interrupted")
            && out.contains("glyphmill shrink ./bug/minimal.in"),
        "{out}"
    );
    sandbox.expect("rm bug/original.in; glyphmill sweep bug/minimal.in --run ./program", 1, "RE");
}

#[test]
fn several_programs_get_a_result_and_a_folder_each() {
    let sandbox = Sandbox::with_faulty();
    sandbox.write("broken.c", "int main( {");
    let programs = "--run './faulty words' --name right --run './faulty words crash' --name ../wrong --run broken.c";
    sandbox.expect(&format!("glyphmill stress words {programs} --seed 1 --rounds 30 --time 10m --out bug --json r.json"), 1, "right");
    assert_eq!(column(&sandbox.json("r.json"), "verdict"), ["AC", "RE", "CE"]);
    assert_eq!(sandbox.ok("ls bug/*/minimal.in"), "bug/wrong/minimal.in\n");
}
