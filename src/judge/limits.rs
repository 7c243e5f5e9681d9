//! What a program may use.

use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Limits {
    pub cpu: Duration,
    /// The backstop for a program that waits instead of working.
    pub wall: Duration,
    pub memory: u64,
    pub output: u64,
    /// Whether the output limit grows with the test, as it does unless the user sets one.
    is_output_flexible: bool,
}

impl Limits {
    pub fn new(cpu: Duration, memory: u64, output: Option<u64>) -> Self {
        let wall = cpu.saturating_mul(2).saturating_add(Duration::from_secs(1));
        Self {
            cpu,
            wall,
            memory,
            output: output.unwrap_or(64 << 20),
            is_output_flexible: output.is_none(),
        }
    }

    /// For a quick look, where a wrong TLE does no harm.
    pub fn hurried(self, cpu: Duration) -> Self {
        Self { cpu: cpu.min(self.cpu), wall: cpu.min(self.cpu).saturating_mul(2), ..self }
    }

    /// For a run that stands for several.
    pub fn times(self, runs: usize) -> Self {
        Self {
            cpu: self.cpu.saturating_mul(runs as u32),
            wall: self.wall.saturating_mul(runs as u32),
            ..self
        }
    }

    /// Leaves room for any right answer to a test of which `file` is the input or the answer.
    pub fn for_test(self, file: &Path) -> Self {
        let size = file.metadata().map_or(0, |metadata| metadata.len());
        if self.is_output_flexible {
            Self { output: self.output.max(size.saturating_mul(8)), ..self }
        } else {
            self
        }
    }

    /// Sets the system's own limits. There is none on address space, which would break Java and Go.
    pub(super) fn impose(self, command: &mut Command) {
        let wanted = [
            // Nearly all of the memory, as on a judge, but so that endless recursion is still a crash.
            (Resource::Stack, (self.memory - self.memory / 16).min(1 << 30)),
            (Resource::Cpu, self.cpu.as_secs().saturating_add(2)),
            (Resource::Fsize, self.output.saturating_add(1)),
            (Resource::Core, 0),
        ];
        let set_limits = move || {
            for (resource, value) in wanted {
                let Rlimit { maximum, .. } = getrlimit(resource);
                setrlimit(
                    resource,
                    Rlimit {
                        current: Some(maximum.map_or(value, |most| most.min(value))),
                        maximum,
                    },
                )?;
            }
            Ok(())
        };
        // SAFETY: Between `fork` and `exec` the closure only makes system calls; it allocates nothing.
        unsafe { command.pre_exec(set_limits) };
    }
}
