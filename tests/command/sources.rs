//! `--run` with source files.

use super::{Sandbox, column};

const SWEEP: &str = "glyphmill sweep a.in --json r.json --time-limit 20s";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.in", "1 1\nf\n0 0\n");
    sandbox.write("a.ans", "Case 1: W\n");
    sandbox
}

fn verdicts(sandbox: &Sandbox, script: &str) -> Vec<String> {
    let ran = sandbox.run(script);
    assert!(ran.status < 2, "{ran:#?}");
    column(&sandbox.json("r.json"), "verdict")
}

/// CI has them all. Elsewhere, the languages whose tools are missing are left out.
#[test]
fn a_folder_of_sources_is_built_as_a_judge_would() {
    let sandbox = sandbox();
    let deep = "static int down(int n) { return n == 0 ? 0 : 1 + down(n - 1); }";
    let sources = [
        ("cc", "a b.c", "#include <stdio.h>\n#ifdef ONLINE_JUDGE\nint main() { puts(\"Case 1: W\"); }\n#endif\n".into(), "AC"),
        ("cc", "broken.c", "int main( {".into(), "CE"),
        ("c++", "new.cpp", "#include <cstdio>\n#include <bit>\nint main() { printf(\"Case %d: W\\n\", std::popcount(4u)); }".into(), "AC"),
        ("javac", "odd-name.java", format!("package uva; public class P {{ {deep} public static void main(String[] a) {{ System.out.println(\"Case \" + down(1000000) / 1000000 + \": W\"); }} }}"), "AC"),
        ("python3", "p.py", "print('Case 1: W')".into(), "AC"),
        ("python3", "q.py", "print 'Case 1: W'".into(), "CE"),
        ("rustc", "sub/1103.rs", "fn main() { println!(\"Case 1: W\") }".into(), "AC"),
    ];
    let has = |tool| {
        std::env::var("CI").is_ok() || sandbox.run(&format!("command -v {tool}")).status == 0
    };
    let sources = Vec::from_iter(sources.into_iter().filter(|(tool, ..)| has(*tool)));
    sources.iter().for_each(|(_, name, text, _): &(_, _, String, _)| {
        sandbox.write(&format!("s/{name}"), text)
    });
    sandbox.write("s/notes.txt", "");
    let files = sandbox.ok("find s");
    assert_eq!(
        verdicts(&sandbox, &format!("{SWEEP} --run s")),
        Vec::from_iter(sources.iter().map(|it| it.3))
    );
    assert_eq!(sandbox.json("r.json")["results"][0]["program"], "s/a b.c");
    assert!(
        sandbox.json("r.json")["results"][1]["reason"]
            .as_str()
            .unwrap()
            .contains("broken.c:1:11: error")
    );
    assert_eq!(sandbox.ok("find s"), files);
}

#[test]
fn builds_are_cached_by_content_and_never_stale() {
    let sandbox = sandbox();
    sandbox.write("logged", "#!/bin/sh\necho >> builds; exec cc \"$@\"");
    sandbox.ok("chmod +x logged");
    let sweep = |source: &str| {
        verdicts(&sandbox, &format!("XDG_CACHE_HOME=$PWD/cache CC=./logged {SWEEP} --run {source}"))
    };
    let program = |text: &str| format!("#include <stdio.h>\nint main() {{ puts({text}); }}");
    sandbox.write("a.c", program("\"Case 1: W\""));
    sandbox.write("copy.c", sandbox.read("a.c"));
    assert_eq!([sweep("a.c"), sweep("copy.c")].concat(), ["AC", "AC"]);
    assert_eq!(sandbox.read("builds"), "\n");
    sandbox.write("a.c", format!("#include \"text.h\"\n{}", program("TEXT")));
    for (letter, verdict) in [("A", "WA"), ("W", "AC")] {
        sandbox.write("text.h", format!("#define TEXT \"Case 1: {letter}\""));
        assert_eq!(sweep("a.c"), [verdict]);
    }
    sandbox.expect(&format!("CC=no-such-cc {SWEEP} --run a.c"), 2, "cannot run no-such-cc");
}

#[test]
fn commands_stay_commands_and_can_be_named() {
    let sandbox = sandbox();
    sandbox.write("script.py", "#!/bin/sh\necho Case 1: W");
    sandbox.write("glyphmill/a.c", "");
    let programs = "--run ./script.py --name one --run 'glyphmill solve' --run 'glyphmill solve'";
    assert_eq!(verdicts(&sandbox, &format!("chmod +x script.py; {SWEEP} {programs}")), ["AC"; 3]);
    assert_eq!(
        column(&sandbox.json("r.json"), "program"),
        ["one", "glyphmill solve", "glyphmill solve (2)"]
    );
    sandbox.expect(&format!("{SWEEP} --name one --run true"), 2, "must follow a --run");
    sandbox.expect(&format!("{SWEEP} --run tmp"), 2, "has no C, C++");
}
