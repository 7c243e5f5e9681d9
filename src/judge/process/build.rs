//! Builds a source file as a judge would, and keeps the result in the user's cache.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};

use super::java::Outline;
use super::program::locate;
use super::{Limits, Program, Runner};
use crate::judge::digest::Digest;
use crate::judge::{Failure, Verdict};

/// In commands, `SOURCE`, `OUT` (the build's folder) and `MAIN` (Java's class) are filled in.
pub(super) struct Language {
    extensions: &'static [&'static str],
    compiler: &'static str,
    /// The environment variable that names another compiler.
    variable: Option<&'static str>,
    /// Tried in turn, since judges differ: old solutions call `gets`, and new ones need C++20.
    dialects: &'static [&'static str],
    flags: &'static str,
    /// How many files `OUT/files` lists for a source that includes no other of the user's.
    own_files: usize,
    run: &'static str,
}

const C: Language = Language {
    extensions: &["c"],
    compiler: "cc",
    variable: Some("CC"),
    dialects: &["-std=gnu17", "-std=gnu89"],
    flags: "-O2 -DONLINE_JUDGE -pthread -MMD -MP -MF OUT/files -o OUT/program SOURCE -lm",
    own_files: 0,
    run: "OUT/program",
};

const LANGUAGES: &[Language] = &[
    C,
    Language {
        extensions: &["cpp", "cc", "cxx", "c++", "C"],
        compiler: "c++",
        variable: Some("CXX"),
        dialects: &["-std=gnu++17", "-std=gnu++11", "-std=gnu++20"],
        ..C
    },
    Language {
        extensions: &["rs"],
        compiler: "rustc",
        variable: Some("RUSTC"),
        dialects: &["--edition=2021", "--edition=2024"],
        flags: "-O --cfg ONLINE_JUDGE --crate-name program --emit link=OUT/program,dep-info=OUT/files --out-dir OUT SOURCE",
        own_files: 1,
        ..C
    },
    Language {
        extensions: &["java"],
        compiler: "javac",
        variable: None,
        dialects: &["-encoding UTF-8", "-encoding ISO-8859-1"],
        flags: "-nowarn -cp OUT -d OUT SOURCE",
        run: "java -XX:+UseSerialGC -XX:-UsePerfData -DONLINE_JUDGE=true -cp OUT MAIN",
        ..C
    },
    Language {
        extensions: &["py"],
        compiler: "python3",
        variable: None,
        dialects: &[""],
        flags: r#"-c 'import sys; compile(open(sys.argv[1], "rb").read(), sys.argv[1], "exec")' SOURCE"#,
        run: "python3 -B SOURCE",
        ..C
    },
];

