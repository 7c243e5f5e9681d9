//! Reads saved records, and joins the parts of one run.

use std::collections::{HashMap, HashSet};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use crate::Input;
use crate::judge::test_set::compare_names;
use crate::judge::{Shard, Verdict, bench, stress, sweep};

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Record {
    Stress(stress::Record),
    Sweep(sweep::Record),
    Bench(bench::Record),
}

/// The keys that tell records apart.
#[derive(Deserialize)]
struct Outline {
    version: u32,
    setup: Option<IgnoredAny>,
    problem: Option<IgnoredAny>,
}

impl Record {
    pub fn load(path: &Path) -> Result<Self> {
        let input = if path == "-" { Input::stdin() } else { Input::open(path) };
        Self::read(input?).with_context(|| format!("{} is no usable record", path.display()))
    }

    fn read(mut input: Input<'_>) -> Result<Self> {
        let mut text = Vec::with_capacity(input.size().unwrap_or(0) as usize);
        let mut reader = BufReader::new(input.text(true)?);
        let start = reader.fill_buf()?.trim_ascii_start();
        ensure!(start.starts_with(b"{"), "expected the JSON object that --json saves");
        reader.read_to_end(&mut text)?;
        let Outline { version, setup, problem } = serde_json::from_slice(&text)?;
        let require = |known: u32| {
            ensure!(version == known, "expected version {known}, found {version}");
            Ok(())
        };
        match (setup, problem) {
            (Some(_), _) => {
                require(bench::Record::VERSION)?;
                complete_bench(serde_json::from_slice(&text)?).map(Self::Bench)
            }
            (_, Some(_)) => {
                require(stress::Record::VERSION)?;
                Ok(Self::Stress(serde_json::from_slice(&text)?))
            }
            _ => {
                require(sweep::Record::VERSION)?;
                Ok(Self::Sweep(complete_sweep(serde_json::from_slice(&text)?)))
            }
        }
    }

    /// The command that saves this kind.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Sweep(_) => "sweep",
            Self::Stress(_) => "stress",
            Self::Bench(_) => "bench",
        }
    }

    /// Loads the records of one whole run.
    pub fn load_merged(paths: &[PathBuf]) -> Result<Self> {
        let (mut sweeps, mut stresses, mut benches) = (Vec::new(), Vec::new(), Vec::new());
        for path in paths {
            match Self::load(path)? {
                Self::Sweep(record) => sweeps.push((&**path, record)),
                Self::Stress(record) => stresses.push((&**path, record)),
                Self::Bench(record) => benches.push((&**path, record)),
            }
        }
        match paths.len() {
            all if all == sweeps.len() => merge_sweeps(sweeps).map(Self::Sweep),
            all if all == stresses.len() => merge_stresses(stresses).map(Self::Stress),
            all if all == benches.len() => merge_benches(benches).map(Self::Bench),
            _ => bail!("the records are from different commands"),
        }
    }
}

/// Fills in what the earliest records leave out.
fn complete_sweep(mut record: sweep::Record) -> sweep::Record {
    let mut known: HashSet<_> = record.programs.iter().cloned().collect();
    for entry in &record.results {
        if !known.contains(&entry.program) {
            known.insert(entry.program.clone());
            record.programs.push(entry.program.clone());
        }
    }
    record
}

fn complete_bench(mut record: bench::Record) -> Result<bench::Record> {
    for timing in &mut record.results {
        let times = &timing.runs.seconds;
        let is_sound = !times.is_empty() && times.iter().all(|time| (1e-12..1e12).contains(time));
        ensure!(is_sound, "a result has no positive times");
        if !timing.point.is_users() {
            timing.point.threads.get_or_insert(record.setup.threads);
        }
    }
    Ok(record)
}

/// Each record with its file.
type Parts<'a, R> = Vec<(&'a Path, R)>;

/// Requires each shard of one run, once.
fn require_all_shards<R, I: PartialEq>(
    parts: &Parts<'_, R>,
    identify: impl Fn(&R) -> (I, Shard),
) -> Result<()> {
    let (first_path, first) = &parts[0];
    let (run, shard) = identify(first);
    let mut paths = HashMap::new();
    for (path, record) in parts {
        let (own_run, own_shard) = identify(record);
        ensure!(
            own_run == run && own_shard.count() == shard.count(),
            "{} and {} are from different runs: their programs, inputs, limits or shard counts differ",
            first_path.display(),
            path.display()
        );
        if let Some(other) = paths.insert(own_shard.to_string(), path) {
            bail!("shard {own_shard} is repeated, in {} and {}", other.display(), path.display());
        }
    }
    let mut shards = (1..=shard.count()).map(|part| format!("{part}/{}", shard.count()));
    match (shards.find(|shard| !paths.contains_key(shard)), shard.count() - paths.len() as u64) {
        (None, _) => Ok(()),
        (Some(missing), 1) => bail!("shard {missing} is missing"),
        (Some(missing), count) => bail!("{count} shards are missing, from {missing} on"),
    }
}

