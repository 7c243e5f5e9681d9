//! The flags that change a profile's cases, which are the same in every command.

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};

use crate::generate::Overrides;
use crate::judge::bench::Shape;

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
    /// Every combination of the values, each with the flags that give it.
    pub fn scan(&self) -> Vec<(Shape, Overrides)> {
        fn vary<T: Clone>(
            points: &mut Vec<(Shape, Overrides)>,
            (flag, values): (&str, &[T]),
            show: impl Fn(&T) -> String,
            field: impl Fn(&mut Overrides) -> &mut Option<T>,
        ) {
            let mut varied = Vec::new();
            for (point, value) in points.iter().flat_map(|it| std::iter::repeat(it).zip(values)) {
                let (mut shape, mut overrides) = point.clone();
                shape.insert(flag.into(), show(value));
                *field(&mut overrides) = Some(value.clone());
                if !varied.iter().any(|(other, _)| *other == shape) {
                    varied.push((shape, overrides));
                }
            }
            if !varied.is_empty() {
                *points = varied;
            }
        }
        let show = |range: &Range| match range.start() == range.end() {
            true => range.start().to_string(),
            false => format!("{}-{}", range.start(), range.end()),
        };
        let mut points = vec![Default::default()];
        vary(&mut points, ("rows", &self.rows), show, |it| &mut it.rows);
        vary(&mut points, ("cols", &self.cols), show, |it| &mut it.cols);
        vary(&mut points, ("words", &self.words), show, |it| &mut it.words);
        vary(&mut points, ("word-length", &self.word_length), show, |it| &mut it.word_length);
        vary(&mut points, ("alphabet", &self.alphabet), usize::to_string, |it| &mut it.alphabet);
        points
    }

    /// For the commands that take one value for each flag.
    pub fn single(&self) -> Result<Overrides> {
        let Self { rows, cols, words, word_length, alphabet } = self;
        let has_list =
            [rows, cols, words, word_length].iter().any(|it| it.len() > 1) || alphabet.len() > 1;
        ensure!(!has_list, "only `bench` takes a list of shapes; a range is written 3-15");
        Ok(self.scan().remove(0).1)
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
