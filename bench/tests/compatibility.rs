//! What other libraries stored or derived is what we read or derive.

use keel25519::ed25519::{Signature, SigningKey, VerifyingKey};
use keel25519::x25519::StaticSecret;
use keel25519_bench::peers::libsodium;
use serde::{Serialize, de::DeserializeOwned};
use testkit::edge_cases::CASES;
use testkit::operands::Operands;

/// In a self-describing format and in one that is not: we write dalek's bytes, and read them back.
fn assert_same_layout<T: Serialize + DeserializeOwned>(ours: &T, theirs: &impl Serialize) {
    let json = serde_json::to_string(theirs).unwrap();
    assert_eq!(serde_json::to_string(ours).unwrap(), json);
    assert_eq!(
        serde_json::to_string(&serde_json::from_str::<T>(&json).unwrap()).unwrap(),
        json
    );
    assert!(serde_json::from_str::<T>(&json.replace(']', ",0]").replace('"', "\"00")).is_err());
    assert!(serde_json::from_str::<T>("[1,2,3]").is_err());

    let binary = postcard::to_allocvec(theirs).unwrap();
    assert_eq!(postcard::to_allocvec(ours).unwrap(), binary);
    assert_eq!(
        postcard::to_allocvec(&postcard::from_bytes::<T>(&binary).unwrap()).unwrap(),
        binary
    );
}

#[test]
fn serde_layouts_are_daleks() {
    let seed = Operands::new(1).uniform();
    let (ours, theirs) = (
        SigningKey::from_seed(&seed),
        ed25519_dalek::SigningKey::from_bytes(&seed),
    );
    assert_same_layout(&ours, &theirs);
    assert_same_layout(&ours.verifying_key(), &theirs.verifying_key());
    assert_same_layout(
        &ours.sign(b"hello"),
        &ed25519_dalek::Signer::sign(&theirs, b"hello"),
    );

    let (ours, theirs) = (
        StaticSecret::from_bytes(&seed),
        x25519_dalek::StaticSecret::from(seed),
    );
    assert_same_layout(&ours, &theirs);
    assert_same_layout(&ours.public_key(), &x25519_dalek::PublicKey::from(&theirs));
}

#[test]
fn signatures_that_dalek_2_stored_are_read() {
    let ours = SigningKey::from_seed(&[7; 32]).sign(b"hello");
    let theirs = ed25519_2::Signature::from_bytes(ours.as_bytes());
    let json = serde_json::to_string(&theirs).unwrap();
    assert_eq!(serde_json::from_str::<Signature>(&json).unwrap(), ours);

    #[derive(Serialize, serde::Deserialize)]
    struct Stored(#[serde(with = "keel25519::ed25519::signature_as_tuple")] Signature);
    let binary = postcard::to_allocvec(&theirs).unwrap();
    assert_eq!(postcard::from_bytes::<Stored>(&binary).unwrap().0, ours);
    assert_eq!(postcard::to_allocvec(&Stored(ours)).unwrap(), binary);
}

#[test]
fn conversion_to_x25519_is_libsodiums() {
    let mut publics: Vec<_> = CASES.iter().map(|case| case.public).collect();
    publics.dedup();
    for seed in Operands::new(2).sweep(200) {
        let (key, mut theirs) = (SigningKey::from_seed(&seed), [0; 32]);
        libsodium::crypto_sign_ed25519_sk_to_curve25519(&mut theirs, &key.to_keypair_bytes());
        assert_eq!(key.to_x25519().to_bytes(), theirs);
        publics.extend([key.verifying_key().to_bytes(), seed]);
    }
    for public in publics {
        let mut converted = [0; 32];
        let theirs = (libsodium::crypto_sign_ed25519_pk_to_curve25519(&mut converted, &public)
            == 0)
            .then_some(converted);
        let ours = VerifyingKey::from_bytes(&public).and_then(|key| key.to_x25519());
        assert_eq!(
            ours.ok().map(|key| key.to_bytes()),
            theirs,
            "{}",
            hex::encode(public)
        );
    }
}
