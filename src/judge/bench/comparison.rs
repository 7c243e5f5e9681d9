//! Tells a change in a program from a change in the machine.
//!
//! The scatter of runs says nothing about how fast the machine was on another day. So every round
//! also times a fixed job, the yardstick, and the interval of a comparison reaches from the ratio
//! as measured to the ratio with the yardstick's drift taken out.

use super::record::{CPU, Clock, IDLE, Record, Timing, WALL};
use super::statistics::{Difference, Estimate, Ratio};

/// Programs drift by a few percent in ways that the yardstick does not.
const UNSEEN_DRIFT: f64 = 0.03;
/// The same for a record that has no yardstick.
const UNKNOWN_DRIFT: f64 = 0.10;
/// Two copies of one program differ by this much even when they take turns.
const PLACEMENT: f64 = 0.02;
/// Wall time past this multiple of CPU time is waiting, and CPU time past it is a second thread.
const TOLERANCE: f64 = 1.1;
/// Sleep is sampled at this interval, so less than it cannot be told from none.
const LEAST_SLEEP: f64 = 0.02;
/// Starting a process varies by about this much, whatever the program.
const LEAST_STARTUP_CHANGE: f64 = 0.002;

/// How a result compares with an earlier one on the same bytes.
#[derive(Clone, Copy)]
pub(crate) struct Change {
    /// Of the time after start-up, or of the whole time if `includes_startup`.
    pub ratio: Ratio,
    pub includes_startup: bool,
    /// Whether CPU time stood in for wall time, because the machine was busy.
    pub is_by_cpu: bool,
    /// How many times as long the yardstick took.
    pub drift: Option<f64>,
    /// The seconds that start-up has gained or lost, if it clearly has.
    pub startup: Option<f64>,
}

impl Record {
    /// The result of the same program on the very same bytes.
    pub fn counterpart(&self, now: &Timing) -> Option<&Timing> {
        let is_same = |before: &&Timing| {
            before.point.is_like(&now.point)
                && before.cases == now.cases
                // A record without digests may have cut its input after a blank line.
                && before.bytes.abs_diff(now.bytes) <= 2
                && before.digest.as_ref().zip(now.digest.as_ref()).is_none_or(|(a, b)| a == b)
        };
        self.results.iter().find(is_same)
    }
}

impl Timing {
    pub fn change_since(&self, before: &Self) -> Change {
        let (includes_startup, is_by_cpu, ratio) = self.over(before, 1.0);
        // A program on one core feels only that core's speed, unless it had to queue for it.
        let feels_load =
            !is_by_cpu && [self, before].iter().any(|it| it.is_parallel() || it.was_busy());
        let clock = if feels_load { WALL } else { CPU };
        let [now, then] = [self, before].map(|timing| Estimate::of(clock(&timing.yardstick)));
        let drift = now.zip(then).map(|(now, then)| now.value / then.value);
        let allow = |ratio: Ratio| match drift {
            Some(drift) => ratio.with_drift(drift).widened(UNSEEN_DRIFT),
            None => ratio.widened(UNKNOWN_DRIFT),
        };
        let startup = self.startup_over(before, allow);
        Change { ratio: allow(ratio), includes_startup, is_by_cpu, drift, startup }
    }

    /// Compares time for each byte with a program that ran in the same rounds.
    pub fn beside(&self, other: &Self) -> Change {
        let (includes_startup, is_by_cpu, ratio) =
            self.over(other, other.bytes as f64 / self.bytes as f64);
        let allow = |ratio: Ratio| ratio.widened(PLACEMENT);
        let startup = self.startup_over(other, allow);
        Change { ratio: allow(ratio), includes_startup, is_by_cpu, drift: None, startup }
    }

    /// How much longer it takes to start, if that is beyond doubt.
    fn startup_over(&self, other: &Self, allow: impl Fn(Ratio) -> Ratio) -> Option<f64> {
        let both = |clock: Clock| {
            Estimate::of(clock(&self.startup)).zip(Estimate::of(clock(&other.startup)))
        };
        let gap = |clock: Clock| both(clock).map(|(own, others)| own.value - others.value);
        let ((own, others), seconds) = (both(WALL)?, gap(WALL)?);
        let is_clear =
            matches!(allow(own.over(others)).difference(), Difference::Slower | Difference::Faster);
        // On a busy machine, the rest may be a wait for a core.
        let own_share = (gap(CPU)? + gap(IDLE)?) / seconds;
        let is_own = own_share > 0.75 || !(self.was_busy() || other.was_busy());
        (is_clear && is_own && seconds.abs() > LEAST_STARTUP_CHANGE).then_some(seconds)
    }

    /// The share by which more runs could still move a comparison.
    pub(super) fn precision(&self) -> f64 {
        let by_cpu = self.net(CPU).filter(|_| self.was_busy() && self.only_computes());
        by_cpu.unwrap_or_else(|| self.solving()).precision()
    }

    /// Whether it includes start-up, whether it is by CPU time, and the ratio itself.
    fn over(&self, other: &Self, scale: f64) -> (bool, bool, Ratio) {
        let both = [self, other];
        let is_by_cpu =
            both.iter().any(|it| it.was_busy()) && both.iter().all(|it| it.only_computes());
        let clock: Clock = if is_by_cpu { CPU } else { WALL };
        let net = |it: &Self| it.net(clock).filter(|_| is_by_cpu || !it.is_all_startup());
        let times = net(self).zip(net(other));
        let (own, others) = times.unwrap_or_else(|| (self.whole(), other.whole()));
        (times.is_none(), is_by_cpu, own.times(scale).over(others))
    }

    /// How many times as long the yardstick took as it would with every core to itself.
    pub fn load(&self) -> f64 {
        let [wall, cpu] = [WALL, CPU].map(|clock| Estimate::of(clock(&self.yardstick)));
        wall.zip(cpu).map_or(1.0, |(wall, cpu)| wall.value / cpu.value)
    }

    fn was_busy(&self) -> bool {
        self.load() > TOLERANCE
    }

    fn is_parallel(&self) -> bool {
        let mut runs = self.runs.seconds.iter().zip(&self.runs.cpu_seconds);
        self.point.threads.is_some_and(|threads| threads > 1)
            || runs.any(|(wall, cpu)| *cpu > TOLERANCE * wall)
    }

    /// Whether its CPU time after start-up is what its wall time would be on a quiet machine.
    fn only_computes(&self) -> bool {
        let is_measurable = |net: Estimate| net.value > 0.1 * self.whole().value.min(0.05);
        !self.is_parallel()
            && self.net(CPU).is_some_and(is_measurable)
            && self.net(IDLE).is_some_and(|sleep| sleep.value < LEAST_SLEEP)
    }
}
