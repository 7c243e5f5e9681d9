//! Finds the shapes of an image: whole if it is small, else in bands that run in parallel.
//!
//! Neighbouring bands share one row. A band finishes the shapes that touch neither of its seams.
//! Two bands join into one: their other shapes are the nodes of a graph, with a link for each run of
//! the shared row. Joins run in parallel too.

use fearless_simd::Simd;

use super::fill::Graph;
use super::glyph::Tally;
use super::survey::{Image, Need, Shapes, Survey};
use super::{Bounds, Glyph};
use crate::parallel::{Context, Executor};

/// A band this large stays in cache from decoding to filling.
const BAND_PIXELS: usize = 1 << 21;
/// Fewer rows would make the seams too large a part of the work.
const FEWEST_BAND_ROWS: usize = 32;

/// What a band leaves for its joins.
#[derive(Clone)]
pub(crate) struct Band {
    finished: Shapes,
    open: Vec<Glyph>,
    /// For each run of the first and of the last row, its index in `open`.
    seams: [Vec<u32>; 2],
}

impl Survey {
    /// Fills `shapes`, with the glyphs ordered by their boxes if `with_bounds`. Returns whether
    /// the image's text is tidy; if not, `shapes` means nothing. The image goes on from `head`.
    #[inline(always)]
    pub(super) fn image<S: Simd>(
        &mut self,
        Context { simd, executor }: Context<'_, S>,
        head: Option<&Band>,
        image: Image<'_>,
        with_bounds: bool,
        shapes: &mut Shapes,
    ) -> bool {
        let (height, width) = image.size();
        shapes.tally = Tally::default();
        shapes.glyphs.clear();
        if height.saturating_mul(width) <= BAND_PIXELS && head.is_none() {
            if !self.load(simd, image, 0..height) {
                return false;
            }
            if with_bounds {
                self.run(simd, Need::Bounds)
            } else {
                self.count_holes(simd)
            }
            (0..self.graph.holes.len())
                .for_each(|shape| shapes.add(self.glyph(shape), with_bounds));
        } else {
            let Some(mut whole) = self.reduce(Context { simd, executor }, image, with_bounds)
            else {
                return false;
            };
            if let Some(head) = head {
                whole = head.clone().join(whole, &mut self.graph, with_bounds);
            }
            *shapes = whole.finish(with_bounds);
        }
        if with_bounds {
            shapes.glyphs.sort_unstable();
        }
        true
    }

    /// The image as one band; `None` if its text is not tidy.
    pub(super) fn reduce<S: Simd>(
        &mut self,
        Context { simd, executor }: Context<'_, S>,
        image: Image<'_>,
        with_bounds: bool,
    ) -> Option<Band> {
        let (height, width) = image.size();
        let rows = (BAND_PIXELS / width.max(64)).max(FEWEST_BAND_ROWS.min(height / 8)).max(1);
        in_bands(simd, executor, self, image, rows, with_bounds)
    }

    /// Sorts the shapes of the band just surveyed, which starts at row `top`.
    fn band(&self, top: usize, with_bounds: bool) -> Band {
        let first_runs = self.bitmap.count_runs(0);
        let last_runs = self.tracer.last_runs();
        let glyph = |shape: usize| {
            let mut glyph = self.glyph(shape);
            if with_bounds {
                glyph.bounds.top += top as u32;
                glyph.bounds.bottom += top as u32;
            }
            glyph
        };
        Band::sort(&self.graph, glyph, 0..first_runs, last_runs.iter().copied(), with_bounds)
    }
}

impl Band {
    /// Sorts the shapes of a filled graph, given the nodes of the runs on the two seams.
    fn sort(
        graph: &Graph,
        glyph: impl Fn(usize) -> Glyph,
        first_runs: impl Iterator<Item = u32>,
        last_runs: impl Iterator<Item = u32>,
        with_bounds: bool,
    ) -> Self {
        let shape_of = |node| graph.shape_of(node) as u32;
        let mut seams: [Vec<_>; 2] =
            [first_runs.map(shape_of).collect(), last_runs.map(shape_of).collect()];
        let mut index_of = vec![None; graph.holes.len()];
        seams.iter().flatten().for_each(|&shape| index_of[shape as usize] = Some(0));
        let (mut finished, mut open) = (Shapes::default(), Vec::new());
        for (shape, index) in index_of.iter_mut().enumerate() {
            match index {
                Some(index) => {
                    *index = open.len() as u32;
                    open.push(glyph(shape));
                }
                None => finished.add(glyph(shape), with_bounds),
            }
        }
        seams.iter_mut().flatten().for_each(|run| *run = index_of[*run as usize].unwrap_or(0));
        Self { finished, open, seams }
    }

