//! RustCrypto's `signature` traits. Verification through them uses [`Rules::Strict`](super::Rules).

use super::{Signature, SigningKey, VerifyingKey};
use signature::{Error, Keypair, SignatureEncoding, Signer, Verifier};

impl SignatureEncoding for Signature {
    type Repr = [u8; 64];
}

impl Signer<Signature> for SigningKey {
    fn try_sign(&self, message: &[u8]) -> Result<Signature, Error> {
        Ok(Self::sign(self, message))
    }
}

impl Keypair for SigningKey {
    type VerifyingKey = VerifyingKey;

    fn verifying_key(&self) -> VerifyingKey {
        Self::verifying_key(self)
    }
}

impl Verifier<Signature> for VerifyingKey {
    fn verify(&self, message: &[u8], signature: &Signature) -> Result<(), Error> {
        Self::verify(self, message, signature).map_err(|_| Error::new())
    }
}

#[cfg(feature = "alloc")]
impl Verifier<Signature> for super::PreparedKey {
    fn verify(&self, message: &[u8], signature: &Signature) -> Result<(), Error> {
        Self::verify(self, message, signature).map_err(|_| Error::new())
    }
}
