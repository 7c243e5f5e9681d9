//! Huge pages for large buffers, and the pages of a mapped file.

use std::collections::TryReserveError;
use std::ops::Range;

use memmap2::Mmap;

const HUGE_PAGE: usize = 2 << 20;
/// Left for the allocator's own header, so that a block takes up whole huge pages.
const HEADER: usize = 64;

/// Makes room for `length` bytes in all, and for a quarter more if the buffer is large. Fresh
/// memory costs more than filling it, except in huge pages.
pub(crate) fn make_room(buffer: &mut Vec<u8>, length: usize) -> Result<(), TryReserveError> {
    if length <= buffer.capacity() || length < HUGE_PAGE / 2 {
        return buffer.try_reserve(length.saturating_sub(buffer.len()));
    }
    if buffer.capacity() >= HUGE_PAGE - HEADER {
        return reserve_huge(buffer, length);
    }
    // Growing in place would keep the small pages, and fill out their huge page with more.
    let mut large = Vec::new();
    reserve_huge(&mut large, length)?;
    large.extend_from_slice(buffer);
    *buffer = large;
    Ok(())
}

fn reserve_huge(buffer: &mut Vec<u8>, length: usize) -> Result<(), TryReserveError> {
    let pages = length.saturating_add(length / 4).div_ceil(HUGE_PAGE);
    buffer.try_reserve_exact(pages.saturating_mul(HUGE_PAGE) - HEADER - buffer.len())?;
    #[cfg(target_os = "linux")]
    {
        let before = buffer.as_ptr().addr() % rustix::param::page_size();
        let start = buffer.as_mut_ptr().wrapping_sub(before).cast();
        let advice = rustix::mm::Advice::LinuxHugepage;
        // SAFETY: These are the pages that the buffer lies in, and the advice never changes what
        // a page holds. A refusal costs only time.
        let _ = unsafe { rustix::mm::madvise(start, before + buffer.capacity(), advice) };
    }
    Ok(())
}

/// Takes pages that have been read out of this process's resident memory.
pub(crate) fn release(_map: &Mmap, _range: Range<usize>) {
    #[cfg(unix)]
    // SAFETY: The map is a shared, read-only view of a file, so a released page reads the same
    // when it is touched again. A refusal costs only memory.
    let _ = unsafe {
        _map.unchecked_advise_range(memmap2::UncheckedAdvice::DontNeed, _range.start, _range.len())
    };
}
