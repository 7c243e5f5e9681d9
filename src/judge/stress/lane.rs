//! A lane is one endless series of files from one profile, with its own way of growing them.

use std::num::NonZero;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use anyhow::Result;

use crate::generate::{Generator, Overrides, Profile};
use crate::judge::case_list::Size;

/// The most that a lane's first file holds, unless it is one case. Nothing is known yet of how slow
/// its cases are.
const FIRST_FILE: Size = Size { cases: 8, bytes: 3 << 10 };
/// A profile's cases are sized by this many of them, or by a whole period if that is longer.
const SIZED_CASES: u64 = 32;
/// Each shard and lane has its own stretch of the seed's sequence, of this many periods.
const PERIODS_PER_LANE: u64 = 1 << 32;

/// Sides start from this power of two, the first past a grid of the judge's.
const FIRST_POWER: u32 = 6;
/// How many kinds of case a mix tries at each side.
const KINDS_PER_SIDE: u64 = 16;

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Growth {
    /// Each file is several times the last, up to the cap.
    Steady,
    /// Numbers of cases at and on both sides of each power of two, again and again.
    Cases,
    /// The same for sizes in bytes.
    Bytes,
    /// The same for sides, from the judge's up to this shape.
    Sides(Overrides),
}

pub(super) struct Lane {
    pub profile: &'static Profile,
    pub growth: Growth,
    pub cap: Size,
    /// Its share of the time, and the time that it has had.
    weight: f64,
    pub spent: f64,
    /// The largest file handed out, and how many cases have been handed out and have passed.
    pub largest: Size,
    issued: u64,
    pub passed: u64,
    /// The largest side that has passed, in a lane that grows sides.
    pub side: usize,
    /// The runs with the most cases and the most bytes.
    pub samples: Option<[Sample; 2]>,
    generator: Arc<Generator>,
    next_case: u64,
    /// How far its growth has come. Only sides have laps, and kinds within a step.
    step: u32,
    lap: u64,
    kind: u64,
    /// The sizes of the first cases, which stand for those of later periods.
    sizes: Vec<u64>,
}

#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub size: Size,
    /// By the clock, with making and checking the file.
    pub seconds: f64,
    /// What the program itself took.
    pub cost: f64,
}

/// A file to make.
pub(super) struct Order {
    pub generator: Arc<Generator>,
    pub cases: Range<u64>,
    /// An estimate, unless the lane's growth is [`Growth::Bytes`].
    pub size: Size,
    pub side: usize,
}

impl Lane {
    /// Lanes with different streams draw different cases.
    pub fn new(profile: &'static Profile, generator: Arc<Generator>, stream: u64) -> Self {
        let length = SIZED_CASES.next_multiple_of(generator.period());
        let periods = stream.wrapping_mul(PERIODS_PER_LANE) % ((1 << 62) / length);
        Self {
            profile,
            growth: Growth::Steady,
            cap: Size::UNLIMITED,
            weight: 1.0,
            spent: 0.0,
            largest: Size::default(),
            issued: 0,
            passed: 0,
            side: 0,
            samples: None,
            generator,
            next_case: periods * length,
            step: 0,
            lap: 0,
            kind: 0,
            sizes: Vec::new(),
        }
    }

    pub fn with(self, growth: Growth, weight: f64, cap: Size) -> Self {
        Self { growth, weight, cap, ..self }
    }

    pub fn period(&self) -> u64 {
        self.generator.period()
    }

    /// The lane with the least goes next. One that has kinds of case still to try comes sooner, and
    /// one that has grown as far as it may no sooner than any.
    pub fn turn(&self) -> f64 {
        let weight = match self.growth {
            Growth::Steady if self.issued < self.period() => 5.0 * self.weight.max(1.0),
            Growth::Steady if self.is_at_cap() => self.weight.min(1.0),
            _ => self.weight,
        };
        self.spent / weight
    }

    pub fn is_at_cap(&self) -> bool {
        let Self { largest, cap, .. } = self;
        // The next case may not have fitted, and sizes are estimates.
        let one_more = largest.bytes / largest.cases.max(1);
        largest.cases >= cap.cases || (largest.bytes + one_more) as f64 >= 0.95 * cap.bytes as f64
    }

    /// Whether it grows sides, and has yet to try every kind of case in the whole shape.
    pub fn is_short_of_shape(&self) -> bool {
        matches!(self.growth, Growth::Sides(_)) && self.lap == 0
    }

    /// The side at which a lane that grows sides has its whole shape.
    pub fn full_side(&self) -> usize {
        let Growth::Sides(shape) = &self.growth else { return 0 };
        let ranges = [&shape.rows, &shape.cols, &shape.words, &shape.word_length];
        ranges.into_iter().flatten().map(|range| *range.end()).max().unwrap_or(0)
    }

