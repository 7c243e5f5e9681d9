//! A sweep: verdicts by test and by program, and what has changed.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::Result;

use super::View;
use super::document::{BAD, DOUBT, Document, GOOD, Span};
use super::export::{Field, JunitCase, JunitFailure, csv};
use super::figures::{shared_folder, size, some_of, time};
use super::table::{Column, Table};
use crate::judge::sweep::history::{self, Baseline, Change};
use crate::judge::sweep::{Entry, Record};
use crate::text::{Count, plural};

/// More programs get a row each instead of a column.
const MOST_COLUMNS: usize = 3;
/// Of more tests than this, only those that someone fails are listed, and no more than this.
const MOST_ROWS: usize = 100;
const MOST_NOTES: usize = 10;

pub(super) struct SweepView<'a> {
    record: &'a Record,
    baseline: Option<Baseline<'a>>,
    /// One for each result, if there is a baseline.
    changes: Vec<Change>,
}

/// One program's results taken together.
#[derive(Default)]
struct Score<'a> {
    program: &'a str,
    runs: u64,
    accepted: u64,
    cpu_seconds: f64,
    peak_bytes: u64,
    /// The first that the baseline does not have, if there is such a one.
    first_failure: Option<&'a Entry>,
    has_new_failure: bool,
}

impl<'a> SweepView<'a> {
    pub fn new(record: &'a Record, baseline: Option<&'a Record>) -> Self {
        let baseline = baseline.map(Baseline::new);
        let changes =
            baseline.iter().flat_map(|it| record.results.iter().map(|now| it.change(now)));
        Self { record, changes: changes.collect(), baseline }
    }

