//! The slot language, in which each kernel is written once for all back ends. `proofs/slots/` gives
//! its meaning.
//!
//! A [program] is a list of [operations](operation) on named places in one [frame], with counted
//! loops, calls and (in variable time only) conditions.

pub mod across_operation;
mod equations;
pub mod frame;
pub mod hash_operation;
pub mod item_operation;
pub mod lane_hash_operation;
pub mod lane_operation;
pub mod operation;
pub mod program;
pub mod radix;
