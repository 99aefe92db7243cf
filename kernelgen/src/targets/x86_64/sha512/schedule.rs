//! The message schedule: W_t = σ1(W_t-2) + W_t-7 + σ0(W_t-15) + W_t-16.
//!
//! Only two words can be finished at once, since each needs the one two before it. There are three forms:
//!
//! - Without vectors, [`next_word`] works in the frame.
//! - AVX-512 rotates in one instruction, so [`Pairs`] takes the shortest path and leaves half the lanes idle.
//! - With AVX2 a σ takes ten, so [`Quads`] shares all but σ1 among four words. A whole block then fits Zen 3's
//!   cache of decoded instructions, and takes a fifth less time than one that does not.

use super::constant;
use super::rounds::{PART, Rounds, SUM};
use crate::sha512::{ROUNDS, SMALL_SIGMA};
use crate::slots::frame::{BLOCK, SCHEDULE};
use crate::slots::hash_operation::schedule_word;
use crate::targets::assembler::{Line, cut, emit};
use crate::targets::x86_64::vector::{self, vector, ymm};
use crate::targets::x86_64::{Code, Register, store, word};
use devkit::manifest::Feature;

/// Without vectors, BLOCK holds the last sixteen words. Gives the register with W_t.
pub fn next_word(code: &mut Code, rounds: &Rounds, t: usize) -> Register {
    let [back_16, back_15, back_7, back_2] =
        [16, 15, 7, 2].map(|back| word(BLOCK.at((t - back) % 16)));
    let w = rounds.spare;
    for (to, x, [first, second, shift]) in
        [(w, back_15, SMALL_SIGMA[0]), (SUM, back_2, SMALL_SIGMA[1])]
    {
        emit!(code, "mov {to}, {x}", "shr {to}, {shift}");
        for bits in [first, second] {
            rounds.rotate(code, PART, &x, bits);
            emit!(code, "xor {to}, {PART}");
        }
    }
    emit!(code, "add {w}, {back_16}", "add {w}, {back_7}", "add {w}, {SUM}");
    code.push(Line::Comment(cut(&[w], &schedule_word(t))));
    if t + 2 < ROUNDS {
        store(code, BLOCK.at(t % 16), &[w]);
    }
    w
}

/// A way to keep the last sixteen words in vectors.
pub trait InVectors {
    /// How many words it makes at a time.
    fn words(&self) -> usize;
    /// Makes the words from W_t on, and gives the register that holds them.
    fn make(&self, code: &mut Code, t: usize) -> String;

    /// What comes before the rounds from t on, and what runs beside them.
    fn beside_rounds(&self, before: &mut Code, beside: &mut Code, t: usize);

    /// Its last instruction overwrites what the rounds from t - 16 on read.
    fn make_and_store(&self, code: &mut Code, t: usize) {
        let (new, sum, k) = (self.make(code, t), ymm(8), constant(t));
        emit!(code, "vpaddq {sum}, {new}, {k}");
        vector::store(code, SCHEDULE, t % 16 / self.words(), &sum);
    }

    /// Where that leaves K_t + W_t.
    fn stored(&self, t: usize) -> String {
        word(SCHEDULE.at(4 * (t % 16 / self.words()) + t % self.words()))
    }
}

pub fn in_vectors(features: &[Feature]) -> Option<&'static dyn InVectors> {
    if features.contains(&Feature::Avx512Vl) {
        return Some(&Pairs);
    }
    features.contains(&Feature::Avx2).then_some(&Quads)
}

/// Tells the proof that these lanes hold W_(t + lane).
fn cut_lanes(code: &mut Code, register: &str, t: usize, lanes: [usize; 2]) {
    for lane in lanes {
        code.push(Line::Comment(cut(&[format!("{register}_{lane}")], &schedule_word(t + lane))));
    }
}

/// ymm0 to ymm7 hold the words in their low halves, and what the high halves compute is never used:
///
/// ```text
/// pair(t-16)  pair(t-14)  …  pair(t-8)  pair(t-6)  …  pair(t-2)
/// [-16|-15]   [-14|-13]      [-8|-7]    [-6|-5]       [-2|-1]
///       └──σ0──┘                 └───────┘            └─σ1─┘
/// ```
struct Pairs;

impl Pairs {
    /// The register that holds W_t and the next, for an even t.
    fn pair(t: usize) -> String {
        ymm(t / 2 % 8)
    }

    /// sum += σ0(x) or σ1(x).
    fn add_sigma(code: &mut Code, sum: &str, which: usize, x: &str) {
        let [first, second, shift] = SMALL_SIGMA[which];
        let [sigma, one, other] = [9, 10, 11].map(ymm);
        emit!(code, "vpsrlq {sigma}, {x}, {shift}");
        emit!(code, "vprorq {one}, {x}, {first}", "vprorq {other}, {x}, {second}");
        emit!(code, "vpternlogq {sigma}, {one}, {other}, 0x96", "vpaddq {sum}, {sum}, {sigma}");
    }
}

