//! The short scalars that halve the doublings of verification.
//!
//! If u ≡ v·k (mod 8L) and v is coprime to 8L, then \[S\]B = R + \[k\]A exactly when
//! \[vS\]B = \[v\]R + \[u\]A, torsion included. Euclid's algorithm on (8L, k), stopped half way, gives
//! u and v of about 128 bits. None of this is trusted: the kernel checks what it is given.
//!
//! The idea is from Antipa and others (2005), and for Ed25519 from Pornin (2020).

use super::L;
use super::euclid::{Basis, Vector};
use super::wide::{add, bits, shift_left};
use crate::bytes::{from_words, to_words};
use crate::values::Hint;

impl Hint {
    /// (k, 1), which is always right and saves nothing.
    pub(crate) fn trivial(k: &[u8; 32]) -> Self {
        Self {
            u: *k,
            v: from_words(&[1, 0, 0, 0]),
            v_is_negative: false,
        }
    }

    /// A hint for k < L. For a random k, the longer of u and v has 127.6 bits on average.
    pub(crate) fn find_vartime(k: &[u8; 32]) -> Self {
        let mut basis = Basis::new(shift_left(&L, 3), to_words(k));
        let mut best = Best {
            vector: basis.short,
            is_negative: false,
            bits: basis.short.bits(),
        };
        // Random challenges take four rounds, and then a few single steps.
        while bits(&basis.long.u) > LEHMER_FLOOR + 4 && bits(&basis.short.u) > LEHMER_FLOOR {
            if !basis.lehmer_round(LEHMER_FLOOR) {
                basis.subtract();
            }
            basis.order();
        }
        // At least one of the two has an odd v.
        best.consider(&basis.long, !basis.short_is_negative);
        best.consider(&basis.short, basis.short_is_negative);
        // Every later vector has a v of at least this sum.
        while bits(&add(&basis.long.v, &basis.short.v)) < best.bits && basis.short.u != [0; 4] {
            basis.subtract();
            best.consider(&basis.long, !basis.short_is_negative);
            basis.order();
        }
        Self {
            u: from_words(&best.vector.u),
            v: from_words(&best.vector.v),
            v_is_negative: best.is_negative,
        }
    }
}

/// Rounds on single words keep u above this many bits, so that they skip no good vector.
const LEHMER_FLOOR: u32 = 128;

struct Best {
    vector: Vector,
    is_negative: bool,
    bits: u32,
}

impl Best {
    fn consider(&mut self, vector: &Vector, is_negative: bool) {
        let bits = vector.bits();
        if (vector.v[0] & 1 == 1) & (bits < self.bits) {
            *self = Self {
                vector: *vector,
                is_negative,
                bits,
            };
        }
    }
}
