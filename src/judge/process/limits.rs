//! What a program may use.

use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;

use indicatif::HumanBytes;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use serde::{Deserialize, Serialize};

use crate::judge::case_list::Size;

const DEFAULT_MEMORY: u64 = 1 << 30;
const DEFAULT_OUTPUT: u64 = 64 << 20;
/// A shell's usual stack.
const SMALL_STACK: u64 = 8 << 20;

/// Sizes that are `None` take their defaults.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Limits {
    pub cpu: Duration,
    /// The backstop for a program that waits instead of working. Waiting for a core is not counted.
    pub wall: Duration,
    pub memory: Option<u64>,
    pub stack: Option<u64>,
    pub output: Option<u64>,
}

impl Limits {
    pub fn new(cpu: Duration) -> Self {
        let wall = cpu.saturating_mul(2).saturating_add(Duration::from_secs(1));
        Self { cpu, wall, memory: None, stack: None, output: None }
    }

    pub fn extended(self, time: Duration) -> Self {
        Self { cpu: self.cpu.saturating_add(time), wall: self.wall.saturating_add(time), ..self }
    }

    /// For a quick look at a run that should take `expected`, where a wrong TLE does no harm.
    pub fn probe(self, expected: Duration) -> Self {
        let time = Duration::from_millis(60) + 4 * expected;
        Self { cpu: self.cpu.min(time), wall: self.wall.min(time), ..self }
    }

    /// Unless the user has set a limit, a program may hold its input several times over, and tens
    /// of bytes for each pixel of a case.
    pub fn with_room_for(self, Size { cases, bytes }: Size) -> Self {
        let room =
            bytes.saturating_mul(4).saturating_add((bytes / cases.max(1)).saturating_mul(128));
        let more = (room > DEFAULT_MEMORY / 4).then(|| DEFAULT_MEMORY.saturating_add(room));
        Self { memory: self.memory.or(more), ..self }
    }

    pub fn memory(self) -> u64 {
        self.memory.unwrap_or(DEFAULT_MEMORY)
    }

    /// The stack that a program gets: the one promised, unless the user's own limits forbid it.
    pub fn stack(self) -> u64 {
        // Every thread reserves a whole stack, so a limit on address space must fit many.
        let space = [Resource::As, Resource::Data].into_iter().filter_map(ceiling).min();
        let share = space.filter(|_| self.stack.is_none()).map(|space| SMALL_STACK.max(space / 64));
        share.into_iter().chain(ceiling(Resource::Stack)).fold(self.promised_stack(), u64::min)
    }

    /// Nearly all of the memory, as on a judge, but so that endless recursion is still a crash.
    fn promised_stack(self) -> u64 {
        self.stack.unwrap_or((self.memory() - self.memory() / 16).min(1 << 30))
    }

    /// By default there is room for any right answer to an input of this size.
    pub(super) fn output(self, input_bytes: u64) -> u64 {
        self.output.unwrap_or(DEFAULT_OUTPUT.max(input_bytes.saturating_mul(8)))
    }

    /// Where the limits that this command inherited are tighter than these.
    pub fn shortfalls(self) -> Vec<String> {
        let (stack, promised) = (self.stack(), self.promised_stack());
        let stack = (stack < promised).then(|| {
            let (stack, promised) = (HumanBytes(stack), HumanBytes(promised));
            format!("under your `ulimit`, programs get a stack of {stack} instead of {promised}")
        });
        let space = [(Resource::As, 'v'), (Resource::Data, 'd')].map(|(resource, flag)| {
            let most = HumanBytes(ceiling(resource)?);
            Some(format!("programs inherit your `ulimit -{flag}` of {most}, and may crash on it"))
        });
        std::iter::once(stack).chain(space).flatten().collect()
    }

    /// Sets the system's own limits. Memory and output are watched instead: a limit on address
    /// space would break Java and Go, and one on file size .NET.
    pub(super) fn impose(self, command: &mut Command) {
        let wanted = [
            (Resource::Stack, self.stack()),
            (Resource::Cpu, self.cpu.as_secs().saturating_add(2)),
            (Resource::Core, 0),
        ];
        let set_limits = move || {
            for (resource, value) in wanted {
                let maximum = getrlimit(resource).maximum;
                let current = Some(maximum.map_or(value, |most| most.min(value)));
                setrlimit(resource, Rlimit { current, maximum })?;
            }
            Ok(())
        };
        // SAFETY: Between `fork` and `exec` the closure only makes system calls; it allocates nothing.
        unsafe { command.pre_exec(set_limits) };
    }
}

/// The inherited limit that programs are held to. Only those that `impose` sets can be raised.
pub(super) fn ceiling(resource: Resource) -> Option<u64> {
    let Rlimit { current, maximum } = getrlimit(resource);
    if matches!(resource, Resource::Stack | Resource::Cpu) { maximum } else { current }
}
