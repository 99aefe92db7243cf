//! The formulas of `edwards.rs`, on an independent point in each lane.
//!
//! The accumulator rests in completed coordinates, in LE to LH. An addition has two halves, between
//! which it is *unfolded*: LX = Y + X, LD = Y - X, LZ = Z and LT = T. The addend is (LA, LB, LC, LW).

use crate::curve::{d, p};
use crate::programs::field::lanes::constant_lanes;
use crate::routine;
use crate::slots::frame::*;
use crate::slots::item_operation::ItemOperation::CountLanes;
use crate::slots::lane_operation::LaneOperation::*;
use crate::slots::operation::{BitField, Operation};
use crate::slots::program::{Program, Routine};

/// Accumulator = the points whose x and y are these numbers.
pub fn set_points(program: &mut Program, xs: Slot, ys: Slot) {
    program.run_lanes([Split(LE, xs), Split(LH, ys)]);
    program.call(routine!(set_denominators));
}

fn set_denominators(program: &mut Program) {
    constant_lanes(program, LF, 1u8.into());
    program.run_lanes([Copy(LG, LF)]);
}

/// Makes (LX : LY : LZ).
pub const PROJECT_LANES: Routine = routine!(project_lanes);
fn project_lanes(program: &mut Program) {
    program.run_lanes([Mul(LY, LH, LG), Mul(LX, LE, LF), Mul(LZ, LG, LF)]);
}

/// Doubles the accumulator as many times as INNER says.
pub const DOUBLE_LANES: Routine = routine!(double_lanes);
fn double_lanes(program: &mut Program) {
    program.count_down(INNER, |double| double.call(DOUBLE_LANES_ONCE));
}

/// E and G are both negated, which is the same point.
pub const DOUBLE_LANES_ONCE: Routine = routine!(double_lanes_once);
fn double_lanes_once(program: &mut Program) {
    let (yy, xx, sum) = (LA, LB, LT);
    program.call(PROJECT_LANES);
    program.run_lanes([
        Square(yy, LY),
        Square(xx, LX),
        Add(sum, LX, LY),
        Add(LH, xx, yy),
        Sub(LG, yy, xx),
        SquarePlus { to: LE, a: sum, b: LH, times: -1 },
        TwiceSquareMinus { to: LF, a: LZ, b: LG },
    ]);
}

/// The first half of an addition.
pub const UNFOLD_LANES: Routine = routine!(unfold_lanes);
fn unfold_lanes(program: &mut Program) {
    program.run_lanes([
        Mul(LY, LH, LG),
        Mul(LZ, LF, LG),
        Mul(LT, LE, LH),
        Butterfly { sum: LX, difference: LD, a: LE, b: LF, c: LY },
    ]);
}

/// The second half: accumulator = the unfolded point ± the addend, by LANE_SIGNS, where LZ has already
/// been multiplied by W.
///
/// Negating an addend exchanges its P and M, and negates its D, which exchanges F and G.
fn fold_lanes(program: &mut Program) {
    let by_sign = |to, then, otherwise| Select { to, flags: LANE_SIGNS, then, otherwise };
    program.run_lanes([
        by_sign(LY, LB, LA),
        Mul(LX, LX, LY),
        Butterfly { sum: LE, difference: LH, a: LT, b: LC, c: LZ },
        by_sign(LY, LA, LB),
        by_sign(LG, LH, LE),
        by_sign(LF, LE, LH),
        Butterfly { sum: LH, difference: LE, a: LD, b: LY, c: LX },
    ]);
}

/// The second half, for an addend with any W.
pub const ADD_ADDEND_LANES: Routine = routine!(add_addend_lanes);
fn add_addend_lanes(program: &mut Program) {
    program.run_lanes([Mul(LZ, LZ, LW)]);
    program.call(routine!(fold_lanes));
}

/// Adds ± the staged addends, whose W is 1. The first half gives their words time to reach the cache.
pub const ADD_STAGED: Routine = routine!(add_staged);
fn add_staged(program: &mut Program) {
    program.call(UNFOLD_LANES);
    program.run_lanes([Split(LA, STAGED0), Split(LB, STAGED1), Split(LC, STAGED2)]);
    program.call(routine!(fold_lanes));
}

/// Where an addition takes P, M, D and W from, and where [`MAKE_ADDEND_LANES`] leaves them.
pub const LANE_ADDEND: [Slot; 4] = [LA, LB, LC, LW];
pub const MADE_LANE_ADDEND: [Slot; 4] = [LX, LD, LE, LF];

/// Unfolds the accumulator, and makes its addend.
pub const MAKE_ADDEND_LANES: Routine = routine!(make_addend_lanes);
fn make_addend_lanes(program: &mut Program) {
    program.call(UNFOLD_LANES);
    constant_lanes(program, LG, d() * 2u8 % p());
    program.run_lanes([Mul(LE, LT, LG), Add(LF, LZ, LZ)]);
}

/// (X : Y : Z) = the sum of all the lanes. Each round halves the number that lane 0 still lacks.
pub const SUM_LANES: Routine = routine!(sum_lanes);
fn sum_lanes(program: &mut Program) {
    let add_lanes_apart = |program: &mut Program, by: usize| {
        program.call(MAKE_ADDEND_LANES);
        program.run_lanes((0..4).map(|i| Rotate {
            to: LANE_ADDEND[i],
            from: MADE_LANE_ADDEND[i],
            by,
        }));
        program.call(ADD_ADDEND_LANES);
    };
    program.run([
        Operation::Clear(LANE_SIGNS, ROW),
        Operation::Items(CountLanes(INNER)),
        Operation::Bits(INNER, INNER, BitField::new(3, 1)),
    ]);
    program.when_public(INNER, |with_eight| add_lanes_apart(with_eight, 4));
    add_lanes_apart(program, 2);
    add_lanes_apart(program, 1);
    program.call(PROJECT_LANES);
    program.run_lanes([FirstLane(PZ, LZ), FirstLane(PY, LY), FirstLane(PX, LX)]);
}