impl Language {
    /// The language of a source file, if `path` is one.
    pub fn of(path: &Path) -> Option<&'static Self> {
        let extension = path.extension()?.to_str()?;
        LANGUAGES.iter().find(|it| it.extensions.contains(&extension)).filter(|_| path.is_file())
    }

    /// Turns a program whose first word is a source file into one that runs.
    pub fn build(&self, program: &Program) -> Result<Program> {
        // The `./` keeps a name that starts with a dash from being read as a flag.
        let source = Path::new(".").join(&program.words[0]);
        let text =
            fs::read(&source).with_context(|| format!("cannot read {}", source.display()))?;
        let java = (self.compiler == "javac").then(|| Outline::of(&text));
        let compiler = self.compiler()?;
        let mut folder = cache()?.join(self.key(&compiler, &text));
        if !folder.exists() {
            match self.compile(&compiler, &source, java.as_ref(), folder)? {
                Ok(built) => folder = built,
                Err(failure) => {
                    return Ok(Program { build_failure: Some(failure), ..program.clone() });
                }
            }
        }
        let main = java.as_ref().map_or("", |java| &java.main_class);
        let mut words = fill(self.run, &source, &folder, main)?;
        words.extend_from_slice(&program.words[1..]);
        Ok(Program { words, is_java: java.is_some(), ..program.clone() })
    }

    fn compiler(&self) -> Result<Vec<OsString>> {
        let chosen = self.variable.and_then(|name| std::env::var(name).ok());
        let words = shell_words::split(&chosen.unwrap_or_default())?;
        let words = if words.is_empty() { vec![self.compiler.into()] } else { words };
        Ok(words.into_iter().map(Into::into).collect())
    }

    /// Covers the compiler's date, so that a new version builds again.
    fn key(&self, compiler: &[OsString], text: &[u8]) -> String {
        let path = locate(&compiler[0]).unwrap_or_else(|| compiler[0].clone().into());
        let date = path.metadata().and_then(|file| file.modified()).ok();
        let mut digest = Digest::default();
        digest.add(format!("{compiler:?} {date:?} {:?} {}", self.dialects, self.flags).as_bytes());
        digest.add(text);
        digest.to_string()
    }

    /// Returns the folder of the build, which is `cached` if that may be used again.
    fn compile(
        &self,
        compiler: &[OsString],
        source: &Path,
        java: Option<&Outline>,
        cached: PathBuf,
    ) -> Result<Result<PathBuf, Failure>> {
        let draft = tempfile::tempdir_in(cache()?).context("cannot write in the build cache")?;
        let copy = java.map(|java| java.save(draft.path())).transpose()?;
        let limits = Limits {
            memory: Some(4 << 30),
            stack: Some(64 << 20),
            ..Limits::new(Duration::from_secs(60))
        };
        let (mut runner, mut first_failure) = (Runner::start()?, None);
        let nothing = runner.stage("input", |_| Ok(()))?;
        for dialect in self.dialects {
            let flags = format!("{dialect} {}", self.flags);
            let flags = fill(&flags, copy.as_deref().unwrap_or(source), draft.path(), "")?;
            let command = Program { words: [compiler, &flags].concat(), ..Program::default() };
            let run = runner.time(&command, &nothing, limits);
            match run.with_context(|| format!("cannot build {}", source.display()))?.failure {
                Some(failure) => drop(first_failure.get_or_insert(failure)),
                None => return self.keep(draft.path(), cached).map(Ok),
            }
        }
        let failure = first_failure.context("a language has no dialect")?;
        let reason = failure.reason.strip_prefix("exit status 1: ").unwrap_or(&failure.reason);
        let tidy = |line: &str| line.replace(&format!("{}/", draft.path().display()), "");
        let details = failure.details.iter().map(|line| tidy(line)).collect();
        Ok(Err(Failure { details, ..Failure::new(Verdict::CompileError, tidy(reason)) }))
    }

    fn keep(&self, draft: &Path, mut cached: PathBuf) -> Result<PathBuf> {
        // The key does not cover headers and modules, so such a build is filed where no key finds it.
        let files = fs::read_to_string(draft.join("files")).unwrap_or_default();
        if files.lines().filter(|line| line.ends_with(':')).count() > self.own_files {
            cached.set_file_name(Digest::of_file(&draft.join("program"))?);
        }
        match fs::rename(draft, &cached) {
            // Someone else has built the same meanwhile.
            Err(_) if cached.exists() => Ok(cached),
            moved => moved.map(|()| cached).context("cannot write in the build cache"),
        }
    }
}

fn fill(command: &str, source: &Path, out: &Path, main: &str) -> Result<Vec<OsString>> {
    let out = out.to_str().context("the build cache's path is not UTF-8")?;
    let fill = |word: String| match word.as_str() {
        "SOURCE" => source.into(),
        "MAIN" => main.into(),
        _ => word.replace("OUT", out).into(),
    };
    Ok(shell_words::split(command)?.into_iter().map(fill).collect())
}

fn cache() -> Result<PathBuf> {
    let given = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
    let root = given
        .filter(|root| root.is_absolute())
        .or(std::env::home_dir().map(|home| home.join(".cache")));
    let folder = root.context("set XDG_CACHE_HOME to a folder for builds")?.join("glyphmill");
    fs::create_dir_all(&folder).with_context(|| {
        format!("cannot create {}; set XDG_CACHE_HOME to a folder for builds", folder.display())
    })?;
    Ok(folder)
}
