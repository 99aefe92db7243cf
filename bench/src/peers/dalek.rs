//! ed25519-dalek and x25519-dalek, with their default features.

use crate::workload::{Input, Operation, Runner, from_bytes, verdict, with_key};
use ed25519_dalek::{Signer, SigningKey, Verifier, VerifyingKey};
use x25519_dalek::{PublicKey, StaticSecret};

pub fn verify(public: &[u8; 32], message: &[u8], signature: &[u8; 64]) -> bool {
    VerifyingKey::from_bytes(public).is_ok_and(|key| key.verify(message, &signature.into()).is_ok())
}

pub fn verify_strict(public: &[u8; 32], message: &[u8], signature: &[u8; 64]) -> bool {
    VerifyingKey::from_bytes(public)
        .is_ok_and(|key| key.verify_strict(message, &signature.into()).is_ok())
}

pub fn runner(operation: Operation, inputs: &'static [Input]) -> Runner {
    match operation {
        Operation::X25519Keygen => from_bytes(inputs, |input| {
            PublicKey::from(&StaticSecret::from(input.secret)).to_bytes()
        }),
        Operation::Agree => with_key(
            inputs,
            |input| StaticSecret::from(input.secret),
            |secret, input| secret.diffie_hellman(&input.peer.into()).to_bytes(),
        ),
        Operation::Ed25519Keygen => from_bytes(inputs, |input| {
            SigningKey::from_bytes(&input.secret)
                .verifying_key()
                .to_bytes()
        }),
        Operation::Sign | Operation::SignLong => with_key(
            inputs,
            |input| SigningKey::from_bytes(&input.secret),
            move |key, input| *key.sign(input.message_for(operation)).s_bytes(),
        ),
        Operation::Verify => from_bytes(inputs, |input| {
            verdict(verify(&input.public, &input.message, &input.signature))
        }),
    }
}
