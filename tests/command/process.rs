//! How programs are run and limited.

use std::process::Stdio;

use super::{Sandbox, column, eventually};

#[test]
fn sweep_tells_the_verdicts_apart() {
    let sandbox = Sandbox::new();
    let programs = [
        ("cat data/words.ans", "AC"),
        ("cat data/glyphs.ans", "WA"),
        ("sed G data/words.ans", "PE"),
        ("sh -c \"cat data/words.ans; exit 3\"", "RE"),
        ("bash -c \"kill -SEGV \\$\\$\"", "RE"),
        ("sh -c \"while :; do :; done\"", "TLE"),
        ("sleep 60", "TLE"),
        ("yes", "OLE"),
        ("tail /dev/zero", "MLE"),
    ];
    let flags = String::from_iter(programs.map(|(program, _)| format!(" --run '{program}'")));
    sandbox.expect(&format!("glyphmill sweep data/words.in --time-limit 1s --memory-limit 40MB --output-limit 1MB --json r.json --junit r.xml{flags}"), 1, "killed by SIGSEGV");
    let report = sandbox.json("r.json");
    assert_eq!(column(&report, "verdict"), programs.map(|(_, verdict)| verdict));
    assert!(report["results"][0]["peak_bytes"].as_u64().unwrap() < 8_000_000);
    assert_eq!(sandbox.read("r.xml").matches("<failure ").count(), programs.len() - 1);
    sandbox.expect(
        "glyphmill sweep data/words.in --memory-limit 512MiB --run 'sh -c \"ulimit -s\"'",
        1,
        "got `491520`",
    );
}

#[test]
#[cfg(target_os = "linux")]
fn no_descendant_outlives_its_test_or_the_command() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "spawner",
        "setsid sleep 600 & echo $! > pids; sleep 600 & echo $! $$ >> pids; touch ready; $1",
    );
    let is_any_alive = || {
        sandbox
            .read("pids")
            .split_whitespace()
            .any(|pid| std::path::Path::new("/proc").join(pid).exists())
    };
    sandbox.expect("glyphmill sweep data/words.in --run 'sh spawner true'; rm ready", 0, "WA");
    assert!(!is_any_alive());

    let mut command = sandbox
        .shell("exec glyphmill sweep data/words.in --time-limit 10m --run 'sh spawner wait'")
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    eventually(|| sandbox.path("ready").exists());
    assert!(is_any_alive());
    command.kill().unwrap();
    command.wait().unwrap();
    eventually(|| !is_any_alive() && sandbox.ok("ls tmp").is_empty());
}

const SWEEP: &str = "glyphmill sweep data/words.in";

/// A C program that runs `body` and then prints the right answer.
fn with_c_program(body: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let headers = ["pthread", "stdio", "stdlib", "string", "sys/wait", "time", "unistd"];
    let includes = String::from_iter(headers.map(|name| format!("#include <{name}.h>\n")));
    let end = r#"return execlp("cat", "cat", "data/words.ans", NULL);"#;
    sandbox.write(
        "a.c",
        format!("{includes}void *idle(void *it) {{ return it; }}\nint main() {{ {body} {end} }}\n"),
    );
    sandbox.ok("cc -pthread a.c");
    sandbox
}

#[test]
#[cfg(target_os = "linux")]
fn memory_that_children_share_counts_once() {
    let program = |child: &str| {
        with_c_program(&format!(
            "char *heap = memset(malloc(60 << 20), 1, 60 << 20);
             for (int i = 0; i < 3; i++) if (!fork()) {{ {child} usleep(500000); return *heap; }}
             while (wait(NULL) > 0);"
        ))
    };
    let sweep = format!("{SWEEP} --run ./a.out --memory-limit 120MB --time-limit 1m");
    program("").ok(&sweep);
    program("memset(heap, 2, 60 << 20); sleep(60);").expect(&sweep, 1, "MLE");
}

#[test]
#[cfg(target_os = "linux")]
fn waiting_for_a_core_is_not_charged() {
    // Thirty-two copies on one core take 3.2 s, where a program that waits is stopped after 1.6.
    let sandbox = with_c_program("while (clock() < CLOCKS_PER_SEC / 10);");
    let core = "$(awk '/Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)";
    sandbox.ok(&format!(
        "taskset -c {core} {SWEEP} {} -j 32 --time-limit 300ms",
        "--run ./a.out ".repeat(32)
    ));
}

