//! Operations on four field elements at once. `proofs/slots/lanes.ml` has their contracts.
//!
//! An element has ten limbs of 26 and 25 bits in turn, and word 4·i + l holds limb i of lane l.
//! Limbs are *carried* if they exceed those widths by at most 2^20, and *loose* if they are at most
//! three times as large. Then 19 times a limb still fits in 32 bits, and a product's column in 64.

use crate::frame::Slot;
use std::fmt;

pub const LIMBS: usize = 10;

/// The bit at which a limb starts.
pub const fn limb_start(limb: usize) -> usize {
    (51 * limb).div_ceil(2)
}

pub const fn limb_width(limb: usize) -> usize {
    26 - limb % 2
}

/// Results come first. All of these run in constant time.
#[derive(Clone, Copy, Debug)]
pub enum LaneOperation {
    /// d ≡ a·b, carried, from loose operands. d may be a, but not b.
    Mul(Slot, Slot, Slot),
    /// d ≡ a², carried, from a loose operand that is not d.
    Square(Slot, Slot),
    /// d ≡ a + b, loose, from carried operands.
    Add(Slot, Slot, Slot),
    /// d ≡ a - b, loose, from carried operands.
    Sub(Slot, Slot, Slot),
    /// (d, e) ≡ (c + a·b, c - a·b), loose, from (d, e, a, b, c) with a and b loose and c carried.
    Butterfly(Slot, Slot, Slot, Slot, Slot),
    /// d ≡ a² + c·b, carried, from a loose a and a carried b.
    SquarePlus(Slot, Slot, Slot, u32),
    /// d ≡ a² - c·b, likewise.
    SquareMinus(Slot, Slot, Slot, u32),
    /// Each lane of d = that of a if its word of the flags, which come second, is not zero, and that of b otherwise.
    Select(Slot, Slot, Slot, Slot),
    /// d ≡ four ordinary field elements in a row, carried.
    Spread(Slot, Slot),
    /// The ordinary field element d = one carried lane of a, tight.
    FromLane(Slot, Slot, usize),
    /// The three coordinates of the table entry that a word from 0 to 16 picks, from (their slots,
    /// word, counter, lane). It reads all of row 4·(counter - 1) + lane.
    ScanEntry([Slot; 3], Slot, Slot, usize),

    // The rest mix lanes. `group/across.rs` has their formulas.
    /// (sums, squares) from (ladder, signed x1).
    LadderCross(Slot, Slot, Slot, Slot),
    /// (halves, bases) from (sums, squares).
    LadderSquare(Slot, Slot, Slot, Slot),
    /// The ladder from (halves, bases, the word that asks for a swap).
    LadderFinish(Slot, Slot, Slot, Slot),
    /// (Y + X, Y - X, T, Z) from the accumulator's (left, right).
    BeginAdd(Slot, Slot, Slot),
    /// (left, right) from that and an entry.
    FinishAdd(Slot, Slot, Slot, Slot),
    /// (Y, X, X + Y, Z) from (left, right).
    BeginDouble(Slot, Slot, Slot),
    /// (left, right) from that, whose limbs are at most twice their widths.
    FinishDouble(Slot, Slot, Slot),
}

/// The operation as the proofs write it.
impl fmt::Display for LaneOperation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use LaneOperation::*;
        match self {
            Mul(d, a, b) => write!(f, "LaneMul {d} {a} {b}"),
            Square(d, a) => write!(f, "LaneMul {d} {a} {a}"),
            Add(d, a, b) => write!(f, "LaneAdd {d} {a} {b}"),
            Sub(d, a, b) => write!(f, "LaneSub {d} {a} {b}"),
            Butterfly(d, e, a, b, c) => write!(f, "Butterfly {d} {e} {a} {b} {c}"),
            SquarePlus(d, a, b, c) => write!(f, "SquarePlus {d} {a} {b} (&{c})"),
            SquareMinus(d, a, b, c) => write!(f, "SquarePlus {d} {a} {b} (-- &{c})"),
            Select(d, flags, a, b) => write!(f, "LaneSelect {d} {flags} {a} {b}"),
            Spread(d, a) => write!(f, "Spread {d} {a}"),
            FromLane(d, a, lane) => write!(f, "FromLane {d} {a} {lane}"),
            ScanEntry([p, m, d], entry, counter, lane) => {
                write!(f, "ScanEntry table {p} {m} {d} {entry} {counter} {lane}")
            }
            LadderCross(d, e, a, b) => write!(f, "LadderCross {d} {e} {a} {b}"),
            LadderSquare(d, e, a, b) => write!(f, "LadderSquare {d} {e} {a} {b}"),
            LadderFinish(d, a, b, flag) => write!(f, "LadderFinish {d} {a} {b} {flag}"),
            BeginAdd(d, a, b) => write!(f, "BeginAdd {d} {a} {b}"),
            FinishAdd(d, e, a, b) => write!(f, "FinishAdd {d} {e} {a} {b}"),
            BeginDouble(d, a, b) => write!(f, "BeginDouble {d} {a} {b}"),
            FinishDouble(d, e, a) => write!(f, "FinishDouble {d} {e} {a}"),
        }
    }
}
