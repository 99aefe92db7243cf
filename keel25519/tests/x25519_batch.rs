//! A batch of agreements gives each item the result of its single call.
#![cfg(feature = "alloc")]

use keel25519::x25519::{self, PublicKey, StaticSecret};
use keel25519::{Backend, Error};
use testkit::operands::Operands;

fn assert_agrees(secrets: &[StaticSecret], peers: &[PublicKey]) {
    let items: Vec<_> = secrets.iter().zip(peers).collect();
    let single =
        |&(secret, peer): &(&StaticSecret, _)| secret.diffie_hellman_on(Backend::PORTABLE, peer);
    let expected: Vec<_> = items.iter().map(single).collect();
    for backend in Backend::available() {
        assert_eq!(
            x25519::diffie_hellman_batch_on(backend, &items),
            expected,
            "{backend}"
        );
    }
}

fn secrets(operands: &mut Operands, count: usize) -> Vec<StaticSecret> {
    (0..count)
        .map(|_| StaticSecret::from_bytes(&operands.any()))
        .collect()
}

#[test]
fn at_every_small_size_and_on_extreme_values() {
    let operands = &mut Operands::new(7748);
    let peers: Vec<_> = operands
        .sweep(200)
        .iter()
        .map(PublicKey::from_bytes)
        .collect();
    assert_agrees(&secrets(operands, peers.len()), &peers);
    for size in (0..=9).chain(127..=131) {
        assert_agrees(&secrets(operands, size), &peers[peers.len() - size..]);
    }
}

#[test]
fn a_bad_peer_fails_alone_in_any_lane() {
    let secrets = secrets(&mut Operands::new(25519), 4);
    let mut one = [0; 32];
    one[0] = 1;
    for bad in [[0; 32], one].iter().map(PublicKey::from_bytes) {
        assert_eq!(
            secrets[0].diffie_hellman(&bad),
            Err(Error::ZeroSharedSecret)
        );
        for lanes in 0..16 {
            let peer = |lane: usize| {
                if lanes >> lane & 1 == 1 {
                    bad
                } else {
                    secrets[3 - lane].public_key()
                }
            };
            assert_agrees(&secrets, &[0, 1, 2, 3].map(peer));
        }
    }
}
