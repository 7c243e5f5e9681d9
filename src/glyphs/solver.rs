//! Answers glyph cases: finds the shapes and writes what the task asks for.

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::bands::{self, BAND_PIXELS};
use super::glyph::Tally;
use super::labeler::{Image, Labeler, Need, Shapes};
use super::rules::{self, Breach};
use super::{Bitmap, Glyph, format};
use crate::error::NoteKind;
use crate::parallel::{Context, Executor, Pool};
use crate::problem::{CaseSolver, ChunkResult, Format, Task};
use crate::text::{Cursor, Parsed, Rows, Stop};

#[derive(Default)]
pub(crate) struct GlyphSolver {
    /// A copy of the digits, where the input's own rows will not do.
    spare: Vec<u8>,
    finder: ShapeFinder,
    negative: Labeler,
}

#[derive(Default)]
struct ShapeFinder {
    labeler: Labeler,
    band_labelers: Pool<Labeler>,
    shapes: Shapes,
}

impl ShapeFinder {
    /// Fills `shapes`, with any glyphs in order, and returns whether the image's text is tidy.
    #[inline(always)]
    fn find<S: Simd>(&mut self, context: Context<'_, S>, image: Image<'_>, need: Need) -> bool {
        let (Self { labeler, band_labelers, shapes }, (height, width)) = (self, image.size());
        if height.saturating_mul(width) > BAND_PIXELS {
            let Some(all) = bands::shapes(context, band_labelers, image, need) else {
                return false;
            };
            *shapes = all;
        } else if labeler.load(context.simd, image, 0..height) {
            match need {
                Need::Holes => labeler.count_holes(context.simd),
                Need::Bounds => labeler.find_boxes(context.simd),
            }
            (shapes.need, shapes.tally) = (need, Tally::default());
            shapes.glyphs.clear();
            match (need, &labeler.graph.holes[..]) {
                (Need::Holes, holes @ [_, _, ..]) => shapes.tally.add_all(holes),
                (_, holes) => (0..holes.len()).for_each(|shape| shapes.add(labeler.glyph(shape))),
            }
        } else {
            return false;
        }
        if need == Need::Bounds {
            shapes.glyphs.sort_unstable();
        }
        true
    }
}

impl CaseSolver for GlyphSolver {
    const NOTE: NoteKind = NoteKind::UnknownGlyph;

    #[inline(always)]
    fn solve_case<S: Simd>(
        &mut self,
        context: Context<'_, S>,
        task: Task,
        cursor: &mut Cursor<'_>,
        result: &mut ChunkResult,
    ) -> Parsed<bool> {
        if task == Task::Read {
            return self.count_case(context.simd, context.executor, cursor, result);
        }
        let case = cursor.at;
        let is_json = matches!(task, Task::Solve(Format::Jsonl, _));
        let need = if is_json { Need::Bounds } else { Need::Holes };
        let digits = format::read(
            context,
            cursor,
            &mut self.spare,
            #[inline(always)]
            |digits, cells| self.finder.find(context, Image::Hex(digits, cells), need),
        );
        let Some(digits) = digits? else { return Ok(false) };
        let ShapeFinder { labeler, shapes: Shapes { tally, glyphs, .. }, .. } = &mut self.finder;
        match task {
            Task::Solve(Format::Text, _) => tally.write_answer(&mut result.output),
            Task::Solve(Format::Jsonl, _) => format::write_json(&mut result.output, tally, glyphs),
            Task::Validate => rules::check(context.simd, labeler, &mut self.negative)
                .map_err(|breach| place(cursor, digits, breach))?,
            Task::Read => {}
        }
        if tally.unknown() > 0 {
            result.note(tally.unknown(), case);
        }
        result.answers += 1;
        Ok(true)
    }
}

#[cold]
fn place(cursor: &Cursor<'_>, digits: Rows<'_>, breach: Breach) -> Stop {
    let Breach { pixel: (row, col), rule: [expected, found] } = breach;
    // Strict rows are tidy, so they lie just behind the cursor.
    let at = cursor.at - digits.bytes().len() + row * digits.stride + col / 4;
    cursor.fault(at, expected, format_args!("{found} at pixel row {}, column {}", row + 1, col + 1))
}

impl GlyphSolver {
    /// Out of line, since tiny images notice any more code in the loop that solves them.
    #[simd]
    #[inline(never)]
    fn count_case<S: Simd>(
        &mut self,
        simd: S,
        executor: &Executor,
        cursor: &mut Cursor<'_>,
        result: &mut ChunkResult,
    ) -> Parsed<bool> {
        let context = Context { simd, executor };
        let digits = format::read(
            context,
            cursor,
            &mut self.spare,
            #[inline(always)]
            |rows, cells| rows.is_tidy(context, cells),
        );
        let is_case = digits?.is_some();
        result.answers += u64::from(is_case);
        Ok(is_case)
    }

    pub fn find(&mut self, executor: &Executor, bitmap: &Bitmap) -> Vec<Glyph> {
        if bitmap.height() == 0 {
            return Vec::new();
        }
        dispatch!(executor.level, simd => {
            self.finder.find(Context { simd, executor }, Image::Packed(bitmap), Need::Bounds)
        });
        std::mem::take(&mut self.finder.shapes.glyphs)
    }
}
