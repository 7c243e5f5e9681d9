//! The profile `glyphs-extreme`. Its drawings count their own glyphs, as all others do.

mod canvas;
mod most;
mod places;

use std::sync::Arc;

use super::ImageBuilder;
use crate::generate::Random;
use crate::generate::extreme::{self, Lister, Size};
use crate::generate::recipe::{Dimensions, Kind, Recipe};
use canvas::{Canvas, Orientation};

type Plan = extreme::Plan<(), Variant>;

pub(in crate::generate) const KINDS: &[Kind<Lister<(), Variant>>] = &[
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

/// Every variant within the ranges of `limits`.
pub(in crate::generate) fn list(limits: super::Recipe) -> Vec<Kind<Recipe>> {
    Plan::new(limits.rows, limits.cols, ()).list(KINDS, Recipe::ExtremeGlyphs)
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

impl Plan {
    /// The variant, if its size is allowed and has room for a drawing of `least` pixels.
    fn variant(
        &self,
        (size, orientation): (Size, Orientation),
        least: (usize, usize),
        draw: impl Fn(&mut Canvas<'_>) + Send + Sync + 'static,
    ) -> Option<Variant> {
        let (height, width) = orientation.room((size.0, 4 * size.1));
        let fits = self.sizes.contains(size) && height >= least.0 && width >= least.1;
        fits.then(|| Variant { size, orientation, draw: Arc::new(draw) })
    }

    fn add(
        &mut self,
        image: (Size, Orientation),
        least: (usize, usize),
        draw: impl Fn(&mut Canvas<'_>) + Send + Sync + 'static,
    ) {
        self.add_group(image.0, [self.variant(image, least, draw)]);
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
