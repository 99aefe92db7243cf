//! A running sum of public points, in variable time: what batches and prepared keys are made of.
//!
//! Points and addends mean the same on every back end, so one may use what another made.

use super::portable::{self, Portable};
use super::{Backend, euclid};
use crate::bytes::{from_words, to_words};
use crate::kernels;
use crate::values::{Extended, Number};
use alloc::vec::Vec;

const ZERO: Number = [0; 4];
const ONE: Number = [1, 0, 0, 0];
/// (p + 1)/2 = 2^254 − 9
const HALF: Number = [!0 - 8, !0, !0, !0 >> 2];
const IDENTITY: [Number; 4] = [ZERO, ONE, ONE, ZERO];

/// A point ready to be added: a multiple (P, M, D, W) of ((y + x)/2, (y − x)/2, dxy, 1).
#[derive(Clone, Copy)]
pub(crate) struct ProjectiveAddend([Number; 4]);

/// An addend with W = 1, which is smaller and saves a multiplication.
#[derive(Clone, Copy)]
pub(crate) struct AffineAddend([Number; 3]);

impl From<AffineAddend> for ProjectiveAddend {
    fn from(AffineAddend([p, m, d]): AffineAddend) -> Self {
        Self([p, m, d, ONE])
    }
}

impl AffineAddend {
    pub(crate) const IDENTITY: Self = Self([HALF, HALF, ZERO]);

    pub(crate) fn numbers(&self) -> &[Number; 3] {
        &self.0
    }
}

/// A finished sum (X : Y : Z).
#[derive(Clone, Copy)]
pub(crate) struct Projective([Number; 3]);

/// The memory of a [`Sum`] on an assembly back end: 7 KiB, which should stay where it is made.
pub(crate) struct Room(kernels::Room);

impl Room {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self(Default::default())
    }
}

enum AnySteps<'a> {
    Assembly(kernels::Steps<'a>),
    Portable(portable::Steps),
}

/// Calls the method of this name on the back end's steps.
macro_rules! step {
    ($steps:expr, $method:ident($($argument:expr),*)) => {
        match $steps {
            AnySteps::Assembly(steps) => steps.$method($($argument),*),
            AnySteps::Portable(steps) => steps.$method($($argument),*),
        }
    };
}

pub(crate) struct Sum<'a> {
    steps: AnySteps<'a>,
}

impl<'a> Sum<'a> {
    /// The identity.
    #[inline]
    pub(crate) fn new(backend: Backend, room: &'a mut Room) -> Self {
        let steps = match backend.assembly() {
            Some(assembly) => AnySteps::Assembly(assembly.steps(&mut room.0, &IDENTITY)),
            None => AnySteps::Portable(Portable.steps(&IDENTITY)),
        };
        Self { steps }
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.set(&IDENTITY);
    }

    #[inline]
    pub(crate) fn set(&mut self, point: &Extended) {
        step!(&mut self.steps, set(point));
    }

    #[inline]
    pub(crate) fn add_extended(&mut self, point: &Extended) {
        let so_far = self.addend();
        self.set(point);
        self.add(&so_far, false);
    }

    /// Adds the addend, or subtracts it if `negative`.
    #[inline]
    pub(crate) fn add(&mut self, addend: &ProjectiveAddend, negative: bool) {
        step!(&mut self.steps, add(&addend.0, negative));
    }

    #[inline]
    pub(crate) fn add_affine(&mut self, addend: &AffineAddend, negative: bool) {
        step!(&mut self.steps, add_affine(&addend.0, negative));
    }

    #[inline]
    pub(crate) fn double(&mut self, times: usize) {
        for _ in 0..times {
            step!(&mut self.steps, double());
        }
    }

    /// The addend of the sum so far, which stays as it is.
    #[inline]
    pub(crate) fn addend(&mut self) -> ProjectiveAddend {
        ProjectiveAddend(step!(&mut self.steps, addend()))
    }

    pub(crate) fn point(&self) -> Projective {
        let [x, y, z, _] = step!(&self.steps, coordinates());
        Projective([x, y, z])
    }
}

impl Backend {
    /// The addend of B (RFC 8032, table 1).
    pub(crate) fn base_addend(self) -> AffineAddend {
        const X: Number = [
            0xc9562d608f25d51a,
            0x692cc7609525a7b2,
            0xc0a4e231fdd6dc5c,
            0x216936d3cd6e53fe,
        ];
        const Y: Number = [
            0x6666666666666658,
            0x6666666666666666,
            0x6666666666666666,
            0x6666666666666666,
        ];
        self.affine_addend(&X, &Y)
    }

    /// The addends of encoded points, each `None` if it is not on the curve.
    pub(crate) fn decode_addends_vartime(
        self,
        encodings: &[&[u8; 32]],
    ) -> Vec<Option<AffineAddend>> {
        let addend = |(x, y)| self.affine_addend(&to_words(&x), &to_words(&y));
        let mut addends = Vec::with_capacity(encodings.len());
        self.decode_all_vartime(encodings, |point| addends.push(point.map(addend)));
        addends
    }

