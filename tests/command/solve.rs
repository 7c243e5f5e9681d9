//! `solve`, `validate`, `gen` and `show` when all goes well.

use std::io::{BufRead, BufReader, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::Stdio;
use std::time::Duration;

use super::Sandbox;

#[test]
fn files_pipes_and_redirections_agree() {
    let sandbox = Sandbox::new();
    for profile in ["words-edge", "glyphs-edge"] {
        sandbox.ok(&format!("glyphmill gen {profile} --seed 3 --size 3MB -o a.in --answers a.ans"));
        for call in [
            "glyphmill solve a.in",
            "glyphmill solve < a.in",
            "cat a.in | glyphmill solve -j 3 -",
            "gzip -1 < a.in > a.gz; glyphmill solve --simd scalar a.gz",
        ] {
            sandbox.ok(&format!("{call} | cmp - a.ans"));
        }
        sandbox
            .ok("(echo title; cat a.in) > b.in; (read -r _; glyphmill solve) < b.in | cmp - a.ans");
    }
}

#[test]
fn many_files_come_out_in_order_up_to_the_first_fault() {
    let sandbox = Sandbox::new();
    sandbox.ok("for i in $(seq 100 179); do glyphmill gen glyphs-edge --seed $i --cases $((i % 7 ? 2 : 99)) -o $i.in --answers $i.ans; done");
    sandbox.ok("glyphmill solve *.in | cmp - <(cat *.ans)");
    sandbox.write("150.in", "x");
    assert_eq!(
        sandbox.expect("glyphmill solve *.in", 2, "150.in:1:1").out,
        sandbox.ok("cat 1[0-4]?.ans")
    );
    assert!(
        sandbox
            .ok("glyphmill solve --format jsonl 100.in 101.in")
            .lines()
            .last()
            .unwrap()
            .starts_with(r#"{"file":"101.in","case":2,"#)
    );
}

#[test]
fn many_files_may_be_of_any_size_and_packing() {
    let sandbox = Sandbox::new();
    sandbox.ok("i=10; for size in 1KB 1KB 1KB 1KB 1KB 1KB 1KB 1KB 1KB 900KB 900KB 900KB 2MB 100KB 1KB; do for packer in cat gzip cat; do
        i=$((i + 1)); glyphmill gen glyphs-max --seed $i --size $size --answers $i.ans | $packer > $i.in; done; done");
    sandbox.ok("printf '\\xef\\xbb\\xbf' | cat - 11.in | gzip > 60.in; cp 11.ans 60.ans");
    sandbox
        .ok("for threads in 1 3; do glyphmill solve -j $threads *.in | cmp - <(cat *.ans); done");
    sandbox.ok("head -c -4 15.in > cut; mv cut 15.in");
    let out = sandbox.expect("glyphmill solve *.in", 2, "truncated or corrupt gzip").out;
    assert_eq!(out, sandbox.ok("cat 1[1-5].ans"));
}

#[test]
fn a_slow_pipe_is_answered_as_it_comes() {
    let mut child = Sandbox::new()
        .shell("cd /; glyphmill solve")
        .current_dir("/")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut input, mut answers) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for case in 1..=3 {
        input.write_all(b"2 1\nf\nf\n").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), format!("Case {case}: W"));
    }
    input.write_all(b"0 0\n").unwrap();
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_large_case_is_answered_at_the_pause_after_its_last_line() {
    let rows = "f f\n\n".repeat(20_000);
    let image = ["40002 2\n", &rows, &rows, "f f\nf", " f", "\n"];
    let grid = ["2\n40000 2\n", &rows, &rows, "2\n", "ff\n", "f\n"];
    for (bursts, answer) in [(image, "Case 1: W"), (grid, "1 1")] {
        // The command's end of the socket does not block, so it must wait by itself.
        let (mut input, theirs) = UnixStream::pair().unwrap();
        theirs.set_nonblocking(true).unwrap();
        let sandbox = Sandbox::new();
        let mut command = sandbox.shell("glyphmill solve 2> /dev/null");
        let mut child =
            command.stdin(OwnedFd::from(theirs)).stdout(Stdio::piped()).spawn().unwrap();
        drop(command);
        for burst in bursts {
            std::thread::sleep(Duration::from_millis(50));
            input.write_all(burst.as_bytes()).unwrap();
        }
        let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
        assert_eq!(answers.next().unwrap().unwrap(), answer);
        drop(input);
        child.wait().unwrap();
    }
}

#[test]
fn standard_input_is_consumed_however_it_is_read() {
    let sandbox = Sandbox::new();
    for size in ["1KB", "1MB"] {
        sandbox.ok(&format!(
            "glyphmill gen glyphs-max --seed 1 --size {size} -o a.in --answers a.ans"
        ));
        let ran = sandbox.expect("glyphmill solve - - < a.in", 2, "found the end of the input");
        assert_eq!(ran.out, sandbox.read("a.ans"));
    }
}

#[test]
fn memory_is_bounded_and_running_out_is_an_error() {
    let sandbox = Sandbox::new();
    let two_rows = format!("{}\n{}\n", "a".repeat(1_000_000), "5".repeat(1_000_000));
    sandbox.write("a.in", format!("10 1000000\n{}0 0\n", two_rows.repeat(5)));
    let bytes = sandbox.ok("ulimit -d 250000; glyphmill solve -j 4 a.in | wc -c");
    assert_eq!(bytes.trim(), "20000009");
    let boxes = "ulimit -d 100000; glyphmill solve -j 2 --format jsonl a.in -o a.out";
    assert_eq!(sandbox.expect(boxes, 2, "").err, "error: out of memory\n");
    assert_eq!(sandbox.ok("ls -A"), "a.in\ndata\ntmp\n");
    // A giant image in a stream is not kept, whatever comes before it.
    let giant = "printf '1 1\\nf\\n200000 1000\\n'; yes $(printf %01000d 0) | head -n 200000";
    let ran = sandbox.run(&format!("ulimit -d 100000; ({giant}) | glyphmill solve -j 2"));
    assert_eq!(ran.out, "Case 1: W\nCase 2: \n", "{}", ran.err);
}

#[test]
fn completions_offer_nothing_hidden() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = sandbox.ok(&format!("glyphmill completions {shell}"));
        assert!(script.contains("absent"), "{shell}");
        assert!(!script.contains("supervise") && !script.contains("testset"), "{shell}");
    }
}

