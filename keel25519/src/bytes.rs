//! Helpers for fixed-size byte strings.

use crate::Error;

pub(crate) fn exact<const N: usize>(slice: &[u8]) -> Result<&[u8; N], Error> {
    slice.try_into().map_err(|_| Error::WrongLength {
        expected: N,
        actual: slice.len(),
    })
}

pub(crate) fn halves(bytes: &[u8; 64]) -> (&[u8; 32], &[u8; 32]) {
    let (chunks, _) = bytes.as_chunks();
    (&chunks[0], &chunks[1])
}

pub(crate) fn join(first: &[u8; 32], second: &[u8; 32]) -> [u8; 64] {
    let mut joined = [0; 64];
    joined[..32].copy_from_slice(first);
    joined[32..].copy_from_slice(second);
    joined
}

/// The 64-bit words of a little-endian number, lowest first.
pub(crate) fn to_words(bytes: &[u8; 32]) -> [u64; 4] {
    let (chunks, _) = bytes.as_chunks();
    core::array::from_fn(|i| u64::from_le_bytes(chunks[i]))
}

pub(crate) fn from_words(words: &[u64; 4]) -> [u8; 32] {
    let mut bytes = [0; 32];
    for (chunk, word) in bytes.as_chunks_mut().0.iter_mut().zip(words) {
        *chunk = word.to_le_bytes();
    }
    bytes
}

/// Reads a constant written as 64 lower-case hex digits.
pub(crate) const fn from_hex(text: &str) -> [u8; 32] {
    const fn digit(c: u8) -> u8 {
        if c <= b'9' { c - b'0' } else { c - b'a' + 10 }
    }
    let text = text.as_bytes();
    assert!(text.len() == 64);
    let mut bytes = [0; 32];
    let mut i = 0;
    while i < 32 {
        bytes[i] = digit(text[2 * i]) << 4 | digit(text[2 * i + 1]);
        i += 1;
    }
    bytes
}

/// Gives a public newtype over `[u8; N]` its accessors, conversions and hex formatting.
macro_rules! public_bytes {
    ($name:ident, $length:literal) => {
        impl $name {
            /// The encoding.
            pub const fn to_bytes(&self) -> [u8; $length] {
                self.0
            }

            /// The encoding, borrowed.
            pub const fn as_bytes(&self) -> &[u8; $length] {
                &self.0
            }
        }

        impl AsRef<[u8]> for $name {
            fn as_ref(&self) -> &[u8] {
                &self.0
            }
        }

        impl From<$name> for [u8; $length] {
            fn from(value: $name) -> Self {
                value.0
            }
        }

        /// Lower-case hex.
        impl core::fmt::Display for $name {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
            }
        }

        impl core::fmt::Debug for $name {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                write!(f, "{}({self})", stringify!($name))
            }
        }
    };
}
pub(crate) use public_bytes;
