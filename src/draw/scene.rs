//! Lays a picture out as boxes, lines and text, for the image formats.

use super::picture::{Mark, Rgb};
use super::{Ink, Picture, Room};

pub(crate) const ROOM: Room = Room { letters: (100, 100), pixels: (1600, 1600) };

pub(super) const PAPER: Rgb = [0xff; 3];
const FRAME: Rgb = [0xc8; 3];
const TEXT: Rgb = [0x20; 3];
const FAINT_TEXT: Rgb = [0x88; 3];
const MARGIN: usize = 16;
const LINE: usize = 24;
/// No narrower than a character in any of the formats.
const CHARACTER: usize = 11;

/// In pixels, as `(x, y)`.
pub(super) type Point = (usize, usize);

/// A line has round ends, and an opacity out of 255. Text starts at the middle of its left edge.
pub(super) enum Element {
    Box { corner: Point, size: Point },
    Line { from: Point, to: Point, width: usize, opacity: u8 },
    Letter { centre: Point, letter: char },
    Text { start: Point, text: String },
}

pub(super) struct Scene {
    pub size: Point,
    /// From the back to the front.
    pub elements: Vec<(Rgb, Element)>,
}

impl Scene {
    pub fn of(picture: &Picture) -> Self {
        let (rows, cols) = (picture.cells.len() / picture.cols, picture.cols);
        let side = if picture.is_lettered { 28 } else { (800 / rows.max(cols)).clamp(1, 28) };
        let corner =
            |(row, col): (usize, usize)| (MARGIN + col * side, MARGIN + LINE + 8 + row * side);
        let centre = |cell| (corner(cell).0 + side / 2, corner(cell).1 + side / 2);
        let dot = |at, width, opacity| Element::Line { from: at, to: at, width, opacity };
        let ((left, top), end) = (corner((0, 0)), corner((rows, cols)));
        let size = (end.0 - left, end.1 - top);
        let mut elements = vec![
            (
                TEXT,
                Element::Text { start: (MARGIN, MARGIN + LINE / 2), text: picture.title.clone() },
            ),
            (FRAME, Element::Box { corner: (left - 1, top - 1), size: (size.0 + 2, size.1 + 2) }),
            (PAPER, Element::Box { corner: (left, top), size }),
        ];

        for (row, cells) in picture.cells.chunks(cols).enumerate() {
            let mut col = 0;
            for run in cells.chunk_by(|a, b| a.ink == b.ink).filter(|_| !picture.is_lettered) {
                let pixels =
                    Element::Box { corner: corner((row, col)), size: (run.len() * side, side) };
                elements.extend(run[0].ink.map(|ink| (ink.rgb(), pixels)));
                col += run.len();
            }
        }
        for mark in &picture.marks {
            match *mark {
                Mark::Arrow { from, to, colour } => {
                    let (from, to, rgb) = (centre(from), centre(to), Ink::Solid(colour).rgb());
                    elements.push((rgb, Element::Line { from, to, width: side - 8, opacity: 80 }));
                    elements.push((rgb, dot(from, side - 2, 140)));
                }
                Mark::Label { at, letter, colour } => elements.extend([
                    (PAPER, dot(corner(at), 24, 255)),
                    (Ink::Solid(colour).rgb(), dot(corner(at), 21, 255)),
                    (PAPER, Element::Letter { centre: corner(at), letter }),
                ]),
            }
        }
        for (index, cell) in picture.cells.iter().enumerate().filter(|_| picture.is_lettered) {
            let (centre, letter) = (centre((index / cols, index % cols)), cell.symbol.into());
            elements
                .push((cell.ink.map_or(FAINT_TEXT, |_| TEXT), Element::Letter { centre, letter }));
        }

        let (mut right, mut bottom) =
            (end.0.max(MARGIN + picture.title.len() * CHARACTER), end.1 + 8);
        for (ink, text) in picture.legend() {
            let middle = bottom + LINE / 2;
            (right, bottom) = (right.max(MARGIN + 20 + text.len() * CHARACTER), bottom + LINE);
            let swatch = Element::Box { corner: (MARGIN, middle - 6), size: (12, 12) };
            elements.extend(ink.map(|ink| (ink.rgb(), swatch)));
            elements.push((TEXT, Element::Text { start: (MARGIN + 20, middle), text }));
        }
        Self { size: (right + MARGIN, bottom + MARGIN), elements }
    }
}
