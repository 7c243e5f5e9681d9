//! `bench`. What depends on the times themselves is tested on made-up records, in `report`.

use serde_json::Value;

use super::{Sandbox, column};

fn result<'a>(record: &'a Value, program: &str) -> &'a Value {
    record["results"].as_array().unwrap().iter().find(|it| it["program"] == program).unwrap()
}

#[test]
fn a_wrong_program_gets_its_verdict_and_the_others_go_on() {
    let sandbox = Sandbox::with_faulty();
    let ran = sandbox.expect(
        "glyphmill bench glyphs-edge --size 300KB --runs 2 --run './faulty glyphs unsorted' --run './faulty glyphs' --json r.json",
        1,
        "out of order",
    );
    assert!(ran.out.ends_with("failed, and so not timed: ./faulty glyphs unsorted\n"), "{ran:?}");
    let record = sandbox.json("r.json");
    assert_eq!(column(&record, "program"), ["glyphmill", "(just reading)", "./faulty glyphs"]);
    assert_eq!(record["failures"][0]["verdict"], "WA");
    for runs in [&record["results"][2], &record["results"][2]["startup"]] {
        assert_eq!(runs["seconds"].as_array().unwrap().len(), 2);
    }
    sandbox.expect("glyphmill report r.json", 1, "out of order");
}

#[test]
fn a_program_that_fails_in_a_timed_run_gets_no_time() {
    let sandbox = Sandbox::new();
    sandbox.write("mine", "echo >> runs; test $(wc -l < runs) -lt 5 && glyphmill solve");
    sandbox.expect(
        "glyphmill bench data/words.in --runs 3 --run 'sh mine' --json r.json",
        1,
        "RE: exit status 1",
    );
    assert_eq!(sandbox.json("r.json")["results"].as_array().unwrap().len(), 2);
}

#[test]
fn a_scan_has_every_size_shape_and_number_of_threads() {
    let sandbox = Sandbox::new();
    sandbox.write("mine", "test -p /dev/stdin && echo $1 >> seen && glyphmill solve");
    sandbox.ok("glyphmill bench words-max --size 20KB,60KB --threads 1,3 --rows 20,30 --pipe --runs 1 --run 'sh mine {threads}' --json r.json");
    assert_eq!(sandbox.ok("sort -u seen"), "1\n3\n");
    let record = sandbox.json("r.json");
    let mut points = Vec::new();
    for timing in record["results"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["program"] == "sh mine {threads}")
    {
        let [bytes, size] = ["bytes", "size"].map(|key| timing[key].as_u64().unwrap());
        assert!(bytes.abs_diff(size) < 2000);
        points.push(format!(
            "{} {size} {}",
            timing["shape"]["rows"].as_str().unwrap(),
            timing["threads"]
        ));
    }
    assert_eq!(
        points.join(", "),
        "20 20000 1, 20 20000 3, 20 60000 1, 20 60000 3, 30 20000 1, 30 20000 3, 30 60000 1, 30 60000 3"
    );
    sandbox.expect("glyphmill bench data/words.in --rows 3", 2, "its shape cannot be changed");
}

/// It takes a tenth of a second for each 10 KB.
const SLOW: &str = "cat > input; sleep $(($(wc -c < input) / 100))e-3; glyphmill solve input";

#[test]
fn a_slow_program_gets_the_start_of_the_input_unless_a_size_is_given() {
    let sandbox = Sandbox::new();
    sandbox.write("slow", SLOW);
    for profile in ["words-tiny", "glyphs-tiny"] {
        sandbox.ok(&format!("glyphmill gen {profile} --seed 1 --size 2MB -o big.in"));
        sandbox.ok("glyphmill bench big.in --runs 1 --run 'sh slow' --json r.json; glyphmill validate input");
        let record = sandbox.json("r.json");
        assert_eq!(result(&record, "sh slow")["bytes"], sandbox.read("input").len());
        assert!(sandbox.read("input").len() < 200_000);
        assert_eq!(result(&record, "glyphmill")["bytes"], sandbox.read("big.in").len());
    }
    sandbox.ok("glyphmill bench words-tiny --size 90KB --runs 1 --run 'sh slow' --json r.json");
    let record = sandbox.json("r.json");
    assert_eq!(result(&record, "sh slow")["digest"], result(&record, "glyphmill")["digest"]);
}

#[test]
fn a_baseline_decides_the_bytes() {
    let sandbox = Sandbox::new();
    sandbox.write("slow", SLOW);
    sandbox.ok("glyphmill gen words-tiny --seed 1 --size 2MB -o big.in");
    sandbox.ok("glyphmill bench big.in --runs 1 --run 'sh slow' --name mine --json old.json");
    let compare =
        "glyphmill bench --runs 1 --run 'glyphmill solve' --name mine --baseline old.json";
    sandbox.expect(
        &format!("{compare} --json new.json"),
        0,
        "against the baseline: 1 inconclusive",
    );
    let [old, new] = ["old.json", "new.json"].map(|name| sandbox.json(name));
    assert_eq!(result(&old, "mine")["digest"], result(&new, "mine")["digest"]);
    sandbox.ok("glyphmill gen words-tiny --seed 2 --size 2MB -o big.in");
    sandbox.expect(compare, 2, "nothing matches the baseline");

    sandbox.ok("glyphmill bench words-tiny --seed 5 --size 50KB --runs 1 --run 'glyphmill solve' --name mine --json old.json");
    sandbox.expect(compare, 0, "seed 5");
    for other in ["--size 5KB", "--seed 6", "--pipe", "glyphs-tiny"] {
        sandbox.expect(&format!("{compare} {other}"), 2, "with seed 5, it has mine on words-tiny");
    }
    sandbox.expect(&compare.replace("mine", "other"), 2, "nothing matches the baseline");
}

#[test]
fn bench_compares_with_a_version_1_record() {
    let sandbox = Sandbox::with_faulty();
    let stored: Value = serde_json::from_str(include_str!("stored/bench-1.json")).unwrap();
    for flags in ["", "glyphs-max --size 2MB"] {
        // A century a run, so no clock can flip this. Glyphmill's own nanosecond must not count.
        let mut record = stored.clone();
        record["results"][0]["seconds"] = [1e-9; 3].into();
        record["results"][2]["seconds"] = [3e9; 3].into();
        sandbox.write("old.json", record.to_string());
        let compare = format!(
            "glyphmill bench {flags} -j 2 --runs 3 --run './faulty glyphs' --baseline old.json --json new.json"
        );
        sandbox.expect(&compare, 0, "against the baseline: 1 faster");
        assert_eq!(result(&sandbox.json("new.json"), "./faulty glyphs")["bytes"], 2_000_576);
    }
}

#[test]
fn a_program_is_only_run_on_the_problem_that_it_solves() {
    let sandbox = Sandbox::with_faulty();
    sandbox.expect(
        "glyphmill bench --size 20KB --runs 1 --run './faulty words'",
        0,
        "./faulty words does not solve glyphs",
    );
    sandbox.expect(
        "glyphmill bench glyphs-max --size 20KB --runs 1 --run './faulty words'",
        1,
        "not timed",
    );
    sandbox.expect("glyphmill bench --size 20KB --runs 1 --run false", 1, "not timed");
}
