//! `report`, and the comparisons that `sweep` and `bench` share with it.

use serde_json::{Value, json};

use super::{Sandbox, column};

const SWEEP: &str = include_str!("stored/sweep-1.json");
const BENCH: &str = include_str!("stored/bench-1.json");

/// Whether `whole` has every key and item of `part`, unchanged.
fn holds(whole: &Value, part: &Value) -> bool {
    match part {
        Value::Object(fields) => {
            fields.iter().all(|(key, value)| whole.get(key).is_some_and(|it| holds(it, value)))
        }
        Value::Array(items) => {
            items.iter().enumerate().all(|(index, item)| holds(&whole[index], item))
        }
        _ => whole == part,
    }
}

#[test]
fn version_1_records_open_whole_in_every_format() {
    let sandbox = Sandbox::new();
    for (stored, status, shown) in [(SWEEP, 1, "27 of 27 accepted"), (BENCH, 0, "22.5")] {
        sandbox.write("old.json", stored);
        let report = |format: &str| {
            sandbox
                .expect(
                    &format!("glyphmill report old.json --format {format}"),
                    status,
                    "./faulty glyphs",
                )
                .out
        };
        let stored: Value = serde_json::from_str(stored).unwrap();
        let results = stored["results"].as_array().unwrap().len();
        assert!(report("text").contains(shown) && report("markdown").contains(shown));
        assert!(holds(&serde_json::from_str(&report("json")).unwrap(), &stored));
        assert_eq!(report("csv").lines().count(), results + 1);
        assert_eq!(report("junit").matches("<testcase ").count(), results);
        sandbox.expect(
            "gzip -kf old.json; glyphmill report old.json --baseline old.json.gz",
            0,
            "",
        );
        sandbox.expect("glyphmill report old.json old.json", 2, "repeat");
    }
    assert!(
        sandbox
            .ok("glyphmill report old.json -o a.svg; cat a.svg")
            .contains("22.5 ./faulty glyphs")
    );
}

#[test]
fn bad_records_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("sweep.json", SWEEP);
    sandbox.write("bench.json", BENCH);
    sandbox.write("later.json", BENCH.replace("\"version\": 1", "\"version\": 9"));
    sandbox.write("negative.json", BENCH.replace("0.008311402", "-1"));
    sandbox.write("cut.json", &SWEEP[..900]);
    for (arguments, message) in [
        ("later.json", "expected version 1, found 9"),
        ("negative.json", "no positive times"),
        ("cut.json", "cut.json is no usable record"),
        ("/dev/zero", "expected the JSON object"),
        ("sweep.json bench.json", "different commands"),
        ("sweep.json --baseline bench.json", "a record of `bench`, not of `sweep`"),
        ("sweep.json --format svg", "only a benchmark has a chart"),
    ] {
        sandbox.expect(&format!("glyphmill report {arguments}"), 2, message);
    }
}

#[test]
fn merged_shards_equal_the_whole_sweep() {
    let sandbox = Sandbox::with_faulty();
    sandbox.ok("glyphmill gen --suite t --problem glyphs --seed 1; echo './faulty glyphs' > mine");
    let sweep = |flags: &str| {
        sandbox.run(&format!(
            "glyphmill sweep t --run 'sh mine' --run './faulty glyphs unsorted' {flags}"
        ))
    };
    sweep("--json whole.json");
    for part in 1..=4 {
        sweep(&format!("--shard {part}/4 --json {part}.json"));
    }
    sandbox.expect("glyphmill report 3.json 1.json 4.json 2.json -o merged.json", 1, "");
    for key in ["program", "test", "verdict"] {
        assert_eq!(
            column(&sandbox.json("merged.json"), key),
            column(&sandbox.json("whole.json"), key)
        );
    }
    sandbox.expect("glyphmill report merged.json --baseline whole.json", 0, "no regression");
    sandbox.expect("glyphmill report [124].json", 2, "shard 3/4 is missing");
    sandbox.expect("glyphmill report [1-4].json 2.json", 2, "shard 2/4 is repeated");
    for (change, flags) in [("", "--time-limit 3s"), ("echo >> mine", "")] {
        sandbox.run(change);
        sweep(&format!("--shard 4/4 --json 4.json {flags}"));
        sandbox.expect("glyphmill report [1-4].json", 2, "are from different runs");
    }
}

