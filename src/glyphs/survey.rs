//! The steps from one bitmap to its shapes: load, trace, fill, and on request measure.

use std::ops::Range;

use fearless_simd::Simd;

use super::fill::Graph;
use super::glyph::Tally;
use super::trace::Tracer;
use super::{Bitmap, Bounds, Glyph, format};
use crate::text::Rows;

#[derive(Clone, Copy)]
pub(super) enum Image<'a> {
    Hex(Rows<'a>),
    Packed(&'a Bitmap),
}

impl Image<'_> {
    #[inline(always)]
    pub fn size(self) -> (usize, usize) {
        match self {
            Self::Hex(digits) => (digits.rows, 4 * digits.cols),
            Self::Packed(bitmap) => (bitmap.height(), bitmap.width()),
        }
    }
}

/// The shapes found; `glyphs` is filled only on request.
#[derive(Default)]
pub(super) struct Shapes {
    pub tally: Tally,
    pub glyphs: Vec<Glyph>,
}

impl Shapes {
    #[inline(always)]
    pub fn add(&mut self, glyph: Glyph, with_bounds: bool) {
        self.tally.add(glyph.holes);
        if with_bounds {
            self.glyphs.push(glyph);
        }
    }
}

/// Traces and fills one bitmap, and keeps the memory for the next.
#[derive(Default)]
pub(super) struct Survey {
    pub bitmap: Bitmap,
    pub graph: Graph,
    pub tracer: Tracer,
    /// One for each shape, if they were asked for.
    bounds: Vec<Bounds>,
}

impl Survey {
    #[inline(always)]
    pub fn load<S: Simd>(&mut self, simd: S, image: Image<'_>, rows: Range<usize>) {
        match image {
            Image::Hex(digits) => format::decode(simd, digits.band(rows), &mut self.bitmap),
            Image::Packed(bitmap) => self.bitmap.copy_rows(bitmap, rows),
        }
    }

    /// Surveys `self.bitmap`.
    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S, with_bounds: bool) {
        self.bounds.clear();
        if with_bounds {
            self.run_with_bounds(simd);
        } else {
            self.tracer.trace::<S, false>(simd, &self.bitmap, &mut self.graph);
            self.graph.fill();
        }
    }

    #[inline(never)]
    fn run_with_bounds<S: Simd>(&mut self, simd: S) {
        simd.vectorize(
            #[inline(always)]
            || {
                self.tracer.trace::<S, true>(simd, &self.bitmap, &mut self.graph);
                self.graph.fill();
                let mut bounds = std::mem::take(&mut self.bounds);
                bounds.resize(self.graph.holes.len(), Bounds::EMPTY);
                self.for_each_run(|shape, row, cols| {
                    let (row, left, right) =
                        (row as u32, cols.start as u32, cols.end.saturating_sub(1) as u32);
                    bounds[shape].include(Bounds { top: row, left, bottom: row, right });
                });
                self.bounds = bounds;
            },
        );
    }

    /// Calls `visit` with each run's shape, row and columns, after a run with bounds.
    #[inline(always)]
    pub fn for_each_run(&self, mut visit: impl FnMut(usize, usize, Range<usize>)) {
        let mut nodes = self.tracer.all_runs().iter();
        self.bitmap.for_each_run(|row, cols| {
            if let Some(&node) = nodes.next() {
                visit(self.graph.shape_of[node as usize] as usize, row, cols);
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