    /// The next file, at most `factor` times the largest so far and within `allowed`; `None` if not
    /// even the least would be.
    pub fn order(&mut self, factor: u64, allowed: Size) -> Result<Option<Order>> {
        let grown = Size {
            cases: self.largest.cases.saturating_mul(factor).max(FIRST_FILE.cases),
            bytes: self.largest.bytes.saturating_mul(factor).max(FIRST_FILE.bytes),
        };
        let most = allowed.min(self.cap);
        let order = match self.growth.clone() {
            Growth::Steady => self.take(grown.min(most), allowed.bytes)?,
            Growth::Cases => {
                let Some(cases) = self.next_edge(1, most.cases) else { return Ok(None) };
                let order = self.take(Size { cases, ..most }, allowed.bytes)?;
                self.step *= u32::from(order.as_ref().is_some_and(|it| it.size.cases == cases));
                order
            }
            Growth::Bytes => {
                let Some(bytes) = self.next_edge(8, most.bytes) else { return Ok(None) };
                let order = self.take(Size { bytes, ..most }, u64::MAX)?;
                order.map(|order| Order { size: Size { bytes, ..order.size }, ..order })
            }
            Growth::Sides(shape) => self.next_shape(&shape, grown.min(most), allowed)?,
        };
        order.iter().for_each(|order| self.largest = self.largest.max(order.size));
        Ok(order)
    }

    /// The next of 2^k - 1, 2^k + 1 and 2^k from `least_power` on, starting over past `most`.
    fn next_edge(&mut self, least_power: u32, most: u64) -> Option<u64> {
        let edge = |step: u32| {
            let power = 1u64.checked_shl(least_power + step / 3)?;
            Some([power - 1, power + 1, power][step as usize % 3]).filter(|&edge| edge <= most)
        };
        self.step = if edge(self.step).is_some() { self.step + 1 } else { 1 };
        edge(self.step - 1)
    }

    /// As many of the next cases as fit in `most`, or one that fits in `most_for_one`.
    fn take(&mut self, most: Size, most_for_one: u64) -> Result<Option<Order>> {
        let (length, mut size) = (SIZED_CASES.next_multiple_of(self.period()), Size::default());
        while size.cases < most.cases {
            let index = ((self.next_case + size.cases) % length) as usize;
            while self.sizes.len() <= index {
                let (case, mut text) = (self.sizes.len() as u64, Vec::new());
                self.generator.write(case..case + 1, &mut text, None)?;
                self.sizes.push(text.len() as u64 - self.profile.problem().framing().bytes(1));
            }
            let bytes = size.bytes + self.sizes[index];
            if bytes > if size.cases == 0 { most_for_one } else { most.bytes } {
                break;
            }
            size = Size { cases: size.cases + 1, bytes };
        }
        Ok(self.advance(Arc::clone(&self.generator), size, 0))
    }

    fn advance(&mut self, generator: Arc<Generator>, size: Size, side: usize) -> Option<Order> {
        let cases = self.next_case..self.next_case + size.cases;
        (self.next_case, self.issued) = (cases.end, self.issued + size.cases);
        (size.cases > 0).then_some(Order { generator, cases, size, side })
    }

    /// Each lap doubles the side until it is the shape's, with several kinds of case at each side.
    /// Laps take turns at sides just above, at and just below the powers of two. After the first,
    /// the whole shape comes in ever larger files.
    fn next_shape(
        &mut self,
        shape: &Overrides,
        most: Size,
        allowed: Size,
    ) -> Result<Option<Order>> {
        let full = self.full_side();
        let side = ((1 << (FIRST_POWER + self.step)) + 1 - self.lap as usize % 3).min(full);
        let is_whole = side == full && self.lap > 0;
        let shape = if is_whole { shape } else { &clipped(shape, side) };
        let generator = Generator::new(self.profile, self.generator.seed, shape)?;
        let bytes = generator.most_bytes;
        if bytes > allowed.bytes || allowed.cases == 0 {
            return Ok(None);
        }
        let (period, first) = (generator.period(), self.next_case);
        let cases = if is_whole { (most.bytes / bytes).clamp(1, most.cases.max(1)) } else { 1 };
        // A period starts with one case of each kind, and later laps go on to other variants.
        let start =
            first.next_multiple_of(period) + (self.lap * KINDS_PER_SIDE + self.kind) % period;
        (self.next_case, self.kind) = (start, (self.kind + 1) % period.min(KINDS_PER_SIDE));
        if self.kind == 0 {
            (self.lap, self.step) =
                if side == full { (self.lap + 1, 0) } else { (self.lap, self.step + 1) };
        }
        let generator = Arc::new(generator.threads(NonZero::new(1)));
        Ok(self.advance(generator, Size { cases, bytes: cases * bytes }, side))
    }
}

/// The largest cases of `shape` that have no more than `side` of anything.
fn clipped(shape: &Overrides, side: usize) -> Overrides {
    let clip = |range: &RangeInclusive<usize>| side.min(*range.start())..=side.min(*range.end());
    let largest = |range: &Option<_>| range.as_ref().map(clip).map(|it| *it.end()..=*it.end());
    let (rows, cols, words) = (largest(&shape.rows), largest(&shape.cols), largest(&shape.words));
    Overrides { rows, cols, words, word_length: shape.word_length.as_ref().map(clip), ..*shape }
}
