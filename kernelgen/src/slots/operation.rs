//! The operations that a back end must supply. `proofs/slots/operations.ml` has their contracts.
//!
//! Numbers are little-endian and four words long unless stated. A field element is any such number.
//! It is *tight* if it is below 2p, which spares an addition its second reduction.

use crate::slots::across_operation::AcrossOperation;
use crate::slots::frame::Slot;
use crate::slots::hash_operation::HashOperation;
use crate::slots::item_operation::ItemOperation;
use crate::slots::lane_hash_operation::LaneHashOperation;
use crate::slots::lane_operation::LaneOperation;
use num_bigint::BigUint;
use std::fmt;

/// The map x → (((x + `offset`) >> `shift`) mod 2^`width`)·`scale` + `add`, all mod 2^64.
#[derive(Clone, Copy, Debug)]
pub struct BitField {
    pub offset: u64,
    pub shift: u32,
    pub width: u32,
    pub scale: u64,
    pub add: u64,
}

impl BitField {
    pub const WHOLE: Self = Self::new(0, 64);

    pub const fn new(shift: u32, width: u32) -> Self {
        Self { offset: 0, shift, width, scale: 1, add: 0 }
    }

    pub const fn after_adding(self, offset: u64) -> Self {
        Self { offset, ..self }
    }

    pub const fn times(self, scale: i64) -> Self {
        Self { scale: scale as u64, ..self }
    }

    pub const fn plus(self, add: i64) -> Self {
        Self { add: add as u64, ..self }
    }
}

/// Four words at `origin + stride·index`, where `index` is a word of the frame, at most `last`.
#[derive(Clone, Copy, Debug)]
pub struct Indexed {
    pub origin: usize,
    pub stride: usize,
    pub index: Slot,
    pub last: usize,
}

/// How many divsteps fit in one word beside their matrix.
pub const DIVSTEPS: u32 = 20;

/// How the proofs write the three words of `state` after so many divsteps.
pub fn after_divsteps(state: Slot, steps: u32) -> String {
    let [d, f, g] = [0, 1, 2].map(|word| state.at(word));
    format!("word_divsteps {steps} (value m {d} 1,value m {f} 1,value m {g} 1)")
}

/// Where the operands have no names, the result d comes first, and then a and b or a constant c.
///
/// Every operation but the two `Fetch`es runs in constant time.
#[derive(Clone, Debug)]
pub enum Operation {
    /// d = c.
    Constant(Slot, BigUint),
    /// d = a.
    Copy(Slot, Slot),
    /// Zeroes so many words.
    Clear(Slot, usize),
    /// `to` = `then` if the word `flag` is not zero, and `otherwise` if it is.
    Select {
        to: Slot,
        flag: Slot,
        then: Slot,
        otherwise: Slot,
    },

    /// Word d = c.
    SetWord(Slot, u64),
    /// Word d = a + b mod 2^64.
    AddWords(Slot, Slot, Slot),
    /// Word d = a field of word a.
    Bits(Slot, Slot, BitField),
    /// Words `magnitude` = |`window` - `bias`| and `negative` = (`window` < `bias`).
    SignedDigit {
        magnitude: Slot,
        negative: Slot,
        window: Slot,
        bias: u32,
    },

    /// d ≡ a·b, tight.
    Mul(Slot, Slot, Slot),
    /// d ≡ a², tight.
    Square(Slot, Slot),
    /// d ≡ a + b, for a tight b.
    Add(Slot, Slot, Slot),
    /// d ≡ a - b, for a tight b.
    Sub(Slot, Slot, Slot),
    /// `to` ≡ a + b·`times`, tight.
    AddMultiple {
        to: Slot,
        a: Slot,
        b: Slot,
        times: u32,
    },
    /// d ≡ a, tight, where a has five words, the last below 2^62.
    Fold(Slot, Slot),

    /// `to` = a·b + `plus` exactly, in eight words.
    MulAdd {
        to: Slot,
        a: Slot,
        b: Slot,
        plus: Slot,
    },
    /// `to` = a - b mod 2^256, and the word `borrow` = (a < b).
    SubBorrow {
        to: Slot,
        borrow: Slot,
        a: Slot,
        b: Slot,
    },
    /// Shifts `from` left in place, and puts the bits that fall out in the word `top`.
    TakeTop {
        top: Slot,
        from: Slot,
        bits: u32,
    },
    /// d = (a >> 60) mod 2^256, where a has five words.
    Shift60(Slot, Slot),

