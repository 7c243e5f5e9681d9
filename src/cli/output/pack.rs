//! Packs output with gzip or zstd, in parallel.
//!
//! Each block is packed on its own, as a gzip member or a zstd frame, and decoders read those as one
//! stream. Blocks have one size, so the bytes do not depend on the number of threads.

use std::io::{self, Write};
use std::num::NonZero;
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::Error;
use crate::parallel::Executor;

const BLOCK: usize = 2 << 20;
/// So that one slow block does not leave the other threads idle for long.
const BLOCKS_PER_THREAD: usize = 2;
/// The fastest level that still builds Huffman codes, which are all that random letters gain from.
const GZIP_LEVEL: u32 = 2;

#[derive(Clone, Copy)]
enum Format {
    Gzip,
    Zstd,
}

impl Format {
    fn pack(self, block: &[u8]) -> io::Result<Vec<u8>> {
        match self {
            Self::Gzip => {
                let mut encoder = GzEncoder::new(Vec::new(), Compression::new(GZIP_LEVEL));
                encoder.write_all(block)?;
                encoder.finish()
            }
            Self::Zstd => {
                let mut encoder = zstd::bulk::Compressor::new(zstd::DEFAULT_COMPRESSION_LEVEL)?;
                encoder.include_checksum(true)?;
                encoder.compress(block)
            }
        }
    }
}

pub(super) struct Packer {
    format: Format,
    executor: Executor,
    pending: Vec<u8>,
}

impl Packer {
    /// The packer that the extension of `path` asks for, if any.
    pub fn for_path(path: &Path) -> Result<Option<Self>, Error> {
        let format = match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "gz" => Format::Gzip,
            Some(extension) if extension == "zst" => Format::Zstd,
            _ => return Ok(None),
        };
        Ok(Some(Self { format, executor: Executor::new(None, None)?, pending: Vec::new() }))
    }

    pub fn set_threads(&mut self, threads: Option<NonZero<usize>>) -> Result<(), Error> {
        self.executor = Executor::new(threads, None)?;
        Ok(())
    }

    /// Takes some of `bytes`, and says how many.
    pub fn write(&mut self, bytes: &[u8], out: &mut impl Write) -> io::Result<usize> {
        let batch = BLOCK * BLOCKS_PER_THREAD * self.executor.threads();
        if self.pending.len() == batch && !bytes.is_empty() {
            self.drain(out)?;
        }
        self.pending.write(&bytes[..bytes.len().min(batch - self.pending.len())])
    }

    /// Packs and writes what is pending. Even an empty file needs one block.
    pub fn drain(&mut self, out: &mut impl Write) -> io::Result<()> {
        let block = |index| self.pending.chunks(BLOCK).nth(index).unwrap_or_default();
        let blocks = self.pending.len().div_ceil(BLOCK).max(1);
        let packed = self.executor.map(blocks, |index| self.format.pack(block(index)));
        self.pending.clear();
        packed.into_iter().try_for_each(|block| out.write_all(&block?))
    }
}
