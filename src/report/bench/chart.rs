//! A benchmark as SVG: curves for a scan, and otherwise bars. Whiskers are 95% intervals.

use anyhow::{Result, ensure};

use super::curves::{self, Axis, Curve};
use super::tables::{contender, subject};
use super::{describe, distinct, full_name};
use crate::draw::svg::escape;
use crate::judge::bench::{Disqualified, Point, READER, Record, Timing};
use crate::report::figures::{figure, short};
use crate::text::printable;

const WIDTH: f64 = 860.0;
const MARGIN: f64 = 16.0;
const LINE: f64 = 17.0;
/// About how wide a letter is.
const LETTER: f64 = 7.0;
const PLOT_HEIGHT: f64 = 260.0;
/// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLOURS: [&str; 7] =
    ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#000"];
const FAINT: &str = r##"fill="#666""##;
const GREY: &str = "#aaa";
/// Values that span more than this factor get a logarithmic scale.
const WIDEST_LINEAR: f64 = 20.0;

pub(super) fn draw(record: &Record, baseline: Option<&Record>) -> Result<String> {
    ensure!(!record.results.is_empty(), "the record has no times to draw");
    let (mut canvas, curves) = (Canvas { elements: Vec::new(), top: MARGIN }, curves::find(record));
    if curves.is_empty() {
        canvas.bars(record, baseline);
    }
    for panel in distinct(curves.iter().map(|curve| (&curve.axis, &curve.rest.workload))) {
        let own = curves.iter().filter(|curve| (&curve.axis, &curve.rest.workload) == panel);
        canvas.curves(record, &Vec::from_iter(own));
    }
    for Disqualified { point, verdict, .. } in &record.failures {
        canvas.caption(&format!("{}: {verdict}, so not timed", full_name(point)), "");
    }
    if record.results.iter().any(Timing::is_all_startup) {
        let remark = "Where an input is too small to tell it from start-up, start-up is included.";
        canvas.caption(remark, FAINT);
    }
    let setup = describe(&record.setup);
    let partial = if record.partial { " The record is partial." } else { "" };
    canvas.caption(&format!("{setup}. Whiskers are 95% intervals.{partial}"), FAINT);
    let (height, body) = (canvas.top + MARGIN, canvas.elements.join("\n"));
    Ok(format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="12">
<rect width="100%" height="100%" fill="white"/>
{body}
</svg>"#
    ))
}

/// A value with the ends of its interval, which are the value itself if they are unknown.
fn spread(timing: &Timing, of_seconds: impl Fn(f64) -> f64) -> [f64; 3] {
    let time = timing.solving();
    let margin = if time.margin.is_finite() { time.margin.min(0.9 * time.value) } else { 0.0 };
    [0.0, -margin, margin].map(|shift| of_seconds(time.value + shift).clamp(1e-9, 1e12))
}

fn rate(timing: &Timing) -> [f64; 3] {
    spread(timing, |seconds| timing.bytes as f64 / 1e6 / seconds)
}

