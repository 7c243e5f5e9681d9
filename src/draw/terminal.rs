//! A picture as text: in colour, or in plain ASCII that survives a log file.

use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::{RgbColor, Style};

use super::picture::Cell;
use super::{Ink, Picture, Room};

/// Standard output, as a place for pictures.
#[derive(Clone, Copy)]
pub(crate) struct Terminal {
    cols: usize,
    has_colour: bool,
}

impl Terminal {
    pub fn stdout() -> Self {
        let stdout = std::io::stdout();
        let cols = rustix::termios::tcgetwinsize(&stdout).map_or(0, |size| size.ws_col.into());
        let has_colour = AutoStream::choice(&stdout) != ColorChoice::Never;
        Self { cols: if cols >= 20 { cols } else { 200 }, has_colour }
    }

    pub fn room(self) -> Room {
        // Without colours, a mark follows each letter.
        let letters = if self.has_colour { self.cols } else { self.cols / 2 };
        Room { letters: (200, letters), pixels: (200, self.cols) }
    }

    pub fn render(self, picture: &Picture) -> String {
        let (cols, is_wide) = (picture.cols, 2 * picture.cols <= self.cols);
        let mut lines = vec![picture.title.clone()];
        if self.has_colour && !picture.is_lettered && !is_wide {
            for pair in picture.cells.chunks(2 * cols) {
                let ink = |at: usize| pair.get(at)?.ink;
                lines.push((0..cols).map(|col| half_blocks(ink(col), ink(cols + col))).collect());
            }
        } else {
            for row in picture.cells.chunks(cols) {
                let cells = row.iter().map(|&cell| self.cell(cell, picture.is_lettered, is_wide));
                lines.push(String::from_iter(cells).trim_end().into());
            }
        }
        lines.extend(picture.legend().map(|(ink, text)| match ink.filter(|_| self.has_colour) {
            Some(ink) => format!("{} {text}", half_blocks(Some(ink), Some(ink))),
            None => text,
        }));
        lines.join("\n")
    }

    fn cell(self, Cell { ink, symbol }: Cell, is_lettered: bool, is_wide: bool) -> String {
        let (symbol, gap) = (char::from(symbol), if is_wide { " " } else { "" });
        match (ink, self.has_colour) {
            (Some(ink), true) => {
                let grey = if matches!(ink, Ink::Solid(_)) { 255 } else { 0 };
                let style = RgbColor(grey, grey, grey).on(colour(ink));
                format!("{style}{symbol}{gap}{style:#}")
            }
            (None, true) => format!("{symbol}{gap}"),
            (_, false) if is_lettered => format!("{symbol}{}", ink.map_or(' ', |_| '*')),
            (_, false) => symbol.into(),
        }
    }
}

fn colour(ink: Ink) -> RgbColor {
    let [red, green, blue] = ink.rgb();
    RgbColor(red, green, blue)
}

/// Two pixels, one above the other, in one character.
fn half_blocks(upper: Option<Ink>, lower: Option<Ink>) -> String {
    let (block, style): (_, Style) = match (upper, lower) {
        (Some(upper), Some(lower)) if upper == lower => ('█', colour(upper).on_default()),
        (Some(upper), Some(lower)) => ('▀', colour(upper).on(colour(lower))),
        (Some(upper), None) => ('▀', colour(upper).on_default()),
        (None, Some(lower)) => ('▄', colour(lower).on_default()),
        (None, None) => return " ".into(),
    };
    format!("{style}{block}{style:#}")
}
