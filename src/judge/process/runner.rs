//! The command's handle on a supervisor.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, anyhow, ensure};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use serde::de::DeserializeOwned;

use super::program::own_path;
use super::supervisor::{ERRORS_FILE, OUTPUT_FILE, Request};
use super::{Limits, Program, Run};
use crate::Input;
use crate::judge::interrupt;

/// How soon a wait for the supervisor notices an interruption.
const POLL_TIME: Timespec = Timespec { tv_sec: 0, tv_nsec: 50_000_000 };

pub(crate) struct Runner {
    supervisor: Child,
    replies: BufReader<ChildStdout>,
    folder: PathBuf,
    /// The input of which the scratch folder has a plain copy.
    unpacked: Option<PathBuf>,
}

impl Runner {
    pub fn start() -> Result<Self> {
        // In a group of its own, it outlives a Ctrl-C for long enough to clean up.
        let mut command = Command::new(own_path()?);
        command.arg("supervise").process_group(0);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut supervisor = command.spawn().context("cannot start a supervisor")?;
        let replies =
            BufReader::new(supervisor.stdout.take().context("the supervisor has no output")?);
        let mut runner = Self { supervisor, replies, folder: PathBuf::new(), unpacked: None };
        runner.folder = runner.receive::<OsString>()?.into();
        Ok(runner)
    }

    /// A path in a folder that goes away with the runner, or with the command.
    pub fn scratch(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// Has `write` fill a new scratch file.
    pub fn stage(&self, name: &str, write: impl FnOnce(File) -> Result<()>) -> Result<PathBuf> {
        let path = self.scratch(name);
        // Emptying the old file instead would make some file systems write it to disk.
        let _ = fs::remove_file(&path);
        let written = File::create_new(&path).map_err(Into::into).and_then(write);
        written.with_context(|| format!("cannot write the scratch file {}", path.display()))?;
        Ok(path)
    }

    /// Runs the program and discards its output.
    pub fn time(&mut self, program: &Program, input: &Path, limits: Limits) -> Result<Run> {
        self.run(program, input, limits, false)
    }

    pub fn output(&self) -> Result<Input<'static>> {
        let path = self.scratch(OUTPUT_FILE);
        Ok(if path.exists() { Input::open(path)? } else { Input::bytes(b"") })
    }

    /// The last run's standard error, if it wrote any.
    pub fn errors(&self) -> Option<File> {
        File::open(self.scratch(ERRORS_FILE)).ok()
    }

    /// If it `keeps_output`, it leaves what was printed for [`Self::output`] and [`Self::errors`].
    pub fn run(
        &mut self,
        program: &Program,
        input: &Path,
        limits: Limits,
        keeps_output: bool,
    ) -> Result<Run> {
        interrupt::check()?;
        if let Some(failure) = &program.build_failure {
            return Ok(Run { failure: Some(failure.clone()), ..Run::default() });
        }
        let request = Request {
            words: program.command(limits),
            input: self.plain(input)?.into(),
            pipes_input: program.pipes_input,
            keeps_output,
            limits,
        };
        let requests = self.supervisor.stdin.as_mut().context("the supervisor has no input")?;
        let line = serde_json::to_string(&request)? + "\n";
        requests.write_all(line.as_bytes()).context("the supervisor has died")?;
        let mut run: Run = self.receive()?;
        run.details.extend(program.hint());
        if let Some(failure) = &mut run.failure {
            failure.details = std::mem::take(&mut run.details);
        }
        Ok(run)
    }

    /// The input as a program can read it: unpacked, and without a byte-order mark.
    fn plain(&mut self, path: &Path) -> Result<PathBuf> {
        const COPY: &str = "unpacked";
        if path.starts_with(&self.folder) {
            return Ok(path.into());
        }
        if self.unpacked.as_deref() != Some(path) {
            let mut input = Input::open(path)?;
            if input.size().is_some() {
                return Ok(path.into());
            }
            self.unpacked = None;
            self.stage(COPY, |mut file| Ok(io::copy(&mut input.text(true)?, &mut file).map(drop)?))
                .with_context(|| format!("cannot unpack {}", path.display()))?;
            self.unpacked = Some(path.into());
        }
        Ok(self.scratch(COPY))
    }

    fn receive<T: DeserializeOwned>(&mut self) -> Result<T> {
        let mut reply = [PollFd::new(self.replies.get_ref(), PollFlags::IN)];
        while !matches!(poll(&mut reply, Some(&POLL_TIME)), Ok(1..)) {
            // Closing its input tells the supervisor to kill the program.
            interrupt::check().inspect_err(|_| drop(self.supervisor.stdin.take()))?;
        }
        let mut line = String::new();
        self.replies.read_line(&mut line)?;
        // A signal to everyone may have ended the program too, which is then no verdict on it.
        interrupt::check()?;
        ensure!(!line.is_empty(), "the supervisor has died");
        serde_json::from_str::<Result<T, String>>(&line)?.map_err(|fault| anyhow!(fault))
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        // Waiting closes the supervisor's input first, which tells it to end.
        let _ = self.supervisor.wait();
    }
}
