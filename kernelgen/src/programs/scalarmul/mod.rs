//! Level 3: whole operations.

pub mod arithmetic;
mod batch_secrets;
pub mod decoding;
pub mod fixed_base;
pub mod fixed_base_batch;
pub mod fixed_base_lanes;
pub mod ladder;
pub mod ladder_across;
pub mod ladder_lanes;
pub mod secrets;
pub mod steps;
pub mod steps_lanes;
mod straus;
pub mod straus_lanes;
pub mod verification;
