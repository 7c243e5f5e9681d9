//! A report for people, as text for a terminal or as Markdown.
//!
//! A document holds raw text. Each format escapes it, so no name or output can become markup.

use anstream::adapter::strip_str;
use clap::builder::styling::{AnsiColor, Style};

use super::table::Table;
use crate::text::printable;

pub(crate) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default();
pub(crate) const DOUBT: Style = AnsiColor::Yellow.on_default().bold();

/// Text in one style.
#[derive(Clone, Default)]
pub(super) struct Span {
    pub text: String,
    pub style: Style,
}

impl Span {
    pub fn new(style: Style, text: impl ToString) -> Self {
        Self { text: text.to_string(), style }
    }

    pub fn good_if(is_good: bool, text: impl ToString) -> Self {
        Self::new(if is_good { GOOD } else { BAD }, text)
    }

    fn for_terminal(&self) -> String {
        format!("{0}{1}{0:#}", self.style, printable(&self.text))
    }

    pub fn for_markdown(&self) -> String {
        let (text, mut escaped) = (printable(&self.text).trim().to_owned(), String::new());
        for (at, letter) in text.char_indices() {
            let starts_link = (letter == ':' && text[at..].starts_with(":/"))
                || (letter == '.' && text[..at].ends_with("www"));
            let starts_list = at == 0 && (text.starts_with("- ") || text.starts_with("+ "));
            if "\\`*_[]<>|~&$#".contains(letter) || starts_link || starts_list {
                escaped.push('\\');
            }
            escaped.push(letter);
            // No escape stops a code host from linking `@name` and `#1`, but a word joiner does.
            if "@#".contains(letter) {
                escaped.push_str("&#8288;");
            }
        }
        if self.style == BAD && !text.is_empty() { format!("**{escaped}**") } else { escaped }
    }
}

impl<T: Into<String>> From<T> for Span {
    fn from(text: T) -> Self {
        Self { text: text.into(), style: Style::new() }
    }
}

enum Block {
    /// A line, and lines under it that keep their spaces.
    Paragraph(Span, Vec<String>),
    Table(Option<String>, Table),
}

#[derive(Default)]
pub(crate) struct Document {
    blocks: Vec<Block>,
    /// What a reader sees first: the last line on a terminal, and the first in Markdown.
    conclusions: Vec<Span>,
    /// Text leaves these to the caller, for standard error.
    pub notes: Vec<String>,
}

impl Document {
    pub(super) fn say(&mut self, line: impl Into<Span>) {
        self.quote(line, Vec::new());
    }

    pub(super) fn quote(&mut self, line: impl Into<Span>, quoted: Vec<String>) {
        self.blocks.push(Block::Paragraph(line.into(), quoted));
    }

    /// An empty table is left out.
    pub(super) fn table(&mut self, title: Option<String>, table: Table) {
        if !table.is_empty() {
            self.blocks.push(Block::Table(title, table));
        }
    }

    pub(super) fn conclude(&mut self, line: Span) {
        self.conclusions.push(line);
    }

    /// With colours, which `anstream` removes where they are not wanted.
    pub fn text(&self) -> String {
        let blocks = self.blocks.iter().map(|block| match block {
            Block::Paragraph(line, quoted) => {
                let quoted = quoted.iter().map(|line| format!("\n  {}", printable(line)));
                line.for_terminal() + &String::from_iter(quoted)
            }
            Block::Table(title, table) => {
                title.iter().map(|title| printable(title) + "\n").chain([table.text()]).collect()
            }
        });
        Vec::from_iter(blocks.chain(self.conclusions.iter().map(Span::for_terminal))).join("\n\n")
    }

    pub(super) fn plain_text(&self) -> String {
        strip_str(&self.text()).to_string()
    }

    pub(super) fn markdown(&self) -> String {
        let escape = |text: &str| Span::from(text).for_markdown();
        let blocks = self.blocks.iter().map(|block| match block {
            Block::Paragraph(line, quoted) => {
                // An indented block, unlike a fenced one, cannot be ended from inside.
                let gap = if quoted.is_empty() { "" } else { "\n" };
                let quoted = quoted.iter().map(|line| format!("\n    {}", printable(line)));
                line.for_markdown() + gap + &String::from_iter(quoted)
            }
            Block::Table(title, table) => {
                let title = title.iter().map(|title| format!("### {}\n\n", escape(title)));
                title.chain([table.markdown()]).collect()
            }
        });
        let notes = self.notes.iter().map(|note| format!("Note: {}", escape(note)));
        let conclusions = self.conclusions.iter().map(Span::for_markdown);
        Vec::from_iter(conclusions.chain(blocks).chain(notes)).join("\n\n")
    }
}
