//! The Arm64 back ends. They differ in their [`Multiplier`], and in how they hash.
//!
//! x0 holds the frame and x1 the table throughout. x18, x29 and v8 to v15 are left alone, and the stack
//! holds nothing but return addresses. No other register is live from one operation to the next.

mod block;
mod divsteps;
pub mod errata;
mod flow;
mod integers;
mod interleaving;
mod karatsuba;
mod lanes;
mod message;
mod modular;
mod movement;
mod neon;
mod scan;
mod schoolbook;
mod sha512;
mod words;

use crate::slots::hash_operation::HashOperation::*;
use crate::slots::operation::Operation;
use crate::targets::assembler::Line;
use block::{Block, Word};
use devkit::manifest::Feature;

pub use flow::{blob, lower};
pub use karatsuba::Karatsuba;
pub use schoolbook::Schoolbook;

#[derive(Clone, Copy)]
pub struct Generator {
    pub multiplier: &'static dyn Multiplier,
    pub features: &'static [Feature],
}

impl Generator {
    fn lower(self, block: &mut Block, operation: &Operation) {
        use Operation::*;
        let multiplier = self.multiplier;
        match *operation {
            Constant(d, ref c) => movement::constant(block, d, c),
            Copy(d, a) => movement::copy(block, d, a),
            Clear(d, words) => movement::clear(block, d, words),
            Select { to: d, flag, then: a, otherwise: b } => movement::select(block, d, flag, a, b),
            Scan { to: d, multiple, row, coordinate } => {
                scan::scan(block, d, multiple, row, coordinate)
            }
            FetchVartime(d, from) => movement::fetch_vartime(block, d, FRAME, from),
            FetchTableVartime(d, from) => movement::fetch_vartime(block, d, TABLE, from),
            SetWord(d, c) => words::set(block, d, c),
            AddWords(d, a, b) => words::add(block, d, a, b),
            Bits(d, a, field) => words::bits(block, d, a, field),
            SignedDigit { magnitude, negative, window: a, bias: c } => {
                words::signed_digit(block, magnitude, negative, a, c)
            }
            Mul(d, a, b) => modular::mul(block, multiplier, d, a, b),
            Square(d, a) => modular::square(block, multiplier, d, a),
            Add(d, a, b) => modular::add(block, d, a, b),
            Sub(d, a, b) => modular::sub(block, d, a, b),
            AddMultiple { to: d, a, b, times: c } => {
                modular::add_multiple(block, multiplier, d, a, b, c)
            }
            Fold(d, a) => modular::fold(block, d, a),
            MulAdd { to: d, a, b, plus: c } => integers::mul_add(block, d, a, b, c),
            SubBorrow { to: d, borrow, a, b } => integers::sub_borrow(block, d, borrow, a, b),
            TakeTop { top: d, from: a, bits } => integers::take_top(block, d, a, bits),
            Shift60(d, a) => integers::shift_60(block, d, a),
            Hash(Remains { flag, bytes }) => message::remains(block, flag, bytes),
            Hash(LoadWords { to, skip, words }) => message::load_words(block, to, skip, words),
            Hash(TakeByte { to, counter }) => message::take_byte(block, to, counter),
            Hash(Reverse(d, a)) => message::reverse(block, d, a),
            Hash(Compress) if self.features.contains(&Feature::Sha512) => {
                sha512::instructions::compress(block)
            }
            Hash(Compress) => sha512::general::compress(block),
            Divsteps(state) => divsteps::divsteps(block, state),
            Transform { x, y, matrix } => divsteps::transform(block, x, y, matrix),
            Combine { to: d, row, x, y, plus: c } => divsteps::combine(block, d, row, [x, y], c),
            Across(_) | Lanes(_) | Items(_) | HashLanes(_) => {
                panic!("no Arm64 back end has a radix")
            }
        }
    }
}

type Code = Vec<Line>;

const FRAME: &str = "x0";
const TABLE: &str = "x1";

/// The registers that operations use.
const WORKING: [u8; 22] = [
    2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 19, 20, 21, 22, 23, 24,
];

const WORKING_VECTORS: [u8; 24] = [
    0, 1, 2, 3, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31,
];

/// What depends on the microarchitecture.
pub trait Multiplier: Sync {
    /// Whether NEON should take some of the products: see [`interleaving`].
    fn is_slow(&self) -> bool {
        false
    }

    fn mul(&self, block: &mut Block, a: [Word; 4], b: [Word; 4]) -> [Word; 8];

    fn square(&self, block: &mut Block, a: [Word; 4]) -> [Word; 8];

    /// Four words ≡ a + b·c mod p, tight, for c < 2^24.
    fn add_multiple(&self, block: &mut Block, a: &[Word], b: &[Word], c: u32) -> [Word; 4];
}
