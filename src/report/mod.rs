//! Presents records. The commands that make them and `report` print through the same code.
//!
//! `records` loads and merges. Each kind of record has a [`View`], which lays it out as a
//! [`Document`] for people and as rows for `export`.

mod bench;
mod document;
mod export;
mod figures;
mod records;
mod stress;
mod sweep;
mod table;

use anyhow::{Result, bail};

pub(crate) use bench::contents as bench_contents;
pub(crate) use document::{BAD, DOUBT, Document, GOOD};
pub(crate) use figures::some_of;
pub(crate) use records::Record;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum Format {
    Text,
    Markdown,
    Csv,
    Junit,
    /// A chart of a benchmark
    Svg,
    Json,
}

/// One kind of record, with its baseline if it has one.
trait View {
    fn document(&self) -> Document;
    fn csv(&self) -> Result<Vec<u8>>;
    fn junit_cases(&self) -> Vec<export::JunitCase<'_>>;
    /// Whether something fails or, against a baseline, has become worse.
    fn is_wrong(&self) -> bool;
    fn is_partial(&self) -> bool;
    /// Why the baseline says nothing about this record, if it does not.
    fn mismatch(&self) -> Option<String>;

    fn chart(&self) -> Result<String> {
        bail!("only a benchmark has a chart")
    }
}

pub(crate) struct Report<'a> {
    record: &'a Record,
    view: Box<dyn View + 'a>,
}

impl<'a> Report<'a> {
    pub fn new(record: &'a Record, baseline: Option<&'a Record>) -> Result<Self> {
        let view: Box<dyn View> = match (record, baseline) {
            (Record::Sweep(now), None) => Box::new(sweep::SweepView::new(now, None)),
            (Record::Sweep(now), Some(Record::Sweep(old))) => {
                Box::new(sweep::SweepView::new(now, Some(old)))
            }
            (Record::Bench(record), None) => Box::new(bench::BenchView { record, baseline: None }),
            (Record::Bench(record), Some(Record::Bench(old))) => {
                Box::new(bench::BenchView { record, baseline: Some(old) })
            }
            (Record::Stress(record), None) => {
                Box::new(stress::StressView { record, baseline: None })
            }
            (Record::Stress(record), Some(Record::Stress(old))) => {
                Box::new(stress::StressView { record, baseline: Some(old) })
            }
            (_, Some(other)) => {
                bail!("the baseline is a record of `{}`, not of `{}`", other.kind(), record.kind())
            }
        };
        Ok(Self { record, view })
    }

    pub fn document(&self) -> Document {
        self.view.document()
    }

    /// Without colours.
    pub fn render(&self, format: Format) -> Result<Vec<u8>> {
        let mut bytes = match format {
            Format::Text => self.document().plain_text().into_bytes(),
            Format::Markdown => self.document().markdown().into_bytes(),
            Format::Csv => self.view.csv()?,
            Format::Junit => {
                let title = format!("glyphmill {}", self.record.kind());
                export::junit(&title, self.view.junit_cases(), self.view.is_partial())?
            }
            Format::Svg => self.view.chart()?.into_bytes(),
            Format::Json => serde_json::to_vec_pretty(self.record)?,
        };
        if !bytes.ends_with(b"\n") {
            bytes.push(b'\n');
        }
        Ok(bytes)
    }

    /// The exit status. A record that cannot answer the question is an error, and never a pass.
    pub fn status(&self) -> Result<u8> {
        match self.view.mismatch() {
            Some(reason) => bail!("nothing matches the baseline: {reason}"),
            None if self.view.is_wrong() => Ok(1),
            None if self.view.is_partial() => bail!("the record is partial, so it is no pass"),
            None => Ok(0),
        }
    }
}
