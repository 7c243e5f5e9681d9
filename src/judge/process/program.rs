//! What `--run` names: a command, a source file, or a folder of source files.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use super::Limits;
use super::build::Language;
use crate::judge::Failure;
use crate::judge::digest::Digest;
use crate::parallel::Executor;

#[derive(Clone, Default)]
pub(crate) struct Program {
    /// What reports call it.
    pub name: String,
    /// The value of `--run` that gives this one program again.
    pub spec: String,
    /// Whether it gets its input through a pipe, instead of from a file.
    pub pipes_input: bool,
    /// Why its source did not compile. That is then the verdict of every run.
    pub build_failure: Option<Failure>,
    pub(super) words: Vec<OsString>,
    /// A JVM that was built here, and so takes its stack and heap from the limits.
    pub(super) is_java: bool,
}

impl Program {
    /// This very command, with these arguments.
    pub fn own(name: &str, arguments: impl IntoIterator<Item = String>) -> Result<Self> {
        let words =
            std::iter::once(own_path()?.into()).chain(arguments.into_iter().map(Into::into));
        Ok(Self { name: name.into(), spec: name.into(), words: words.collect(), ..Self::default() })
    }

    /// The programs that `--run` values stand for, each with its `--name`. Sources are built.
    pub fn prepare(
        requests: &[(String, Option<String>)],
        executor: &Executor,
    ) -> Result<Vec<Self>> {
        let mut programs = Vec::new();
        for (spec, name) in requests {
            programs.extend(Self::expand(spec, name.as_deref())?);
        }
        // Reports tell programs apart by name.
        let mut uses = HashMap::<String, usize>::new();
        for program in &mut programs {
            let count = uses.entry(program.name.clone()).and_modify(|count| *count += 1);
            if let count @ 2.. = *count.or_insert(1) {
                program.name += &format!(" ({count})");
            }
        }
        let build = |program: &Self| match Language::of(program.words[0].as_ref()) {
            Some(language) if !is_script(program.words[0].as_ref()) => language.build(program),
            _ => Ok(program.clone()),
        };
        if programs.iter().all(|program| Language::of(program.words[0].as_ref()).is_none()) {
            return Ok(programs);
        }
        executor.map(programs.len(), |index| build(&programs[index])).into_iter().collect()
    }

    fn expand(spec: &str, name: Option<&str>) -> Result<Vec<Self>> {
        let program =
            |name: String, spec: String, words| Self { name, spec, words, ..Self::default() };
        let is_path = Path::new(spec).exists() && locate(spec.as_ref()).is_none();
        let words = if is_path { Ok(vec![spec.into()]) } else { shell_words::split(spec) };
        let words = words.with_context(|| format!("cannot split `{spec}` into words"))?;
        let words = Vec::from_iter(words.into_iter().map(OsString::from));
        let folder = match &words[..] {
            [only] if Path::new(only).is_dir() && locate(only).is_none() => Path::new(only),
            _ => {
                ensure!(!words.is_empty(), "the command is empty");
                return Ok(vec![program(name.unwrap_or(spec).into(), spec.into(), words)]);
            }
        };
        let is_visible = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        let mut programs = Vec::new();
        let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name();
        for entry in entries.into_iter().filter_entry(is_visible) {
            let path = entry.with_context(|| format!("cannot search {spec}"))?.into_path();
            if Language::of(&path).is_some() {
                let shown = match name {
                    Some(name) => Path::new(name).join(path.strip_prefix(folder)?),
                    None => path.clone(),
                };
                let spec = path.display().to_string();
                programs.push(program(shown.display().to_string(), spec, vec![path.into()]));
            }
        }
        ensure!(!programs.is_empty(), "{spec} has no C, C++, Rust, Java or Python source");
        Ok(programs)
    }

    /// The same program, with `value` wherever its command has `placeholder`.
    pub fn filled(&self, placeholder: &str, value: &str) -> Self {
        let fill = |word: &OsString| match word.to_str() {
            Some(word) => word.replace(placeholder, value).into(),
            None => word.clone(),
        };
        Self { words: self.words.iter().map(fill).collect(), ..self.clone() }
    }

    /// The files that the command names: the program itself, its script or its Java classes.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files = Vec::from_iter(locate(&self.words[0]));
        // The words inside `sh -c '...'` count too.
        let inner =
            self.words.iter().flat_map(|word| word.to_str()).flat_map(str::split_whitespace);
        for word in self.words.iter().map(Path::new).chain(inner.map(Path::new)) {
            let classes = word.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
            files.extend(classes.filter(|path| path.extension().is_some_and(|end| end == "class")));
            files.extend([word.into(), word.with_extension("class")]);
        }
        files.retain(|file| file.is_file());
        files.sort();
        files.dedup();
        files
    }

    /// Changes when the command or one of its [`Self::files`] does.
    pub fn fingerprint(&self) -> String {
        let mut digest = Digest::default();
        self.words.iter().for_each(|word| digest.add(word.as_encoded_bytes()));
        // A program may be run without being readable.
        self.files().iter().for_each(|file| drop(digest.add_file(file)));
        digest.to_string()
    }

    pub(super) fn command(&self, limits: Limits) -> Vec<OsString> {
        let mut words = self.words.clone();
        if self.is_java {
            words.splice(1..1, super::java::memory_flags(limits).map(Into::into));
        }
        words
    }

    pub(super) fn hint(&self) -> Option<String> {
        let is_shell_syntax = |word: &&OsString| {
            matches!(
                word.as_encoded_bytes(),
                [b'|' | b'<' | b'>', ..] | [b'1' | b'2' | b'&', b'>', ..]
            )
        };
        self.words.iter().find(is_shell_syntax).map(|_| {
            "hint: no shell runs, so `|`, `<` and `>` are plain arguments; use sh -c '...'".into()
        })
    }
}

/// The executable file that the system would find for a command without a folder in its name.
pub(super) fn locate(command: &OsStr) -> Option<PathBuf> {
    let folders =
        std::env::var_os("PATH").filter(|_| !command.as_encoded_bytes().contains(&b'/'))?;
    std::env::split_paths(&folders)
        .map(|folder| folder.join(command))
        .find(|path| is_executable(path))
}

fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

/// An executable that names its own interpreter is a command, whatever its extension.
fn is_script(path: &Path) -> bool {
    let mut start = [0; 2];
    let read = std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start));
    let has_folder = path.as_os_str().as_encoded_bytes().contains(&b'/');
    has_folder && is_executable(path) && read.is_ok() && &start == b"#!"
}

pub(super) fn own_path() -> Result<PathBuf> {
    std::env::current_exe().context("cannot find this command's own file")
}
