//! Unpacks gzip and zstd, and turns UTF-16 into UTF-8.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::GzDecoder;

pub(super) type Reader<'a> = Box<dyn Read + 'a>;

/// The window of `zstd --long=31`, the largest that zstd writes; half that in 32 bits.
const ZSTD_WINDOW_LOG: u32 = if usize::BITS > 32 { 31 } else { 30 };

/// Plain text starts with printable ASCII or white space; byte-order marks and gzip do not.
pub(super) fn is_encoded(bytes: &[u8]) -> bool {
    is_zstd(bytes) || matches!(bytes, [0x1f | 0x80.., ..])
}

/// A data frame, or the skippable frame that parallel compressors put first.
fn is_zstd(bytes: &[u8]) -> bool {
    matches!(bytes, [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..])
}

pub(super) fn unpack(mut reader: Reader<'_>) -> io::Result<Reader<'_>> {
    let mut magic = Vec::new();
    reader.by_ref().take(4).read_to_end(&mut magic)?;
    let (is_gzip, is_zstd) = (magic.starts_with(&[0x1f, 0x8b]), is_zstd(&magic));
    let whole = io::Cursor::new(magic).chain(reader);
    if is_gzip {
        let member = GzDecoder::new(BufReader::with_capacity(32 << 10, whole));
        Ok(Box::new(Archive("gzip", Gzip(Some(member)))))
    } else if is_zstd {
        let mut decoder = zstd::Decoder::new(whole)?;
        decoder.window_log_max(ZSTD_WINDOW_LOG)?;
        Ok(Box::new(Archive("zstd", decoder)))
    } else {
        Ok(Box::new(whole))
    }
}

pub(super) fn transcode(reader: Reader<'_>) -> Reader<'_> {
    Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader))
}

/// Reads gzip members one after another. Unlike `MultiGzDecoder` it allows zeros after a member,
/// with which tape and block devices pad a file.
struct Gzip<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Read for Gzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let count = member.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            let rest = member.get_mut().fill_buf()?;
            match rest.iter().take_while(|&&byte| byte == 0).count() {
                0 if rest.is_empty() => self.0 = None,
                0 => self.0 = self.0.take().map(|ended| GzDecoder::new(ended.into_inner())),
                zeros => member.get_mut().consume(zeros),
            }
        }
        Ok(0)
    }
}

/// Names the format in a decoder's errors, which alone say little.
struct Archive<R>(&'static str, R);

impl<R: Read> Read for Archive<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1.read(buffer).map_err(|cause| {
            let what = match cause.raw_os_error() {
                Some(_) => return cause,
                // zstd tells its faults apart only in words.
                None if cause.to_string().contains("memory") => {
                    "a window over the limit of 2 GiB, or too large for memory, in"
                }
                None => "truncated or corrupt",
            };
            io::Error::new(cause.kind(), format!("{what} {} data ({cause})", self.0))
        })
    }
}
