//! The frame: the one array of 64-bit words that holds a kernel's arguments, results and scratch.
//!
//! ```text
//!   0  OUTER … CURSOR       counters and the caller's registers, zeroed on leaving
//!  16  OUT                  the result
//!  20  IN0 IN1 IN2          the arguments
//!  32  ZERO … QUOTIENT      reduction mod p and mod L
//!  68  DIV_F … MATRIX       inversion, or STATE … TOTAL: hashing     ← SCALAR_SCRATCH_END
//! 116  PE … PT              the accumulator, or the ladder's state
//! 148  ENTRY_P … NEGATIVE   an addend, temporaries and a digit
//!      ─────────── from here on, two layouts share the words ─────  ← POINT_SCRATCH_END
//!      scalar kernels                 │      vector kernels
//! 182  ENCODING … ONE   decoding      │ 184  STAGED0 … STAGED2   numbers bound for lanes
//! 211  BASE0 … TIMES1   square roots  │
//! 235  POINT0_X …       A and R       │
//! 253  SIG_S … W_LOW    scalars       │ 280  LANE_SIGNS …        a digit and a scalar for each lane
//! 281  MULTIPLES_A                    │ 328  LE LF LG LH         a completed point
//! 409  MULTIPLES_R                    │ 488  LX LY LZ LT         an extended point
//! 537  (free)                         │ 648  LA LB LC LD LW      an addend, and temporaries
//!                                     │ 848  LANE_OUT                ← LANE_SCRATCH_END
//!      ───────────────────────────────────────────────────────────
//! 880  KEY_SCALAR … DIGEST  what whole operations keep while they clear their scratch
//! 908  RULES …              and the checks of verification
//! 911  MESSAGE_AT MESSAGE_LENGTH, which kernels only read        ← FRAME_END
//!      ─────────── only in the large frame, of a batch of signatures ──
//! 920  LANE_KEYS …          the items, their points and their digits
//! 1472  LANE_MULTIPLES_A LANE_MULTIPLES_R                        ← LARGE_FRAME_END
//! ```
//!
//! A secret kernel clears from IN0 up to one of the three marks. Only verification uses both layouts,
//! and the assertions at the end of this file keep its halves apart. A listing says which slots each
//! routine writes.

use std::fmt;

/// A place in the frame. The operation that uses it says how many words it spans.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub name: &'static str,
    start: usize,
    offset: usize,
}

impl Slot {
    /// The place `words` further on.
    pub const fn at(self, words: usize) -> Self {
        Self { offset: self.offset + words, ..self }
    }

    /// The slot as an equation names it: `X1`, or `X1[3]` from its fourth word on.
    pub fn place(self) -> String {
        match self.offset {
            0 => self.name.into(),
            _ => self.word(),
        }
    }

    /// Its first word, as a listing names it: `X1[0]`.
    pub fn word(self) -> String {
        format!("{}[{}]", self.name, self.offset)
    }

    pub const fn index(self) -> usize {
        self.start + self.offset
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.offset {
            0 => write!(f, "{}", self.name),
            offset => write!(f, "({}+{offset})", self.name),
        }
    }
}

/// `format!`, with the listed slots shown as places.
macro_rules! equation {
    ($($slot:ident),+ => $text:literal) => {{
        $(let $slot = $slot.place();)+
        format!($text)
    }};
}
pub(super) use equation;

/// Lays out `NAME: words` one after the other from a first index, then gives second names with
/// `NAME = OTHER`.
macro_rules! slots {
    ($all:ident from $first:expr; $($name:ident: $words:expr),+; $($alias:ident = $target:ident),*) => {
        slots!(@from $first; $($name: $words,)+);
        $(pub const $alias: Slot = Slot { name: stringify!($alias), ..$target };)*
        const $all: &[Slot] = &[$($name,)+ $($alias,)*];
    };
    (@from $start:expr; $name:ident: $words:expr, $($rest:tt)*) => {
        pub const $name: Slot = Slot { name: stringify!($name), start: $start, offset: 0 };
        slots!(@from $name.start + $words; $($rest)*);
    };
    (@from $start:expr;) => {};
}

