//! Runs the `console` blocks of the README and the manual, each page in a folder of its own.
//!
//! The lines under a `$ ` command are its output, in which `...` stands for any text.

use std::path::Path;

use super::{ROOT, Sandbox};

fn matches(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once("...") else { return pattern == text };
    let (middle, end) = rest.rsplit_once("...").unwrap_or(("", rest));
    let inside = text.strip_prefix(start).and_then(|text| text.strip_suffix(end));
    let pass = |text: &'_ str, part| text.split_once(part).map(|(_, after)| after.to_owned());
    inside.is_some_and(|text| {
        middle.split("...").try_fold(text.to_owned(), |text, part| pass(&text, part)).is_some()
    })
}

#[test]
fn examples_give_what_they_show() {
    let manual =
        std::fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let has_parallel = Sandbox::new().run("parallel --version").out.starts_with("GNU");
    let (mut examples, mut wrong) = (0, String::new());
    for page in manual
        .chain([Path::new(ROOT).join("README.md")])
        .filter(|page| page.extension().is_some_and(|extension| extension == "md"))
    {
        let (sandbox, text) = (Sandbox::with_faulty(), std::fs::read_to_string(&page).unwrap());
        let blocks = text.split("```console").skip(1).map(|rest| rest.split_once("```").unwrap().0);
        // CI installs GNU Parallel; elsewhere its recipe is left out if it is missing.
        for block in blocks.filter(|block| has_parallel || !block.contains("$ parallel")) {
            for example in block.split("\n$ ").skip(1) {
                let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
                let output = sandbox.run(&format!("({command}) 2>&1")).out;
                if !matches(shown.trim_end(), output.trim_end()) {
                    wrong += &format!("{}: `{command}` gave\n{output}\n", page.display());
                }
                examples += 1;
            }
        }
    }
    assert!(wrong.is_empty() && examples > 10, "{wrong}");
}
