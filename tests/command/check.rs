//! `check`.

use super::Sandbox;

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
