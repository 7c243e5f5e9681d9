//! Columns that fit a terminal, or whole in Markdown.

use super::document::Span;
use crate::text::printable;

const WIDTH: usize = 100;
const GAP: &str = "  ";
const ELLIPSIS: &str = "...";
const NARROWEST_CUT: usize = 14;

/// How a column is aligned, and what it gives up when the table is too wide.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Column {
    /// Loses its middle, as paths and commands differ at their ends.
    Name,
    /// Loses its end.
    Prose,
    /// Stays whole.
    Word,
    /// Stays whole, and is aligned right.
    Figure,
}

pub(super) struct Table {
    columns: Vec<Column>,
    /// The headings come first.
    rows: Vec<Vec<Span>>,
}

impl Table {
    pub fn new<H: Into<Span>>(columns: impl IntoIterator<Item = (Column, H)>) -> Self {
        let (columns, headings) =
            columns.into_iter().map(|(column, heading)| (column, heading.into())).unzip();
        Self { columns, rows: vec![headings] }
    }

    /// Cells that are not given stay empty. A column with only empty cells is not shown.
    pub fn push(&mut self, row: impl IntoIterator<Item = Span>) {
        let mut row = Vec::from_iter(row);
        row.resize(self.columns.len(), Span::default());
        self.rows.push(row);
    }

    pub fn is_empty(&self) -> bool {
        self.rows.len() == 1
    }

    fn shown(&self) -> Vec<usize> {
        let has_text = |&at: &usize| self.rows[1..].iter().any(|row| !row[at].text.is_empty());
        (0..self.columns.len()).filter(has_text).collect()
    }

    /// Each shown column with its width. The widest are cut first, and prose gets a double share.
    fn layout(&self) -> Vec<(usize, usize)> {
        let widest = |at: usize, rows: &[Vec<Span>]| {
            rows.iter().map(|row| printable(&row[at].text).chars().count()).max().unwrap_or(0)
        };
        let bounds = |at: usize| {
            let least = match self.columns[at] {
                Column::Name | Column::Prose => NARROWEST_CUT,
                Column::Word | Column::Figure => widest(at, &self.rows[1..]).max(NARROWEST_CUT),
            };
            (at, least, widest(at, &self.rows))
        };
        let bounds = Vec::from_iter(self.shown().into_iter().map(bounds));
        let capped = |cap: usize| {
            bounds.iter().map(move |&(at, least, most)| {
                let share = if self.columns[at] == Column::Prose { cap * 2 } else { cap };
                (at, most.min(share.max(least)))
            })
        };
        let fits = |&cap: &usize| {
            capped(cap).map(|(_, width)| width + GAP.len()).sum::<usize>() <= WIDTH + GAP.len()
        };
        capped((0..=WIDTH).rev().find(fits).unwrap_or(0)).collect()
    }

    pub fn text(&self) -> String {
        let layout = self.layout();
        let cell = |Span { text, style }: &Span, column, width: usize| {
            let text = cut(&printable(text), column, width);
            let gap = " ".repeat(width - text.chars().count());
            match column {
                Column::Figure => format!("{gap}{style}{text}{style:#}"),
                _ => format!("{style}{text}{style:#}{gap}"),
            }
        };
        let line = |row: &Vec<Span>| {
            let cells = layout.iter().map(|&(at, width)| cell(&row[at], self.columns[at], width));
            Vec::from_iter(cells).join(GAP).trim_end().to_owned()
        };
        Vec::from_iter(self.rows.iter().map(line)).join("\n")
    }

    pub fn markdown(&self) -> String {
        let shown = self.shown();
        let line = |cell: &dyn Fn(usize) -> String| {
            format!("| {} |", Vec::from_iter(shown.iter().map(|&at| cell(at))).join(" | "))
        };
        let mut lines =
            Vec::from_iter(self.rows.iter().map(|row| line(&|at| row[at].for_markdown())));
        let rule = |at: usize| if self.columns[at] == Column::Figure { "--:" } else { "---" };
        lines.insert(1, line(&|at| rule(at).into()));
        lines.join("\n")
    }
}

fn cut(text: &str, column: Column, width: usize) -> String {
    let letters = Vec::from_iter(text.chars());
    if letters.len() <= width {
        return text.into();
    }
    let kept = width - ELLIPSIS.len();
    let head = if column == Column::Prose { kept } else { kept / 3 };
    let [start, end] = [&letters[..head], &letters[letters.len() - (kept - head)..]];
    String::from_iter(start) + ELLIPSIS + &String::from_iter(end)
}
