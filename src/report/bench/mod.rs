//! A benchmark: ranked times, how they scale, and how they compare.

mod chart;
mod curves;
mod tables;

use anyhow::Result;

use super::View;
use super::document::{BAD, DOUBT, Document, GOOD, Span};
use super::export::{Field, JunitCase, JunitFailure, csv};
use super::figures::{size, some_of};
use crate::judge::Verdict;
use crate::judge::bench::{Change, Difference, Disqualified, Point, READER, Record, Setup, Timing};
use crate::text::plural;

pub(super) struct BenchView<'a> {
    pub record: &'a Record,
    pub baseline: Option<&'a Record>,
}

impl<'a> BenchView<'a> {
    fn earlier(&self, now: &Timing) -> Option<&'a Timing> {
        self.baseline?.counterpart(now).filter(|_| now.point.program != READER)
    }

    fn change(&self, now: &Timing) -> Option<Change> {
        self.earlier(now).map(|before| now.change_since(before))
    }

    /// The differences from the baseline that count toward the exit status.
    fn differences(&self) -> Vec<Difference> {
        let decides = self.record.decides();
        let results = self.record.results.iter().filter(|now| decides(&now.point));
        results.filter_map(|now| Some(self.change(now)?.ratio.difference())).collect()
    }

    fn add_history(&self, baseline: &Record, document: &mut Document) {
        let notes = &mut document.notes;
        if !baseline.setup.is_like(&self.record.setup) {
            notes.push(format!("the baseline was measured with {}", describe(&baseline.setup)));
        }
        let (mut rows, mut unmatched, decides) = (Vec::new(), Vec::new(), self.record.decides());
        for now in self.record.results.iter().filter(|now| now.point.program != READER) {
            match self.earlier(now) {
                Some(before) => rows.push((now, before, now.change_since(before))),
                None if decides(&now.point) => unmatched.push(full_name(&now.point)),
                None => {}
            }
        }
        if !unmatched.is_empty() {
            let names = some_of(&unmatched);
            notes.push(format!("the baseline has no result on the same input for {names}"));
        }
        let drifts = rows.iter().filter_map(|(.., change)| change.drift);
        let doubt = match drifts.max_by(|a, b| a.ln().abs().total_cmp(&b.ln().abs())) {
            Some(drift) => (drift.ln().abs() > 0.03).then(|| {
                format!("a fixed job took {} as long as for the baseline", tables::multiple(drift))
            }),
            None => {
                rows.first().map(|_| "the baseline does not say how fast the machine was".into())
            }
        };
        notes.extend(doubt.map(|doubt| doubt + ", so the intervals are wider"));
        tables::add_comparison(document, "Against the baseline".into(), &rows);

        let differences = self.differences();
        let counts = WORDS.iter().filter_map(|&(kind, word)| {
            let count = differences.iter().filter(|&&difference| difference == kind).count();
            (count > 0).then(|| format!("{count} {word}"))
        });
        let bad = [Difference::Slower, Difference::Inconclusive];
        let worst = bad.into_iter().find(|it| differences.contains(it));
        if !differences.is_empty() {
            let line = format!("against the baseline: {}", Vec::from_iter(counts).join(", "));
            document.conclude(Span { text: line, ..verdict(worst.unwrap_or(Difference::Same)) });
        }
    }

    /// Each of the user's programs against the first, on each input.
    fn add_rivals(&self, document: &mut Document) {
        let users = || self.record.results.iter().filter(|it| it.point.is_users());
        let Some(first) = users().next().map(|timing| &timing.point.program) else { return };
        let rows = users().filter(|now| now.point.program != *first).filter_map(|now| {
            let rival = |threads| Point { program: first.clone(), threads, ..now.point.clone() };
            let with = |point: Point| users().find(|it| it.point == point);
            let other = with(rival(now.point.threads)).or_else(|| with(rival(None)))?;
            Some((now, other, now.beside(other)))
        });
        tables::add_comparison(document, format!("Against {first}"), &Vec::from_iter(rows));
    }
}

const WORDS: [(Difference, &str); 4] = [
    (Difference::Slower, "slower"),
    (Difference::Faster, "faster"),
    (Difference::Same, "same"),
    (Difference::Inconclusive, "inconclusive"),
];

fn verdict(difference: Difference) -> Span {
    let style = match difference {
        Difference::Slower => BAD,
        Difference::Inconclusive => DOUBT,
        Difference::Faster | Difference::Same => GOOD,
    };
    Span::new(style, WORDS.iter().find(|(kind, _)| *kind == difference).map_or("", |it| it.1))
}

fn describe(Setup { cpu, simd, threads, seed }: &Setup) -> String {
    format!("{cpu}, {simd}, {}, seed {seed}", plural(*threads as u64, "thread"))
}

/// The workload as it was typed.
fn workload(point: &Point) -> String {
    let flags = point.shape.iter().map(|(flag, value)| format!(" --{flag} {value}"));
    point.workload.clone() + &String::from_iter(flags) + if point.pipe { " --pipe" } else { "" }
}

/// The workload with its size.
fn input(point: &Point) -> String {
    workload(point) + &point.size.map(|bytes| format!(", {}", size(bytes))).unwrap_or_default()
}

/// The input with the threads that it was solved on.
fn setting(point: &Point) -> String {
    let threads = point.threads.map(|count| format!(", {}", plural(count as u64, "thread")));
    input(point) + &threads.unwrap_or_default()
}

fn full_name(point: &Point) -> String {
    format!("{} on {}", point.program, setting(point))
}

