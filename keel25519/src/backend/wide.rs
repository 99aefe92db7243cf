//! Arithmetic mod 2^256 on public numbers, in variable time.

pub(super) type Wide = [u64; 4];

fn split(a: &Wide) -> (u128, u128) {
    let join = |low: u64, high: u64| u128::from(low) | u128::from(high) << 64;
    (join(a[0], a[1]), join(a[2], a[3]))
}

fn unsplit(low: u128, high: u128) -> Wide {
    [
        low as u64,
        (low >> 64) as u64,
        high as u64,
        (high >> 64) as u64,
    ]
}

pub(super) fn bits(a: &Wide) -> u32 {
    match split(a) {
        (low, 0) => 128 - low.leading_zeros(),
        (_, high) => 256 - high.leading_zeros(),
    }
}

pub(super) fn add(a: &Wide, b: &Wide) -> Wide {
    let ((a_low, a_high), (b_low, b_high)) = (split(a), split(b));
    let (low, carry) = a_low.overflowing_add(b_low);
    unsplit(low, a_high.wrapping_add(b_high).wrapping_add(carry.into()))
}

/// a − b, and whether a < b.
pub(super) fn sub(a: &Wide, b: &Wide) -> (Wide, bool) {
    let ((a_low, a_high), (b_low, b_high)) = (split(a), split(b));
    let (low, borrow) = a_low.overflowing_sub(b_low);
    let (high, first) = a_high.overflowing_sub(b_high);
    let (high, second) = high.overflowing_sub(borrow.into());
    (unsplit(low, high), first | second)
}

pub(super) fn scale(a: &Wide, factor: u64) -> Wide {
    let mut carry = 0;
    core::array::from_fn(|i| {
        let product = u128::from(a[i]) * u128::from(factor) + carry;
        carry = product >> 64;
        product as u64
    })
}

pub(super) fn shift_left(a: &Wide, shift: u32) -> Wide {
    let mut shifted = scale(a, 1 << (shift % 64));
    for _ in 0..shift / 64 {
        shifted = [0, shifted[0], shifted[1], shifted[2]];
    }
    shifted
}

/// The 64 bits of `a` from bit `shift` up.
pub(super) fn word_at(a: &Wide, shift: u32) -> u64 {
    let word = |i: u32| u128::from(a.get(i as usize).copied().unwrap_or(0));
    ((word(shift / 64) | word(shift / 64 + 1) << 64) >> (shift % 64)) as u64
}
