//! Results for other programs: CSV and JUnit XML.

use std::time::Duration;

use anyhow::Result;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use crate::text::printable;

/// A cell of CSV.
#[derive(Default)]
pub(super) struct Field(String);

impl Field {
    pub fn text(text: impl AsRef<str>) -> Self {
        let text = printable(text.as_ref());
        // A spreadsheet would run this as a formula.
        let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
        Self(if is_formula { format!("'{text}") } else { text })
    }

    /// Empty unless it is finite.
    pub fn number(number: f64) -> Self {
        Self(if number.is_finite() { number.to_string() } else { String::new() })
    }
}

/// `headings` has commas between them. A short row gets empty cells.
pub(super) fn csv(headings: &str, rows: impl Iterator<Item = Vec<Field>>) -> Result<Vec<u8>> {
    let (mut writer, columns) = (csv::Writer::from_writer(Vec::new()), headings.split(',').count());
    writer.write_record(headings.split(','))?;
    for mut row in rows {
        row.resize_with(columns, Field::default);
        writer.write_record(row.iter().map(|field| &field.0))?;
    }
    Ok(writer.into_inner()?)
}

/// One test case of JUnit.
pub(super) struct JunitCase<'a> {
    pub program: &'a str,
    pub name: String,
    pub seconds: f64,
    pub failure: Option<JunitFailure<'a>>,
}

pub(super) struct JunitFailure<'a> {
    /// Such as a verdict.
    pub kind: String,
    pub reason: String,
    pub details: &'a [String],
    /// It does not count toward the exit status, and so shows as skipped.
    pub is_excused: bool,
}

/// A suite for each program. A partial record gets an error, so that it cannot pass for a whole one.
pub(super) fn junit(title: &str, cases: Vec<JunitCase<'_>>, is_partial: bool) -> Result<Vec<u8>> {
    let (mut suites, mut places) = (Vec::new(), std::collections::HashMap::new());
    for JunitCase { program, name, seconds, failure } in cases {
        let mut case =
            TestCase::new(printable(&name), failure.map_or_else(TestCaseStatus::success, status));
        case.set_classname(printable(program));
        case.set_time(Duration::try_from_secs_f64(seconds.min(1e9)).unwrap_or_default());
        let place = *places.entry(program).or_insert_with(|| {
            suites.push(TestSuite::new(printable(program)));
            suites.len() - 1
        });
        suites[place].add_test_case(case);
    }
    if is_partial {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message("the run was stopped before its end");
        suites.push_mut(TestSuite::new(title)).add_test_case(TestCase::new("finished", status));
    }
    let (mut report, mut xml) = (Report::new(title), Vec::new());
    report.add_test_suites(suites).serialize(&mut xml)?;
    Ok(xml)
}

fn status(JunitFailure { kind, reason, details, is_excused }: JunitFailure<'_>) -> TestCaseStatus {
    let mut status = match is_excused {
        true => TestCaseStatus::skipped(),
        false => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    // Some viewers show only the attribute, and others only the text.
    let lines = std::iter::once(&reason).chain(details).map(|line| printable(line));
    status.set_type(kind).set_message(printable(&reason));
    status.set_description(Vec::from_iter(lines).join("\n"));
    status
}
