//! Output that replaces a file only when it is complete, and is packed if its name says so.

mod pack;

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::num::NonZero;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use rustix::event::{PollFd, PollFlags, poll};
use tempfile::NamedTempFile;

use super::args::is_standard;
use super::signals::RemoveOnSignal;
use crate::os::widen_pipe;
use pack::Packer;

const STDOUT: &str = "standard output";

pub(super) struct Output {
    name: String,
    place: Place,
    packer: Option<Packer>,
}

enum Place {
    /// Standard output, a device or a FIFO.
    Direct(File),
    /// A file beside the target, which takes its place at the end.
    Draft { draft: NamedTempFile<(File, RemoveOnSignal)>, target: PathBuf },
}

impl Output {
    /// Opens `path`, or standard output for `-`. Refuses to overwrite one of `inputs`.
    pub fn create(path: &Path, inputs: &[impl AsRef<Path>]) -> Result<Self> {
        if is_standard(path) {
            let place = direct(io::stdout().as_fd())?;
            return Ok(Self { name: STDOUT.into(), place, packer: None });
        }
        let name = path.display().to_string();
        let existing = fs::metadata(path).ok();
        if let Some(existing) = existing.as_ref().filter(|existing| existing.is_file()) {
            let describe = |input: &Path| {
                if is_standard(input) { metadata(io::stdin().as_fd()) } else { fs::metadata(input) }
            };
            if inputs.iter().any(|input| is_same(existing, describe(input.as_ref()))) {
                bail!("{name} is also an input; name another file for the output");
            }
        }
        let place = Place::open(path, existing).with_context(|| format!("cannot write {name}"))?;
        Ok(Self { name, place, packer: Packer::for_path(path)? })
    }

    /// [`Self::create`] for an output that a flag may ask for.
    pub fn create_if(path: &Option<PathBuf>, inputs: &[impl AsRef<Path>]) -> Result<Option<Self>> {
        path.as_ref().map(|path| Self::create(path, inputs)).transpose()
    }

    /// Writes a whole file.
    pub fn save(path: &Path, bytes: &[u8]) -> Result<()> {
        Self::create(path, NO_INPUTS)?.finish_with(bytes)
    }

    /// Refuses one place for two outputs.
    pub fn require_apart(&self, other: &Option<Self>) -> Result<()> {
        let is_shared = other.as_ref().is_some_and(|other| match (&self.place, &other.place) {
            (Place::Draft { target, .. }, Place::Draft { target: other, .. }) => target == other,
            _ => self.is_stdout() && other.is_stdout(),
        });
        ensure!(!is_shared, "two outputs cannot both go to {}", self.name);
        Ok(())
    }

    /// Sets the threads that pack; by default one for each core.
    pub fn set_threads(&mut self, threads: Option<NonZero<usize>>) -> Result<()> {
        Ok(self.packer.as_mut().map_or(Ok(()), |packer| packer.set_threads(threads))?)
    }

    /// The name of the regular file that [`Self::finish`] replaces, if this is one.
    pub fn file_name(&self) -> Option<&str> {
        matches!(self.place, Place::Draft { .. }).then_some(&self.name)
    }

    pub fn is_stdout(&self) -> bool {
        self.name == STDOUT
    }

    pub fn is_terminal(&self) -> bool {
        matches!(&self.place, Place::Direct(file) if io::IsTerminal::is_terminal(file))
    }

    pub fn finish_with(mut self, bytes: &[u8]) -> Result<()> {
        self.write_all(bytes).map_err(crate::Error::Write)?;
        self.finish()
    }

    pub fn finish(mut self) -> Result<()> {
        if let Some(packer) = &mut self.packer {
            let drained = packer.drain(&mut self.place);
            drained.map_err(|cause| crate::Error::Write(named(&self.name, cause)))?;
        }
        if let Place::Draft { draft, target } = self.place {
            let persisted = draft.persist(target).map_err(|failure| failure.error);
            persisted.with_context(|| format!("cannot write {}", self.name))?;
        }
        Ok(())
    }
}

pub(super) const NO_INPUTS: &[&Path] = &[];

impl Place {
    fn open(path: &Path, existing: Option<Metadata>) -> io::Result<Self> {
        if let Some(existing) = &existing {
            // Such as /dev/stdout: replacing the file behind it would undo the shell's `>>`.
            for standard in [io::stdout().as_fd(), io::stderr().as_fd()] {
                if is_same(existing, metadata(standard)) {
                    return direct(standard);
                }
            }
            // Opening also proves that a regular file may be written.
            let file = File::options().write(true).open(path)?;
            if !existing.is_file() {
                return Ok(Self::Direct(file));
            }
        }
        let target = resolve(path)?;
        let create = |path: &Path| {
            RemoveOnSignal::new(path).and_then(|guard| Ok((File::create_new(path)?, guard)))
        };
        let draft = tempfile::Builder::new()
            .prefix(".glyphmill-")
            .make_in(target.parent().unwrap_or(&target), create)?;
        if let Some(existing) = existing {
            draft.as_file().0.set_permissions(existing.permissions())?;
        }
        Ok(Self::Draft { draft, target })
    }
}

impl Write for Place {
    /// Waits for room even if the file is non-blocking, which any process that shares it can make it.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let file = match self {
            Self::Direct(file) => file,
            Self::Draft { draft, .. } => &mut draft.as_file_mut().0,
        };
        loop {
            match file.write(bytes) {
                Err(cause) if cause.kind() == io::ErrorKind::WouldBlock => {
                    poll(&mut [PollFd::new(file, PollFlags::OUT)], None)?;
                }
                written => return written,
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The file that writing to `path` would reach, through links, whether or not it exists yet.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    match fs::canonicalize(path) {
        Err(missing) if missing.kind() == io::ErrorKind::NotFound => {
            let path = std::path::absolute(path)?;
            let is_folder = path.as_os_str().as_encoded_bytes().ends_with(b"/");
            let (Some(folder), Some(name), false) = (path.parent(), path.file_name(), is_folder)
            else {
                return Err(missing);
            };
            match fs::read_link(&path) {
                Ok(link) => resolve(&folder.join(link)),
                Err(_) => Ok(fs::canonicalize(folder)?.join(name)),
            }
        }
        resolved => resolved,
    }
}

/// Unbuffered, since all large writes are whole chunks already.
fn direct(stream: BorrowedFd<'_>) -> io::Result<Place> {
    let file = File::from(stream.try_clone_to_owned()?);
    widen_pipe(&file);
    Ok(Place::Direct(file))
}

fn metadata(stream: BorrowedFd<'_>) -> io::Result<Metadata> {
    File::from(stream.try_clone_to_owned()?).metadata()
}

fn is_same(file: &Metadata, other: io::Result<Metadata>) -> bool {
    other.is_ok_and(|other| (file.dev(), file.ino()) == (other.dev(), other.ino()))
}

fn named(name: &str, cause: io::Error) -> io::Error {
    io::Error::new(cause.kind(), format!("{name}: {cause}"))
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = match &mut self.packer {
            Some(packer) => packer.write(bytes, &mut self.place),
            None => self.place.write(bytes),
        };
        written.map_err(|cause| named(&self.name, cause))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
