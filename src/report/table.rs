//! Aligned columns for a terminal.

use std::fmt::Display;

/// Columns of text, which may be styled.
pub(crate) struct Table {
    /// This many columns are aligned left, and the rest right.
    left_columns: usize,
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(left_columns: usize, headings: impl IntoIterator<Item = String>) -> Self {
        Self { left_columns, rows: vec![Vec::from_iter(headings)] }
    }

    pub fn push(&mut self, row: impl IntoIterator<Item = String>) {
        self.rows.push(Vec::from_iter(row));
    }
}

impl Display for Table {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let width = |cell: &str| {
            anstream::adapter::strip_str(cell).map(|text| text.chars().count()).sum::<usize>()
        };
        let widest =
            |column: usize| self.rows.iter().map(|row| width(&row[column])).max().unwrap_or(0);
        let widths = Vec::from_iter((0..self.rows[0].len()).map(widest));
        let pad = |(column, cell): (usize, &String)| {
            let gap = " ".repeat(widths[column] - width(cell));
            if column < self.left_columns { format!("{cell}{gap}") } else { format!("{gap}{cell}") }
        };
        let line = |row: &Vec<String>| {
            Vec::from_iter(row.iter().enumerate().map(pad)).join("   ").trim_end().to_owned()
        };
        f.write_str(&Vec::from_iter(self.rows.iter().map(line)).join("\n"))
    }
}
