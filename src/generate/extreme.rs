//! What the two extreme profiles share. Random cases seldom reach a corner, so these profiles list
//! their cases: each kind names every variant that it has within the sizes allowed.

use std::collections::HashMap;

use super::recipe::{Interval, Kind, Recipe};

/// Rows, and letters or hex digits in a row.
pub(super) type Size = (usize, usize);

/// The sizes allowed.
#[derive(Clone)]
pub(super) struct Sizes {
    pub rows: Interval,
    pub cols: Interval,
}

impl Sizes {
    pub fn contains(&self, (rows, cols): Size) -> bool {
        self.rows.contains(&rows) && self.cols.contains(&cols)
    }

    pub fn nearest(&self, (rows, cols): Size) -> Size {
        (nearest(&self.rows, rows), nearest(&self.cols, cols))
    }

    pub fn largest(&self) -> Size {
        (*self.rows.end(), *self.cols.end())
    }

    /// One row and one column short of the largest, which also changes odd to even.
    pub fn second_largest(&self) -> Size {
        self.nearest((self.rows.end() - 1, self.cols.end() - 1))
    }

    /// The three shortest sides and the longest, in every combination, and the second largest size.
    pub fn extremes(&self) -> Vec<Size> {
        let sides = |range: &Interval| {
            [0, 1, 2, *range.end()].map(|more| nearest(range, range.start() + more))
        };
        distinct(pairs(sides(&self.rows), sides(&self.cols)).chain([self.second_largest()]))
    }

    /// `small`, or the nearest size to it, stretched to the limit in neither, either and both ways.
    pub fn stretched(&self, small: Size) -> Vec<Size> {
        let (small, large) = (self.nearest(small), self.largest());
        distinct(pairs([small.0, large.0], [small.1, large.1]))
    }

    /// Every height at the width of `small`, and every width at its height.
    pub fn every_side(&self, small: Size) -> Vec<Size> {
        let (rows, cols) = self.nearest(small);
        distinct(pairs(every(&self.rows), [cols]).chain(pairs([rows], every(&self.cols))))
    }
}

pub(super) fn nearest(range: &Interval, value: usize) -> usize {
    value.clamp(*range.start(), *range.end())
}

/// Every value up to 256; above that, the ends of the range and both sides of each power of two.
pub(super) fn every(range: &Interval) -> Vec<usize> {
    let powers = (8..24).flat_map(|power| (1 << power) - 1..=(1 << power) + 1);
    distinct((1..256).chain(powers).map(|value| nearest(range, value)))
}

pub(super) fn distinct<T: Ord>(values: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut values = Vec::from_iter(values);
    values.sort();
    values.dedup();
    values
}

/// Each of `firsts` with each of `seconds`.
pub(super) fn pairs<A: Copy, B>(
    firsts: impl IntoIterator<Item = A>,
    seconds: impl IntoIterator<Item = B> + Clone,
) -> impl Iterator<Item = (A, B)> {
    let with = move |first| seconds.clone().into_iter().map(move |second| (first, second));
    firsts.into_iter().flat_map(with)
}

/// Adds the variants of one kind to a plan.
pub(super) type Lister<L, V> = fn(&mut Plan<L, V>);

/// The sizes and other `limits` of a profile, and the variants of the kind that is being listed.
pub(super) struct Plan<L, V> {
    pub sizes: Sizes,
    pub limits: L,
    groups: Vec<(Size, Vec<V>)>,
}

impl<L, V> Plan<L, V> {
    pub fn new(rows: Interval, cols: Interval, limits: L) -> Self {
        Self { sizes: Sizes { rows, cols }, limits, groups: Vec::new() }
    }

    /// Adds variants that stay together, in the place of one of this size, if all are allowed.
    pub fn add_group<const N: usize>(&mut self, size: Size, variants: [Option<V>; N]) {
        self.groups.extend(Option::from_iter(variants).map(|group| (size, group)));
    }

    /// The variants from small to large. Among those of one size the kinds take turns, so that
    /// every kind comes early even when all cases are giant.
    pub fn list(
        mut self,
        kinds: &[Kind<Lister<L, V>>],
        wrap: fn(V) -> Recipe,
    ) -> Vec<Kind<Recipe>> {
        let mut listed = Vec::new();
        for &(kind, list) in kinds {
            list(&mut self);
            let mut turns = HashMap::<usize, usize>::new();
            for ((rows, cols), group) in self.groups.drain(..) {
                let turn = *turns.entry(rows * cols).and_modify(|turn| *turn += 1).or_default();
                listed.extend(group.into_iter().map(|it| ((rows * cols, turn), (kind, wrap(it)))));
            }
        }
        listed.sort_by_key(|&(place, _)| place);
        listed.into_iter().map(|(_, variant)| variant).collect()
    }
}
