//! The error type.

use core::fmt;

/// Why an operation failed. It never holds key material.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Error {
    /// A slice had the wrong number of bytes.
    WrongLength {
        /// The length that the type has.
        expected: usize,
        /// The length that was given.
        actual: usize,
    },
    /// The source of randomness failed.
    RandomSource,
    /// The peer's X25519 key has small order, so the shared secret would be all zeros.
    ZeroSharedSecret,
    /// The public key is not a point on the curve.
    KeyNotOnCurve,
    /// The public key is not in its canonical encoding, which these rules require.
    KeyNotCanonical,
    /// The public key has small order.
    WeakKey,
    /// The public key lies outside the prime-order subgroup, so it has no X25519 form.
    KeyNotInSubgroup,
    /// The public half of a key pair does not belong to its secret.
    KeyMismatch,
    /// The signature's R is not a point on the curve.
    RNotOnCurve,
    /// The signature's R is not in its canonical encoding, which these rules require.
    RNotCanonical,
    /// The signature's R has small order, which these rules refuse.
    RSmallOrder,
    /// The signature's S is not below the group order L.
    SOutOfRange,
    /// The signature is well formed, but not this key's for this message.
    BadSignature,
    /// A context has more than 255 bytes.
    ContextTooLong,
    /// An Ed25519ctx context, or the namespace of an OpenSSH signature, is empty.
    EmptyContext,
    /// The message changed between the two passes of signing.
    MessageChanged,
    /// No verification rules have this name.
    UnknownRules,
    /// This build has no back end of this name.
    UnknownBackend,
    /// The back end needs instructions that this CPU lacks.
    UnsupportedBackend,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::WrongLength { expected, actual } => {
                return write!(f, "wrong length: expected {expected} bytes, got {actual}");
            }
            Self::RandomSource => "the random source failed",
            Self::ZeroSharedSecret => "the shared secret is zero: the peer's key has small order",
            Self::KeyNotOnCurve => "the public key is not a point on the curve",
            Self::KeyNotCanonical => "the public key's encoding is not canonical",
            Self::WeakKey => "the public key has small order",
            Self::KeyNotInSubgroup => "the public key is outside the prime-order subgroup",
            Self::KeyMismatch => "the embedded public key does not match the secret key",
            Self::RNotOnCurve => "the signature's R is not a point on the curve",
            Self::RNotCanonical => "the signature's R is not canonically encoded",
            Self::RSmallOrder => "the signature's R has small order",
            Self::SOutOfRange => "the signature's S is not below the group order",
            Self::BadSignature => "the signature does not match this message and key",
            Self::ContextTooLong => "the context is longer than 255 bytes",
            Self::EmptyContext => "the context or namespace is empty",
            Self::MessageChanged => "the message changed while it was being signed",
            Self::UnknownRules => "unknown rules: choose strict, rfc8032, openssl or zip215",
            Self::UnknownBackend => "unknown back end",
            Self::UnsupportedBackend => "this CPU lacks instructions that the back end needs",
        })
    }
}

impl core::error::Error for Error {}
