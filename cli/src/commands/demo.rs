//! `demo`.

use crate::report::{Reporter, hex};
use anyhow::{Result, ensure};
use keel25519::Backend;
use keel25519::ed25519::SigningKey;
use keel25519::x25519::EphemeralSecret;
use serde_json::json;

const MESSAGE: &str = "hello";
const ALTERED: &str = "hullo";

pub fn run(reporter: Reporter) -> Result<()> {
    let (alice, bob) = (EphemeralSecret::generate()?, EphemeralSecret::generate()?);
    let (alice_public, bob_public) = (alice.public_key(), bob.public_key());
    let alice_shared = hex(alice.diffie_hellman(&bob_public)?.as_bytes());
    let bob_shared = hex(bob.diffie_hellman(&alice_public)?.as_bytes());
    ensure!(alice_shared == bob_shared, "the two shared secrets differ");

    let key = SigningKey::generate()?;
    let (public, signature) = (key.verifying_key(), key.sign(MESSAGE.as_bytes()));
    public.verify(MESSAGE.as_bytes(), &signature)?;
    ensure!(
        public.verify(ALTERED.as_bytes(), &signature).is_err(),
        "an altered message was accepted"
    );

    let backend = Backend::active();
    let (r, s) = signature.as_bytes().split_at(32);
    let lines = [
        format!("Back end: {backend}"),
        String::new(),
        "X25519, with throwaway keys".into(),
        format!("  Alice sends     {alice_public}"),
        format!("  Bob sends       {bob_public}"),
        format!("  Alice computes  {alice_shared}"),
        format!("  Bob computes    {bob_shared}"),
        String::new(),
        format!("Ed25519, on the message \"{MESSAGE}\""),
        format!("  Public key      {public}"),
        format!("  Signature       {}", hex(r)),
        format!("                  {}", hex(s)),
        format!("  It verifies for \"{MESSAGE}\", and is refused for \"{ALTERED}\"."),
    ];
    let json = json!({
        "backend": backend.name(),
        "x25519": { "alice": alice_public.to_string(), "bob": bob_public.to_string(), "shared_secret": alice_shared },
        "ed25519": { "public_key": public.to_string(), "message": MESSAGE, "signature": signature.to_string() },
    });
    reporter.result(&lines, &json)
}
