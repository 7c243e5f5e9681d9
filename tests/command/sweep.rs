//! `sweep`.

use rustix::process::{Pid, Signal, kill_process};

use super::{Sandbox, column, eventually};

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

const IMAGE: &str = "1 1\nf\n0 0\n";
const ANSWER: &str = "Case 1: W\n";

/// `t/1.in` and so on, in which case N has N rows.
fn numbered_tests(sandbox: &Sandbox, count: usize) {
    for number in 1..=count {
        sandbox
            .write(&format!("t/{number}.in"), format!("{number} 1\n{}0 0\n", "f\n".repeat(number)));
        sandbox.write(&format!("t/{number}.ans"), ANSWER);
    }
}

fn swept(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    sandbox.ok(&format!("glyphmill sweep {arguments} --json r.json"));
    column(&sandbox.json("r.json"), "test")
}

#[test]
fn sweep_pairs_the_names_that_people_use() {
    let sandbox = Sandbox::new();
    let pairs = [
        ("t/1.testin", "t/1.testout"),
        ("t/A.IN", "t/A.OUT"),
        ("t/Input.txt", "t/Output.txt"),
        ("t/ex2_input", "t/ex2_output"),
        ("t/in", "t/out"),
        ("t/in2.txt", "t/out2.txt"),
        ("t/in10.txt", "t/out10.txt"),
        ("t/main.in.txt", "t/main.ans.txt"),
        ("u/in/7", "u/out/7"),
        ("u/input/input00.txt", "u/output/output00.txt"),
        ("u/x.inp", "u/x.out"),
    ];
    for (input, answer) in pairs {
        sandbox.write(input, IMAGE);
        sandbox.write(answer, ANSWER);
    }
    for other in ["t/input.cpp", "t/output.cpp", "t/README", "t/main.txt"] {
        sandbox.write(other, "text");
    }
    assert_eq!(swept(&sandbox, "t u ./t"), pairs.map(|pair| pair.0));
    assert!(sandbox.json("r.json").get("notes").is_none());
    assert_eq!(
        sandbox.ok("cd u/in; glyphmill sweep . | tail -n 1"),
        "glyphmill: 1 of 1 accepted\n"
    );
}

#[test]
fn sweep_unpacks_tests_and_answers() {
    let sandbox = Sandbox::new();
    numbered_tests(&sandbox, 3);
    sandbox.ok("gzip t/1.in t/2.in t/2.ans t/3.ans");
    let tests = swept(&sandbox, "t --run 'sh -c \"grep -q ^f && echo Case 1: W\"'");
    assert_eq!(tests, ["t/1.in.gz", "t/2.in.gz", "t/3.in"]);
}

#[test]
fn sweep_says_what_it_left_out() {
    let sandbox = Sandbox::new();
    sandbox.write("t/in.txt", IMAGE);
    sandbox.expect(
        "glyphmill sweep t",
        2,
        "no tests found; left out, as no answer was found: t/in.txt",
    );
    numbered_tests(&sandbox, 1);
    sandbox.write("t/sample.txt", IMAGE);
    sandbox.expect(
        "glyphmill sweep t",
        0,
        "left out, as no answer was found: t/in.txt, t/sample.txt;",
    );
    assert_eq!(swept(&sandbox, "t --compute-answers"), ["t/1.in", "t/in.txt"]);
    sandbox.expect("glyphmill sweep t --shard 2/2", 0, "shard 2/2 has no tests");
    sandbox.write("t/bad.in", "1 1\nx\n0 0\n");
    sandbox.expect("glyphmill sweep t --compute-answers", 2, "t/bad.in:2:1");
}

#[test]
fn a_compiled_program_is_neither_test_nor_answer() {
    let sandbox = Sandbox::new();
    sandbox.write("t/10010.in", IMAGE);
    sandbox.write("t/10010.out", ANSWER);
    sandbox.ok("cp /bin/sh t/10010; cp /bin/sh t/a.out");
    assert_eq!(swept(&sandbox, "t"), ["t/10010.in"]);
    sandbox.write("t/a.in", IMAGE);
    sandbox.expect("glyphmill sweep t", 2, "no answer (.ans, .out or .a) for t/a.in");
}

