//! One block of SHA-512: FIPS 180-4, section 6.4.2, unrolled.
//!
//! a to h stay in r8 to r15, and the letters move round the registers instead of the values. The
//! schedule runs in vectors beside the rounds if there are any, and otherwise in the frame.

mod rounds;
mod schedule;

use super::{Code, T, TABLE, load, word};
use crate::sha512::ROUNDS;
use crate::slots::frame::{BLOCK, STATE};
use crate::slots::hash_operation::after_rounds;
use crate::table::round_constant;
use crate::targets::assembler::{Line, cut, emit};
use devkit::manifest::Feature;
use rounds::Rounds;

pub fn compress(code: &mut Code, features: &[Feature]) {
    let vectors = schedule::in_vectors(features);
    load(code, &T, STATE);
    let mut rounds = Rounds::start(code, features);
    let at_a_time = vectors.map_or(1, |vectors| vectors.words());
    for first in (0..ROUNDS).step_by(at_a_time) {
        let mut some_rounds = Code::new();
        for t in first..first + at_a_time {
            let (code, h) = (&mut some_rounds, rounds.h());
            let (w, k) = (word(BLOCK.at(t % 16)), constant(t));
            match (t, vectors) {
                (0..16, _) => emit!(code, "add {h}, {w}", "add {h}, qword ptr {k}"),
                (_, Some(vectors)) => {
                    let sum = vectors.stored(t);
                    emit!(code, "add {h}, {sum}");
                }
                (_, None) => {
                    let w = schedule::next_word(code, &rounds, t);
                    emit!(code, "add {h}, {w}", "add {h}, qword ptr {k}");
                }
            }
            rounds.finish_round(code);
            code.push(Line::Comment(cut(&rounds.letters, &after_rounds(t + 1))));
        }
        let mut beside = Code::new();
        if let Some(vectors) = vectors {
            vectors.beside_rounds(code, &mut beside, first);
        }
        interleave(code, some_rounds, beside);
    }
    for (i, register) in rounds.letters.into_iter().enumerate() {
        let old = word(STATE.at(i));
        emit!(code, "add {old}, {register}");
    }
}

/// The address of K_t.
fn constant(t: usize) -> String {
    format!("[{TABLE} + {}]/*K[{t}]*/", 8 * round_constant(t))
}

/// Spreads the lines of `beside` evenly among the others, with its last at the very end.
fn interleave(code: &mut Code, main: Code, beside: Code) {
    let (main_count, beside_count) = (main.len(), beside.len());
    let mut beside = beside.into_iter();
    for (index, line) in main.into_iter().enumerate() {
        let due = |lines: usize| lines * beside_count / main_count;
        code.push(line);
        code.extend(beside.by_ref().take(due(index + 1) - due(index)));
    }
}
