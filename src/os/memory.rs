//! Huge pages for large buffers, and the pages of a mapped file.

use std::collections::TryReserveError;
use std::ops::Range;

use memmap2::Mmap;

const HUGE_PAGE: usize = 2 << 20;
/// Left for the allocator's own header, so that a block takes up whole huge pages.
const HEADER: usize = 64;

/// Makes room for `length` items in all. A large buffer gets a quarter more, in huge pages: small
/// pages cost more to get than to fill, and make random access slower.
pub(crate) fn make_room<T>(buffer: &mut Vec<T>, length: usize) -> Result<(), TryReserveError> {
    let bytes = length.saturating_mul(size_of::<T>());
    if length <= buffer.capacity() || bytes < HUGE_PAGE / 2 {
        return buffer.try_reserve(length.saturating_sub(buffer.len()));
    }
    let pages = bytes.saturating_add(bytes / 4).div_ceil(HUGE_PAGE);
    let capacity = |pages: usize| (pages.saturating_mul(HUGE_PAGE) - HEADER) / size_of::<T>();
    if buffer.capacity() >= capacity(1) {
        return buffer
            .try_reserve_exact(capacity(pages) - buffer.len())
            .map(|()| advise_huge(buffer));
    }
    // Growing in place would keep the small pages, and fill out their huge page with more.
    let mut large = Vec::new();
    large.try_reserve_exact(capacity(pages))?;
    advise_huge(&mut large);
    large.append(buffer);
    *buffer = large;
    Ok(())
}

/// [`make_room`] as a hint. If it fails, filling the buffer reports that.
#[inline(always)]
pub(crate) fn reserve<T>(buffer: &mut Vec<T>, length: usize) {
    if length > buffer.capacity() {
        let _ = make_room(buffer, length);
    }
}

/// `length` items that `make` gives, in huge pages if they are many.
pub(crate) fn huge_vec<T>(length: usize, make: impl FnMut() -> T) -> Vec<T> {
    let mut items = Vec::new();
    reserve(&mut items, length);
    items.resize_with(length, make);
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
