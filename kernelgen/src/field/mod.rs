//! Level 1: arithmetic mod p and mod L.

pub mod arm64;
pub mod inversion;
pub mod reduction;
pub mod x86_64;
