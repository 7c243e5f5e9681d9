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
    advise_huge(buffer);
    Ok(())
}

/// `Vec::with_capacity`, in huge pages if it is large. They also make random access faster.
pub(crate) fn huge_vec<T>(capacity: usize) -> Vec<T> {
    let bytes = capacity * size_of::<T>();
    if bytes < HUGE_PAGE / 2 {
        return Vec::with_capacity(capacity);
    }
    let rounded = (bytes + HEADER).next_multiple_of(HUGE_PAGE) - HEADER;
    let mut items = Vec::with_capacity(rounded / size_of::<T>());
    advise_huge(&mut items);
    items
}

fn advise_huge<T>(_buffer: &mut Vec<T>) {
    #[cfg(target_os = "linux")]
    {
        let before = _buffer.as_ptr().addr() % rustix::param::page_size();
        let start = _buffer.as_mut_ptr().wrapping_byte_sub(before).cast();
        let length = before + _buffer.capacity() * size_of::<T>();
        let advice = rustix::mm::Advice::LinuxHugepage;
        // SAFETY: These are the pages that the buffer lies in, and the advice never changes what
        // a page holds. A refusal costs only time.
        let _ = unsafe { rustix::mm::madvise(start, length, advice) };
    }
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
