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
        let cols = rustix::termios::tcgetwinsize(&stdout)
            .ok()
            .map(|size| size.ws_col.into())
            .filter(|&cols| cols >= 20);
        Self {
            cols: cols.unwrap_or(200),
            has_colour: AutoStream::choice(&stdout) != ColorChoice::Never,
        }
    }

    pub fn room(self) -> Room {
        Room {
            letters: (200, self.cols / if self.has_colour { 1 } else { 2 }),
            pixels: (200, self.cols),
        }
    }

    pub fn render(self, picture: &Picture) -> String {
        let rows = Vec::from_iter(picture.cells.chunks(picture.cols));
        let is_wide = 2 * picture.cols <= self.cols;
        let mut lines = vec![picture.title.clone()];
        if self.has_colour && !picture.is_lettered && !is_wide {
            let pair = |rows: &[&[Cell]]| {
                (0..picture.cols)
                    .map(|col| {
                        half_blocks(rows[0][col].ink, rows.get(1).and_then(|row| row[col].ink))
                    })
                    .collect()
            };
            lines.extend(rows.chunks(2).map(pair));
        } else {
            lines.extend(rows.iter().map(|row| {
                String::from_iter(
                    row.iter().map(|&cell| self.cell(cell, picture.is_lettered, is_wide)),
                )
                .trim_end()
                .to_owned()
            }));
        }
        lines.extend(picture.legend().map(|(ink, text)| match ink.filter(|_| self.has_colour) {
            Some(ink) => format!("{} {text}", half_blocks(Some(ink), Some(ink))),
            None => text,
        }));
        lines.join("\n")
    }

    fn cell(self, Cell { ink, symbol }: Cell, is_lettered: bool, is_wide: bool) -> String {
        let symbol = char::from(symbol);
        match (ink, self.has_colour) {
            (Some(ink), true) => {
                let text = if matches!(ink, Ink::Solid(_)) {
                    RgbColor(255, 255, 255)
                } else {
                    RgbColor(0, 0, 0)
                };
                let style = text.on(colour(ink));
                format!("{style}{symbol}{}{style:#}", if is_wide { " " } else { "" })
            }
            (None, true) if is_wide => format!("{symbol} "),
            (_, false) if is_lettered => {
                format!("{symbol}{}", if ink.is_some() { '*' } else { ' ' })
            }
            _ => symbol.into(),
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
