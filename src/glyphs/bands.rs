//! Finds the shapes of a large image in bands of rows, which run in parallel.
//!
//! Neighbouring bands share one row, their seam. A band finishes the shapes that touch neither of
//! its seams. Two bands join into one: their other shapes are the nodes of a graph, with an edge for
//! each run of the seam. Joins run in parallel too.

use std::ops::Range;

use fearless_simd::Simd;

use super::fill::Graph;
use super::labeler::{Image, Labeler, Need, Shapes};
use super::{Bounds, Glyph};
use crate::parallel::{Context, Pool};

/// A band this large stays in cache from decoding to filling.
pub(super) const BAND_PIXELS: usize = 1 << 21;
/// Fewer rows would make the seams too large a part of the work.
const FEWEST_ROWS: usize = 8;
/// An image wider than this is transposed if that makes its rows much shorter. Working memory
/// follows a row's runs, and holes are the same either way.
const WIDE: usize = BAND_PIXELS / 16;

/// What a band leaves for its joins.
pub(super) struct Band {
    finished: Shapes,
    open: Vec<Glyph>,
    /// For each run of the first and of the last row, its index in `open`.
    seams: [Vec<u32>; 2],
}

/// The shapes of `image`; `None` if its text is not tidy.
#[inline(never)]
pub(super) fn shapes<S: Simd>(
    context: Context<'_, S>,
    labelers: &Pool<Labeler>,
    image: Image<'_>,
    need: Need,
) -> Option<Shapes> {
    let (height, width) = image.size();
    // Even the shortest row takes a word of 64 pixels.
    let rows_for = |width: usize| (BAND_PIXELS / width.max(64)).max(FEWEST_ROWS);
    let simd = context.simd;
    if width <= WIDE || width / 8 <= height {
        let load = |labeler: &mut Labeler, rows| labeler.load(simd, image, rows);
        return in_bands(context, labelers, (height, rows_for(width)), load, need);
    }
    let load = |labeler: &mut Labeler, cols| labeler.load_columns(simd, image, cols);
    let cols = rows_for(height).next_multiple_of(64);
    let mut shapes = in_bands(context, labelers, (width, cols), load, need)?;
    for Glyph { bounds: Bounds { top, left, bottom, right }, .. } in &mut shapes.glyphs {
        (*top, *left, *bottom, *right) = (*left, *top, *right, *bottom);
    }
    Some(shapes)
}

fn in_bands<S: Simd>(
    Context { simd, executor }: Context<'_, S>,
    labelers: &Pool<Labeler>,
    (height, rows): (usize, usize),
    load: impl Fn(&mut Labeler, Range<usize>) -> bool + Sync,
    need: Need,
) -> Option<Shapes> {
    let band = |index: usize| {
        let (top, end) = (index * rows, height.min((index + 1) * rows + 1));
        labelers
            .with(|labeler| load(labeler, top..end).then(|| labeler.band(simd, top as u32, need)))
    };
    let join = |above: Band, below| labelers.with(|labeler| above.join(below, &mut labeler.graph));
    executor.reduce((height - 1).div_ceil(rows).max(1), band, join).map(Band::finish)
}

impl Labeler {
    /// Labels the rows that were loaded, the first of which is row `top` of the image.
    pub(super) fn band<S: Simd>(&mut self, simd: S, top: u32, need: Need) -> Band {
        self.label(simd, need);
        for bounds in &mut self.bounds {
            (bounds.top, bounds.bottom) = (top + bounds.top, top + bounds.bottom);
        }
        let (first, last) = (0..self.bitmap.count_runs(0), self.tracer.last_runs().iter().copied());
        Band::new(&self.graph, |shape| self.glyph(shape), first, last, Shapes::new(need))
    }
}

impl Band {
    /// Adds the shapes of a filled graph to `finished`, but for those with a run on a seam. `first`
    /// and `last` are the nodes of those runs.
    fn new(
        graph: &Graph,
        glyph: impl Fn(usize) -> Glyph,
        first: impl Iterator<Item = u32>,
        last: impl Iterator<Item = u32>,
        mut finished: Shapes,
    ) -> Self {
        let shape = |node| graph.shape_of(node) as u32;
        let mut seams: [Vec<_>; 2] = [first.map(shape).collect(), last.map(shape).collect()];
        let (mut open, mut index_of) = (Vec::new(), vec![None; graph.holes.len()]);
        seams.iter().flatten().for_each(|&shape| index_of[shape as usize] = Some(0));
        for (shape, index) in index_of.iter_mut().enumerate() {
            match index {
                Some(index) => {
                    *index = open.len() as u32;
                    open.push(glyph(shape));
                }
                None => finished.add(glyph(shape)),
            }
        }
        seams.iter_mut().flatten().for_each(|run| *run = index_of[*run as usize].unwrap_or(0));
        Self { finished, open, seams }
    }

    /// The shapes, if the band is a whole image.
    pub fn finish(mut self) -> Shapes {
        self.open.into_iter().for_each(|glyph| self.finished.add(glyph));
        self.finished
    }

    pub fn join(mut self, below: Self, graph: &mut Graph) -> Self {
        let ([first, upper], [lower, last]) = (&self.seams, &below.seams);
        let offset = self.open.len() as u32;
        let edges = upper.iter().zip(lower).map(|(&upper, lower)| [upper, offset + lower]);
        graph.fill(offset + below.open.len() as u32, edges);
        let mut wholes =
            Vec::from_iter(graph.holes.iter().map(|&holes| Glyph { holes, bounds: Bounds::EMPTY }));
        for (node, part) in (0..).zip(self.open.iter().chain(&below.open)) {
            let whole = &mut wholes[graph.shape_of(node)];
            whole.holes += part.holes;
            whole.bounds.include(part.bounds);
        }
        let (first, last) = (first.iter().copied(), last.iter().map(|part| offset + part));
        self.finished.merge(below.finished);
        Self::new(graph, |shape| wholes[shape], first, last, self.finished)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generate::Random;
    use crate::glyphs::{Bitmap, reference};
    use crate::parallel::Executor;

    #[test]
    fn bands_of_any_height_join_up() {
        let (executor, labelers) = (&Executor::new(None, None).unwrap(), Pool::default());
        let context = Context { simd: fearless_simd::Fallback::new(), executor };
        for index in 0..300 {
            let mut random = Random::new(1103, index);
            let mut bitmap = Bitmap::white(random.within(1..=24), random.within(1..=140));
            let ink = random.below(101);
            for row in 0..bitmap.height() {
                (0..bitmap.width()).for_each(|col| bitmap.set(row, col, random.below(100) < ink));
            }
            let (image, expected) = (Image::Packed(&bitmap), reference::glyphs(&bitmap));
            let tally = expected.iter().map(|glyph| glyph.holes).collect();
            for (rows, need) in
                [1, 2, 3, 7, 30].into_iter().zip([Need::Bounds, Need::Holes].repeat(3))
            {
                let load = |labeler: &mut Labeler, rows| labeler.load(context.simd, image, rows);
                let mut shapes =
                    in_bands(context, &labelers, (bitmap.height(), rows), load, need).unwrap();
                shapes.glyphs.sort();
                let glyphs = if need == Need::Bounds { &expected[..] } else { &[] };
                assert!(shapes.tally == tally && shapes.glyphs == glyphs, "{bitmap:?}");
            }
        }
    }
}
