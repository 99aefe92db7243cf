//! Four lanes in AVX2, with integer instructions only.

mod arithmetic;
mod movement;

use super::{Code, FRAME, words};
use crate::assembler::emit;
use crate::frame::Slot;
use crate::lane_operation::LaneOperation;

pub use movement::clear;

pub fn lower(code: &mut Code, operation: LaneOperation) {
    use LaneOperation::*;
    match operation {
        Mul(d, a, b) => arithmetic::mul(code, d, a, b),
        Square(d, a) => arithmetic::square(code, d, a),
        Add(d, a, b) => arithmetic::add(code, d, a, b),
        Sub(d, a, b) => arithmetic::sub(code, d, a, b),
        AddMultiple(d, a, b, c) => arithmetic::add_multiple(code, d, a, b, c),
        Select(d, flags, a, b) => movement::select(code, d, flags, a, b),
        Spread(d, a) => movement::spread(code, d, a),
        FromLane(d, a, lane) => movement::from_lane(code, d, a, lane),
        ScanEntry(d, entry, counter, lane) => movement::scan_entry(code, d, entry, counter, lane),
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

/// Puts a constant in every lane. Kernels have no data section to load it from.
fn splat(code: &mut Code, register: &str, c: u32) {
    let low = register.replace('y', "x");
    emit!(
        code,
        "mov eax, {c:#x}",
        "vmovq {low}, rax",
        "vpbroadcastq {register}, {low}"
    );
}

/// Masks for the limbs of 26 and of 25 bits.
fn limb_masks(code: &mut Code, [even, odd]: [&str; 2]) {
    emit!(
        code,
        "vpcmpeqq {odd}, {odd}, {odd}",
        "vpsrlq {even}, {odd}, 38",
        "vpsrlq {odd}, {odd}, 39"
    );
}
