//! A rectangle of cells: the body of a case in both problems.
//!
//! Tidy rows are used where they lie in the input. Untidy ones are copied into that same form.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u8x64;
use fearless_simd_macros::simd;

use super::{Cells, Count, Cursor, MAX_CASE_BYTES, Parsed, Stop, is_line_end};
use crate::os::make_room;
use crate::parallel::Context;
use crate::simd::{block, load, low_bits, prefetch};

/// How much of a large rectangle one thread checks at a time.
const PART_BYTES: usize = 2 << 20;

/// Zeros after copied rows, so that kernels take the same paths as in the middle of a file.
const PADDING: usize = 128;

/// While one case is solved, the text this far ahead comes in from memory.
const PREFETCH_DISTANCE: usize = 12 << 10;

/// Row `r` starts at `r * stride` and is followed by its line end, which matches no cell.
#[derive(Clone, Copy)]
pub(crate) struct Rows<'a> {
    /// May run on past the last row, which spares vector loads their padding.
    pub text: &'a [u8],
    pub rows: usize,
    pub cols: usize,
    pub stride: usize,
}

impl<'a> Rows<'a> {
    /// The bytes of all rows, line ends included.
    #[inline(always)]
    pub fn bytes(&self) -> &'a [u8] {
        &self.text[..self.rows * self.stride]
    }

    #[inline(always)]
    pub fn band(&self, rows: Range<usize>) -> Self {
        Self { text: &self.text[rows.start * self.stride..], rows: rows.len(), ..*self }
    }

    /// Some columns as rows of their own, in `copy`.
    pub fn copy_columns<'b>(&self, cols: Range<usize>, copy: &'b mut Vec<u8>) -> Rows<'b> {
        copy.clear();
        for row in self.bytes().chunks(self.stride) {
            copy.extend_from_slice(&row[cols.clone()]);
            copy.push(b'\n');
        }
        Rows { text: copy, rows: self.rows, cols: cols.len(), stride: cols.len() + 1 }
    }

    /// Calls `visit` with each row's number and its `N` bytes from column `col`, whatever follows.
    #[inline(always)]
    pub fn for_each_block<const N: usize>(
        &self,
        col: usize,
        mut visit: impl FnMut(usize, &[u8; N]),
    ) {
        // The first loop has no call in it, so its vector constants stay in registers.
        let (mut row, mut at) = (0, col);
        // Long rows are read a few columns at a time, so what comes next lies beside these.
        let (ahead, step) = match self.stride {
            ..=256 => (PREFETCH_DISTANCE, 64),
            stride => (col + 2 * N, stride),
        };
        if let Some(last) = self.text.len().checked_sub(N) {
            while row < self.rows
                && at <= last
                && let Some(bytes) = self.text[at..].first_chunk()
            {
                prefetch(self.text, ahead + row * step);
                visit(row, bytes);
                (row, at) = (row + 1, at + self.stride);
            }
        }
        for row in row..self.rows {
            visit(row, &block(self.text, row * self.stride + col));
        }
    }

    /// Whether each row is followed by its line end.
    #[inline(always)]
    pub fn ends_are_in_place(&self) -> bool {
        // The last two bytes of each row, of which an LF covers only one.
        let (bytes, mut misplaced, mut end) = (self.bytes(), 0, self.stride - 2);
        while end < bytes.len().saturating_sub(1) {
            misplaced |=
                u16::from_le_bytes([bytes[end], bytes[end + 1]]) ^ u16::from_le_bytes(*b"\r\n");
            end += self.stride;
        }
        misplaced >> (8 * (self.cols + 2 - self.stride)) == 0
    }

    /// Whether the rows hold only `cells`, and each is followed by its line end.
    #[inline(always)]
    pub fn is_tidy<S: Simd>(&self, context: Context<'_, S>, cells: Cells) -> bool {
        match self.rows * self.stride {
            // A call would cost as much as these four vectors.
            ..=256 => self.adds_up(context.simd, cells),
            257..=PART_BYTES => self.adds_up_out_of_line(context.simd, cells),
            _ => self.adds_up_in_parts(context, cells),
        }
    }

    /// If every line end is in place and the cells add up, each of the other bytes is a cell.
    #[inline(always)]
    fn adds_up<S: Simd>(&self, simd: S, cells: Cells) -> bool {
        let (blocks, rest) = self.bytes().as_chunks::<64>();
        let last = cells.mask(load(simd, self.text, blocks.len() * 64)) & low_bits(rest.len());
        let mut count = last.count_ones() as usize;
        for block in blocks {
            count += cells.mask(u8x64::load_array_ref(simd, block)).count_ones() as usize;
        }
        self.ends_are_in_place() && count == self.rows * self.cols
    }

    #[simd]
    #[inline(never)]
    fn adds_up_out_of_line<S: Simd>(&self, simd: S, cells: Cells) -> bool {
        self.adds_up(simd, cells)
    }

    #[inline(never)]
    fn adds_up_in_parts<S: Simd>(
        self,
        Context { simd, executor }: Context<'_, S>,
        cells: Cells,
    ) -> bool {
        let height = PART_BYTES.div_ceil(self.stride);
        let band = |part: usize| self.band(part * height..self.rows.min((part + 1) * height));
        executor.all(self.rows.div_ceil(height), |part| band(part).adds_up_out_of_line(simd, cells))
    }
}

/// The line of two numbers that opens a case.
#[derive(Clone, Copy)]
pub(crate) struct CaseHeader {
    /// The offset of the first number.
    pub at: usize,
    pub rows: usize,
    pub cols: usize,
}

