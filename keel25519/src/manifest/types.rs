//! The terms in which kernels and back ends are described.
//!
//! The project's tools compile this file too, so it imports nothing.

/// An instruction set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Architecture {
    X86_64,
    Arm64,
}

/// An extension of an instruction set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    Bmi1,
    Bmi2,
    Adx,
    Avx2,
    Avx512F,
    Avx512Vl,
    Avx512Dq,
    Avx512Ifma,
    /// The SHA-512 instructions of Armv8.2.
    Sha512,
}

/// A kind of core on which the usual choice of code is not the fastest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Core {
    /// Zen and Zen+, whose vector units are half as wide as AVX2.
    SplitsVectors,
    /// Zen 2, which issues one vector multiplication a cycle, and as many scalar ones.
    OneVectorMultiplier,
    /// Intel's cores from Golden Cove on.
    WideScalar,
    /// Neoverse N1 and Cortex-A76, where a 64-bit product holds the multiplier for several cycles.
    SlowMultiplier,
}

/// An operation that a vector back end can also leave to its scalar kernels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    Agree,
    Verify,
}

/// How a vector back end cuts a field element into limbs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Radix {
    /// Ten limbs of 26 and 25 bits in turn.
    Radix25,
    /// Five limbs of 51 bits.
    Radix51,
}

impl Radix {
    pub const fn limbs(self) -> usize {
        match self {
            Self::Radix25 => 10,
            Self::Radix51 => 5,
        }
    }

    /// How many independent items a back end with such limbs takes at once.
    pub const fn lanes(self) -> usize {
        match self {
            Self::Radix25 => 4,
            Self::Radix51 => 8,
        }
    }

    /// The bit at which a limb starts.
    pub const fn start(self, limb: usize) -> usize {
        (255 * limb).div_ceil(self.limbs())
    }

    pub const fn width(self, limb: usize) -> usize {
        self.start(limb + 1) - self.start(limb)
    }
}

/// The choices that change a back end's speed, and never its results.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// Of the proved back ends that a CPU runs, the default is the one with the highest.
    pub preference: u8,
    /// What takes its place on some cores.
    pub preference_on: &'static [(Core, u8)],
    /// The operations that some cores do faster without vectors.
    pub scalar_on: &'static [(Core, Task)],
    /// Fewer signatures than this do not repay the doublings of a linear combination. `None` if no number does.
    pub combines_from: Option<usize>,
    /// In a batch, a key with so many signatures is worth preparing.
    pub prepares_from: usize,
    /// Whether a prepared key gets the table of the one kernel that verifies with it, rather than combs.
    pub prepares_rows: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Secrecy {
    /// It runs in constant time, and leaves nothing behind but its outputs.
    Secret,
    /// It runs in variable time, and must see no secret.
    Public,
}

/// What an input must be, or what an output is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Any 256 bits.
    Number,
    /// Any 256 bits, read as the encoding of a point.
    Encoding,
    /// A number below the group order L.
    Scalar,
    /// A number below 2p.
    Tight,
    /// Any 512 bits.
    Digest,
    /// Any sixteen words.
    Block,
    /// One word, which is zero or not.
    Flag,
    /// One word below 4, which picks the rules of verification.
    Rules,
    /// Two words: the address of some bytes, and how many. A kernel that does not list this gets two zeros.
    Message,
    /// The same, of a prepared key's table.
    KeyTable,
    /// A point in each lane: its completed coordinates E, F, G and H, each as 40 words of loose limbs.
    Sums,
}

impl Kind {
    pub const fn words(self) -> usize {
        match self {
            Self::Flag | Self::Rules => 1,
            Self::Message | Self::KeyTable => 2,
            Self::Digest => 8,
            Self::Block => 16,
            Self::Sums => 160,
            Self::Number | Self::Encoding | Self::Scalar | Self::Tight => 4,
        }
    }
}

/// So many values of one kind, interleaved: word i of value j is at `start + count·i + j`.
#[derive(Clone, Copy, Debug)]
pub struct Argument {
    pub start: usize,
    pub kind: Kind,
    pub count: usize,
}

impl Argument {
    pub const fn end(&self) -> usize {
        self.start + self.count * self.kind.words()
    }
}

/// A whole operation in machine code.
#[derive(Debug)]
pub struct Kernel {
    pub name: &'static str,
    /// Its routine in the listings and in the slot programs.
    pub routine: &'static str,
    pub secrecy: Secrecy,
    /// The last two words are the address and the length of a message.
    pub frame_words: usize,
    pub inputs: &'static [Argument],
    pub outputs: &'static [Argument],
}

/// Where a kernel starts in one back end's code.
#[derive(Debug)]
pub struct Entry {
    pub kernel: &'static Kernel,
    pub offset: usize,
    /// False if `proofs/unproved.txt` lists it. The gate requires theorems of all the others.
    pub is_proved: bool,
}

/// One blob of machine code, and when to use it.
#[derive(Debug)]
pub struct Backend {
    pub name: &'static str,
    /// The file of its code, among the generated ones.
    pub listing: &'static str,
    pub architecture: Architecture,
    /// All the extensions that it may use.
    pub features: &'static [Feature],
    /// `None` unless it works in lanes.
    pub radix: Option<Radix>,
    /// The back end whose scalar kernels a vector back end adds its own to.
    pub base: Option<&'static Backend>,
    /// The back end that this is another build of, for CPUs with more features. It runs under that one's name.
    pub variant_of: Option<&'static Backend>,
    pub tuning: Tuning,
    pub code_bytes: usize,
    /// Its own kernels, without those of its base.
    pub entries: &'static [Entry],
}

impl Backend {
    /// Whether every kernel that it can run has its theorems, those of its base included.
    pub const fn is_proved(&self) -> bool {
        let mut rest = self.entries;
        while let [entry, later @ ..] = rest {
            if !entry.is_proved {
                return false;
            }
            rest = later;
        }
        match self.base {
            Some(base) => base.is_proved(),
            None => true,
        }
    }
}
