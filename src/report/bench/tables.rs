//! The tables of times and of differences.

use super::{distinct, input, setting, verdict, workload};
use crate::judge::bench::{Change, OWN, Point, READER, Ratio, Record, Timing, WALL};
use crate::report::document::{BAD, Document, Span};
use crate::report::figures::{figure, size, time};
use crate::report::table::{Column, Table};
use crate::text::plural;

/// From this many workloads on, one table sums them up.
const FEWEST_FOR_OVERVIEW: usize = 3;
const MOST_OVERVIEW_COLUMNS: usize = 6;

pub(super) fn multiple(ratio: f64) -> String {
    format!("{}x", figure(ratio))
}

/// A ratio as a change.
pub(super) fn percent(ratio: f64) -> String {
    if ratio >= 10.0 { multiple(ratio) } else { format!("{:+.1}%", 100.0 * (ratio - 1.0)) }
}

pub(super) fn interval(Ratio { low, high, .. }: Ratio) -> String {
    match (low > 0.0, high.is_finite()) {
        (true, true) => format!("{} to {}", percent(low), percent(high)),
        (true, false) => format!("{} or more", percent(low)),
        (false, true) => format!("{} or less", percent(high)),
        (false, false) => "unknown".into(),
    }
}

fn rate(timing: &Timing) -> String {
    figure(timing.bytes_per_second() / 1e6) + if timing.is_all_startup() { "*" } else { "" }
}

/// The best guess at the time for each byte, even where that is too rough to show.
fn pace(timing: &Timing) -> f64 {
    timing.net(WALL).unwrap_or_else(|| timing.whole()).value / timing.bytes as f64
}

pub(super) fn scans_threads(record: &Record) -> bool {
    distinct(record.points().filter_map(|point| point.threads)).len() > 1
}

/// The program, and its threads if those vary.
pub(super) fn contender(record: &Record, point: &Point) -> String {
    match point.threads.filter(|_| scans_threads(record)) {
        Some(threads) => format!("{} ({})", point.program, plural(threads as u64, "thread")),
        None => point.program.clone(),
    }
}

/// The workload, and its size if it has several.
pub(super) fn subject(record: &Record, point: &Point) -> String {
    let has_other_size =
        |other: &Point| other.size != point.size && workload(other) == workload(point);
    if record.points().any(has_other_size) { input(point) } else { workload(point) }
}

/// Every program's rate on every input.
pub(super) fn add_overview(document: &mut Document, record: &Record) {
    let inputs = distinct(record.points().map(|point| subject(record, point)));
    let mut programs = distinct(record.points().map(|point| contender(record, point)));
    programs.sort_by_key(|name| name.starts_with(READER));
    let by_input = inputs.len() >= programs.len();
    let (rows, columns) = if by_input { (&inputs, &programs) } else { (&programs, &inputs) };
    if distinct(record.points().map(workload)).len() < FEWEST_FOR_OVERVIEW
        || columns.len() > MOST_OVERVIEW_COLUMNS
    {
        return;
    }
    let mut cells = std::collections::HashMap::new();
    let place = |point: &Point| (subject(record, point), contender(record, point));
    for timing @ Timing { point, .. } in &record.results {
        let is_own = |it: &&Timing| it.point.program == OWN && input(&it.point) == input(point);
        let own =
            record.results.iter().filter(is_own).map(Timing::bytes_per_second).reduce(f64::max);
        let lead =
            own.filter(|_| by_input && point.is_users()).map(|own| own / timing.bytes_per_second());
        let lead = lead.map(|lead| format!(" ({})", multiple(lead))).unwrap_or_default();
        cells.insert(place(point), Span::from(rate(timing) + &lead));
    }
    cells.extend(record.failures.iter().map(|it| (place(&it.point), Span::new(BAD, it.verdict))));
    let headings = columns.iter().map(|name| (Column::Figure, &name[..]));
    let mut table = Table::new([(Column::Name, "MB/s")].into_iter().chain(headings));
    for row in rows {
        let mut cell = |column: &String| {
            let (input, program) = if by_input { (row, column) } else { (column, row) };
            cells.remove(&(input.clone(), program.clone())).unwrap_or_default()
        };
        table.push([Span::from(row)].into_iter().chain(columns.iter().map(&mut cell)));
    }
    let has_leads = by_input && record.results.iter().any(|timing| timing.point.is_users());
    let key = if has_leads { ", with glyphmill's lead in parentheses" } else { "" };
    document.table(Some(format!("Overview{key}")), table);
}

