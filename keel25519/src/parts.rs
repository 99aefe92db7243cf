//! Cuts a batch into parts, which the `rayon` feature spreads over the cores.

use crate::kernels::Lanes;
use crate::secrecy::wiped_to;

/// A batch is spread only if each thread gets at least so many items.
#[cfg(feature = "rayon")]
const SMALLEST_SHARE: usize = 64;

/// Calls `work` on matching parts of the items and their results. Parts are nearly equal, have at
/// most `largest` items and, but for the last, fill whole groups of lanes.
pub(crate) fn for_each<T: Sync, R: Send>(
    items: &[T],
    results: &mut [R],
    largest: usize,
    work: impl Fn(&[T], &mut [R]) + Sync,
) {
    let size_for = |parts: usize| items.len().div_ceil(parts).next_multiple_of(Lanes::MOST);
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

/// Bytes of stack that cover a kernel's frame, and the copies of a group's secrets beside it.
const GROUP_STACK: usize = 12 * 1024;

/// Takes secret items a group at a time `in_lanes`, and `alone` where there are no lanes or too few items.
pub(crate) fn for_each_secret<T: Sync, R: Send>(
    lanes: Option<Lanes>,
    items: &[T],
    results: &mut [R],
    in_lanes: impl Fn(Lanes, &[T], &mut [R]) + Sync,
    alone: impl Fn(&T, &mut R) + Sync,
) {
    let size = lanes.map_or(1, Lanes::count);
    for_each(items, results, usize::MAX, |items, results| {
        // Each thread wipes its own stack.
        wiped_to::<GROUP_STACK, _>(|| {
            for (group, results) in items.chunks(size).zip(results.chunks_mut(size)) {
                match lanes.filter(|_| group.len() >= Lanes::FEWEST) {
                    Some(lanes) => in_lanes(lanes, group, results),
                    None => group
                        .iter()
                        .zip(results)
                        .for_each(|(item, result)| alone(item, result)),
                }
            }
        });
    });
}
