//! The ceiling for benchmarks: touch every byte of an input, on all cores, and do nothing else.

use std::io;

use super::Input;
use super::source::Source;
use crate::Error;
use crate::parallel::Executor;

const PART: usize = 8 << 20;

pub(crate) fn checksum(executor: &Executor, mut input: Input<'_>) -> Result<u8, Error> {
    let name = input.name.clone();
    let sum = |bytes: &[u8]| bytes.iter().fold(0, |sum, byte| sum ^ byte);
    if input.size().is_some()
        && let Ok(Source::Slice { rest, map, .. }) = input.source(false)
    {
        return Ok(sum(&executor.map(rest.len().div_ceil(PART), |part| {
            let bytes = &rest[part * PART..rest.len().min((part + 1) * PART)];
            let sum = sum(bytes);
            map.inspect(|map| super::source::release(map, part * PART, bytes.len()));
            sum
        })));
    }
    // Decoding has touched the bytes already.
    let copied = input.text(true).and_then(|text| {
        io::copy(&mut io::BufReader::with_capacity(1 << 18, text), &mut io::sink())
    });
    copied.map(|count| count as u8).map_err(|cause| Error::Read { name, cause })
}
