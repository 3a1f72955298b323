//! The growing buffer that becomes a matrix.

use std::collections::TryReserveError;

/// Makes room for `total` values, or says that there is none. Memory that is reserved and never
/// written costs nothing, and large buffers grow by remapping, so there is never a second copy.
pub(super) fn reserve(values: &mut Vec<f32>, total: usize) -> Result<(), TryReserveError> {
    values.try_reserve_exact(total.saturating_sub(values.len()))?;
    #[cfg(target_os = "linux")]
    ask_for_huge_pages(values);
    Ok(())
}

/// Faulting a large matrix in by 4 KiB pages takes about as long as parsing it.
#[cfg(target_os = "linux")]
fn ask_for_huge_pages(values: &mut Vec<f32>) {
    const PAGE: usize = 4096;
    let bytes = values.capacity() * size_of::<f32>();
    if bytes >= 32 << 20 {
        // Advice on only part of the allocator's mapping would split it and prevent remapping.
        let offset = values.as_ptr().addr() % PAGE;
        let start = values.as_mut_ptr().wrapping_byte_sub(offset);
        // SAFETY: the range is the pages that hold our own buffer, and this advice changes only
        // how they are backed, never their content. If it is refused, nothing changes.
        unsafe { libc::madvise(start.cast(), bytes + offset, libc::MADV_HUGEPAGE) };
    }
}
