//! Pictures of cases. Nothing here knows either problem.
//!
//! A [`Picture`] is a grid of cells with marks on it. The terminal shows it directly; `scene` lays
//! it out as plain shapes, which `svg` and `png` write.

mod picture;
pub(crate) mod png;
mod scene;
pub(crate) mod svg;
pub(crate) mod terminal;

pub(crate) use picture::{Ink, Picture, Room};
pub(crate) use scene::ROOM as IMAGE_ROOM;
