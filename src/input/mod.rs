//! Where text comes from: memory, a mapped file or a stream, decoded where it is packed.

mod buffer;
mod decode;
mod source;
mod stream;

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;

use memmap2::{Mmap, MmapOptions};

pub(crate) use buffer::Buffer;
use decode::{Reader, is_encoded, transcode, unpack};
use source::Kind;
pub(crate) use source::{Edge, Source};
use stream::Stream;

use crate::error::Error;
use crate::os::Blocking;

/// Below this, reading a file costs less than mapping it.
const SMALL_FILE: u64 = 64 << 10;

/// A problem file to solve or validate. It may be packed with gzip or zstd, and may be UTF-8 or
/// UTF-16 with a byte-order mark.
pub struct Input<'a> {
    pub(crate) name: String,
    body: Body<'a>,
}

enum Body<'a> {
    Bytes(Cow<'a, [u8]>),
    Mapped(Mmap, File),
    Unmappable(File),
    Reader(Reader<'a>),
}

impl<'a> Input<'a> {
    /// Text that is already in memory.
    pub fn bytes(bytes: &'a [u8]) -> Self {
        Self { name: "<bytes>".into(), body: Body::Bytes(bytes.into()) }
    }

    /// A stream, read in bounded memory.
    pub fn reader(reader: impl Read + 'a) -> Self {
        Self { name: "<stream>".into(), body: Body::Reader(Box::new(reader)) }
    }

    /// A file: memory-mapped if it is large and regular, else read.
    ///
    /// Nothing may write to a mapped file until the input is dropped. A write changes the text
    /// under the solver, which can then give wrong answers or panic, and truncation makes the system
    /// raise `SIGBUS`. Where either can happen, pass the file to [`Input::reader`].
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::from_file(path.display().to_string(), File::open(path))
    }

    /// The file, if it is regular and has at most `most` bytes of plain text once it is unpacked.
    /// Nothing else is even opened, which could use up a FIFO.
    pub(crate) fn open_if_small(path: &Path, most: u64) -> Option<Self> {
        path.metadata().ok().filter(|metadata| metadata.is_file() && metadata.len() <= most)?;
        let mut input = Self::open(path).ok()?;
        if input.size().is_none() {
            let mut text = Vec::new();
            let unpacked = unpack(Box::new(input.body.bytes()?)).ok()?;
            unpacked.take(most + 1).read_to_end(&mut text).ok()?;
            input.body = Body::Bytes(text.into());
        }
        input.size().is_some_and(|size| size <= most).then_some(input)
    }

    /// Standard input, which is mapped too if it is redirected from a file.
    pub fn stdin() -> Result<Self, Error> {
        #[cfg(unix)]
        let handle = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned();
        #[cfg(windows)]
        let handle = std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned();
        Self::from_file("<stdin>".into(), handle.map(File::from))
    }

    /// Sets the name that errors use.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// The length of the text, if that is known beforehand.
    pub fn size(&self) -> Option<u64> {
        self.body.bytes().filter(|bytes| !is_encoded(bytes)).map(|bytes| bytes.len() as u64)
    }

    fn from_file(name: String, file: io::Result<File>) -> Result<Self, Error> {
        match file.and_then(Body::of) {
            Ok(body) => Ok(Self { name, body }),
            Err(cause) => Err(Error::Read { name, cause }),
        }
    }

    /// With `strict`, a byte-order mark is left in for the parser to refuse.
    pub(crate) fn source(&mut self, strict: bool) -> io::Result<Source<'_>> {
        let kind = match (self.size(), &mut self.body) {
            (Some(size), Body::Mapped(map, file)) => {
                // Whoever shares the file, as with standard input, must find this text consumed.
                file.seek_relative(size as i64)?;
                Kind::Slice { text: map, map: Some(map), done: 0..0 }
            }
            (Some(_), Body::Bytes(text)) => Kind::Slice { text, map: None, done: 0..0 },
            (_, body) => {
                let (reader, pipe) = body.reader();
                let text = unpack(reader)?;
                Kind::Stream(Stream::new(if strict { text } else { transcode(text) }, pipe))
            }
        };
        Ok(Source { kind, position: 0 })
    }

    pub(crate) fn map(&self) -> Option<&Mmap> {
        let Body::Mapped(map, _) = &self.body else { return None };
        self.size().and(Some(map))
    }

    /// The input as a plain stream, unpacked and transcoded if it `decodes`.
    pub(crate) fn text(&mut self, decodes: bool) -> io::Result<Reader<'_>> {
        let is_plain = self.size().is_some();
        let (reader, _) = self.body.reader();
        if decodes && !is_plain { unpack(reader).map(transcode) } else { Ok(reader) }
    }
}

impl Body<'_> {
    fn bytes(&self) -> Option<&[u8]> {
        match self {
            Self::Bytes(bytes) => Some(bytes),
            Self::Mapped(map, _) => Some(map),
            _ => None,
        }
    }

    /// The bytes as a stream, and the file behind it if reading may have to wait.
    fn reader(&mut self) -> (Reader<'_>, Option<&File>) {
        match self {
            Self::Bytes(bytes) => (Box::new(&bytes[..]), None),
            Self::Mapped(_, file) => (Box::new(&*file), None),
            Self::Unmappable(file) => (Box::new(Blocking(file)), Some(&*file)),
            Self::Reader(reader) => (Box::new(reader), None),
        }
    }

    fn of(mut file: File) -> io::Result<Self> {
        let metadata = file.metadata()?;
        if metadata.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        // Files under /proc claim to be empty.
        if !metadata.is_file() || metadata.len() == 0 {
            return Ok(Self::Unmappable(file));
        }
        if metadata.len() <= SMALL_FILE {
            let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
            // `take` hides the file from `read_to_end`, which would ask for its size again.
            file.take(u64::MAX).read_to_end(&mut bytes)?;
            return Ok(Self::Bytes(bytes.into()));
        }
        let offset = file.stream_position()?;
        // SAFETY: The map is read-only, and its bytes only ever feed bounds-checked code. Another
        // process must not write to the file meanwhile; `Input::open` says so.
        Ok(match unsafe { MmapOptions::new().offset(offset).map(&file) } {
            Ok(map) => Self::Mapped(map, file),
            Err(_) => Self::Unmappable(file),
        })
    }
}
