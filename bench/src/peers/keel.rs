//! Our own public API, on one back end.

use crate::workload::{Input, Operation, Runner, from_bytes, last_32, verdict, with_key};
use keel25519::Backend;
use keel25519::ed25519::{self, Rules, SigningKey};
use keel25519::x25519::{PublicKey, StaticSecret};

pub fn runner(backend: Backend, operation: Operation, inputs: &'static [Input]) -> Runner {
    match operation {
        Operation::X25519Keygen => from_bytes(inputs, move |input| {
            StaticSecret::from_bytes(&input.secret)
                .public_key_on(backend)
                .to_bytes()
        }),
        Operation::Agree => with_key(
            inputs,
            |input| StaticSecret::from_bytes(&input.secret),
            move |secret, input| {
                let shared = secret.diffie_hellman_on(backend, &PublicKey::from_bytes(&input.peer));
                shared.expect("the peer's key is good").to_bytes()
            },
        ),
        Operation::Ed25519Keygen => from_bytes(inputs, move |input| {
            SigningKey::from_seed_on(backend, &input.secret)
                .verifying_key()
                .to_bytes()
        }),
        Operation::Sign | Operation::SignLong => with_key(
            inputs,
            |input| SigningKey::from_seed(&input.secret),
            move |key, input| {
                last_32(
                    key.sign_on(backend, input.message_for(operation))
                        .as_bytes(),
                )
            },
        ),
        Operation::Verify => from_bytes(inputs, move |input| {
            let Input {
                public,
                message,
                signature,
                ..
            } = input;
            verdict(ed25519::verify_on(backend, Rules::Strict, public, message, signature).is_ok())
        }),
    }
}
