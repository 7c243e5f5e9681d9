//! The command, run as users run it: through a shell, in an empty folder.

mod bench;
mod check;
mod docs;
mod faults;
mod generate;
mod process;
mod report;
mod solve;
mod sources;
mod stress;
mod sweep;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// `examples/faulty.rs`, built here because `cargo test` does not always build examples.
static FAULTY: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let source = Path::new(ROOT).join("examples/faulty.rs");
    assert!(
        Command::new("rustc")
            .args(["-O", "--edition", "2024"])
            .arg(source)
            .current_dir(&folder)
            .status()
            .unwrap()
            .success()
    );
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join("faulty");
    std::fs::rename(folder.path().join("faulty"), &program).unwrap();
    program
});

/// A folder with `data` in it, and a `tmp` of its own for scratch files.
struct Sandbox(tempfile::TempDir);

#[derive(Debug)]
struct Ran {
    status: i32,
    out: String,
    err: String,
}

impl Sandbox {
    fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        sandbox.ok(&format!("mkdir tmp && cp -R '{ROOT}/data' data"));
        sandbox
    }

    fn with_faulty() -> Self {
        let sandbox = Self::new();
        std::os::unix::fs::symlink(&*FAULTY, sandbox.path("faulty")).unwrap();
        sandbox
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    fn shell(&self, script: &str) -> Command {
        let binaries = Path::new(env!("CARGO_BIN_EXE_glyphmill")).parent().unwrap();
        let mut command = Command::new("bash");
        command
            .args(["-c", script])
            .current_dir(&self.0)
            .stdin(Stdio::null())
            .env("TMPDIR", self.path("tmp"));
        command.env("PATH", format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap()));
        command.env("XDG_CACHE_HOME", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
        command.env("NO_COLOR", "1").env_remove("CLICOLOR_FORCE").env_remove("RUST_BACKTRACE");
        command
    }

    fn run(&self, script: &str) -> Ran {
        let output = self.shell(script).output().unwrap();
        let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
        Ran {
            status: output.status.code().unwrap_or(-1),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }

    /// The output of a script in which every step must succeed.
    #[track_caller]
    fn ok(&self, script: &str) -> String {
        let ran = self.run(&format!("set -eo pipefail; {script}"));
        assert_eq!(ran.status, 0, "{script}\n{ran:#?}");
        ran.out
    }

    #[track_caller]
    fn expect(&self, script: &str, status: i32, message: &str) -> Ran {
        let ran = self.run(script);
        assert!(
            ran.status == status && (ran.out.contains(message) || ran.err.contains(message)),
            "{script}\n{ran:#?}"
        );
        ran
    }
}

/// One field of each result in a record.
fn column(report: &serde_json::Value, key: &str) -> Vec<String> {
    report["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| entry[key].as_str().unwrap().into())
        .collect()
}

/// Waits for something that another process brings about.
#[track_caller]
fn eventually(mut holds: impl FnMut() -> bool) {
    let held = (0..3000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        holds()
    });
    assert!(held, "it never happened");
}
