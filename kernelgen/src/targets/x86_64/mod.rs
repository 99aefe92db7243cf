//! The x86-64 back ends. They differ in their [`Multiplier`], and in the radix of their lanes, if any.
//!
//! rdi holds the frame and rsi the table throughout. rbp is left alone, and the stack holds nothing
//! but return addresses. No other register is live from one operation to the next, unless their
//! titles say `leaves` and `takes`.

mod adx;
mod avx2;
mod baseline;
mod divsteps;
mod flow;
mod ifma;
mod integers;
mod message;
mod modular;
mod movement;
mod sha512;
mod vector;
mod vectors;
mod words;

use crate::slots::frame::Slot;
use crate::slots::hash_operation::HashOperation::*;
use crate::slots::operation::Operation;
use crate::slots::radix::Radix;
use crate::targets::assembler::{Line, emit};
use devkit::manifest::Feature;

pub use adx::Adx;
pub use baseline::Baseline;
pub use flow::{blob, lower};

#[derive(Clone, Copy)]
pub struct Generator {
    pub multiplier: &'static dyn Multiplier,
    pub radix: Option<Radix>,
    pub features: &'static [Feature],
}

impl Generator {
    fn has_vectors(self) -> bool {
        self.radix.is_some()
    }

    fn lower(self, code: &mut Code, operation: &Operation, is_handed_over: bool) {
        use Operation::*;
        let multiplier = self.multiplier;
        let radix = || self.radix.expect("only vector back ends have lanes");
        match *operation {
            Constant(d, ref c) => movement::constant(code, d, c),
            Copy(d, a) => movement::copy(code, d, a),
            Across(_) | Lanes(_) | Items(_) | HashLanes(_) => {
                code.extend(vectors::lower(radix(), operation, is_handed_over))
            }
            Clear(d, words) if self.has_vectors() && words > 16 => vector::clear(code, d, words),
            Clear(d, words) => movement::clear(code, d, words),
            Select { to: d, flag, then: a, otherwise: b } => movement::select(code, d, flag, a, b),
            Scan { to: d, multiple, row, coordinate } => {
                movement::scan(code, d, multiple, row, coordinate)
            }
            FetchVartime(d, from) => movement::fetch_vartime(code, d, FRAME, from),
            FetchTableVartime(d, from) => movement::fetch_vartime(code, d, TABLE, from),
            SetWord(d, c) => words::set(code, d, c),
            AddWords(d, a, b) => words::add(code, d, a, b),
            Bits(d, a, field) => words::bits(code, d, a, field),
            SignedDigit { magnitude, negative, window: a, bias: c } => {
                words::signed_digit(code, magnitude, negative, a, c)
            }
            Mul(d, a, b) => modular::mul(code, multiplier, d, a, b),
            Square(d, a) => modular::square(code, multiplier, d, a),
            Add(d, a, b) => modular::add(code, d, a, b),
            Sub(d, a, b) => modular::sub(code, d, a, b),
            AddMultiple { to: d, a, b, times: c } => {
                modular::add_multiple(code, multiplier, d, a, b, c)
            }
            Fold(d, a) => modular::fold(code, d, a),
            MulAdd { to: d, a, b, plus: c } => integers::mul_add(code, multiplier, d, a, b, c),
            SubBorrow { to: d, borrow, a, b } => integers::sub_borrow(code, d, borrow, a, b),
            TakeTop { top: d, from: a, bits } => integers::take_top(code, d, a, bits),
            Shift60(d, a) => integers::shift_60(code, d, a),
            Hash(Remains { flag, bytes }) => message::remains(code, flag, bytes),
            Hash(LoadWords { to, skip, words }) => message::load_words(code, to, skip, words),
            Hash(TakeByte { to, counter }) => message::take_byte(code, to, counter),
            Hash(Reverse(d, a)) => message::reverse(code, d, a),
            Hash(Compress) => sha512::compress(code, self.features),
            Divsteps(state) => divsteps::divsteps(code, state),
            Transform { x, y, matrix } => divsteps::transform(code, x, y, matrix),
            Combine { to: d, row, x, y, plus: c } => {
                divsteps::combine(code, multiplier, d, row, [x, y], c)
            }
        }
    }
}

type Code = Vec<Line>;
type Register = &'static str;

const FRAME: Register = "rdi";
const TABLE: Register = "rsi";

/// The words of a product. Multipliers may also use rax, rbx, rcx and rdx.
const T: [Register; 8] = ["r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15"];

/// What depends on the microarchitecture: rows of a schoolbook product. `sum` is five registers,
/// and `x` four registers or memory words.
pub trait Multiplier: Sync {
    /// sum = x·m.
    fn first_row(&self, code: &mut Code, sum: &[Register], x: &[String], m: &str);

    /// sum = sum[..4] + x·m. The fifth register may be the first of `x`.
    fn add_row(&self, code: &mut Code, sum: &[Register], x: &[String], m: &str);

    /// T = a².
    fn square(&self, code: &mut Code, a: &[String]);
}

fn word(slot: Slot) -> String {
    format!("qword ptr [{FRAME} + {}]/*{}*/", 8 * slot.index(), slot.word())
}

fn limbs(slot: Slot) -> Vec<String> {
    (0..4).map(|i| word(slot.at(i))).collect()
}

fn load(code: &mut Code, registers: &[Register], from: Slot) {
    for (i, register) in registers.iter().enumerate() {
        let source = word(from.at(i));
        emit!(code, "mov {register}, {source}");
    }
}

fn store(code: &mut Code, to: Slot, registers: &[Register]) {
    for (i, register) in registers.iter().enumerate() {
        let target = word(to.at(i));
        emit!(code, "mov {target}, {register}");
    }
}

/// The two instructions of a carry chain.
type Chain = [&'static str; 2];
const ADD: Chain = ["add", "adc"];
const SUB: Chain = ["sub", "sbb"];

/// Adds or subtracts a number, carrying through all of `registers` and into CF.
fn chain(code: &mut Code, [first, next]: Chain, registers: &[Register], other: &[impl AsRef<str>]) {
    for (i, register) in registers.iter().enumerate() {
        let instruction = if i == 0 { first } else { next };
        let operand = other.get(i).map_or("0", AsRef::as_ref);
        emit!(code, "{instruction} {register}, {operand}");
    }
}
