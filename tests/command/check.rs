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

#[test]
fn an_absent_word_may_have_a_line_or_none() {
    let sandbox = Sandbox::new();
    sandbox.write("a.in", "3\n\n1 1\na\n1\nx\n\n1 2\nab\n3\nb\nx\na\n\n1 1\na\n1\nx\n");
    for (output, status, verdict) in [
        ("0 0\n\n1 2\n0 0\n1 1\n\n0 0\n", 0, "3 words do not occur"),
        ("\n1 2\n1 1\n\n", 0, "3 words do not occur"),
        ("\n0 0\n\n1 2\n0 0\n1 1\n\n0 0\n", 1, "PE"),
        ("\n1 2\n1 2\n\n", 1, "WA: case 2, word 3 `a`"),
        ("0 0\n\n0 0\n1 2\n1 1\n\n0 0\n", 1, "WA: case 2, word 1 `b`"),
        ("1 1\n\n1 2\n1 1\n1 1\n\n1 1\n", 1, "WA"),
    ] {
        sandbox.write("out", output);
        sandbox.expect("glyphmill check a.in out", status, verdict);
    }
}

#[test]
fn an_untidy_answer_file_does_not_fail_a_right_output() {
    let sandbox = Sandbox::new();
    for untidy in ["cat; echo", "sed 's/$/ /'", "grep .", "echo; sed G"] {
        sandbox.ok(&format!(
            "({untidy}) < data/words.ans > a.ans; sed 's/ /  /' data/words.ans > wide"
        ));
        sandbox.expect(
            "glyphmill check data/words.in - a.ans < data/words.ans",
            0,
            "answer file's white space",
        );
        sandbox.expect("glyphmill check data/words.in a.ans a.ans", 0, "AC");
        sandbox.expect("glyphmill check data/words.in wide a.ans", 1, "PE");
        sandbox.expect("glyphmill check data/words.in wide a.ans --ignore-space", 0, "AC");
    }
}

#[test]
fn other_judges_calls_are_taken() {
    let sandbox = Sandbox::new();
    sandbox.ok("cp data/words.in in; cp data/words.ans ac; echo '<&' > wa; gzip < in > packed");
    for (call, status, message) in [
        (
            "check --protocol kattis in ac tmp/ case_sensitive float_tolerance 1e-6 --max-n=5 -x < ac",
            42,
            "",
        ),
        ("check --protocol kattis in ac tmp/ space_change_sensitive < wa", 43, ""),
        ("check --protocol testlib --testset tests --group '' in ac ac", 0, "AC"),
        ("check --protocol testlib in missing ac", 2, "no output file"),
        ("check --protocol testlib in", 3, "required"),
        ("check --protocol testlib --what in ac ac", 3, "--what"),
        ("check --protocol=testlib in ac ac report extra", 3, "unexpected argument"),
        ("check in ac ac extra", 2, "at most three"),
        ("validate --protocol kattis --problem words max_n=50 --strict 7 < in", 42, "ignored"),
        ("validate --protocol kattis --problem glyphs < in", 43, "invalid"),
        ("validate --protocol kattis < packed", 43, "plain text"),
        ("validate --protocol testlib packed", 3, "plain text"),
        (
            "validate --protocol testlib --testset tests --group 1 --testOverviewLogFileName log < in && cat log",
            0,
            "valid",
        ),
    ] {
        sandbox.expect(&format!("glyphmill {call}"), status, message);
    }
    sandbox.expect("glyphmill check --protocol testlib in ac ac report && cat report", 0, "AC\n");
    sandbox.expect("glyphmill check --protocol testlib in wa ac report -appes", 1, "WA");
    let report = sandbox.read("report");
    assert!(
        report.contains("<result outcome = \"wrong-answer\">WA: ")
            && report.contains("`&lt;&amp;`</result>")
    );
}
