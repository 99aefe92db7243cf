//! The Montgomery ladder, with the letters of RFC 7748, section 5.

use super::field::Element;
use subtle::{Choice, ConditionallySelectable};

/// The u-coordinate of \[k\]P, for k < 2^255.
pub(super) fn ladder(k: &[u8; 32], x1: Element) -> Element {
    let (mut x2, mut z2) = (Element::ONE, Element::ZERO);
    let (mut x3, mut z3) = (x1, Element::ONE);
    let mut swapped = 0;
    for t in (0..255).rev() {
        let bit = k[t / 8] >> (t % 8) & 1;
        let swap = Choice::from(swapped ^ bit);
        Element::conditional_swap(&mut x2, &mut x3, swap);
        Element::conditional_swap(&mut z2, &mut z3, swap);
        swapped = bit;

        let a = x2 + z2;
        let aa = a.square();
        let b = x2 - z2;
        let bb = b.square();
        let e = aa - bb;
        let da = (x3 - z3) * a;
        let cb = (x3 + z3) * b;
        x3 = (da + cb).square();
        z3 = x1 * (da - cb).square();
        x2 = aa * bb;
        // The RFC's AA + 121665·E is BB + 121666·E.
        z2 = e * (bb + e.times_121666());
    }
    x2.conditional_assign(&x3, swapped.into());
    z2.conditional_assign(&z3, swapped.into());
    x2 * z2.invert()
}