fn merge_sweeps(mut parts: Parts<'_, sweep::Record>) -> Result<sweep::Record> {
    let knows_shards = parts.iter().any(|(_, record)| record.shard.is_some());
    if knows_shards {
        require_all_shards(&parts, |it| (it.run.clone(), it.shard.unwrap_or(Shard::WHOLE)))?;
    }
    let (_, mut whole) = parts.remove(0);
    if parts.is_empty() {
        return Ok(whole);
    }
    for (_, part) in parts {
        whole.partial |= part.partial;
        whole.missing = whole.missing.saturating_add(part.missing);
        whole.results.extend(part.results);
        add_notes(&mut whole.notes, part.notes);
    }
    // Each part is in order already, which a stable sort makes use of.
    whole.results.sort_by(|a, b| match a.test == b.test {
        true => std::cmp::Ordering::Equal,
        false => compare_names(&a.test, &b.test),
    });
    whole.shard = knows_shards.then_some(Shard::WHOLE);
    if !knows_shards {
        let mut seen = HashSet::new();
        if let Some(entry) = whole.results.iter().find(|entry| !seen.insert(entry.key())) {
            bail!("the result of {} on {} is repeated", entry.program, entry.test);
        }
        whole.notes.push("these records do not name their shards, so one may be missing".into());
    }
    Ok(complete_sweep(whole))
}

fn merge_stresses(mut parts: Parts<'_, stress::Record>) -> Result<stress::Record> {
    require_all_shards(&parts, |it| {
        let programs = Vec::from_iter(it.results.iter().map(|entry| entry.program.clone()));
        ((it.problem.clone(), it.seed, it.run.clone(), programs), it.shard.unwrap_or(Shard::WHOLE))
    })?;
    // What one shard did not reach, another may have.
    for (_, stress::Record { shard, results, .. }) in &mut parts {
        if let Some(shard) = shard.take().filter(|shard| shard.count() > 1) {
            let notes = results.iter_mut().flat_map(|entry| &mut entry.notes);
            notes.for_each(|note| *note = format!("shard {shard}: {note}"));
        }
    }
    let (_, mut whole) = parts.remove(0);
    for (_, part) in parts {
        whole.partial |= part.partial;
        whole.results.iter_mut().zip(part.results).for_each(|(sum, entry)| add_entry(sum, entry));
    }
    Ok(whole)
}

/// The smallest failure stands for all. A program has passed only if it passed every shard.
fn add_entry(sum: &mut stress::Entry, mut other: stress::Entry) {
    let rank = |entry: &stress::Entry| match entry.verdict {
        Some(Verdict::Accepted) => (2, 0),
        None => (1, 0),
        Some(_) => (0, entry.counterexample.as_ref().map_or(0, |it| it.bytes)),
    };
    if rank(&other) < rank(sum) {
        std::mem::swap(sum, &mut other);
    }
    sum.notes.extend(other.notes);
    let (all, more) = (&mut sum.passed, other.passed);
    all.runs = all.runs.saturating_add(more.runs);
    all.cases = all.cases.saturating_add(more.cases);
    all.bytes = all.bytes.saturating_add(more.bytes);
    all.seconds += more.seconds;
    all.most_bytes = all.most_bytes.max(more.most_bytes);
    all.most_cases = all.most_cases.max(more.most_cases);
    all.bytes_per_second =
        all.bytes_per_second.into_iter().chain(more.bytes_per_second).reduce(f64::max);
    let slowest = all.slowest.take().into_iter().chain(more.slowest);
    all.slowest = slowest.max_by(|a, b| a.seconds_per_case.total_cmp(&b.seconds_per_case));
}

fn merge_benches(mut parts: Parts<'_, bench::Record>) -> Result<bench::Record> {
    let (first_path, mut whole) = parts.remove(0);
    for (path, part) in parts {
        let [first, path] = [first_path, path].map(Path::display);
        let is_like = part.setup.is_like(&whole.setup);
        ensure!(is_like, "{first} and {path} differ in their CPU, vector level or seed");
        if let Some(point) = part.points().find(|point| whole.points().any(|it| it == *point)) {
            let name = format!("{} on {}", point.program, point.workload);
            bail!("{path} repeats {name}; to compare two records, give one as --baseline");
        }
        whole.partial |= part.partial;
        whole.results.extend(part.results);
        whole.failures.extend(part.failures);
        add_notes(&mut whole.notes, part.notes);
    }
    Ok(whole)
}

fn add_notes(notes: &mut Vec<String>, mut more: Vec<String>) {
    more.retain(|note| !notes.contains(note));
    notes.extend(more);
}
