//! The method of `pippenger.rs`, with a window in each lane.
//!
//! The lanes come to the end of a magnitude at different times. So each keeps a copy of its running sum
//! there, and the copies are added up afterwards, again in lanes.

use super::Term;
use super::windows::{Queue, Scalars};
use crate::backend::{AffineAddend, Sum};
use crate::kernels::{LanePoints, LaneSums, Lanes, Room};
use alloc::{vec, vec::Vec};

/// The copies then take 160 KiB.
const WIDEST: usize = 8;
const MAGNITUDE_COST: usize = 15;

/// Sets `total`, which must be the identity, to the sum of the terms.
#[inline(never)] // The other methods do not need its frame.
pub(super) fn sum_vartime(total: &mut Sum, lanes: Lanes, terms: &[Term]) {
    let room = &mut Room::default();
    let (mut sums, identities) = (lanes.sums(room), lanes.identities());
    let (scalars, mut copies) = (Scalars::of(terms), Vec::new());
    let mut queues = vec![Queue::default(); lanes.count()];
    for windows in (scalars
        .windows(MAGNITUDE_COST, WIDEST)
        .chunks(lanes.count()))
    .rev()
    {
        let queues = &mut queues[..windows.len()];
        for (queue, &window) in queues.iter_mut().zip(windows) {
            queue.fill(&scalars, window);
        }
        let magnitudes = queues
            .iter()
            .map(|queue| queue.ends.len())
            .fold(1, usize::max);
        copies.clear();
        copies.resize(magnitudes, identities.clone());
        sums.set(&identities);
        run_through(&mut sums, queues, terms, &mut copies);
        sums.set(&copies[0]);
        copies[1..].iter().for_each(|copy| sums.add(copy));
        for (window, sum) in windows.iter().zip(sums.extended()).rev() {
            total.double(window.width);
            total.add_extended(&sum);
        }
    }
}

/// Adds each queue's terms in its lane, and keeps the sum at each of its ends.
fn run_through(sums: &mut LaneSums, queues: &[Queue], terms: &[Term], copies: &mut [LanePoints]) {
    let mut kept = [0; Lanes::MOST];
    let longest = queues
        .iter()
        .map(|queue| queue.terms.len())
        .fold(0, usize::max);
    for place in 0..longest {
        sums.add_affine(
            |lane| match queues.get(lane).and_then(|queue| queue.terms.get(place)) {
                Some(&(index, negative)) => (terms[index as usize].point.numbers(), negative),
                None => (AffineAddend::IDENTITY.numbers(), false),
            },
        );
        for (lane, (queue, kept)) in queues.iter().zip(&mut kept).enumerate() {
            while queue.ends.get(*kept) == Some(&(place + 1)) {
                sums.keep(lane, &mut copies[*kept]);
                *kept += 1;
            }
        }
    }
}
