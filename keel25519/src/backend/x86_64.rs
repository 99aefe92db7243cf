//! The x86-64 back ends, and which of them a CPU can run.
#![allow(unsafe_code)]

use super::Entry;
pub(super) use crate::kernels::Assembly;
#[cfg(feature = "alloc")]
pub(super) use crate::kernels::{Room, Steps};

pub(super) const ENTRIES: &[Entry] = &[
    Entry {
        name: "x86_64-avx2",
        runs_here: || Cpuid::read().has_avx2_too(),
        // SAFETY: as below.
        assembly: Some(unsafe { Assembly::avx2() }),
    },
    Entry {
        name: "x86_64-adx",
        runs_here: || Cpuid::read().has_bmi2_and_adx(),
        // SAFETY: operations are reached only through a `Backend`, which exists only after `runs_here`.
        assembly: Some(unsafe { Assembly::adx() }),
    },
    Entry {
        name: "x86_64-baseline",
        runs_here: || true,
        assembly: Some(Assembly::baseline()),
    },
];

/// They are listed fastest first, whatever the CPU.
pub(super) use core::convert::identity as index_at_rank;

/// What the choice depends on.
#[derive(Clone, Copy)]
struct Cpuid {
    highest_leaf: u32,
    leaf_7_ebx: u32,
    /// The register state that the system saves, from XGETBV, or 0 if that would fault.
    enabled_state: u64,
}

const OSXSAVE: u32 = 1 << 27;
const SSE_AND_AVX_STATE: u64 = 0b110;
const AVX2: u32 = 1 << 5;
const BMI2: u32 = 1 << 8;
const ADX: u32 = 1 << 19;

impl Cpuid {
    #[allow(unused_unsafe, reason = "CPUID is a safe function only in later Rust")]
    fn read() -> Self {
        use core::arch::x86_64::{__cpuid_count, _xgetbv};
        // CPUID faults inside an SGX enclave, so only the build's own features count there.
        if cfg!(target_env = "sgx") {
            let built_for_adx = cfg!(all(target_feature = "bmi2", target_feature = "adx"));
            return Self {
                highest_leaf: 7,
                leaf_7_ebx: if built_for_adx { BMI2 | ADX } else { 0 },
                enabled_state: 0,
            };
        }
        // SAFETY: every x86-64 CPU has CPUID, and no leaf faults.
        let [leaf_0, leaf_1, leaf_7] = [0, 1, 7].map(|leaf| unsafe { __cpuid_count(leaf, 0) });
        // SAFETY: OSXSAVE says that XGETBV is there.
        let enabled_state = (leaf_1.ecx & OSXSAVE != 0).then(|| unsafe { _xgetbv(0) });
        Self {
            highest_leaf: leaf_0.eax,
            leaf_7_ebx: leaf_7.ebx,
            enabled_state: enabled_state.unwrap_or(0),
        }
    }

    /// Asked for a leaf that it lacks, an Intel CPU answers with another leaf's bits.
    fn has_bmi2_and_adx(self) -> bool {
        self.highest_leaf >= 7 && self.leaf_7_ebx & (BMI2 | ADX) == BMI2 | ADX
    }

    fn has_avx2_too(self) -> bool {
        self.has_bmi2_and_adx()
            && self.leaf_7_ebx & AVX2 != 0
            && self.enabled_state & SSE_AND_AVX_STATE == SSE_AND_AVX_STATE
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn adx_needs_both_features_and_the_leaf() {
        let runs = |highest_leaf, leaf_7_ebx| {
            Cpuid {
                highest_leaf,
                leaf_7_ebx,
                enabled_state: 0,
            }
            .has_bmi2_and_adx()
        };
        assert!(runs(7, BMI2 | ADX));
        assert!(!runs(13, !ADX));
        assert!(!runs(13, !BMI2));
        assert!(!runs(6, !0));
    }

    #[test]
    fn avx2_needs_adx_and_the_systems_support() {
        let runs = |leaf_7_ebx, enabled_state| {
            Cpuid {
                highest_leaf: 13,
                leaf_7_ebx,
                enabled_state,
            }
            .has_avx2_too()
        };
        assert!(runs(AVX2 | BMI2 | ADX, 0b111));
        assert!(!runs(!0, 0b011));
        assert!(!runs(!0, 0));
        assert!(!runs(!AVX2, 0b111));
        assert!(!runs(!ADX, 0b111));
    }

    #[test]
    fn detection_agrees_with_the_standard_library() {
        let expected =
            std::is_x86_feature_detected!("bmi2") && std::is_x86_feature_detected!("adx");
        assert_eq!(Cpuid::read().has_bmi2_and_adx(), expected);
        assert_eq!(
            Cpuid::read().has_avx2_too(),
            expected && std::is_x86_feature_detected!("avx2")
        );
    }
}
