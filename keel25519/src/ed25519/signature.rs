//! The signature type.

use crate::Error;
use crate::bytes::{self, public_bytes};

/// R ‖ S. Any 64 bytes are one: verification judges them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Signature([u8; 64]);

public_bytes!(Signature, 64);

impl Signature {
    /// Wraps an encoding.
    pub const fn from_bytes(bytes: &[u8; 64]) -> Self {
        Self(*bytes)
    }
}

impl From<[u8; 64]> for Signature {
    fn from(bytes: [u8; 64]) -> Self {
        Self(bytes)
    }
}

impl TryFrom<&[u8]> for Signature {
    type Error = Error;

    fn try_from(slice: &[u8]) -> Result<Self, Error> {
        bytes::exact(slice).map(Self::from_bytes)
    }
}
