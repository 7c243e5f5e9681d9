//! `glyphmill gen --suite`

use std::fs;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::Problem;
use crate::cli::output::Output;
use crate::generate::{Generator, Overrides, Profile};

/// The cases in the file of a kind that is sampled.
const CASES: u64 = 10;
/// Each file has its own stretch of the seed's sequence, so that no two share sizes by design.
const STRETCH: u64 = 1000;

struct Test {
    /// Within the suite, and without an extension.
    name: String,
    generator: Generator,
    cases: Range<u64>,
}

impl Test {
    fn files(&self, folder: &Path) -> [PathBuf; 2] {
        ["in", "ans"].map(|extension| folder.join(format!("{}.{extension}", self.name)))
    }
}

/// Writes the suite, and returns the number of its tests.
pub(super) fn write(folder: &Path, problem: Problem, seed: u64) -> Result<usize> {
    let tests = list(problem, seed)?;
    refuse_other_suite(folder, problem, &tests)?;
    // The old suite goes first, so that a run that fails leaves no mix of two seeds.
    for file in tests.iter().flat_map(|test| test.files(folder)) {
        match fs::remove_file(&file) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {}
            removed => removed.with_context(|| format!("cannot write {}", file.display()))?,
        }
    }
    for test in &tests {
        let [input_path, answers_path] = test.files(folder);
        let group = input_path.parent().unwrap_or(folder);
        fs::create_dir_all(group).with_context(|| format!("cannot create {}", group.display()))?;
        let (mut input, mut answers) = (Vec::new(), Vec::new());
        test.generator.write(test.cases.clone(), &mut input, Some(&mut answers))?;
        Output::save(&input_path, &input)?;
        Output::save(&answers_path, &answers)?;
    }
    Ok(tests.len())
}

/// A suite of the other problem is not removed: only its names tell it from the user's own tests.
fn refuse_other_suite(folder: &Path, problem: Problem, tests: &[Test]) -> Result<()> {
    let other = if problem == Problem::Words { Problem::Glyphs } else { Problem::Words };
    let mut theirs = list(other, 0)?;
    theirs.retain(|their| tests.iter().all(|test| test.name != their.name));
    match theirs.iter().flat_map(|test| test.files(folder)).find(|file| file.exists()) {
        Some(file) => bail!(
            "{} belongs to a {other} suite; remove that suite, or name another folder",
            file.display()
        ),
        None => Ok(()),
    }
}

/// A test for each kind of case in each legal profile, one of each mix in its own order, and a sample.
fn list(problem: Problem, seed: u64) -> Result<Vec<Test>> {
    let (mut tests, mut samples) = (Vec::new(), Vec::new());
    for profile in Profile::legal(problem) {
        let whole = || Generator::new(profile, seed, &Overrides::default());
        let mut add = |name: &str, generator: Generator, count: u64| {
            let number = tests.len() as u64 + 1;
            let cases = match profile.is_extreme() {
                true => 0..generator.period(),
                false => STRETCH * number..STRETCH * number + count,
            };
            tests.push(Test { name: format!("secret/{number:02}-{name}"), generator, cases });
        };
        Generator::each_kind(profile, seed)
            .for_each(|(kind, generator)| add(kind, generator, CASES));
        if !profile.is_extreme()
            && let period @ 2.. = whole()?.period()
        {
            add("large-then-small", whole()?, 3 * period);
        }
        if profile.name.ends_with("-tiny") {
            samples.push(Test { name: "sample/01-tiny".into(), generator: whole()?, cases: 0..2 });
        }
    }
    tests.extend(samples);
    Ok(tests)
}
