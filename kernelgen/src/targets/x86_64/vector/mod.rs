//! What the vector back ends share: integer instructions only, on AVX2's registers or on AVX-512's.

pub mod digits;
pub mod hashing;
pub mod items;
pub mod limbs;
pub mod lookups;
pub mod movement;
pub mod shuffles;
mod size;

pub use size::Size;

use super::{Code, FRAME, TABLE, words};
use crate::slots::frame::Slot;
use crate::table::CONSTANTS_ORIGIN;
use crate::table::lane_constants::{self, Vector};
use crate::targets::assembler::emit;
use devkit::manifest::{Feature, Secrecy};

/// Free for each piece of code in turn.
pub const TEMPORARY: &str = "ymm13";
/// Left alone by products and carries.
pub const SPARE: &str = "ymm14";

/// On some Intel CPUs, the vector multipliers' timing depends on their data unless MXCSR holds this value. Intel's
/// "MXCSR Configuration Dependent Timing" also asks for the two fences.
const QUIET_MXCSR: u64 = 0x1fbf;

/// Uses two words at `saved`.
pub fn enter(code: &mut Code, secrecy: Secrecy, saved: Slot) {
    let [caller, ours] = [saved, saved.at(1)].map(|slot| 8 * slot.index());
    words::set(code, saved, 0);
    emit!(code, "vstmxcsr [{FRAME} + {caller}]");
    if secrecy == Secrecy::Secret {
        words::set(code, saved.at(1), QUIET_MXCSR);
        emit!(code, "vldmxcsr [{FRAME} + {ours}]", "lfence");
    }
}

pub fn leave(code: &mut Code, features: &[Feature], secrecy: Secrecy, saved: Slot) {
    let caller = 8 * saved.index();
    if secrecy == Secrecy::Secret {
        emit!(code, "lfence");
    }
    emit!(code, "vldmxcsr [{FRAME} + {caller}]", "vzeroall");
    // VZEROALL leaves out the registers that AVX-512 adds. A write to a lower half clears the upper.
    if features.contains(&Feature::Avx512F) {
        for register in (16..32).map(ymm) {
            emit!(code, "vpxorq {register}, {register}, {register}");
        }
        for mask in 0..8 {
            emit!(code, "kxorw k{mask}, k{mask}, k{mask}");
        }
    }
}

/// The last vector may overlap the one before it.
pub fn clear(code: &mut Code, d: Slot, words: usize) {
    emit!(code, "vpxor ymm0, ymm0, ymm0");
    for start in (0..words).step_by(4) {
        store(code, d.at(start.min(words - 4)), 0, "ymm0");
    }
}

pub fn ymm(number: usize) -> String {
    format!("ymm{number}")
}

/// The vector that starts `4 * index` words into a slot.
pub fn vector(slot: Slot, index: usize) -> String {
    Size::Ymm.limb(slot, index)
}

pub fn load(code: &mut Code, register: &str, slot: Slot, index: usize) {
    let source = vector(slot, index);
    emit!(code, "vmovdqu {register}, {source}");
}

pub fn store(code: &mut Code, slot: Slot, index: usize, register: &str) {
    let target = vector(slot, index);
    emit!(code, "vmovdqu {target}, {register}");
}

/// A memory operand that holds these lanes.
pub fn constant(lanes: Vector) -> String {
    let index = lane_constants::ALL.binary_search(&lanes);
    let index = index.expect("every constant is in lane_constants::ALL");
    format!("[{TABLE} + {}]", 8 * (CONSTANTS_ORIGIN + 4 * index))
}

pub fn load_constant(code: &mut Code, register: &str, lanes: Vector) {
    let source = constant(lanes);
    emit!(code, "vmovdqu {register}, {source}");
}