#[test]
fn names_and_output_stay_text() {
    let sandbox = Sandbox::new();
    let name = "=1|<b>*[a](http://b) @c `\x1b\n";
    let entry = json!({
        "program": name, "test": name, "verdict": "WA", "reason": name, "details": ["```", name],
        "cpu_seconds": 1e300, "wall_seconds": -1, "peak_bytes": 0
    });
    sandbox.write("r.json", json!({"version": 1, "results": [entry]}).to_string());
    let report =
        |format: &str| sandbox.run(&format!("glyphmill report r.json --format {format}")).out;
    let markdown = report("markdown");
    assert!(
        markdown.contains(r"| =1\|\<b\>\*\[a\](http\://b) @&#8288;c \`\\u{1b}\\n |"),
        "{markdown}"
    );
    assert!(markdown.lines().all(|line| line.starts_with("    ") || !line.contains("<b>")));
    assert_eq!(report("csv").matches("'=1|").count(), 3);
    assert!(report("junit").contains("=1|&lt;b&gt;") && !report("text").contains('\x1b'));
    sandbox.write("r.json", BENCH.replace("\"glyphs-max\"", &json!(name).to_string()));
    assert!(report("svg").contains(r"=1|&lt;b&gt;*[a](http://b) @c `\u{1b}\n"));
}

/// A made-up measurement, in seconds.
#[derive(Clone, Copy)]
struct Times {
    startup: f64,
    solving: f64,
    scatter: f64,
    /// How many times as long all work takes, and how many times more on the wall clock.
    machine: f64,
    load: f64,
}

const USUAL: Times = Times { startup: 0.01, solving: 0.1, scatter: 0.01, machine: 1.0, load: 1.0 };

fn timing(program: &str, size: u64, threads: Option<u64>, times: Times) -> Value {
    let runs = |seconds: f64| {
        let cpu = [0.0, 1.0, -1.0, 0.5, -0.5, 0.2, -0.2]
            .map(|it| times.machine * seconds * (1.0 + it * times.scatter));
        json!({"seconds": cpu.map(|it| it * times.load), "cpu_seconds": cpu, "idle_seconds": vec![0; 7]})
    };
    let mut timing = json!({
        "workload": "words-max", "program": program, "size": size, "threads": threads, "bytes": size,
        "cases": size / 1000, "peak_bytes": 1, "startup": runs(times.startup), "yardstick": runs(0.02)
    });
    timing
        .as_object_mut()
        .unwrap()
        .append(runs(times.startup + times.solving).as_object_mut().unwrap());
    timing
}

fn benchmark(cpu: &str, results: &[Value]) -> String {
    let setup = json!({"cpu": cpu, "simd": "avx2", "threads": 2, "seed": 1});
    json!({"version": 1, "setup": setup, "results": results}).to_string()
}

#[test]
fn a_change_in_a_program_is_told_from_start_up_noise_and_the_machine() {
    let sandbox = Sandbox::new();
    let compare = |before, now, threads, status, message: &str| {
        for (name, times) in [("old.json", before), ("new.json", now)] {
            sandbox.write(name, benchmark(name, &[timing("mine", 1_000_000, threads, times)]));
        }
        let ran = sandbox.expect("glyphmill report new.json --baseline old.json", status, message);
        assert!(ran.err.contains("the baseline was measured with old.json"));
    };
    let slow_start = Times { startup: 0.5, solving: 0.5, ..USUAL };
    for (before, now, status, message) in [
        (USUAL, USUAL, 0, ": 1 same"),
        (USUAL, Times { solving: 0.11, ..USUAL }, 1, ": 1 slower"),
        (USUAL, Times { solving: 0.09, ..USUAL }, 0, ": 1 faster"),
        (USUAL, Times { startup: 0.06, ..USUAL }, 0, ": 1 same"),
        (USUAL, Times { startup: 0.06, ..USUAL }, 0, "start-up +50.0 ms"),
        (slow_start, Times { solving: 0.55, ..slow_start }, 1, ": 1 slower"),
        (USUAL, Times { scatter: 0.88, ..USUAL }, 0, ": 1 inconclusive"),
        (USUAL, Times { machine: 1.15, ..USUAL }, 0, ": 1 inconclusive"),
        (USUAL, Times { machine: 0.85, ..USUAL }, 0, ": 1 inconclusive"),
        (USUAL, Times { machine: 1.15, solving: 0.11, ..USUAL }, 1, ": 1 slower"),
        (USUAL, Times { load: 2.0, ..USUAL }, 0, ": 1 same"),
        (USUAL, Times { load: 2.0, solving: 0.11, ..USUAL }, 1, "by CPU time"),
    ] {
        compare(before, now, None, status, message);
    }
    // CPU time cannot show that a program has stopped using its second thread.
    compare(USUAL, Times { load: 2.0, ..USUAL }, Some(2), 0, ": 1 inconclusive");
}

