//! The Rust calls that `cargo xtask bindings --bench` compares each binding with.
//!
//! Every timer reads lines of `LIBRARY OPERATION COUNT`, and answers each with the nanoseconds that
//! COUNT calls took, or with `-` if the library lacks the operation.

use keel25519::ed25519::{self, Rules, SigningKey};
use keel25519::x25519::StaticSecret;
use std::hint::black_box;
use std::time::Instant;

fn time<T>(count: u32, call: impl Fn() -> T) -> u128 {
    let start = Instant::now();
    for _ in 0..count {
        black_box(call());
    }
    start.elapsed().as_nanos()
}

/// Its argument names the binding's verification rules.
fn main() {
    let rules: Rules = std::env::args().nth(1).unwrap().parse().unwrap();
    let (secret, key) = (
        StaticSecret::from_bytes(&[7; 32]),
        SigningKey::from_seed(&[7; 32]),
    );
    let (peer, public) = (secret.public_key(), key.verifying_key().to_bytes());
    let message = [0; 64];
    let signature = key.sign(&message).to_bytes();
    for line in std::io::stdin().lines() {
        let line = line.unwrap();
        let words: Vec<_> = line.split(' ').collect();
        let count = words[2].parse().unwrap();
        let elapsed = match words[1] {
            "x25519-keygen" => time(count, || StaticSecret::generate().unwrap().public_key()),
            "x25519-agree" => time(count, || secret.diffie_hellman(black_box(&peer)).unwrap()),
            "ed25519-keygen" => time(count, || SigningKey::generate().unwrap()),
            "ed25519-sign" => time(count, || key.sign(black_box(&message))),
            "ed25519-verify" => time(count, || {
                ed25519::verify(rules, &public, black_box(&message), &signature).unwrap()
            }),
            other => panic!("unknown operation {other}"),
        };
        println!("{elapsed}");
    }
}
