//! The assembly kernels, behind safe functions.
//!
//! # Safety
//!
//! A back end is one blob of machine code, included byte for byte from `generated/`. Each of its
//! entry points is a function of two pointers, by System V's convention on x86-64 and AAPCS64 on Arm64:
//!
//! - the *frame*, `FRAME_WORDS` or `LARGE_FRAME_WORDS` aligned words that hold its arguments, results and scratch;
//! - the *table*, `TABLE_WORDS` aligned words that it only reads.
//!
//! The frame's last two words are the address and the length of a *message*, which it only reads too.
//! `Code::run` sets them from a slice, which cannot overlap the frame that it borrows mutably.
//!
//! Given the inputs that the manifest declares, a kernel returns, keeps the calling convention, and
//! touches only those three and a few words of stack (`docs/proofs.md`). So a call is sound if the CPU has
//! the instructions, which holding an [`Assembly`] attests. A kernel writes every word of its results,
//! and they do not depend on scratch words that it has not written.
//!
//! Secret kernels clear their arguments along with their scratch, which leaves the frame only the
//! result to wipe.
#![allow(unsafe_code)]

// Without SSE2 or NEON the target is an operating-system kernel, whose vector registers are not ours to use.
#[cfg_attr(
    all(
        target_arch = "x86_64",
        target_feature = "sse2",
        target_pointer_width = "64",
        not(miri)
    ),
    path = "platform/x86_64.rs"
)]
#[cfg_attr(
    all(
        target_arch = "aarch64",
        target_feature = "neon",
        target_endian = "little",
        target_pointer_width = "64",
        not(miri)
    ),
    path = "platform/arm64.rs"
)]
#[macro_use]
mod platform;

mod blob;
mod ed25519;
mod frame;
#[cfg(feature = "alloc")]
mod lane_hashes;
#[cfg(feature = "alloc")]
mod lane_steps;
#[cfg(feature = "alloc")]
mod lanes;
mod linked;
mod sha512;
#[cfg(feature = "alloc")]
mod steps;
mod whole;

#[cfg(feature = "alloc")]
pub(crate) use lane_steps::{LanePoints, LaneSums};
#[cfg(feature = "alloc")]
pub(crate) use lanes::{KeyTable, Lanes, Signed};
pub(crate) use linked::{Assembly, Linked};
#[cfg(feature = "alloc")]
pub(crate) use steps::{Room, Steps};
