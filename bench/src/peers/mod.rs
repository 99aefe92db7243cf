//! Each library, through the fastest interface that it makes public.

pub mod aws_lc;
pub mod dalek;
mod graviola;
mod keel;
pub mod libsodium;
pub mod openssl;
mod ring;

use crate::workload::{Input, Operation, Runner};
use keel25519::Backend;

/// The library whose time is 1.
pub const REFERENCE: &str = "aws-lc";

type MakeRunner = Box<dyn Fn(Operation, &'static [Input]) -> Runner>;

pub struct Library {
    /// What `--peer` calls it.
    pub name: &'static str,
    /// What tables call it.
    pub title: String,
    pub is_ours: bool,
    pub runner: MakeRunner,
}

/// Our back ends that run here, fastest first, and then the peers.
pub fn all() -> Vec<Library> {
    let ours = Backend::available().map(|backend| Library {
        name: backend.name(),
        title: format!("keel25519 {backend}"),
        is_ours: true,
        runner: Box::new(move |operation, inputs| keel::runner(backend, operation, inputs)),
    });
    let peer = |name, title, runner: fn(Operation, &'static [Input]) -> Runner| Library {
        name,
        title,
        is_ours: false,
        runner: Box::new(runner),
    };
    ours.chain([
        peer(
            REFERENCE,
            format!("AWS-LC (aws-lc-sys {})", locked("aws-lc-sys")),
            aws_lc::runner,
        ),
        peer(
            "graviola",
            format!("graviola {}", locked("graviola")),
            graviola::runner,
        ),
        peer(
            "dalek",
            format!("dalek {}", locked("ed25519-dalek")),
            dalek::runner,
        ),
        peer("ring", format!("ring {}", locked("ring")), ring::runner),
        peer(
            "libsodium",
            format!("libsodium {}", libsodium::version()),
            libsodium::runner,
        ),
        peer("openssl", openssl::title(), openssl::runner),
    ])
    .collect()
}

/// The version of a crate in this build.
fn locked(package: &str) -> &'static str {
    let heading = format!("name = \"{package}\"");
    let mut lines = include_str!("../../Cargo.lock").lines();
    lines.find(|line| *line == heading);
    lines
        .next()
        .and_then(|line| line.split('"').nth(1))
        .expect("the peer is in Cargo.lock")
}