/// The values in the order in which they first appear.
fn distinct<T: PartialEq>(values: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = Vec::new();
    for value in values {
        if !seen.contains(&value) {
            seen.push(value);
        }
    }
    seen
}

impl<'a> View for BenchView<'a> {
    fn document(&self) -> Document {
        let (record, mut document) = (self.record, Document::default());
        document.notes.clone_from(&record.notes);
        document.say(describe(&record.setup));
        tables::add_overview(&mut document, record);
        tables::add_rankings(&mut document, record);
        // Starting the yardstick's threads takes up to a third more on an idle machine.
        if record.results.iter().any(|timing| timing.load() > 1.4) {
            let warning = "Other work kept some cores busy, so these times may be too long.";
            document.say(Span::new(DOUBT, warning));
        }
        for failure in &record.failures {
            let line =
                format!("{}: {}: {}", full_name(&failure.point), failure.verdict, failure.reason);
            document.quote(Span::new(BAD, line), failure.details.clone());
        }
        document.table(Some("Scaling".into()), curves::table(record));
        self.add_rivals(&mut document);
        if let Some(baseline) = self.baseline {
            self.add_history(baseline, &mut document);
        }
        if !record.failures.is_empty() {
            let names = distinct(record.failures.iter().map(|failure| &failure.point.program));
            document
                .conclude(Span::new(BAD, format!("failed, and so not timed: {}", some_of(&names))));
        }
        if record.partial {
            document.conclude(Span::new(BAD, "partial: stopped before every input was measured"));
        }
        document
    }

    fn csv(&self) -> Result<Vec<u8>> {
        let start = |point: &Point, verdict: Verdict, reason: &str| {
            vec![
                Field::text(workload(point)),
                point.size.map(|size| Field::number(size as f64)).unwrap_or_default(),
                point.threads.map(|count| Field::number(count as f64)).unwrap_or_default(),
                Field::text(&point.program),
                Field::text(verdict.to_string()),
                Field::text(reason),
            ]
        };
        let timed = self.record.results.iter().map(|timing| {
            let (mut row, whole) = (start(&timing.point, Verdict::Accepted, ""), timing.whole());
            let counts =
                [timing.bytes, timing.cases, timing.peak_bytes, timing.runs.seconds.len() as u64];
            let startup = timing.startup_seconds().unwrap_or(f64::NAN);
            row.extend(counts.map(|count| Field::number(count as f64)));
            row.extend(
                [whole.value, whole.margin, startup, timing.bytes_per_second()].map(Field::number),
            );
            if let Some(Change { ratio, .. }) = self.change(timing) {
                row.push(Field::text(verdict(ratio.difference()).text));
                row.extend([ratio.value, ratio.low, ratio.high].map(Field::number));
            }
            row
        });
        let failed = self.record.failures.iter().map(|it| start(&it.point, it.verdict, &it.reason));
        let headings = "workload,size,threads,program,verdict,reason,bytes,cases,peak_bytes,runs,\
            seconds,margin_seconds,startup_seconds,bytes_per_second,change,ratio,ratio_low,ratio_high";
        csv(headings, timed.chain(failed))
    }

    fn junit_cases(&self) -> Vec<JunitCase<'_>> {
        let (mut cases, decides) = (Vec::new(), self.record.decides());
        let junit_case = |point: &'a Point, seconds, failure| JunitCase {
            program: &point.program,
            name: setting(point),
            seconds,
            failure,
        };
        for timing @ Timing { point, .. } in &self.record.results {
            let failure = self.change(timing).and_then(|Change { ratio, .. }| {
                let is_excused = match ratio.difference() {
                    Difference::Slower => !decides(point),
                    Difference::Inconclusive => true,
                    Difference::Faster | Difference::Same => return None,
                };
                let reason =
                    format!("{} ({})", tables::percent(ratio.value), tables::interval(ratio));
                let kind = verdict(ratio.difference()).text;
                Some(JunitFailure { kind, reason, details: &[], is_excused })
            });
            cases.push(junit_case(point, timing.whole().value, failure));
        }
        for Disqualified { point, verdict, reason, details } in &self.record.failures {
            let (kind, reason) = (verdict.to_string(), reason.clone());
            let failure = JunitFailure { kind, reason, details, is_excused: !decides(point) };
            cases.push(junit_case(point, 0.0, Some(failure)));
        }
        cases
    }

    fn chart(&self) -> Result<String> {
        chart::draw(self.record, self.baseline)
    }

    fn is_wrong(&self) -> bool {
        let decides = self.record.decides();
        self.record.failures.iter().any(|failure| decides(&failure.point))
            || self.differences().contains(&Difference::Slower)
    }

    fn is_partial(&self) -> bool {
        self.record.partial
    }

    fn mismatch(&self) -> Option<String> {
        // A program that fails has no time to match, and its failure is the news.
        let baseline =
            self.baseline.filter(|_| self.differences().is_empty() && !self.is_wrong())?;
        Some(contents(baseline))
    }
}

/// What a baseline has, for someone whose benchmark matches none of it.
pub(crate) fn contents(baseline: &Record) -> String {
    let decides = baseline.decides();
    let results = baseline.results.iter().filter(|timing| decides(&timing.point));
    let name = |timing: &Timing| format!("{} ({})", full_name(&timing.point), size(timing.bytes));
    let names = some_of(&Vec::from_iter(results.map(name)));
    let (seed, names) = (baseline.setup.seed, if names.is_empty() { "no times" } else { &names });
    format!(
        "a program must have the same name and the same input; with seed {seed}, it has {names}"
    )
}
