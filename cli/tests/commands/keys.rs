//! `keygen`, `pubkey`, `convert`, `inspect` and `agree`.

use crate::sandbox::Sandbox;
use testkit::vectors;

#[test]
fn every_shared_key_file_gives_its_key_or_its_refusal() {
    let Some(table) = vectors::text("keys.tsv") else {
        return;
    };
    let sandbox = Sandbox::new();
    assert!(table.lines().count() >= 40);
    for row in table.lines().skip(1) {
        let [file, password, expected] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        sandbox.write("file", std::fs::read(vectors::path(file).unwrap()).unwrap());
        sandbox.write("password", password);
        let command = "keel25519 pubkey file --format hex";
        if expected == "refuse" {
            let causes = [
                ("cert", "certificate"),
                ("ppk", "PuTTY"),
                ("_sk_", "hardware token"),
                ("wrong-public", "does not match"),
                ("cut-short", "cut short"),
            ];
            let (_, cause) = causes.iter().find(|(name, _)| file.contains(name)).unwrap();
            sandbox.fails(2, cause, command);
        } else if password == "-" {
            assert_eq!(sandbox.ok(command), expected, "{file}");
        } else {
            sandbox.fails(2, "needs a password", command);
            sandbox.fails(
                2,
                "wrong password",
                &format!("{command} --password-file message"),
            );
            assert_eq!(
                sandbox.ok(&format!("{command} --password-file password")),
                expected,
                "{file}"
            );
        }
    }
}

#[test]
fn a_key_survives_every_format() {
    let sandbox = Sandbox::new();
    for format in ["pem", "der", "openssh", "jwk", "hex", "base64", "raw"] {
        sandbox.ok(&format!(
            "keel25519 convert key --format {format} | keel25519 convert - --type ed25519 | cmp - key
             keel25519 pubkey key --format {format} | keel25519 pubkey - --type ed25519-public | cmp - pub
             keel25519 keygen --format {format} --out {format}"
        ));
        let report = sandbox.json(&format!("keel25519 inspect {format} --type ed25519 --json"));
        assert_eq!(
            (&report["format"], &report["private"]),
            (&format.into(), &true.into())
        );
    }
    sandbox.fails(2, "--type", "keel25519 sign --key hex message");
    sandbox.fails(2, "--to x25519", "keel25519 convert key --type x25519");
    sandbox.fails(
        2,
        "cannot hold",
        "keel25519 keygen --type x25519 --format openssh --out x",
    );
}

#[test]
fn both_sides_agree() {
    let sandbox = Sandbox::new();
    sandbox.ok("keel25519 keygen --type x25519 --out bob; keel25519 pubkey bob --format hex >bob.pub
                keel25519 convert key --to x25519 --out alice; keel25519 convert pub --to x25519 >alice.pub");
    let shared = sandbox.ok("keel25519 agree --key alice --peer bob.pub");
    assert_eq!(shared.len(), 64);
    assert_eq!(
        sandbox.json("keel25519 agree --key bob --peer alice.pub --json")["shared_secret"],
        shared
    );
    sandbox.write("zero", [0; 32]);
    sandbox.fails(2, "small order", "keel25519 agree --key bob --peer zero");
    sandbox.fails(
        2,
        "X25519 private key is needed",
        "keel25519 agree --key key --peer bob.pub",
    );
    sandbox.fails(2, "no Ed25519 form", "keel25519 convert bob --to ed25519");
}

#[test]
fn passwords_come_from_files_however_saved() {
    let sandbox = Sandbox::new();
    sandbox.write("plain", "pä ss ");
    sandbox.write("notepad", "\u{feff}pä ss \r\n");
    sandbox.write(
        "powershell",
        "\u{feff}pä ss \r\n"
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    sandbox.ok(
        "keel25519 convert key --format openssh --encrypt --password-file - --out locked <plain
                keel25519 convert locked --password-file notepad | cmp - key
                keel25519 pubkey locked --password-file powershell | cmp - pub",
    );
    sandbox.fails(2, "--password-file", "keel25519 keygen --encrypt --out new");
    sandbox.fails(
        2,
        "empty",
        "keel25519 keygen --encrypt --password-file /dev/null --out new",
    );
    assert!(!sandbox.path("new").exists());
}

#[test]
fn messages_hold_no_key_and_no_control_characters() {
    let sandbox = Sandbox::new();
    for format in ["pem", "hex", "base64", "jwk"] {
        let script =
            format!("keel25519 sign --key \"$(keel25519 convert key --format {format})\" message");
        let message = sandbox.fails(2, "looks like a key", &script);
        assert!(
            message.split_whitespace().all(|word| word.len() < 20),
            "{message}"
        );
    }
    sandbox.write(
        "hostile",
        sandbox.ok("keel25519 pubkey key --format openssh") + " \x1b[2Jcomment",
    );
    assert!(
        sandbox
            .ok("keel25519 inspect hostile")
            .ends_with("\\u{1b}[2Jcomment")
    );
    sandbox.fails(
        2,
        "two\\nlines: No such file",
        "keel25519 inspect $'two\\nlines'",
    );
}
