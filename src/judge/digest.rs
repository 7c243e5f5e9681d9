//! Tells whether contents have changed. It is no defence against someone who wants a collision.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use twox_hash::XxHash3_128;

#[derive(Default)]
pub(crate) struct Digest(XxHash3_128);

impl Digest {
    pub fn of_file(path: &Path) -> io::Result<String> {
        let mut digest = Self::default();
        digest.add_file(path).map(|()| digest.to_string())
    }

    /// Adds more of one text, which may be cut anywhere.
    pub fn extend(&mut self, bytes: &[u8]) {
        self.0.write(bytes);
    }

    /// Adds one item of a list.
    pub fn add(&mut self, item: &[u8]) {
        self.extend(&(item.len() as u64).to_le_bytes());
        self.extend(item);
    }

    pub fn add_file(&mut self, path: &Path) -> io::Result<()> {
        let mut reader = BufReader::with_capacity(64 << 10, File::open(path)?);
        while let bytes @ [_, ..] = reader.fill_buf()? {
            let length = bytes.len();
            self.extend(bytes);
            reader.consume(length);
        }
        Ok(())
    }
}

impl std::fmt::Display for Digest {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:032x}", self.0.finish_128())
    }
}
