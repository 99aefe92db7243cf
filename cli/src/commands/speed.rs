//! `speed`.

use crate::args::Speed;
use crate::report::Reporter;
use anyhow::Result;
use keel25519::Backend;
use keel25519::ed25519::{self, Rules, SigningKey};
use keel25519::x25519::{PublicKey, StaticSecret};
use serde_json::json;
use std::hint::black_box;
use std::time::{Duration, Instant};

/// Distinct inputs keep a branch predictor from learning verification.
const INPUTS: usize = 256;
const CALLS_PER_SAMPLE: usize = 8;

struct Input {
    secret: StaticSecret,
    peer: PublicKey,
    key: SigningKey,
    message: [u8; 32],
    signature: [u8; 64],
}

type Operation = fn(Backend, &Input);

const OPERATIONS: [(&str, Operation); 6] = [
    ("x25519-keygen", x25519_keygen),
    ("x25519-agree", x25519_agree),
    ("x25519-exchange", |backend, input| {
        x25519_keygen(backend, input);
        x25519_agree(backend, input);
    }),
    ("ed25519-keygen", |backend, input| {
        black_box(SigningKey::from_seed_on(backend, input.key.as_seed()));
    }),
    ("ed25519-sign", |backend, input| {
        black_box(input.key.sign_on(backend, &input.message));
    }),
    ("ed25519-verify", |backend, input| {
        let public = input.key.verifying_key().to_bytes();
        let _ = black_box(ed25519::verify_on(
            backend,
            Rules::Strict,
            &public,
            &input.message,
            &input.signature,
        ));
    }),
];

fn x25519_keygen(backend: Backend, input: &Input) {
    black_box(input.secret.public_key_on(backend));
}

fn x25519_agree(backend: Backend, input: &Input) {
    let _ = black_box(input.secret.diffie_hellman_on(backend, &input.peer));
}

pub fn run(options: &Speed, forced: Option<Backend>, reporter: Reporter) -> Result<()> {
    let wanted = |backend: &Backend| {
        *backend == Backend::PORTABLE || forced.is_none_or(|forced| forced == *backend)
    };
    let backends: Vec<_> = Backend::available().filter(wanted).collect();
    let inputs = (0..INPUTS).map(|_| input()).collect::<Result<Vec<_>>>()?;
    let budget = Duration::from_millis(options.milliseconds * backends.len() as u64);

    let mut lines = vec![format!(
        "{:<18}{:<18}{:>14}{:>20}",
        "operation", "back end", "operations/s", "gain over portable"
    )];
    let mut results = Vec::new();
    for (name, operation) in OPERATIONS {
        let rates = rates(operation, &backends, &inputs, budget);
        let portable = rates[rates.len() - 1];
        for (backend, rate) in backends.iter().zip(rates) {
            let gain = rate / portable;
            lines.push(format!("{name:<18}{backend:<18}{rate:>14.0}{gain:>19.2}x"));
            results.push(json!({ "operation": name, "backend": backend.name(), "operations_per_second": rate.round(), "gain_over_portable": (gain * 1e3).round() / 1e3 }));
        }
    }
    reporter.result(
        &lines,
        &json!({ "active": Backend::active().name(), "results": results }),
    )
}

fn input() -> Result<Input> {
    let (key, peer) = (
        SigningKey::generate()?,
        StaticSecret::generate()?.public_key(),
    );
    let message = peer.to_bytes();
    Ok(Input {
        secret: key.to_x25519(),
        peer,
        signature: key.sign(&message).to_bytes(),
        message,
        key,
    })
}

/// Operations a second on each back end. They take turns, so a busy spell falls on all alike,
/// and the tenth percentile of the times leaves out the interrupted samples.
fn rates(
    operation: Operation,
    backends: &[Backend],
    inputs: &[Input],
    budget: Duration,
) -> Vec<f64> {
    let mut samples = vec![Vec::new(); backends.len()];
    let start = Instant::now();
    for batch in inputs.chunks(CALLS_PER_SAMPLE).cycle() {
        for (&backend, samples) in backends.iter().zip(&mut samples) {
            let before = Instant::now();
            batch.iter().for_each(|input| operation(backend, input));
            samples.push(before.elapsed());
        }
        if start.elapsed() >= budget {
            break;
        }
    }
    let rate = |mut samples: Vec<Duration>| {
        samples.sort();
        CALLS_PER_SAMPLE as f64 / samples[samples.len() / 10].as_secs_f64()
    };
    samples.into_iter().map(rate).collect()
}