impl CaseHeader {
    /// The size of the rows if they are tidy.
    #[inline(always)]
    pub fn least_bytes(self) -> u64 {
        self.rows as u64 * (self.cols as u64 + 1)
    }
}

impl<'a> Cursor<'a> {
    /// Reads a header of at most `limits` rows and columns. `names` are what a fault expects at the
    /// first number, at the gap and at the second number.
    #[inline(always)]
    pub fn header(
        &mut self,
        names: [&'static str; 3],
        limits: (usize, usize),
    ) -> Parsed<CaseHeader> {
        self.start_line();
        let at = self.at;
        let rows = self.number(names[0], 1..=limits.0)?;
        self.gap(names[1])?;
        let cols = self.number(names[2], 1..=limits.1)?;
        let header = CaseHeader { at, rows, cols };
        self.limit_size(at, header.least_bytes())?;
        self.end_line("the end of the line after two numbers").map(|()| header)
    }

    /// Reads the rows that follow `header`.
    ///
    /// `read_if_tidy` lets a solver check the cells in the same pass that works on them. It gets
    /// the text where tidy rows would lie, and must answer as [`Rows::is_tidy`] does. If it says
    /// no, it is called again with a tidy copy, which is made in `spare`.
    #[inline(always)]
    pub fn read_rows<'b, S: Simd>(
        &mut self,
        context: Context<'_, S>,
        header @ CaseHeader { at, rows, cols }: CaseHeader,
        cells: Cells,
        spare: &'b mut Vec<u8>,
        mut read_if_tidy: impl FnMut(Rows<'_>, Cells) -> bool,
    ) -> Parsed<Rows<'b>>
    where
        'a: 'b,
    {
        self.skip_blank_lines();
        let text = &self.text[self.at..];
        let stride = cols + 1 + usize::from(text.get(cols) == Some(&b'\r') && !self.strict);
        let grid = Rows { text, rows, cols, stride };
        if rows.saturating_mul(stride) <= text.len() {
            if is_line_end(text[cols]) && read_if_tidy(grid, cells) {
                self.at += rows * stride;
                self.lines += rows as u64;
                return Ok(grid);
            }
        } else if !self.is_last && text.len() > stride {
            // Spares a large case that is still arriving from being copied.
            if grid.band(0..text.len() / stride).adds_up_in_parts(context, cells) {
                return Err(Stop::NeedMore(rows - text.len() / stride));
            }
        }
        self.copy_rows(header, cells, spare)?;
        self.limit_size(at, (self.at - at) as u64)?;
        let copy = Rows { text: spare, rows, cols, stride: cols + 1 };
        let is_tidy = read_if_tidy(copy, cells);
        debug_assert!(is_tidy);
        Ok(copy)
    }

    /// Refuses the case that starts at offset `case` if `size` bytes are too many.
    #[inline(always)]
    pub fn limit_size(&self, case: usize, size: u64) -> Parsed<()> {
        if size <= MAX_CASE_BYTES {
            return Ok(());
        }
        let limit = format_args!("a case within the limit of {} GiB of text", MAX_CASE_BYTES >> 30);
        Err(self.fault(case, limit, format_args!("one of at least {} bytes", Count(size))))
    }

    #[inline(never)]
    fn copy_rows(&mut self, header: CaseHeader, cells: Cells, copy: &mut Vec<u8>) -> Parsed<()> {
        copy.clear();
        // The header alone never decides an allocation: the text must be there too.
        let size =
            header.least_bytes().min((self.text.len() - self.at) as u64) as usize + 1 + PADDING;
        if make_room(copy, size).is_err() {
            return Err(self.fault(self.at, "a case that fits in memory", "a larger one"));
        }
        for row in 1..=header.rows {
            self.copy_row(header, row, cells, copy)
                .map_err(|stop| stop.before_lines(header.rows - row))?;
        }
        copy.extend_from_slice(&[0; PADDING]);
        Ok(())
    }

    /// Appends the cells of row `row`, counted from 1, and an LF.
    #[inline(always)]
    pub fn copy_row(
        &mut self,
        header: CaseHeader,
        row: usize,
        cells: Cells,
        copy: &mut Vec<u8>,
    ) -> Parsed<()> {
        self.start_line();
        match self.text[self.at..].get(..header.cols) {
            Some(line) if cells.holds_all(line) => {
                copy.extend_from_slice(line);
                self.at += header.cols;
            }
            _ => self.copy_spaced_row(header, row, cells, copy)?,
        }
        copy.push(b'\n');
        self.end_line("the end of the row, which has all the cells that the header gives")
    }

    fn copy_spaced_row(
        &mut self,
        header: CaseHeader,
        row: usize,
        cells: Cells,
        copy: &mut Vec<u8>,
    ) -> Parsed<()> {
        let CaseHeader { rows, cols, .. } = header;
        for col in 0..cols {
            self.skip_gaps();
            let byte = self.peek();
            if cells.holds(byte) {
                copy.push(byte);
                self.at += 1;
            } else if !self.is_at_end() && !is_line_end(byte) {
                return Err(self.unexpected(cells.name));
            } else if col == 0 {
                return Err(self.unexpected(format_args!("row {row} of {rows}")));
            } else {
                let expected = format_args!("{cols} cells in row {row} of {rows}");
                return Err(self.fault(self.at, expected, format_args!("only {col}")));
            }
        }
        Ok(())
    }
}
