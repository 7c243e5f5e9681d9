//! The profile `glyphs-extreme`. Its drawings count their own glyphs, as all others do.

mod canvas;
mod most;
mod places;

use std::sync::Arc;

use super::{ImageBuilder, Recipe};
use crate::generate::Random;
use crate::generate::extreme::{Schedule, Size, Sizes};
use crate::generate::recipe::Dimensions;
use canvas::{Canvas, Orientation};

type Kind = (&'static str, fn(&mut Plan));

const KINDS: &[Kind] = &[
    ("every-small-image", places::every_small_image),
    ("every-digit", places::every_digit),
    ("every-set-of-letters", places::every_set_of_letters),
    ("most-of-each-letter", most::each_letter),
    ("deepest-fill", most::deepest_fill),
    ("most-labels", most::labels),
    ("most-runs", most::runs),
    ("most-notches", most::notches),
    ("widest-queue", most::widest_queue),
    ("alone-at-a-border", places::alone_at_a_border),
    ("every-border", places::every_border),
    ("every-size", places::every_size),
    ("joined-parts", places::joined_parts),
    ("in-a-bay", places::in_a_bay),
    ("stale-state", places::stale_state),
];

pub(crate) fn kinds() -> impl Iterator<Item = &'static str> {
    KINDS.iter().map(|&(name, _)| name)
}

/// Every variant within the ranges of `limits`, with the name of its kind.
pub(crate) fn variants(limits: Recipe) -> impl Iterator<Item = (&'static str, Variant)> {
    let sizes = Sizes { rows: limits.rows, cols: limits.cols };
    let mut plan = Plan { sizes, schedule: Schedule::new() };
    for &(name, list) in KINDS {
        plan.schedule.kind = name;
        list(&mut plan);
    }
    plan.schedule.finish()
}

/// One case of the profile.
#[derive(Clone)]
pub(crate) struct Variant {
    size: Size,
    orientation: Orientation,
    draw: Arc<dyn Fn(&mut Canvas<'_>) + Send + Sync>,
}

impl Variant {
    pub(in crate::generate) fn largest(&self) -> Dimensions {
        Dimensions::of_image(self.size)
    }

    pub fn make(&self, random: &mut Random, image: &mut ImageBuilder) {
        image.start(self.size);
        let ImageBuilder { bitmap, tally, .. } = image;
        (self.draw)(&mut Canvas { random, bitmap, tally, orientation: self.orientation });
    }
}

/// The sizes allowed, and the variants listed so far.
struct Plan {
    sizes: Sizes,
    schedule: Schedule<Variant>,
}

impl Plan {
    /// The variant, if its size is allowed and has room for a drawing of `least` pixels.
    fn variant(
        &self,
        (size, orientation): (Size, Orientation),
        least: (usize, usize),
        draw: impl Fn(&mut Canvas<'_>) + Send + Sync + 'static,
    ) -> Option<Variant> {
        let (height, width) = orientation.room((size.0, 4 * size.1));
        (self.sizes.contains(size) && height >= least.0 && width >= least.1).then(|| Variant {
            size,
            orientation,
            draw: Arc::new(draw),
        })
    }

    fn add(
        &mut self,
        image: (Size, Orientation),
        least: (usize, usize),
        draw: impl Fn(&mut Canvas<'_>) + Send + Sync + 'static,
    ) {
        if let Some(variant) = self.variant(image, least, draw) {
            self.schedule.add(variant.size, [variant]);
        }
    }

    /// Adds a drawing at each extreme size, in each of `orientations`.
    fn add_at_extremes(
        &mut self,
        orientations: &[Orientation],
        least: (usize, usize),
        draw: impl Fn(&mut Canvas<'_>) + Copy + Send + Sync + 'static,
    ) {
        for size in self.sizes.extremes() {
            orientations.iter().for_each(|&orientation| self.add((size, orientation), least, draw));
        }
    }
}
