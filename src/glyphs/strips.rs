//! Solves a giant image as a stream brings it, so that its text need not be kept.
//!
//! The pipeline pauses before such an image. Its rows are then read in strips, each starting with
//! the last row of the one before. Every strip becomes a band in parallel, and bands join in order.

use std::ops::ControlFlow;

use fearless_simd::{Simd, dispatch};

use super::bands::Band;
use super::labeler::{Image, Labeler, Need};
use crate::batch::{
    Batch, Chunk, Cut, Sink, SolvedChunk, Splitter, frame_answers, leading_header, whole_lines,
};
use crate::error::{Error, NoteKind};
use crate::input::{Buffer, Edge};
use crate::parallel::{Executor, Pool};
use crate::problem::{ChunkResult, Problem};
use crate::text::{CaseHeader, Cells, Cursor, Parsed, Rows, Stop};

/// A smaller image is not worth a pause: it is gathered whole, and solved beside other cases.
const FEWEST_STRIPS: usize = 32;
/// With fewer rows to a strip, the seams would be too much of the work.
const FEWEST_ROWS: usize = 16;

/// Whether the next case is one for [`solve`].
pub(crate) fn is_next(splitter: &mut Splitter<'_>) -> bool {
    let Splitter { source, size } = splitter;
    source.is_stream()
        && leading_header(source.peek(*size).0).is_some_and(|(header, _)| {
            header.least_bytes() / FEWEST_STRIPS as u64 > *size as u64
                && header.cols < *size / FEWEST_ROWS
        })
}

/// Solves the next case, and gives `sink` its text answer, but none of its input.
pub(crate) fn solve(
    executor: &Executor,
    batch: &mut Batch<'_>,
    sink: &mut Sink<'_>,
) -> Result<ControlFlow<()>, Error> {
    let first = batch.sequencer.cases;
    let mut emit = |output: &[u8], read, count| {
        let (cases, answers) = (first..first + count, first..first + count);
        sink(SolvedChunk { problem: Problem::Glyphs, input: &[], output, read, cases, answers })
    };
    let (buffers, labelers) = (Pool::<Vec<u8>>::default(), Pool::<Labeler>::default());
    let mut reader = StripReader::new(batch);
    let (cols, mut whole) = (reader.header.cols, None::<Band>);
    let strips = std::iter::from_fn(|| {
        dispatch!(executor.level, simd => reader.next(simd, buffers.take_empty())).transpose()
    });
    let label = |strip: Result<(Vec<u8>, usize), Error>| {
        let (text, read) = strip?;
        let rows = Rows { text: &text, rows: text.len() / (cols + 1), cols, stride: cols + 1 };
        let image = Image::Hex(rows, Cells::HEX);
        let band = labelers.with(|labeler| {
            dispatch!(executor.level, simd => labeler.load(simd, image, 0..rows.rows).then(|| labeler.band(simd, 0, Need::Holes)))
        });
        buffers.give(text);
        Ok((band.expect("a strip is a tidy copy"), read))
    };
    executor.stream(strips, label, |labeled: Result<_, Error>| {
        let (band, read) = labeled?;
        whole = Some(match whole.take() {
            Some(above) => labelers.with(|labeler| above.join(band, &mut labeler.graph)),
            None => band,
        });
        emit(&[], read, 0).map(drop)
    })?;

    let tally = whole.expect("an image has a row").finish().tally;
    let StripReader { batch, header, header_text: text, lines, .. } = reader;
    let mut result =
        ChunkResult { cases: 1, answers: 1, consumed: text.len(), lines, ..Default::default() };
    result.note_count = tally.unknown();
    result.first_note = (0, header.at);
    tally.write_answer(&mut result.output);
    let end = batch.splitter.source.position;
    let mut chunk = Chunk { text, cut: Cut::Anywhere, end };
    batch.sequencer.commit(&mut chunk, &mut result, NoteKind::UnknownGlyph)?;
    emit(&frame_answers(Problem::Glyphs.framing(), first, result.output), end, 1)
}

struct StripReader<'b, 'a> {
    batch: &'b mut Batch<'a>,
    header: CaseHeader,
    header_text: Buffer<'a>,
    /// The rows, lines and bytes of the case that have been read.
    rows: usize,
    lines: u64,
    bytes: u64,
    last_row: Vec<u8>,
}

impl<'b, 'a> StripReader<'b, 'a> {
    fn new(batch: &'b mut Batch<'a>) -> Self {
        let Splitter { source, size } = &mut batch.splitter;
        let (header, end) = leading_header(source.peek(*size).0).expect("`is_next` saw a header");
        let header_text = source.take(end);
        let (lines, bytes) = (crate::text::count_lines(&header_text), (end - header.at) as u64);
        Self { batch, header, header_text, rows: 0, lines, bytes, last_row: Vec::new() }
    }

    /// Fills `strip` with tidy rows, and returns it with the stream's position. After the last row
    /// or a fault there are no more.
    #[inline(always)]
    fn next<S: Simd>(
        &mut self,
        _: S,
        mut strip: Vec<u8>,
    ) -> Result<Option<(Vec<u8>, usize)>, Error> {
        let Batch { splitter: Splitter { source, size }, sequencer, .. } = &mut *self.batch;
        let (header, case, mut size) = (self.header, Some(sequencer.cases + 1), *size);
        let mut rows = std::mem::replace(&mut self.rows, header.rows);
        strip.extend_from_slice(&self.last_row);
        while strip.len() == self.last_row.len() {
            if rows == header.rows {
                return Ok(None);
            }
            let (window, edge) =
                source.window(size).map_err(|cause| sequencer.unreadable(cause))?;
            let text = whole_lines(window, edge);
            let mut cursor = Cursor::new(text, edge == Edge::End, false);
            let copied = copy_whole_rows(&mut cursor, header, &mut rows, &mut strip);
            // Until the case is committed, the sequencer's line is that of the header.
            if let Err(Stop::Fault(_)) = copied {
                sequencer.lines += self.lines;
            }
            sequencer.check(copied, text, case)?;
            let seen = self.bytes + if rows < header.rows { text.len() } else { cursor.at } as u64;
            let size_check =
                Cursor::new(&self.header_text, true, false).limit_size(header.at, seen);
            sequencer.check(size_check, &self.header_text, case)?;
            let consumed = cursor.at;
            (self.lines, self.bytes) = (self.lines + cursor.lines, self.bytes + consumed as u64);
            size = size.max(2 * (window.len() - consumed));
            source.skip(consumed);
        }
        self.rows = rows;
        self.last_row = strip[strip.len() - header.cols - 1..].to_vec();
        Ok(Some((strip, source.position)))
    }
}

/// Copies the rows after the first `rows`, and stops before one that has not come whole.
#[inline(always)]
fn copy_whole_rows(
    cursor: &mut Cursor<'_>,
    header: CaseHeader,
    rows: &mut usize,
    strip: &mut Vec<u8>,
) -> Parsed<()> {
    while *rows < header.rows {
        cursor.skip_blank_lines();
        let (start, length) = (cursor.at, strip.len());
        cursor.copy_row(header, *rows + 1, Cells::HEX, strip).inspect_err(|_| {
            cursor.at = start;
            strip.truncate(length);
        })?;
        *rows += 1;
    }
    Ok(())
}
