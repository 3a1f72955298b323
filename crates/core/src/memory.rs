//! Large buffers: whether there is room for one, and how to make it quick.

/// Whether this much could be allocated now. Most allocations cannot fail politely, so work whose
/// size the input decides asks first.
pub fn has_room(bytes: usize) -> bool {
    std::hint::black_box(&mut Vec::<u8>::new()).try_reserve_exact(bytes).is_ok()
}

/// Asks for huge pages behind a buffer that is about to be filled. With small ones, page faults
/// and misses in the address cache take a growing share of the time as vocabularies grow.
#[cfg(target_os = "linux")]
pub fn prefer_huge_pages<T>(buffer: &mut Vec<T>) {
    use rustix::mm::{Advice, madvise};

    // A virtual machine may have to fetch huge pages from its host, which less does not repay.
    const WORTHWHILE_BYTES: usize = 512 << 20;
    let (start, bytes) = (buffer.as_mut_ptr(), buffer.capacity() * size_of::<T>());
    if bytes < WORTHWHILE_BYTES {
        return;
    }
    // From the start of the page, so that the allocator's mapping stays whole and can be resized.
    let before = start.addr() % rustix::param::page_size();
    let page = start.wrapping_byte_sub(before).cast();
    // SAFETY: each page in the range holds part of the buffer, so it is mapped, and this advice
    // changes no content.
    unsafe { madvise(page, before + bytes, Advice::LinuxHugepage) }.ok();
}

#[cfg(not(target_os = "linux"))]
pub fn prefer_huge_pages<T>(_buffer: &mut Vec<T>) {}

/// A buffer of zeros, on huge pages if it is large.
pub fn zeros<T: Clone + Default>(length: usize) -> Vec<T> {
    let mut buffer = vec![T::default(); length];
    prefer_huge_pages(&mut buffer);
    buffer
}

/// How many vectors make a batch of a few megabytes. It is a multiple of the blocks that maps work
/// in, so that batches give the bits that a whole matrix would, unless the vectors are very wide.
pub fn batch_rows(dimension: usize) -> usize {
    const NUMBERS: usize = 2 << 20;
    let rows = NUMBERS / dimension.max(1);
    if rows < 256 { rows } else { rows.min(1 << 16).next_multiple_of(2048) }
}