    /// The shapes, if the band is a whole image.
    fn finish(mut self, with_bounds: bool) -> Shapes {
        self.open.into_iter().for_each(|glyph| self.finished.add(glyph, with_bounds));
        self.finished
    }

    pub(super) fn join(mut self, below: Self, graph: &mut Graph, with_bounds: bool) -> Self {
        let ([first, upper], [lower, last]) = (&self.seams, &below.seams);
        let offset = self.open.len() as u32;
        graph.links.clear();
        graph.links.extend(upper.iter().zip(lower).map(|(&upper, lower)| [upper, offset + lower]));
        (graph.node_count, graph.link_count) = (self.open.len() + below.open.len(), upper.len());
        graph.fill();
        let mut wholes =
            Vec::from_iter(graph.holes.iter().map(|&holes| Glyph { holes, bounds: Bounds::EMPTY }));
        for (node, part) in (0..).zip(self.open.iter().chain(&below.open)) {
            let whole = &mut wholes[graph.shape_of(node)];
            whole.holes += part.holes;
            whole.bounds.include(part.bounds);
        }
        let (first, last) = (first.iter().copied(), last.iter().map(|part| offset + part));
        let joined = Self::sort(graph, |shape| wholes[shape], first, last, with_bounds);
        self.finished.merge(below.finished);
        self.finished.merge(joined.finished);
        Self { finished: self.finished, ..joined }
    }
}

/// `None` if the image's text is not tidy.
#[inline(never)]
fn in_bands<S: Simd>(
    simd: S,
    executor: &Executor,
    survey: &mut Survey,
    image: Image<'_>,
    rows: usize,
    with_bounds: bool,
) -> Option<Band> {
    let height = image.size().0;
    let count = (height - 1).div_ceil(rows).max(1);
    let band = |survey: &mut Survey, band| {
        let top = band * rows;
        survey.load(simd, image, top..height.min(top + rows + 1)).then(|| {
            survey.run(simd, if with_bounds { Need::Bounds } else { Need::Holes });
            survey.band(top, with_bounds)
        })
    };
    let join =
        |survey: &mut Survey, above: Band, below| above.join(below, &mut survey.graph, with_bounds);
    executor.reduce(count, survey, band, join)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generate::Random;
    use crate::glyphs::{Bitmap, reference};

    #[test]
    fn bands_of_any_height_join_up() {
        let (executor, simd) = (Executor::new(None, None).unwrap(), fearless_simd::Fallback::new());
        let mut survey = Survey::default();
        for index in 0..300 {
            let mut random = Random::new(1103, index);
            let mut bitmap = Bitmap::white(random.within(1..=24), random.within(1..=140));
            let ink = random.below(101);
            for row in 0..bitmap.height() {
                (0..bitmap.width()).for_each(|col| bitmap.set(row, col, random.below(100) < ink));
            }
            let expected = reference::glyphs(&bitmap);
            for (rows, with_bounds) in [(1, true), (2, false), (3, true), (7, false), (30, true)] {
                let mut shapes = in_bands(
                    simd,
                    &executor,
                    &mut survey,
                    Image::Packed(&bitmap),
                    rows,
                    with_bounds,
                )
                .unwrap()
                .finish(with_bounds);
                shapes.glyphs.sort();
                assert!(
                    shapes.tally == expected.iter().map(|glyph| glyph.holes).collect(),
                    "{bitmap:?}"
                );
                assert_eq!(
                    shapes.glyphs,
                    if with_bounds { &expected[..] } else { &[] },
                    "{bitmap:?}"
                );
            }
        }
    }
}
