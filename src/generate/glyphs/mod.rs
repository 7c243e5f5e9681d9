//! Makes glyph cases: a layout deals out separate boxes, and a shape with a known number of holes
//! is drawn in each. So the answer is known by construction.

mod drawings;
pub(super) mod extreme;
mod image;
mod maze;
mod oval;
mod shapes;
mod strokes;

use super::recipe::{Dimensions, Interval};
use super::{Overrides, Random};
pub(super) use drawings::HoleCounter;
pub(super) use image::ImageBuilder;
pub(super) use shapes::Shape;

#[derive(Clone)]
pub(crate) struct Recipe {
    pub rows: Interval,
    /// In hex digits.
    pub cols: Interval,
    pub layout: Layout,
    pub shape: Shape,
    /// A box that is too small gets fewer.
    pub holes: Interval,
}

#[derive(Clone)]
pub(crate) enum Layout {
    /// One glyph that touches every border.
    Whole,
    /// This many boxes, or as many as fit, that together fill the image.
    Flush(Interval),
    /// The same, with each glyph somewhere inside its box.
    Scattered(Interval),
    /// Shelves of boxes with sides of this many pixels.
    Packed(Interval),
}

/// A box of at least two pixels, with a white pixel between it and any other.
#[derive(Clone, Copy)]
struct Area {
    top: usize,
    left: usize,
    height: usize,
    width: usize,
}

impl Recipe {
    pub fn with(&self, overrides: &Overrides) -> Result<Self, String> {
        let Overrides { rows, cols, words: None, word_length: None, alphabet: None } =
            overrides.clone()
        else {
            return Err("words, word lengths and the alphabet apply only to words profiles".into());
        };
        let (rows, cols) = (rows.unwrap_or(self.rows.clone()), cols.unwrap_or(self.cols.clone()));
        let recipe = Self { rows, cols, ..self.clone() };
        recipe.largest().require_solvable().map(|()| recipe)
    }

    pub(super) fn largest(&self) -> Dimensions {
        Dimensions::of_image((*self.rows.end(), *self.cols.end()))
    }

    /// The first thing that a case takes from `random`.
    pub fn size(&self, random: &mut Random) -> (usize, usize) {
        (random.within(self.rows.clone()), random.within(self.cols.clone()))
    }

    pub fn make(&self, random: &mut Random, image: &mut ImageBuilder) {
        let size = self.size(random);
        image.start(size);
        let mut areas = std::mem::take(&mut image.areas);
        let mut draw = |random: &mut Random, area: Area| {
            let wanted = random.within(self.holes.clone());
            let holes = self.shape.draw(random, image, area, wanted);
            image.tally.add(holes as u64);
        };
        let whole = Area { top: 0, left: 0, height: size.0, width: 4 * size.1 };
        match &self.layout {
            Layout::Whole => draw(random, whole),
            Layout::Flush(count) => {
                whole.split(random, count, &mut areas);
                areas.iter().for_each(|&area| draw(random, area));
            }
            Layout::Scattered(count) => {
                whole.split(random, count, &mut areas);
                for area in &areas {
                    let area = area.shrink(random);
                    draw(random, area);
                }
            }
            Layout::Packed(sides) => whole.pack(random, sides, draw),
        }
        image.areas = areas;
    }
}

impl Area {
    /// Keeps cutting the largest box across its longer side.
    fn split(self, random: &mut Random, count: &Interval, areas: &mut Vec<Self>) {
        areas.clear();
        areas.push(self);
        for _ in 1..random.within(count.clone()) {
            let largest = areas
                .iter_mut()
                .filter(|area| area.height.max(area.width) >= 5)
                .max_by_key(|area| area.height * area.width);
            let Some(first) = largest else { break };
            let (mut second, is_tall) = (*first, first.height > first.width);
            let (side, start, rest) = match is_tall {
                true => (&mut first.height, &mut second.top, &mut second.height),
                false => (&mut first.width, &mut second.left, &mut second.width),
            };
            let least = (*side / 3).max(2);
            *side = random.within(least..=*side - 1 - least);
            (*start, *rest) = (*start + *side + 1, *rest - *side - 1);
            areas.push(second);
        }
    }

    /// A box inside this one, with at least two thirds of each side.
    fn shrink(self, random: &mut Random) -> Self {
        let [height, width] =
            [self.height, self.width].map(|side| random.within(side - side / 3..=side));
        self.place(random, height, width)
    }

    /// A box of this size, anywhere inside this one.
    fn place(self, random: &mut Random, height: usize, width: usize) -> Self {
        let top = self.top + random.within(0..=self.height - height);
        let left = self.left + random.within(0..=self.width - width);
        Self { top, left, height, width }
    }

    fn pack(self, random: &mut Random, sides: &Interval, mut draw: impl FnMut(&mut Random, Self)) {
        // The first box of a shelf or of the image is cut to fit; later ones must have full size.
        let next = |random: &mut Random, start: usize, end: usize| {
            (start == 0 || start + sides.start() <= end)
                .then(|| random.within(sides.clone()).min(end - start))
        };
        let mut top = 0;
        while let Some(shelf) = next(random, top, self.height) {
            let mut left = 0;
            while let Some(width) = next(random, left, self.width) {
                let height = random.within(shelf.min(*sides.start())..=shelf);
                let top = top + random.within(0..=shelf - height);
                draw(random, Self { top, left, height, width });
                left += width + 1;
            }
            top += shelf + 1;
        }
    }
}
