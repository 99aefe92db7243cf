//! Verifying many signatures in one call.

use super::{Rules, Signature, VerifyingKey, verify};
use crate::Error;
use alloc::vec::Vec;

/// Verifies (public key, message, signature) items. Each gets the verdict that [`verify`] gives it.
///
/// This is a loop over [`verify`], and no faster than one.
pub fn verify_batch(
    rules: Rules,
    items: &[(&[u8; 32], &[u8], &[u8; 64])],
) -> Vec<Result<(), Error>> {
    items
        .iter()
        .map(|(public, message, signature)| verify(rules, public, message, signature))
        .collect()
}

/// [`verify_batch`] for keys that are already parsed.
pub fn verify_batch_parsed(
    rules: Rules,
    items: &[(&VerifyingKey, &[u8], &Signature)],
) -> Vec<Result<(), Error>> {
    items
        .iter()
        .map(|(key, message, signature)| key.verify_with(rules, message, signature))
        .collect()
}
