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

pub(super) enum Shape {
    Box {
        corner: Point,
        size: Point,
    },
    /// With round ends.
    Line {
        from: Point,
        to: Point,
        width: usize,
    },
    /// One character, about its centre.
    Letter {
        centre: Point,
        letter: char,
    },
    /// From the middle of its left edge.
    Text {
        start: Point,
        text: String,
    },
}

pub(super) struct Scene {
    pub size: Point,
    /// From the back to the front, each with its colour and its opacity out of 255.
    pub shapes: Vec<(Shape, Rgb, u8)>,
}

impl Scene {
    pub fn of(picture: &Picture) -> Self {
        let (rows, cols) = (picture.cells.len() / picture.cols, picture.cols);
        let side = if picture.is_lettered { 28 } else { (800 / rows.max(cols)).clamp(1, 28) };
        let corner =
            |(row, col): (usize, usize)| (MARGIN + col * side, MARGIN + LINE + 8 + row * side);
        let centre = |cell| (corner(cell).0 + side / 2, corner(cell).1 + side / 2);
        let (origin, end) = (corner((0, 0)), corner((rows, cols)));
        let mut shapes = vec![
            (
                Shape::Text { start: (MARGIN, MARGIN + LINE / 2), text: picture.title.clone() },
                TEXT,
                255,
            ),
            (
                Shape::Box {
                    corner: (origin.0 - 1, origin.1 - 1),
                    size: (cols * side + 2, rows * side + 2),
                },
                FRAME,
                255,
            ),
            (Shape::Box { corner: origin, size: (cols * side, rows * side) }, PAPER, 255),
        ];

        for (row, cells) in picture.cells.chunks(cols).enumerate().filter(|_| !picture.is_lettered)
        {
            let mut col = 0;
            for run in cells.chunk_by(|a, b| a.ink == b.ink) {
                let shape =
                    Shape::Box { corner: corner((row, col)), size: (run.len() * side, side) };
                shapes.extend(run[0].ink.map(|ink| (shape, ink.rgb(), 255)));
                col += run.len();
            }
        }
        for mark in &picture.marks {
            match *mark {
                Mark::Arrow { from, to, colour } => {
                    let (from, to, rgb) = (centre(from), centre(to), Ink::Solid(colour).rgb());
                    shapes.push((Shape::Line { from, to, width: side - 8 }, rgb, 80));
                    shapes.push((Shape::Line { from, to: from, width: side - 2 }, rgb, 140));
                }
                Mark::Label { at, letter, colour } => {
                    let centre = corner(at);
                    shapes.push((Shape::Line { from: centre, to: centre, width: 24 }, PAPER, 255));
                    shapes.push((
                        Shape::Line { from: centre, to: centre, width: 21 },
                        Ink::Solid(colour).rgb(),
                        255,
                    ));
                    shapes.push((Shape::Letter { centre, letter }, PAPER, 255));
                }
            }
        }
        for (index, cell) in picture.cells.iter().enumerate().filter(|_| picture.is_lettered) {
            let letter = Shape::Letter {
                centre: centre((index / cols, index % cols)),
                letter: cell.symbol.into(),
            };
            shapes.push((letter, if cell.ink.is_some() { TEXT } else { FAINT_TEXT }, 255));
        }

        let (mut right, mut bottom) =
            (end.0.max(MARGIN + picture.title.len() * CHARACTER), end.1 + 8);
        for (ink, text) in picture.legend() {
            let middle = bottom + LINE / 2;
            (right, bottom) = (right.max(MARGIN + 20 + text.len() * CHARACTER), bottom + LINE);
            shapes.extend(ink.map(|ink| {
                (Shape::Box { corner: (MARGIN, middle - 6), size: (12, 12) }, ink.rgb(), 255)
            }));
            shapes.push((Shape::Text { start: (MARGIN + 20, middle), text }, TEXT, 255));
        }
        Self { size: (right + MARGIN, bottom + MARGIN), shapes }
    }
}
