//! A prepared key's table for the lanes: a row of multiples for each signed 4-bit digit, so no doubling.

use crate::Backend;
use crate::backend::{AffineAddend, Room, Sum};
use crate::kernels::KeyTable;
use alloc::{boxed::Box, vec::Vec};

const ROWS: usize = 64;
const LARGEST_DIGIT: usize = 8;

/// The table that `ed25519_verify_prepared_vartime`'s theorem asks for, of this point A.
pub(crate) fn key_table(backend: Backend, point: AffineAddend) -> Box<KeyTable> {
    let room = &mut Room::new();
    let mut sum = Sum::new(backend, room);
    let identity = sum.addend();
    let mut addends = Vec::with_capacity(ROWS * (1 + LARGEST_DIGIT));
    sum.add_affine(&point, true);
    for _ in 0..ROWS {
        let unit = sum.addend();
        addends.extend([identity, unit]);
        for _ in 2..=LARGEST_DIGIT {
            sum.add(&unit, false);
            addends.push(sum.addend());
        }
        sum.double(1);
    }
    let entries: Box<[_]> = backend
        .normalize_vartime(&addends)
        .iter()
        .map(|addend| *addend.numbers())
        .collect();
    entries
        .try_into()
        .expect("there are as many entries as the kernel reads")
}
