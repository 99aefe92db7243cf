//! `demo`, `backends`, `speed`, `completions` and `man`.

use crate::sandbox::Sandbox;
use keel25519::Backend;

#[test]
fn each_back_end_is_listed_and_can_be_forced() {
    let sandbox = Sandbox::new();
    for backend in Backend::available() {
        let listing = sandbox.ok(&format!("keel25519 backends --backend {backend}"));
        let active: Vec<_> = listing
            .lines()
            .filter(|line| line.contains("active"))
            .collect();
        assert!(
            active.len() == 1 && active[0].starts_with(backend.name()),
            "{listing}"
        );
        assert_eq!(listing.lines().count(), Backend::names().count());
        assert_eq!(
            sandbox.json(&format!("keel25519 --backend {backend} demo --json"))["backend"],
            backend.name()
        );
    }
    sandbox.fails(
        2,
        "abacus: unknown back end",
        "keel25519 --backend abacus demo",
    );
}

#[test]
fn speed_has_a_figure_for_each_operation_on_each_back_end() {
    let report = Sandbox::new().json("keel25519 speed --milliseconds 1 --json");
    let results = report["results"].as_array().unwrap();
    assert_eq!(results.len(), 6 * Backend::available().count());
    for result in results {
        assert!(result["operations_per_second"].is_f64() && result["gain_over_portable"].is_f64());
    }
}

#[test]
fn the_manual_and_completions_know_the_options() {
    let sandbox = Sandbox::new();
    assert!(sandbox.ok("keel25519 man").contains("allowed\\-signers"));
    assert!(
        sandbox
            .ok("keel25519 completions bash | tee script; bash -n script")
            .contains("--allowed-signers")
    );
}
