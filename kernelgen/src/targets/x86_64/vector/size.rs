//! The instructions whose spelling depends on the size of a vector.

use super::{Code, FRAME, constant};
use crate::slots::frame::{ROW, Slot};
use crate::slots::radix::Radix;
use crate::targets::assembler::emit;
use std::fmt;

/// Four lanes in AVX2's registers, or eight in AVX-512's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Size {
    Ymm,
    Zmm,
}

use Size::*;

macro_rules! names {
    ($prefix:literal) => {
        names!($prefix: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31)
    };
    ($prefix:literal: $($number:literal)+) => {
        [$(concat!($prefix, $number)),+]
    };
}

impl Size {
    /// The size in which a radix works in lanes.
    pub const fn of(radix: Radix) -> Self {
        if radix.lanes() == Zmm.lanes() {
            Zmm
        } else {
            Ymm
        }
    }

    pub const fn lanes(self) -> usize {
        match self {
            Ymm => 4,
            Zmm => 8,
        }
    }

    pub const fn register(self, number: usize) -> &'static str {
        match self {
            Ymm => names!("ymm")[number],
            Zmm => names!("zmm")[number],
        }
    }

    pub const fn registers<const N: usize>(self, numbers: [usize; N]) -> [&'static str; N] {
        let (mut registers, mut index) = ([""; N], 0);
        while index < N {
            registers[index] = self.register(numbers[index]);
            index += 1;
        }
        registers
    }

    /// AVX-512 says how wide the elements are even where that changes nothing.
    fn spelling(self, avx2: &'static str, avx512: &'static str) -> &'static str {
        if self == Ymm { avx2 } else { avx512 }
    }

    /// The operand for limb k of a field element.
    pub fn limb(self, slot: Slot, k: usize) -> String {
        place(slot.at(self.lanes() * k))
    }

    /// The operand for row i of some numbers.
    pub fn row(self, slot: Slot, i: usize) -> String {
        place(slot.at(ROW * i))
    }

    /// An operand with c in each lane.
    pub fn each(self, c: u64) -> String {
        constant([c; 4]) + self.spelling("", "{1to8}")
    }

    pub fn load_each(self, code: &mut Code, register: &str, c: u64) {
        let (instruction, source) = (self.spelling("vmovdqu", "vpbroadcastq"), constant([c; 4]));
        emit!(code, "{instruction} {register}, {source}");
    }

    pub fn load(self, code: &mut Code, register: &str, source: &str) {
        let instruction = self.spelling("vmovdqu", "vmovdqu64");
        emit!(code, "{instruction} {register}, {source}");
    }

    pub fn store(self, code: &mut Code, target: &str, register: &str) {
        self.load(code, target, register);
    }

    pub fn zero(self, code: &mut Code, register: &str) {
        self.xor(code, register, register, register);
    }

    pub fn xor(self, code: &mut Code, to: &str, a: &str, b: &str) {
        let instruction = self.spelling("vpxor", "vpxorq");
        emit!(code, "{instruction} {to}, {a}, {b}");
    }

    /// to = to ⊕ a ⊕ b.
    pub fn xor_both(self, code: &mut Code, to: &str, a: &str, b: &str) {
        match self {
            Ymm => emit!(code, "vpxor {to}, {to}, {a}", "vpxor {to}, {to}, {b}"),
            Zmm => emit!(code, "vpternlogq {to}, {a}, {b}, {XOR_XOR:#x}"),
        }
    }

    /// With AVX2 it spoils register 15, and `to` must not be x.
    pub fn rotate_right(self, code: &mut Code, to: &str, x: &str, bits: u32) {
        let left = 64 - bits;
        match self {
            Ymm => emit!(
                code,
                "vpsrlq {to}, {x}, {bits}",
                "vpsllq ymm15, {x}, {left}",
                "vpaddq {to}, {to}, ymm15"
            ),
            Zmm => emit!(code, "vprorq {to}, {x}, {bits}"),
        }
    }

    pub fn and(self, code: &mut Code, to: &str, a: &str, b: &str) {
        let instruction = self.spelling("vpand", "vpandq");
        emit!(code, "{instruction} {to}, {a}, {b}");
    }

    /// Each lane of `mask` = all ones if a = b there, and zero otherwise.
    pub fn compare(self, code: &mut Code, mask: &str, a: &str, b: &str) {
        match self {
            Ymm => emit!(code, "vpcmpeqq {mask}, {a}, {b}"),
            Zmm => emit!(code, "vpcmpeqq k1, {a}, {b}", "vpmovm2q {mask}, k1"),
        }
    }

    /// Puts x in the lanes of `mask`, in which `chosen` must be zero. With AVX2 it spoils register 15.
    pub fn choose(self, code: &mut Code, chosen: &str, mask: &str, x: &str) {
        match self {
            Ymm => emit!(code, "vpand ymm15, {mask}, {x}", "vpaddq {chosen}, {chosen}, ymm15"),
            Zmm => emit!(code, "vpternlogq {chosen}, {mask}, {x}, {XOR_AND:#x}"),
        }
    }
}

/// VPTERNLOGQ's tables for a ⊕ b ⊕ c and a ⊕ (b ∧ c).
const XOR_XOR: u8 = 0x96;
const XOR_AND: u8 = 0x78;

fn place(start: Slot) -> String {
    format!("[{FRAME} + {}]/*{}*/", 8 * start.index(), start.word())
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.spelling("ymm", "zmm"))
    }
}
