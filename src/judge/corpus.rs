//! A folder of saved failures. The newest has a plain name, and each earlier one a number.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::digest::Digest;
use super::process::Program;
use super::trial::Finding;
use crate::batch::frame_answers;
use crate::{Input, Solver};

pub(crate) const ORIGINAL: &str = "original";
pub(crate) const MINIMAL: &str = "minimal";
const EXTENSIONS: [&str; 3] = ["in", "ans", "err"];
/// The plain reference solvers would take too long on more.
const LARGEST_FOR_REFERENCE: u64 = 1 << 20;

/// Where each program's failures go: in `root` itself for one, and else in a folder of its name.
pub(crate) fn folders(root: &Path, programs: &[Program]) -> Vec<PathBuf> {
    let mut taken = HashSet::new();
    let folder = |program: &Program| {
        let is_odd = |letter: char| !letter.is_alphanumeric() && !matches!(letter, '.' | '_');
        let parts = program.name.split(is_odd).map(|part| part.trim_matches('.'));
        let parts = Vec::from_iter(parts.filter(|part| !part.is_empty()));
        let mut name = String::from_iter(parts.join("-").chars().take(60));
        while name.is_empty() || !taken.insert(name.to_lowercase()) {
            name.push('_');
        }
        root.join(name)
    };
    if programs.len() == 1 { vec![root.into()] } else { programs.iter().map(folder).collect() }
}

/// The inputs directly in `folder`, smallest first.
pub(crate) fn inputs(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let is_input =
        |path: &PathBuf| path.extension().is_some_and(|end| end == "in") && path.is_file();
    let mut inputs = Vec::from_iter(paths.filter(is_input));
    inputs.sort_by_cached_key(|path| (size(path), path.clone()));
    inputs
}

/// Saves the input as `NAME.in`, its answers as `NAME.ans` and the program's standard error as
/// `NAME.err`, and returns the first. Nothing is lost, and no input stands twice.
pub(crate) fn save(
    folder: &Path,
    name: &str,
    finding: &Finding<'_>,
    solver: &Solver,
) -> Result<PathBuf> {
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    let path = folder.join(name).with_extension("in");
    replace(&path, finding, solver).with_context(|| format!("cannot write {}", path.display()))
}

fn replace(path: &Path, finding: &Finding<'_>, solver: &Solver) -> Result<PathBuf> {
    let folder = path.parent().unwrap_or(path);
    let draft = || {
        let permissions = fs::Permissions::from_mode(0o666);
        tempfile::Builder::new().prefix(".glyphmill-").permissions(permissions).tempfile_in(folder)
    };
    let (input, answer, errors) = (draft()?, draft()?, draft()?);
    finding.cases.write(input.as_file())?;
    if finding.cases.bytes() <= LARGEST_FOR_REFERENCE {
        let mut text = Vec::new();
        finding.cases.cases()?.iter().for_each(|case| case.write_answer(&mut text));
        answer.as_file().write_all(&frame_answers(finding.cases.problem.framing(), 0, text))?;
    } else {
        solver.solve(Input::open(input.path())?, answer.as_file())?;
    }
    finding.errors.as_ref().map(|file| copy(file, errors.as_file())).transpose()?;

    // Shards may share the folder. Where it cannot be locked, they go ahead without.
    let _lock = File::open(folder).inspect(|folder| drop(folder.lock()));
    let digest = Digest::of_file(input.path())?;
    let is_same = |other: &PathBuf| {
        size(other) == size(input.path()) && Digest::of_file(other).is_ok_and(|it| it == digest)
    };
    for twin in inputs(folder).into_iter().filter(is_same) {
        if !is_named(path, MINIMAL) {
            return Ok(twin);
        }
        if is_named(&twin, MINIMAL) || is_named(&twin, ORIGINAL) {
            for_each_file(&twin, |file, _| fs::remove_file(file))?;
        }
    }
    let name = path.file_stem().unwrap_or_default().display();
    let is_free = |path: &PathBuf| {
        EXTENSIONS.iter().all(|end| path.with_extension(end).symlink_metadata().is_err())
    };
    if let Some(earlier) =
        (1..u64::MAX).map(|number| folder.join(format!("{name}-{number}"))).find(is_free)
    {
        for_each_file(path, |file, extension| fs::rename(file, earlier.with_extension(extension)))?;
    }
    if finding.errors.is_some() {
        errors.persist(path.with_extension("err"))?;
    }
    answer.persist(path.with_extension("ans"))?;
    input.persist(path)?;
    Ok(path.into())
}

/// Whether the file is `NAME.in` or `NAME-N.in`.
fn is_named(path: &Path, name: &str) -> bool {
    let rest = path.file_stem().and_then(|stem| stem.to_str()?.strip_prefix(name));
    rest.is_some_and(|rest| {
        rest.is_empty() || rest.strip_prefix('-').is_some_and(|it| it.parse::<u64>().is_ok())
    })
}

/// Acts on those of a failure's files that exist.
fn for_each_file(input: &Path, act: impl Fn(&Path, &str) -> io::Result<()>) -> io::Result<()> {
    EXTENSIONS.iter().try_for_each(|extension| {
        match act(&input.with_extension(extension), extension) {
            Err(missing) if missing.kind() == io::ErrorKind::NotFound => Ok(()),
            done => done,
        }
    })
}

fn size(path: &Path) -> u64 {
    path.metadata().map_or(0, |file| file.len())
}

fn copy(mut from: &File, mut to: &File) -> io::Result<u64> {
    io::Seek::rewind(&mut from)?;
    io::copy(&mut from, &mut to)
}
