//! The Arm64 kernels. They use nothing that Armv8.0 lacks.

use super::layout::{ARM64_KARATSUBA, ARM64_SCHOOLBOOK};
use super::{Assembly, Blob, naked_asm};
use core::arch::asm;

blob!(
    arm64_schoolbook,
    "generated/arm64-schoolbook.s",
    "__TEXT,__keel_school"
);
blob!(
    arm64_karatsuba,
    "generated/arm64-karatsuba.s",
    "__TEXT,__keel_karatsuba"
);

impl Assembly {
    pub(crate) const SCHOOLBOOK: Self = Self {
        blob: Blob(arm64_schoolbook),
        offsets: &ARM64_SCHOOLBOOK,
        lanes: None,
    };

    pub(crate) const KARATSUBA: Self = Self {
        blob: Blob(arm64_karatsuba),
        offsets: &ARM64_KARATSUBA,
        lanes: None,
    };
}

/// The bit of PSTATE that asks for data-independent timing.
const DIT: u64 = 1 << 24;

fn has_dit() -> bool {
    #[cfg(feature = "std")]
    return std::arch::is_aarch64_feature_detected!("dit");
    #[cfg(not(feature = "std"))]
    cfg!(target_feature = "dit")
}

/// Runs a kernel with DIT set, if the CPU has it.
#[inline(always)]
pub(super) fn with_data_independent_timing(kernel: impl FnOnce()) {
    // SAFETY: detection has just answered.
    unsafe { with_dit_if(has_dit(), kernel) }
}

/// # Safety
///
/// If `supported`, the CPU must have DIT.
#[inline(always)]
unsafe fn with_dit_if(supported: bool, kernel: impl FnOnce()) {
    // SAFETY: the caller's promise, here and below.
    let was_clear = supported && unsafe { read_dit() } == 0;
    if was_clear {
        // SAFETY: as above. The barrier keeps the kernel from starting under the old setting.
        unsafe {
            write_dit(DIT);
            asm!("dsb nsh", "isb", options(nostack, preserves_flags));
        }
    }
    kernel();
    if was_clear {
        // SAFETY: as above.
        unsafe { write_dit(0) }
    }
}

/// The register goes by its number, since its name needs a target feature.
///
/// # Safety
///
/// The CPU must have DIT.
#[inline(always)]
unsafe fn read_dit() -> u64 {
    let state: u64;
    // SAFETY: the caller's promise.
    unsafe { asm!("mrs {}, s3_3_c4_c2_5", out(reg) state, options(nostack, preserves_flags)) };
    state & DIT
}

/// # Safety
///
/// The CPU must have DIT.
#[inline(always)]
unsafe fn write_dit(state: u64) {
    // SAFETY: the caller's promise.
    unsafe { asm!("msr s3_3_c4_c2_5, {}", in(reg) state, options(nostack, preserves_flags)) };
}

#[cfg(test)]
mod tests {
    use super::*;

    /// QEMU 7.2's `-cpu max` has DIT and does not say so, hence the variable.
    #[test]
    fn dit_is_set_inside_and_restored_after() {
        if !has_dit() && std::env::var_os("KEEL25519_TEST_HAS_DIT").is_none() {
            return std::eprintln!("skipped: this CPU has no DIT");
        }
        for before in [DIT, 0] {
            let mut inside = 0;
            // SAFETY: the CPU has DIT.
            let after = unsafe {
                write_dit(before);
                with_dit_if(true, || inside = read_dit());
                read_dit()
            };
            assert_eq!((inside, after), (DIT, before));
        }
    }
}
