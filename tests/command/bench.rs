//! `bench`.

use super::{Sandbox, column};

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
