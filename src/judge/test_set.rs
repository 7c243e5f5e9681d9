//! Finds tests in the layouts of Kattis, online-judge-tools, Polygon and Library Checker, and in
//! folders where people have just swapped `in` for `out` in a name.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::{DirEntry, WalkDir};

/// What a part of an input's name becomes in its answer's.
const SWAPS: [(&str, &str); 6] = [
    ("input", "output"),
    ("input", "answer"),
    ("input", "expected"),
    ("inp", "out"),
    ("in", "out"),
    ("in", "ans"),
];
/// The file that marks a package's root, and the folders there whose inputs are no tests.
const PACKAGES: [(&str, &[&str]); 2] =
    [("problem.xml", &["files", "statements", "statement-sections"]), ("info.toml", &["gen"])];
/// How ELF, Windows and Mach-O programs, static libraries and scripts start.
const PROGRAMS: [&[u8]; 6] =
    [b"\x7fELF", b"MZ\x90", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"!<arch>", b"#!"];

pub(crate) struct Test {
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

#[derive(Default)]
pub(crate) struct TestSet {
    /// In the order of their paths, with 2 before 10.
    pub tests: Vec<Test>,
    /// Files that look like inputs, but have no answer and no name that makes them tests.
    pub left_out: Vec<PathBuf>,
}

impl TestSet {
    /// Searches below `roots`. A file that is named is always an input. One that only has `in` or
    /// `input` in its name needs an answer file, unless the caller `computes_answers`.
    pub fn find(roots: &[PathBuf], computes_answers: bool) -> Result<Self> {
        let (mut set, mut folders) = (Self::default(), Folders::default());
        for root in roots {
            let entries = WalkDir::new(root).follow_links(true).into_iter();
            for entry in entries.filter_entry(|entry| entry.depth() == 0 || !is_set_aside(entry)) {
                let entry = entry.with_context(|| format!("cannot search {}", root.display()))?;
                let (is_named, name) = (entry.depth() == 0, plain_name(entry.path()));
                let is_sure = is_named || name.ends_with(".in") || is_number(&name);
                if !entry.file_type().is_file() || !(is_sure || may_hold_data(&name)) {
                    continue;
                }
                let input = entry.into_path();
                if !is_named && !name.ends_with(".in") && is_program(&input) {
                    continue;
                }
                let answer = folders.answer_to(&input, is_sure);
                if is_sure || answer.is_some() || (computes_answers && says_input(&name)) {
                    set.tests.push(Test { input, answer });
                } else if says_input(&name) || (!says_answer(&name) && starts_with_number(&input)) {
                    set.left_out.push(input);
                }
            }
        }
        // In `in/1` and `out/1`, the answer is named like an input too.
        let answers: HashSet<_> =
            set.tests.iter().filter_map(|test| test.answer.as_deref().map(tidy)).collect();
        set.tests.retain(|test| !answers.contains(&tidy(&test.input)));
        set.tests.sort_by(|a, b| order(&a.input, &b.input));
        set.tests.dedup_by(|a, b| tidy(&a.input) == tidy(&b.input));
        let inputs: HashSet<_> = set.tests.iter().map(|test| tidy(&test.input)).collect();
        set.left_out.retain(|path| !answers.contains(&tidy(path)) && !inputs.contains(&tidy(path)));
        set.left_out.sort_by(|a, b| order(a, b));
        Ok(set)
    }

    /// Every input and answer.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        let tests = self.tests.iter().flat_map(|test| [Some(&test.input), test.answer.as_ref()]);
        tests.flatten().chain(&self.left_out).cloned()
    }
}

pub(crate) fn answer_to(input: &Path) -> Option<PathBuf> {
    Folders::default().answer_to(input, true)
}

/// The files of each folder that has been looked into, by their plain names.
#[derive(Default)]
struct Folders(HashMap<PathBuf, HashMap<String, Vec<PathBuf>>>);

impl Folders {
    /// Only a file that `is_sure` to be an input is paired by changing its extension.
    fn answer_to(&mut self, input: &Path, is_sure: bool) -> Option<PathBuf> {
        let (folder, name) = (input.parent()?, plain_name(input));
        let stem = name.rsplit_once('.').map_or(&name[..], |(stem, _)| stem);
        let by_extension = ["ans", "out", "a"].map(|extension| format!("{stem}.{extension}"));
        let mut names = Vec::from_iter(by_extension.into_iter().filter(|_| is_sure));
        names.extend(swaps(&name));
        if let Some(answer) = self.first(folder, &names, input) {
            return Some(answer);
        }
        names.push(name);
        let (above, own_name) = match folder.file_name() {
            Some(_) => (folder.parent()?.to_owned(), plain_name(folder)),
            None => (folder.join(".."), plain_name(&folder.join(".").canonicalize().ok()?)),
        };
        swaps(&own_name).find_map(|name| {
            let other = self.named(&above, &name).first()?.clone();
            self.first(&other, &names, input)
        })
    }

