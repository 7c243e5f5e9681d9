//! Estimates from noisy runs, and how far they can be trusted.

use distrs::StudentsT;

const CONFIDENCE: f64 = 0.95;
/// One run in this many is dropped at each end.
const TRIM: usize = 5;

/// A value with the half-width of its confidence interval.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Estimate {
    pub value: f64,
    /// Infinite for a single run.
    pub margin: f64,
}

impl Estimate {
    /// The trimmed mean, which a few disturbed runs do not move, with Tukey and McLaughlin's interval.
    pub fn of(samples: &[f64]) -> Option<Self> {
        let mut sorted = samples.to_vec();
        sorted.sort_by(f64::total_cmp);
        let kept = &sorted[sorted.len() / TRIM..sorted.len() - sorted.len() / TRIM];
        let (least, most, count) = (*kept.first()?, *kept.last()?, kept.len() as f64);
        let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
        let winsorized = Vec::from_iter(sorted.iter().map(|value| value.clamp(least, most)));
        let centre = mean(&winsorized);
        let squares: f64 = winsorized.iter().map(|value| (value - centre).powi(2)).sum();
        let margin = match kept.len() {
            1 => f64::INFINITY,
            _ => {
                let error = (squares / (count * (count - 1.0))).sqrt();
                error * StudentsT::ppf((1.0 + CONFIDENCE) / 2.0, count - 1.0)
            }
        };
        Some(Self { value: mean(kept), margin })
    }

    pub fn minus(self, other: Self) -> Self {
        Self { value: self.value - other.value, margin: self.margin.hypot(other.margin) }
    }

    pub fn times(self, factor: f64) -> Self {
        Self { value: self.value * factor, margin: self.margin * factor }
    }

    /// The margin as a share of the value.
    pub fn precision(self) -> f64 {
        self.margin / self.value.abs()
    }

    /// Fieller's interval, which stays right when a margin is large beside its value.
    pub fn over(self, other: Self) -> Ratio {
        let least = |top: Self, bottom: Self| {
            let (p, q) = (top.precision().powi(2), bottom.precision().powi(2));
            match p < 1.0 && q.is_finite() && top.value > 0.0 && bottom.value > 0.0 {
                true => top.value / bottom.value * (1.0 - p) / (1.0 + (p + q - p * q).sqrt()),
                false => 0.0,
            }
        };
        let value = self.value / other.value;
        Ratio { value, low: least(self, other), high: least(other, self).recip() }
    }
}

/// One time as a multiple of another, with its confidence interval.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ratio {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Difference {
    Slower,
    Faster,
    /// The interval holds no change, and rules out one of [`Ratio::NOTABLE`].
    Same,
    Inconclusive,
}

impl Ratio {
    pub const NOTABLE: f64 = 0.1;

    pub fn times(self, factor: f64) -> Self {
        Self { value: self.value * factor, low: self.low * factor, high: self.high * factor }
    }

    /// Allows for an error of up to `share` that no number of runs would show.
    pub fn widened(self, share: f64) -> Self {
        Self { low: self.low / (1.0 + share), high: self.high * (1.0 + share), ..self }
    }

    /// Allows for a machine that took `drift` times as long. A program may feel all of that or none.
    pub fn with_drift(self, drift: f64) -> Self {
        Self { low: self.low / drift.max(1.0), high: self.high / drift.min(1.0), ..self }
    }

    pub fn difference(self) -> Difference {
        if self.low > 1.0 {
            Difference::Slower
        } else if self.high < 1.0 {
            Difference::Faster
        } else if self.low > 1.0 - Self::NOTABLE && self.high < 1.0 + Self::NOTABLE {
            Difference::Same
        } else {
            Difference::Inconclusive
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generate::Random;

    #[test]
    fn intervals_hold_the_true_ratio_19_times_in_20() {
        let random = &mut Random::new(1, 0);
        let mut estimate = |seconds: f64, runs| {
            let mut run = || {
                let noise = (0..4).map(|_| random.below(1000) as f64).sum::<f64>() / 2000.0;
                seconds * (4.0 + noise) * if random.below(30) == 0 { 3.0 } else { 1.0 }
            };
            Estimate::of(&Vec::from_iter((0..runs).map(|_| run()))).unwrap()
        };
        for runs in [5, 10, 40] {
            let ratios = (0..1000).map(|_| estimate(3.0, runs).over(estimate(2.0, runs)));
            let misses = ratios.filter(|ratio| !(ratio.low..ratio.high).contains(&1.5)).count();
            assert!((1..=70).contains(&misses), "{misses} misses with {runs} runs");
        }
    }

    #[test]
    fn one_run_proves_nothing() {
        let [one, many] = [&[1.0][..], &[9.0, 9.1, 8.9]].map(|runs| Estimate::of(runs).unwrap());
        assert_eq!(many.over(one).difference(), Difference::Inconclusive);
        assert_eq!(one.over(many).difference(), Difference::Inconclusive);
    }
}
