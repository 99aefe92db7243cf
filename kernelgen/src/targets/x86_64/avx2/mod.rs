//! Arithmetic in radix 2^25.5, on VPMULUDQ.

mod across;
mod arithmetic;
mod columns;
mod dataflow;
mod reorder;
mod shorten;

pub use shorten::shorten;

use super::Code;
use super::vector::{constant, load, load_constant, store, vector, ymm};
use crate::slots::across_operation::AcrossOperation;
use crate::slots::lane_operation::LaneOperation;
use crate::slots::radix::Radix;

const RADIX: Radix = Radix::Radix25;
const LIMBS: usize = RADIX.limbs();

pub fn lanes(operation: LaneOperation) -> Code {
    let mut code = Code::new();
    lanes_in_order(&mut code, operation);
    reorder::reorder(code)
}

pub fn across(operation: AcrossOperation) -> Code {
    let mut code = Code::new();
    across_in_order(&mut code, operation);
    reorder::reorder(code)
}

fn lanes_in_order(code: &mut Code, operation: LaneOperation) {
    use LaneOperation::*;
    match operation {
        Mul(d, a, b) => arithmetic::mul(code, d, a, b),
        Square(d, a) => arithmetic::square(code, d, a),
        Add(d, a, b) => arithmetic::add(code, d, a, b),
        Sub(d, a, b) => arithmetic::sub(code, d, a, b),
        Butterfly { sum: d, difference: e, a, b, c } => arithmetic::butterfly(code, d, e, a, b, c),
        SquarePlus { to: d, a, b, times: c } => arithmetic::square_plus(code, d, a, b, c),
        TwiceSquareMinus { to: d, a, b } => arithmetic::twice_square_minus(code, d, a, b),
        _ => unreachable!("movement is the same in each radix"),
    }
}

fn across_in_order(code: &mut Code, operation: AcrossOperation) {
    use AcrossOperation::*;
    match operation {
        Product(d, a, b) => arithmetic::mul(code, d, a, b),
        LadderCross { sums: d, squares: e, ladder: a, signed_x1: b } => {
            across::ladder_cross(code, d, e, a, b)
        }
        LadderSquare { halves: d, bases: e, sums: a, squares: b } => {
            across::ladder_square(code, d, e, a, b)
        }
        LadderFinish { ladder: d, halves: a, bases: b, swap: flag } => {
            across::ladder_finish(code, d, a, b, flag)
        }
        BeginAdd { begun: d, left: a, right: b } => across::begin_add(code, d, a, b),
        FinishAdd { left: d, right: e, begun: a, addend: b } => {
            across::finish_add(code, d, e, a, b)
        }
        BeginDouble { begun: d, left: a, right: b } => across::begin_double(code, d, a, b),
        FinishDouble { left: d, right: e, begun: a } => across::finish_double(code, d, e, a),
        Spread(..) | FromLane { .. } => unreachable!("movement is the same in each radix"),
    }
}
