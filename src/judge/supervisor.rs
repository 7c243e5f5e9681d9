//! A small process that runs programs on behalf of the command, one at a time.
//!
//! It is a process of its own for two reasons. A child's peak memory starts from its parent's, so
//! the parent must be small. And when the command dies, however suddenly, the supervisor sees its
//! input close, kills what is still running and removes its scratch folder.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};
use serde::{Deserialize, Serialize};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM, SIGXCPU, SIGXFSZ};
use signal_hook::low_level::{pipe, signal_name};
use wait4::Wait4;

use super::{Failure, Limits, Verdict, family};
use crate::text::visible;

pub(super) const OUTPUT_FILE: &str = "output";
const ERRORS_FILE: &str = "errors";
const TICK: Timespec = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };

#[derive(Serialize, Deserialize)]
pub(super) struct Request {
    pub words: Vec<OsString>,
    pub input: OsString,
    pub keeps_output: bool,
    pub limits: Limits,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Run {
    pub cpu: Duration,
    pub wall: Duration,
    pub peak_bytes: u64,
    pub failure: Option<Failure>,
}

/// Sends the path of its scratch folder, and then answers each line of JSON with another.
pub(crate) fn serve() -> Result<()> {
    family::adopt_orphans();
    let (exits, on_exit) = UnixStream::pair()?;
    let (stops, on_stop) = UnixStream::pair()?;
    pipe::register(SIGCHLD, on_exit)?;
    for signal in [SIGTERM, SIGINT, SIGHUP] {
        pipe::register(signal, on_stop.try_clone()?)?;
    }
    let folder = match tempfile::Builder::new().prefix("glyphmill-").tempdir() {
        Ok(folder) => folder,
        Err(cause) => {
            return reply::<()>(Err(
                anyhow::Error::new(cause).context("cannot make a scratch folder")
            ));
        }
    };
    reply(Ok(folder.path().as_os_str()))?;
    let supervisor = Supervisor { folder: folder.path(), exits, stops };
    loop {
        let mut line = String::new();
        while !supervisor.is_called(None)? {}
        if io::stdin().read_line(&mut line)? == 0 {
            return Ok(());
        }
        let run = supervisor.run(&serde_json::from_str(&line)?);
        family::kill_all();
        reply(run)?;
    }
}

fn reply<T: Serialize>(result: Result<T>) -> Result<()> {
    let line = serde_json::to_string(&result.map_err(|fault| format!("{fault:#}")))?;
    Ok(writeln!(io::stdout(), "{line}")?)
}

struct Supervisor<'a> {
    folder: &'a Path,
    /// These become readable on SIGCHLD, and on a signal to stop.
    exits: UnixStream,
    stops: UnixStream,
}

