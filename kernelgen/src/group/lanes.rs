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

/// (LE, LF, LG, LH) = (LX : LY : LZ : LT) ± the staged entries, whose W is 1, by LANE_SIGNS.
///
/// Negating an entry exchanges its P and M, and negates its D, which exchanges F and G.
pub const ADD_STAGED: Routine = routine!(add_staged);
fn add_staged(program: &mut Program) {
    let [plus, minus, dxy] = STAGED;
    program.run_lanes([
        Spread(LD, dxy),
        Butterfly(LE, LH, LT, LD, LZ),
        Spread(LZ, plus),
        Spread(LT, minus),
        Select(LC, LANE_SIGNS, LT, LZ),
        Select(LD, LANE_SIGNS, LZ, LT),
        Add(LB, LY, LX),
        Sub(LA, LY, LX),
        Mul(LB, LB, LC),
        Select(LG, LANE_SIGNS, LH, LE),
        Select(LF, LANE_SIGNS, LE, LH),
        Butterfly(LH, LE, LA, LD, LB),
    ]);
}

/// One ladder step in each lane, after its `cswap`s by LANE_SWAPS. It keeps the RFC's A, B, C and D
/// in LA to LD, and doubles with three squarings, as `across.rs` does.
pub const LADDER_STEP_LANES: Routine = routine!(ladder_step_lanes);
fn ladder_step_lanes(program: &mut Program) {
    let (aa, bb, da, u, v, e) = (LZ, LT, LY, LE, LF, LG);
    let (uu, vv, ee) = (LY, LH, LE);
    program.run_lanes([
        Mul(da, LD, LA),
        Select(LG, LANE_SWAPS, LC, LA),
        Select(LH, LANE_SWAPS, LD, LB),
        Square(aa, LG),
        Square(bb, LH),
        Butterfly(v, u, LC, LB, da),
        Sub(e, aa, bb),
        Square(vv, v),
        Square(uu, u),
        Square(ee, e),
        Butterfly(LC, LD, uu, LX1, vv),
        SquarePlus(LA, aa, ee, A24),
        SquareMinus(LB, bb, ee, A24 + 1),
    ]);
}
