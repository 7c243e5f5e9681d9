//! No module uses one above it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

/// From the lowest to the highest. Modules of one layer do not use each other.
const LAYERS: &[&[&str]] = &[
    &["simd", "os"],
    &["parallel"],
    &["text"],
    &["error"],
    &["problem"],
    &["input"],
    &["batch"],
    &["words", "glyphs"],
    &["solver"],
    &["generate"],
    &["draw"],
    &["judge"],
    &["report"],
    &["cli"],
];

fn source(path: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(path)
}

fn files(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| files(entry.unwrap().path())).collect(),
        Err(_) => vec![path],
    }
}

/// A file without its comments and unit tests, which may mention anything.
fn code(file: &Path) -> String {
    let text = fs::read_to_string(file).unwrap();
    let text = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let lines = text.lines().filter(|line| !line.trim_start().starts_with("//"));
    if file.ends_with("tests.rs") { String::new() } else { lines.collect() }
}

/// The first name of each path that follows `prefix`, also inside braces.
fn names_after<'a>(prefix: &str, code: &'a str) -> Vec<&'a str> {
    let first_name = |text: &'a str| {
        text.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap()
    };
    let mut names = Vec::new();
    for rest in code.split(prefix).skip(1) {
        let mut depth = 0;
        names.push(first_name(rest));
        for (at, byte) in rest.bytes().enumerate() {
            depth += i32::from(byte == b'{') - i32::from(byte == b'}');
            match (depth, byte) {
                (0, _) => break,
                (1, b'{' | b',') => names.push(first_name(&rest[at + 1..])),
                _ => {}
            }
        }
    }
    names.retain(|name| !name.is_empty());
    names
}

/// Which module each name that `file` re-exports comes from.
fn re_exports(file: &Path) -> BTreeMap<String, String> {
    let code = code(file);
    let paths = code.split("use ").filter_map(|rest| rest.split(';').next()?.split_once("::"));
    let names = |(module, names): (&str, &str)| {
        let names = names.split(['{', '}', ',', ' ']).filter(|name| !name.is_empty());
        Vec::from_iter(names.map(|name| (name.to_owned(), module.to_owned())))
    };
    paths.flat_map(names).collect()
}

fn stem(path: &Path) -> &str {
    path.file_stem().unwrap().to_str().unwrap()
}

#[test]
fn modules_use_only_lower_layers() {
    let layer =
        |module: &str| LAYERS.iter().position(|layer| layer.contains(&module)).expect(module);
    let (origins, mut uses) = (re_exports(&source("lib.rs")), 0);
    for path in fs::read_dir(source("")).unwrap().map(|entry| entry.unwrap().path()) {
        let module = stem(&path);
        for file in files(path.clone()).iter().filter(|_| !["lib", "main"].contains(&module)) {
            for name in names_after("crate::", &code(file)) {
                let used = origins.get(name).map_or(name, String::as_str);
                assert!(used == module || layer(used) < layer(module), "{file:?} uses {name}");
                uses += 1;
            }
        }
    }
    assert!(uses > 100, "only {uses} uses were found");
}

#[test]
fn the_files_of_batch_use_only_those_before_them() {
    let order = ["checksum", "numbering", "split", "partial", "sequencer", "preamble", "pipeline"];
    let place = |name: &str| order.iter().position(|other| *other == name).expect(name);
    for file in files(source("batch")).iter().filter(|file| stem(file) != "mod") {
        for used in names_after("super::", &code(file)) {
            assert!(place(used) < place(stem(file)), "{file:?} uses {used}");
        }
    }
}

#[test]
fn names_are_found_in_nested_braces() {
    let code = "use crate::{A, b::{C, D}, e};crate::f::g(h, i)";
    assert_eq!(names_after("crate::", code), ["A", "b", "e", "f"]);
}
