//! The steps from one bitmap to its shapes: load, trace, fill, and on request measure.

use std::ops::Range;

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::events::{Scanner, count_if_small};
use super::fill::Graph;
use super::glyph::Tally;
use super::trace::Tracer;
use super::{Bitmap, Bounds, Glyph, hex};
use crate::text::{Cells, Rows};

#[derive(Clone, Copy)]
pub(crate) enum Image<'a> {
    /// Rows that have yet to prove tidy.
    Hex(Rows<'a>, Cells),
    Packed(&'a Bitmap),
}

impl Image<'_> {
    #[inline(always)]
    pub fn size(self) -> (usize, usize) {
        match self {
            Self::Hex(digits, _) => (digits.rows, 4 * digits.cols),
            Self::Packed(bitmap) => (bitmap.height(), bitmap.width()),
        }
    }
}

/// The shapes found; `glyphs` is filled only for [`Need::Bounds`].
#[derive(Default)]
pub(crate) struct Shapes {
    pub need: Need,
    pub tally: Tally,
    pub glyphs: Vec<Glyph>,
}

impl Shapes {
    pub fn new(need: Need) -> Self {
        Self { need, ..Self::default() }
    }

    pub fn merge(&mut self, other: Self) {
        self.tally.merge(other.tally);
        self.glyphs.extend(other.glyphs);
    }

    #[inline(always)]
    pub fn add(&mut self, glyph: Glyph) {
        self.tally.add(glyph.holes);
        if self.need == Need::Bounds {
            self.glyphs.push(glyph);
        }
    }
}

/// What a labeler must find out.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Need {
    /// Each shape's holes, and the shapes of the runs in the first and last rows.
    #[default]
    Holes,
    /// Also each shape's box, and the shape of every run.
    Bounds,
}

/// Traces and fills one bitmap, and keeps the memory for the next.
#[derive(Default)]
pub(crate) struct Labeler {
    pub bitmap: Bitmap,
    pub graph: Graph,
    scanner: Scanner,
    pub tracer: Tracer,
    /// One for each shape, if they were asked for.
    pub bounds: Vec<Bounds>,
    /// Columns on their way to being transposed, as text and as pixels.
    columns: (Vec<u8>, Bitmap),
}

impl Labeler {
    /// Returns whether the rows are tidy.
    #[inline(always)]
    pub fn load<S: Simd>(&mut self, simd: S, image: Image<'_>, rows: Range<usize>) -> bool {
        match image {
            Image::Hex(digits, cells) => {
                hex::decode(simd, digits.band(rows), cells, &mut self.bitmap)
            }
            Image::Packed(bitmap) => {
                self.bitmap.copy_rows(bitmap, rows);
                true
            }
        }
    }

    /// [`Self::load`] for the transposed image. `cols` must start at a multiple of 64.
    #[simd]
    #[inline(never)]
    pub fn load_columns<S: Simd>(&mut self, simd: S, image: Image<'_>, cols: Range<usize>) -> bool {
        let (text, upright) = &mut self.columns;
        match image {
            Image::Hex(digits, cells) => {
                let cut = digits.copy_columns(cols.start / 4..cols.end.div_ceil(4), text);
                let is_tidy = hex::decode(simd, cut, cells, upright);
                self.bitmap.transpose(upright, 0..cols.len());
                is_tidy && (cols.start > 0 || digits.ends_are_in_place())
            }
            Image::Packed(bitmap) => {
                self.bitmap.transpose(bitmap, cols);
                true
            }
        }
    }

    /// Finds only each shape's holes, in a bitmap that has no frame.
    #[inline(always)]
    pub fn count_holes<S: Simd>(&mut self, simd: S) {
        // With a single birth there is one node, and each merge is a loop on it.
        if let Some((1, merges)) = count_if_small(simd, &self.bitmap) {
            self.graph.holes.clear();
            self.graph.holes.push(merges);
        } else {
            self.label(simd, Need::Holes);
        }
    }

    /// Finds each shape's holes and box, in a bitmap that has no frame.
    #[simd]
    #[inline(never)]
    pub fn find_boxes<S: Simd>(&mut self, simd: S) {
        if self.bitmap.stride() == 1 {
            // A lone shape's box is that of all black pixels, which needs no look at its runs.
            self.count_holes(simd);
            if self.graph.holes.len() == 1 {
                self.bounds.clear();
                return self.bounds.push(self.bitmap.narrow_bounds());
            }
        }
        self.label(simd, Need::Bounds);
    }

    /// Finds the shapes of `self.bitmap`.
    #[inline(always)]
    pub fn label<S: Simd>(&mut self, simd: S, need: Need) {
        self.bounds.clear();
        let events = self.scanner.scan(simd, &self.bitmap);
        match need {
            Need::Holes => self.tracer.trace::<S, false>(simd, events),
            Need::Bounds => self.tracer.trace::<S, true>(simd, events),
        }
        self.tracer.fill(&mut self.graph);
        if need == Need::Bounds {
            self.measure(simd);
        }
    }

    #[simd]
    #[inline(never)]
    fn measure<S: Simd>(&mut self, _simd: S) {
        let mut bounds = std::mem::take(&mut self.bounds);
        bounds.resize(self.graph.holes.len(), Bounds::EMPTY);
        self.for_each_run(|shape, row, cols| {
            let (row, left, right) =
                (row as u32, cols.start as u32, cols.end.saturating_sub(1) as u32);
            bounds[shape].include(Bounds { top: row, left, bottom: row, right });
        });
        self.bounds = bounds;
    }

    /// Calls `visit` with each run's shape, row and columns, after labeling for [`Need::Bounds`].
    #[inline(always)]
    pub fn for_each_run(&self, mut visit: impl FnMut(usize, usize, Range<usize>)) {
        let mut nodes = self.tracer.all_runs().iter();
        self.bitmap.for_each_run(|row, cols| {
            if let Some(&node) = nodes.next() {
                visit(self.graph.shape_of(node), row, cols);
            }
        });
    }

    #[inline(always)]
    pub fn glyph(&self, shape: usize) -> Glyph {
        Glyph {
            holes: self.graph.holes[shape],
            bounds: self.bounds.get(shape).copied().unwrap_or(Bounds::EMPTY),
        }
    }
}
