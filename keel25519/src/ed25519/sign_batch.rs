//! Making many signatures in one call.

use super::{Signature, SigningKey};
use crate::kernels::Lanes;
use crate::{Backend, bytes, parts};
use alloc::{vec, vec::Vec};
use core::array::from_fn;
use zeroize::Zeroizing;

/// Signs each message with its key, by pure Ed25519. The signatures are those of [`SigningKey::sign`].
///
/// With AVX2 or IFMA, four or eight items are hashed side by side, and share one pass over the table and one
/// inversion. Other back ends take the items in turn.
pub fn sign_batch(items: &[(&SigningKey, &[u8])]) -> Vec<Signature> {
    sign_batch_on(Backend::active(), items)
}

/// [`sign_batch`] on a given back end.
pub fn sign_batch_on(backend: Backend, items: &[(&SigningKey, &[u8])]) -> Vec<Signature> {
    let mut signatures = vec![Signature::from([0; 64]); items.len()];
    let alone = |&(key, message): &(&SigningKey, _), signature: &mut _| {
        *signature = key.sign_on(backend, message)
    };
    parts::for_each_secret(
        backend.lanes(),
        items,
        &mut signatures,
        |lanes, items, signatures| sign_in_lanes(backend, lanes, items, signatures),
        alone,
    );
    signatures
}

/// RFC 8032, section 5.1.6. Where the messages are hashed in turn, `SIGNING_IN_THREE_KERNELS` in
/// `proofs/trusted/joins.ml` joins the steps.
fn sign_in_lanes(
    backend: Backend,
    lanes: Lanes,
    items: &[(&SigningKey, &[u8])],
    signatures: &mut [Signature],
) {
    let (count, item) = (items.len(), |lane: usize| items[lane % items.len()]);
    let mut nonces = Zeroizing::new([[0; 32]; Lanes::MOST]);
    let [mut rs, mut ks] = [[[0; 32]; Lanes::MOST]; 2];

    let nonce_inputs: [[&[u8]; 2]; Lanes::MOST] = from_fn(|lane| {
        let (key, message) = item(lane);
        [bytes::halves(key.expanded()).1, message]
    });
    if !backend.hash_to_scalars_in_lanes(&nonce_inputs[..count], &mut nonces) {
        for ((key, message), nonce) in items.iter().zip(nonces.iter_mut()) {
            lanes.ed25519_nonce(key.expanded(), message, nonce);
        }
    }
    lanes.ed25519_base(&nonces.each_ref().map(|nonce| [nonce])[..count], &mut rs);

    let public_keys: [_; Lanes::MOST] = from_fn(|lane| item(lane).0.verifying_key());
    let challenge_inputs: [[&[u8]; 3]; Lanes::MOST] =
        from_fn(|lane| [&rs[lane], public_keys[lane].as_bytes(), item(lane).1]);
    let has_challenges = backend.hash_to_scalars_in_lanes(&challenge_inputs[..count], &mut ks);
    for (lane, ((key, message), signature)) in items.iter().zip(signatures).enumerate() {
        let (nonce, r, a) = (&nonces[lane], &rs[lane], public_keys[lane].as_bytes());
        let s = match has_challenges {
            true => backend.scalar_muladd(&ks[lane], bytes::halves(key.expanded()).0, nonce),
            false => lanes.ed25519_respond(key.expanded(), nonce, [r, a], message),
        };
        *signature = bytes::join(r, &s).into();
    }
}
