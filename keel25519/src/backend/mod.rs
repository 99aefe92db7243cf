//! The back ends, and the choice among them.

mod hint;
mod operations;
mod portable;

pub(crate) use hint::Hint;
pub(crate) use operations::Verdict;

use crate::Error;
use core::fmt;
use core::sync::atomic::{AtomicU8, Ordering};

/// The group order, 2^252 + 27742317777372353535851937790883648493, lowest word first.
pub(crate) const L: [u64; 4] = [0x5812631a5cf5d3ed, 0x14def9dea2f79cd6, 0, 1 << 60];

/// The back ends of this build, fastest first. Each one's value is its index in `ALL`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Portable,
}

impl Kind {
    const ALL: &[Self] = &[Self::Portable];

    fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
        }
    }

    fn named(name: &str) -> Result<Self, Error> {
        Self::ALL
            .iter()
            .copied()
            .find(|kind| kind.name() == name)
            .ok_or(Error::UnknownBackend)
    }

    fn runs_here(self) -> bool {
        match self {
            Self::Portable => true,
        }
    }
}

/// The index of the active back end, or one out of range before the first use.
static ACTIVE: AtomicU8 = AtomicU8::new(u8::MAX);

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
pub struct Backend(Kind);

impl Backend {
    /// Rust on fiat-crypto's arithmetic, for any CPU.
    pub const PORTABLE: Self = Self(Kind::Portable);

    /// The back end that operations use, unless they are given one.
    #[inline]
    pub fn active() -> Self {
        match Kind::ALL.get(usize::from(ACTIVE.load(Ordering::Relaxed))) {
            Some(&kind) => Self(kind),
            None => Self::choose(),
        }
    }

    #[cold]
    fn choose() -> Self {
        let fastest = Self::available().next().unwrap_or(Self::PORTABLE);
        // Another thread may have forced one meanwhile. Without compare-and-swap there is only `portable`.
        #[cfg(target_has_atomic = "8")]
        let _ = ACTIVE.compare_exchange(
            u8::MAX,
            fastest.0 as u8,
            Ordering::Relaxed,
            Ordering::Relaxed,
        );
        fastest
    }

    /// Makes this the active back end of the whole process.
    pub fn activate(self) {
        ACTIVE.store(self.0 as u8, Ordering::Relaxed);
    }

    /// The back ends that this CPU can run, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Kind::ALL
            .iter()
            .copied()
            .filter(|kind| kind.runs_here())
            .map(Self)
    }

    /// The names of all the back ends in this build, whether or not this CPU can run them.
    pub fn names() -> impl Iterator<Item = &'static str> {
        Kind::ALL.iter().map(|kind| kind.name())
    }

    /// Finds a back end. Fails with [`Error::UnknownBackend`] or [`Error::UnsupportedBackend`].
    pub fn from_name(name: &str) -> Result<Self, Error> {
        let kind = Kind::named(name)?;
        kind.runs_here()
            .then_some(Self(kind))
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
        Kind::named(name).map(Self)
    }

    /// The name, such as `x86_64-adx` or `portable`.
    pub fn name(self) -> &'static str {
        self.0.name()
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
