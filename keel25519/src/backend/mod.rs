//! The back ends, and the choice among them.

#[cfg(all(
    any(
        all(target_arch = "x86_64", target_feature = "sse2"),
        all(target_arch = "aarch64", target_endian = "little")
    ),
    target_pointer_width = "64",
    not(miri)
))]
#[cfg_attr(target_arch = "x86_64", path = "x86_64.rs")]
#[cfg_attr(target_arch = "aarch64", path = "arm64.rs")]
mod assembly;
#[cfg(not(all(
    any(
        all(target_arch = "x86_64", target_feature = "sse2"),
        all(target_arch = "aarch64", target_endian = "little")
    ),
    target_pointer_width = "64",
    not(miri)
)))]
mod assembly {
    pub(super) type Assembly = super::portable::Portable;
    #[cfg(feature = "alloc")]
    pub(super) type Steps<'a> = super::portable::Steps<'a>;
    #[cfg(feature = "alloc")]
    pub(super) type Room = ();
    pub(super) const ENTRIES: &[super::Entry] = &[];
    pub(super) use core::convert::{identity as index_at_rank, identity as index_for_ladder};
}
mod hint;
mod operations;
mod portable;
#[cfg(feature = "alloc")]
mod sum;
#[cfg(test)]
mod tests;

pub(crate) use hint::Hint;
pub(crate) use operations::{Decoded, Verdict};
#[cfg(feature = "alloc")]
pub(crate) use portable::naf_vartime;
#[cfg(feature = "alloc")]
pub(crate) use sum::{AffineEntry, Number, Projective, ProjectiveEntry, Room, Sum};

use crate::Error;
use core::fmt;
use core::sync::atomic::{AtomicU8, Ordering};

/// The group order, 2^252 + 27742317777372353535851937790883648493, lowest word first.
pub(crate) const L: [u64; 4] = [0x5812631a5cf5d3ed, 0x14def9dea2f79cd6, 0, 1 << 60];

/// A back end of this build, which this CPU may or may not run.
struct Entry {
    name: &'static str,
    runs_here: fn() -> bool,
    /// `None` for the portable code.
    assembly: Option<assembly::Assembly>,
}

/// A `Backend` is an index here, and the one past the end is `PORTABLE_ENTRY`.
const ASSEMBLY: &[Entry] = assembly::ENTRIES;
const PORTABLE_ENTRY: Entry = Entry {
    name: "portable",
    runs_here: || true,
    assembly: None,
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
pub struct Backend(u8);

impl Backend {
    /// Rust on fiat-crypto's arithmetic, for any CPU.
    pub const PORTABLE: Self = Self(ASSEMBLY.len() as u8);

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
        Self::unchecked().filter(|backend| (backend.entry().runs_here)())
    }

    /// The names of all the back ends in this build, whether or not this CPU can run them.
    pub fn names() -> impl Iterator<Item = &'static str> {
        Self::unchecked().map(Self::name)
    }

    /// Finds a back end. Fails with [`Error::UnknownBackend`] or [`Error::UnsupportedBackend`].
    pub fn from_name(name: &str) -> Result<Self, Error> {
        let backend = Self::unchecked_named(name)?;
        (backend.entry().runs_here)()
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
        self.entry().name
    }

    /// Every back end. None may leave this module, or run, before its `runs_here` has said so.
    #[allow(clippy::map_identity, reason = "only Arm64 reorders them")]
    fn unchecked() -> impl Iterator<Item = Self> {
        (0..=Self::PORTABLE.0)
            .map(assembly::index_at_rank)
            .map(Self)
    }

    fn unchecked_named(name: &str) -> Result<Self, Error> {
        Self::unchecked()
            .find(|backend| backend.name() == name)
            .ok_or(Error::UnknownBackend)
    }

    #[inline]
    fn entry(self) -> &'static Entry {
        ASSEMBLY.get(usize::from(self.0)).unwrap_or(&PORTABLE_ENTRY)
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