#[test]
#[cfg(target_os = "linux")]
fn only_standard_output_is_limited() {
    // As .NET does at start.
    let sandbox = with_c_program(r#"if (ftruncate(fileno(tmpfile()), 1L << 32)) return 1;"#);
    sandbox.ok(&format!("{SWEEP} --run ./a.out --output-limit 1KB"));
    sandbox.ok(&format!(
        "{SWEEP} --run 'sh -c \"head -c 70MB /dev/zero >&2; cat data/words.ans\"' --time-limit 1m"
    ));
    sandbox.expect(&format!("{SWEEP} --run yes --output-limit 1KB"), 1, "to standard output");
}

#[test]
#[cfg(target_os = "linux")]
fn inherited_limits_are_not_held_against_a_program() {
    let sandbox = with_c_program(
        "pthread_t thread; for (int i = 0; i < 8; i++) if (pthread_create(&thread, NULL, idle, NULL)) return 1;",
    );
    sandbox.expect(
        &format!("ulimit -v 4000000; {SWEEP} --run ./a.out"),
        0,
        "inherit your `ulimit -v`",
    );
    sandbox.expect(
        &format!("ulimit -s 4096; {SWEEP} --run ./a.out"),
        0,
        "a stack of 4.00 MiB instead of 960.00 MiB",
    );
    sandbox.expect(
        &format!("{SWEEP} --stack-limit 8MiB --run 'sh -c \"ulimit -s\"'"),
        1,
        "got `8192`",
    );
    sandbox.ok("glyphmill gen words-max --seed 1 -o big.in --answers big.ans");
    sandbox.expect("ulimit -f 1; glyphmill sweep big.in", 2, "cannot write the scratch file");
    sandbox.expect(
        "ulimit -f 1; glyphmill stress words --run 'glyphmill solve' --time 10m",
        2,
        "File too large",
    );
    sandbox.expect(&format!("ulimit -f 1; {SWEEP} --run 'cp big.in copy'"), 2, "your `ulimit -f`");
    sandbox.expect(
        &format!("ulimit -t 1; {SWEEP} --run 'sh -c \"while :; do :; done\"'"),
        2,
        "your `ulimit -t`",
    );
    sandbox.expect(&format!("{SWEEP} --run 'cp big.in /dev/full'"), 2, "a full disk");
}

#[test]
fn a_test_is_fed_plain_and_blamed_for_its_own_faults() {
    let sandbox = Sandbox::with_faulty();
    let run = "--compute-answers --run './faulty words'";
    sandbox.ok(&format!("gzip < data/words.in > b.in.gz; glyphmill sweep b.in.gz {run}"));
    sandbox.ok(&format!(
        "(printf '\\357\\273\\277'; cat data/words.in) > c.in; glyphmill sweep c.in {run}"
    ));
    sandbox.expect(
        &format!("head -n 5 data/words.in > d.in; glyphmill sweep d.in {run}"),
        2,
        "d.in:6:1",
    );
    sandbox.write("e.in", "1\n\n1 1\na\n2\nb\na\n");
    sandbox.ok(&format!("glyphmill sweep e.in {run} --run 'glyphmill solve'"));
    sandbox.ok(&format!("{SWEEP} --run './faulty words extra-blank-line' --ignore-space"));
}

#[test]
fn a_failure_shows_its_cause() {
    let sandbox = Sandbox::new();
    let stress = "glyphmill stress words --shrink-time 1ms --out bug --run";
    sandbox.write("trace", "cat > /dev/null; (echo starting; echo 'Exception in thread \"main\"'; seq 100000) >&2; exit 1");
    let ran = sandbox.expect(
        &format!("{stress} 'sh trace'"),
        1,
        "RE: exit status 1: Exception in thread \"main\"\n",
    );
    assert!(
        ran.out.contains("  | starting\n")
            && ran.out.contains("  | 100000\n")
            && !ran.out.contains("hint")
    );
    assert_eq!(sandbox.read("bug/minimal.err").lines().count(), 100_002);
    sandbox.expect(&format!("{stress} 'cat - | sort'"), 1, "no shell runs");
    sandbox.expect(&format!("{stress} 'echo 1 2 3'"), 1, "such as input.txt");
    sandbox.expect(&format!("{stress} 'sh -c \"cat > output.txt\"'"), 1, "it printed nothing");
}
