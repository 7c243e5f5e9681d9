//! Copies what a program prints into a scratch file.
//!
//! The program writes to a pipe and never to the file itself. So a full disk is an error here, and
//! cannot show as the program's wrong answer.

use std::fs::{self, File};
use std::io::{self, PipeWriter, Read, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::os::widen_pipe;
use crate::text::{Count, printable, visible};

/// How much of each end of the text is kept for messages.
const END_BYTES: usize = 4 << 10;
const WORTH_WIDENING: u64 = 4 << 10;
const FIRST_LINES: usize = 8;
const LAST_LINES: usize = 6;
const LONGEST_LINE: usize = 200;

pub(super) struct Capture {
    /// `None` once every writer has closed it.
    pub pipe: Option<File>,
    /// All bytes so far, of which the file gets the first `room` and the last few.
    pub bytes: u64,
    room: u64,
    path: PathBuf,
    file: Option<File>,
    head: Vec<u8>,
    tail: Vec<u8>,
}

impl Capture {
    /// The file exists only once there is something in it.
    pub fn new(path: PathBuf, room: u64) -> Result<(Self, PipeWriter)> {
        // Emptying the old file instead would make some file systems write it to disk.
        let _ = fs::remove_file(&path);
        let (pipe, writer) = io::pipe()?;
        rustix::io::ioctl_fionbio(&pipe, true)?;
        let pipe = Some(File::from(std::os::fd::OwnedFd::from(pipe)));
        Ok((Self { pipe, bytes: 0, room, path, file: None, head: vec![], tail: vec![] }, writer))
    }

    /// Takes up to a buffer of what has arrived, and returns how much that was.
    pub fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        let text = match self.pipe.as_mut().map(|pipe| pipe.read(buffer)) {
            Some(Ok(count @ 1..)) => &buffer[..count],
            Some(Err(cause)) if cause.kind() == io::ErrorKind::WouldBlock => return Ok(0),
            Some(Err(cause)) => return Err(cause.into()),
            _ => {
                self.pipe = None;
                return Ok(0);
            }
        };
        // Most runs print little, and a wide pipe would only slow them down.
        if self.bytes < WORTH_WIDENING && self.bytes + text.len() as u64 >= WORTH_WIDENING {
            self.pipe.iter().for_each(widen_pipe);
        }
        let kept = self.room.saturating_sub(self.bytes).min(text.len() as u64);
        self.write(&text[..kept as usize])?;
        self.bytes += text.len() as u64;
        let (head, rest) = text.split_at(text.len().min(END_BYTES - self.head.len()));
        self.head.extend_from_slice(head);
        self.tail.extend_from_slice(&rest[rest.len().saturating_sub(END_BYTES)..]);
        self.tail.drain(..self.tail.len().saturating_sub(END_BYTES));
        Ok(text.len())
    }

    /// Takes the rest, once the writers are dead.
    pub fn finish(&mut self, buffer: &mut [u8]) -> Result<()> {
        while self.read(buffer)? > 0 {}
        if self.bytes > self.room {
            let gap = format!("\n[cut from {} bytes; the last follow]\n", Count(self.bytes));
            self.write(&[gap.as_bytes(), &self.tail].concat())?;
        }
        Ok(())
    }

    fn write(&mut self, text: &[u8]) -> Result<()> {
        let mut write = || match &mut self.file {
            Some(file) => file.write_all(text),
            None => self.file.insert(File::create_new(&self.path)?).write_all(text),
        };
        write().with_context(|| format!("cannot write the scratch file {}", self.path.display()))
    }

    /// The first and last lines, safe to show.
    pub fn excerpt(&self) -> Vec<String> {
        let mut lines = self.lines();
        if lines.len() > FIRST_LINES + LAST_LINES + 1 {
            lines.splice(FIRST_LINES..lines.len() - LAST_LINES, ["...".into()]);
        }
        lines
    }

    /// The line most likely to say what went wrong. Java and compilers put it first, Python last.
    pub fn cause(&self) -> Option<String> {
        let lines = self.lines();
        let names_a_fault = |line: &String| {
            let line = line.to_ascii_lowercase();
            let words = ["error:", "error[", "exception", "panicked", "assert", "undefined ref"];
            !line.starts_with(' ') && words.iter().any(|word| line.contains(word))
        };
        let at = lines.iter().position(names_a_fault).or(lines.len().checked_sub(1))?;
        // Rust's message is on the line after its place.
        let end = lines.len().min(at + 1 + usize::from(lines[at].ends_with(':')));
        Some(lines[at..end].join(" ").trim().into())
    }

    fn lines(&self) -> Vec<String> {
        let is_whole = self.bytes == (self.head.len() + self.tail.len()) as u64;
        let text = [&self.head[..], if is_whole { b"" } else { b"\n...\n" }, &self.tail].concat();
        let show = |line: &[u8]| {
            let rest = if line.len() > LONGEST_LINE { "..." } else { "" };
            let parts = line[..line.len().min(LONGEST_LINE)].split(|&byte| byte == b'\t');
            let show = |part| str::from_utf8(part).map_or_else(|_| visible(part), printable);
            Vec::from_iter(parts.map(show)).join("    ") + rest
        };
        let lines = text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
        lines.filter(|line| !line.is_empty()).map(show).collect()
    }
}
