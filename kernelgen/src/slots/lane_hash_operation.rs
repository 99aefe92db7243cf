//! SHA-512's operations on a block in each lane. `proofs/slots/hashing_lanes.ml` has their contracts.
//!
//! A hash value is eight [rows](super::item_operation) and a block sixteen, with one word of each item in a row.

use super::frame::{LANE_BLOCKS, LANE_HASH_VALUES, LANE_LETTERS, ROUND_CONSTANTS, Slot};
use std::fmt;

/// The rounds come in stages of one block's words each.
pub const STAGE_ROUNDS: usize = 16;

/// All of these run in constant time.
#[derive(Clone, Copy, Debug)]
pub enum LaneHashOperation {
    /// LANE_LETTERS = LANE_HASH_VALUES.
    StartLetters,
    /// A stage of rounds on LANE_LETTERS, with K in ROUND_CONSTANTS and W in LANE_BLOCKS.
    Rounds,
    /// LANE_BLOCKS = the sixteen words of the schedule that follow its own.
    NextWords,
    /// LANE_HASH_VALUES += LANE_LETTERS, word by word.
    AddLetters,
}

use LaneHashOperation::*;

impl LaneHashOperation {
    pub fn equation(self) -> String {
        let equation = match self {
            StartLetters => "LANE_LETTERS = LANE_HASH_VALUES",
            Rounds => "16 rounds on LANE_LETTERS, with ROUND_CONSTANTS and LANE_BLOCKS",
            NextWords => "LANE_BLOCKS = the next 16 words of the schedule",
            AddLetters => "LANE_HASH_VALUES += LANE_LETTERS",
        };
        format!("each lane: {equation}")
    }

    pub fn results(self) -> Vec<Slot> {
        match self {
            StartLetters | Rounds => vec![LANE_LETTERS],
            NextWords => vec![LANE_BLOCKS],
            AddLetters => vec![LANE_HASH_VALUES],
        }
    }
}

/// The operation as the proofs write it.
impl fmt::Display for LaneHashOperation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self:?} wide")
    }
}

/// How the proofs write a lane's a to h after so many of `Rounds`' rounds.
pub fn after_rounds(lane: usize, rounds: usize) -> String {
    let (letters, block) = (format!("state_in (value m {LANE_LETTERS} 64) {lane}"), block_in(lane));
    format!("rounds_with ({letters}) (block_at m {ROUND_CONSTANTS}) ({block}) {rounds}")
}

/// How they write a lane's word W_t in `NextWords`.
pub fn schedule_word(lane: usize, t: usize) -> String {
    format!("sha512_W ({}) {t}", block_in(lane))
}

fn block_in(lane: usize) -> String {
    format!("block_in (value m {LANE_BLOCKS} 128) {lane}")
}
