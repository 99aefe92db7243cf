//! Four lanes in AVX2, with integer instructions only.

mod across;
mod arithmetic;
mod columns;
mod movement;

use super::{Code, FRAME, TABLE, words};
use crate::assembler::emit;
use crate::frame::Slot;
use crate::lane_constants::{self, Vector};
use crate::lane_operation::LaneOperation;
use crate::table::CONSTANTS_ORIGIN;

pub use movement::clear;

pub fn lower(code: &mut Code, operation: LaneOperation) {
    use LaneOperation::*;
    match operation {
        Mul(d, a, b) => arithmetic::mul(code, d, a, b),
        Square(d, a) => arithmetic::square(code, d, a),
        Add(d, a, b) => arithmetic::add(code, d, a, b),
        Sub(d, a, b) => arithmetic::sub(code, d, a, b),
        Butterfly(d, e, a, b, c) => arithmetic::butterfly(code, d, e, a, b, c),
        SquarePlus(d, a, b, c) => arithmetic::square_plus(code, d, a, b, c.into()),
        SquareMinus(d, a, b, c) => arithmetic::square_plus(code, d, a, b, -i64::from(c)),
        Select(d, flags, a, b) => movement::select(code, d, flags, a, b),
        Spread(d, a) => movement::spread(code, d, a),
        FromLane(d, a, lane) => movement::from_lane(code, d, a, lane),
        ScanEntry(d, entry, counter, lane) => movement::scan_entry(code, d, entry, counter, lane),
        LadderCross(d, e, a, b) => across::ladder_cross(code, d, e, a, b),
        LadderSquare(d, e, a, b) => across::ladder_square(code, d, e, a, b),
        LadderFinish(d, a, b, flag) => across::ladder_finish(code, d, a, b, flag),
        BeginAdd(d, a, b) => across::begin_add(code, d, a, b),
        FinishAdd(d, e, a, b) => across::finish_add(code, d, e, a, b),
        BeginDouble(d, a, b) => across::begin_double(code, d, a, b),
        FinishDouble(d, e, a) => across::finish_double(code, d, e, a),
    }
}

/// On some Intel CPUs, VPMULUDQ's timing depends on its data unless MXCSR holds this value. Intel's
/// "MXCSR Configuration Dependent Timing" also asks for the two fences.
const QUIET_MXCSR: u64 = 0x1fbf;

/// Uses two words at `saved`.
pub fn enter(code: &mut Code, saved: Slot) {
    let [caller, ours] = [saved, saved.at(1)].map(|slot| 8 * slot.index());
    words::set(code, saved, 0);
    words::set(code, saved.at(1), QUIET_MXCSR);
    emit!(
        code,
        "vstmxcsr [{FRAME} + {caller}]",
        "vldmxcsr [{FRAME} + {ours}]",
        "lfence"
    );
}

pub fn leave(code: &mut Code, saved: Slot) {
    let caller = 8 * saved.index();
    emit!(code, "lfence", "vldmxcsr [{FRAME} + {caller}]", "vzeroall");
}

fn ymm(number: usize) -> String {
    format!("ymm{number}")
}

/// The vector that starts `4 * index` words into a slot.
fn vector(slot: Slot, index: usize) -> String {
    format!("[{FRAME} + {}]", 8 * (slot.index() + 4 * index))
}

fn load(code: &mut Code, register: &str, slot: Slot, index: usize) {
    let source = vector(slot, index);
    emit!(code, "vmovdqu {register}, {source}");
}

fn store(code: &mut Code, slot: Slot, index: usize, register: &str) {
    let target = vector(slot, index);
    emit!(code, "vmovdqu {target}, {register}");
}

/// A memory operand that holds these lanes.
fn constant(lanes: Vector) -> String {
    let index = lane_constants::ALL.binary_search(&lanes);
    let index = index.expect("every constant is in lane_constants::ALL");
    format!("[{TABLE} + {}]", 8 * (CONSTANTS_ORIGIN + 4 * index))
}

fn load_constant(code: &mut Code, register: &str, lanes: Vector) {
    let source = constant(lanes);
    emit!(code, "vmovdqu {register}, {source}");
}
