//! Verification (RFC 8032, section 5.1.7). Everything here is public, and takes variable time.

use super::domain::{Domain, finish_scalar};
use super::{Rules, Signature, rules};
use crate::backend::Sha512;
use crate::bytes::{self, public_bytes};
#[cfg(feature = "alloc")]
use crate::kernels::Signed;
use crate::manifest::Task;
use crate::values::{Hint, Verdict};
use crate::{Backend, Error};
use core::fmt;

/// Verifies a pure Ed25519 signature from bytes.
///
/// For a key that is used once, this is faster than parsing a [`VerifyingKey`] first.
pub fn verify(
    rules: Rules,
    public: &[u8; 32],
    message: &[u8],
    signature: &[u8; 64],
) -> Result<(), Error> {
    verify_on(Backend::active(), rules, public, message, signature)
}

/// [`verify`] on a given back end.
pub fn verify_on(
    backend: Backend,
    rules: Rules,
    public: &[u8; 32],
    message: &[u8],
    signature: &[u8; 64],
) -> Result<(), Error> {
    verify_in(backend, rules, Domain::Pure, public, message, signature)
}

pub(super) fn verify_in(
    backend: Backend,
    rules: Rules,
    domain: Domain<'_>,
    a: &[u8; 32],
    message: &[u8],
    signature: &[u8; 64],
) -> Result<(), Error> {
    let (r, _) = bytes::halves(signature);
    let k = challenge(backend, domain, r, a, message);
    judge(backend, rules, a, signature, &k)
}

/// k = SHA-512(dom2(F, C) ‖ R ‖ A ‖ message) mod L.
pub(super) fn challenge(
    backend: Backend,
    domain: Domain<'_>,
    r: &[u8; 32],
    a: &[u8; 32],
    message: &[u8],
) -> [u8; 32] {
    match (domain, backend.assembly()) {
        (Domain::Pure, Some(kernels)) => kernels.ed25519_challenge_vartime(r, a, message),
        _ => domain.hash_to_scalar(backend, &[r, a], &[message]),
    }
}

/// The verdict on a signature whose challenge is k.
fn judge(
    backend: Backend,
    rules: Rules,
    a: &[u8; 32],
    signature: &[u8; 64],
    k: &[u8; 32],
) -> Result<(), Error> {
    if let Some(kernels) = backend.assembly_for(Task::Verify) {
        let hint = Hint::find_vartime(k);
        return kernels.ed25519_verdict_vartime(rules.number(), a, signature, k, &hint);
    }
    let (r, s) = bytes::halves(signature);
    rules.admit_vartime(a, r, s)?;
    Check { a, r, s, k: *k }.judge(backend, rules)
}

/// The equation of a signature whose bytes the rules have admitted.
pub(super) struct Check<'a> {
    pub(super) a: &'a [u8; 32],
    pub(super) r: &'a [u8; 32],
    pub(super) s: &'a [u8; 32],
    pub(super) k: [u8; 32],
}

impl<'a> Check<'a> {
    /// The equation of a pure Ed25519 signature, unless its bytes alone refuse it.
    #[cfg(feature = "alloc")]
    pub(super) fn admit(
        backend: Backend,
        rules: Rules,
        a: &'a [u8; 32],
        message: &[u8],
        signature: &'a [u8; 64],
    ) -> Result<Self, Error> {
        let (r, s) = bytes::halves(signature);
        rules.admit_vartime(a, r, s)?;
        let k = challenge(backend, Domain::Pure, r, a, message);
        Ok(Self { a, r, s, k })
    }

    #[cfg(feature = "alloc")]
    pub(super) fn signed(&self) -> Signed<'_> {
        let Self { a, r, s, k } = self;
        Signed { a, r, s, k }
    }

    pub(super) fn judge(&self, backend: Backend, rules: Rules) -> Result<(), Error> {
        let Self { a, r, s, k } = self;
        let hint = Hint::find_vartime(k);
        match backend.verify_vartime(a, r, s, k, &hint, rules.is_cofactored()) {
            Verdict::Holds => Ok(()),
            Verdict::Fails => Err(Error::BadSignature),
            Verdict::BadKey => Err(Error::KeyNotOnCurve),
            Verdict::BadR => Err(Error::RNotOnCurve),
        }
    }
}

