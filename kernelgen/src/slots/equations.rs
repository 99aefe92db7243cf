//! What each operation does, for a reader of the listings. ≡ is mod p, and `A[3]` starts at word 3 of A.

use super::frame::{Slot, equation};
use super::operation::{BitField, DIVSTEPS, Indexed, Operation};

impl Operation {
    pub fn equation(&self) -> String {
        use Operation::*;
        match *self {
            Constant(d, ref c) => equation!(d => "{d} = {c:#x}"),
            Copy(d, a) => equation!(d, a => "{d} = {a}"),
            Clear(d, words) => equation!(d => "{words} words from {d} = 0"),
            Select { to, flag, then, otherwise } => {
                equation!(to, flag, then, otherwise => "{to} = {then} if {flag}, else {otherwise}")
            }
            SetWord(d, c) => equation!(d => "word {d} = {c}"),
            AddWords(d, a, b) => equation!(d, a, b => "word {d} = {a} + {b}"),
            Bits(d, a, field) => format!("word {} = {}", d.place(), field.of(a.place())),
            SignedDigit { magnitude, negative, window, bias } => {
                equation!(magnitude, negative, window => "{magnitude} = |{window} - {bias}|, {negative} = ({window} < {bias})")
            }
            Mul(d, a, b) => equation!(d, a, b => "{d} ≡ {a}·{b}"),
            Square(d, a) => equation!(d, a => "{d} ≡ {a}²"),
            Add(d, a, b) => equation!(d, a, b => "{d} ≡ {a} + {b}"),
            Sub(d, a, b) => equation!(d, a, b => "{d} ≡ {a} - {b}"),
            AddMultiple { to, a, b, times } => equation!(to, a, b => "{to} ≡ {a} + {times}·{b}"),
            Fold(d, a) => equation!(d, a => "{d} ≡ the five words of {a}"),
            MulAdd { to, a, b, plus } => equation!(to, a, b, plus => "{to} = {a}·{b} + {plus}"),
            SubBorrow { to, borrow, a, b } => {
                equation!(to, borrow, a, b => "{to} = {a} - {b} mod 2^256, {borrow} = ({a} < {b})")
            }
            TakeTop { top, from, bits } => {
                equation!(top, from => "({top}, {from}) = {from} << {bits}")
            }
            Shift60(d, a) => equation!(d, a => "{d} = {a} >> 60"),
            Divsteps(state) => {
                equation!(state => "{DIVSTEPS} divsteps on (2δ, f, g), from {state} on")
            }
            Transform { x, y, matrix } => {
                equation!(x, y, matrix => "({x}, {y}) = {matrix}·({x}, {y})")
            }
            Combine { to, row, x, y, plus } => {
                equation!(to, row, x, y, plus => "{to} = {row}·({x}, {y}) + {plus}")
            }
            Scan { to, multiple, row, coordinate } => {
                equation!(to, multiple, row => "{to} = coordinate {coordinate} of multiple {multiple} in row {row}")
            }
            FetchVartime(d, Indexed { origin, stride, index, .. }) => {
                equation!(d, index => "{d} = frame[{origin} + {stride}·{index}]")
            }
            FetchTableVartime(d, Indexed { origin, stride, index, .. }) => {
                equation!(d, index => "{d} = table[{origin} + {stride}·{index}]")
            }
            Hash(operation) => operation.equation(),
            Across(operation) => operation.equation(),
            Lanes(operation) => operation.equation(),
            Items(operation) => operation.equation(),
            HashLanes(operation) => operation.equation(),
        }
    }

    /// Where each of its results starts.
    pub fn results(&self) -> Vec<Slot> {
        use Operation::*;
        match *self {
            Constant(d, _) | Copy(d, _) | Clear(d, _) | SetWord(d, _) | AddWords(d, ..) => vec![d],
            Bits(d, ..) | Mul(d, ..) | Square(d, _) | Add(d, ..) | Sub(d, ..) => vec![d],
            Fold(d, _) | Shift60(d, _) | FetchVartime(d, _) | FetchTableVartime(d, _) => vec![d],
            Select { to, .. } | AddMultiple { to, .. } | MulAdd { to, .. } => vec![to],
            Combine { to, .. } | Scan { to, .. } | Divsteps(to) => vec![to],
            SignedDigit { magnitude, negative, .. } => vec![magnitude, negative],
            SubBorrow { to, borrow, .. } => vec![to, borrow],
            TakeTop { top, from, .. } => vec![top, from],
            Transform { x, y, .. } => vec![x, y],
            Hash(operation) => operation.results(),
            Across(operation) => operation.results(),
            Lanes(operation) => operation.results(),
            Items(operation) => operation.results(),
            HashLanes(operation) => operation.results(),
        }
    }
}

impl BitField {
    /// The map applied to x, without the steps that change nothing.
    fn of(self, mut x: String) -> String {
        let (scale, add) = (self.scale as i64, self.add as i64);
        let (sign, magnitude) = (if add < 0 { '-' } else { '+' }, add.unsigned_abs());
        let steps = [
            (self.offset != 0, format!("+ {:#x}", self.offset)),
            (self.shift != 0, format!(">> {}", self.shift)),
            (self.shift + self.width < 64, format!("mod 2^{}", self.width)),
            (scale != 1, format!("· {scale}")),
            (add != 0, format!("{sign} {magnitude:#x}")),
        ];
        for (index, (_, step)) in steps.iter().filter(|(applies, _)| *applies).enumerate() {
            x = if index == 0 {
                format!("{x} {step}")
            } else {
                format!("({x}) {step}")
            };
        }
        x
    }
}
