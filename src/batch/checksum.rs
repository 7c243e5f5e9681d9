//! The ceiling for benchmarks: touch every byte of an input, on all cores, and do nothing else.

use std::io;

use crate::error::Error;
use crate::input::Input;
use crate::os::release;
use crate::parallel::Executor;

const PART: usize = 8 << 20;

pub(crate) fn checksum(executor: &Executor, mut input: Input<'_>) -> Result<u8, Error> {
    let name = input.name.clone();
    let sum = |bytes: &[u8]| bytes.iter().fold(0, |sum, byte| sum ^ byte);
    if let Some(map) = input.map() {
        return Ok(sum(&executor.map(map.len().div_ceil(PART), |part| {
            let range = part * PART..map.len().min((part + 1) * PART);
            let sum = sum(&map[range.clone()]);
            release(map, range);
            sum
        })));
    }
    // Reading has touched the bytes already.
    let copied = input.text(true).and_then(|text| {
        io::copy(&mut io::BufReader::with_capacity(1 << 18, text), &mut io::sink())
    });
    copied.map(|count| count as u8).map_err(|cause| Error::Read { name, cause })
}
