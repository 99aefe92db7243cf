//! Arithmetic mod L, in fiat-crypto's Montgomery form.

use fiat::{
    fiat_25519_scalar_montgomery_domain_field_element as Montgomery,
    fiat_25519_scalar_non_montgomery_domain_field_element as Plain,
};
#[cfg(not(target_pointer_width = "64"))]
use fiat_crypto::curve25519_scalar_32 as fiat;
#[cfg(target_pointer_width = "64")]
use fiat_crypto::curve25519_scalar_64 as fiat;
use zeroize::{Zeroize, Zeroizing};

/// fiat-crypto's inputs must be below L, and 31 bytes always are.
const DIGIT_BYTES: usize = 31;

pub(super) struct Scalar(Montgomery);

impl Scalar {
    fn zero() -> Self {
        Self(Montgomery(Default::default()))
    }

    /// A little-endian number of any length, by Horner's rule in base 2^248.
    pub(super) fn reduce(bytes: &[u8]) -> Self {
        let mut base = [0; 32];
        base[DIGIT_BYTES] = 1;
        let base = Self::from_reduced(&base);
        let digits = bytes.chunks(DIGIT_BYTES).rev().map(Self::from_reduced);
        digits
            .reduce(|high, digit| high.mul(&base).add(&digit))
            .unwrap_or_else(Self::zero)
    }

    fn from_reduced(bytes: &[u8]) -> Self {
        let mut padded = Zeroizing::new([0; 32]);
        padded[..bytes.len()].copy_from_slice(bytes);
        let (mut plain, mut out) = (Plain(Default::default()), Self::zero());
        fiat::fiat_25519_scalar_from_bytes(&mut plain.0, &padded);
        fiat::fiat_25519_scalar_to_montgomery(&mut out.0, &plain);
        plain.0.zeroize();
        out
    }

    pub(super) fn to_bytes(&self) -> [u8; 32] {
        let (mut plain, mut bytes) = (Plain(Default::default()), [0; 32]);
        fiat::fiat_25519_scalar_from_montgomery(&mut plain, &self.0);
        fiat::fiat_25519_scalar_to_bytes(&mut bytes, &plain.0);
        plain.0.zeroize();
        bytes
    }

    pub(super) fn add(&self, other: &Self) -> Self {
        let mut out = Self::zero();
        fiat::fiat_25519_scalar_add(&mut out.0, &self.0, &other.0);
        out
    }

    pub(super) fn mul(&self, other: &Self) -> Self {
        let mut out = Self::zero();
        fiat::fiat_25519_scalar_mul(&mut out.0, &self.0, &other.0);
        out
    }
}

impl Drop for Scalar {
    fn drop(&mut self) {
        self.0.0.zeroize();
    }
}
