//! Sums of multiples of public points, in variable time, composed from a back end's single steps.

mod comb;
mod pippenger;
mod pippenger_lanes;
mod rows;
mod straus;
#[cfg(test)]
mod tests;
mod windows;

pub(crate) use comb::Comb;
pub(crate) use rows::key_table;

use crate::Backend;
use crate::backend::{AffineAddend, ProjectiveAddend, Room, Sum};

/// A point and a scalar below 2^255.
pub(crate) struct Term<'a> {
    pub(crate) point: &'a AffineAddend,
    pub(crate) scalar: [u8; 32],
}

/// From this many terms on, Pippenger's method takes fewer multiplications than Straus's.
const PIPPENGER_TERMS: usize = 96;
/// From this many on, it is the faster in lanes.
const LANE_TERMS: usize = 64;

pub(crate) fn sum_vartime(backend: Backend, terms: &[Term]) -> ProjectiveAddend {
    let rooms = (&mut Room::new(), &mut Room::new());
    let (mut sum, mut scratch) = (Sum::new(backend, rooms.0), Sum::new(backend, rooms.1));
    match (terms.len(), backend.lanes()) {
        (LANE_TERMS.., Some(lanes)) => pippenger_lanes::sum_vartime(&mut sum, lanes, terms),
        (..PIPPENGER_TERMS, _) => straus::sum_vartime(&mut sum, &mut scratch, terms),
        _ => pippenger::sum_vartime(&mut sum, &mut scratch, terms),
    }
    sum.addend()
}
