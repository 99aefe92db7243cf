//! Asks an x86-64 CPU for its features and its model.
#![allow(unsafe_code)]

use super::Cpu;
use crate::manifest::{Core, Feature};

pub(super) fn detect() -> Cpu {
    Cpuid::read().cpu()
}

/// What the choice depends on.
#[derive(Clone, Copy, Default)]
struct Cpuid {
    highest_leaf: u32,
    /// The family and the model, from leaf 1.
    signature: u32,
    leaf_7_ebx: u32,
    leaf_7_edx: u32,
    /// The register state that the system saves, from XGETBV, or 0 if that would fault.
    enabled_state: u64,
}

const OSXSAVE: u32 = 1 << 27;
const SSE_AND_AVX_STATE: u64 = 0b110;
/// Those, the mask registers, the upper halves and the second sixteen registers. EVEX instructions
/// fault unless all of it is enabled, whichever registers they name.
const AVX512_STATE: u64 = 0b1110_0110;
const BMI1: u32 = 1 << 3;
const BMI2: u32 = 1 << 8;
const ADX: u32 = 1 << 19;
const SERIALIZE: u32 = 1 << 14;

/// Each feature's bit in EBX of leaf 7, and the state that the system must save for it.
const FEATURES: [(Feature, u32, u64); 8] = [
    (Feature::Bmi1, BMI1, 0),
    (Feature::Bmi2, BMI2, 0),
    (Feature::Adx, ADX, 0),
    (Feature::Avx2, 1 << 5, SSE_AND_AVX_STATE),
    (Feature::Avx512F, 1 << 16, AVX512_STATE),
    (Feature::Avx512Dq, 1 << 17, AVX512_STATE),
    (Feature::Avx512Ifma, 1 << 21, AVX512_STATE),
    (Feature::Avx512Vl, 1 << 31, AVX512_STATE),
];

impl Cpuid {
    #[allow(unused_unsafe, reason = "CPUID is a safe function only in later Rust")]
    fn read() -> Self {
        use core::arch::x86_64::{__cpuid_count, _xgetbv};
        // CPUID faults inside an SGX enclave, so only the build's own features count there.
        if cfg!(target_env = "sgx") {
            let built_for_adx = cfg!(all(
                target_feature = "bmi1",
                target_feature = "bmi2",
                target_feature = "adx"
            ));
            return Self {
                highest_leaf: 7,
                leaf_7_ebx: if built_for_adx { BMI1 | BMI2 | ADX } else { 0 },
                ..Self::default()
            };
        }
        // SAFETY: every x86-64 CPU has CPUID, and no leaf faults.
        let [leaf_0, leaf_1, leaf_7] = [0, 1, 7].map(|leaf| unsafe { __cpuid_count(leaf, 0) });
        // SAFETY: OSXSAVE says that XGETBV is there.
        let enabled_state = (leaf_1.ecx & OSXSAVE != 0).then(|| unsafe { _xgetbv(0) });
        Self {
            highest_leaf: leaf_0.eax,
            signature: leaf_1.eax,
            leaf_7_ebx: leaf_7.ebx,
            leaf_7_edx: leaf_7.edx,
            enabled_state: enabled_state.unwrap_or(0),
        }
    }

    fn cpu(self) -> Cpu {
        // Asked for a leaf that it lacks, an Intel CPU answers with another leaf's bits.
        if self.highest_leaf < 7 {
            return Cpu::PLAIN;
        }
        let features = FEATURES.into_iter().filter_map(|(feature, bit, state)| {
            (self.leaf_7_ebx & bit != 0 && self.enabled_state & state == state).then_some(feature)
        });
        let cores = [
            self.zen(),
            // Intel's cores have had SERIALIZE since Alder Lake and Sapphire Rapids.
            (self.leaf_7_edx & SERIALIZE != 0).then_some(Core::WideScalar),
        ];
        Cpu::new(features, cores.into_iter().flatten())
    }

