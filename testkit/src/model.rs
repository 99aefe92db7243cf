//! RFC 7748 and RFC 8032 on big integers: slow, and short enough to check by eye.

use num_bigint::BigUint;
use std::sync::LazyLock;

pub static P: LazyLock<BigUint> = LazyLock::new(|| (int(1) << 255) - 19u32);
pub static L: LazyLock<BigUint> =
    LazyLock::new(|| (int(1) << 252) + 27742317777372353535851937790883648493u128);
pub static D: LazyLock<BigUint> = LazyLock::new(|| neg(&div(&int(121665), &int(121666))));
pub static SQRT_MINUS_ONE: LazyLock<BigUint> =
    LazyLock::new(|| int(2).modpow(&((&*P - 1u32) / 4u32), &P));
/// The base point: y = 4/5, with an even x.
pub static B: LazyLock<Point> =
    LazyLock::new(|| Point::decode(&bytes(&div(&int(4), &int(5)))).expect("B is on the curve"));

pub fn int(n: u64) -> BigUint {
    BigUint::from(n)
}

pub fn from_bytes(little_endian: &[u8]) -> BigUint {
    BigUint::from_bytes_le(little_endian)
}

/// The little-endian encoding of a number below 2^256.
pub fn bytes(n: &BigUint) -> [u8; 32] {
    let digits = n.to_bytes_le();
    let mut out = [0; 32];
    out[..digits.len()].copy_from_slice(&digits);
    out
}

pub fn low_255_bits(encoding: &[u8; 32]) -> BigUint {
    from_bytes(encoding) % (int(1) << 255)
}

pub fn neg(a: &BigUint) -> BigUint {
    (&*P - a % &*P) % &*P
}

pub fn sub(a: &BigUint, b: &BigUint) -> BigUint {
    (a + neg(b)) % &*P
}

/// a/b mod p, and 0 if b is 0.
pub fn div(a: &BigUint, b: &BigUint) -> BigUint {
    a * b.modpow(&(&*P - 2u32), &P) % &*P
}

/// RFC 7748, section 5.
pub fn x25519(scalar: &[u8; 32], u: &[u8; 32]) -> [u8; 32] {
    let k = clamp(scalar);
    let x1 = low_255_bits(u);
    let mut pair = [(int(1), int(0)), (x1.clone(), int(1))];
    for t in (0..255).rev() {
        let bit = usize::from(k.bit(t));
        let ((x2, z2), (x3, z3)) = (&pair[bit], &pair[1 - bit]);
        let (a, b) = (x2 + z2, sub(x2, z2));
        let (aa, bb) = (a.pow(2), b.pow(2));
        let e = sub(&aa, &bb);
        let (da, cb) = (sub(x3, z3) * a, (x3 + z3) * b);
        pair[1 - bit] = ((&da + &cb).pow(2) % &*P, &x1 * sub(&da, &cb).pow(2) % &*P);
        pair[bit] = (&aa * bb % &*P, &e * (aa + 121665u32 * &e) % &*P);
    }
    bytes(&div(&pair[0].0, &pair[0].1))
}

pub fn clamp(scalar: &[u8; 32]) -> BigUint {
    (low_255_bits(scalar) >> 3u32 << 3u32) | (int(1) << 254u32)
}

/// A point of edwards25519 in projective coordinates.
#[derive(Clone, Debug)]
pub struct Point {
    x: BigUint,
    y: BigUint,
    z: BigUint,
}

impl Point {
    pub fn identity() -> Self {
        Self {
            x: int(0),
            y: int(1),
            z: int(1),
        }
    }

    /// RFC 8032, section 5.1.3, but y is taken mod p and x = 0 may have the sign bit.
    pub fn decode(encoding: &[u8; 32]) -> Option<Self> {
        let y = low_255_bits(encoding) % &*P;
        let xx = div(&sub(&y.pow(2), &int(1)), &(&*D * y.pow(2) + 1u32));
        let root = xx.modpow(&((&*P + 3u32) / 8u32), &P);
        let x = [&root * &*SQRT_MINUS_ONE % &*P, root]
            .into_iter()
            .find(|x| x.pow(2) % &*P == xx)?;
        let x = if x.bit(0) == (encoding[31] >> 7 == 1) {
            x
        } else {
            neg(&x)
        };
        Some(Self { x, y, z: int(1) })
    }

    pub fn affine(&self) -> (BigUint, BigUint) {
        let inverse = div(&int(1), &self.z);
        (&self.x * &inverse % &*P, &self.y * &inverse % &*P)
    }

    pub fn encode(&self) -> [u8; 32] {
        let (x, y) = self.affine();
        bytes(&(y + ((x % 2u32) << 255)))
    }

    /// The complete addition law, with its denominators cleared.
    pub fn add(&self, other: &Self) -> Self {
        let z = &self.z * &other.z % &*P;
        let (xx, yy) = (&self.x * &other.x % &*P, &self.y * &other.y % &*P);
        let dxxyy = &*D * &xx * &yy;
        let (under_x, under_y) = ((z.pow(2) + &dxxyy) % &*P, sub(&z.pow(2), &dxxyy));
        Self {
            x: &z * (&self.x * &other.y + &self.y * &other.x) * &under_y % &*P,
            y: &z * (yy + xx) * &under_x % &*P,
            z: under_x * under_y % &*P,
        }
    }

    pub fn negate(&self) -> Self {
        Self {
            x: neg(&self.x),
            ..self.clone()
        }
    }

    pub fn times(&self, n: &BigUint) -> Self {
        (0..n.bits()).rev().fold(Self::identity(), |sum, i| {
            let doubled = sum.add(&sum);
            if n.bit(i) { doubled.add(self) } else { doubled }
        })
    }

    pub fn is_identity(&self) -> bool {
        self.x == int(0) && self.y == self.z
    }

    pub fn has_small_order(&self) -> bool {
        self.times(&int(8)).is_identity()
    }
}

/// [S]B − R − [k]A, which the verification equation wants to be the identity.
pub fn residue(a: &Point, r: &Point, s: &BigUint, k: &BigUint) -> Point {
    B.times(s).add(&r.add(&a.times(k)).negate())
}

/// The eight points of small order, as the multiples of one of order 8.
pub fn torsion() -> Vec<Point> {
    let generator = (2..)
        .filter_map(|y| Point::decode(&bytes(&int(y))))
        .map(|point| point.times(&L))
        .find(|point| !point.times(&int(4)).is_identity())
        .expect("the cofactor is 8");
    (0..8).map(|i| generator.times(&int(i))).collect()
}
