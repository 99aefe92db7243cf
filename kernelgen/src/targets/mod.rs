//! Every back end, declared once, and the code generators.

mod arm64;
pub mod assembler;
pub mod unwind;
mod x86_64;

use crate::kernels::{KERNELS, Kernel};
use crate::slots::program::Program;
use anyhow::Result;
use assembler::{Assembled, Line};
use devkit::manifest::{Architecture, Core, Feature, Feature::*, Radix, Secrecy, Task, Tuning};

#[derive(Clone, Copy)]
pub struct Backend {
    /// Users see it, so it never changes. Nothing may be inferred from it.
    pub name: &'static str,
    /// All the extensions that it may use.
    pub features: &'static [Feature],
    /// `None` unless it works in lanes.
    pub radix: Option<Radix>,
    /// The back end whose scalar kernels a vector back end adds its own to.
    pub base: Option<&'static Backend>,
    /// The back end that this is another build of, for CPUs with more features. It runs under that one's name.
    pub variant_of: Option<&'static Backend>,
    pub tuning: Tuning,
    multiplier: Multiplier,
}

/// The architecture, and how its scalar code multiplies.
#[derive(Clone, Copy)]
enum Multiplier {
    X86_64(&'static dyn x86_64::Multiplier),
    Arm64(&'static dyn arm64::Multiplier),
}

pub const BACKENDS: &[Backend] = &[
    BASELINE,
    ADX,
    AVX2,
    IFMA,
    SCHOOLBOOK,
    SCHOOLBOOK_SHA512,
    KARATSUBA,
];

const fn preferred(preference: u8) -> Tuning {
    Tuning {
        preference,
        preference_on: &[],
        scalar_on: &[],
        combines_from: Some(8),
        prepares_from: 24,
        // Measured on Zen 3, whose four lanes add 64 points from combs and 115 from rows.
        prepares_rows: false,
    }
}

pub const BASELINE: Backend = Backend {
    name: "x86_64-baseline",
    features: &[],
    radix: None,
    base: None,
    variant_of: None,
    tuning: preferred(10),
    multiplier: Multiplier::X86_64(&x86_64::Baseline),
};

pub const ADX: Backend = Backend {
    name: "x86_64-adx",
    features: &[Bmi1, Bmi2, Adx],
    radix: None,
    base: None,
    variant_of: None,
    tuning: preferred(20),
    multiplier: Multiplier::X86_64(&x86_64::Adx),
};

pub const AVX2: Backend = Backend {
    name: "x86_64-avx2",
    features: &[Bmi1, Bmi2, Adx, Avx2],
    radix: Some(Radix::Radix25),
    base: Some(&ADX),
    variant_of: None,
    tuning: Tuning {
        // Modelled: llvm-mca 19 gives a ladder step 568 cycles on Zen, and ADX's 373.
        preference_on: &[(Core::SplitsVectors, 15)],
        scalar_on: &[
            // Modelled: 242 cycles against 221 on Golden Cove. On Intel's older cores the two are within 5%.
            (Core::WideScalar, Task::Agree),
            // Measured on Zen 2, over AWS-LC's time: 1.07 against 0.98, and 0.73 against 0.66.
            (Core::OneVectorMultiplier, Task::Agree),
            (Core::OneVectorMultiplier, Task::Verify),
        ],
        ..preferred(30)
    },
    multiplier: ADX.multiplier,
};

pub const IFMA: Backend = Backend {
    name: "x86_64-ifma",
    features: &[
        Bmi1, Bmi2, Adx, Avx2, Avx512F, Avx512Vl, Avx512Dq, Avx512Ifma,
    ],
    radix: Some(Radix::Radix51),
    base: Some(&ADX),
    variant_of: None,
    // Measured on Zen 5: eight exact verdicts at a time beat a combination on scalar steps. One in lanes is untimed.
    tuning: Tuning {
        combines_from: None,
        prepares_from: 256,
        prepares_rows: true,
        ..preferred(40)
    },
    multiplier: ADX.multiplier,
};

pub const SCHOOLBOOK: Backend = Backend {
    name: "arm64-schoolbook",
    features: &[],
    radix: None,
    base: None,
    variant_of: None,
    tuning: preferred(20),
    multiplier: Multiplier::Arm64(&arm64::Schoolbook),
};

pub const SCHOOLBOOK_SHA512: Backend = Backend {
    name: "arm64-schoolbook-sha512",
    features: &[Sha512],
    variant_of: Some(&SCHOOLBOOK),
    ..SCHOOLBOOK
};

pub const KARATSUBA: Backend = Backend {
    name: "arm64-karatsuba",
    features: &[],
    radix: None,
    base: None,
    variant_of: None,
    tuning: Tuning { preference_on: &[(Core::SlowMultiplier, 30)], ..preferred(10) },
    multiplier: Multiplier::Arm64(&arm64::Karatsuba),
};

/// A program that can be called from outside its blob.
pub struct EntryPoint {
    pub name: &'static str,
    pub program: Program,
    pub secrecy: Secrecy,
}

impl Backend {
    pub fn architecture(self) -> Architecture {
        match self.multiplier {
            Multiplier::X86_64(_) => Architecture::X86_64,
            Multiplier::Arm64(_) => Architecture::Arm64,
        }
    }

    pub fn has_vectors(self) -> bool {
        self.radix.is_some()
    }

    pub fn runs_here(self) -> bool {
        devkit::cpu::runs(self.architecture(), self.features)
    }

    /// Its own kernels, without those of its base.
    pub fn kernels(self) -> impl Iterator<Item = &'static Kernel> {
        KERNELS
            .iter()
            .filter(move |kernel| kernel.has_vectors == self.has_vectors())
    }

    /// The programs of those kernels.
    pub fn entries(self) -> Vec<EntryPoint> {
        let entry = |&Kernel { routine, secrecy, .. }| EntryPoint {
            name: routine.name,
            program: routine.program(),
            secrecy,
        };
        self.kernels().map(entry).collect()
    }

    /// One blob with these entry points and every routine that they call.
    pub fn assemble(self, entries: &[EntryPoint]) -> Result<Assembled> {
        let lines = match self.multiplier {
            Multiplier::X86_64(multiplier) => x86_64::blob(
                x86_64::Generator { multiplier, radix: self.radix, features: self.features },
                entries,
            ),
            Multiplier::Arm64(multiplier) => {
                arm64::blob(arm64::Generator { multiplier, features: self.features }, entries)
            }
        };
        let blob = assembler::assemble(self.architecture(), lines)?;
        if self.architecture() == Architecture::Arm64 {
            arm64::errata::check(&blob.bytes())?;
        }
        Ok(blob)
    }

    /// The instructions of a program, without entry or exit, for a model of the pipeline.
    pub fn instructions(self, program: &Program) -> Vec<String> {
        let mut code = Vec::new();
        match self.multiplier {
            Multiplier::X86_64(multiplier) => x86_64::lower(
                &mut code,
                x86_64::Generator { multiplier, radix: self.radix, features: self.features },
                program,
            ),
            Multiplier::Arm64(multiplier) => arm64::lower(
                &mut code,
                arm64::Generator { multiplier, features: self.features },
                program,
            ),
        }
        let texts = code.into_iter().filter_map(|line| match line {
            Line::Instruction(text) => Some(text),
            _ => None,
        });
        texts.collect()
    }
}

/// The library checks a back end's features, and then runs its base's kernels as well.
#[test]
fn a_vector_back_end_has_a_scalar_base_that_needs_no_more() {
    for backend in BACKENDS {
        assert_eq!(backend.base.is_some(), backend.has_vectors());
        if let Some(base) = backend.base {
            assert!(!base.has_vectors() && base.architecture() == backend.architecture());
            assert!(
                base.features
                    .iter()
                    .all(|feature| backend.features.contains(feature))
            );
        }
    }
}

/// The theorems do not say what MXCSR holds while a kernel runs.
#[test]
fn each_secret_vector_kernel_starts_with_the_remedy_for_mxcsr() {
    for backend in BACKENDS.iter().filter(|backend| backend.has_vectors()) {
        let blob = backend.assemble(&backend.entries()).unwrap();
        let listing = crate::emit::listing(&blob);
        for kernel in backend.kernels() {
            let start = format!("// routine {}\n", kernel.routine.name);
            let prologue = listing
                .split_once(&start)
                .unwrap()
                .1
                .split("// block ")
                .nth(1)
                .unwrap();
            let has_remedy = ["8127", "vldmxcsr", "lfence"].map(|text| prologue.contains(text));
            assert_eq!(has_remedy, [!kernel.name.ends_with("_vartime"); 3], "{}", kernel.name);
        }
    }
}
