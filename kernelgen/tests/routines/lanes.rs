use crate::harness::{Case, check_on};
use kernelgen::curve::{negate, p};
use kernelgen::field::x86_64::AVX2;
use kernelgen::frame::*;
use kernelgen::lane_operation::{LIMBS, LaneOperation, LaneOperation::*, limb_start, limb_width};
use num_bigint::BigUint;

const CARRIED: u64 = 1;
const LOOSE: u64 = 3;

fn largest(limb: usize, slack: u64) -> u64 {
    (slack << limb_width(limb)) + (1 << 20)
}

fn lanes(case: &Case, slot: Slot, slack: u64) -> [BigUint; 4] {
    let limb = |i, lane| {
        let word = case.word(slot.at(4 * i + lane));
        assert!(word <= largest(i, slack), "limb {i} is {word:#x}");
        BigUint::from(word) << limb_start(i)
    };
    [0, 1, 2, 3].map(|lane| (0..LIMBS).map(|i| limb(i, lane)).sum::<BigUint>() % p())
}

/// Lane 0 has the largest limbs, lane 1 extreme ones, and the others random ones.
fn any_lanes(case: &mut Case, slot: Slot, slack: u64) -> [BigUint; 4] {
    for i in 0..LIMBS {
        let top = largest(i, slack);
        let extreme = [0, (1 << limb_width(i)) - 1, top][case.rng.usize(0..3)];
        let limbs = [top, extreme, case.rng.u64(0..=top), case.rng.u64(0..=top)];
        case.frame.0[slot.index() + 4 * i..][..4].copy_from_slice(&limbs);
    }
    lanes(case, slot, slack)
}

fn check(operation: LaneOperation, property: impl Fn(&mut Case)) {
    check_on(
        &[AVX2],
        500,
        |program| program.run_lanes([operation]),
        property,
    );
}

fn check_binary(
    operation: LaneOperation,
    from: u64,
    to: u64,
    model: fn(&BigUint, &BigUint) -> BigUint,
) {
    check(operation, |case| {
        let (a, b) = (any_lanes(case, LA, from), any_lanes(case, LB, from));
        case.run();
        assert_eq!(
            lanes(case, LA, to),
            [0, 1, 2, 3].map(|l| model(&a[l], &b[l]) % p())
        );
    });
}

#[test]
fn arithmetic() {
    check_binary(Mul(LA, LA, LB), LOOSE, CARRIED, |a, b| a * b);
    check_binary(Square(LA, LA), LOOSE, CARRIED, |a, _| a * a);
    check_binary(AddMultiple(LA, LA, LB, 121665), LOOSE, CARRIED, |a, b| {
        a + b * 121665u32
    });
    check_binary(Add(LA, LA, LB), CARRIED, LOOSE, |a, b| a + b);
    check_binary(Sub(LA, LA, LB), CARRIED, LOOSE, |a, b| a + negate(b));
}

#[test]
fn select() {
    check(Select(LC, LANE_SWAPS, LA, LB), |case| {
        let choices = [any_lanes(case, LB, LOOSE), any_lanes(case, LA, LOOSE)];
        let flags = [0, 1, 2, 3].map(|lane| case.any(LANE_SWAPS.at(lane), 1) != BigUint::ZERO);
        case.run();
        assert_eq!(
            lanes(case, LC, LOOSE),
            [0, 1, 2, 3].map(|l| choices[usize::from(flags[l])][l].clone())
        );
    });
}

#[test]
fn into_lanes_and_out() {
    check(Spread(LA, STAGED0), |case| {
        let numbers = [0, 1, 2, 3].map(|lane| case.any(STAGED0.at(4 * lane), 4) % p());
        case.run();
        assert_eq!(lanes(case, LA, CARRIED), numbers);
    });
    for lane in 0..4 {
        check(FromLane(OUT, LA, lane), |case| {
            let numbers = any_lanes(case, LA, CARRIED);
            case.run();
            assert_eq!(case.residue(OUT), numbers[lane]);
        });
    }
}