    /// [`DIVSTEPS`] divsteps in place on three signed words: 2δ, f and g.
    Divsteps(Slot),
    /// Words (x, y) = `matrix`·(x, y) mod 2^64, where the matrix is four words in rows.
    Transform {
        x: Slot,
        y: Slot,
        matrix: Slot,
    },
    /// `to` = u·x + v·y + `plus` mod 2^320, where `row` is the two signed words u and v.
    Combine {
        to: Slot,
        row: Slot,
        x: Slot,
        y: Slot,
        plus: Slot,
    },

    /// `to` = one coordinate of an addend of the table. The counter `row` picks the row, all of which
    /// is read, and the word `multiple`, from 0 to 16, picks the addend.
    Scan {
        to: Slot,
        multiple: Slot,
        row: Slot,
        coordinate: usize,
    },
    /// d = four words of the frame, at a variable address.
    FetchVartime(Slot, Indexed),
    /// d = four words of the table, at a variable address.
    FetchTableVartime(Slot, Indexed),

    Hash(HashOperation),
    // Only a back end with vectors supplies these.
    Across(AcrossOperation),
    Lanes(LaneOperation),
    Items(ItemOperation),
    HashLanes(LaneHashOperation),
}

/// The operation as the proofs write it.
impl fmt::Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use Operation::*;
        match self {
            Hash(operation) => operation.fmt(f),
            Across(operation) => operation.fmt(f),
            Lanes(operation) => operation.fmt(f),
            Items(operation) => operation.fmt(f),
            HashLanes(operation) => operation.fmt(f),
            Constant(d, c) => write!(f, "Constant {d} {c:#x}"),
            Copy(d, a) => write!(f, "Copy {d} {a}"),
            Clear(d, words) => write!(f, "Clear {d} {words}"),
            Select { to: d, flag, then: a, otherwise: b } => write!(f, "Select {d} {flag} {a} {b}"),
            SetWord(d, c) => write!(f, "SetWord {d} {c}"),
            AddWords(d, a, b) => write!(f, "AddWords {d} {a} {b}"),
            Bits(d, a, BitField { offset, shift, width, scale, add }) => {
                write!(f, "Bits {d} {a} {offset:#x} {shift} {width} {scale:#x} {add:#x}")
            }
            SignedDigit { magnitude, negative, window: a, bias: c } => {
                write!(f, "SignedDigit {magnitude} {negative} {a} {c}")
            }
            Mul(d, a, b) => write!(f, "Mul {d} {a} {b}"),
            Square(d, a) => write!(f, "Square {d} {a}"),
            Add(d, a, b) => write!(f, "Add {d} {a} {b}"),
            Sub(d, a, b) => write!(f, "Sub {d} {a} {b}"),
            AddMultiple { to: d, a, b, times: c } => write!(f, "AddMultiple {d} {a} {b} {c}"),
            Fold(d, a) => write!(f, "Fold {d} {a}"),
            MulAdd { to: d, a, b, plus: c } => write!(f, "MulAdd {d} {a} {b} {c}"),
            SubBorrow { to: d, borrow, a, b } => write!(f, "SubBorrow {d} {borrow} {a} {b}"),
            TakeTop { top: d, from: a, bits } => write!(f, "TakeTop {d} {a} {bits}"),
            Shift60(d, a) => write!(f, "Shift60 {d} {a}"),
            Divsteps(state) => write!(f, "Divsteps {state}"),
            Transform { x, y, matrix } => write!(f, "Transform {x} {y} {matrix}"),
            Combine { to: d, row, x, y, plus: c } => write!(f, "Combine {d} {row} {x} {y} {c}"),
            Scan { to: d, multiple, row, coordinate } => {
                write!(f, "Scan table {d} {multiple} {row} {coordinate}")
            }
            FetchVartime(d, Indexed { origin, stride, index, last }) => {
                write!(f, "Fetch {d} {origin} {stride} {index} {last}")
            }
            FetchTableVartime(d, Indexed { origin, stride, index, last }) => {
                write!(f, "FetchTable table {d} {origin} {stride} {index} {last}")
            }
        }
    }
}
