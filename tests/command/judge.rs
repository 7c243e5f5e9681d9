//! `check`, `sweep` and `bench`.

use std::process::Stdio;

use super::{Sandbox, eventually};

#[test]
fn check_speaks_in_the_problems_terms() {
    let sandbox = Sandbox::new();
    sandbox.write("w.ans", "1 1\n\n1 1\n1 2\n");
    sandbox.write("g.ans", "Case 1: W\nCase 2: AW\n");
    sandbox.write("w.in", "2\n\n1 1\na\n1\na\n\n3 4\nxtop\nxxxx\ntopx\n2\nx\nTop\n");
    sandbox.write("g.in", "1 1\nf\n3 2\ne3\na3\ne0\n0 0\n");
    let word = "WA: case 2, word 2 `Top`: expected 1 2 going right, got";
    let table = [
        ("w", "1 1\r\n\r\n1 1\r\n1 2", "AC".into()),
        ("w", "1 1\n\n1 1\n3 1\n", format!("{word} 3 1, a later occurrence")),
        ("w", "1 1\n1 1\n2 1\n", format!("{word} 2 1, with row and column swapped")),
        ("w", "1 1\n\n1 1\n1 4\n", format!("{word} 1 4, the word's last letter")),
        ("w", "1 1\n\n1 1\n1 22\n", format!("{word} 1 22, outside the grid")),
        ("w", "1 1\n\n1 1\n1 02\n", format!("{word} `1 02`")),
        ("w", "1 1\n\n1 1\n", format!("{word} the end of the output")),
        (
            "w",
            "1 1\n\n1 1\n1 2\ndone\n",
            "WA: line 5: expected the end of the output, got `done`".into(),
        ),
        (
            "w",
            "1 1\n1 1\n1 2\n",
            "PE: line 2: expected a blank line, got `1`; all tokens are right".into(),
        ),
        (
            "w",
            "1 1\n\n1 1\n1 2\n\n",
            "PE: line 5: expected the end of the output, got a blank line; all tokens are right"
                .into(),
        ),
        (
            "g",
            "Case 1: W\nCase 2: AA\n",
            "WA: case 2: expected AW, got AA (1 A too many, 1 W too few)".into(),
        ),
        ("g", "Case 1: W\nCase 2: WA\n", "WA: case 2: expected AW, got WA (out of order)".into()),
        ("g", "Case 1: \nCase 2: AW\n", "WA: case 1: expected W, got nothing (1 W too few)".into()),
        ("g", "Case #1: W\n", "WA: case 1: expected `Case 1: W`, got `Case #1: W`".into()),
        (
            "g",
            "Case 1: W \nCase 2: AW\n",
            "PE: line 1: expected the end of the line, got a space; all tokens are right".into(),
        ),
    ];
    for (test, output, verdict) in table {
        sandbox.write("out", output);
        for answer in [String::new(), format!("{test}.ans")] {
            let ran = sandbox.run(&format!("cat {test}.in | glyphmill check - out {answer}"));
            assert_eq!(
                (ran.out.trim_end(), ran.status),
                (verdict.as_str(), (verdict != "AC").into()),
                "{output:?} {answer}"
            );
        }
    }
    sandbox.write("wrong.ans", "Case 1: A\nCase 2: AW\n");
    sandbox.expect(
        "glyphmill check g.in g.ans wrong.ans",
        1,
        "the answer file looks wrong, as glyphmill finds `Case 1: W`",
    );
}

#[test]
fn check_finds_a_late_case() {
    let sandbox = Sandbox::new();
    sandbox.ok("glyphmill gen words-max --seed 1 --cases 5000 -o a.in --answers a.ans; sed '94482s/.*/51 51/' a.ans > a.out");
    for answer in ["", "a.ans"] {
        sandbox.expect(&format!("glyphmill check a.in a.out {answer}"), 1, "case 4,500, word 3 ");
    }
}

#[test]
fn check_speaks_each_protocol() {
    let sandbox = Sandbox::new();
    sandbox.ok("cp data/words.ans ac; (cat ac; echo) > pe; echo 9 9 > wa");
    for (output, kattis, testlib) in [("ac", 42, 0), ("pe", 43, 2), ("wa", 43, 1)] {
        sandbox.expect(
            &format!("glyphmill check --protocol testlib data/words.in {output} ac"),
            testlib,
            &output.to_uppercase(),
        );
        assert_eq!(
            sandbox
                .run(&format!("glyphmill check --protocol kattis data/words.in ac tmp/ < {output}"))
                .status,
            kattis
        );
        assert!(sandbox.read("tmp/judgemessage.txt").starts_with(&output.to_uppercase()));
    }
}

