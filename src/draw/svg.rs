//! A picture as SVG.

use super::Picture;
use super::picture::Rgb;
use super::scene::{Element, Point, Scene};

pub(crate) fn render(picture: &Picture) -> String {
    let Scene { size: (width, height), elements } = Scene::of(picture);
    let tag = |([red, green, blue], element): (Rgb, _)| {
        let colour = format!("#{red:02x}{green:02x}{blue:02x}");
        let label = |(x, y): Point, attributes: &str, text: &str| {
            let (y, text) = (y + 6, escape(text));
            format!(r#"<text x="{x}" y="{y}" fill="{colour}"{attributes}>{text}</text>"#)
        };
        match element {
            Element::Box { corner: (x, y), size: (wide, tall) } => {
                format!(r#"<rect x="{x}" y="{y}" width="{wide}" height="{tall}" fill="{colour}"/>"#)
            }
            Element::Line { from: (x1, y1), to: (x2, y2), width, opacity } => {
                let opacity = f32::from(opacity) / 255.0;
                let pen =
                    format!(r#"stroke="{colour}" stroke-width="{width}" opacity="{opacity:.2}""#);
                format!(r#"<path d="M{x1} {y1}L{x2} {y2}" {pen}/>"#)
            }
            Element::Letter { centre, letter } => {
                label(centre, r#" text-anchor="middle""#, &letter.to_string())
            }
            Element::Text { start, text } => label(start, "", &text),
        }
    };
    let body = Vec::from_iter(elements.into_iter().map(tag)).join("\n");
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
