//! Presents results.

mod table;

pub(crate) use table::Table;