impl InVectors for Pairs {
    fn words(&self) -> usize {
        2
    }

    fn beside_rounds(&self, before: &mut Code, beside: &mut Code, t: usize) {
        if t == 0 {
            for t in (0..16).step_by(2) {
                let (pair, words) = (Self::pair(t), vector(BLOCK.at(t), 0));
                emit!(before, "vbroadcasti128 {pair}, {words}");
            }
        }
        if t + 16 < ROUNDS {
            self.make_and_store(beside, t + 16);
        }
    }

    fn make(&self, code: &mut Code, t: usize) -> String {
        let [new, back_14, back_8, back_6, back_2] =
            [16, 14, 8, 6, 2].map(|back| Self::pair(t - back));
        let between = ymm(8);
        emit!(code, "vpalignr {between}, {back_14}, {new}, 8");
        Self::add_sigma(code, &new, 0, &between);
        emit!(code, "vpalignr {between}, {back_6}, {back_8}, 8", "vpaddq {new}, {new}, {between}");
        Self::add_sigma(code, &new, 1, &back_2);
        cut_lanes(code, &new, t, [0, 1]);
        new
    }
}

/// ymm0 to ymm7 hold four words each, and start two words apart. VPALIGNR works within each half, so it finds
/// the four that start between two of them:
///
/// ```text
/// quad(t-16)  [-16|-15|-14|-13]
/// quad(t-14)  [-14|-13|-12|-11]
/// between     [-15|-14|-13|-12]
/// ```
struct Quads;

impl Quads {
    /// The register that holds W_t and the next three, for an even t.
    fn quad(t: usize) -> String {
        ymm(t / 2 % 8)
    }

    /// to = sum + σ0(x) or σ1(x).
    fn add_sigma(code: &mut Code, to: &str, sum: &str, which: usize, x: &str) {
        let [first, second, shift] = SMALL_SIGMA[which];
        let [sigma, one, other] = [9, 10, 11].map(ymm);
        emit!(code, "vpsrlq {sigma}, {x}, {shift}");
        for bits in [first, second] {
            let left = 64 - bits;
            emit!(code, "vpsrlq {one}, {x}, {bits}", "vpsllq {other}, {x}, {left}");
            emit!(code, "vpaddq {one}, {one}, {other}", "vpxor {sigma}, {sigma}, {one}");
        }
        emit!(code, "vpaddq {to}, {sum}, {sigma}");
    }
}

impl InVectors for Quads {
    fn words(&self) -> usize {
        4
    }

    /// The schedule starts four rounds late, since its loads must wait for BLOCK's words to reach the cache.
    fn beside_rounds(&self, before: &mut Code, beside: &mut Code, t: usize) {
        if t == 4 {
            for t in [0, 2, 4, 6, 8, 12] {
                vector::load(beside, &Self::quad(t), BLOCK.at(t), 0);
            }
        }
        if (16..ROUNDS).contains(&(t + 12)) {
            self.make_and_store(beside, t + 12);
        }
        // Without a taken branch, one miss in Zen 3's cache of decoded instructions slows the rest of the block.
        if t > 0 && t.is_multiple_of(8) {
            emit!(before, "jmp . + 2");
        }
    }

    fn make(&self, code: &mut Code, t: usize) -> String {
        let [new, back_14, back_8, back_6, back_4] =
            [16, 14, 8, 6, 4].map(|back| Self::quad(t - back));
        let [between, first_two] = [8, 12].map(ymm);
        emit!(code, "vperm2i128 {back_6}, {back_8}, {back_4}, 0x21");
        emit!(code, "vpalignr {between}, {back_14}, {new}, 8");
        Self::add_sigma(code, &new, &new, 0, &between);
        emit!(code, "vpalignr {between}, {back_6}, {back_8}, 8", "vpaddq {new}, {new}, {between}");

        // The low half takes σ1 of the last two words, and then the high half takes σ1 of the low.
        emit!(code, "vperm2i128 {between}, {back_4}, {back_4}, 0x11");
        Self::add_sigma(code, &first_two, &new, 1, &between);
        cut_lanes(code, &first_two, t, [0, 1]);
        emit!(code, "vperm2i128 {between}, {first_two}, {first_two}, 0x00");
        Self::add_sigma(code, &new, &new, 1, &between);
        cut_lanes(code, &new, t, [2, 3]);
        emit!(code, "vpblendd {new}, {new}, {first_two}, 0x0f");
        new
    }
}
