//! Arithmetic mod p = 2^255 − 19. fiat-crypto's two limb bounds are two types here, so the compiler checks them.

use crate::bytes::from_hex;
use core::ops::{Add, Mul, Neg, Sub};
#[cfg(not(target_pointer_width = "64"))]
use fiat_crypto::curve25519_32 as fiat;
#[cfg(target_pointer_width = "64")]
use fiat_crypto::curve25519_64 as fiat;
use subtle::{Choice, ConditionallySelectable};

const LIMBS: usize = if cfg!(target_pointer_width = "64") {
    5
} else {
    10
};

/// An element with carried limbs, which every operation takes.
#[derive(Clone, Copy)]
pub(super) struct Element(fiat::fiat_25519_tight_field_element);

/// A sum or difference, which can only be multiplied or carried.
#[derive(Clone, Copy)]
pub(super) struct Loose(fiat::fiat_25519_loose_field_element);

impl Element {
    pub(super) const ZERO: Self = Self(fiat::fiat_25519_tight_field_element([0; LIMBS]));
    pub(super) const ONE: Self = Self::from_small(1);
    /// −121665/121666
    pub(super) const D: Self =
        Self::from_hex("a3785913ca4deb75abd841414d0a700098e879777940c78c73fe6f2bee6c0352");
    /// 2^((p − 1)/4)
    pub(super) const SQRT_MINUS_ONE: Self =
        Self::from_hex("b0a00e4a271beec478e42fad0618432fa7d7fb3d99004d2b0bdfc14f8024832b");

    pub(super) const fn from_small(n: u8) -> Self {
        let mut element = Self::ZERO;
        element.0.0[0] = n as _;
        element
    }

    pub(super) const fn from_hex(little_endian: &str) -> Self {
        Self::from_bytes(&from_hex(little_endian))
    }

    /// Ignores bit 255.
    pub(super) const fn from_bytes(bytes: &[u8; 32]) -> Self {
        let mut masked = *bytes;
        masked[31] &= 0x7f;
        let mut out = Self::ZERO;
        fiat::fiat_25519_from_bytes(&mut out.0, &masked);
        out
    }

    /// Bit 255 weighs 2^255 ≡ 19.
    pub(super) fn from_256_bits(bytes: &[u8; 32]) -> Self {
        (Self::from_bytes(bytes) + Self::from_small(19 * (bytes[31] >> 7))).carry()
    }

    /// The canonical encoding.
    pub(super) fn to_bytes(self) -> [u8; 32] {
        let mut bytes = [0; 32];
        fiat::fiat_25519_to_bytes(&mut bytes, &self.0);
        bytes
    }

    /// The lowest bit of the canonical value.
    pub(super) fn parity(self) -> u8 {
        self.to_bytes()[0] & 1
    }

    pub(super) fn equals_vartime(self, other: Self) -> bool {
        self.to_bytes() == other.to_bytes()
    }

    pub(super) fn square(self) -> Self {
        Loose::from(self).square()
    }

    fn square_times(self, count: u32) -> Self {
        (0..count).fold(self, |power, _| power.square())
    }

    /// x^((p − 5)/8) = x^(2^252 − 3). Each `ones_n` is x^(2^n − 1).
    pub(super) fn pow_p_minus_5_over_8(self) -> Self {
        let ones_2 = self.square() * self;
        let ones_4 = ones_2.square_times(2) * ones_2;
        let ones_5 = ones_4.square() * self;
        let ones_10 = ones_5.square_times(5) * ones_5;
        let ones_20 = ones_10.square_times(10) * ones_10;
        let ones_25 = ones_20.square_times(5) * ones_5;
        let ones_50 = ones_25.square_times(25) * ones_25;
        let ones_100 = ones_50.square_times(50) * ones_50;
        let ones_200 = ones_100.square_times(100) * ones_100;
        let ones_250 = ones_200.square_times(50) * ones_50;
        ones_250.square_times(2) * self
    }

    /// x^(p − 2), where p − 2 = 8·(p − 5)/8 + 3.
    pub(super) fn invert(self) -> Self {
        self.pow_p_minus_5_over_8().square_times(3) * self.square() * self
    }
}

impl Loose {
    const ZERO: Self = Self(fiat::fiat_25519_loose_field_element([0; LIMBS]));

    pub(super) fn carry(self) -> Element {
        let mut out = Element::ZERO;
        fiat::fiat_25519_carry(&mut out.0, &self.0);
        out
    }

    pub(super) fn square(self) -> Element {
        let mut out = Element::ZERO;
        fiat::fiat_25519_carry_square(&mut out.0, &self.0);
        out
    }

    pub(super) fn times_121666(self) -> Element {
        let mut out = Element::ZERO;
        fiat::fiat_25519_carry_scmul_121666(&mut out.0, &self.0);
        out
    }
}

impl From<Element> for Loose {
    fn from(element: Element) -> Self {
        let mut out = Self::ZERO;
        fiat::fiat_25519_relax(&mut out.0, &element.0);
        out
    }
}

impl Add for Element {
    type Output = Loose;

    fn add(self, other: Self) -> Loose {
        let mut out = Loose::ZERO;
        fiat::fiat_25519_add(&mut out.0, &self.0, &other.0);
        out
    }
}

impl Sub for Element {
    type Output = Loose;

    fn sub(self, other: Self) -> Loose {
        let mut out = Loose::ZERO;
        fiat::fiat_25519_sub(&mut out.0, &self.0, &other.0);
        out
    }
}

impl Neg for Element {
    type Output = Self;

    fn neg(self) -> Self {
        (Self::ZERO - self).carry()
    }
}

impl<T: Into<Loose>> Mul<T> for Loose {
    type Output = Element;

    fn mul(self, other: T) -> Element {
        let mut out = Element::ZERO;
        fiat::fiat_25519_carry_mul(&mut out.0, &self.0, &other.into().0);
        out
    }
}

impl<T: Into<Loose>> Mul<T> for Element {
    type Output = Self;

    fn mul(self, other: T) -> Self {
        Loose::from(self) * other
    }
}

impl ConditionallySelectable for Element {
    fn conditional_select(a: &Self, b: &Self, choice: Choice) -> Self {
        let mut out = *a;
        for (limb, other) in out.0.0.iter_mut().zip(&b.0.0) {
            limb.conditional_assign(other, choice);
        }
        out
    }
}
