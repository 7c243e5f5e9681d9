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
