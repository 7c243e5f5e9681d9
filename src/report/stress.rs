//! A stress test: a row for each program.

use anyhow::Result;

use super::View;
use super::document::{BAD, DOUBT, Document, Span};
use super::export::{Field, JunitCase, JunitFailure, csv};
use super::figures::{figure, shared_folder, size, some_of};
use super::sweep::{change_span, tally_of};
use super::table::{Column, Table};
use crate::judge::Verdict;
use crate::judge::stress::{Entry, Record};
use crate::judge::sweep::history::Change;
use crate::text::plural;

/// With more programs than this, a failure gets only its row.
const MOST_DETAILED: usize = 3;

pub(super) struct StressView<'a> {
    pub record: &'a Record,
    pub baseline: Option<&'a Record>,
}

fn fails(entry: &Entry) -> bool {
    entry.verdict.is_some_and(|verdict| verdict != Verdict::Accepted)
}

fn verdict(entry: &Entry) -> Span {
    match entry.verdict {
        Some(verdict) => Span::good_if(!fails(entry), verdict),
        None => Span::new(DOUBT, "partial"),
    }
}

/// A failure's cause, or how far a program got without one.
fn outcome(Entry { reason, passed, counterexample, .. }: &Entry) -> String {
    let Some(reason) = reason else {
        let speed = passed.bytes_per_second.map(|rate| format!("{} MB/s; ", figure(rate / 1e6)));
        let (cases, largest) = (plural(passed.cases, "case"), size(passed.most_bytes));
        return format!("{}{cases}, in files of up to {largest}", speed.unwrap_or_default());
    };
    match counterexample.as_ref().map(|it| it.rate).filter(|rate| !rate.is_dependable()) {
        Some(rate) => format!("({} of {} runs) {reason}", rate.failed, rate.runs),
        None => reason.clone(),
    }
}

impl StressView<'_> {
    fn earlier(&self, now: &Entry) -> Option<&Entry> {
        let baseline = self.baseline.filter(|it| it.problem == self.record.problem)?;
        baseline.results.iter().find(|before| before.program == now.program)
    }

    /// `None` without a baseline, and for a program that got no verdict.
    fn change(&self, now: &Entry) -> Option<Change> {
        self.baseline.and(now.verdict)?;
        Some(match (self.earlier(now).map(fails), fails(now)) {
            (Some(true), true) => Change::StillFails,
            (_, true) => Change::NewlyFails,
            (Some(true), false) => Change::Fixed,
            (Some(false), false) => Change::Same,
            (None, false) => Change::New,
        })
    }

    /// Whether it fails, and the baseline did not.
    fn counts_against(&self, entry: &Entry) -> bool {
        fails(entry) && self.change(entry) != Some(Change::StillFails)
    }

    /// Right programs come first, from the fastest. Names and paths say only what the title does
    /// not, to leave room for the cause.
    fn add_table(&self, document: &mut Document) {
        let mut entries = Vec::from_iter(&self.record.results);
        entries.sort_by(|a, b| {
            let group = |it: &Entry| (it.verdict != Some(Verdict::Accepted), verdict(it).text);
            let speed =
                |it: &Entry| it.passed.bytes_per_second.filter(|_| !fails(it)).unwrap_or(0.0);
            group(a).cmp(&group(b)).then(speed(b).total_cmp(&speed(a)))
        });
        let folder = shared_folder(entries.iter().map(|entry| &entry.program[..]));
        let name = |entry: &'_ Entry| entry.program[folder.len()..].to_owned();
        let mut patterns = Vec::from_iter(entries.iter().filter_map(|entry| {
            let path = &entry.counterexample.as_ref()?.path;
            Some(path.rsplit_once(&name(entry)).map(|(start, end)| format!("{start}PROGRAM{end}")))
        }));
        let has_several = patterns.len() > 1;
        patterns.dedup();
        let pattern = patterns.pop().flatten().filter(|_| has_several && patterns.is_empty());

        let mut table = Table::new([
            (Column::Name, "program"),
            (Column::Word, "change"),
            (Column::Word, "verdict"),
            (Column::Figure, "input"),
            (Column::Name, "saved as"),
            (Column::Prose, "speed or cause"),
        ]);
        for entry in entries {
            let input = entry.counterexample.as_ref();
            table.push([
                name(entry).into(),
                self.change(entry).map(change_span).unwrap_or_default(),
                verdict(entry),
                input.map(|it| size(it.bytes)).unwrap_or_default().into(),
                input.filter(|_| pattern.is_none()).map_or("", |it| &it.path).into(),
                outcome(entry).into(),
            ]);
        }
        let Record { problem, seed, .. } = self.record;
        let place = if folder.is_empty() { "" } else { ", programs in " };
        document.table(Some(format!("{problem}, seed {seed}{place}{folder}")), table);
        if let Some(pattern) = pattern {
            document.say(format!("Each input is saved as {pattern}"));
        }
    }

    /// Each note once, with the programs that it is about.
    fn notes(&self) -> Vec<String> {
        let mut notes = Vec::<(&String, Vec<&String>)>::new();
        for entry in &self.record.results {
            for note in &entry.notes {
                match notes.iter_mut().find(|(known, _)| *known == note) {
                    Some((_, programs)) => programs.push(&entry.program),
                    None => notes.push((note, vec![&entry.program])),
                }
            }
        }
        notes.iter().map(|(note, programs)| format!("{}: {note}", some_of(programs))).collect()
    }
}

