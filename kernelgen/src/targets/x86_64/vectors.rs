//! Hands each operation on vectors to its generator: that of its radix, if it is arithmetic.

use super::vector::{Size, digits, hashing, items, limbs, lookups, movement};
use super::{Code, avx2, ifma, words};
use crate::slots::across_operation::AcrossOperation;
use crate::slots::frame::Slot;
use crate::slots::item_operation::ItemOperation;
use crate::slots::lane_hash_operation::LaneHashOperation;
use crate::slots::lane_operation::LaneOperation;
use crate::slots::operation::Operation;
use crate::slots::radix::Radix;

/// The slot that one operation leaves in registers for the next, if any.
pub fn handed_over(radix: Radix, first: &Operation, second: &Operation) -> Option<(Slot, Size)> {
    ifma::handed_over(first, second).filter(|_| radix == Radix::Radix51)
}

pub fn lower(radix: Radix, operation: &Operation, is_handed_over: bool) -> Code {
    let mut code = Code::new();
    match *operation {
        Operation::Across(operation) => across(&mut code, radix, operation, is_handed_over),
        Operation::Lanes(operation) => lanes(&mut code, radix, operation, is_handed_over),
        Operation::Items(operation) => items(&mut code, radix, operation),
        // These are short enough as they are, and the proofs know Ch and Maj by the order of their operands.
        Operation::HashLanes(operation) => return hash_lanes(Size::of(radix), operation),
        _ => unreachable!("it has no vectors"),
    }
    match radix {
        Radix::Radix25 => avx2::shorten(code),
        // EVEX scales a short displacement by the size of the vector, so that it reaches the whole frame.
        Radix::Radix51 => code,
    }
}

fn across(code: &mut Code, radix: Radix, operation: AcrossOperation, is_handed_over: bool) {
    use AcrossOperation::*;
    match (operation, radix) {
        (Spread(d, a), _) => limbs::spread(code, radix, d, a),
        (FromLane { to, from, lane }, _) => {
            limbs::from_lane(code, radix, Size::Ymm, to, from, lane)
        }
        (_, Radix::Radix25) => code.extend(avx2::across(operation)),
        (_, Radix::Radix51) => ifma::across(code, operation, is_handed_over),
    }
}

fn lanes(code: &mut Code, radix: Radix, operation: LaneOperation, is_handed_over: bool) {
    use LaneOperation::*;
    match (operation, radix) {
        (Copy(d, a), _) => movement::copy(code, radix, d, a),
        (Select { to, flags, then, otherwise }, _) => {
            movement::select(code, radix, to, flags, then, otherwise)
        }
        (Pick { to, index, first, stride }, _) => {
            movement::pick(code, radix, to, index, first, stride)
        }
        (Rotate { to, from, by }, _) => movement::rotate(code, radix, to, from, by),
        (Split(d, a), _) => limbs::split(code, radix, d, a),
        (Join(d, a), _) => limbs::join(code, radix, d, a),
        (FirstLane(d, a), _) => limbs::from_lane(code, radix, Size::of(radix), d, a, 0),
        (_, Radix::Radix25) => code.extend(avx2::lanes(operation)),
        (_, Radix::Radix51) => ifma::lanes(code, operation, is_handed_over),
    }
}

fn hash_lanes(size: Size, operation: LaneHashOperation) -> Code {
    use LaneHashOperation::*;
    let mut code = Code::new();
    match operation {
        StartLetters => hashing::start_letters(&mut code, size),
        Rounds => hashing::rounds(&mut code, size),
        NextWords => hashing::next_words(&mut code, size),
        AddLetters => hashing::add_letters(&mut code, size),
    }
    code
}

fn items(code: &mut Code, radix: Radix, operation: ItemOperation) {
    use ItemOperation::*;
    let (size, lanes) = (Size::of(radix), radix.lanes());
    match operation {
        CountLanes(d) => words::set(code, d, lanes as u64),
        CountRounds { to, rows } => words::set(code, to, (rows / lanes) as u64),
        Take { part, to, from } => items::take(code, part, to, from),
        Put { part, to, from } => items::put(code, size, part, to, from),
        Fill(d, a) => items::fill(code, size, d, a),
        KeepLanes(d, a) => items::keep_lanes(code, size, d, a),
        AddRow { to, row } => items::add_row(code, size, to, row),
        ShiftUp { numbers, bits } => digits::shift_up(code, size, numbers, bits),
        ShiftRound { numbers, bits } => digits::shift_up(code, size, numbers, bits * lanes as u32),
        TopDigit { numbers, bits } => digits::top_digit(code, size, numbers, bits),
        NextSwap(numbers) => digits::next_swap(code, size, numbers),
        ScanRow => lookups::scan_row(code, size),
        LookUpRows(lookup) => lookups::look_up_rows(code, size, lookup),
    }
}