impl Supervisor<'_> {
    /// Waits for a child to end, for the timeout, or for the command to write or go; true for that.
    fn is_called(&self, timeout: Option<&Timespec>) -> Result<bool> {
        let stdin = io::stdin();
        let mut sources = [
            PollFd::new(&stdin, PollFlags::IN),
            PollFd::new(&self.exits, PollFlags::IN),
            PollFd::new(&self.stops, PollFlags::IN),
        ];
        rustix::io::retry_on_intr(|| poll(&mut sources, timeout))?;
        let [is_called, has_exit, must_stop] = sources.map(|source| !source.revents().is_empty());
        if must_stop {
            bail!("the supervisor was told to stop");
        }
        if has_exit {
            let _signals = (&self.exits).read(&mut [0; 64])?;
        }
        Ok(is_called)
    }

    fn run(&self, request: &Request) -> Result<Run> {
        let fresh = |name: &str| {
            // Emptying the old file instead would make some file systems write it to disk.
            let _ = fs::remove_file(self.folder.join(name));
            File::create_new(self.folder.join(name)).context("cannot make a scratch file")
        };
        let input = File::open(&request.input)
            .with_context(|| format!("cannot read {}", request.input.display()))?;
        let output =
            if request.keeps_output { fresh(OUTPUT_FILE)? } else { File::create("/dev/null")? };
        let (program, arguments) = request.words.split_first().context("the command is empty")?;
        let mut command = Command::new(program);
        command
            .args(arguments)
            .stdin(input)
            .stdout(output.try_clone()?)
            .stderr(fresh(ERRORS_FILE)?)
            .process_group(0);
        request.limits.impose(&mut command);

        let started = Instant::now();
        let child = command.spawn().with_context(|| format!("cannot run {}", program.display()))?;
        let watched = self.watch(&child, started, request.limits);
        let wall = started.elapsed();
        // Before reaping, while the group's number cannot have been reused.
        let _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
        let (ended, (cpu, peak_bytes)) = (child.wait4()?, watched?);
        let (cpu, peak_bytes) =
            (cpu.max(ended.rusage.utime + ended.rusage.stime), peak_bytes.max(ended.rusage.maxrss));
        let mut run = Run { cpu, wall, peak_bytes, failure: None };
        run.failure = self.failure(&run, ended.status, output.metadata()?.len(), request.limits);
        Ok(run)
    }

    /// Returns when the child has ended or passed a limit, with the most its family was seen to use.
    fn watch(&self, child: &Child, started: Instant, limits: Limits) -> Result<(Duration, u64)> {
        let (mut cpu, mut memory) = (Duration::ZERO, 0);
        while cpu <= limits.cpu && memory <= limits.memory && started.elapsed() <= limits.wall {
            if self.is_called(Some(&TICK))? {
                bail!("the command has gone");
            }
            let without_reaping =
                WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
            if waitid(WaitId::Pid(Pid::from_child(child)), without_reaping)?.is_some() {
                break;
            }
            let now = family::usage();
            (cpu, memory) = (cpu.max(now.0), memory.max(now.1));
        }
        Ok((cpu, memory))
    }

    fn failure(
        &self,
        run: &Run,
        status: ExitStatus,
        output: u64,
        limits: Limits,
    ) -> Option<Failure> {
        let (seconds, bytes) = (|time: Duration| time.as_secs_f64(), indicatif::HumanBytes);
        let (verdict, reason) = match status.signal() {
            signal if signal == Some(SIGXFSZ) || output > limits.output => {
                (Verdict::OutputLimit, format!("wrote over {}", bytes(limits.output)))
            }
            // A program that has crashed by itself has crashed, whatever it used on the way.
            Some(signal) if signal != Signal::KILL.as_raw() && signal != SIGXCPU => {
                return Some(self.crash(status));
            }
            _ if run.peak_bytes > limits.memory => {
                (Verdict::MemoryLimit, format!("used over {}", bytes(limits.memory)))
            }
            signal if signal == Some(SIGXCPU) || run.cpu > limits.cpu => {
                (Verdict::TimeLimit, format!("used over {} s of CPU time", seconds(limits.cpu)))
            }
            _ if run.wall > limits.wall => {
                (Verdict::TimeLimit, format!("still running after {} s", seconds(limits.wall)))
            }
            _ => return (!status.success()).then(|| self.crash(status)),
        };
        Some(Failure { verdict, reason })
    }

    fn crash(&self, status: ExitStatus) -> Failure {
        let mut reason = match (status.code(), status.signal().and_then(signal_name)) {
            (Some(code), _) => format!("exit status {code}"),
            (_, Some(name)) => format!("killed by {name}"),
            _ => status.to_string(),
        };
        if let Ok(last @ [_, ..]) =
            tail(&self.folder.join(ERRORS_FILE)).as_deref().map(<[u8]>::trim_ascii)
        {
            reason += &format!("; stderr ends: {}", visible(last));
        }
        Failure { verdict: Verdict::RuntimeError, reason }
    }
}

fn tail(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    let mut bytes = vec![0; size.min(200) as usize];
    std::os::unix::fs::FileExt::read_exact_at(&file, &mut bytes, size.saturating_sub(200))?;
    Ok(bytes)
}
