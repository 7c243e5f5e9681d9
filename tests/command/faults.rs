//! Full disks, bad paths, signals, endless input and hostile names.

use std::io::Read;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use super::{Sandbox, eventually};

/// Commands that write the file `OUT`.
const WRITERS: [&str; 8] = [
    "glyphmill solve data/words.in -o OUT",
    "glyphmill gen words-tiny --seed 1 -o OUT",
    "glyphmill gen words-tiny --seed 1 -o /dev/null --answers OUT",
    "glyphmill show data/words.in -o OUT",
    "glyphmill sweep data --json OUT",
    "glyphmill sweep data --junit OUT",
    "glyphmill bench data/words.in --runs 1 --json OUT",
    "glyphmill sweep data --json - | glyphmill report - --format csv -o OUT",
];

/// Commands that read the file `IN`.
const READERS: [&str; 10] = [
    "glyphmill solve IN",
    "glyphmill validate IN",
    "glyphmill show IN --case 99999999",
    "glyphmill check IN big.ans",
    "glyphmill check big.in IN",
    "glyphmill check big.in big.ans IN",
    "glyphmill bench IN",
    "glyphmill bench data/words.in --baseline IN",
    "glyphmill sweep data --baseline IN",
    "glyphmill report IN",
];

/// Commands that print.
const PRINTERS: [&str; 12] = [
    "glyphmill solve data/words.in",
    "glyphmill gen words-max --seed 1 --size 1TB",
    "glyphmill gen --list",
    "glyphmill validate data/words.in",
    "glyphmill check data/words.in data/words.ans",
    "glyphmill show data/words.in",
    "glyphmill sweep data",
    "glyphmill stress words --run 'glyphmill solve' --rounds 1",
    "glyphmill bench data/words.in --runs 1",
    "glyphmill sweep data --json - | glyphmill report - --format csv",
    "glyphmill completions zsh",
    "glyphmill man",
];

fn leftovers(sandbox: &Sandbox) -> String {
    sandbox.ok("find . -name '.glyphmill-*' -o -path './tmp/*'")
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_reported() {
    let sandbox = Sandbox::new();
    sandbox.ok("ln -s /dev/full full.svg; mkdir full; ln -s /dev/full full/judgemessage.txt");
    let others = [
        "glyphmill stress words --run false --json full.svg",
        "glyphmill check --protocol kattis data/words.in data/words.ans full",
    ];
    let scripts = WRITERS
        .map(|writer| writer.replace("OUT", "full.svg"))
        .into_iter()
        .chain(PRINTERS.map(|printer| format!("{printer} > /dev/full")));
    for script in scripts.chain(others.map(String::from)) {
        sandbox.expect(&script, 2, "No space left on device");
    }
}

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let sandbox = Sandbox::new();
    sandbox.write("old.svg", "old");
    for writer in WRITERS.iter().take(4) {
        sandbox.expect(
            &format!("ulimit -f 0; {}", writer.replace("OUT", "old.svg")),
            2,
            "File too large",
        );
    }
    sandbox.expect("echo x | glyphmill solve data/words.in - -o old.svg", 2, "<stdin>:1:1");
    assert_eq!((sandbox.read("old.svg"), leftovers(&sandbox)), ("old".into(), String::new()));
}

#[test]
fn paths_that_cannot_be_written_are_named() {
    let sandbox = Sandbox::new();
    sandbox.ok("mkdir folder.svg; ln -s loop.svg loop.svg");
    for path in ["missing/a.svg", "folder.svg", "data/words.in/a.svg", "loop.svg"] {
        for writer in WRITERS {
            sandbox.expect(&writer.replace("OUT", path), 2, &format!("cannot write {path}"));
        }
    }
    sandbox.expect("glyphmill gen --suite data/words.in/x --problem words", 2, "cannot write");
    sandbox.expect("glyphmill stress words --run false --out data/words.in/x", 2, "cannot create");
    sandbox.expect("TMPDIR=missing glyphmill sweep data", 2, "cannot make a scratch folder");
}

#[test]
fn inputs_that_cannot_be_read_are_named() {
    let sandbox = Sandbox::new();
    sandbox.ok("glyphmill gen words-tiny --seed 1 --cases 9000 -o big.in --answers big.ans; gzip -k big.in big.ans");
    for reader in READERS {
        let archive =
            if reader.starts_with("glyphmill check big.in") { "big.ans.gz" } else { "big.in.gz" };
        sandbox.ok(&format!(
            "head -c 9000 {archive} > cut.gz; (head -c -8 {archive}; echo badtail) > corrupt.gz"
        ));
        for path in ["missing", "data", "cut.gz", "corrupt.gz"] {
            sandbox.expect(&reader.replace("IN", path), 2, path);
        }
    }
    sandbox.expect("glyphmill sweep missing", 2, "cannot search missing");
    sandbox.expect("glyphmill sweep data --run ./missing", 2, "cannot run ./missing");
    sandbox.expect(
        "glyphmill check --protocol testlib data/words.in data/words.ans missing",
        3,
        "cannot read missing",
    );
}

