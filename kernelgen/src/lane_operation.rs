//! Operations on four field elements at once. `proofs/slots/lanes.ml` has their contracts.
//!
//! An element has ten limbs of 26 and 25 bits in turn, and word 4·i + l holds limb i of lane l.
//! Limbs are *carried* if they exceed those widths by at most 2^20, and *loose* if they are at most
//! three times as large. Then 19 times a limb still fits in 32 bits, and a product's column in 64.

use crate::frame::{Slot, TIMES19};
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
    /// d ≡ a·b, carried, from loose operands. It overwrites `TIMES19`.
    Mul(Slot, Slot, Slot),
    /// d ≡ a², carried, from a loose operand. It overwrites `TIMES19`.
    Square(Slot, Slot),
    /// d ≡ a + b, loose, from carried operands.
    Add(Slot, Slot, Slot),
    /// d ≡ a - b, loose, from carried operands.
    Sub(Slot, Slot, Slot),
    /// d ≡ a + b·c, carried, from loose operands.
    AddMultiple(Slot, Slot, Slot, u32),
    /// Each lane of d = that of a if its word of the flags, which come second, is not zero, and that of b otherwise.
    Select(Slot, Slot, Slot, Slot),
    /// d ≡ four ordinary field elements in a row, carried.
    Spread(Slot, Slot),
    /// The ordinary field element d = one carried lane of a, tight.
    FromLane(Slot, Slot, usize),
    /// The twelve words of the table entry that a word from 0 to 16 picks, from (d, word, counter, lane).
    /// It reads all of row 4·(counter - 1) + lane.
    ScanEntry(Slot, Slot, Slot, usize),
}

/// The operation as the proofs write it.
impl fmt::Display for LaneOperation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use LaneOperation::*;
        match self {
            Mul(d, a, b) => write!(f, "LaneMul {d} {TIMES19} {a} {b}"),
            Square(d, a) => write!(f, "LaneMul {d} {TIMES19} {a} {a}"),
            Add(d, a, b) => write!(f, "LaneAdd {d} {a} {b}"),
            Sub(d, a, b) => write!(f, "LaneSub {d} {a} {b}"),
            AddMultiple(d, a, b, c) => write!(f, "LaneAddMultiple {d} {a} {b} {c}"),
            Select(d, flags, a, b) => write!(f, "LaneSelect {d} {flags} {a} {b}"),
            Spread(d, a) => write!(f, "Spread {d} {a}"),
            FromLane(d, a, lane) => write!(f, "FromLane {d} {a} {lane}"),
            ScanEntry(d, entry, counter, lane) => {
                write!(f, "ScanEntry table {d} {entry} {counter} {lane}")
            }
        }
    }
}
