//! Single steps on a running sum in each lane, from which the library composes linear combinations and combs.
//!
//! Between steps the sums rest in LE to LH, in a frame that the caller keeps.

use crate::programs::group::lanes::*;
use crate::slots::frame::*;
use crate::slots::lane_operation::LaneOperation::*;
use crate::slots::operation::Operation::Clear;
use crate::slots::program::Program;

/// Adds the staged addends, or subtracts them where LANE_SIGNS is set.
pub fn add_lanes_vartime_kernel(program: &mut Program) {
    program.call(ADD_STAGED);
}

pub fn double_lanes_vartime_kernel(program: &mut Program) {
    program.call(DOUBLE_LANES_ONCE);
}

/// Adds other sums, which are in LA to LD.
pub fn merge_lanes_vartime_kernel(program: &mut Program) {
    program.run_lanes([Copy(LW, LD)]);
    program.call(MAKE_ADDEND_LANES);
    // The addend changes places with the others, which become the accumulator.
    let moves = [
        (LG, LC),
        (LH, LW),
        (LC, LE),
        (LW, LF),
        (LE, LA),
        (LF, LB),
        (LA, LX),
        (LB, LD),
    ];
    program.run_lanes(moves.map(|(to, from)| Copy(to, from)));
    program.run([Clear(LANE_SIGNS, ROW)]);
    program.call(UNFOLD_LANES);
    program.call(ADD_ADDEND_LANES);
}

/// The sums' X, Y, Z and T, as numbers.
pub fn extend_lanes_vartime_kernel(program: &mut Program) {
    program.call(PROJECT_LANES);
    program.run_lanes([
        Mul(LT, LE, LH),
        Join(STAGED0, LX),
        Join(STAGED1, LY),
        Join(STAGED2, LZ),
        Join(LANE_SCALARS, LT),
    ]);
}
