//! The x86-64 back ends, and which of them a CPU can run.
#![allow(unsafe_code)]

use super::Entry;
pub(super) use crate::kernels::Assembly;

pub(super) const ENTRIES: &[Entry] = &[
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

/// What the choice depends on. No back end has AVX state, so XGETBV is not among it.
#[derive(Clone, Copy)]
struct Cpuid {
    highest_leaf: u32,
    leaf_7_ebx: u32,
}

const BMI2: u32 = 1 << 8;
const ADX: u32 = 1 << 19;

impl Cpuid {
    #[allow(unused_unsafe, reason = "CPUID is a safe function only in later Rust")]
    fn read() -> Self {
        use core::arch::x86_64::__cpuid_count;
        // CPUID faults inside an SGX enclave, so only the build's own features count there.
        if cfg!(target_env = "sgx") {
            let built_for_adx = cfg!(all(target_feature = "bmi2", target_feature = "adx"));
            return Self {
                highest_leaf: 7,
                leaf_7_ebx: if built_for_adx { BMI2 | ADX } else { 0 },
            };
        }
        // SAFETY: every x86-64 CPU has CPUID, and no leaf faults.
        let (highest_leaf, leaf_7_ebx) =
            unsafe { (__cpuid_count(0, 0).eax, __cpuid_count(7, 0).ebx) };
        Self {
            highest_leaf,
            leaf_7_ebx,
        }
    }

    /// Asked for a leaf that it lacks, an Intel CPU answers with another leaf's bits.
    fn has_bmi2_and_adx(self) -> bool {
        self.highest_leaf >= 7 && self.leaf_7_ebx & (BMI2 | ADX) == BMI2 | ADX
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
            }
            .has_bmi2_and_adx()
        };
        assert!(runs(7, BMI2 | ADX));
        assert!(!runs(13, !ADX));
        assert!(!runs(13, !BMI2));
        assert!(!runs(6, !0));
    }

    #[test]
    fn detection_agrees_with_the_standard_library() {
        let expected =
            std::is_x86_feature_detected!("bmi2") && std::is_x86_feature_detected!("adx");
        assert_eq!(Cpuid::read().has_bmi2_and_adx(), expected);
    }
}
