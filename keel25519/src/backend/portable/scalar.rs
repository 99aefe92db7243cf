//! Arithmetic mod L, by Montgomery's method with R = 2^256.
//!
//! fiat-crypto has this too, but LLVM turns the masks of its last subtraction into a branch.

use crate::bytes::{from_hex, halves};
use subtle::{Choice, ConditionallySelectable};

/// Lowest first. The arithmetic on them cannot overflow, and wraps so that a debug build has no branch either.
type Limbs = [u32; 8];

const L: Limbs = limbs(&from_hex(
    "edd3f55c1a631258d69cf7a2def9de1400000000000000000000000000000010",
));
/// R mod L.
const R: Limbs = limbs(&from_hex(
    "1d95988d7431ecd670cf7d73f45befc6feffffffffffffffffffffffffffff0f",
));
/// R² mod L.
const R_SQUARED: Limbs = limbs(&from_hex(
    "010f9c44e31106a447938568a71b0ed065bef517d273ecce3d9a307c1b419903",
));
/// −1/L mod 2^32.
const MINUS_INVERSE: u32 = 0x12547e1b;
const _: () = assert!(MINUS_INVERSE.wrapping_mul(L[0]) == u32::MAX);

/// wide mod L.
pub(super) fn reduce(wide: &[u8; 64]) -> [u8; 32] {
    let (low, high) = halves(wide);
    let (low, high) = (product(&limbs(low), &R), product(&limbs(high), &R_SQUARED));
    bytes(&sum(&low, &high))
}

/// (a·b + c) mod L.
pub(super) fn muladd(a: &[u8; 32], b: &[u8; 32], c: &[u8; 32]) -> [u8; 32] {
    let ab = product(&limbs(a), &product(&limbs(b), &R_SQUARED));
    bytes(&sum(&ab, &product(&limbs(c), &R)))
}

const fn limbs(bytes: &[u8; 32]) -> Limbs {
    let (mut limbs, mut i) = ([0; 8], 0);
    while i < 8 {
        limbs[i] = u32::from_le_bytes(bytes.as_chunks().0[i]);
        i += 1;
    }
    limbs
}

fn bytes(limbs: &Limbs) -> [u8; 32] {
    core::array::from_fn(|i| limbs[i / 4].to_le_bytes()[i % 4])
}

/// x += factor·y, giving the limb that carries out.
fn add_multiple(x: &mut Limbs, factor: u32, y: &Limbs) -> u32 {
    let mut carry = 0;
    for (x, &y) in x.iter_mut().zip(y) {
        let term = u64::from(factor).wrapping_mul(y.into());
        let total = term.wrapping_add((*x).into()).wrapping_add(carry);
        (*x, carry) = (total as u32, total >> 32);
    }
    carry as u32
}

/// a·b/R mod L, for any a and for b < L.
fn product(a: &Limbs, b: &Limbs) -> Limbs {
    // t < 2L after each step, and t + limb·b + m·L < 2^32·2L, so the two carries fit in one limb.
    let mut t = [0; 8];
    for &limb in a {
        let first = add_multiple(&mut t, limb, b);
        let m = t[0].wrapping_mul(MINUS_INVERSE);
        let second = add_multiple(&mut t, m, &L);
        t.copy_within(1.., 0);
        t[7] = first.wrapping_add(second);
    }
    below_l(&t)
}

/// (a + b) mod L, for a and b below L.
fn sum(a: &Limbs, b: &Limbs) -> Limbs {
    let mut total = *a;
    add_multiple(&mut total, 1, b);
    below_l(&total)
}

/// x mod L, for x < 2L.
fn below_l(x: &Limbs) -> Limbs {
    let (mut difference, mut borrow) = ([0; 8], 0);
    for i in 0..8 {
        let limb = u64::from(x[i])
            .wrapping_sub(L[i].into())
            .wrapping_sub(borrow);
        (difference[i], borrow) = (limb as u32, limb >> 63);
    }
    let was_below = Choice::from(borrow as u8);
    core::array::from_fn(|i| u32::conditional_select(&difference[i], &x[i], was_below))
}
