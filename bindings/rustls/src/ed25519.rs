//! Ed25519 in handshakes and certificates (RFC 8410).

use keel25519::ed25519::{self, Rules};
use pkcs8::der::{Decode, asn1::OctetStringRef};
use pkcs8::{ObjectIdentifier, PrivateKeyInfoRef};
use rustls::crypto::{KeyProvider, WebPkiSupportedAlgorithms};
use rustls::pki_types::{
    AlgorithmIdentifier, InvalidSignature, PrivateKeyDer, SignatureVerificationAlgorithm,
    SubjectPublicKeyInfoDer, alg_id,
};
use rustls::sign::{Signer, SigningKey, public_key_to_spki};
use rustls::{Error, SignatureAlgorithm, SignatureScheme};
use std::sync::Arc;

const OID: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.3.101.112");

/// Verifies Ed25519 signatures under [`Rules::Rfc8032`].
pub static ED25519: &dyn SignatureVerificationAlgorithm = &KeelEd25519;

#[derive(Debug)]
struct KeelEd25519;

impl SignatureVerificationAlgorithm for KeelEd25519 {
    fn verify_signature(
        &self,
        public_key: &[u8],
        message: &[u8],
        signature: &[u8],
    ) -> Result<(), InvalidSignature> {
        let public_key = public_key.try_into().map_err(|_| InvalidSignature)?;
        let signature = signature.try_into().map_err(|_| InvalidSignature)?;
        ed25519::verify(Rules::Rfc8032, public_key, message, signature)
            .map_err(|_| InvalidSignature)
    }

    fn public_key_alg_id(&self) -> AlgorithmIdentifier {
        alg_id::ED25519
    }

    fn signature_alg_id(&self) -> AlgorithmIdentifier {
        alg_id::ED25519
    }
}

type Verifiers = &'static [&'static dyn SignatureVerificationAlgorithm];

pub(crate) fn verifiers(base: WebPkiSupportedAlgorithms) -> WebPkiSupportedAlgorithms {
    let replace = |list: Verifiers| -> Verifiers {
        let is_ours = |id| id == alg_id::ED25519;
        let list = (list.iter()).map(|&v| {
            if is_ours(v.signature_alg_id()) {
                ED25519
            } else {
                v
            }
        });
        Vec::from_iter(list).leak()
    };
    let mapping = (base.mapping.iter()).map(|&(scheme, list)| (scheme, replace(list)));
    WebPkiSupportedAlgorithms {
        all: replace(base.all),
        mapping: Vec::from_iter(mapping).leak(),
    }
}

pub(crate) fn key_provider(base: &'static dyn KeyProvider) -> &'static dyn KeyProvider {
    Box::leak(Box::new(KeelKeyProvider { base }))
}

#[derive(Debug)]
struct KeelKeyProvider {
    base: &'static dyn KeyProvider,
}

impl KeyProvider for KeelKeyProvider {
    fn load_private_key(&self, der: PrivateKeyDer<'static>) -> Result<Arc<dyn SigningKey>, Error> {
        let info = PrivateKeyInfoRef::from_der(der.secret_der()).ok();
        let Some(info) = info.filter(|info| info.algorithm.oid == OID) else {
            return self.base.load_private_key(der);
        };
        let key = load(&info).map_err(|why| Error::General(format!("the Ed25519 key {why}")));
        drop(zeroize::Zeroizing::new(der));
        Ok(Arc::new(KeelSigningKey(Arc::new(key?))))
    }
}

fn load(info: &PrivateKeyInfoRef) -> Result<ed25519::SigningKey, &'static str> {
    let seed = <&OctetStringRef>::from_der(info.private_key.as_bytes()).ok();
    let seed = seed.and_then(|seed| seed.as_bytes().try_into().ok());
    let seed = seed.filter(|_| info.algorithm.parameters.is_none());
    let key = ed25519::SigningKey::from_seed(seed.ok_or("is malformed")?);
    match info.public_key {
        Some(stated) if stated.as_bytes() != Some(key.verifying_key().as_bytes()) => {
            Err("has a public half that does not match its secret")
        }
        _ => Ok(key),
    }
}

#[derive(Clone, Debug)]
struct KeelSigningKey(Arc<ed25519::SigningKey>);

impl SigningKey for KeelSigningKey {
    fn choose_scheme(&self, offered: &[SignatureScheme]) -> Option<Box<dyn Signer>> {
        let signer = || Box::new(self.clone()) as Box<dyn Signer>;
        offered.contains(&SignatureScheme::ED25519).then(signer)
    }

    fn public_key(&self) -> Option<SubjectPublicKeyInfoDer<'_>> {
        let key = self.0.verifying_key().to_bytes();
        Some(public_key_to_spki(&alg_id::ED25519, key))
    }

    fn algorithm(&self) -> SignatureAlgorithm {
        SignatureAlgorithm::ED25519
    }
}

impl Signer for KeelSigningKey {
    fn sign(&self, message: &[u8]) -> Result<Vec<u8>, Error> {
        Ok(self.0.sign(message).to_bytes().into())
    }

    fn scheme(&self) -> SignatureScheme {
        SignatureScheme::ED25519
    }
}
