//! Seeded operands that reach the carries which uniform ones almost never do.

use crate::model::{L, P, bytes, int};
use num_bigint::BigUint;

/// Neighbours of 0, of the limb boundaries, and of multiples of p and L.
pub fn special() -> Vec<[u8; 32]> {
    let powers = [51, 64, 128, 192, 252, 255, 256].map(|bits| int(1) << bits);
    let multiples = [
        int(0),
        P.clone(),
        &*P * 2u32,
        &*P / 2u32,
        L.clone(),
        &*L / 2u32,
        &*L * 8u32,
        &*L * 15u32,
    ];
    let centres = powers.into_iter().chain(multiples);
    let wrap: BigUint = int(1) << 256;
    let mut values: Vec<_> = centres
        .flat_map(|centre: BigUint| (0..5u32).map(move |offset| centre.clone() + offset))
        .map(|value| bytes(&((value + &wrap - 2u32) % &wrap)))
        .collect();
    values.sort();
    values.dedup();
    values
}

pub struct Operands {
    rng: fastrand::Rng,
    special: Vec<[u8; 32]>,
}

impl Operands {
    pub fn new(seed: u64) -> Self {
        Self {
            rng: fastrand::Rng::with_seed(seed),
            special: special(),
        }
    }

    pub fn uniform(&mut self) -> [u8; 32] {
        std::array::from_fn(|_| self.rng.u8(..))
    }

    /// A special value, a uniform one, or one whose limbs or bytes are mostly zeros and ones.
    pub fn any(&mut self) -> [u8; 32] {
        let mut value = self.uniform();
        match self.rng.u8(..6) {
            0 => return self.special[self.rng.usize(..self.special.len())],
            1 => {}
            2 => value = [value[0]; 32],
            kind => {
                for limb in value.chunks_mut([8, 8, 1][usize::from(kind) - 3]) {
                    match self.rng.u8(..5) {
                        0 | 1 => limb.fill(0),
                        2 | 3 => limb.fill(0xff),
                        _ => {}
                    }
                }
            }
        }
        value
    }

    /// Every special value, and then `count` of any kind.
    pub fn sweep(&mut self, count: usize) -> Vec<[u8; 32]> {
        self.special
            .clone()
            .into_iter()
            .chain((0..count).map(|_| self.any()))
            .collect()
    }
}
