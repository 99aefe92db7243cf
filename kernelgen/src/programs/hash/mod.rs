//! SHA-512 (FIPS 180-4) of the message, after none, 32 or 64 bytes of the frame.
//!
//! Those prefixes are whole words, so each word of a block is one of four things:
//!
//! ```text
//! | prefix | whole words of the message | ENDING | zeros | the length in bits |
//! ```
//!
//! where ENDING is the message's last 0 to 7 bytes and then 0x80. Branches depend on the length alone.

pub mod lanes;
mod padding;

use crate::routine;
use crate::sha512::initial_hash;
use crate::slots::frame::*;
use crate::slots::hash_operation::HashOperation::*;
use crate::slots::operation::{BitField, Operation::*};
use crate::slots::program::{Program, Routine};
use padding::{LAST_WORD, advance, fill_block_from};

/// WIDE = SHA-512(message), as a little-endian number.
pub const HASH_MESSAGE: Routine = routine!(hash_message);
fn hash_message(program: &mut Program) {
    hash_after(program, 0);
}

/// WIDE = SHA-512(IN0 ‖ message).
pub const HASH_AFTER_32: Routine = routine!(hash_after_32);
fn hash_after_32(program: &mut Program) {
    hash_after(program, 4);
}

/// WIDE = SHA-512(IN0 ‖ IN1 ‖ message).
pub const HASH_AFTER_64: Routine = routine!(hash_after_64);
fn hash_after_64(program: &mut Program) {
    hash_after(program, 8);
}

fn hash_after(program: &mut Program, prefix_words: usize) {
    let prefix_bytes = 8 * prefix_words as u64;
    program.call(routine!(start_hash));
    program.run_hash((0..prefix_words).map(|i| Reverse(BLOCK.at(i), IN0.at(i))));
    fill_block_from(program, prefix_words);
    program.run([
        Bits(TOTAL, MESSAGE_LENGTH, BitField::WHOLE.after_adding(prefix_bytes)),
        // The blocks after the first. The padding is at least 17 bytes.
        Bits(OUTER, MESSAGE_LENGTH, BitField::new(7, 57).after_adding(prefix_bytes + 16)),
    ]);
    program.call(routine!(finish_hash));
}

fn start_hash(program: &mut Program) {
    program.call(LAST_WORD);
    program.run(
        initial_hash()
            .enumerate()
            .map(|(i, word)| SetWord(STATE.at(i), word)),
    );
    program.run([SetWord(CURSOR, 0)]);
}

/// Hashes BLOCK and OUTER more blocks, of which the last gets the length TOTAL.
fn finish_hash(program: &mut Program) {
    program.when_public(OUTER, |program| {
        program.count_down(OUTER, |block| {
            block.call(routine!(compress));
            block.call(routine!(next_block));
        });
    });
    program.run([
        Bits(BLOCK.at(14), TOTAL, BitField::new(61, 3)),
        Bits(BLOCK.at(15), TOTAL, BitField::new(0, 61).times(8)),
    ]);
    program.call(routine!(compress));
    program.run_hash((0..8).map(|i| Reverse(WIDE.at(i), STATE.at(i))));
}

fn next_block(program: &mut Program) {
    program.run_hash([Remains { flag: INNER, bytes: 128 }]);
    program.when_public(INNER, load_block);
    program.run([Bits(INNER, INNER, BitField::WHOLE.times(-1).plus(1))]);
    program.when_public(INNER, |program| fill_block_from(program, 0));
}

fn load_block(program: &mut Program) {
    program.run_hash([LoadWords { to: BLOCK, skip: 0, words: 16 }]);
    advance(program, 128);
}

fn compress(program: &mut Program) {
    program.run_hash([Compress]);
}

/// HASH_VALUE = the hash value after each whole block of the message, with no padding.
pub const HASH_BLOCKS: Routine = routine!(hash_blocks);
fn hash_blocks(program: &mut Program) {
    let copy =
        |to: Slot, from: Slot| (0..8).map(move |i| Bits(to.at(i), from.at(i), BitField::WHOLE));
    program.run(copy(STATE, HASH_VALUE));
    program.run([
        SetWord(CURSOR, 0),
        Bits(OUTER, MESSAGE_LENGTH, BitField::new(7, 57)),
    ]);
    program.when_public(OUTER, |program| {
        program.count_down(OUTER, |block| {
            load_block(block);
            block.call(routine!(compress));
        });
    });
    program.run(copy(HASH_VALUE, STATE));
}
