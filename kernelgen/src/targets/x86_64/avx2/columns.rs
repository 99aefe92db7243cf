//! Products in radix 2^25.5, a column at a time, so that carries and whatever follows them overlap
//! the next column's multiplications. `reorder.rs` then mixes the two.
//!
//! The product of limbs i and j belongs in column i + j. It counts double if both are odd, since each
//! starts half a bit late, and 19 times as much where it wraps around past limb 9.
//!
//! ```text
//! column 0 = a0·b0 + 38·a1·b9 + 19·a2·b8 + 38·a3·b7 + … + 38·a9·b1
//! column 1 = a0·b1 +    a1·b0 + 19·a2·b9 + 19·a3·b8 + … + 19·a9·b2
//! column 2 = a0·b2 +  2·a1·b1 +    a2·b0 + 38·a3·b9 + … + 38·a9·b3
//! ```
//!
//! The first ten registers hold one operand's limbs or multiples of them.

use super::{Code, LIMBS, RADIX, constant, load, store, vector, ymm};
use crate::slots::frame::Slot;
use crate::table::lane_constants::limb_mask;
use crate::targets::assembler::emit;
use crate::targets::x86_64::vector::TEMPORARY;

const SUMS: [&str; 2] = ["ymm10", "ymm15"];
const CARRY: &str = "ymm11";
const TWO_PRODUCTS: &str = "ymm12";

/// One product: the code that makes its factors, and where they then are.
struct Term(Code, String, String);

impl Term {
    fn multiply_into(self, code: &mut Code, to: &str) {
        let Self(setup, factor, other) = self;
        code.extend(setup);
        emit!(code, "vpmuludq {to}, {factor}, {other}");
    }
}

/// The code that adds up one column.
pub struct Column {
    sum: &'static str,
    code: Code,
}

impl Column {
    fn new(limb: usize) -> Self {
        Self { sum: SUMS[limb % 2], code: Code::new() }
    }

    /// Products join the sum two at a time, which halves the chain of additions.
    fn add(&mut self, terms: Vec<Term>) {
        let (sum, code, mut terms) = (self.sum, &mut self.code, terms.into_iter());
        while let Some(term) = terms.next() {
            if code.is_empty() {
                term.multiply_into(code, sum);
                continue;
            }
            term.multiply_into(code, TWO_PRODUCTS);
            if let Some(second) = terms.next() {
                second.multiply_into(code, TEMPORARY);
                emit!(code, "vpaddq {TWO_PRODUCTS}, {TWO_PRODUCTS}, {TEMPORARY}");
            }
            emit!(code, "vpaddq {sum}, {sum}, {TWO_PRODUCTS}");
        }
    }

    fn double(&mut self) {
        let sum = self.sum;
        if !self.code.is_empty() {
            emit!(self.code, "vpaddq {sum}, {sum}, {sum}");
        }
    }
}

/// The pairs of limbs in a column. Those that the last operation finished last come last.
fn pairs(column: usize) -> Vec<(usize, usize)> {
    let mut pairs: Vec<_> = (0..LIMBS)
        .map(|i| (i, (column + LIMBS - i) % LIMBS))
        .collect();
    let lateness = |limb: usize| (limb + LIMBS - 2) % LIMBS;
    pairs.sort_by_key(|&(i, j)| lateness(i).max(lateness(j)));
    pairs
}

/// a·b, where `load_a` puts a limb of a in a register. That holds 19 times the limb until its own
/// column, and nothing reads the limb after that.
pub fn product(load_a: impl Fn(&mut Code, &str, usize), b: Slot) -> Vec<Column> {
    let nineteen = constant([19; 4]);
    let column = |k: usize| {
        let mut column = Column::new(k);
        for both_odd in [1, 0] {
            let mut terms = Vec::new();
            for (i, j) in pairs(k).into_iter().filter(|(i, j)| i * j % 2 == both_odd) {
                let (mut code, limb) = (Code::new(), ymm(i));
                if k == 0 || k == i {
                    load_a(&mut code, &limb, i);
                }
                if k == 0 && i > 0 {
                    emit!(code, "vpmuludq {limb}, {limb}, {nineteen}");
                }
                terms.push(Term(code, limb, vector(b, j)));
            }
            column.add(terms);
            if both_odd == 1 {
                column.double();
            }
        }
        column
    };
    (0..LIMBS).map(column).collect()
}

/// The multiple of limb i that a square keeps in its register.
fn held_multiple(i: usize) -> u64 {
    [2, 2, 2, 2, 2, 38, 19, 38, 19, 38][i]
}

/// Which factors of a square's product a_i·a_j come from the registers. The others come from memory,
/// as they are.
#[derive(Clone, Copy)]
enum Held {
    Both,
    First,
    Second,
    Neither,
}

/// How to make weight·a_i·a_j in one multiplication, if the registers allow it.
fn one_product(weight: u64, i: usize, j: usize) -> Option<Held> {
    let (first, second) = (held_multiple(i), held_multiple(j));
    let choices = [
        (Held::Both, first * second),
        (Held::First, first),
        (Held::Second, second),
        (Held::Neither, 1),
    ];
    choices
        .into_iter()
        .find(|&(_, gives)| gives == weight)
        .map(|(held, _)| held)
}

