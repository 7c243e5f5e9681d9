//! A small process that runs programs on behalf of the command, one at a time.
//!
//! It is a process of its own for two reasons. A child's peak memory starts from its parent's, so
//! the parent must be small. And when the command dies, however suddenly, the supervisor sees its
//! input close, kills what is still running and removes its scratch folder.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use indicatif::HumanBytes;
use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::{Pid, Resource, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};
use serde::{Deserialize, Serialize};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGKILL, SIGTERM, SIGXCPU, SIGXFSZ};
use signal_hook::low_level::{pipe, signal_name};
use wait4::Wait4;

use super::capture::Capture;
use super::limits::{Limits, ceiling};
use super::tree::{self, Usage};
use crate::judge::{Failure, Verdict};

pub(super) const OUTPUT_FILE: &str = "output";
pub(super) const ERRORS_FILE: &str = "errors";
/// The time between two looks at a program's usage.
const TICK: Duration = Duration::from_millis(20);
/// The pause after a small read. Otherwise a program would pay for waking us with each line.
const NAP: Duration = Duration::from_millis(2);
const BUFFER: usize = 64 << 10;
/// Past this, only the end of standard error is kept.
const MOST_ERRORS: u64 = 256 << 20;

#[derive(Serialize, Deserialize)]
pub(super) struct Request {
    pub words: Vec<OsString>,
    pub input: OsString,
    pub pipes_input: bool,
    pub keeps_output: bool,
    pub limits: Limits,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Run {
    pub cpu: Duration,
    pub wall: Duration,
    /// The part of `wall` in which the program neither ran nor waited for a core, to within a tick.
    pub idle: Duration,
    pub peak_bytes: u64,
    pub failure: Option<Failure>,
    /// What is amiss with the test, and not with the program.
    pub notes: Vec<String>,
    /// What to show under the reason if the output turns out wrong: standard error, and hints.
    pub(in crate::judge) details: Vec<String>,
}

impl Run {
    /// The time that the program answers for, however busy the machine was.
    pub fn cost(&self) -> Duration {
        self.cpu + self.idle
    }
}

/// Sends the path of its scratch folder, and then answers each line of JSON with another.
pub(crate) fn serve() -> Result<()> {
    tree::adopt_orphans();
    let (exits, on_exit) = UnixStream::pair()?;
    let (stops, on_stop) = UnixStream::pair()?;
    pipe::register(SIGCHLD, on_exit)?;
    for signal in [SIGTERM, SIGINT, SIGHUP] {
        pipe::register(signal, on_stop.try_clone()?)?;
    }
    // A file size limit then shows as a failed write.
    signal_hook::flag::register(SIGXFSZ, std::sync::Arc::default())?;
    let folder = tempfile::Builder::new().prefix("glyphmill-").tempdir();
    let folder = match folder.context("cannot make a scratch folder") {
        Ok(folder) => folder,
        Err(fault) => return reply::<()>(Err(fault)),
    };
    reply(Ok(folder.path().as_os_str()))?;
    let mut supervisor =
        Supervisor { folder: folder.path(), exits, stops, buffer: vec![0; BUFFER] };
    loop {
        let mut line = String::new();
        while !supervisor.is_called(None, &[])? {}
        if io::stdin().read_line(&mut line)? == 0 {
            return Ok(());
        }
        let run = supervisor.run(&serde_json::from_str(&line)?);
        tree::kill_all();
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
    buffer: Vec<u8>,
}

/// A program's standard output and standard error.
type Streams = [Capture; 2];

impl Supervisor<'_> {
    /// Waits for a child to end or print, for the timeout, or for the command to write or go; true
    /// for the last.
    fn is_called(&self, timeout: Option<Duration>, streams: &[Capture]) -> Result<bool> {
        let (stdin, timeout) = (io::stdin(), timeout.map(TryInto::try_into).transpose()?);
        let mut sources = vec![
            PollFd::new(&stdin, PollFlags::IN),
            PollFd::new(&self.exits, PollFlags::IN),
            PollFd::new(&self.stops, PollFlags::IN),
        ];
        let pipes = streams.iter().filter_map(|stream| stream.pipe.as_ref());
        sources.extend(pipes.map(|pipe| PollFd::new(pipe, PollFlags::IN)));
        rustix::io::retry_on_intr(|| poll(&mut sources, timeout.as_ref()))?;
        let [is_called, has_exit, must_stop] =
            [0, 1, 2].map(|at| !sources[at].revents().is_empty());
        ensure!(!must_stop, "the supervisor was told to stop");
        if has_exit {
            let _signals = (&self.exits).read(&mut [0; 64])?;
        }
        Ok(is_called)
    }

    fn run(&mut self, request: &Request) -> Result<Run> {
        let mut input = File::open(&request.input)
            .with_context(|| format!("cannot read {}", request.input.display()))?;
        let (limits, input_bytes) = (request.limits, input.metadata()?.len());
        let room = limits.output(input_bytes);
        let (output, stdout) = Capture::new(self.folder.join(OUTPUT_FILE), room)?;
        let (errors, stderr) = Capture::new(self.folder.join(ERRORS_FILE), MOST_ERRORS)?;
        let (program, arguments) = request.words.split_first().context("the command is empty")?;
        let mut command = Command::new(program);
        command.args(arguments).stderr(stderr).process_group(0);
        command.stdin(if request.pipes_input { Stdio::piped() } else { input.try_clone()?.into() });
        command.stdout(request.keeps_output.then_some(stdout).map_or(Stdio::null(), Stdio::from));
        limits.impose(&mut command);

        let started = Instant::now();
        let mut child =
            command.spawn().with_context(|| format!("cannot run {}", program.display()))?;
        drop(command);
        if let Some(mut pipe) = child.stdin.take() {
            let mut input = input.try_clone()?;
            // A program may stop reading; its output shows whether it was right to.
            std::thread::Builder::new().spawn(move || io::copy(&mut input, &mut pipe))?;
        }
        let mut streams = [output, errors];
        let usage = self.watch(&child, &mut streams, limits, room);
        let wall = started.elapsed();
        // Before reaping, while the group's number cannot have been reused.
        let _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
        let (ended, usage) = (child.wait4()?, usage?);
        tree::kill_all();
        streams.iter_mut().try_for_each(|stream| stream.finish(&mut self.buffer))?;

        let [output, errors] = &streams;
        let mut run = Run {
            cpu: usage.cpu.max(ended.rusage.utime + ended.rusage.stime),
            wall,
            idle: usage.idle,
            peak_bytes: usage.peak_bytes.max(ended.rusage.maxrss),
            details: errors.excerpt().iter().map(|line| format!("| {line}")).collect(),
            ..Run::default()
        };
        run.failure = failure(&run, ended.status, &streams, limits, room)?;
        let is_mute = request.keeps_output && output.bytes == 0 && ended.status.success();
        if input_bytes > 0 && input.stream_position()? == 0 {
            run.details.push("hint: it did not read standard input, unless by mapping it; does it open a file such as input.txt?".into());
        } else if is_mute {
            run.details.push("hint: it printed nothing; does it write to a file such as output.txt, or fail to flush?".into());
        }
        Ok(run)
    }

    /// Returns when the child has ended or passed a limit.
    fn watch(
        &mut self,
        child: &Child,
        streams: &mut Streams,
        limits: Limits,
        room: u64,
    ) -> Result<Usage> {
        // It starts with a nap, so that a short run need not wake us before it ends.
        let (mut usage, mut was_small) = (Usage::new(), true);
        while usage.cpu <= limits.cpu
            && usage.cpu + usage.idle <= limits.wall
            && usage.peak_bytes <= limits.memory()
            && streams[0].bytes <= room
        {
            let (timeout, awaited) = if was_small { (NAP, &[][..]) } else { (TICK, &streams[..]) };
            ensure!(!self.is_called(Some(timeout), awaited)?, "the command has gone");
            let without_reaping =
                WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
            if waitid(WaitId::Pid(Pid::from_child(child)), without_reaping)?.is_some() {
                break;
            }
            let read = streams[0].read(&mut self.buffer)? + streams[1].read(&mut self.buffer)?;
            was_small = (1..BUFFER / 2).contains(&read);
            if usage.sampled.elapsed() >= TICK {
                usage.sample(limits.memory());
            }
        }
        Ok(usage)
    }
}

/// The verdict on a run apart from its answers, or an error if the fault is not the program's.
fn failure(
    run: &Run,
    status: ExitStatus,
    [output, errors]: &Streams,
    limits: Limits,
    room: u64,
) -> Result<Option<Failure>> {
    let seconds = |time: Duration| (time.as_secs_f64() * 1000.0).round() / 1000.0;
    let is_stopped = matches!(status.signal(), None | Some(SIGKILL | SIGXCPU));
    let (verdict, reason) = if output.bytes > room {
        (Verdict::OutputLimit, format!("wrote over {} to standard output", HumanBytes(room)))
    } else if !is_stopped {
        // A program that has crashed by itself has crashed, whatever it used on the way.
        (Verdict::RuntimeError, crash(run, status, errors)?)
    } else if run.peak_bytes > limits.memory() {
        (Verdict::MemoryLimit, format!("used over {}", HumanBytes(limits.memory())))
    } else if run.cpu > limits.cpu {
        (Verdict::TimeLimit, format!("used over {} s of CPU time", seconds(limits.cpu)))
    } else if run.cost() > limits.wall {
        (Verdict::TimeLimit, format!("still running after {} s", seconds(limits.wall)))
    } else if !status.success() {
        (Verdict::RuntimeError, crash(run, status, errors)?)
    } else {
        return Ok(None);
    };
    Ok(Some(Failure::new(verdict, reason)))
}

fn crash(run: &Run, status: ExitStatus, errors: &Capture) -> Result<String> {
    // A shell passes on a child's signal as 128 plus its number.
    let signal = status.signal().or(status.code().map(|code| code - 128));
    let said = |text: &str| errors.excerpt().iter().any(|line| line.contains(text));
    if ceiling(Resource::Fsize).is_some() && (signal == Some(SIGXFSZ) || said("File too large")) {
        bail!("the program was stopped by your `ulimit -f`");
    }
    // The system counts that time in ticks, which can run well ahead on a busy machine.
    let is_near = |most| (2 * run.cpu).as_secs() >= most;
    if matches!(signal, Some(SIGKILL | SIGXCPU)) && ceiling(Resource::Cpu).is_some_and(is_near) {
        bail!("the program was stopped by your `ulimit -t`, which is below the time limit");
    }
    ensure!(!said("No space left on device"), "the program was stopped by a full disk");
    let how = match (status.code(), status.signal().and_then(signal_name)) {
        (Some(code), _) => format!("exit status {code}"),
        (_, Some(name)) => format!("killed by {name}"),
        _ => status.to_string(),
    };
    Ok(errors.cause().map_or(how.clone(), |cause| format!("{how}: {cause}")))
}
