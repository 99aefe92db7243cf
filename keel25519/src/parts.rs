//! Cuts a batch into parts, which the `rayon` feature spreads over the cores.

/// A batch is spread only if each thread gets at least so many items.
#[cfg(feature = "rayon")]
const SMALLEST_SHARE: usize = 64;

/// Calls `work` on matching parts of the items and their results. Parts are nearly equal, have at
/// most `largest` items and, but for the last, fill whole groups of four lanes.
pub(crate) fn for_each<T: Sync, R: Send>(
    items: &[T],
    results: &mut [R],
    largest: usize,
    work: impl Fn(&[T], &mut [R]) + Sync,
) {
    let size_for = |parts: usize| items.len().div_ceil(parts).next_multiple_of(4);
    let parts = items.len().div_ceil(largest);
    #[cfg(feature = "rayon")]
    if items.len() >= 2 * SMALLEST_SHARE {
        use rayon::prelude::*;
        let threads = rayon::current_num_threads().min(items.len() / SMALLEST_SHARE);
        let size = size_for(parts.next_multiple_of(threads));
        let pairs = items.par_chunks(size).zip(results.par_chunks_mut(size));
        return pairs.for_each(|(items, results)| work(items, results));
    }
    if parts > 0 {
        let size = size_for(parts);
        let pairs = items.chunks(size).zip(results.chunks_mut(size));
        pairs.for_each(|(items, results)| work(items, results));
    }
}
