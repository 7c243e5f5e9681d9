//! What Java needs beyond other languages: a file named for its class, and memory flags.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Limits;

/// With more, an endless recursion would run into the time limit before it overflows.
const LARGEST_DEFAULT_STACK: u64 = 256 << 20;

/// The JVM ignores the system's stack limit, and sizes its heap by the machine.
pub(super) fn memory_flags(limits: Limits) -> impl Iterator<Item = String> {
    let most = limits.stack.map_or(LARGEST_DEFAULT_STACK, |_| 1 << 30);
    let stack = format!("-Xss{}k", limits.stack().clamp(256 << 10, most) >> 10);
    // The rest is for the JVM itself. A benchmark has no memory limit.
    let heap = (limits.memory() < u64::MAX)
        .then(|| format!("-Xmx{}m", (limits.memory() / 4 * 3 / (1 << 20)).max(8)));
    std::iter::once(stack).chain(heap)
}

/// The names in a source file that decide how it is built and started.
pub(super) struct Outline<'a> {
    text: &'a [u8],
    public_class: String,
    pub main_class: String,
}

impl<'a> Outline<'a> {
    pub fn of(text: &'a [u8]) -> Self {
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
        let source = String::from_utf8_lossy(text);
        let tokens = tokens(&source);
        let (mut package, mut public_class, mut main_class) = (String::new(), "Main", None);
        // The class that each open brace belongs to, if it is one's.
        let (mut open, mut declared, mut is_public) = (Vec::<Option<&str>>::new(), None, false);
        for at in 0..tokens.len() {
            match tokens[at..] {
                ["package", name, ";", ..] => package = format!("{name}."),
                ["public", ..] => is_public = open.is_empty(),
                ["class" | "interface" | "enum", name, ..] | ["record", name, "(" | "<", ..] => {
                    declared = Some(name);
                    public_class = if std::mem::take(&mut is_public) { name } else { public_class };
                }
                ["{", ..] => open.push(declared.take()),
                ["}", ..] => drop(open.pop()),
                ["void", "main", "(", ..] => {
                    let class = Vec::from_iter(open.iter().flatten().copied()).join("$");
                    // Of several, the public class's is meant.
                    main_class = main_class.filter(|_| class != public_class).or(Some(class));
                }
                _ => {}
            }
        }
        let main_class = main_class.filter(|class| !class.is_empty());
        let main_class = package + main_class.as_deref().unwrap_or(public_class);
        Self { text, public_class: public_class.into(), main_class }
    }

    /// Copies the source into `folder`, under the name that the compiler insists on.
    pub fn save(&self, folder: &Path) -> Result<PathBuf> {
        let name = self.public_class.replace(|letter| !is_name_part(letter), "_");
        let path = folder.join(format!("{name}.java"));
        std::fs::write(&path, self.text).context("cannot write in the build cache")?;
        Ok(path)
    }
}

fn is_name_part(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '$' | '.')
}

/// Dotted names and single marks, without comments and literals.
fn tokens(mut rest: &str) -> Vec<&str> {
    const SKIPPED: [(&str, &str); 5] =
        [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        if let Some((start, end)) = SKIPPED.iter().find(|(start, _)| rest.starts_with(start)) {
            let mut inside = rest[start.len()..].chars();
            while !inside.as_str().starts_with(end)
                && let Some(letter) = inside.next()
            {
                if letter == '\\' && !start.starts_with('/') {
                    inside.next();
                }
            }
            rest = inside.as_str().strip_prefix(end).unwrap_or_default();
        } else {
            let name = rest.find(|letter| !is_name_part(letter)).unwrap_or(rest.len());
            let token;
            (token, rest) = rest.split_at(name.max(first.len_utf8()));
            tokens.extend((!first.is_whitespace()).then_some(token));
        }
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::Outline;

    #[test]
    fn finds_the_public_and_the_main_class() {
        let main = "public static void main(String[] a) {}";
        for (source, public, start) in [
            (format!("class Main {{ {main} }}"), "Main", "Main"),
            (format!("class P10010 {{ {main} }}"), "Main", "P10010"),
            (format!("package uva.v1;\npublic final class A {{ {main} }}"), "A", "uva.v1.A"),
            (format!("class B {{ public class C {{}} }} class A {{ {main} }}"), "Main", "A"),
            (format!("public class A {{ static class B {{ {main} }} }}"), "A", "A$B"),
            (format!("class B {{ {main} }} public class A {{ {main} }}"), "A", "A"),
            (
                format!(
                    "\u{feff}// public class X\n/* }} */ class A {{ char c = '}}', d = '\\''; String s = \"\\\" }} class Y\"; {main} }}"
                ),
                "Main",
                "A",
            ),
        ] {
            let outline = Outline::of(source.as_bytes());
            assert_eq!((&*outline.public_class, &*outline.main_class), (public, start), "{source}");
        }
    }
}
