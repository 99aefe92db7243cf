//! The four-lane kernels, which the AVX2 back end adds to those of `x86_64-adx`.

use super::layout::{LANE_OUT, LANE_POINTS, LANE_SCALARS, X86_64_AVX2};
use super::{Blob, Frame, naked_asm};

blob!(x86_64_avx2, "generated/x86_64-avx2.s", "__TEXT,__keel_avx2");

/// Attests that the CPU has BMI2, ADX and AVX2, and that the system saves the vector registers.
#[derive(Clone, Copy)]
pub(super) struct Lanes(());

impl Lanes {
    const BLOB: Blob = Blob(x86_64_avx2);

    /// # Safety
    ///
    /// No operation may be called unless all that holds.
    pub(super) const unsafe fn new() -> Self {
        Self(())
    }

    pub(super) fn code(self) -> &'static [u8] {
        Self::BLOB.code(X86_64_AVX2.end)
    }

    pub(super) fn x25519_base(self, scalar: &[u8; 32]) -> [u8; 32] {
        Self::BLOB.compute(X86_64_AVX2.x25519_base_lanes, [scalar])
    }

    pub(super) fn ed25519_base(self, scalar: &[u8; 32]) -> [u8; 32] {
        Self::BLOB.compute(X86_64_AVX2.ed25519_base_lanes, [scalar])
    }

    pub(super) fn x25519_across(self, scalar: &[u8; 32], u: &[u8; 32]) -> [u8; 32] {
        Self::BLOB.compute(X86_64_AVX2.x25519_across, [scalar, u])
    }

    pub(super) fn verify_across_vartime(self, frame: &mut Frame) {
        Self::BLOB.run(X86_64_AVX2.verify_across_vartime, frame);
    }

    #[inline(never)] // As for `Blob::compute`.
    pub(super) fn x25519(self, items: [(&[u8; 32], &[u8; 32]); 4], results: &mut [[u8; 32]; 4]) {
        let mut frame = Frame::new();
        for (lane, (scalar, u)) in items.into_iter().enumerate() {
            frame.put(LANE_SCALARS + 4 * lane, scalar);
            frame.put(LANE_POINTS + 4 * lane, u);
        }
        Self::BLOB.run(X86_64_AVX2.x25519_lanes, &mut frame);
        for (lane, result) in results.iter_mut().enumerate() {
            // SAFETY: the kernel has written its results.
            *result = unsafe { frame.take(LANE_OUT + 4 * lane) };
        }
    }
}
