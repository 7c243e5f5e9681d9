//! Finds tests in the layouts of Kattis, online-judge-tools, Polygon and Library Checker.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

pub(crate) struct Test {
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

/// Every test below `roots`, in the order of their paths. A file that is named is always an input.
pub(crate) fn find(roots: &[PathBuf]) -> Result<Vec<Test>> {
    let mut inputs = BTreeSet::new();
    for root in roots {
        let is_wanted = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !is_set_aside(entry.file_name(), entry.file_type().is_dir())
        };
        for entry in WalkDir::new(root).follow_links(true).into_iter().filter_entry(is_wanted) {
            let entry = entry.with_context(|| format!("cannot search {}", root.display()))?;
            if entry.file_type().is_file() && (entry.depth() == 0 || is_input(entry.path())) {
                inputs.insert(entry.into_path());
            }
        }
    }
    Ok(inputs.into_iter().map(|input| Test { answer: answer_to(&input), input }).collect())
}

/// Hidden files, and the folders in which Kattis packages keep inputs that are meant to be refused.
fn is_set_aside(name: &OsStr, is_folder: bool) -> bool {
    let name = name.as_encoded_bytes();
    name.starts_with(b".") || (is_folder && name.starts_with(b"invalid_"))
}

fn is_input(path: &Path) -> bool {
    let is_number = |name: &OsStr| name.as_encoded_bytes().iter().all(u8::is_ascii_digit);
    path.extension().is_some_and(|extension| extension == "in")
        || path.file_name().is_some_and(is_number)
}

pub(crate) fn answer_to(input: &Path) -> Option<PathBuf> {
    let beside = ["ans", "out", "a"].map(|extension| input.with_extension(extension));
    let in_out_folder = input
        .parent()
        .zip(beside[1].file_name())
        .map(|(folder, name)| folder.join("../out").join(name));
    let is_in_folder = || {
        std::path::absolute(input)
            .is_ok_and(|path| path.parent().is_some_and(|folder| folder.ends_with("in")))
    };
    beside
        .iter()
        .cloned()
        .chain(in_out_folder.filter(|_| is_in_folder()))
        .find(|answer| answer != input && answer.is_file())
}
