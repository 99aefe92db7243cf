//! The vectors that follow the points in the static table, since kernels have no data section.

use crate::group::montgomery::A24;
use crate::lane_operation::{LIMBS, limb_width};
use crate::table::ROW_ENTRIES;
use std::sync::LazyLock;

pub type Vector = [u64; 4];

/// A choice of lanes, with 1 for each that is chosen.
pub type Lanes = [u64; 4];

/// How far a multiple of p must be shifted to exceed a carried limb, and a column of products.
pub const ABOVE_LIMB: u32 = 1;
pub const ABOVE_COLUMN: u32 = 37;

/// The multipliers in the last operation of a ladder step.
pub const LADDER_FACTORS: Vector = [4, 4, A24 as u64, A24 as u64 + 1];

/// The indices with which VPERMD reverses the lanes, and what to add to leave them in place.
pub const REVERSED: Vector = [pick(3), pick(2), pick(1), pick(0)];
pub const UNREVERSE: Vector = [
    pick(0).wrapping_sub(pick(3)),
    pick(1).wrapping_sub(pick(2)),
    pick(2).wrapping_sub(pick(1)),
    pick(3).wrapping_sub(pick(0)),
];

const fn pick(lane: u64) -> u64 {
    ((2 * lane + 1) << 32) + 2 * lane
}

pub fn all_ones(lanes: Lanes) -> Vector {
    lanes.map(u64::wrapping_neg)
}

pub fn limb_mask(limb: usize) -> Vector {
    [(1 << limb_width(limb)) - 1; 4]
}

/// A limb of 2^shift·p.
pub fn multiple_of_p(limb: usize, shift: u32) -> Vector {
    limb_mask(limb).map(|mask| (mask - if limb == 0 { 18 } else { 0 }) << shift)
}

/// What turns the complement of x into 2^shift·p - x, in the chosen lanes.
pub fn negation_bias(lanes: Lanes, limb: usize, shift: u32) -> Vector {
    lanes.map(|chosen| chosen * (multiple_of_p(limb, shift)[0] + 1))
}

pub static ALL: LazyLock<Vec<Vector>> = LazyLock::new(|| {
    let negations = [
        ([1, 0, 1, 0], ABOVE_LIMB),
        ([0, 1, 0, 0], ABOVE_LIMB),
        ([0, 1, 1, 0], ABOVE_LIMB),
        ([1, 1, 0, 1], ABOVE_COLUMN),
        ([1, 0, 1, 0], ABOVE_COLUMN),
    ];
    let mut wanted = vec![[19; 4], [38; 4], [A24.into(); 4], [u64::from(A24) + 1; 4]];
    wanted.extend((0..=ROW_ENTRIES as u64).map(|multiple| [multiple; 4]));
    wanted.extend([LADDER_FACTORS, REVERSED, UNREVERSE]);
    wanted.extend([[0, 0, 1, 0], [0, 0, 1, 1], [0, 0, 0, 1]].map(all_ones));
    wanted.extend(negations.map(|(lanes, _)| all_ones(lanes)));
    for limb in 0..LIMBS {
        wanted.push(limb_mask(limb));
        wanted.extend([ABOVE_LIMB, ABOVE_COLUMN].map(|shift| multiple_of_p(limb, shift)));
        wanted.extend(negations.map(|(lanes, shift)| negation_bias(lanes, limb, shift)));
    }
    wanted.sort_unstable();
    wanted.dedup();
    wanted
});
