//! The command's handle on a supervisor: runs a program on an input and reaches a verdict.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, ensure};
use serde::de::DeserializeOwned;

use super::Limits;
use super::check::{Text, check};
use super::supervisor::{OUTPUT_FILE, Request, Run};
use crate::parallel::Pool;
use crate::{Input, Solver};

/// A command, split into words as a shell would. No shell runs.
#[derive(Clone)]
pub(crate) struct Program {
    pub name: String,
    words: Vec<OsString>,
}

impl Program {
    /// This very command, with these arguments.
    pub fn own(name: &str, arguments: impl IntoIterator<Item = String>) -> Result<Self> {
        let words =
            std::iter::once(own_path()?.into()).chain(arguments.into_iter().map(OsString::from));
        Ok(Self { name: name.into(), words: words.collect() })
    }
}

impl FromStr for Program {
    type Err = anyhow::Error;

    fn from_str(command: &str) -> Result<Self> {
        let words = shell_words::split(command)?;
        ensure!(!words.is_empty(), "the command is empty");
        Ok(Self { name: command.into(), words: words.into_iter().map(OsString::from).collect() })
    }
}

fn own_path() -> Result<PathBuf> {
    std::env::current_exe().context("cannot find this command's own file")
}

pub(crate) struct Runner {
    supervisor: Child,
    replies: BufReader<ChildStdout>,
    folder: PathBuf,
}

impl Runner {
    pub fn start() -> Result<Self> {
        // In a group of its own, it outlives a Ctrl-C for long enough to clean up.
        let mut command = Command::new(own_path()?);
        command
            .arg("supervise")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .process_group(0);
        let mut supervisor = command.spawn().context("cannot start a supervisor")?;
        let replies =
            BufReader::new(supervisor.stdout.take().context("the supervisor has no output")?);
        let mut runner = Self { supervisor, replies, folder: PathBuf::new() };
        runner.folder = runner.receive::<OsString>()?.into();
        Ok(runner)
    }

    /// A path in a folder that goes away with the runner, or with the command.
    pub fn scratch(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// Writes a new scratch file.
    pub fn stage(&self, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        let path = self.scratch(name);
        let _ = std::fs::remove_file(&path);
        std::fs::write(&path, bytes).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(path)
    }

    /// Runs the program and discards its output.
    pub fn time(&mut self, program: &Program, input: &Path, limits: Limits) -> Result<Run> {
        self.run(program, input, limits, false)
    }

    /// Runs the program and checks its output against `answer`, or against the input's solution.
    pub fn judge(
        &mut self,
        solver: &Solver,
        program: &Program,
        input: &Path,
        answer: Option<&Path>,
        limits: Limits,
    ) -> Result<Run> {
        let mut run = self.run(program, input, limits, true)?;
        if run.failure.is_none() {
            let (mut output, mut answer) =
                (Input::open(self.scratch(OUTPUT_FILE))?, answer.map(Input::open).transpose()?);
            let answer = answer.as_mut().map(Text::decoded).transpose()?;
            run.failure = check(solver, || Input::open(input), Text::raw(&mut output)?, answer)?;
        }
        Ok(run)
    }

    fn run(
        &mut self,
        program: &Program,
        input: &Path,
        limits: Limits,
        keeps_output: bool,
    ) -> Result<Run> {
        let request =
            Request { words: program.words.clone(), input: input.into(), keeps_output, limits };
        let requests = self.supervisor.stdin.as_mut().context("the supervisor has no input")?;
        requests
            .write_all((serde_json::to_string(&request)? + "\n").as_bytes())
            .context("the supervisor has died")?;
        self.receive()
    }

    fn receive<T: DeserializeOwned>(&mut self) -> Result<T> {
        let mut line = String::new();
        ensure!(self.replies.read_line(&mut line)? > 0, "the supervisor has died");
        serde_json::from_str::<Result<T, String>>(&line)?.map_err(|fault| anyhow!(fault))
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        // Waiting closes the supervisor's input first, which tells it to end.
        let _ = self.supervisor.wait();
    }
}

/// As many runners as are in use at once, each started when it is first needed.
#[derive(Default)]
pub(crate) struct Runners(Pool<Option<Runner>>);

impl Runners {
    pub fn with<R>(&self, work: impl FnOnce(&mut Runner) -> Result<R>) -> Result<R> {
        self.0.with(|slot| match slot {
            Some(runner) => work(runner),
            None => work(slot.insert(Runner::start()?)),
        })
    }
}
