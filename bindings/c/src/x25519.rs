//! X25519.

use crate::pointers::{object, output};
use crate::status::Status;
use keel25519::x25519::{PublicKey, StaticSecret};

/// A new X25519 secret, from the operating system's randomness.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn keel25519_x25519_generate(secret: *mut [u8; 32]) -> Status {
    unsafe { output(secret, || Ok(StaticSecret::generate()?.to_bytes())) }
}

/// The public key of an X25519 secret.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn keel25519_x25519_public_key(
    public_key: *mut [u8; 32],
    secret: *const [u8; 32],
) -> Status {
    unsafe {
        output(public_key, || {
            Ok(StaticSecret::from_bytes(object(secret)?)
                .public_key()
                .to_bytes())
        })
    }
}

/// Agrees on a secret with a peer. Pass it through a key-derivation function before use.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn keel25519_x25519(
    shared: *mut [u8; 32],
    secret: *const [u8; 32],
    peer: *const [u8; 32],
) -> Status {
    unsafe {
        output(shared, || {
            let secret = StaticSecret::from_bytes(object(secret)?);
            Ok(secret
                .diffie_hellman(&PublicKey::from_bytes(object(peer)?))?
                .to_bytes())
        })
    }
}
