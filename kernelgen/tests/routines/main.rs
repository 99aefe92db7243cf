//! Every operation and routine of every back end, run on this CPU against big integers.
#![cfg(all(target_arch = "x86_64", target_os = "linux"))]

mod field;
mod group;
mod harness;
mod integers;
mod lanes;
