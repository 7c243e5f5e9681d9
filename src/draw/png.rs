//! A picture as PNG.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use super::Picture;
use super::picture::Rgb;
use super::scene::{PAPER, Point, Scene, Shape};

const FONT: (FontWeight, RasterHeight) = (FontWeight::Regular, RasterHeight::Size20);

pub(crate) fn render(picture: &Picture) -> Result<Vec<u8>, png::EncodingError> {
    let Scene { size: (width, height), shapes } = Scene::of(picture);
    let mut canvas = Canvas { width, pixels: vec![PAPER; width * height] };
    let advance = get_raster_width(FONT.0, FONT.1);
    for (shape, rgb, opacity) in shapes {
        match shape {
            Shape::Box { corner: (left, top), size } => {
                (top..top + size.1)
                    .for_each(|y| canvas.pixels[y * width + left..][..size.0].fill(rgb));
            }
            Shape::Line { from, to, width } => canvas.line(from, to, width, rgb, opacity),
            Shape::Letter { centre: (x, y), letter } => {
                canvas.letter((x - advance / 2, y), letter, rgb)
            }
            Shape::Text { start: (x, y), text } => {
                text.chars().enumerate().for_each(|(index, letter)| {
                    canvas.letter((x + index * advance, y), letter, rgb)
                });
            }
        }
    }
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(canvas.pixels.as_flattened())?;
    writer.finish()?;
    Ok(file)
}

struct Canvas {
    width: usize,
    pixels: Vec<Rgb>,
}

impl Canvas {
    fn blend(&mut self, (x, y): Point, rgb: Rgb, opacity: f32) {
        for (old, new) in self.pixels[y * self.width + x].iter_mut().zip(rgb) {
            *old = (f32::from(*old) + (f32::from(new) - f32::from(*old)) * opacity / 255.0).round()
                as u8;
        }
    }

    /// Covers each pixel by how far it lies within half the width of the segment.
    fn line(&mut self, from: Point, to: Point, width: usize, rgb: Rgb, opacity: u8) {
        let span = |a: usize, b: usize| a.min(b) - width.div_ceil(2)..a.max(b) + width.div_ceil(2);
        let (across, down) = (to.0 as f32 - from.0 as f32, to.1 as f32 - from.1 as f32);
        for y in span(from.1, to.1) {
            for x in span(from.0, to.0) {
                let offset = (x as f32 + 0.5 - from.0 as f32, y as f32 + 0.5 - from.1 as f32);
                let along = ((offset.0 * across + offset.1 * down)
                    / (across * across + down * down).max(1.0))
                .clamp(0.0, 1.0);
                let square =
                    (offset.0 - along * across).powi(2) + (offset.1 - along * down).powi(2);
                if let cover @ 0.01.. = (width as f32 / 2.0 + 0.5 - square.sqrt()).min(1.0) {
                    self.blend((x, y), rgb, cover * f32::from(opacity));
                }
            }
        }
    }

    fn letter(&mut self, (left, middle): Point, letter: char, rgb: Rgb) {
        let Some(raster) = get_raster(letter, FONT.0, FONT.1) else { return };
        for (y, row) in (middle - raster.height() / 2..).zip(raster.rows()) {
            (left..).zip(row).for_each(|(x, &cover)| self.blend((x, y), rgb, cover.into()));
        }
    }
}
