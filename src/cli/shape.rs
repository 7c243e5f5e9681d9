//! The flags that change a profile's cases, which are the same in every command.

use std::ops::RangeInclusive;

use anyhow::{Result, bail};

use crate::generate::Overrides;

type Range = RangeInclusive<usize>;

// A doc comment here would replace the command's own.
#[derive(clap::Args)]
#[group(id = "shape")]
pub(super) struct ShapeFlags {
    /// Rows in a case: a number, or a range such as 10-50
    #[arg(long, value_name = "RANGE", value_parser = range, value_delimiter = ',')]
    rows: Vec<Range>,
    /// Letters or hex digits in a row
    #[arg(long, value_name = "RANGE", value_parser = range, value_delimiter = ',')]
    cols: Vec<Range>,
    /// Words in a case
    #[arg(long, value_name = "RANGE", value_parser = range, value_delimiter = ',')]
    words: Vec<Range>,
    /// Letters in a word
    #[arg(long, value_name = "RANGE", value_parser = range, value_delimiter = ',')]
    word_length: Vec<Range>,
    /// How many letters a grid draws from, 1 to 26
    #[arg(long, value_name = "N", value_delimiter = ',')]
    alphabet: Vec<usize>,
}

impl ShapeFlags {
    /// For the commands that take one value for each flag.
    pub fn single(&self) -> Result<Overrides> {
        fn only<T: Clone>(values: &[T]) -> Result<Option<T>> {
            match values {
                [_, _, ..] => bail!("only `bench` takes a list of shapes; a range is written 3-15"),
                _ => Ok(values.first().cloned()),
            }
        }
        Ok(Overrides {
            rows: only(&self.rows)?,
            cols: only(&self.cols)?,
            words: only(&self.words)?,
            word_length: only(&self.word_length)?,
            alphabet: only(&self.alphabet)?,
        })
    }
}

/// `N`, or `A-B` with both ends included.
fn range(text: &str) -> Result<Range, String> {
    let (least, most) = text.split_once('-').or(text.split_once("..")).unwrap_or((text, text));
    match (least.parse(), most.parse()) {
        (Ok(least), Ok(most)) => Ok(least..=most),
        _ => Err("expected a number, or a range such as 3-15".into()),
    }
}