#[test]
fn a_scan_is_ranked_and_names_growth_and_gain() {
    let sandbox = Sandbox::new();
    let mut results = Vec::new();
    for (program, power) in [("old", 2), ("new", 1)] {
        for (size, threads) in [2u64, 4, 16].into_iter().flat_map(|size| [(size, 1), (size, 2)]) {
            let solving = 0.05 * (size.pow(power) as f64) / threads as f64;
            results.push(timing(
                program,
                size * 1_000_000,
                Some(threads),
                Times { solving, ..USUAL },
            ));
        }
    }
    sandbox.write("r.json", benchmark("a CPU", &results));
    let text = sandbox.ok("glyphmill report r.json");
    assert!(text.lines().all(|line| line.chars().count() <= 100), "{text}");
    let has_line =
        |parts: &[&str]| text.lines().any(|line| parts.iter().all(|part| line.contains(part)));
    assert!(has_line(&["old", "4 MB to 16 MB", "quadratic: time ~ size^2.0"]), "{text}");
    assert!(has_line(&["new", "4 MB to 16 MB", " linear: time ~ size^1.0"]), "{text}");
    assert!(has_line(&["new", "1 to 2 threads", "2.00x as fast"]), "{text}");
    assert!(has_line(&["new", "4 MB, 2 threads", "faster", "-75.0%"]), "{text}");
    assert!(
        text.lines().nth(4).is_some_and(|line| line.starts_with("new") && line.ends_with("1.00x")),
        "{text}"
    );
    let chart = sandbox.ok("glyphmill report r.json --format svg");
    assert!(chart.contains("by size") && chart.contains("by threads") && !chart.contains("NaN"));
    assert_eq!(
        chart.matches("stroke-width=\"1.8\"").count(),
        2 * (4 + 2),
        "each curve and its key"
    );
}

#[test]
fn stress_shards_merge_and_compare() {
    let sandbox = Sandbox::with_faulty();
    let stress = |fault: &str, flags: &str| {
        let programs =
            format!("--run './faulty words {fault}' --name s/a --run './faulty words' --name s/b");
        sandbox.run(&format!("glyphmill stress words --seed 1 --rounds 12 --time 10m --size 50KB --out bugs {programs} {flags}"))
    };
    let ran = stress("no-case-folding", "--shard 1/2 --json 1.json");
    assert!(
        ran.status == 1
            && ran.out.contains("\nb        AC")
            && ran.out.contains("bugs/s-a/minimal.in"),
        "{ran:?}"
    );
    stress("no-case-folding", "--shard 2/2 --json 2.json");
    sandbox.expect("glyphmill report 2.json", 2, "shard 1/2 is missing");
    sandbox.expect("glyphmill report 1.json 2.json -o old.json", 1, "");
    let cases = |name| sandbox.json(name)["results"][1]["passed"]["cases"].as_u64().unwrap();
    assert_eq!(cases("old.json"), cases("1.json") + cases("2.json"));
    for format in ["text", "markdown", "csv", "junit", "json"] {
        sandbox.expect(
            &format!("glyphmill report old.json --format {format}"),
            1,
            "bugs/s-a/minimal.in",
        );
    }
    sandbox.expect(
        "glyphmill report old.json --baseline old.json",
        0,
        "no regression (still fails: 1, same: 1)",
    );
    stress("", "--json new.json");
    sandbox.expect("glyphmill report new.json --baseline old.json", 0, "(fixed: 1, same: 1)");
    sandbox.expect("glyphmill report old.json --baseline new.json", 1, "(newly fails: 1, same: 1)");
}

#[test]
fn thirty_stressed_programs_fit_a_terminal() {
    let sandbox = Sandbox::new();
    let entry = |index: u32| {
        let passed = json!({
            "runs": 9, "cases": 1000, "bytes": 9, "seconds": 1, "most_bytes": 9, "most_cases": 9, "bytes_per_second": 1e6 * f64::from(index)
        });
        let input = json!({
            "path": format!("bugs/class-{index}.cpp/minimal.in"), "cases": 1, "bytes": 20, "failed": 3, "runs": 3, "shrinking": "finished", "needs": []
        });
        let is_wrong = index.is_multiple_of(2);
        json!({
            "program": format!("class/{index}.cpp"), "verdict": if is_wrong { "WA" } else { "AC" },
            "reason": is_wrong.then(|| "why ".repeat(50)), "counterexample": is_wrong.then_some(input),
            "details": [], "notes": [], "passed": passed
        })
    };
    let results = Vec::from_iter((0..30).map(entry));
    let record = json!({"version": 1, "problem": "words", "seed": 1, "run": "", "partial": false, "results": results});
    sandbox.write("r.json", record.to_string());
    let text = sandbox.expect("glyphmill report r.json", 1, "15 of 30 programs passed").out;
    let lines = Vec::from_iter(text.lines());
    assert!(lines.len() == 36 && lines.iter().all(|line| line.len() <= 100), "{text}");
    assert!(lines[2].starts_with("29.cpp   AC") && lines[2].contains("29.0 MB/s"), "{text}");
    assert!(lines[17].starts_with("0.cpp    WA        20 B  why why"), "{text}");
    assert_eq!(lines[33], "Each input is saved as bugs/class-PROGRAM/minimal.in");
}
