//! Answers glyph cases: finds the shapes and writes what the task asks for.

use fearless_simd::{Simd, dispatch};

use super::bands::Band;
use super::rules::{self, Breach};
use super::survey::{Image, Shapes, Survey};
use super::{Bitmap, Glyph, format};
use crate::parallel::{Context, Executor};
use crate::problem::{CaseSolver, ChunkResult, Task};
use crate::text::{Cells, Cursor, Parsed, Rows, Stop};
use crate::{Format, NoteKind, Problem};

#[derive(Default)]
pub(crate) struct GlyphSolver {
    /// A copy of the digits, where the input's own rows will not do.
    spare: Vec<u8>,
    survey: Survey,
    negative: Survey,
    shapes: Shapes,
}

impl CaseSolver for GlyphSolver {
    const PROBLEM: Problem = Problem::Glyphs;
    const NOTE: NoteKind = NoteKind::UnknownGlyph;
    type Strip = Band;

    #[inline(always)]
    fn solve_case<S: Simd>(
        &mut self,
        context: Context<'_, S>,
        task: Task,
        head: Option<&Band>,
        cursor: &mut Cursor<'_>,
        sheet: &mut ChunkResult,
    ) -> Parsed<bool> {
        let case = cursor.at;
        let is_json = matches!(task, Task::Solve(Format::Jsonl, _));
        let digits = format::read(
            context,
            cursor,
            &mut self.spare,
            #[inline(always)]
            |digits, cells| {
                self.survey.image(
                    context,
                    head,
                    Image::Hex(digits, cells),
                    is_json,
                    &mut self.shapes,
                )
            },
        );
        let Some(digits) = digits? else { return Ok(false) };
        let Shapes { tally, glyphs } = &self.shapes;
        match task {
            Task::Solve(Format::Text, _) => tally.write_answer(&mut sheet.text),
            Task::Solve(Format::Jsonl, _) => format::write_json(&mut sheet.text, tally, glyphs),
            Task::Validate => rules::check(context.simd, &mut self.survey, &mut self.negative)
                .map_err(|breach| place(cursor, digits, breach))?,
        }
        if tally.unknown() > 0 {
            sheet.note(tally.unknown(), case);
        }
        sheet.answers += 1;
        Ok(true)
    }

    fn strip<S: Simd>(&mut self, context: Context<'_, S>, rows: Rows<'_>) -> Option<Band> {
        self.survey.reduce(context, Image::Hex(rows, Cells::HEX), false)
    }

    fn join(&mut self, upper: Band, lower: Band) -> Band {
        upper.join(lower, &mut self.survey.graph, false)
    }
}

#[cold]
fn place(
    cursor: &Cursor<'_>,
    digits: Rows<'_>,
    Breach { pixel: (row, col), expected, found }: Breach,
) -> Stop {
    // Strict rows are tidy, so they lie just behind the cursor.
    let at = cursor.at - digits.bytes().len() + row * digits.stride + col / 4;
    cursor.fault(at, expected, format_args!("{found} at pixel row {}, column {}", row + 1, col + 1))
}

impl GlyphSolver {
    pub fn find(&mut self, executor: &Executor, bitmap: &Bitmap) -> Vec<Glyph> {
        if bitmap.height() > 0 {
            dispatch!(executor.level, simd => self.survey.image(Context { simd, executor }, None, Image::Packed(bitmap), true, &mut self.shapes));
            return std::mem::take(&mut self.shapes.glyphs);
        }
        Vec::new()
    }
}