#[test]
fn sweep_takes_the_root_of_a_package() {
    let sandbox = Sandbox::new();
    let inputs = [
        "l/gen/example_00.in",
        "l/in/example_00.in",
        "p/statements/english/example.01",
        "p/tests/01",
    ];
    let answers = ["l/out/example_00.out", "p/statements/english/example.01.a", "p/tests/01.a"];
    let others = [
        "l/info.toml",
        "p/problem.xml",
        "p/files/tests/validator-tests/01",
        "p/files/tests/checker-tests/01",
        "p/files/tests/checker-tests/01.a",
    ];
    for (names, text) in [(&inputs[..], IMAGE), (&answers, ANSWER), (&others, "x")] {
        names.iter().for_each(|name| sandbox.write(name, text));
    }
    assert_eq!(swept(&sandbox, "l p"), ["l/in/example_00.in", "p/tests/01"]);
    assert!(sandbox.json("r.json").get("notes").is_none());
}

#[test]
fn a_failure_shows_its_cause_and_the_tests_flaws() {
    let sandbox = Sandbox::new();
    sandbox.write("t/1.in", "1 1\n0\n0 0\n");
    sandbox.write("crash", "echo 'Exception: first' >&2; seq 100 >&2; echo last >&2; exit 3");
    let ran = sandbox.expect(
        "glyphmill sweep t --compute-answers --run 'sh crash' --junit r.xml",
        1,
        "t/1.in: RE: exit status 3: Exception: first\n    | Exception: first\n",
    );
    assert!(
        ran.out.contains("    | last\n")
            && ran.err.contains("the input breaks the judge rules: t/1.in:"),
        "{ran:?}"
    );
    let (xml, reason) = (sandbox.read("r.xml"), "exit status 3: Exception: first");
    assert!(
        xml.contains(&format!("message=\"{reason}\""))
            && xml.contains(&format!(">{reason}\n| Exc")),
        "{xml}"
    );
}

#[test]
fn only_a_regression_fails_against_a_baseline() {
    let sandbox = Sandbox::new();
    numbered_tests(&sandbox, 4);
    sandbox.write("wrong-on", "read rows _; case $rows in [$1]) ;; *) echo Case 1: W; esac");
    let sweep = |tests: &str| format!("glyphmill sweep t --run 'sh wrong-on {tests}' --name mine");
    sandbox.expect(&format!("{} --json old.json", sweep("12")), 1, "2 of 4 accepted");
    sandbox.ok("mv t/4.in t/5.in; mv t/4.ans t/5.ans");
    let ran = sandbox.expect(
        &format!("{} --baseline old.json --junit r.xml", sweep("2")),
        0,
        "no regression (fixed: 1, still fails: 1, new: 1, same: 1)",
    );
    assert!(
        ran.out.contains("new tests: t/5.in") && ran.out.contains("tests gone: t/4.in"),
        "{ran:?}"
    );
    assert!(
        sandbox.read("r.xml").contains("<skipped") && !sandbox.read("r.xml").contains("<failure")
    );
    sandbox.expect(
        &format!("{} --baseline old.json", sweep("3")),
        1,
        "newly fails  mine     t/3.in  WA",
    );
    sandbox.expect(
        &format!("{} --baseline old.json", sweep("4")),
        1,
        "newly fails  mine     t/5.in  WA",
    );
    sandbox.expect(&format!("{} --baseline old.json", sweep("13")), 1, "accepted\n  t/3.in: WA");
    let shard = sandbox.ok(&format!("{} --baseline old.json --shard 1/2", sweep("2")));
    assert!(shard.contains("tests gone: t/4.in\n"), "{shard}");
    sandbox.expect("glyphmill sweep t --baseline old.json", 2, "nothing matches the baseline");
}

