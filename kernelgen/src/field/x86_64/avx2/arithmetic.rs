//! Arithmetic in radix 2^25.5. ymm0 to ymm9 gather the limbs of a result.
//!
//! The product of limbs i and j belongs in limb i + j. It counts double if both are odd, since each
//! starts half a bit late, and 19 times as much where it wraps around past limb 9.

use super::{Code, limb_masks, load, splat, store, vector, ymm};
use crate::assembler::emit;
use crate::frame::{Slot, TIMES19};
use crate::lane_operation::{LIMBS, limb_width};

const PRODUCT: &str = "ymm10";
const ROW: &str = "ymm11";
const SPARE: [&str; 4] = ["ymm12", "ymm13", "ymm14", "ymm15"];

/// The sums of products for each limb.
#[derive(Default)]
struct Columns {
    started: [bool; LIMBS],
}

impl Columns {
    fn add(&mut self, code: &mut Code, limb: usize, factor: &str, other: &str) {
        let sum = ymm(limb % LIMBS);
        if std::mem::replace(&mut self.started[limb % LIMBS], true) {
            emit!(
                code,
                "vpmuludq {PRODUCT}, {factor}, {other}",
                "vpaddq {sum}, {sum}, {PRODUCT}"
            );
        } else {
            emit!(code, "vpmuludq {sum}, {factor}, {other}");
        }
    }
}

/// Puts 19 times the top limbs of b in TIMES19, except that limbs 8 and 9 stay in two registers.
fn scale_by_19(code: &mut Code, b: Slot, first: usize) -> [&'static str; 2] {
    let kept = [SPARE[0], SPARE[1]];
    splat(code, ROW, 19);
    for j in (first..LIMBS).rev() {
        let (limb, scaled) = (vector(b, j), if j < 8 { PRODUCT } else { kept[j - 8] });
        emit!(code, "vpmuludq {scaled}, {ROW}, {limb}");
        if j < 8 {
            store(code, TIMES19, j, scaled);
        }
    }
    kept
}

pub fn mul(code: &mut Code, d: Slot, a: Slot, b: Slot) {
    // The four limbs that are used most stay in registers, since loads are as scarce as multipliers.
    let (scaled, plain) = (scale_by_19(code, b, 1), [SPARE[2], SPARE[3]]);
    load(code, plain[0], b, 0);
    load(code, plain[1], b, 1);
    let mut columns = Columns::default();
    for i in 0..LIMBS {
        load(code, ROW, a, i);
        for j in (0..LIMBS).step_by(2).chain((1..LIMBS).step_by(2)) {
            if i % 2 == 1 && j == 1 {
                emit!(code, "vpaddq {ROW}, {ROW}, {ROW}");
            }
            let other = match (i + j >= LIMBS, j) {
                (false, 0 | 1) => plain[j].into(),
                (false, _) => vector(b, j),
                (true, 8 | 9) => scaled[j - 8].into(),
                (true, _) => vector(TIMES19, j),
            };
            columns.add(code, i + j, ROW, &other);
        }
    }
    carry_and_store(code, d);
}

pub fn square(code: &mut Code, d: Slot, a: Slot) {
    let scaled = scale_by_19(code, a, 5);
    let multiples = [ROW, SPARE[2], SPARE[3]];
    let mut columns = Columns::default();
    for i in 0..LIMBS {
        let doublings = |j: usize| usize::from(j > i) + i * j % 2;
        load(code, ROW, a, i);
        for n in 0..(i..LIMBS).map(doublings).max().unwrap_or(0) {
            let (single, double) = (multiples[n], multiples[n + 1]);
            emit!(code, "vpaddq {double}, {single}, {single}");
        }
        for j in i..LIMBS {
            let other = match (i + j >= LIMBS, j) {
                (false, _) if j == i => ROW.into(),
                (false, _) => vector(a, j),
                (true, 8 | 9) => scaled[j - 8].into(),
                (true, _) => vector(TIMES19, j),
            };
            columns.add(code, i + j, multiples[doublings(j)], &other);
        }
    }
    carry_and_store(code, d);
}

pub fn add_multiple(code: &mut Code, d: Slot, a: Slot, b: Slot, c: u32) {
    splat(code, ROW, c);
    for i in 0..LIMBS {
        let (sum, a, b) = (ymm(i), vector(a, i), vector(b, i));
        emit!(
            code,
            "vpmuludq {sum}, {ROW}, {b}",
            "vpaddq {sum}, {sum}, {a}"
        );
    }
    carry_and_store(code, d);
}

/// Two chains run side by side, from limbs 0 and 4, and each ends one limb into the other's start.
fn carry_and_store(code: &mut Code, d: Slot) {
    let masks = [SPARE[0], SPARE[1]];
    limb_masks(code, masks);
    for i in [0, 4, 1, 5, 2, 6, 3, 7, 4, 8, 9, 0] {
        let (limb, next, width, mask) = (ymm(i), ymm((i + 1) % LIMBS), limb_width(i), masks[i % 2]);
        emit!(
            code,
            "vpsrlq {PRODUCT}, {limb}, {width}",
            "vpand {limb}, {limb}, {mask}"
        );
        emit!(code, "vpaddq {next}, {next}, {PRODUCT}");
        if i == 9 {
            // This carry is too wide for VPMULUDQ, so 19 is 1 + 2 + 16.
            emit!(
                code,
                "vpsllq {ROW}, {PRODUCT}, 4",
                "vpaddq {PRODUCT}, {PRODUCT}, {PRODUCT}"
            );
            emit!(
                code,
                "vpaddq {next}, {next}, {PRODUCT}",
                "vpaddq {next}, {next}, {ROW}"
            );
        }
    }
    for i in [2, 3, 6, 7, 4, 5, 8, 9, 0, 1] {
        store(code, d, i, &ymm(i));
    }
}

pub fn add(code: &mut Code, d: Slot, a: Slot, b: Slot) {
    for i in 0..LIMBS {
        let other = vector(b, i);
        load(code, ROW, a, i);
        emit!(code, "vpaddq {ROW}, {ROW}, {other}");
        store(code, d, i, ROW);
    }
}

/// Adds 2p first, whose limbs are at least those of any carried number.
pub fn sub(code: &mut Code, d: Slot, a: Slot, b: Slot) {
    let [even, odd, lowest, _] = SPARE;
    for (register, limb) in [
        (even, (1 << 26) - 1),
        (odd, (1 << 25) - 1),
        (lowest, (1 << 26) - 19),
    ] {
        splat(code, register, 2 * limb);
    }
    for i in 0..LIMBS {
        let twice_p = if i == 0 { lowest } else { [even, odd][i % 2] };
        let (a, b) = (vector(a, i), vector(b, i));
        emit!(
            code,
            "vpaddq {ROW}, {twice_p}, {a}",
            "vpsubq {ROW}, {ROW}, {b}"
        );
        store(code, d, i, ROW);
    }
}
