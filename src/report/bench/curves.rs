//! The results of a scan, joined along each thing that it varies.

use super::tables::{contender, multiple};
use super::{distinct, input, setting};
use crate::judge::bench::{Point, Ratio, Record, Timing};
use crate::report::document::{BAD, DOUBT, Span};
use crate::report::figures::{short, size};
use crate::report::table::{Column, Table};

/// What a scan varies.
#[derive(Clone, PartialEq)]
pub(super) enum Axis {
    Size,
    Threads,
    /// A flag's name. A range counts by its upper end.
    Shape(String),
}

/// Two or more results that differ only along one axis, in its order.
pub(super) struct Curve<'a> {
    pub axis: Axis,
    /// What they have in common.
    pub rest: Point,
    pub points: Vec<(f64, &'a Timing)>,
}

impl Axis {
    pub fn name(&self) -> &str {
        match self {
            Self::Size => "size",
            Self::Threads => "threads",
            Self::Shape(flag) => flag,
        }
    }

    pub fn show(&self, value: f64) -> String {
        if *self == Self::Size { size(value as u64) } else { short(value) }
    }

    /// A result's place on this axis, and its point without that.
    fn split(&self, timing: &Timing) -> Option<(f64, Point)> {
        let mut rest = timing.point.clone();
        let place = match self {
            Self::Size => rest.size.take().map(|_| timing.bytes as f64)?,
            Self::Threads => rest.threads.take()? as f64,
            Self::Shape(flag) => {
                rest.shape.remove(flag)?.rsplit('-').next()?.parse::<u64>().ok()? as f64
            }
        };
        (place > 0.0).then_some((place, rest))
    }
}

/// The curves of the programs that count. Glyphmill's own would only squeeze the user's.
pub(super) fn find(record: &Record) -> Vec<Curve<'_>> {
    let flags = distinct(record.points().flat_map(|point| point.shape.keys().cloned()));
    let (mut curves, decides) = (Vec::<Curve<'_>>::new(), record.decides());
    for axis in [Axis::Size, Axis::Threads].into_iter().chain(flags.into_iter().map(Axis::Shape)) {
        for timing in record.results.iter().filter(|timing| decides(&timing.point)) {
            let Some((place, rest)) = axis.split(timing) else { continue };
            let point = (place, timing);
            match curves.iter_mut().find(|curve| curve.axis == axis && curve.rest == rest) {
                Some(curve) => curve.points.push(point),
                None => curves.push(Curve { axis: axis.clone(), rest, points: vec![point] }),
            }
        }
    }
    for Curve { points, .. } in &mut curves {
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        points.dedup_by(|a, b| a.0 == b.0);
    }
    // Start-up hides the other effects least at the largest size.
    let largest = record.points().filter_map(|point| point.size).max();
    let has_sizes = curves.iter().any(|curve| curve.axis == Axis::Size && curve.points.len() > 1);
    curves.retain(|curve| {
        curve.points.len() > 1
            && (curve.axis == Axis::Size || !has_sizes || curve.rest.size == largest)
    });
    curves
}

impl Curve<'_> {
    pub fn label(&self, record: &Record) -> String {
        let shape = self.rest.shape.iter().map(|(flag, value)| format!(", {flag} {value}"));
        contender(record, &self.rest) + &String::from_iter(shape)
    }
}

/// The gain from each number of threads, and how time grows at the far end of each other axis.
pub(super) fn table(record: &Record) -> Table {
    let mut table = Table::new([
        (Column::Name, "program"),
        (Column::Name, "on"),
        (Column::Word, "from"),
        (Column::Word, "effect"),
    ]);
    for Curve { axis, rest, points } in find(record) {
        let steps = match &points[..] {
            [first, others @ ..] if axis == Axis::Threads => {
                others.iter().map(|it| (first, it)).collect()
            }
            [.., before, last] => vec![(before, last)],
            _ => vec![],
        };
        for (&(from, small), &(to, large)) in steps {
            // Of the time for each byte, times what the bytes of a file or of a case grew by.
            let grown = |bytes: fn(&Timing) -> f64| {
                large.beside(small).ratio.times(bytes(large) / bytes(small))
            };
            let effect = match &axis {
                _ if small.is_all_startup() || large.is_all_startup() => {
                    Span::new(DOUBT, "unclear: too small an input")
                }
                Axis::Threads => gain(small.solving().over(large.solving())),
                Axis::Size => growth("time", "size", grown(|it| it.bytes as f64), to / from),
                Axis::Shape(flag) => {
                    growth("a case", flag, grown(|it| it.bytes as f64 / it.cases as f64), to / from)
                }
            };
            let unit = if axis == Axis::Size { String::new() } else { format!(" {}", axis.name()) };
            let step = format!("{} to {}{unit}", axis.show(from), axis.show(to));
            let on =
                if super::tables::scans_threads(record) { setting(&rest) } else { input(&rest) };
            table.push([Span::from(&rest.program), on.into(), step.into(), effect]);
        }
    }
    table
}

fn gain(Ratio { value, low, high }: Ratio) -> Span {
    match high.is_finite() {
        true => format!("{} as fast ({low:.2} to {high:.2})", multiple(value)).into(),
        false => Span::new(DOUBT, format!("unclear: about {} as fast", multiple(value))),
    }
}

/// Names the power by which time grew when the input grew by `factor`.
fn growth(what: &str, by: &str, ratio: Ratio, factor: f64) -> Span {
    let [power, low, high] = [ratio.value, ratio.low, ratio.high].map(|it| it.log(factor));
    let law = format!("{what} ~ {by}^{power:.1}");
    match power {
        _ if (high - low).is_nan() || high - low > 0.7 => {
            Span::new(DOUBT, format!("unclear: {law}"))
        }
        ..0.25 => format!("flat: {law}").into(),
        ..0.75 => format!("sublinear: {law}").into(),
        ..1.25 => format!("linear: {law}").into(),
        ..1.65 => Span::new(BAD, format!("superlinear: {law}")),
        ..2.5 => Span::new(BAD, format!("quadratic: {law}")),
        _ => Span::new(BAD, format!("cubic or worse: {law}")),
    }
}
