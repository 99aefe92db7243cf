//! One block of SHA-512 in each lane. The caller cuts its messages into blocks, since a kernel can read only one.

use crate::routine;
use crate::sha512::{ROUNDS, round_constants};
use crate::slots::frame::*;
use crate::slots::lane_hash_operation::{LaneHashOperation::*, STAGE_ROUNDS};
use crate::slots::operation::Operation::{Clear, HashLanes, SetWord};
use crate::slots::program::Program;

/// LANE_HASH_VALUES = the next hash values, from LANE_BLOCKS.
pub fn sha512_block_batch_kernel(program: &mut Program) {
    let mut constants = round_constants();
    program.run([HashLanes(StartLetters)]);
    for stage in 0..ROUNDS / STAGE_ROUNDS {
        if stage > 0 {
            program.call(routine!(next_words_lanes));
        }
        let words = (0..STAGE_ROUNDS).zip(&mut constants);
        program.run(words.map(|(t, k)| SetWord(ROUND_CONSTANTS.at(t), k)));
        program.call(routine!(rounds_lanes));
    }
    program.run([
        HashLanes(AddLetters),
        Clear(LANE_BLOCKS, LANE_HASH_END.index() - LANE_BLOCKS.index()),
    ]);
}

fn next_words_lanes(program: &mut Program) {
    program.run([HashLanes(NextWords)]);
}

fn rounds_lanes(program: &mut Program) {
    program.run([HashLanes(Rounds)]);
}
