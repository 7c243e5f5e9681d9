//! Each problem's cases as the judge sees them: read, explained, simplified and drawn.

pub(super) mod glyphs;
pub(super) mod words;