impl View for StressView<'_> {
    fn document(&self) -> Document {
        let (results, mut document) = (&self.record.results, Document::default());
        document.notes = self.notes();
        for entry in results.iter().filter(|it| fails(it) && results.len() <= MOST_DETAILED) {
            let line = format!("{}: {}: {}", entry.program, verdict(entry).text, outcome(entry));
            let input = entry.counterexample.iter().flat_map(|it| {
                [format!("saved as {}", it.path)].into_iter().chain(it.needs.iter().cloned())
            });
            document.quote(line, entry.details.iter().cloned().chain(input).collect());
        }
        self.add_table(&mut document);
        if let Some(baseline) = self.baseline.filter(|_| self.mismatch().is_none()) {
            let is_gone = |name: &&String| results.iter().all(|now| now.program != **name);
            let gone =
                Vec::from_iter(baseline.results.iter().map(|it| &it.program).filter(is_gone));
            if !gone.is_empty() {
                document.say(format!("programs gone: {}", some_of(&gone)));
            }
            let changes = Vec::from_iter(results.iter().filter_map(|it| self.change(it)));
            document.conclude(tally_of(&changes));
        }
        if self.record.partial {
            document.conclude(Span::new(BAD, "partial: it was interrupted"));
        } else if self.baseline.is_none() {
            let passed = results.iter().filter(|it| it.verdict == Some(Verdict::Accepted)).count();
            let line = format!("{passed} of {} passed", plural(results.len() as u64, "program"));
            document.conclude(Span::good_if(passed == results.len(), line));
        }
        document
    }

    fn csv(&self) -> Result<Vec<u8>> {
        let rows = self.record.results.iter().map(|entry @ Entry { passed, .. }| {
            let input = entry.counterexample.as_ref();
            vec![
                Field::text(&entry.program),
                Field::text(verdict(entry).text),
                Field::text(entry.reason.as_deref().unwrap_or_default()),
                Field::text(input.map_or("", |it| &it.path)),
                input.map(|it| Field::number(it.bytes as f64)).unwrap_or_default(),
                Field::number(passed.cases as f64),
                Field::number(passed.most_bytes as f64),
                passed.bytes_per_second.map(Field::number).unwrap_or_default(),
                Field::text(entry.notes.join("; ")),
                Field::text(self.change(entry).map_or("", Change::name)),
            ]
        });
        let headings = "program,verdict,reason,counterexample,counterexample_bytes,cases,most_bytes,\
            bytes_per_second,notes,change";
        csv(headings, rows)
    }

    fn junit_cases(&self) -> Vec<JunitCase<'_>> {
        let cases = self.record.results.iter().map(|entry| {
            let place = entry.counterexample.as_ref().map(|it| format!("; saved as {}", it.path));
            let failure = (entry.verdict != Some(Verdict::Accepted)).then(|| JunitFailure {
                kind: verdict(entry).text,
                reason: outcome(entry) + &place.unwrap_or_default(),
                details: &entry.details,
                is_excused: !self.counts_against(entry),
            });
            let (name, seconds) = (self.record.problem.clone(), entry.passed.seconds);
            JunitCase { program: &entry.program, name, seconds, failure }
        });
        cases.collect()
    }

    fn is_wrong(&self) -> bool {
        self.record.results.iter().any(|entry| self.counts_against(entry))
    }

    fn is_partial(&self) -> bool {
        self.record.partial || self.record.results.iter().any(|entry| entry.verdict.is_none())
    }

    fn mismatch(&self) -> Option<String> {
        let is_all_new = self.record.results.iter().all(|it| self.earlier(it).is_none());
        let baseline = self.baseline.filter(|_| is_all_new)?;
        let programs = some_of(&Vec::from_iter(baseline.results.iter().map(|it| &it.program)));
        Some(format!("it has {programs} on {}; --name renames a program", baseline.problem))
    }
}