#[test]
fn growth_is_confirmed_by_running_again() {
    let sandbox = Sandbox::new();
    numbered_tests(&sandbox, 1);
    sandbox.write("mine", "sh extra; echo Case 1: W");
    let sweep = |extra: &str, flags: &str| {
        sandbox.write("extra", extra);
        format!("glyphmill sweep t --time-limit 20s --run 'sh mine' {flags}")
    };
    sandbox.ok(&sweep("", "--json old.json"));
    sandbox.expect(&sweep("sleep 0.6", "--baseline old.json"), 1, "1 regression (slower: 1)");
    let hog = "dd if=/dev/zero of=/dev/null bs=40M count=1 2> /dev/null";
    sandbox.expect(&sweep(hog, "--baseline old.json"), 1, "1 regression");
    sandbox
        .ok(&sweep("mkdir once 2> /dev/null && sleep 0.6", "--baseline old.json --json new.json"));
    assert!(sandbox.json("new.json")["results"][0]["reruns"].as_u64() >= Some(1));
    sandbox.expect(
        &sweep("mkdir last && sleep 0.6 || kill $PPID", "--baseline old.json"),
        1,
        "newly fails",
    );
    // Without a second run there is no telling.
    sandbox.ok(&sweep("sleep 0.6", "--json new.json"));
    sandbox.expect("glyphmill report new.json --baseline old.json", 0, "(unconfirmed: 1)");
}

#[test]
fn an_interrupted_sweep_is_partial_and_resumes() {
    let sandbox = Sandbox::new();
    numbered_tests(&sandbox, 12);
    sandbox.write(
        "mine",
        "read n _; echo $n | tee -a $LOG | grep -q $HANG && sleep 600; echo Case 1: W",
    );
    let sweep = "glyphmill sweep t -j 1 --time-limit 10m --run 'sh mine' --json r.json --resume";
    let mut command =
        sandbox.shell(&format!("LOG=log HANG=4 exec {sweep} --junit r.xml > out")).spawn().unwrap();
    eventually(|| sandbox.run("grep 4 log").status == 0);
    kill_process(Pid::from_child(&command), Signal::TERM).unwrap();
    assert!(!command.wait().unwrap().success());
    assert!(
        sandbox
            .read("out")
            .contains("3 of 3 accepted so far\n\npartial: stopped with 9 runs to go")
    );
    assert!(sandbox.read("r.xml").contains("<error"));
    sandbox.expect("glyphmill report r.json", 2, "the record is partial");

    let runs = |flags: &str| {
        sandbox.ok(&format!(": > log; LOG=log HANG=x {sweep} {flags} > out; xargs < log"))
    };
    sandbox.write("t/2.ans", "Case 1: W\r\n");
    assert_eq!(runs(""), "2 4 5 6 7 8 9 10 11 12\n");
    sandbox.expect("glyphmill report r.json", 0, "12 of 12 accepted\n");
    assert_eq!(runs(""), "\n");
    assert!(runs("--ignore-space").starts_with("1 2 3"));
    sandbox.ok("echo >> mine");
    assert!(runs("--ignore-space").starts_with("1 2 3"));
}

#[test]
fn many_programs_and_many_tests_fit_a_terminal() {
    let sandbox = Sandbox::new();
    numbered_tests(&sandbox, 1);
    let name = |index| format!("class/{}-{index}.cpp", "long".repeat(20));
    let program = |index: usize| {
        format!(" --run 'echo Case 1: {}' --name {}", ["W", "A"][index % 2], name(index))
    };
    let ran =
        sandbox.run(&format!("glyphmill sweep t {}", String::from_iter((0..30).map(program))));
    let table = Vec::from_iter(ran.out.rsplit("\n\n").next().unwrap().lines().skip(1));
    assert!(ran.out.contains("\nPrograms in class/\nprogram "), "{ran:?}");
    assert!(table.len() == 31 && table.iter().all(|line| line.len() <= 100), "{ran:?}");
    assert!(table[1..16].iter().all(|line| line.contains(".cpp  AC")), "{ran:?}");
    assert!(
        table[16..].iter().all(|line| line.contains(".cpp  WA") && line.contains("case 1")),
        "{ran:?}"
    );

    numbered_tests(&sandbox, 101);
    sandbox.write("t/50.ans", "Case 1: A\n");
    let ran = sandbox.expect("glyphmill sweep t", 1, "100 of 101 accepted");
    assert!(ran.out.contains("t/50.in  WA") && ran.out.lines().count() < 10, "{ran:?}");
}