fn column(report: &serde_json::Value, key: &str) -> Vec<String> {
    report["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| entry[key].as_str().unwrap().into())
        .collect()
}

#[test]
fn sweep_finds_every_layout_and_shards_them() {
    let sandbox = Sandbox::new();
    let pairs = [
        ("t/kattis/secret/g/1.in", "t/kattis/secret/g/1.ans"),
        ("t/library/in/x.in", "t/library/out/x.out"),
        ("t/oj/a.b.in", "t/oj/a.b.out"),
        ("t/polygon/01", "t/polygon/01.a"),
    ];
    for (input, answer) in pairs {
        sandbox.write(input, "1 1\nf\n0 0\n");
        sandbox.write(answer, "Case 1: W\r\n");
    }
    sandbox.write("t/kattis/invalid_input/1.in", "x");
    let tests = |flags: &str| {
        sandbox.ok(&format!("glyphmill sweep t --json r.json {flags}"));
        column(&sandbox.json("r.json"), "test")
    };
    assert_eq!(tests(""), pairs.map(|pair| pair.0));
    assert_eq!(sandbox.json("r.json")["version"], 1);
    assert_eq!(
        [tests("--shard 1/3"), tests("--shard 2/3"), tests("--shard 3/3")],
        [vec![pairs[0].0, pairs[3].0], vec![pairs[1].0], vec![pairs[2].0]]
    );

    sandbox.expect(
        "rm t/polygon/01.a; glyphmill sweep t",
        2,
        "no answer (.ans, .out or .a) for t/polygon/01",
    );
    assert_eq!(tests("--compute-answers").len(), 4);
    sandbox.expect("glyphmill sweep tmp", 2, "no tests found");
    sandbox.expect("glyphmill sweep t --shard 4/3", 2, "expected K/N");
}

#[test]
fn sweep_tells_the_verdicts_apart() {
    let sandbox = Sandbox::new();
    let programs = [
        ("cat data/words.ans", "AC"),
        ("cat data/glyphs.ans", "WA"),
        ("sed G data/words.ans", "PE"),
        ("sh -c \"cat data/words.ans; exit 3\"", "RE"),
        ("bash -c \"kill -SEGV \\$\\$\"", "RE"),
        ("sh -c \"while :; do :; done\"", "TLE"),
        ("sleep 60", "TLE"),
        ("yes", "OLE"),
        ("tail /dev/zero", "MLE"),
    ];
    let flags = String::from_iter(programs.map(|(program, _)| format!(" --run '{program}'")));
    sandbox.expect(&format!("glyphmill sweep data/words.in --time-limit 1s --memory-limit 40MB --output-limit 1MB --json r.json --junit r.xml{flags}"), 1, "killed by SIGSEGV");
    let report = sandbox.json("r.json");
    assert_eq!(column(&report, "verdict"), programs.map(|(_, verdict)| verdict));
    assert!(report["results"][0]["peak_bytes"].as_u64().unwrap() < 8_000_000);
    assert_eq!(sandbox.read("r.xml").matches("<failure ").count(), programs.len() - 1);
    sandbox.expect(
        "glyphmill sweep data/words.in --memory-limit 512MiB --run 'sh -c \"ulimit -s\"'",
        1,
        "got `491520`",
    );
}

#[test]
#[cfg(target_os = "linux")]
fn no_descendant_outlives_its_test_or_the_command() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "spawner",
        "setsid sleep 600 & echo $! > pids; sleep 600 & echo $! $$ >> pids; touch ready; $1",
    );
    let is_any_alive = || {
        sandbox
            .read("pids")
            .split_whitespace()
            .any(|pid| std::path::Path::new("/proc").join(pid).exists())
    };
    sandbox.expect("glyphmill sweep data/words.in --run 'sh spawner true'; rm ready", 0, "WA");
    assert!(!is_any_alive());

    let mut command = sandbox
        .shell("exec glyphmill sweep data/words.in --time-limit 10m --run 'sh spawner wait'")
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    eventually(|| sandbox.path("ready").exists());
    assert!(is_any_alive());
    command.kill().unwrap();
    command.wait().unwrap();
    eventually(|| !is_any_alive() && sandbox.ok("ls tmp").is_empty());
}

#[test]
fn bench_records_right_programs_and_refuses_wrong_ones() {
    let sandbox = Sandbox::with_faulty();
    sandbox.ok(
        "glyphmill bench words-tiny --size 200KB --runs 2 --run './faulty words' --json r.json",
    );
    let record = sandbox.json("r.json");
    assert_eq!(column(&record, "program"), ["glyphmill", "(just reading)", "./faulty words"]);
    assert_eq!(record["results"][2]["seconds"].as_array().unwrap().len(), 2);
    let ran = sandbox.expect(
        "glyphmill bench glyphs-edge --size 1MB --run './faulty glyphs unsorted' --json wrong.json",
        1,
        "out of order",
    );
    assert!(!ran.out.contains("MB/s") && !sandbox.path("wrong.json").exists());
}

/// The stored records are a century per run and a nanosecond per run, so no clock can flip these.
#[test]
fn bench_compares_with_a_version_1_record() {
    let sandbox = Sandbox::new();
    let record = include_str!("bench-v1.json");
    let compare = |record: String, status, message| {
        sandbox.write("old.json", record);
        sandbox.expect(
            "glyphmill bench data/words.in --runs 1 --baseline old.json",
            status,
            message,
        );
    };
    compare(record.into(), 0, "glyphmill on data/words.in: faster");
    compare(record.replace("3e9", "1e-9"), 1, "glyphmill on data/words.in: slower");
    compare(record.replace("words.in", "other.in"), 2, "none of these workloads");
    compare(record.replace("\"version\": 1", "\"version\": 2"), 2, "expected version 1, found 2");
    compare(record.replace("3e9", ""), 2, "no positive times");
}
