//! The provider against plain aws-lc-rs, in memory.
#![cfg(feature = "aws-lc-rs")]

mod common;

use common::Identity;
use keel25519_rustls::{ED25519, X25519, default_provider};
use rustls::crypto::{CryptoProvider, aws_lc_rs};
use rustls::pki_types::PrivateKeyDer;
use rustls::{CertificateError, Connection, Error, HandshakeKind, NamedGroup, SignatureScheme};

fn only(group: NamedGroup, mut provider: CryptoProvider) -> CryptoProvider {
    provider.kx_groups.retain(|offer| offer.name() == group);
    provider
}

/// Returns the group that was agreed without a retry.
fn handshake(
    client: impl Into<Connection>,
    server: impl Into<Connection>,
) -> Result<NamedGroup, Error> {
    let mut ends = [client.into(), server.into()];
    for _ in 0..4 {
        let mut flight = Vec::new();
        while ends[0].wants_write() {
            ends[0].write_tls(&mut flight).unwrap();
        }
        let mut flight = flight.as_slice();
        while !flight.is_empty() {
            ends[1].read_tls(&mut flight).unwrap();
            ends[1].process_new_packets()?;
        }
        ends.reverse();
    }
    assert!(ends.iter().all(|end| !end.is_handshaking()));
    assert_eq!(ends[0].handshake_kind(), Some(HandshakeKind::Full));
    Ok(ends[0].negotiated_key_exchange_group().unwrap().name())
}

#[test]
fn completes_handshakes_in_both_roles() {
    let (ours, theirs) = (default_provider(), aws_lc_rs::default_provider());
    for algorithm in [
        &rcgen::PKCS_ED25519,
        &rcgen::PKCS_ECDSA_P256_SHA256,
        &rcgen::PKCS_ML_DSA_44,
    ] {
        let identity = Identity::new(algorithm);
        for group in [
            NamedGroup::X25519,
            NamedGroup::X25519MLKEM768,
            NamedGroup::secp256r1,
        ] {
            for (client, server) in [(&ours, &theirs), (&theirs, &ours), (&ours, &ours)] {
                let client = identity.client(only(group, client.clone()));
                assert_eq!(
                    handshake(client, identity.server(server.clone())),
                    Ok(group)
                );
            }
        }
    }
}

#[test]
fn a_server_without_ml_kem_needs_no_retry() {
    let identity = Identity::new(&rcgen::PKCS_ED25519);
    let mut client = default_provider();
    client
        .kx_groups
        .retain(|g| matches!(g.name(), NamedGroup::X25519MLKEM768 | NamedGroup::X25519));
    let server = identity.server(only(NamedGroup::X25519, aws_lc_rs::default_provider()));
    assert_eq!(
        handshake(identity.client(client), server),
        Ok(NamedGroup::X25519)
    );
}

#[test]
fn refuses_a_certificate_from_another_root() {
    let [trusted, other] = [(); 2].map(|()| Identity::new(&rcgen::PKCS_ED25519));
    let outcome = handshake(
        trusted.client(default_provider()),
        other.server(default_provider()),
    );
    assert_eq!(outcome, Err(CertificateError::BadSignature.into()));
}

#[test]
fn replaces_every_use_of_the_curve_and_nothing_else() {
    let (ours, base) = (default_provider(), aws_lc_rs::default_provider());
    let is_ours = |part: &dyn std::fmt::Debug| format!("{part:?}").starts_with("Keel");
    assert_eq!(ours.kx_groups.len(), base.kx_groups.len());
    for (group, before) in ours.kx_groups.iter().zip(&base.kx_groups) {
        assert_eq!(group.name(), before.name());
        assert_eq!(
            is_ours(group),
            format!("{:?}", group.name()).contains("25519")
        );
    }
    let verifiers = ours.signature_verification_algorithms;
    assert_eq!(verifiers.all.iter().filter(|v| is_ours(v)).count(), 1);
    for (scheme, list) in verifiers.mapping {
        assert_eq!(is_ours(&list[0]), *scheme == SignatureScheme::ED25519);
    }
    for (algorithm, expected) in [
        (&rcgen::PKCS_ED25519, true),
        (&rcgen::PKCS_ECDSA_P256_SHA256, false),
    ] {
        let der = PrivateKeyDer::Pkcs8(Identity::new(algorithm).key.serialize_der().into());
        assert_eq!(
            is_ours(&ours.key_provider.load_private_key(der).unwrap()),
            expected
        );
    }
}

#[test]
fn refuses_bad_shares() {
    for share in [&[0; 32][..], &[9; 31], &[9; 33], &[]] {
        assert!(X25519.start_and_complete(share).is_err());
    }
    let hybrid = only(NamedGroup::X25519MLKEM768, default_provider()).kx_groups[0];
    let spoil = |share: &[u8]| {
        let zeroed = [&share[..share.len() - 32], &[0; 32]].concat();
        [
            zeroed,
            share[1..].to_vec(),
            [share, &[9]].concat(),
            share[..31].to_vec(),
        ]
    };
    let client = hybrid.start().unwrap();
    let server = hybrid.start_and_complete(client.pub_key()).unwrap();
    for share in spoil(client.pub_key()) {
        assert!(hybrid.start_and_complete(&share).is_err());
    }
    for share in spoil(&server.pub_key) {
        assert!(hybrid.start().unwrap().complete(&share).is_err());
    }
}

#[test]
fn verifies_by_the_rules_of_rfc_8032() {
    // With A and R the identity and S zero, the equation holds. Only Strict would refuse it...
    let mut signature = [0; 64];
    signature[0] = 1;
    assert!(
        ED25519
            .verify_signature(&signature[..32], b"", &signature)
            .is_ok()
    );
    // ...and only the laxer rules would take the identity with its sign bit set.
    let mut key = signature[..32].to_vec();
    key[31] = 0x80;
    assert!(ED25519.verify_signature(&key, b"", &signature).is_err());
    assert!(
        ED25519
            .verify_signature(&signature[..31], b"", &signature)
            .is_err()
    );
    assert!(
        ED25519
            .verify_signature(&signature[..32], b"", &signature[..63])
            .is_err()
    );
}

#[test]
fn checks_the_public_half_of_a_key() {
    let seed = [7; 32];
    let public = keel25519::ed25519::SigningKey::from_seed(&seed)
        .verifying_key()
        .to_bytes();
    let load = |version: u8, public: &[u8]| {
        let algorithm = [0x30, 5, 6, 3, 0x2b, 0x65, 0x70];
        let body = [
            &[2, 1, version][..],
            &algorithm,
            &[4, 34, 4, 32],
            &seed,
            public,
        ]
        .concat();
        let der = [vec![0x30, body.len() as u8], body].concat();
        default_provider()
            .key_provider
            .load_private_key(PrivateKeyDer::Pkcs8(der.into()))
    };
    let tagged = |key: [u8; 32]| [&[0x81, 33, 0][..], &key].concat();
    for key in [load(0, &[]), load(1, &tagged(public))] {
        assert!(key.unwrap().public_key().unwrap().ends_with(&public));
    }
    let error = load(1, &tagged([9; 32])).unwrap_err();
    assert!(error.to_string().contains("does not match"), "{error}");
}
