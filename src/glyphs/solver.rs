//! Answers glyph cases: finds the shapes and writes what the task asks for.

use fearless_simd::{Simd, dispatch};

use super::rules::{self, Breach};
use super::survey::{Image, Shapes, Survey};
use super::{Bitmap, Glyph, format};
use crate::parallel::{Context, Executor};
use crate::problem::{CaseSolver, ChunkResult, Task};
use crate::text::{Cursor, Parsed, Rows, Stop};
use crate::{Format, NoteKind};

#[derive(Default)]
pub(crate) struct GlyphSolver {
    /// A copy of the digits, where the input's own rows will not do.
    spare: Vec<u8>,
    survey: Survey,
    negative: Survey,
    shapes: Shapes,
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
                    None,
                    Image::Hex(digits, cells),
                    is_json,
                    &mut self.shapes,
                )
            },
        );
        let Some(digits) = digits? else { return Ok(false) };
        let Shapes { tally, glyphs } = &self.shapes;
        match task {
            Task::Solve(Format::Text, _) => tally.write_answer(&mut result.output),
            Task::Solve(Format::Jsonl, _) => format::write_json(&mut result.output, tally, glyphs),
            Task::Validate => rules::check(context.simd, &mut self.survey, &mut self.negative)
                .map_err(|breach| place(cursor, digits, breach))?,
        }
        if tally.unknown() > 0 {
            result.note(tally.unknown(), case);
        }
        result.answers += 1;
        Ok(true)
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