    fn scores(&self) -> Vec<Score<'a>> {
        let names = self.record.programs.iter().map(String::as_str);
        let places: HashMap<_, _> = names.clone().zip(0..).collect();
        let mut scores = Vec::from_iter(names.map(|program| Score { program, ..Score::default() }));
        for (index, entry) in self.record.results.iter().enumerate() {
            let score: &mut Score<'_> = &mut scores[places[&entry.program[..]]];
            score.runs += 1;
            score.accepted += u64::from(entry.is_accepted());
            score.cpu_seconds += entry.cpu_seconds;
            score.peak_bytes = score.peak_bytes.max(entry.peak_bytes);
            let is_new = self.changes.get(index) == Some(&Change::NewlyFails);
            if !entry.is_accepted()
                && (score.first_failure.is_none() || (is_new && !score.has_new_failure))
            {
                (score.first_failure, score.has_new_failure) = (Some(entry), is_new);
            }
        }
        scores
    }

    fn add_tests(&self, document: &mut Document) {
        let programs = &self.record.programs;
        let mut rows = Vec::from_iter(self.record.results.chunk_by(|a, b| a.test == b.test));
        let all = rows.len();
        if all > MOST_ROWS {
            rows.retain(|row| !row.iter().all(Entry::is_accepted));
            rows.truncate(MOST_ROWS);
        }
        let columns = programs.iter().map(|program| (Column::Word, &program[..]));
        let mut table = Table::new([(Column::Name, "test")].into_iter().chain(columns));
        for row in &rows {
            let cell = |program: &String| {
                let entry = row.iter().find(|entry| entry.program == *program)?;
                let (verdict, megabytes) =
                    (entry.verdict.to_string(), entry.peak_bytes as f64 / 1e6);
                let text = format!("{verdict:3} {:6.3} s {megabytes:6.1} MB", entry.cpu_seconds);
                Some(Span::good_if(entry.is_accepted(), text))
            };
            let cells = programs.iter().map(|program| cell(program).unwrap_or_default());
            table.push([row[0].test.as_str().into()].into_iter().chain(cells));
        }
        let title = match rows.len() {
            shown if shown == all => None,
            MOST_ROWS => Some(format!("The first {MOST_ROWS} failed tests; --json saves all")),
            _ => Some("Failed tests".into()),
        };
        document.table(title, table);
    }

    fn add_ranking(&self, mut scores: Vec<Score<'_>>, document: &mut Document) {
        let folder = shared_folder(scores.iter().map(|score| score.program));
        scores.sort_by(|a, b| {
            let rank =
                |it: &Score<'_>| (it.first_failure.is_some(), std::cmp::Reverse(it.accepted));
            rank(a).cmp(&rank(b)).then(a.cpu_seconds.total_cmp(&b.cpu_seconds))
        });
        let mut table = Table::new([
            (Column::Name, "program"),
            (Column::Word, "verdict"),
            (Column::Figure, "accepted"),
            (Column::Figure, "CPU"),
            (Column::Figure, "memory"),
            (Column::Prose, "first failure"),
        ]);
        for Score { program, runs, accepted, cpu_seconds, peak_bytes, first_failure, .. } in scores
        {
            let share = format!("{}/{}", Count(accepted), Count(runs)).into();
            let verdict = match first_failure {
                Some(entry) => Span::new(BAD, entry.verdict),
                None if self.record.partial => Span::new(DOUBT, "partial"),
                None => Span::new(GOOD, "AC"),
            };
            let rest = match first_failure {
                Some(entry) => [String::new(), String::new(), reason(entry).into()],
                None => [time(cpu_seconds), size(peak_bytes), String::new()],
            };
            let [cpu, memory, cause] = rest.map(Span::from);
            table.push([program[folder.len()..].into(), verdict, share, cpu, memory, cause]);
        }
        document.table((!folder.is_empty()).then(|| format!("Programs in {folder}")), table);
    }

    fn add_changes(&self, baseline: &Baseline<'_>, document: &mut Document) {
        let mut changed = Vec::from_iter(self.changes.iter().copied().zip(&self.record.results));
        changed.retain(|(change, _)| *change < Change::StillFails);
        changed.sort_by_key(|(change, _)| *change);
        let mut table = Table::new([
            (Column::Word, "change"),
            (Column::Name, "program"),
            (Column::Name, "test"),
            (Column::Prose, "how"),
        ]);
        for &(change, now) in changed.iter().take(MOST_ROWS) {
            let rest = [now.program.clone(), now.test.clone(), how(baseline, now)].map(Span::from);
            table.push([change_span(change)].into_iter().chain(rest));
        }
        let cut = (changed.len() > MOST_ROWS).then(|| format!(" (the first {MOST_ROWS})"));
        document
            .table(Some(format!("Changes since the baseline{}", cut.unwrap_or_default())), table);
        self.add_comings_and_goings(baseline, document);

        if self.mismatch().is_none() {
            document.conclude(tally_of(&self.changes));
        }
        if baseline.record.partial {
            document.notes.push("the baseline is partial".into());
        }
        if self.changes.contains(&Change::Unconfirmed) {
            let note =
                "an unconfirmed change rests on too few runs; `sweep --baseline` repeats them";
            document.notes.push(note.into());
        }
    }

    fn add_comings_and_goings(&self, baseline: &Baseline<'_>, document: &mut Document) {
        fn tests(record: &Record) -> Vec<&str> {
            let mut tests = Vec::from_iter(record.results.iter().map(|entry| entry.key().1));
            tests.dedup();
            tests
        }
        fn only_in<'a>(these: &[&'a str], those: &[&str]) -> Vec<&'a str> {
            let those: HashSet<_> = those.iter().collect();
            these.iter().copied().filter(|name| !those.contains(name)).collect()
        }
        let records = [self.record, baseline.record];
        let [programs, old_programs] =
            records.map(|it| Vec::from_iter(it.programs.iter().map(String::as_str)));
        let [tests, old_tests] = records.map(tests);
        let is_edited = |now: &&Entry| {
            baseline.get(now.key()).is_some_and(|it| history::is_other_test(it, now))
        };
        let mut edited =
            Vec::from_iter(self.record.results.iter().filter(is_edited).map(|it| it.key().1));
        edited.dedup();
        let gone = if self.record.partial { "tests gone or not reached" } else { "tests gone" };
        let lists = [
            ("new programs", only_in(&programs, &old_programs)),
            ("programs gone", only_in(&old_programs, &programs)),
            ("new tests", only_in(&tests, &old_tests)),
            (gone, only_in(&old_tests, &tests)),
            ("tests with new contents, so not compared in time or memory", edited),
        ];
        for (title, names) in lists.iter().filter(|(_, names)| !names.is_empty()) {
            document.say(format!("{title}: {}", some_of(names)));
        }
    }

    fn notes(&self) -> Vec<String> {
        let (mut notes, mut seen) = (self.record.notes.clone(), HashSet::new());
        for Entry { test, notes: own, .. } in &self.record.results {
            for note in own {
                if seen.insert((test, note)) && seen.len() <= MOST_NOTES {
                    let is_placed = note.contains(test);
                    notes.push(if is_placed { note.clone() } else { format!("{test}: {note}") });
                }
            }
        }
        if let more @ 1.. = seen.len().saturating_sub(MOST_NOTES) as u64 {
            notes.push(format!("and {} on tests; --json saves all", plural(more, "more note")));
        }
        notes
    }
}

pub(super) fn change_span(change: Change) -> Span {
    match change {
        Change::Fixed => Span::new(GOOD, change.name()),
        Change::Unconfirmed => Span::new(DOUBT, change.name()),
        _ if change.is_regression() => Span::new(BAD, change.name()),
        _ => change.name().into(),
    }
}

