//! A case that owns its text, for making, shrinking and drawing.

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
        out.push(b'\n');
        push_pair(out, self.height(), self.cols);
        for row in self.cells.chunks(self.cols) {
            out.extend_from_slice(row);
            out.push(b'\n');
        }
        push_number(out, self.words.len() as u64);
        out.push(b'\n');
        for word in &self.words {
            out.extend_from_slice(word);
            out.push(b'\n');
        }
    }

    /// Writes the reference solver's answer, with the blank line before it.
    pub fn write_answer(&self, out: &mut Vec<u8>) {
        out.push(b'\n');
        for start in super::reference::starts(&self.rows(), &self.words) {
            let (row, col) = start.unwrap_or_default();
            push_pair(out, row, col);
        }
    }
}