/// a². Each product with i < j stands for two, so the weights are 1, 2, 4, 19, 38 and 76. Nearly all come
/// free from the multiples in the registers, as in column 0:
///
/// ```text
/// product   weight   made as
/// a0·a0        1     a0 · a0
/// a1·a9       76     (2·a1) · (38·a9)
/// a2·a8       38     (2·a2) · (19·a8)
/// a5·a5       38     (38·a5) · a5
/// ```
///
/// Where they give only half the weight, those products go first, and their sum is doubled.
pub fn square(a: Slot) -> Vec<Column> {
    let mut is_held = [false; LIMBS];
    // Gives the register of limb i, which it fills on first use.
    let mut hold = |code: &mut Code, i: usize| {
        let limb = ymm(i);
        if !std::mem::replace(&mut is_held[i], true) {
            load(code, &limb, a, i);
            if held_multiple(i) == 2 {
                emit!(code, "vpaddq {limb}, {limb}, {limb}");
            } else {
                let factor = constant([held_multiple(i); 4]);
                emit!(code, "vpmuludq {limb}, {limb}, {factor}");
            }
        }
        limb
    };
    let column = |k: usize| {
        let mut column = Column::new(k);
        for is_halved in [true, false] {
            let mut terms = Vec::new();
            for (i, j) in pairs(k).into_iter().filter(|(i, j)| i <= j) {
                let doublings = usize::from(i < j) + i * j % 2;
                let weight = if i + j < LIMBS { 1 } else { 19 } << doublings;
                let held = match (one_product(weight, i, j), is_halved) {
                    (Some(held), false) => held,
                    (None, true) => one_product(weight / 2, i, j).expect("half the weight is free"),
                    _ => continue,
                };
                let mut code = Code::new();
                let (factor, other) = match held {
                    Held::Both => (hold(&mut code, i), hold(&mut code, j)),
                    Held::First => (hold(&mut code, i), vector(a, j)),
                    Held::Second => (hold(&mut code, j), vector(a, i)),
                    // Only a_i·a_i has the weight 1.
                    Held::Neither => {
                        load(&mut code, TEMPORARY, a, i);
                        (TEMPORARY.into(), TEMPORARY.into())
                    }
                };
                terms.push(Term(code, factor, other));
            }
            column.add(terms);
            if is_halved {
                column.double();
            }
        }
        column
    };
    (0..LIMBS).map(column).collect()
}

/// Code for one limb, which is in a register that it may change.
pub type LimbCode<'a> = &'a dyn Fn(&mut Code, &str, usize);

/// Adds up the columns, lets `adjust` change each, carries, and hands each limb to `finish`.
///
/// Limbs 0 and 1 wait in `result` for the carry out of limb 9, and so they finish last.
pub fn carry_through(
    code: &mut Code,
    columns: Vec<Column>,
    result: Slot,
    adjust: LimbCode,
    finish: LimbCode,
) {
    let mut pending = Code::new();
    for (k, Column { sum, code: products }) in columns.into_iter().enumerate() {
        code.extend(products);
        code.append(&mut pending);

        adjust(&mut pending, sum, k);
        if k > 0 {
            emit!(pending, "vpaddq {sum}, {sum}, {CARRY}");
        }
        split(&mut pending, sum, k);
        match k {
            0 | 1 => store(&mut pending, result, k, sum),
            _ => finish(&mut pending, sum, k),
        }
    }
    code.append(&mut pending);

    // This carry is too wide for VPMULUDQ, so 19 is 16 + 2 + 1.
    let ([limb0, limb1], [low, next]) = (SUMS, [0, 1].map(|k| vector(result, k)));
    emit!(code, "vpsllq {TEMPORARY}, {CARRY}, 4", "vpaddq {limb0}, {CARRY}, {low}");
    emit!(code, "vpaddq {CARRY}, {CARRY}, {CARRY}", "vpaddq {limb0}, {limb0}, {TEMPORARY}");
    emit!(code, "vpaddq {limb0}, {limb0}, {CARRY}");
    split(code, limb0, 0);
    emit!(code, "vpaddq {limb1}, {CARRY}, {next}");
    finish(code, limb0, 0);
    finish(code, limb1, 1);
}

fn split(code: &mut Code, sum: &str, limb: usize) {
    let (width, mask) = (RADIX.width(limb), constant(limb_mask(RADIX, limb)));
    emit!(code, "vpsrlq {CARRY}, {sum}, {width}", "vpand {sum}, {sum}, {mask}");
}

/// For [`carry_through`], where the columns need no change.
pub fn unchanged(_: &mut Code, _: &str, _: usize) {}

/// a·b, from two slots.
pub fn plain_product(a: Slot, b: Slot) -> Vec<Column> {
    product(|code, register, i| load(code, register, a, i), b)
}
