//! SHA-512 with a block in each lane: FIPS 180-4, section 6.4.2, word for word.

use super::super::word;
use super::{Code, Size};
use crate::sha512::{BIG_SIGMA, SMALL_SIGMA};
use crate::slots::frame::{LANE_BLOCKS, LANE_HASH_VALUES, LANE_LETTERS, ROUND_CONSTANTS};
use crate::slots::lane_hash_operation::{STAGE_ROUNDS, after_rounds, schedule_word};
use crate::targets::assembler::{Line, cut, emit};

pub fn start_letters(code: &mut Code, size: Size) {
    for i in 0..8 {
        size.load(code, size.register(i), &size.row(LANE_HASH_VALUES, i));
        size.store(code, &size.row(LANE_LETTERS, i), size.register(i));
    }
}

pub fn add_letters(code: &mut Code, size: Size) {
    for i in 0..8 {
        let (sum, value) = (size.register(i), size.row(LANE_HASH_VALUES, i));
        size.load(code, sum, &size.row(LANE_LETTERS, i));
        emit!(code, "vpaddq {sum}, {sum}, {value}");
        size.store(code, &value, sum);
    }
}

/// The letters move round the registers instead of the values, and are back in place after a stage.
///
/// Ch(e, f, g) = ((f ⊕ g) ∧ e) ⊕ g, and Maj(a, b, c) = ((b ⊕ c) ∧ (a ⊕ b)) ⊕ b.
pub fn rounds(code: &mut Code, size: Size) {
    let mut letters = size.registers([0, 1, 2, 3, 4, 5, 6, 7]);
    let [mut b_xor_c, mut a_xor_b, term] = size.registers([8, 9, 10]);
    for (i, letter) in letters.iter().enumerate() {
        size.load(code, letter, &size.row(LANE_LETTERS, i));
    }
    size.xor(code, b_xor_c, letters[1], letters[2]);
    for t in 0..STAGE_ROUNDS {
        let [a, b, c, d, e, f, g, h] = letters;
        let (k, w) = (word(ROUND_CONSTANTS.at(t)), size.row(LANE_BLOCKS, t));
        emit!(code, "vpbroadcastq {term}, {k}", "vpaddq {h}, {h}, {w}", "vpaddq {h}, {h}, {term}");
        size.xor(code, term, f, g);
        size.and(code, term, term, e);
        size.xor(code, term, term, g);
        emit!(code, "vpaddq {h}, {h}, {term}");
        add_big_sigma(code, size, h, 1, e);
        emit!(code, "vpaddq {d}, {d}, {h}");

        size.xor(code, a_xor_b, a, b);
        size.and(code, term, b_xor_c, a_xor_b);
        size.xor(code, term, term, b);
        emit!(code, "vpaddq {h}, {h}, {term}");
        add_big_sigma(code, size, h, 0, a);

        (letters, b_xor_c, a_xor_b) = ([h, a, b, c, d, e, f, g], a_xor_b, b_xor_c);
        cut_each_lane(code, size, &letters, |lane| after_rounds(lane, t + 1));
    }
    for (i, letter) in letters.iter().enumerate() {
        size.store(code, &size.row(LANE_LETTERS, i), letter);
    }
}

/// W_t = σ1(W_t-2) + W_t-7 + σ0(W_t-15) + W_t-16, in the place of the last. The latest two stay in registers.
pub fn next_words(code: &mut Code, size: Size) {
    let (place, held) = (|t| size.row(LANE_BLOCKS, t % 16), |t| size.register(t % 4));
    let old = |t| size.register(4 + t % 2);
    for (register, t) in [(old(0), 0), (held(14), 14), (held(15), 15)] {
        size.load(code, register, &place(t));
    }
    for t in 16..16 + STAGE_ROUNDS {
        let (new, back_16, back_15, back_7) = (held(t), old(t - 16), old(t - 15), place(t - 7));
        size.load(code, back_15, &place(t - 15));
        emit!(code, "vpaddq {new}, {back_16}, {back_7}");
        add_small_sigma(code, size, new, 0, back_15);
        add_small_sigma(code, size, new, 1, held(t - 2));
        cut_each_lane(code, size, &[new], |lane| schedule_word(lane, t));
        size.store(code, &place(t), new);
    }
}

/// The three parts of a Σ or a σ.
fn parts(size: Size) -> [&'static str; 3] {
    size.registers([11, 12, 13])
}

fn add_big_sigma(code: &mut Code, size: Size, sum: &str, which: usize, x: &str) {
    for (part, bits) in parts(size).into_iter().zip(BIG_SIGMA[which]) {
        size.rotate_right(code, part, x, bits);
    }
    add_parts(code, size, sum);
}

fn add_small_sigma(code: &mut Code, size: Size, sum: &str, which: usize, x: &str) {
    let ([shifted, one, other], [first, second, shift]) = (parts(size), SMALL_SIGMA[which]);
    emit!(code, "vpsrlq {shifted}, {x}, {shift}");
    size.rotate_right(code, one, x, first);
    size.rotate_right(code, other, x, second);
    add_parts(code, size, sum);
}

fn add_parts(code: &mut Code, size: Size, sum: &str) {
    let [sigma, one, other] = parts(size);
    size.xor_both(code, sigma, one, other);
    emit!(code, "vpaddq {sum}, {sum}, {sigma}");
}

fn cut_each_lane(code: &mut Code, size: Size, registers: &[&str], ghost: impl Fn(usize) -> String) {
    for lane in 0..size.lanes() {
        let places = registers
            .iter()
            .map(|register| format!("{register}_{lane}"));
        code.push(Line::Comment(cut(&Vec::from_iter(places), &ghost(lane))));
    }
}
