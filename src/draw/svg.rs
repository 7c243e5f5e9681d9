//! A picture as SVG.

use super::Picture;
use super::scene::{Scene, Shape};

pub(crate) fn render(picture: &Picture) -> String {
    let Scene { size: (width, height), shapes } = Scene::of(picture);
    let element = |(shape, [red, green, blue], opacity): &(Shape, [u8; 3], u8)| {
        let colour = format!("#{red:02x}{green:02x}{blue:02x}");
        match shape {
            Shape::Box { corner: (x, y), size: (width, height) } => {
                format!(
                    r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{colour}"/>"#
                )
            }
            Shape::Line { from: (x1, y1), to: (x2, y2), width } => {
                let opacity = f32::from(*opacity) / 255.0;
                format!(
                    r#"<path d="M{x1} {y1}L{x2} {y2}" stroke="{colour}" stroke-width="{width}" opacity="{opacity:.2}"/>"#
                )
            }
            Shape::Letter { centre: (x, y), letter } => {
                let (y, letter) = (y + 6, escape(&letter.to_string()));
                format!(
                    r#"<text x="{x}" y="{y}" fill="{colour}" text-anchor="middle">{letter}</text>"#
                )
            }
            Shape::Text { start: (x, y), text } => {
                format!(r#"<text x="{x}" y="{}" fill="{colour}">{}</text>"#, y + 6, escape(text))
            }
        }
    };
    let body = Vec::from_iter(shapes.iter().map(element)).join("\n");
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">
<style>text{{font:17px monospace}} rect{{shape-rendering:crispEdges}} path{{stroke-linecap:round}}</style>
<rect width="100%" height="100%" fill="white"/>
{body}
</svg>
"#
    )
}

/// For element content, which is the only place where a case's text goes.
pub(crate) fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
