//! The supervisor's descendants: what they use, and their end. Linux lists them; elsewhere only
//! the program's process group can be reached, and limits are checked once it has ended.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, WaitOptions, getpid, kill_process, wait};

/// A longer gap between two samples means that the supervisor itself was held up.
const LONGEST_GAP: Duration = Duration::from_millis(100);
/// Dividing up shared pages is slow, so well below the limit only one sample in this many does it.
const SAMPLES_PER_DIVISION: u32 = 16;

/// Makes orphans children of this process, so that leaving the process group hides nobody.
pub(super) fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_child_subreaper(Some(getpid()));
}

/// What all descendants together have been seen to use.
pub(super) struct Usage {
    pub cpu: Duration,
    /// The time in which no thread was running or ready to run.
    pub idle: Duration,
    pub peak_bytes: u64,
    pub sampled: Instant,
    samples: u32,
}

impl Usage {
    pub fn new() -> Self {
        let (cpu, idle) = Default::default();
        Self { cpu, idle, peak_bytes: 0, sampled: Instant::now(), samples: 0 }
    }

    pub fn sample(&mut self, memory_limit: u64) {
        let processes = descendants();
        let stats = Vec::from_iter(processes.iter().map(|&pid| Stat::read(&folder(pid))));
        let ticks: u64 = stats.iter().map(|stat| stat.ticks).sum();
        let cpu = Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
        self.cpu = self.cpu.max(cpu);

        let mut all_threads = processes.iter().flat_map(|&pid| threads(pid));
        if !all_threads.any(|thread| Stat::read(&thread).is_runnable) {
            self.idle += self.sampled.elapsed().min(LONGEST_GAP);
        }

        let resident = || stats.iter().map(|stat| stat.pages * rustix::param::page_size() as u64);
        let (largest, sum) = (resident().max().unwrap_or(0), resident().sum::<u64>());
        self.peak_bytes = self.peak_bytes.max(largest);
        if sum > self.peak_bytes
            && (sum > memory_limit || self.samples.is_multiple_of(SAMPLES_PER_DIVISION))
        {
            // A process that ends or execs during a count has its pages counted twice.
            let count = || processes.iter().map(|&pid| proportional_bytes(pid)).sum::<u64>();
            self.peak_bytes = self.peak_bytes.max(count().min(count()));
        }
        (self.sampled, self.samples) = (Instant::now(), self.samples.wrapping_add(1));
    }
}

struct Stat {
    is_runnable: bool,
    /// CPU time, with that of the children it has waited for.
    ticks: u64,
    pages: u64,
}

impl Stat {
    /// All is zero for a process that has gone.
    fn read(folder: &Path) -> Self {
        let stat = fs::read(folder.join("stat")).unwrap_or_default();
        // The name in parentheses may hold anything, so fields are counted from its end.
        let rest = stat.rsplit(|&byte| byte == b')').next().unwrap_or_default();
        let fields = Vec::from_iter(str::from_utf8(rest).unwrap_or_default().split_whitespace());
        let number = |index: usize| fields.get(index).and_then(|text| text.parse().ok());
        let (times, pages) = (11..=14, 21);
        Self {
            is_runnable: fields.first() == Some(&"R"),
            ticks: times.filter_map(number).sum(),
            pages: number(pages).unwrap_or(0),
        }
    }
}

/// A process's resident memory, with each shared page divided among those that share it.
fn proportional_bytes(pid: Pid) -> u64 {
    let summary = fs::read_to_string(folder(pid).join("smaps_rollup")).unwrap_or_default();
    let size = |line: &str| line.strip_prefix("Pss:")?.split_whitespace().next()?.parse().ok();
    1024 * summary.lines().find_map(size).unwrap_or(0u64)
}

/// Kills and reaps descendants until there are none.
pub(super) fn kill_all() {
    while let Ok(reaped) = wait(WaitOptions::NOHANG) {
        if reaped.is_none() {
            let is_killed = |&pid: &Pid| kill_process(pid, Signal::KILL).is_ok();
            if descendants().into_iter().filter(is_killed).count() == 0 {
                return;
            }
            let _ = wait(WaitOptions::empty());
        }
    }
}

fn descendants() -> Vec<Pid> {
    let (mut tree, mut next) = (vec![getpid()], 0);
    while let Some(&parent) = tree.get(next) {
        for thread in threads(parent) {
            let children = fs::read_to_string(thread.join("children")).unwrap_or_default();
            tree.extend(
                children.split_whitespace().filter_map(|pid| Pid::from_raw(pid.parse().ok()?)),
            );
        }
        next += 1;
    }
    tree.split_off(1)
}

fn threads(pid: Pid) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder(pid).join("task")).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn folder(pid: Pid) -> PathBuf {
    format!("/proc/{}", pid.as_raw_nonzero()).into()
}
