//! Signatures on which libraries disagree, with what the model says about each.

use crate::model::{B, L, P, Point, bytes, from_bytes, int, residue, torsion};
use num_bigint::BigUint;
use sha2::{Digest, Sha512};
use std::sync::LazyLock;

pub struct Case {
    pub name: String,
    pub public: [u8; 32],
    pub message: Vec<u8>,
    pub signature: [u8; 64],
    /// Whether the design's table accepts it under Strict, Rfc8032, OpenSsl and Zip215.
    pub valid: [bool; 4],
}

pub static CASES: LazyLock<Vec<Case>> = LazyLock::new(generate);

/// An encoding, and the multiple of B in its point.
#[derive(Clone)]
struct Part {
    name: String,
    encoding: [u8; 32],
    scalar: BigUint,
}

fn hash_to_scalar(parts: &[&[u8]]) -> BigUint {
    from_bytes(&Sha512::digest(parts.concat())) % &*L
}

/// The 19 values of y that have a second encoding, with either sign. Some are off the curve.
pub fn unreduced_encodings() -> Vec<[u8; 32]> {
    let signed = |y: BigUint| [bytes(&y), bytes(&(y + (int(1) << 255)))];
    (0..19u32).flat_map(|y| signed(&*P + y)).collect()
}

/// All 14 encodings of the 8 points of small order.
pub fn small_order_encodings() -> Vec<[u8; 32]> {
    let negative_zero = [int(1), &*P - 1u32].map(|y| bytes(&(y + (int(1) << 255))));
    let canonical: Vec<_> = torsion().iter().map(Point::encode).collect();
    let all = canonical
        .into_iter()
        .chain(negative_zero)
        .chain(unreduced_encodings());
    all.filter(|encoding| Point::decode(encoding).is_some_and(|point| point.has_small_order()))
        .collect()
}

fn generate() -> Vec<Case> {
    let offsets = |label: &str| -> Vec<Part> {
        let scalar = hash_to_scalar(&[label.as_bytes()]);
        let point = B.times(&scalar);
        let part = |(i, offset)| Part {
            name: format!("honest + T{i}"),
            encoding: point.add(&offset).encode(),
            scalar: scalar.clone(),
        };
        torsion().into_iter().enumerate().map(part).collect()
    };
    let unknown = |encodings: Vec<[u8; 32]>| -> Vec<Part> {
        let part = |encoding| Part {
            name: hex::encode(encoding),
            encoding,
            scalar: int(0),
        };
        encodings.into_iter().map(part).collect()
    };
    let (keys, nonces) = (offsets("key"), offsets("nonce"));
    let small = unknown(small_order_encodings());
    let mut cases = Vec::new();

    let all_keys = [&keys[..], &small].concat();
    let all_nonces = [&nonces[..], &small].concat();
    let offset_of = |part: &Part| {
        Point::decode(&part.encoding)
            .expect("it is on the curve")
            .add(&B.times(&part.scalar).negate())
    };
    let nonce_offsets: Vec<_> = all_nonces.iter().map(offset_of).collect();
    for a in &all_keys {
        let key_offset = offset_of(a);
        for (r, nonce_offset) in all_nonces.iter().zip(&nonce_offsets) {
            // Without the cofactor the equation holds only if the offsets cancel, which depends on k mod 8.
            let cancels = |&message: &u8| {
                let k = hash_to_scalar(&[&r.encoding, &a.encoding, &[message]]);
                key_offset
                    .times(&(k % 8u32))
                    .add(nonce_offset)
                    .is_identity()
            };
            let messages = [
                (0..96).find(cancels),
                (0..96).find(|message| !cancels(message)),
            ];
            cases.extend(
                messages
                    .into_iter()
                    .flatten()
                    .map(|message| sign(a, r, message, &int(0))),
            );
        }
    }
    for odd in unknown([unreduced_encodings(), vec![bytes(&int(2))]].concat()) {
        cases.extend([
            sign(&odd, &nonces[0], 0, &int(0)),
            sign(&keys[0], &odd, 0, &int(0)),
        ]);
    }
    for excess in [
        int(1),
        L.clone(),
        &*L * 2u32,
        &*L * 8u32,
        &*L * 14u32,
        int(1) << 255,
    ] {
        cases.extend([
            sign(&keys[0], &nonces[0], 0, &excess),
            sign(&small[0], &small[0], 0, &excess),
        ]);
    }
    cases
}

/// Signs as if the offsets were not there, and adds `excess` to S.
fn sign(a: &Part, r: &Part, message: u8, excess: &BigUint) -> Case {
    let k = hash_to_scalar(&[&r.encoding, &a.encoding, &[message]]);
    let s = (&r.scalar + &k * &a.scalar) % &*L + excess;
    Case {
        name: format!(
            "A = {}, R = {}, message {message}, S + {excess}",
            a.name, r.name
        ),
        public: a.encoding,
        message: vec![message],
        signature: [r.encoding, bytes(&s)]
            .concat()
            .try_into()
            .expect("32 + 32 bytes"),
        valid: verdicts(&a.encoding, &r.encoding, &s, &k),
    }
}

fn verdicts(a_bytes: &[u8; 32], r_bytes: &[u8; 32], s: &BigUint, k: &BigUint) -> [bool; 4] {
    let (Some(a), Some(r), true) = (Point::decode(a_bytes), Point::decode(r_bytes), *s < *L) else {
        return [false; 4];
    };
    let residue = residue(&a, &r, s, k);
    let openssl = residue.is_identity() && r.encode() == *r_bytes;
    let rfc8032 = openssl && a.encode() == *a_bytes;
    let strict = rfc8032 && !a.has_small_order() && !r.has_small_order();
    [strict, rfc8032, openssl, residue.has_small_order()]
}
