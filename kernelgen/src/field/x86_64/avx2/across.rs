//! The operations that mix lanes. Each is a product and a linear map, applied limb by limb.

use super::super::word;
use super::columns::{SPARE, TEMPORARY, carry_through, plain_product, product, square, unchanged};
use super::{Code, constant, store, vector};
use crate::assembler::emit;
use crate::frame::Slot;
use crate::lane_constants::*;

pub fn ladder_cross(code: &mut Code, sums: Slot, squares: Slot, ladder: Slot, signed_x1: Slot) {
    let a_b_a_b = |code: &mut Code, register: &str, k| {
        let upper_half = vector(ladder.at(2), k);
        emit!(code, "vbroadcasti128 {register}, {upper_half}");
    };
    carry_through(
        code,
        product(a_b_a_b, ladder),
        sums,
        &unchanged,
        &|code, limb, k| {
            let signed_x1 = vector(signed_x1, k);
            emit!(code, "vpblendd {TEMPORARY}, {limb}, {signed_x1}, 0x0f");
            store(code, squares, k, TEMPORARY);
            butterfly(code, limb, k, Pairs::Both, [1, 0, 1, 0], ABOVE_LIMB);
            store(code, sums, k, limb);
        },
    );
}

pub fn ladder_square(code: &mut Code, halves: Slot, bases: Slot, sums: Slot, squares: Slot) {
    carry_through(code, square(sums), halves, &unchanged, &|code, limb, k| {
        let (low, low_limb, addend) = (xmm(TEMPORARY), xmm(limb), vector(squares, k));
        emit!(
            code,
            "vpshufd {low}, {low_limb}, 0xee",
            "vpaddq {TEMPORARY}, {TEMPORARY}, {addend}"
        );
        store(code, bases, k, TEMPORARY);
        store(code, halves, k, limb);
    });
}

pub fn ladder_finish(code: &mut Code, ladder: Slot, halves: Slot, bases: Slot, swap: Slot) {
    let (order, swap) = (SPARE[0], word(swap));
    let [zero, unreverse, reversed, factors] =
        [[0; 4], UNREVERSE, REVERSED, LADDER_FACTORS].map(constant);
    emit!(
        code,
        "vpbroadcastq {order}, {swap}",
        "vpcmpeqq {order}, {order}, {zero}"
    );
    emit!(
        code,
        "vpand {order}, {order}, {unreverse}",
        "vpaddq {order}, {order}, {reversed}"
    );

    let combine = |code: &mut Code, column: &str, k| {
        let halves = vector(halves, k);
        butterfly(code, column, k, Pairs::Low, [1, 1, 0, 1], ABOVE_COLUMN);
        emit!(
            code,
            "vmovddup {TEMPORARY}, {halves}",
            "vpmuludq {TEMPORARY}, {TEMPORARY}, {factors}"
        );
        emit!(code, "vpaddq {column}, {column}, {TEMPORARY}");
    };
    carry_through(code, square(bases), ladder, &combine, &|code, limb, k| {
        emit!(code, "vpermd {limb}, {order}, {limb}");
        store(code, ladder, k, limb);
    });
}

pub fn begin_add(code: &mut Code, d: Slot, left: Slot, right: Slot) {
    carry_through(
        code,
        plain_product(left, right),
        d,
        &unchanged,
        &|code, limb, k| {
            butterfly(code, limb, k, Pairs::Low, [0, 1, 0, 0], ABOVE_LIMB);
            store(code, d, k, limb);
        },
    );
}

pub fn finish_add(code: &mut Code, left: Slot, right: Slot, begun: Slot, entry: Slot) {
    carry_through(
        code,
        plain_product(entry, begun),
        left,
        &unchanged,
        &|code, limb, k| {
            let [h, e, f, g] = [0, 1, 2, 3];
            butterfly(code, limb, k, Pairs::Both, [0, 1, 1, 0], ABOVE_LIMB);
            store_point(code, [left, right], limb, k, [e, f, g, h]);
        },
    );
}

pub fn begin_double(code: &mut Code, d: Slot, left: Slot, right: Slot) {
    carry_through(
        code,
        plain_product(left, right),
        d,
        &unchanged,
        &|code, limb, k| {
            let ([y, x, _, z], third) = ([0, 1, 2, 3], constant(all_ones([0, 0, 1, 0])));
            permute(code, TEMPORARY, limb, [x; 4]);
            permute(code, limb, limb, [y, x, y, z]);
            emit!(
                code,
                "vpand {TEMPORARY}, {TEMPORARY}, {third}",
                "vpaddq {limb}, {limb}, {TEMPORARY}"
            );
            store(code, d, k, limb);
        },
    );
}

/// E and F would be too loose for a product, so this combines the squares before it carries.
pub fn finish_double(code: &mut Code, left: Slot, right: Slot, begun: Slot) {
    let [g, h, e, f] = [0, 1, 2, 3];
    let combine = |code: &mut Code, column: &str, k| {
        let [upper, last] = [[0, 0, 1, 1], [0, 0, 0, 1]].map(|lanes| constant(all_ones(lanes)));
        let zz = SPARE[0];
        emit!(code, "vpand {zz}, {column}, {last}");
        // (G, H, -(X + Y)², Z²)
        butterfly(code, column, k, Pairs::Low, [1, 0, 1, 0], ABOVE_COLUMN);
        emit!(
            code,
            "vpand {TEMPORARY}, {column}, {upper}",
            "vpaddq {TEMPORARY}, {TEMPORARY}, {zz}"
        );
        permute(code, column, column, [g, h, h, g]);
        emit!(code, "vpaddq {column}, {column}, {TEMPORARY}");
    };
    carry_through(code, square(begun), left, &combine, &|code, limb, k| {
        store_point(code, [left, right], limb, k, [e, f, g, h]);
    });
}

#[derive(Clone, Copy)]
enum Pairs {
    Low,
    Both,
}

/// Negates the chosen lanes, from 2^shift·p, and adds to each lane of the pairs what the other held.
fn butterfly(code: &mut Code, x: &str, limb: usize, pairs: Pairs, negated: Lanes, shift: u32) {
    // An instruction on half a vector clears the other half.
    let (others, source) = match pairs {
        Pairs::Low => (xmm(TEMPORARY), xmm(x)),
        Pairs::Both => (TEMPORARY.into(), x.into()),
    };
    let [ones, bias] = [all_ones(negated), negation_bias(negated, limb, shift)].map(constant);
    emit!(
        code,
        "vpshufd {others}, {source}, 0x4e",
        "vpxor {x}, {x}, {ones}"
    );
    emit!(
        code,
        "vpaddq {x}, {x}, {bias}",
        "vpaddq {x}, {x}, {TEMPORARY}"
    );
}

/// Stores one limb of a point, given the lanes that hold E, F, G and H.
fn store_point(
    code: &mut Code,
    [left, right]: [Slot; 2],
    x: &str,
    limb: usize,
    [e, f, g, h]: [u8; 4],
) {
    for (half, lanes) in [(left, [g, e, e, g]), (right, [h, f, h, f])] {
        permute(code, TEMPORARY, x, lanes);
        store(code, half, limb, TEMPORARY);
    }
}

fn permute(code: &mut Code, d: &str, a: &str, lanes: [u8; 4]) {
    let selector = lanes.iter().rev().fold(0, |high, lane| 4 * high + lane);
    emit!(code, "vpermq {d}, {a}, {selector:#04x}");
}

fn xmm(register: &str) -> String {
    register.replace('y', "x")
}
