//! Euclid's algorithm on public numbers n and k. What it finds is only a hint, which a kernel checks.

use super::wide::{Wide, add, bits, scale, shift_left, sub, word_at};

/// A solution of u ≡ ±v·k (mod n).
#[derive(Clone, Copy)]
pub(super) struct Vector {
    pub(super) u: Wide,
    pub(super) v: Wide,
}

impl Vector {
    pub(super) fn bits(&self) -> u32 {
        bits(&core::array::from_fn(|i| self.u[i] | self.v[i]))
    }
}

/// Two solutions whose v have opposite signs. long.u·short.v + short.u·long.v = n throughout, so
/// nothing overflows.
pub(super) struct Basis {
    pub(super) long: Vector,
    pub(super) short: Vector,
    pub(super) short_is_negative: bool,
}

impl Basis {
    /// For k < n.
    pub(super) fn new(n: Wide, k: Wide) -> Self {
        Self {
            long: Vector { u: n, v: [0; 4] },
            short: Vector {
                u: k,
                v: [1, 0, 0, 0],
            },
            short_is_negative: false,
        }
    }

    pub(super) fn order(&mut self) {
        if sub(&self.long.u, &self.short.u).1 {
            core::mem::swap(&mut self.long, &mut self.short);
            self.short_is_negative ^= true;
        }
    }

    /// Takes from `long` a power of two times `short`: as much as keeps u positive, and lets v grow
    /// by no more than u had.
    pub(super) fn subtract(&mut self) {
        let shift = bits(&self.long.u).saturating_sub(self.short.bits() + 1);
        self.long.u = sub(&self.long.u, &shift_left(&self.short.u, shift)).0;
        self.long.v = add(&self.long.v, &shift_left(&self.short.v, shift));
    }

    /// Runs Euclid on the top 64 bits, then applies those steps in full (Lehmer). False if there were none.
    ///
    /// It keeps each u at about 2^`floor_bits` or more.
    pub(super) fn lehmer_round(&mut self, floor_bits: u32) -> bool {
        let shift = bits(&self.long.u).saturating_sub(64);
        let (mut a, mut b) = (word_at(&self.long.u, shift), word_at(&self.short.u, shift));
        // Remainders of at least 2^32 keep the cofactors below 2^32. The dropped bits then weigh
        // less than any remainder, so the full-length results are positive.
        let margin = if shift == 0 { 0 } else { 32 };
        let floor = 1 << floor_bits.saturating_sub(shift).max(margin);
        if b < floor {
            return false;
        }
        // a = a0·long − a1·short and b = b1·short − b0·long
        let (mut a0, mut a1, mut b0, mut b1) = (1, 0, 0, 1);
        loop {
            let (quotient, remainder) = (a / b, a % b);
            if remainder < floor {
                break;
            }
            (a, a0, a1) = (remainder, a0 + quotient * b0, a1 + quotient * b1);
            let (quotient, remainder) = (b / a, b % a);
            if remainder < floor {
                break;
            }
            (b, b0, b1) = (remainder, b0 + quotient * a0, b1 + quotient * a1);
        }
        let (long, short) = (self.long, self.short);
        self.long.u = sub(&scale(&long.u, a0), &scale(&short.u, a1)).0;
        self.long.v = add(&scale(&long.v, a0), &scale(&short.v, a1));
        self.short.u = sub(&scale(&short.u, b1), &scale(&long.u, b0)).0;
        self.short.v = add(&scale(&short.v, b1), &scale(&long.v, b0));
        a1 != 0
    }
}

/// 1/x mod p, for x below 2p. It gives up at a quotient of about 2^32, which a random x almost never meets.
#[cfg(feature = "alloc")]
pub(super) fn inverse_vartime(x: &Wide) -> Option<Wide> {
    const P: Wide = [!0 - 18, !0, !0, !0 >> 1];
    let mut basis = Basis::new(P, if sub(x, &P).1 { *x } else { sub(x, &P).0 });
    while basis.short.u != [1, 0, 0, 0] {
        basis.lehmer_round(0).then(|| basis.order())?;
    }
    let v = basis.short.v;
    Some(if basis.short_is_negative {
        sub(&P, &v).0
    } else {
        v
    })
}

/// Results cannot show this: the kernel would cover for a hint that was always wrong.
#[cfg(all(test, feature = "alloc"))]
#[test]
fn random_numbers_get_their_inverses() {
    use crate::bytes::from_words;
    let mut rng = fastrand::Rng::with_seed(19);
    for _ in 0..2000 {
        let x = core::array::from_fn(|_| rng.u64(..));
        let expected = super::Backend::active().invert(&from_words(&x));
        assert_eq!(
            inverse_vartime(&x).map(|inverse| from_words(&inverse)),
            Some(expected)
        );
    }
    assert_eq!(inverse_vartime(&[0; 4]), None);
}
