//! The formulas of `edwards.rs` and `montgomery.rs`, on four independent points at once.

use super::montgomery::A24;
use crate::frame::*;
use crate::lane_operation::LaneOperation::*;
use crate::program::{Program, Routine};
use crate::routine;

/// Makes (LX : LY : LZ : LT) from the completed (LE, LF, LG, LH).
pub const EXTEND_LANES: Routine = routine!(extend_lanes);
fn extend_lanes(program: &mut Program) {
    program.run_lanes([
        Mul(LT, LE, LH),
        Mul(LX, LE, LF),
        Mul(LY, LG, LH),
        Mul(LZ, LF, LG),
    ]);
}

/// Where the entries of the four lanes wait: their P, their M and their D.
pub const STAGED: [Slot; 3] = [STAGED0, STAGED1, STAGED2];

/// (LE, LF, LG, LH) = (LX : LY : LZ : LT) + the staged entries, whose W is 1.
pub const ADD_STAGED: Routine = routine!(add_staged);
fn add_staged(program: &mut Program) {
    let [plus, minus, dxy] = STAGED;
    program.run_lanes([
        Spread(LF, minus),
        Sub(LA, LY, LX),
        Add(LB, LY, LX),
        Mul(LA, LA, LF),
        Spread(LG, plus),
        Mul(LB, LB, LG),
        Spread(LC, dxy),
        Mul(LC, LT, LC),
        Sub(LE, LB, LA),
        Add(LH, LB, LA),
        Sub(LF, LZ, LC),
        Add(LG, LZ, LC),
    ]);
}

/// One ladder step in each lane, after its `cswap`s by LANE_SWAPS.
pub const LADDER_STEP_LANES: Routine = routine!(ladder_step_lanes);
fn ladder_step_lanes(program: &mut Program) {
    let (a, b, c, d) = (LA, LB, LE, LF);
    let (aa, bb, da, cb, e, t) = (LG, LH, LA, LB, LE, LF);
    program.run_lanes([
        Add(c, LX3, LZ3),
        Sub(d, LX3, LZ3),
        Sub(b, LX2, LZ2),
        Add(a, LX2, LZ2),
        Select(bb, LANE_SWAPS, d, b),
        Select(aa, LANE_SWAPS, c, a),
        Mul(cb, c, b),
        Mul(da, d, a),
        Square(bb, bb),
        Sub(LZ3, da, cb),
        Add(LX3, da, cb),
        Square(aa, aa),
        Square(LZ3, LZ3),
        Sub(e, aa, bb),
        AddMultiple(t, aa, e, A24),
        Square(LX3, LX3),
        Mul(LZ3, LZ3, LX1),
        Mul(LZ2, e, t),
        Mul(LX2, aa, bb),
    ]);
}
