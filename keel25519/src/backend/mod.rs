//! The back ends, and the choice among them.

mod cpu;
mod euclid;
mod hint;
mod operations;
mod portable;
mod sha512;
#[cfg(feature = "alloc")]
mod sha512_lanes;
#[cfg(feature = "alloc")]
mod sum;
#[cfg(test)]
mod tests;
mod wide;

#[cfg(feature = "alloc")]
pub(crate) use portable::naf_vartime;
pub(crate) use sha512::Sha512;
#[cfg(feature = "alloc")]
pub(crate) use sum::{AffineAddend, Projective, ProjectiveAddend, Room, Sum};

use crate::Error;
use crate::kernels::{Assembly, Linked};
use crate::manifest::Tuning;
use core::cmp::Reverse;
use core::fmt;
use core::sync::atomic::{AtomicU8, Ordering};
use cpu::Cpu;

/// The group order, 2^252 + 27742317777372353535851937790883648493, lowest word first.
pub(crate) const L: [u64; 4] = [0x5812631a5cf5d3ed, 0x14def9dea2f79cd6, 0, 1 << 60];

const PORTABLE_TUNING: Tuning = Tuning {
    preference: 0,
    preference_on: &[],
    scalar_on: &[],
    combines_from: Some(8),
    prepares_from: 24,
    prepares_rows: false,
};

/// The index of the active back end, or `UNCHOSEN` before the first use.
static ACTIVE: AtomicU8 = AtomicU8::new(UNCHOSEN);
const UNCHOSEN: u8 = u8::MAX;

/// An implementation of the curve arithmetic that this CPU can run.
///
/// All give the same results, and stored keys do not depend on them. The library picks the fastest
/// by itself, so this is for tests, measurements and reports.
///
/// ```
/// use keel25519::{Backend, ed25519::SigningKey};
///
/// let key = SigningKey::from_seed(&[7; 32]);
/// for backend in Backend::available() {
///     assert_eq!(key.sign_on(backend, b"hello"), key.sign(b"hello"));
/// }
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Backend(
    /// An index into `Linked::ALL`, or the one past its end for the portable code.
    u8,
);

impl Backend {
    /// Rust on fiat-crypto's arithmetic, for any CPU.
    pub const PORTABLE: Self = Self(Linked::ALL.len() as u8);

    /// The back end that operations use, unless they are given one.
    #[inline]
    pub fn active() -> Self {
        match ACTIVE.load(Ordering::Relaxed) {
            UNCHOSEN => Self::choose(),
            index => Self(index),
        }
    }

    #[cold]
    fn choose() -> Self {
        let fastest = Self::available()
            .find(|backend| backend.is_proved())
            .unwrap_or(Self::PORTABLE);
        // Another thread may have forced one meanwhile. Without compare-and-swap there is only `portable`.
        #[cfg(target_has_atomic = "8")]
        let _ = ACTIVE.compare_exchange(UNCHOSEN, fastest.0, Ordering::Relaxed, Ordering::Relaxed);
        fastest
    }

    /// Makes this the active back end of the whole process.
    pub fn activate(self) {
        ACTIVE.store(self.0, Ordering::Relaxed);
    }

    /// The back ends that this CPU can run, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::unchecked().filter(|backend| backend.runs_on(Cpu::this()))
    }

    /// The names of all the back ends in this build, whether or not this CPU can run them.
    pub fn names() -> impl Iterator<Item = &'static str> {
        Self::unchecked().map(Self::name)
    }

    /// Finds a back end. Fails with [`Error::UnknownBackend`] or [`Error::UnsupportedBackend`].
    pub fn from_name(name: &str) -> Result<Self, Error> {
        let backend = Self::unchecked_named(name)?;
        backend
            .runs_on(Cpu::this())
            .then_some(backend)
            .ok_or(Error::UnsupportedBackend)
    }

    /// [`from_name`](Self::from_name) without asking the CPU, for tests under tools that hide its features.
    ///
    /// # Safety
    ///
    /// The CPU must execute every instruction that the back end uses.
    #[doc(hidden)]
    #[allow(unsafe_code)]
    pub unsafe fn from_name_unchecked(name: &str) -> Result<Self, Error> {
        Self::unchecked_named(name)
    }

    /// The name, such as `x86_64-adx` or `portable`.
    pub fn name(self) -> &'static str {
        self.linked().map_or("portable", |linked| linked.name)
    }

    /// Every back end. None may leave this module, or run, before `runs_on` has allowed it.
    fn unchecked() -> impl Iterator<Item = Self> {
        Self::ranked_for(Cpu::this()).into_iter()
    }

    /// Every back end, fastest first on such a CPU.
    fn ranked_for(cpu: Cpu) -> [Self; Linked::ALL.len() + 1] {
        let mut all = core::array::from_fn(|index| Self(index as u8));
        all.sort_unstable_by_key(|backend| {
            let tuning = backend.tuning();
            let special = tuning.preference_on.iter().find(|&&(core, _)| cpu.is(core));
            Reverse(special.map_or(tuning.preference, |&(_, preference)| preference))
        });
        all
    }

    fn runs_on(self, cpu: Cpu) -> bool {
        self.linked()
            .is_none_or(|linked| cpu.has_all(linked.features))
    }

    fn unchecked_named(name: &str) -> Result<Self, Error> {
        Self::unchecked()
            .find(|backend| backend.name() == name)
            .ok_or(Error::UnknownBackend)
    }

    #[inline]
    pub(crate) fn tuning(self) -> &'static Tuning {
        self.linked()
            .map_or(&PORTABLE_TUNING, |linked| &linked.tuning)
    }

    /// `None` for the portable code.
    #[inline]
    fn linked(self) -> Option<&'static Linked> {
        Linked::ALL.get(usize::from(self.0))
    }

    #[inline]
    #[allow(unsafe_code)]
    pub(crate) fn assembly(self) -> Option<Assembly> {
        let linked = self.linked()?;
        let variant = (linked.variant).filter(|variant| Cpu::this().has_all(variant.features));
        // SAFETY: operations are reached only through a `Backend` that `runs_on` has allowed, and the
        // CPU has just been asked for the variant's features.
        Some(unsafe { variant.unwrap_or(linked).assume_supported() })
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Backend({self})")
    }
}