#[test]
fn a_closed_pipe_ends_quietly_and_keeps_the_verdict() {
    let sandbox = Sandbox::new();
    for (script, status) in PRINTERS
        .map(|printer| (printer, 0))
        .into_iter()
        .chain([("glyphmill check data/words.in data/glyphs.ans", 1)])
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = sandbox.shell(script).stdout(writer).output().unwrap();
        assert_eq!(
            (output.status.code(), String::from_utf8_lossy(&output.stderr).as_ref()),
            (Some(status), ""),
            "{script}"
        );
    }
}

#[test]
fn an_output_may_not_be_an_input() {
    let sandbox = Sandbox::new();
    sandbox.ok("cp data/words.in a.svg; ln a.svg hard; ln -s a.svg soft; touch script source.py");
    sandbox.ok("glyphmill sweep data --json sweep.json; glyphmill bench data/words.in --runs 1 --json bench.json; cp bench.json copy.json");
    for script in [
        "solve a.svg -o a.svg",
        "solve a.svg -o hard",
        "solve -o soft < a.svg",
        "show a.svg -o a.svg",
        "sweep data --json data/words.ans",
        "bench a.svg --json hard",
        "bench data/words.in --json data/words.ans",
        "bench data/words.in --run 'sh script' --json script",
        "bench data/words.in --baseline bench.json --json bench.json",
        "sweep data --run source.py --junit source.py",
        "sweep data --run 'sh -c \"sh script\"' --json script",
        "sweep data --baseline sweep.json --json sweep.json",
        "report sweep.json -o sweep.json",
        "report bench.json --baseline ./copy.json -o copy.json",
    ] {
        sandbox.expect(&format!("glyphmill {script}"), 2, "is also an input");
    }
    sandbox.expect("glyphmill gen words-tiny -o a --answers ./a", 2, "cannot both go to");
    assert_eq!(sandbox.read("a.svg"), sandbox.read("data/words.in"));
}

#[test]
fn special_outputs_and_permissions() {
    let sandbox = Sandbox::new();
    let (solve, answer) = ("glyphmill solve data/words.in -o", sandbox.read("data/words.ans"));
    sandbox.ok(&format!("{solve} /dev/null; test -c /dev/null"));
    assert_eq!(
        sandbox.ok(&format!("mkfifo fifo; cat fifo & {solve} fifo; wait; test -p fifo")),
        answer
    );
    assert_eq!(
        sandbox.ok(&format!(
            "ln -s tmp/../target link; {solve} link; {solve} link; test -L link; cat target"
        )),
        answer
    );
    assert_eq!(
        sandbox.ok(&format!("echo first > log; {solve} /dev/stdout >> log; cat log")),
        format!("first\n{answer}")
    );
    assert!(sandbox.ok(&format!("umask 027; {solve} new; ls -l new")).starts_with("-rw-r-----"));
    assert!(
        sandbox.ok(&format!("chmod 604 new; {solve} new; ls -l new")).starts_with("-rw----r--")
    );
}

#[test]
fn a_signal_leaves_the_old_file_and_nothing_else() {
    let sandbox = Sandbox::new();
    sandbox.write("old.svg", "old");
    let commands = [
        "solve -o old.svg",
        "show -o old.svg",
        "gen glyphs-drawn --cases 999999999 -o /dev/null --answers old.svg",
        "sweep data --run 'sleep 60' --time-limit 60 --json old.svg",
        "bench glyphs-drawn --json old.svg",
    ];
    for (command, signal) in commands
        .into_iter()
        .zip([Signal::TERM, Signal::HUP].into_iter().cycle())
        .chain([(commands[0], Signal::INT)])
    {
        let mut child = sandbox
            .shell(&format!("exec glyphmill {command}"))
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        let _open_input = child.stdin.take();
        eventually(|| leftovers(&sandbox).contains(".glyphmill-"));
        kill_process(Pid::from_child(&child), signal).unwrap();
        // A shell that starts tests in the background makes them ignore SIGINT.
        kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
        assert!(!child.wait().unwrap().success());
        eventually(|| leftovers(&sandbox).is_empty());
        assert_eq!(sandbox.read("old.svg"), "old");
    }
}