    /// The same for one point.
    pub(crate) fn decode_addend_vartime(self, encoding: &[u8; 32]) -> Option<AffineAddend> {
        let (x, y) = self.decode_vartime(encoding)?;
        Some(self.affine_addend(&to_words(&x), &to_words(&y)))
    }

    fn affine_addend(self, x: &Number, y: &Number) -> AffineAddend {
        // An addend has W = 2Z, so Z is a half.
        let [half_x, half_y] = [x, y].map(|number| self.multiply_vartime(number, &HALF));
        let extended = [half_x, half_y, HALF, self.multiply_vartime(&half_x, y)];
        let ProjectiveAddend([p, m, d, _]) = self.addend_of(&extended);
        AffineAddend([p, m, d])
    }

    /// Apart from the multiplications, so that only one frame at a time is on the stack.
    #[inline(never)]
    fn addend_of(self, extended: &[Number; 4]) -> ProjectiveAddend {
        let room = &mut Room::new();
        let mut sum = Sum::new(self, room);
        sum.set(extended);
        sum.addend()
    }

    fn is_identity_vartime(self, point: &Projective) -> bool {
        let [x, y, z] = point.0.map(|number| self.multiply_vartime(&number, &ONE));
        x == ZERO && y == z
    }

    /// Whether 8 times what is left of `total`, less the `parts`, is the identity.
    pub(crate) fn vanishes_times_8(
        self,
        total: &ProjectiveAddend,
        parts: &[ProjectiveAddend],
    ) -> bool {
        let room = &mut Room::new();
        let mut sum = Sum::new(self, room);
        sum.add(total, false);
        parts.iter().for_each(|part| sum.add(part, true));
        sum.double(3);
        self.is_identity_vartime(&sum.point())
    }

    /// Whether 8 times their difference is the identity.
    pub(crate) fn differ_by_torsion_vartime(
        self,
        Projective([x, y, z]): &Projective,
        other: &AffineAddend,
    ) -> bool {
        let extended = [(x, z), (y, z), (z, z), (x, y)].map(|(a, b)| self.multiply_vartime(a, b));
        self.is_identity_vartime(&self.difference_times_8(&extended, other))
    }

    #[inline(never)] // As for `addend_of`.
    fn difference_times_8(self, extended: &[Number; 4], other: &AffineAddend) -> Projective {
        let room = &mut Room::new();
        let mut sum = Sum::new(self, room);
        sum.set(extended);
        sum.add_affine(other, true);
        sum.double(3);
        sum.point()
    }

    /// Scales addends to W = 1, with one inversion.
    pub(crate) fn normalize_vartime(self, addends: &[ProjectiveAddend]) -> Vec<AffineAddend> {
        let inverses = self.invert_all_vartime(addends, |addend| &addend.0[3]);
        let scale = |(ProjectiveAddend([p, m, d, _]), inverse): (&ProjectiveAddend, &Number)| {
            AffineAddend([p, m, d].map(|number| self.multiply_vartime(number, inverse)))
        };
        addends.iter().zip(&inverses).map(scale).collect()
    }

    /// RFC 8032, section 5.1.2.
    pub(crate) fn encode_vartime(self, point: &Projective) -> [u8; 32] {
        self.encode_with(point, &self.invert_vartime(&point.0[2]))
    }

    /// The same for many points, with one inversion.
    pub(crate) fn encode_all_vartime(self, points: &[Projective]) -> Vec<[u8; 32]> {
        let inverses = self.invert_all_vartime(points, |point| &point.0[2]);
        let encode = |(point, inverse)| self.encode_with(point, inverse);
        points.iter().zip(&inverses).map(encode).collect()
    }

    fn encode_with(self, Projective([x, y, _]): &Projective, z_inverse: &Number) -> [u8; 32] {
        let [x, mut y] = [x, y].map(|number| self.multiply_vartime(number, z_inverse));
        y[3] |= x[0] << 63;
        from_words(&y)
    }

    /// Euclid's algorithm is faster than the kernel, which runs in constant time.
    fn invert_vartime(self, number: &Number) -> Number {
        euclid::inverse_vartime(number)
            .filter(|inverse| self.multiply_vartime(inverse, number) == ONE)
            .unwrap_or_else(|| to_words(&self.invert(&from_words(number))))
    }

    /// Montgomery's trick. No denominator is zero, since the addition law is complete.
    fn invert_all_vartime<T>(
        self,
        items: &[T],
        denominator: impl Fn(&T) -> &Number,
    ) -> Vec<Number> {
        let mut product = ONE;
        let mut results = Vec::with_capacity(items.len());
        for item in items {
            results.push(product);
            product = self.multiply_vartime(&product, denominator(item));
        }
        let mut inverse = self.invert_vartime(&product);
        for (item, result) in items.iter().zip(&mut results).rev() {
            *result = self.multiply_vartime(result, &inverse);
            inverse = self.multiply_vartime(&inverse, denominator(item));
        }
        results
    }
}
