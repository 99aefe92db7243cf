//! The four sets of rules on generated edge cases. `bench/tests/verdicts.rs` puts the same cases to the peers.

use keel25519::ed25519::{self, Rules, Signature, SigningKey, VerifyingKey};
use keel25519::{Backend, Error};
use testkit::edge_cases::{CASES, small_order_encodings};
use testkit::model::{self, Point, bytes, int};

#[test]
fn every_back_end_gives_the_models_verdicts() {
    for (column, &rules) in Rules::ALL.iter().enumerate() {
        for case in CASES.iter() {
            let verify = |backend| {
                ed25519::verify_on(backend, rules, &case.public, &case.message, &case.signature)
            };
            let portable = verify(Backend::PORTABLE);
            assert_eq!(
                portable.is_ok(),
                case.valid[column],
                "{rules}: {}",
                case.name
            );
            for backend in Backend::available() {
                assert_eq!(
                    verify(backend),
                    portable,
                    "{rules} on {backend}: {}",
                    case.name
                );
            }
        }
    }
}

#[test]
fn the_cases_separate_every_pair_of_rules() {
    let accepted =
        [0, 1, 2, 3].map(|column| CASES.iter().filter(|case| case.valid[column]).count());
    println!("{} cases; accepted: {accepted:?}", CASES.len());
    assert!(accepted[0] > 0 && accepted[3] < CASES.len());
    assert!(accepted.is_sorted_by(|stricter, looser| stricter < looser));
}

#[test]
fn every_way_to_verify_agrees() {
    for &rules in Rules::ALL {
        let items: Vec<_> = CASES
            .iter()
            .map(|case| (&case.public, &case.message[..], &case.signature))
            .collect();
        let mut parsed = Vec::new();
        for (case, batched) in CASES.iter().zip(ed25519::verify_batch(rules, &items)) {
            let single = ed25519::verify(rules, &case.public, &case.message, &case.signature);
            assert_eq!(batched, single, "{}", case.name);
            let Ok(key) = VerifyingKey::from_bytes(&case.public) else {
                assert!(single.is_err());
                continue;
            };
            let signature = Signature::from_bytes(&case.signature);
            let mut stream = key.stream(rules, &signature);
            stream.update(&case.message);
            assert_eq!(stream.finish(), single, "{}", case.name);
            assert_eq!(key.verify_with(rules, &case.message, &signature), single);
            parsed.push((key, &case.message[..], signature, single));
        }
        let (items, singles): (Vec<_>, Vec<_>) = parsed
            .iter()
            .map(|(key, message, signature, single)| ((key, *message, signature), *single))
            .unzip();
        assert_eq!(ed25519::verify_batch_parsed(rules, &items), singles);
        assert_eq!(ed25519::verify_batch(rules, &[]), []);
    }
}

#[test]
fn weak_keys_are_those_of_small_order() {
    assert_eq!(small_order_encodings().len(), 14);
    for case in CASES.iter() {
        let expected = Point::decode(&case.public).map(|point| point.has_small_order());
        assert_eq!(
            VerifyingKey::from_bytes(&case.public)
                .ok()
                .map(|key| key.is_weak()),
            expected
        );
    }
}

#[test]
fn each_refusal_names_its_cause() {
    let key = SigningKey::from_seed(&[1; 32]);
    let (a, signature) = (key.verifying_key().to_bytes(), key.sign(b"").to_bytes());
    let (r, s) = (
        signature[..32].try_into().unwrap(),
        signature[32..].try_into().unwrap(),
    );
    let (off_curve, identity, unreduced) =
        (bytes(&int(2)), bytes(&int(1)), bytes(&(&*model::P + 3u32)));
    for (a, r, s, expected) in [
        (a, r, s, Ok(())),
        (a, r, bytes(&model::L), Err(Error::SOutOfRange)),
        (a, r, bytes(&(&*model::L - 1u32)), Err(Error::BadSignature)),
        (off_curve, r, s, Err(Error::KeyNotOnCurve)),
        (unreduced, r, s, Err(Error::KeyNotCanonical)),
        (identity, r, s, Err(Error::WeakKey)),
        (a, off_curve, s, Err(Error::RNotOnCurve)),
        (a, unreduced, s, Err(Error::RNotCanonical)),
        (a, identity, s, Err(Error::RSmallOrder)),
    ] {
        let signature = [r, s].concat().try_into().unwrap();
        assert_eq!(
            ed25519::verify(Rules::default(), &a, b"", &signature),
            expected
        );
    }
}