#[test]
fn truncating_a_mapped_input_gives_a_message() {
    let sandbox = Sandbox::new();
    sandbox.ok("mkfifo gate");
    // Each command is held at the FIFO while its input is mapped and mostly unread.
    for command in ["solve big.in -j 2 -o gate", "check big.in gate -j 2"] {
        sandbox.ok("glyphmill gen words-max --seed 1 --size 60MB -o big.in; glyphmill solve big.in > big.ans");
        let mut child = sandbox
            .shell(&format!("exec glyphmill {command}"))
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        match command.starts_with("solve") {
            true => sandbox.run("(head -c 1; : > big.in; cat) < gate > /dev/null"),
            false => sandbox.run("(: > big.in; cat big.ans) > gate"),
        };
        let mut message = String::new();
        child.stderr.take().unwrap().read_to_string(&mut message).unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(2), "{command}");
        assert!(message.contains("truncated"), "{message}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn garbage_and_empty_promises_are_refused_in_little_memory() {
    let sandbox = Sandbox::new();
    let sources = [
        ("cat /dev/zero", "found a NUL byte"),
        ("yes", "found `y`"),
        ("yes 1 | tr -d '\\n'", "limit"),
        ("printf '1\\n90000 90000\\n'; cat /dev/zero", "found a NUL byte"),
        ("printf '90000 90000\\n'; yes f | tr -d '\\n'", "expected the end of the row"),
        ("printf '90000 90000\\n'; yes '' | head -c 300000000", "expected row 1 of 90000"),
        ("printf '89999 89999\\n'; yes f", "found only 1"),
        ("printf '99999 99999\\n'; yes $(printf %099999d 0)", "limit of 8 GiB"),
        ("printf '90000 90000\\nff\\n'", "found only 2"),
        ("printf '1\\n1 1\\na\\n10000000\\na\\n'", "expected a word"),
        ("printf '1000001 1\\n'; yes f", "limit of 1,000,000"),
        ("printf '1\\n1 1\\na\\n10000001\\n'; yes a", "limit of 10,000,000"),
        ("printf '999999 999999\\n'; yes f", "limit of 8 GiB"),
        ("printf '1\\n1 1\\na\\n1\\n'; yes a | tr -d '\\n'", "out of memory"),
        ("yes '' | head -c 300000000", "300000001:1"),
        ("printf '2 1\\nf\\n'; yes ' ' | head -c 300000000", "expected row 2 of 2"),
    ];
    for (source, message) in sources {
        sandbox.expect(
            &format!("({source}) | (ulimit -v 250000; glyphmill solve -j 2)"),
            2,
            message,
        );
    }
    let giant = "echo 300000 1000; yes $(printf %01000d 1) | head -n 300000";
    let ran = sandbox.run(&format!("({giant}) | (ulimit -v 250000; glyphmill solve -j 2)"));
    assert_eq!(ran.out, "Case 1: W\n");
    for (command, status) in [
        ("validate", 1),
        ("show", 2),
        ("check - /dev/null", 2),
        ("check data/words.in -", 1),
        ("check data/words.in data/words.ans -", 1),
    ] {
        sandbox.expect(
            &format!("ulimit -v 250000; glyphmill {command} -j 2 < /dev/zero"),
            status,
            "\\x00",
        );
    }
}

#[test]
fn outside_text_stays_text() {
    let sandbox = Sandbox::new();
    let name = "t/\x1b[31m<&\"\u{202e}\n.in";
    sandbox.write(name, "1\n1 9\n</text>&\"\n2\n</text>&\"\n\\\n");
    sandbox.write("t/b.in", "1 1\nf\n0 0\n");
    sandbox.write("noisy", "printf '\\033]0;x\\007\\377<' | tee /dev/stderr; exit $1");
    let sweep = "glyphmill sweep t --compute-answers --run 'sh noisy 0' --run 'sh noisy 1' --json r.json --junit r.xml";
    for script in [
        "glyphmill solve t/*",
        "glyphmill validate t/*",
        "glyphmill bench t/* --runs 1",
        "glyphmill show t/*31m* --case 9",
        sweep,
    ] {
        let ran = sandbox.run(&format!("export NO_COLOR= CLICOLOR_FORCE=1; {script}"));
        let all = ran.out + &ran.err;
        assert!(
            all.contains(r#"t/\u{1b}[31m<&"\u{202e}\n.in"#) && !all.contains(['\x07', '\u{202e}']),
            "{script}\n{all}"
        );
    }
    assert_eq!(sandbox.json("r.json")["results"][0]["test"], name);
    let xml = sandbox.read("r.xml");
    assert!(
        xml.contains(r"\u{1b}[31m&lt;&amp;&quot;")
            && xml.contains(r"\x1b]0;x\x07\xff&lt;")
            && xml.is_ascii()
    );

    sandbox.ok(
        "glyphmill show t/*31m* -o a.svg; glyphmill solve --format jsonl t/* | sed -n 1p > a.json",
    );
    assert!(sandbox.read("a.svg").contains("`&lt;/text&gt;&amp;\"` at 1 1"));
    let json = sandbox.json("a.json");
    assert!(
        json["file"] == name
            && json["words"][0]["word"] == "</text>&\""
            && json["words"][1]["word"] == "\\"
    );
}
