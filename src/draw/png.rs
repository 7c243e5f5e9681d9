//! A picture as PNG.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use super::Picture;
use super::picture::Rgb;
use super::scene::{Element, PAPER, Point, Scene};

const FONT: (FontWeight, RasterHeight) = (FontWeight::Regular, RasterHeight::Size20);

pub(crate) fn render(picture: &Picture) -> Result<Vec<u8>, png::EncodingError> {
    let Scene { size: (width, height), elements } = Scene::of(picture);
    let mut canvas = Canvas { width, pixels: vec![PAPER; width * height] };
    let advance = get_raster_width(FONT.0, FONT.1);
    for (rgb, element) in elements {
        match element {
            Element::Box { corner: (left, top), size: (wide, tall) } => {
                (top..top + tall).for_each(|y| canvas.pixels[y * width + left..][..wide].fill(rgb));
            }
            Element::Line { from, to, width, opacity } => {
                canvas.line(from, to, width, rgb, opacity)
            }
            Element::Letter { centre: (x, y), letter } => {
                canvas.letter((x - advance / 2, y), letter, rgb)
            }
            Element::Text { start: (left, y), text } => {
                for (x, letter) in (left..).step_by(advance).zip(text.chars()) {
                    canvas.letter((x, y), letter, rgb);
                }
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
        let square_length = (across * across + down * down).max(1.0);
        for y in span(from.1, to.1) {
            for x in span(from.0, to.0) {
                let offset = (x as f32 + 0.5 - from.0 as f32, y as f32 + 0.5 - from.1 as f32);
                let along = (offset.0 * across + offset.1 * down) / square_length;
                let along = along.clamp(0.0, 1.0);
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
