//! Exports for `vectors.mjs`, which passes pointers to buffers from `allocate`.
#![allow(unsafe_code)]

use keel25519::ed25519::{self, Rules, Signature, SigningKey, VerifyingKey};
use keel25519::x25519::StaticSecret;

/// A buffer, which JavaScript fills or reads.
pub struct Bytes(Vec<u8>);

impl Bytes {
    fn array<const N: usize>(&self) -> &[u8; N] {
        self.0[..].try_into().expect("the right length")
    }
}

#[unsafe(no_mangle)]
extern "C" fn allocate(length: usize) -> Box<Bytes> {
    Box::new(Bytes(vec![0; length]))
}

#[unsafe(no_mangle)]
extern "C" fn address(bytes: &mut Bytes) -> *mut u8 {
    bytes.0.as_mut_ptr()
}

fn output(bytes: impl AsRef<[u8]>) -> Box<Bytes> {
    Box::new(Bytes(bytes.as_ref().to_vec()))
}

#[unsafe(no_mangle)]
extern "C" fn x25519(secret: &Bytes, peer: &Bytes) -> Box<Bytes> {
    let shared = StaticSecret::from_bytes(secret.array()).diffie_hellman(&(*peer.array()).into());
    output(shared.expect("a good peer"))
}

#[unsafe(no_mangle)]
extern "C" fn x25519_public(secret: &Bytes) -> Box<Bytes> {
    output(StaticSecret::from_bytes(secret.array()).public_key())
}

#[unsafe(no_mangle)]
extern "C" fn ed25519_public(seed: &Bytes) -> Box<Bytes> {
    output(SigningKey::from_seed(seed.array()).verifying_key())
}

/// `variant` is the name that RFC 8032 gives it.
#[unsafe(no_mangle)]
extern "C" fn sign(variant: &Bytes, seed: &Bytes, context: &Bytes, message: &Bytes) -> Box<Bytes> {
    let key = SigningKey::from_seed(seed.array());
    let signature = match &variant.0[..] {
        b"Ed25519ctx" => key.sign_with_context(&context.0, &message.0),
        b"Ed25519ph" => key.sign_prehashed(&context.0, &ed25519::prehash(&message.0)),
        _ => Ok(key.sign(&message.0)),
    };
    output(signature.expect("a good context"))
}

#[unsafe(no_mangle)]
extern "C" fn verify(
    variant: &Bytes,
    public: &Bytes,
    context: &Bytes,
    message: &Bytes,
    signature: &Bytes,
) -> bool {
    let key = VerifyingKey::from_bytes(public.array()).expect("a good key");
    let (rules, signature) = (Rules::Strict, &Signature::from_bytes(signature.array()));
    let verdict = match &variant.0[..] {
        b"Ed25519ctx" => key.verify_with_context(rules, &context.0, &message.0, signature),
        b"Ed25519ph" => {
            key.verify_prehashed(rules, &context.0, &ed25519::prehash(&message.0), signature)
        }
        _ => key.verify(&message.0, signature),
    };
    verdict.is_ok()
}
