//! Each set of rules gives the verdicts of the libraries that the docs name for it.

use keel25519::Backend;
use keel25519::ed25519::{self, Rules};
use keel25519_bench::peers::{aws_lc, dalek, libsodium, openssl};
use std::process::Command;
use testkit::edge_cases::{CASES, Case};

type Verify = fn(&[u8; 32], &[u8], &[u8; 64]) -> bool;

fn ours(backend: Backend, rules: Rules) -> Vec<bool> {
    let verify = |case: &Case| {
        ed25519::verify_on(backend, rules, &case.public, &case.message, &case.signature)
    };
    CASES.iter().map(|case| verify(case).is_ok()).collect()
}

fn assert_same(rules: Rules, theirs: Vec<bool>) {
    assert_eq!(theirs.len(), CASES.len());
    for backend in Backend::available() {
        for ((case, ours), theirs) in CASES.iter().zip(ours(backend, rules)).zip(&theirs) {
            assert_eq!(ours, *theirs, "{rules} on {backend}: {}", case.name);
        }
    }
    // The cases must be able to tell this library from one that follows other rules.
    for &other in Rules::ALL.iter().filter(|&&other| other != rules) {
        assert_ne!(ours(Backend::active(), other), theirs, "{other} fits too");
    }
}

fn linked(verify: Verify) -> Vec<bool> {
    CASES
        .iter()
        .map(|case| verify(&case.public, &case.message, &case.signature))
        .collect()
}

/// Runs a program in `tests/peers` on a file of cases. It prints `true` or `false` for each.
fn program(name: &str, arguments: &[&str]) -> Vec<bool> {
    let line = |case: &Case| {
        [&case.public[..], &case.message, &case.signature]
            .map(hex::encode)
            .join(" ")
            + "\n"
    };
    let file = format!("{}/cases-{name}.txt", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&file, CASES.iter().map(line).collect::<String>()).unwrap();
    let output = Command::new(name)
        .args(arguments)
        .arg(file)
        .current_dir("tests/peers")
        .output();
    let output = output.unwrap_or_else(|error| panic!("cannot run {name}: {error}"));
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout)
        .unwrap()
        .lines()
        .map(|word| word.parse().unwrap())
        .collect()
}

#[test]
fn strict_is_libsodium() {
    assert_same(Rules::Strict, linked(libsodium::verify));
}

#[test]
fn strict_is_dalek_verify_strict() {
    assert_same(Rules::Strict, linked(dalek::verify_strict));
}

#[test]
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
fn rfc8032_is_aws_lc() {
    assert_same(Rules::Rfc8032, linked(aws_lc::verify));
}

#[test]
fn rfc8032_is_the_jdk() {
    assert_same(Rules::Rfc8032, program("java", &["Verdicts.java"]));
}

#[test]
fn openssl_is_openssl() {
    assert_same(Rules::OpenSsl, linked(openssl::verify));
}

#[test]
fn openssl_is_dalek_verify() {
    assert_same(Rules::OpenSsl, linked(dalek::verify));
}

#[test]
fn openssl_is_go() {
    assert_same(Rules::OpenSsl, program("go", &["run", "verdicts.go"]));
}

#[test]
fn zip215_is_zebra() {
    let zebra: Verify = |public, message, signature| {
        let key = ed25519_zebra::VerificationKey::try_from(*public);
        key.is_ok_and(|key| key.verify(&signature.into(), message).is_ok())
    };
    assert_same(Rules::Zip215, linked(zebra));
}