/// A line's colour and its other attributes.
type Pen = (&'static str, String);

/// Programs differ in colour, the same in every panel, and one program's curves in their dashes.
fn pens(record: &Record, curves: &[&Curve<'_>]) -> Vec<Pen> {
    let programs = distinct(record.points().filter(|it| it.is_users()).map(|it| &it.program));
    let pen = |(index, curve): (usize, &&Curve<'_>)| {
        let earlier =
            curves[..index].iter().filter(|it| it.rest.program == curve.rest.program).count();
        let (colour, dashes) = match programs.iter().position(|it| **it == curve.rest.program) {
            Some(program) if programs.len() > 1 => (program, earlier),
            _ => (index, index / COLOURS.len()),
        };
        let dashes = ["none", "7 4", "2 3", "10 3 2 3"][dashes % 4];
        let style = format!(r#"stroke-width="1.8" stroke-dasharray="{dashes}""#);
        (COLOURS[colour % COLOURS.len()], style)
    };
    curves.iter().enumerate().map(pen).collect()
}

/// Places values between two pixels.
struct Scale {
    is_logarithmic: bool,
    ticks: Vec<f64>,
    pixels: (f64, f64),
}

impl Scale {
    /// With round ticks that enclose the positive `values`.
    fn around(
        values: impl Iterator<Item = f64> + Clone,
        pixels: (f64, f64),
        wants_log: bool,
    ) -> Self {
        let (least, most) = (values.clone().fold(f64::MAX, f64::min), values.fold(0.0, f64::max));
        let is_logarithmic = wants_log || most / least > WIDEST_LINEAR;
        let ticks = if is_logarithmic {
            let powers = least.log10().floor() as i32 - 1..=most.log10().ceil() as i32;
            let all =
                Vec::from_iter(powers.flat_map(|it| [1.0, 3.0].map(|step| step * 10f64.powi(it))));
            let [first, last] =
                [0.8 * least, most].map(|end| all.partition_point(|&tick| tick < end));
            all[first - 1..=last].into()
        } else {
            let unit = 10f64.powf(most.log10().floor());
            let step =
                [0.2, 0.5, 1.0].into_iter().find(|step| most / unit <= 6.0 * step).unwrap_or(2.0)
                    * unit;
            (0..=(most / step).ceil() as u32).map(|index| f64::from(index) * step).collect()
        };
        Self { is_logarithmic, ticks, pixels }
    }

    fn place(&self, value: f64) -> f64 {
        let ends = [self.ticks[0], self.ticks[self.ticks.len() - 1]];
        let [value, least, most] =
            [value, ends[0], ends[1]].map(|it| if self.is_logarithmic { it.ln() } else { it });
        self.pixels.0 + (self.pixels.1 - self.pixels.0) * (value - least) / (most - least)
    }

    fn remark(&self) -> &'static str {
        if self.is_logarithmic { " (logarithmic)" } else { "" }
    }
}

/// It is filled from the top down.
struct Canvas {
    elements: Vec<String>,
    top: f64,
}

impl Canvas {
    fn text(&mut self, (x, y): (f64, f64), anchor: &str, text: &str, style: &str) {
        let (y, text) = (y + 4.0, escape(&printable(text)));
        self.elements.push(format!(
            r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}" {style}>{text}</text>"#
        ));
    }

    fn line(&mut self, points: &[(f64, f64)], colour: &str, style: &str) {
        let points = Vec::from_iter(points.iter().map(|(x, y)| format!("{x:.1},{y:.1}"))).join(" ");
        self.elements.push(format!(
            r#"<polyline points="{points}" fill="none" stroke="{colour}" {style}/>"#
        ));
    }

    fn block(&mut self, (x, y): (f64, f64), (width, height): (f64, f64), colour: &str) {
        let y = y - height / 2.0;
        self.elements.push(format!(
            r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height}" fill="{colour}"/>"#
        ));
    }

    /// A line with a short bar across each end.
    fn whisker(&mut self, from: (f64, f64), to: (f64, f64), across: (f64, f64), colour: &str) {
        let bar = |(x, y): (f64, f64)| [(x - across.0, y - across.1), (x + across.0, y + across.1)];
        self.line(&[&bar(from)[..], &[from, to], &bar(to)].concat(), colour, "");
    }

    fn caption(&mut self, text: &str, style: &str) {
        self.text((MARGIN, self.top + LINE / 2.0), "start", text, style);
        self.top += LINE + 4.0;
    }

    fn legend(&mut self, entries: impl Iterator<Item = (String, Pen)>) {
        let mut left = MARGIN;
        for (label, (colour, style)) in entries {
            let width = 50.0 + LETTER * label.chars().count() as f64;
            if left > MARGIN && left + width > WIDTH {
                (left, self.top) = (MARGIN, self.top + LINE);
            }
            let y = self.top + LINE / 2.0;
            self.line(&[(left, y), (left + 26.0, y)], colour, &style);
            self.text((left + 32.0, y), "start", &label, "");
            left += width;
        }
        self.top += LINE + 10.0;
    }

    fn bars(&mut self, record: &Record, baseline: Option<&Record>) {
        const BAR: f64 = 15.0;
        let mut bars = Vec::new();
        for timing @ Timing { point, .. } in &record.results {
            let (input, program) = (subject(record, point), contender(record, point));
            let earlier =
                baseline.filter(|_| record.decides()(point)).and_then(|it| it.counterpart(timing));
            bars.extend(
                earlier.map(|it| (input.clone(), format!("{program}, baseline"), rate(it))),
            );
            bars.push((input, program, rate(timing)));
        }
        let inputs = distinct(bars.iter().map(|(input, ..)| input));
        let mut programs = distinct(bars.iter().map(|(_, program, _)| program));
        programs.sort_by_key(|program| program.starts_with(READER));
        let colour = |program: &String| match programs.iter().position(|it| *it == program) {
            Some(index) if !program.starts_with(READER) => COLOURS[index % COLOURS.len()],
            _ => GREY,
        };
        let longest = inputs.iter().map(|input| input.chars().count()).max().unwrap_or(0);
        let left = MARGIN + (LETTER * longest as f64).min(WIDTH / 2.0) + 8.0;
        let scale =
            Scale::around(bars.iter().flat_map(|(.., rate)| *rate), (left, WIDTH - 150.0), false);
        self.caption(&format!("MB/s after start-up{}", scale.remark()), r#"font-weight="bold""#);

        let bottom = self.top + BAR * (bars.len() + inputs.len()) as f64;
        for &tick in &scale.ticks {
            self.line(&[(scale.place(tick), self.top), (scale.place(tick), bottom)], "#e4e4e4", "");
            self.text((scale.place(tick), bottom + 10.0), "middle", &short(tick), "");
        }
        for input in inputs {
            let mut group = Vec::from_iter(bars.iter().filter(|bar| bar.0 == *input));
            group.sort_by(|a, b| b.2[0].total_cmp(&a.2[0]));
            let middle = self.top + BAR * (group.len() + 1) as f64 / 2.0;
            self.text((left - 8.0, middle), "end", input, "");
            for (_, program, rate) in group {
                self.top += BAR;
                let ([end, high, low], y) = (rate.map(|value| scale.place(value)), self.top);
                self.block((left, y), (end - left, BAR - 2.0), colour(program));
                self.whisker((low, y), (high, y), (0.0, 3.0), "#222");
                let label = format!("{} {program}", figure(rate[0]));
                self.text((high + 5.0, y), "start", &label, r#"font-size="11""#);
            }
            self.top += BAR;
        }
        self.top += 2.0 * LINE;
    }

    /// One panel. Time is drawn against size, so that the slope is the power by which it grows.
    fn curves(&mut self, record: &Record, curves: &[&Curve<'_>]) {
        let Curve { axis, rest, .. } = curves[0];
        let is_size = *axis == Axis::Size;
        let height = |timing: &Timing| {
            if is_size { spread(timing, |seconds| 1e3 * seconds) } else { rate(timing) }
        };
        let points = || curves.iter().flat_map(|curve| &curve.points);
        let mut ticks = Vec::from_iter(points().map(|(place, _)| *place));
        ticks.sort_by(f64::total_cmp);
        let across = Scale { is_logarithmic: true, ticks, pixels: (100.0, WIDTH - 60.0) };
        let mut up =
            Scale::around(points().flat_map(|(_, timing)| height(timing)), (0.0, 0.0), is_size);

        let input = super::input(&Point { shape: Default::default(), ..rest.clone() });
        let what = if is_size { "milliseconds" } else { "MB/s" };
        let title = format!("{input}: {what} after start-up{}, by {}", up.remark(), axis.name());
        self.caption(&title, r#"font-weight="bold""#);
        let pens = pens(record, curves);
        self.legend(curves.iter().map(|curve| curve.label(record)).zip(pens.clone()));
        let bottom = self.top + PLOT_HEIGHT;
        up.pixels = (bottom, self.top);
        for &tick in &up.ticks {
            self.line(&[(76.0, up.place(tick)), (WIDTH - 36.0, up.place(tick))], "#e4e4e4", "");
            self.text((70.0, up.place(tick)), "end", &short(tick), "");
        }
        let mut free = 0.0;
        for &tick in &across.ticks {
            if across.place(tick) >= free {
                self.text((across.place(tick), bottom + 14.0), "middle", &axis.show(tick), "");
                free = across.place(tick) + 8.0 * LETTER;
            }
        }
        for (curve, (colour, style)) in curves.iter().zip(pens) {
            let mut path = Vec::new();
            for (place, timing) in &curve.points {
                let (x, [y, one_end, other_end]) =
                    (across.place(*place), height(timing).map(|it| up.place(it)));
                self.whisker((x, one_end), (x, other_end), (5.0, 0.0), colour);
                self.block((x - 2.5, y), (5.0, 5.0), colour);
                path.push((x, y));
            }
            self.line(&path, colour, &style);
        }
        self.top = bottom + 2.5 * LINE;
    }
}
