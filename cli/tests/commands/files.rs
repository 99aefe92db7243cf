//! Nothing is lost, exposed or half written.

use crate::sandbox::Sandbox;
use std::os::unix::fs::PermissionsExt;

#[test]
fn private_keys_are_for_their_owner_alone() {
    let sandbox = Sandbox::new();
    sandbox.ok("umask 0; keel25519 keygen --out new; keel25519 convert key --out message --force; keel25519 pubkey key --out public");
    let mode = |name| sandbox.path(name).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!(
        ["new", "message", "public"].map(mode),
        [0o600, 0o600, 0o666]
    );
}

#[test]
fn no_key_or_input_is_replaced_without_force() {
    let sandbox = Sandbox::new();
    sandbox.ok("keel25519 keygen --out second; ln -s key link; ln -s nowhere dangling");
    let before = ["key", "second", "message"].map(|name| sandbox.read(name));
    for command in [
        "keygen --out key",
        "keygen --out link",
        "keygen --out dangling",
        "convert key --out message",
        "pubkey key --out key",
        "pubkey key --out second",
        "sign --key key message --out link",
        "sign --key key message --out second",
        "sign --key key message --out ./message",
    ] {
        sandbox.fails(2, "--force", &format!("keel25519 {command}"));
    }
    assert_eq!(
        ["key", "second", "message"].map(|name| sandbox.read(name)),
        before
    );
    sandbox.ok("keel25519 keygen --out link --force; test -L link");
    assert_ne!(sandbox.read("key"), before[0]);
}

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let sandbox = Sandbox::new();
    let before = (sandbox.read("key"), sandbox.ok("ls -A"));
    sandbox.fails(
        2,
        "cannot write key",
        "trap '' XFSZ; ulimit -f 0; keel25519 keygen --out key --force",
    );
    sandbox.fails(2, "cannot write no/such", "keel25519 keygen --out no/such");
    sandbox.fails(2, "missing", "keel25519 sign --key key message missing");
    assert_eq!((sandbox.read("key"), sandbox.ok("ls -A")), before);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_a_clean_error() {
    let sandbox = Sandbox::new();
    for command in [
        "pubkey key >/dev/full",
        "man >/dev/full",
        "sign --key key message --out /dev/full",
    ] {
        sandbox.fails(2, "No space left", &format!("keel25519 {command}"));
    }
}

#[test]
fn a_closed_pipe_is_a_clean_error() {
    let sandbox = Sandbox::new();
    // The reader has gone before the command starts.
    sandbox.fails(
        2,
        "Broken pipe",
        "mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; keel25519 completions bash >&4",
    );
}

#[test]
fn an_endless_key_file_is_refused() {
    Sandbox::new().fails(2, "1 MiB", "keel25519 pubkey /dev/zero");
}