    fn first(&mut self, folder: &Path, names: &[String], input: &Path) -> Option<PathBuf> {
        // `A.in` goes with `A.ans` and not `a.ans`, where a folder has both.
        let likeness = |path: &&PathBuf| {
            let [own, other] = [input, path].map(|path| path.file_name().unwrap_or_default());
            let pairs = own.as_encoded_bytes().iter().zip(other.as_encoded_bytes());
            pairs.filter(|(a, b)| a == b).count()
        };
        let is_answer = |path: &&PathBuf| *path != input && path.is_file();
        names.iter().find_map(|name| {
            let best = self.named(folder, name).iter().filter(is_answer).rev().max_by_key(likeness);
            best.filter(|path| name.ends_with(".ans") || !is_program(path)).cloned()
        })
    }

    fn named(&mut self, folder: &Path, name: &str) -> &[PathBuf] {
        let list = || {
            let mut files = HashMap::<_, Vec<_>>::new();
            for entry in Path::new(".").join(folder).read_dir().into_iter().flatten().flatten() {
                let path = folder.join(entry.file_name());
                files.entry(plain_name(&path)).or_default().push(path);
            }
            files.values_mut().for_each(|paths| paths.sort());
            files
        };
        self.0.entry(folder.into()).or_insert_with(list).get(name).map_or(&[], Vec::as_slice)
    }
}

/// The name with one part swapped, in each possible way.
fn swaps(name: &str) -> impl Iterator<Item = String> {
    SWAPS.into_iter().flat_map(move |(from, to)| {
        name.rmatch_indices(from)
            .map(move |(at, _)| format!("{}{to}{}", &name[..at], &name[at + from.len()..]))
    })
}

/// The last part of a path in lower case, without the extension of an archive.
fn plain_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.strip_suffix(".gz").or(name.strip_suffix(".zst")).unwrap_or(&name).into()
}

/// Hidden files, and the folders in which packages keep inputs that are no tests.
fn is_set_aside(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_in_package = |(marker, folders): (&str, &[&str])| {
        folders.contains(&&*name) && entry.path().with_file_name(marker).exists()
    };
    name.starts_with('.')
        || (entry.file_type().is_dir()
            && (name.starts_with("invalid_")
                || ["validator-tests", "checker-tests"].contains(&&*name)
                || PACKAGES.into_iter().any(is_in_package)))
}

fn is_number(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_digit())
}

/// Tells `input.txt` from `input.tex` and `input.cpp`.
fn may_hold_data(name: &str) -> bool {
    name.rsplit_once('.').is_none_or(|(_, extension)| {
        ["txt", "dat", "data"].contains(&extension) || is_number(extension) || says_input(extension)
    })
}

fn says_input(name: &str) -> bool {
    let mut words = name.split(|letter: char| !letter.is_alphabetic());
    !says_answer(name)
        && (name.contains("input") || words.any(|word| ["in", "inp", "testin"].contains(&word)))
}

fn says_answer(name: &str) -> bool {
    let mut words = name.split(|letter: char| !letter.is_alphabetic());
    words.any(|word| SWAPS.iter().any(|(_, to)| word.ends_with(to)))
}

fn is_program(path: &Path) -> bool {
    let start = start_of(path);
    PROGRAMS.iter().any(|magic| start.starts_with(magic))
}

/// Both problems' inputs start with a line of one or two numbers.
fn starts_with_number(path: &Path) -> bool {
    let start = String::from_utf8_lossy(&start_of(path)).into_owned();
    let mut lines = start.trim_start_matches('\u{feff}').trim().lines();
    lines.next().is_some_and(|line| line.split_whitespace().all(is_number)) && lines.count() > 0
}

fn start_of(path: &Path) -> Vec<u8> {
    let mut start = Vec::with_capacity(64);
    let _ = File::open(path).and_then(|file| file.take(32).read_to_end(&mut start));
    start
}

fn tidy(path: &Path) -> PathBuf {
    path.strip_prefix(".").unwrap_or(path).into()
}

fn order(a: &Path, b: &Path) -> std::cmp::Ordering {
    compare_names(&a.to_string_lossy(), &b.to_string_lossy())
}

/// The order of tests, by their names in a record.
pub(crate) fn compare_names(a: &str, b: &str) -> std::cmp::Ordering {
    alphanumeric_sort::compare_str(key(a), key(b))
}

/// What identifies a test, however its folder was typed.
pub(crate) fn key(name: &str) -> &str {
    name.trim_start_matches("./")
}