/// A public key: the encoding of a point on the curve, as it was received.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct VerifyingKey(pub(super) [u8; 32]);

public_bytes!(VerifyingKey, 32);

impl VerifyingKey {
    /// Takes any point on the curve. The [`Rules`] judge its encoding and its order later.
    pub fn from_bytes(bytes: &[u8; 32]) -> Result<Self, Error> {
        Backend::active()
            .decode_vartime(bytes)
            .ok_or(Error::KeyNotOnCurve)?;
        Ok(Self(*bytes))
    }

    /// Whether the key has small order, so that anyone can sign for it. [`Rules::Strict`] refuses such keys.
    pub fn is_weak(&self) -> bool {
        rules::has_small_order(&self.0)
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
        verify(rules, &self.0, message, signature.as_bytes())
    }

    /// Verifies an Ed25519ctx signature.
    pub fn verify_with_context(
        &self,
        rules: Rules,
        context: &[u8],
        message: &[u8],
        signature: &Signature,
    ) -> Result<(), Error> {
        let domain = Domain::with_context(context)?;
        verify_in(
            Backend::active(),
            rules,
            domain,
            &self.0,
            message,
            signature.as_bytes(),
        )
    }

    /// Verifies an Ed25519ph signature, given the message's [`prehash`](super::prehash).
    pub fn verify_prehashed(
        &self,
        rules: Rules,
        context: &[u8],
        digest: &[u8; 64],
        signature: &Signature,
    ) -> Result<(), Error> {
        let domain = Domain::prehashed(context)?;
        verify_in(
            Backend::active(),
            rules,
            domain,
            &self.0,
            digest,
            signature.as_bytes(),
        )
    }

    /// Starts to verify a pure Ed25519 signature on a message that arrives in pieces.
    pub fn stream(&self, rules: Rules, signature: &Signature) -> StreamVerifier {
        StreamVerifier::new(self, rules, Domain::Pure, signature)
    }

    /// [`stream`](Self::stream) for Ed25519ctx.
    pub fn stream_with_context(
        &self,
        rules: Rules,
        context: &[u8],
        signature: &Signature,
    ) -> Result<StreamVerifier, Error> {
        Ok(StreamVerifier::new(
            self,
            rules,
            Domain::with_context(context)?,
            signature,
        ))
    }
}

impl TryFrom<&[u8]> for VerifyingKey {
    type Error = Error;

    fn try_from(slice: &[u8]) -> Result<Self, Error> {
        Self::from_bytes(bytes::exact(slice)?)
    }
}

/// A verification in progress. Trust none of the message until [`finish`](Self::finish) succeeds.
#[derive(Clone)]
#[must_use = "nothing is verified until `finish` is called"]
pub struct StreamVerifier {
    key: VerifyingKey,
    rules: Rules,
    signature: Signature,
    pub(super) challenge: Sha512,
}

impl StreamVerifier {
    fn new(key: &VerifyingKey, rules: Rules, domain: Domain<'_>, signature: &Signature) -> Self {
        let (r, _) = bytes::halves(signature.as_bytes());
        let mut challenge = Sha512::new(Backend::active());
        domain.start(&mut challenge, &[r, &key.0]);
        Self {
            key: *key,
            rules,
            signature: *signature,
            challenge,
        }
    }

    /// Adds the next piece of the message.
    pub fn update(&mut self, piece: &[u8]) {
        self.challenge.update(piece);
    }

    /// Gives the verdict on the whole message.
    pub fn finish(mut self) -> Result<(), Error> {
        let backend = Backend::active();
        let k = finish_scalar(backend, &mut self.challenge);
        judge(
            backend,
            self.rules,
            &self.key.0,
            self.signature.as_bytes(),
            &k,
        )
    }
}

impl fmt::Debug for StreamVerifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StreamVerifier")
            .field("key", &self.key)
            .field("rules", &self.rules)
            .finish_non_exhaustive()
    }
}
