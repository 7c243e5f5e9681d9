//! A case that owns its text, for shrinking and drawing.
#![cfg_attr(not(feature = "cli"), expect(dead_code, reason = "generators use only `write_grid`"))]

use crate::text::{push_number, push_pair};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Case {
    pub cols: usize,
    /// Row after row, with nothing between them.
    pub cells: Vec<u8>,
    pub words: Vec<Vec<u8>>,
}

impl Case {
    pub fn height(&self) -> usize {
        self.cells.len() / self.cols
    }

    pub fn rows(&self) -> Vec<&[u8]> {
        self.cells.chunks(self.cols).collect()
    }

    /// Writes the case as a judge would, with the blank line before it.
    pub fn write(&self, out: &mut Vec<u8>) {
        Self::write_grid(out, &self.cells, self.cols, self.words.len());
        for word in &self.words {
            out.extend_from_slice(word);
            out.push(b'\n');
        }
    }

    /// Writes all of a case that comes before its words, and returns where its first row is.
    #[inline]
    pub fn write_grid(out: &mut Vec<u8>, cells: &[u8], cols: usize, words: usize) -> usize {
        out.push(b'\n');
        push_pair(out, cells.len() / cols, cols);
        let first_row = out.len();
        for row in cells.chunks(cols) {
            out.extend_from_slice(row);
            out.push(b'\n');
        }
        push_number(out, words as u64);
        out.push(b'\n');
        first_row
    }

    /// Writes the reference solver's answer, with the blank line before it.
    pub fn write_answer(&self, out: &mut Vec<u8>) {
        super::reference::write_answer(&self.rows(), &self.words, out);
    }
}