slots! {
    SCALAR_SLOTS from 0;

    // Loop counters: the only words on which a secret kernel's branches and addresses may depend.
    OUTER: 1, INNER: 1,
    // The caller's registers.
    SAVED: 13,
    // How far the message has been read, which is public too.
    CURSOR: 1,
    OUT: 4,
    // A secret kernel clears everything from here to the end of its scratch.
    IN0: 4, IN1: 4, IN2: 4,
    // Zeros, once a routine has cleared them, and single words that live for an operation or two.
    ZERO: 5, BORROW: 1, FLAG: 1, DIGIT: 1,
    // Reduction works on REDUCED in place, or takes the eight words of WIDE.
    REDUCED: 4, MODULUS: 4, FACTOR: 4, WIDE: 8, QUOTIENT: 8,
    SCALAR_SCRATCH_END: 0,

    // Inversion: (f, g), (a, b) with a in INVERSE, their next values, and the matrices of divsteps.
    DIV_F: 5, DIV_G: 5, INVERSE: 5, DIV_B: 5, NEXT_F: 5, NEXT_G: 5, DIV_BIAS: 5,
    DELTA: 1, PACKED_F: 1, PACKED_G: 1, LOW_F: 1, LOW_G: 1, CHUNK: 4, MATRIX: 4,

    // The accumulator in completed coordinates (E, F, G, H) and in extended ones (X, Y, Z, T).
    PE: 4, PF: 4, PG: 4, PH: 4, PX: 4, PY: 4, PZ: 4, PT: 4,
    // The addend (P, M, D, W), temporaries, and a signed digit of the scalar.
    ENTRY_P: 4, ENTRY_M: 4, ENTRY_D: 4, ENTRY_W: 4,
    TA: 4, TB: 4, TC: 4, TD: 4,
    MAGNITUDE: 1, NEGATIVE: 1,
    POINT_SCRATCH_END: 0,

    // Decoding, of one point and of a pair.
    ENCODING: 4, DEC_X: 4, DEC_Y: 4, DEC_U: 4, DEC_V: 4, DEC_UV: 4, DEC_OK: 1, ONE: 4,
    BASE0: 4, BASE1: 4, POWER0: 4, POWER1: 4, TIMES0: 4, TIMES1: 4,
    POINT0_X: 4, POINT0_Y: 4, POINT1_X: 4, POINT1_Y: 4, POINT0_OK: 1, POINT1_OK: 1,

    // Verification.
    SIG_S: 4, SIG_K: 4, HINT_U: 4, HINT_V: 4, HINT_NEGATIVE: 1, COFACTORED: 1,
    BAD_HINT: 1, STARTED: 1, W_HIGH: 4, W_LOW: 4,
    MULTIPLES_A: 128, MULTIPLES_R: 128,
    SCALAR_FRAME_END: 0;

    // The ladder has no use for Edwards points, so it takes their slots under the letters of RFC 7748.
    X1 = IN1, X2 = PX, Z2 = PY, X3 = PZ, Z3 = PT,
    AA = PE, BB = PF, DA = PG, CB = PH, SWAP = NEGATIVE, LAST_BIT = MAGNITUDE
}

/// A field element in each lane: ten vectors of four limbs, or five of eight.
pub const LANES_WORDS: usize = 40;
/// A word for each lane, however many a back end has.
pub const ROW: usize = 8;
/// A number of four words for each lane.
pub const NUMBERS: usize = 4 * ROW;

// Secret kernels neither decode nor verify, so they reuse that room.
slots! {
    LANE_SLOTS from POINT_SCRATCH_END.index().next_multiple_of(ROW);

    // Numbers on their way into limbs, or back.
    STAGED0: NUMBERS, STAGED1: NUMBERS, STAGED2: NUMBERS,
    // The next signed digit, and what is left of the scalar.
    LANE_SIGNS: ROW, LANE_MAGNITUDES: ROW, LANE_SCALARS: NUMBERS,
    // PE to PT, TA to TD and ENTRY_W, in lanes.
    LE: LANES_WORDS, LF: LANES_WORDS, LG: LANES_WORDS, LH: LANES_WORDS,
    LX: LANES_WORDS, LY: LANES_WORDS, LZ: LANES_WORDS, LT: LANES_WORDS,
    LA: LANES_WORDS, LB: LANES_WORDS, LC: LANES_WORDS, LD: LANES_WORDS, LW: LANES_WORDS,
    LANE_SCRATCH_END: 0,
    LANE_OUT: NUMBERS,
    LANE_FRAME_END: 0;

    // The arguments of a batch of secret operations.
    LANE_IN0 = STAGED0, LANE_IN1 = STAGED1,
    // A ladder in each lane.
    LX1 = LX, LANE_SWAPS = LANE_SIGNS, LANE_LAST_BITS = LANE_MAGNITUDES,
    // One ladder across the lanes.
    LADDER = LE, SIGNED_X1 = LF,
    // One point across the lanes.
    LEFT = LA, RIGHT = LB
}

/// Where the lanes' addends wait: their P, their M and their D.
pub const STAGED: [Slot; 3] = [STAGED0, STAGED1, STAGED2];

