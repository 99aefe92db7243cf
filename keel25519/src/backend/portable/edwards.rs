//! Points of edwards25519, with the formulas and letters of RFC 8032, section 5.1.4.

use super::field::{Element, Loose};
use subtle::{Choice, ConditionallySelectable};

/// (X : Y : Z : T), where x = X/Z, y = Y/Z and xy = T/Z.
#[derive(Clone, Copy)]
pub(super) struct Extended {
    pub(super) x: Element,
    pub(super) y: Element,
    pub(super) z: Element,
    pub(super) t: Element,
}

/// A sum before its last multiplications: x = E/G and y = H/F.
#[derive(Clone, Copy)]
pub(super) struct Completed {
    e: Loose,
    f: Loose,
    g: Loose,
    h: Loose,
}

/// The second operand of an addition, when its Z is 1.
#[derive(Clone, Copy)]
pub(super) struct AffineAddend {
    pub(super) y_plus_x: Element,
    pub(super) y_minus_x: Element,
    pub(super) t_2d: Element,
}

/// The second operand of an addition.
#[derive(Clone, Copy)]
pub(super) struct Addend {
    numerators: AffineAddend,
    z: Element,
}

/// (x, y) by RFC 8032, section 5.1.3, but y is taken mod p and x = 0 may have the sign bit set.
pub(super) fn decode_vartime(encoding: &[u8; 32]) -> Option<(Element, Element)> {
    let y = Element::from_bytes(encoding);
    let u = (y.square() - Element::ONE).carry();
    let v = (Element::D * y.square() + Element::ONE).carry();
    // The RFC's u·v³·(u·v⁷)^((p − 5)/8), up to a fourth root of unity.
    let candidate = u * (u * v).pow_p_minus_5_over_8();
    let x = [candidate, candidate * Element::SQRT_MINUS_ONE]
        .into_iter()
        .find(|x| (v * x.square()).equals_vartime(u))?;
    Some((
        if x.parity() == encoding[31] >> 7 {
            x
        } else {
            -x
        },
        y,
    ))
}

impl Extended {
    pub(super) const IDENTITY: Self = Self {
        x: Element::ZERO,
        y: Element::ONE,
        z: Element::ONE,
        t: Element::ZERO,
    };

    pub(super) fn decode_vartime(encoding: &[u8; 32]) -> Option<Self> {
        decode_vartime(encoding).map(|(x, y)| Self {
            x,
            y,
            z: Element::ONE,
            t: x * y,
        })
    }

    pub(super) fn encode(&self) -> [u8; 32] {
        let inverse = self.z.invert();
        let mut encoding = (self.y * inverse).to_bytes();
        encoding[31] |= (self.x * inverse).parity() << 7;
        encoding
    }

    /// u = (1 + y)/(1 − y)
    pub(super) fn montgomery_u(&self) -> Element {
        (self.z + self.y) * (self.z - self.y).carry().invert()
    }

    pub(super) fn is_identity_vartime(&self) -> bool {
        self.x.equals_vartime(Element::ZERO) && self.y.equals_vartime(self.z)
    }

    pub(super) fn negate(&self) -> Self {
        Self {
            x: -self.x,
            t: -self.t,
            ..*self
        }
    }

    pub(super) fn to_addend(self) -> Addend {
        let numerators = AffineAddend {
            y_plus_x: (self.y + self.x).carry(),
            y_minus_x: (self.y - self.x).carry(),
            t_2d: (self.t + self.t) * Element::D,
        };
        Addend {
            numerators,
            z: self.z,
        }
    }

    pub(super) fn add(&self, other: &Addend) -> Completed {
        self.add_with(&other.numerators, (self.z + self.z) * other.z)
    }

    pub(super) fn add_affine(&self, other: &AffineAddend) -> Completed {
        self.add_with(other, (self.z + self.z).carry())
    }

    /// The addition, given D = 2·Z1·Z2.
    pub(super) fn add_with(&self, other: &AffineAddend, d: Element) -> Completed {
        let a = (self.y - self.x) * other.y_minus_x;
        let b = (self.y + self.x) * other.y_plus_x;
        let c = self.t * other.t_2d;
        Completed {
            e: b - a,
            f: d - c,
            g: d + c,
            h: b + a,
        }
    }

    /// [2^count]P, for a count of at least 1.
    pub(super) fn double_times(&self, count: u32) -> Self {
        let doubled = double(self.x, self.y, self.z);
        (1..count)
            .fold(doubled, |point, _| point.double())
            .to_extended()
    }
}

impl Completed {
    pub(super) fn identity() -> Self {
        let one = Element::ONE.into();
        Self {
            e: Element::ZERO.into(),
            f: one,
            g: one,
            h: one,
        }
    }

    pub(super) fn to_extended(self) -> Extended {
        let Self { e, f, g, h } = self;
        Extended {
            x: e * f,
            y: g * h,
            z: f * g,
            t: e * h,
        }
    }

    /// Doubling does not read T, which saves a multiplication.
    pub(super) fn double(&self) -> Self {
        double(self.e * self.f, self.g * self.h, self.f * self.g)
    }
}

fn double(x: Element, y: Element, z: Element) -> Completed {
    let a = x.square();
    let b = y.square();
    let zz = z.square();
    let c = (zz + zz).carry();
    let h = a + b;
    let e = h.carry() - (x + y).square();
    let g = a - b;
    let f = c + g.carry();
    Completed { e, f, g, h }
}

impl AffineAddend {
    pub(super) const IDENTITY: Self = Self {
        y_plus_x: Element::ONE,
        y_minus_x: Element::ONE,
        t_2d: Element::ZERO,
    };

    pub(super) fn negate(&self) -> Self {
        Self {
            y_plus_x: self.y_minus_x,
            y_minus_x: self.y_plus_x,
            t_2d: -self.t_2d,
        }
    }
}

impl ConditionallySelectable for AffineAddend {
    fn conditional_select(a: &Self, b: &Self, choice: Choice) -> Self {
        Self {
            y_plus_x: Element::conditional_select(&a.y_plus_x, &b.y_plus_x, choice),
            y_minus_x: Element::conditional_select(&a.y_minus_x, &b.y_minus_x, choice),
            t_2d: Element::conditional_select(&a.t_2d, &b.t_2d, choice),
        }
    }
}

impl Addend {
    pub(super) fn negate(&self) -> Self {
        Self {
            numerators: self.numerators.negate(),
            z: self.z,
        }
    }
}
