//! The supervisor's descendants: what they use, and their end. Linux lists them; elsewhere only
//! the program's process group can be reached, and limits are checked once it has ended.

use std::fs;
use std::time::Duration;

use rustix::process::{Pid, Signal, WaitOptions, getpid, kill_process, wait};

/// Makes orphans children of this process, so that leaving the process group hides nobody.
pub(super) fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_child_subreaper(Some(getpid()));
}

/// The CPU time and resident bytes of all descendants together.
pub(super) fn usage() -> (Duration, u64) {
    let (mut ticks, mut pages) = (0, 0);
    for pid in descendants() {
        let stat = fs::read(format!("/proc/{}/stat", pid.as_raw_nonzero())).unwrap_or_default();
        // The name in parentheses may hold anything, so fields are counted from its end.
        let fields =
            String::from_utf8_lossy(stat.rsplit(|&byte| byte == b')').next().unwrap_or_default());
        let field = |index: usize| {
            fields.split_whitespace().nth(index).and_then(|field| field.parse().ok()).unwrap_or(0)
        };
        ticks += (11..=14).map(field).sum::<u64>();
        pages += field(21);
    }
    (
        Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second()),
        pages * rustix::param::page_size() as u64,
    )
}

/// Kills and reaps descendants until there are none.
pub(super) fn kill_all() {
    while let Ok(reaped) = wait(WaitOptions::NOHANG) {
        if reaped.is_none() {
            let killed = descendants()
                .into_iter()
                .filter(|&pid| kill_process(pid, Signal::KILL).is_ok())
                .count();
            if killed == 0 {
                return;
            }
            let _ = wait(WaitOptions::empty());
        }
    }
}

fn descendants() -> Vec<Pid> {
    let (mut family, mut next) = (vec![getpid()], 0);
    while let Some(parent) = family.get(next) {
        for thread in fs::read_dir(format!("/proc/{}/task", parent.as_raw_nonzero()))
            .into_iter()
            .flatten()
            .flatten()
        {
            let children = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
            family.extend(
                children.split_whitespace().filter_map(|pid| Pid::from_raw(pid.parse().ok()?)),
            );
        }
        next += 1;
    }
    family.split_off(1)
}
