//! A public key that verifies many messages.

use super::{Rules, Signature, VerifyingKey};
use crate::Error;

/// A key set up to verify many messages, with the verdicts of its [`VerifyingKey`].
///
/// It holds no tables, so it is no faster than the key itself.
#[derive(Clone, Debug)]
pub struct PreparedKey {
    key: VerifyingKey,
}

impl VerifyingKey {
    /// Sets the key up to verify many messages.
    pub fn prepare(&self) -> PreparedKey {
        PreparedKey { key: *self }
    }
}

impl PreparedKey {
    /// The key that this was made from.
    pub fn verifying_key(&self) -> VerifyingKey {
        self.key
    }

    /// Verifies a pure Ed25519 signature under [`Rules::Strict`].
    pub fn verify(&self, message: &[u8], signature: &Signature) -> Result<(), Error> {
        self.verify_with(Rules::Strict, message, signature)
    }

    /// Verifies a pure Ed25519 signature.
    pub fn verify_with(
        &self,
        rules: Rules,
        message: &[u8],
        signature: &Signature,
    ) -> Result<(), Error> {
        self.key.verify_with(rules, message, signature)
    }
}