// Hashing is over before an inversion starts.
slots! {
    HASH_SLOTS from DIV_F.index();

    STATE: 8, BLOCK: 16,
    // K + W, two or four words to a vector.
    SCHEDULE: 32,
    // Four padded words, the word in which the message ends, and how many bytes are hashed.
    NEXT: 4, ENDING: 1, TOTAL: 1,
    HASH_SCRATCH_END: 0;
}

// The kernel that hashes in lanes does nothing else.
slots! {
    LANE_HASH_SLOTS from STAGED0.index();

    LANE_HASH_VALUES: 8 * ROW, LANE_BLOCKS: 16 * ROW,
    // The working variables a to h, and the K of sixteen rounds.
    LANE_LETTERS: 8 * ROW, ROUND_CONSTANTS: 16,
    LANE_HASH_END: 0;
}

// What must outlast the clearing of the scratch.
slots! {
    WHOLE_SLOTS from LANE_FRAME_END.index();

    KEY_SCALAR: 4, KEY_PREFIX: 4, KEY_PUBLIC: 4, NONCE: 4, SIGNATURE_R: 4, DIGEST: 8,
    RULES: 1, NEEDED: 1, CHECKS_PASSED: 1,
    // The caller sets these for every kernel, which can only read them.
    MESSAGE_AT: 1, MESSAGE_LENGTH: 1,
    FRAME_END: 0;

    HASH_VALUE = DIGEST
}

/// The multiples 0 to 8 of a point in each lane, as addends.
pub const LANE_MULTIPLE_WORDS: usize = 4 * LANES_WORDS;
const LANE_MULTIPLES_WORDS: usize = 9 * LANE_MULTIPLE_WORDS;

// Tables in lanes are too much for the stack of a single call, so their kernels get a frame of their own size.
slots! {
    LARGE_SLOTS from FRAME_END.index().next_multiple_of(ROW);

    // IN0, IN1, SIG_S, SIG_K and the hint, for each lane.
    LANE_KEYS: NUMBERS, LANE_RS: NUMBERS, LANE_SS: NUMBERS, LANE_KS: NUMBERS,
    LANE_HINT_US: NUMBERS, LANE_HINT_VS: NUMBERS, LANE_HINT_SIGNS: ROW,
    // The decoded points.
    KEY_XS: NUMBERS, KEY_YS: NUMBERS, KEY_OKS: ROW, R_XS: NUMBERS, R_YS: NUMBERS, R_OKS: ROW,
    // The terms of the equation, and whether the item came so far.
    TERM_A_XS: NUMBERS, TERM_A_YS: NUMBERS, TERM_R_XS: NUMBERS, TERM_R_YS: NUMBERS,
    TERM_US: NUMBERS, TERM_VS: NUMBERS, LANE_ADMITTED: ROW,
    LANE_VERDICTS: ROW,
    LANE_MULTIPLES_A: LANE_MULTIPLES_WORDS, LANE_MULTIPLES_R: LANE_MULTIPLES_WORDS,
    // The address and the length of a message, which none of these kernels reads.
    LARGE_MESSAGE: 2,
    LARGE_FRAME_END: 0;
}

pub fn all() -> impl Iterator<Item = &'static Slot> {
    [
        SCALAR_SLOTS,
        LANE_SLOTS,
        HASH_SLOTS,
        LANE_HASH_SLOTS,
        WHOLE_SLOTS,
        LARGE_SLOTS,
    ]
    .into_iter()
    .flatten()
}

/// How far each secret kernel clears the frame.
pub const SCRATCH_ENDS: [Slot; 4] = [
    SCALAR_SCRATCH_END,
    POINT_SCRATCH_END,
    LANE_SCRATCH_END,
    LANE_HASH_END,
];

pub const FRAME_WORDS: usize = FRAME_END.index();
pub const LARGE_FRAME_WORDS: usize = LARGE_FRAME_END.index();

// Verification across lanes has LA to LD as well as its tables.
const _: () = assert!(SCALAR_FRAME_END.index() <= LA.index());
// Clearing the scratch of the points clears that of the hash.
const _: () = assert!(HASH_SCRATCH_END.index() <= POINT_SCRATCH_END.index());

#[test]
fn the_map_at_the_top_is_right() {
    let map = include_str!("frame.rs")
        .lines()
        .filter_map(|line| line.strip_prefix("//! "));
    let mut checked = 0;
    for column in map.flat_map(|line| line.split('│')) {
        let mut words = column.split_whitespace();
        let (index, name) = (words.next().and_then(|word| word.parse().ok()), words.next());
        if let Some((index, slot)) = index.zip(all().find(|slot| Some(slot.name) == name)) {
            assert_eq!(slot.index(), index, "{slot}");
            checked += 1;
        }
    }
    assert_eq!(checked, 24);
}