/// The answer for CI, and how many changes of each kind there are.
pub(super) fn tally_of(changes: &[Change]) -> Span {
    let mut counts = BTreeMap::<Change, u64>::new();
    changes.iter().for_each(|&change| *counts.entry(change).or_default() += 1);
    let counts =
        counts.into_iter().map(|(kind, count)| format!("{}: {}", kind.name(), Count(count)));
    let counts = Vec::from_iter(counts).join(", ");
    match changes.iter().filter(|change| change.is_regression()).count() as u64 {
        _ if changes.is_empty() => "nothing was compared".into(),
        0 => Span::new(GOOD, format!("no regression ({counts})")),
        regressions => Span::new(BAD, format!("{} ({counts})", plural(regressions, "regression"))),
    }
}

fn reason(entry: &Entry) -> &str {
    entry.reason.as_deref().unwrap_or_default()
}

fn how(baseline: &Baseline<'_>, now: &Entry) -> String {
    match baseline.get(now.key()) {
        Some(before) if now.is_accepted() && before.is_accepted() => {
            let seconds = history::seconds(before, now);
            let memory = [before, now].map(|entry| size(entry.peak_bytes)).join(" to ");
            format!("{} to {}, {memory}", time(seconds.0), time(seconds.1))
        }
        Some(before) if now.is_accepted() => format!("was {}", before.verdict),
        _ => format!("{}: {}", now.verdict, reason(now)),
    }
}

impl View for SweepView<'_> {
    fn document(&self) -> Document {
        let (mut document, scores) = (Document::default(), self.scores());
        document.notes = self.notes();
        let has_columns = scores.len() <= MOST_COLUMNS;
        if has_columns && self.baseline.is_none() {
            self.add_tests(&mut document);
        }
        for Score { program, runs, accepted, first_failure, .. } in &scores {
            let lines = first_failure.iter().flat_map(|entry| {
                let first = format!("{}: {}: {}", entry.test, entry.verdict, reason(entry));
                [first].into_iter().chain(entry.details.iter().map(|line| format!("  {line}")))
            });
            if has_columns || first_failure.is_some() {
                let so_far = if self.record.partial { " so far" } else { "" };
                let score =
                    format!("{program}: {} of {} accepted{so_far}", Count(*accepted), Count(*runs));
                document.quote(score, lines.collect());
            }
        }
        if !has_columns && !self.record.results.is_empty() {
            self.add_ranking(scores, &mut document);
        }
        if let Some(baseline) = &self.baseline {
            self.add_changes(baseline, &mut document);
        }
        if self.record.partial {
            let missing = plural(self.record.missing, "run");
            let line = format!(
                "partial: stopped with {missing} to go; --json FILE --resume goes on from a saved record"
            );
            document.conclude(Span::new(BAD, line));
        }
        document
    }

    fn csv(&self) -> Result<Vec<u8>> {
        let rows = self.record.results.iter().enumerate().map(|(index, entry)| {
            vec![
                Field::text(&entry.program),
                Field::text(&entry.test),
                Field::text(entry.verdict.to_string()),
                Field::text(reason(entry)),
                Field::number(entry.cpu_seconds),
                Field::number(entry.wall_seconds),
                Field::number(entry.peak_bytes as f64),
                Field::text(self.changes.get(index).copied().map_or("", Change::name)),
            ]
        });
        csv("program,test,verdict,reason,cpu_seconds,wall_seconds,peak_bytes,change", rows)
    }

    fn junit_cases(&self) -> Vec<JunitCase<'_>> {
        let cases = self.record.results.iter().enumerate().map(|(index, entry)| {
            let (change, details) = (self.changes.get(index).copied(), &entry.details[..]);
            let cause = match change.zip(self.baseline.as_ref()) {
                _ if !entry.is_accepted() => {
                    Some((entry.verdict.to_string(), reason(entry).into()))
                }
                Some((change, baseline)) if change.is_regression() => {
                    Some((change.name().into(), how(baseline, entry)))
                }
                _ => None,
            };
            let is_excused = change == Some(Change::StillFails);
            let failure =
                cause.map(|(kind, reason)| JunitFailure { kind, reason, details, is_excused });
            let (name, seconds) = (entry.test.clone(), entry.wall_seconds);
            JunitCase { program: &entry.program, name, seconds, failure }
        });
        cases.collect()
    }

    fn is_wrong(&self) -> bool {
        match self.baseline {
            Some(_) => self.changes.iter().any(|change| change.is_regression()),
            None => !self.record.results.iter().all(Entry::is_accepted),
        }
    }

    fn is_partial(&self) -> bool {
        self.record.partial
    }

    fn mismatch(&self) -> Option<String> {
        let (baseline, results) = (self.baseline.as_ref()?, &self.record.results);
        // A shard may well have only new tests, or none.
        let is_shard = self.record.shard.is_some_and(|shard| shard.count() > 1);
        (!is_shard && results.iter().all(|entry| baseline.get(entry.key()).is_none()))
            .then(|| baseline.describe())
    }
}