/// `cargo install --git` looks through every folder that is not hidden, and wants one package.
#[test]
fn the_repository_shows_one_package() {
    let find = "find * -name target -prune -o -name Cargo.toml -print";
    assert_eq!(Sandbox::new().ok(&format!("cd '{}'; {find}", super::ROOT)), "Cargo.toml\n");
}

#[test]
fn notes_go_to_standard_error_and_leave_the_status_alone() {
    let ran = Sandbox::new().run("printf '1\n1 1\na\n2\nb\nc\n' | glyphmill solve");
    let note = "note: <stdin>: 2 words do not occur, first in case 1 at line 5\n";
    assert_eq!((ran.status, ran.out.as_str(), ran.err.as_str()), (0, "0 0\n0 0\n", note));
}

#[test]
fn validate_speaks_each_protocol() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.in", "1 1\r\nf\r\n0 0\r\n");
    for (flag, valid, invalid) in
        [("", 0, 1), ("--protocol kattis", 42, 43), ("--protocol testlib", 0, 3)]
    {
        sandbox.expect(
            &format!("glyphmill validate {flag} < data/glyphs.in"),
            valid,
            "valid glyphs input",
        );
        sandbox.expect(
            &format!("glyphmill validate {flag} bad.in data/words.in"),
            invalid,
            "1 | 1 1\\r",
        );
    }
}

#[test]
fn show_marks_holes_but_not_leaks() {
    let sandbox = Sandbox::new();
    sandbox.write("a.in", "1 1\nf\n3 2\nee\naa\ne6\n0 0\n");
    let legend = "A, 1 hole, rows 1-3, columns 1-3\nW, 0 holes, rows 1-3, columns 5-7\n";
    assert_eq!(
        sandbox.ok("glyphmill show a.in --case 2"),
        format!("Case 2: 3 x 8 image, 2 glyphs\nAAA.WWW.\nAoA.W.W.\nAAA..WW.\n{legend}")
    );
    sandbox.expect("glyphmill show a.in --case 3", 2, "there is no case 3: a.in has 2 cases");
    sandbox.expect("glyphmill show a.in -o a.gif", 2, "must end in .png or .svg");
}

#[test]
fn show_draws_every_shape_of_case_in_every_format() {
    let sandbox = Sandbox::new();
    for profile in [
        "words-max --rows 1 --cols 5000",
        "words-max --rows 300 --cols 300",
        "words-edge",
        "glyphs-dense --rows 4000 --cols 1",
        "glyphs-dense --rows 1 --cols 900",
        "glyphs-edge",
    ] {
        sandbox.ok(&format!("glyphmill gen {profile} --seed 1 --cases 2 -o a.in; glyphmill show a.in -o a.png; glyphmill show a.in -o a.svg"));
        assert!(
            sandbox.ok("NO_COLOR= CLICOLOR_FORCE=1 glyphmill show a.in").contains("\x1b[48;2;")
                || profile.contains("--rows 1 ")
        );
        assert!(sandbox.read("a.svg").ends_with("</svg>\n"));
        let mut reader =
            png::Decoder::new(std::io::Cursor::new(std::fs::read(sandbox.path("a.png")).unwrap()))
                .read_info()
                .unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut pixels).unwrap();
        assert!(
            pixels.chunks(3).any(|rgb| rgb == [0x1f, 0x77, 0xd4]),
            "{profile} has no first colour"
        );
    }
}

#[test]
fn every_command_has_help_with_an_example_and_a_place_in_the_manual() {
    let sandbox = Sandbox::new();
    let (manual, completions) =
        (sandbox.ok("glyphmill man"), sandbox.ok("glyphmill completions bash"));
    let overview = sandbox.ok("glyphmill --help");
    for command in [
        "solve",
        "gen",
        "validate",
        "check",
        "sweep",
        "stress",
        "shrink",
        "report",
        "show",
        "bench",
        "completions",
        "man",
    ] {
        let help = sandbox.ok(&format!("glyphmill {command} --help"));
        assert!(help.contains("Example:\n  "));
        assert!(overview.contains(help.lines().next().unwrap()), "{help}");
        assert!(
            manual.contains(&format!(".SH \"GLYPHMILL {}\"", command.to_uppercase()))
                && completions.contains(command)
        );
    }
}
