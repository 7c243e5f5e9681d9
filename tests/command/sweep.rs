//! `sweep`.

use super::{Sandbox, column};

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