    /// In AMD's family 0x17, Zen 2's models start at 0x30. Hygon's family 0x18 is the first Zen.
    fn zen(self) -> Option<Core> {
        let field = |shift: u32, mask: u32| (self.signature >> shift) & mask;
        match (field(8, 0xf) + field(20, 0xff), field(16, 0xf)) {
            (0x17, 0..3) | (0x18, _) => Some(Core::SplitsVectors),
            (0x17, _) => Some(Core::OneVectorMultiplier),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::manifest::{Backend, X86_64_ADX, X86_64_AVX2, X86_64_IFMA};

    const AVX2: u32 = 1 << 5;

    fn runs(backend: &Backend, highest_leaf: u32, leaf_7_ebx: u32, enabled_state: u64) -> bool {
        let cpuid = Cpuid {
            highest_leaf,
            leaf_7_ebx,
            enabled_state,
            ..Cpuid::default()
        };
        cpuid.cpu().has_all(backend.features)
    }

    #[test]
    fn adx_needs_both_features_and_the_leaf() {
        let runs = |highest_leaf, leaf_7_ebx| runs(&X86_64_ADX, highest_leaf, leaf_7_ebx, 0);
        assert!(runs(7, BMI1 | BMI2 | ADX));
        assert!(!runs(13, !ADX));
        assert!(!runs(13, !BMI2));
        assert!(!runs(6, !0));
    }

    #[test]
    fn avx2_needs_adx_and_the_systems_support() {
        let runs = |leaf_7_ebx, state| runs(&X86_64_AVX2, 13, leaf_7_ebx, state);
        assert!(runs(AVX2 | BMI1 | BMI2 | ADX, 0b111));
        assert!(!runs(!0, 0b011));
        assert!(!runs(!0, 0));
        assert!(!runs(!AVX2, 0b111));
        assert!(!runs(!ADX, 0b111));
    }

    #[test]
    fn ifma_needs_each_part_of_avx512_and_the_systems_support() {
        let runs = |leaf_7_ebx, state| runs(&X86_64_IFMA, 13, leaf_7_ebx, state);
        let [zen_4, skylake_server] = [0xf1bf_97a9, 0xd39f_fffb];
        assert!(runs(zen_4, 0xe7));
        assert!(!runs(skylake_server, 0xe7));
        for feature in [1 << 16, 1 << 17, 1 << 21, 1 << 31, AVX2, BMI1, BMI2, ADX] {
            assert!(!runs(!feature, 0xe7));
        }
        for state in [1, 2, 5, 6, 7] {
            assert!(!runs(!0, 0xe7 ^ 1 << state));
        }
    }

    #[test]
    fn the_model_tells_the_kind_of_core() {
        let kind = |signature, leaf_7_edx| {
            let cpu = Cpuid {
                highest_leaf: 13,
                signature,
                leaf_7_edx,
                ..Cpuid::default()
            }
            .cpu();
            [
                Core::SplitsVectors,
                Core::OneVectorMultiplier,
                Core::WideScalar,
            ]
            .into_iter()
            .find(|&core| cpu.is(core))
        };
        let [naples, rome, milan] = [0x0080_0f12, 0x0083_0f10, 0x00a0_0f11];
        let [ice_lake, sapphire_rapids] = [0x0006_06a6, 0x0008_06f8];
        assert_eq!(kind(naples, 0), Some(Core::SplitsVectors));
        assert_eq!(kind(rome, 0), Some(Core::OneVectorMultiplier));
        assert_eq!(kind(milan, 0), None);
        assert_eq!(kind(ice_lake, 0), None);
        assert_eq!(kind(sapphire_rapids, SERIALIZE), Some(Core::WideScalar));
    }

    #[test]
    fn detection_agrees_with_the_standard_library() {
        for (ours, theirs) in crate::manifest::BACKENDS
            .iter()
            .zip(devkit::manifest::BACKENDS)
        {
            for (&feature, &same) in ours.features.iter().zip(theirs.features) {
                assert_eq!(
                    detect().has_all(&[feature]),
                    devkit::cpu::has(same),
                    "{feature:?}"
                );
            }
        }
    }
}