/// A table for each workload, with the fastest first at each size.
pub(super) fn add_rankings(document: &mut Document, record: &Record) {
    let shows_threads = scans_threads(record);
    for name in distinct(record.points().map(workload)) {
        let headings =
            ["threads", "input", "time", "±", "start-up", "MB/s", "cases/s", "memory", "relative"];
        let headings = headings.map(|heading| (Column::Figure, heading));
        let mut table = Table::new([(Column::Name, "program")].into_iter().chain(headings));
        let mut timings =
            Vec::from_iter(record.results.iter().filter(|it| workload(&it.point) == name));
        timings.sort_by(|a, b| a.point.size.cmp(&b.point.size).then(pace(a).total_cmp(&pace(b))));
        let threads =
            |point: &Point| point.threads.filter(|_| shows_threads).map(|it| it.to_string());
        for group in timings.chunk_by(|a, b| a.point.size == b.point.size) {
            let is_clear = |timing: &Timing| !timing.is_all_startup();
            let fastest = group.iter().find(|it| it.point.program != READER && is_clear(it));
            for timing in group {
                let precision = Some(timing.solving().precision()).filter(|it| it.is_finite());
                let cases =
                    (!shows_threads).then(|| figure(timing.cases as f64 / timing.solving().value));
                let relative =
                    fastest.filter(|_| is_clear(timing)).map(|it| pace(timing) / pace(it));
                let cells = [
                    timing.point.program.clone(),
                    threads(&timing.point).unwrap_or_default(),
                    size(timing.bytes),
                    time(timing.solving().value),
                    precision.map_or("?".into(), |share| format!("{:.0}%", (100.0 * share).ceil())),
                    timing.startup_seconds().map(time).unwrap_or_default(),
                    rate(timing),
                    cases.unwrap_or_default(),
                    size(timing.peak_bytes),
                    relative.map(multiple).unwrap_or_default(),
                ];
                table.push(cells.map(Span::from));
            }
        }
        for failure in record.failures.iter().filter(|it| workload(&it.point) == name) {
            let point = &failure.point;
            let cells = [Some(point.program.clone()), threads(point), point.size.map(size)];
            let cells = cells.map(|cell| Span::from(cell.unwrap_or_default()));
            table.push(cells.into_iter().chain([Span::new(BAD, failure.verdict)]));
        }
        document.table(Some(name), table);
    }
    if record.results.iter().any(Timing::is_all_startup) {
        document.say("* With start-up, as the input is too small to tell the two apart.");
    }
}

/// Each row has a result, the one that it is compared with, and the outcome.
pub(super) fn add_comparison(
    document: &mut Document,
    title: String,
    rows: &[(&Timing, &Timing, Change)],
) {
    let mut table = Table::new([
        (Column::Name, "program"),
        (Column::Name, "on"),
        (Column::Word, "verdict"),
        (Column::Figure, "time"),
        (Column::Figure, "95% interval"),
        (Column::Prose, "remark"),
    ]);
    for (now, other, change) in rows {
        let remarks = [
            change.startup.map(|it| {
                format!("start-up {}{}", if it < 0.0 { '-' } else { '+' }, time(it.abs()))
            }),
            change.is_by_cpu.then(|| "by CPU time".into()),
            change.includes_startup.then(|| "with start-up".into()),
            (now.cases != other.cases).then(|| "inputs differ".into()),
        ];
        table.push([
            Span::from(&now.point.program),
            setting(&now.point).into(),
            verdict(change.ratio.difference()),
            percent(change.ratio.value).into(),
            interval(change.ratio).into(),
            Vec::from_iter(remarks.into_iter().flatten()).join(", ").into(),
        ]);
    }
    document.table(Some(title), table);
}
