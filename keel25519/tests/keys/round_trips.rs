//! What is written is read back, however it was saved in between.

use crate::{TYPES, assert_same, der, key_from, oid};
use base64ct::{Base64, Base64UrlUnpadded, Encoding};
use keel25519::ed25519::{Rules, SigningKey};
use keel25519::keys::{Container, Format, KeyError, KeyType, Loader, SshSignature, load_signature};
use testkit::operands::Operands;

const TEXT_FORMATS: [Format; 5] = [
    Format::Pem,
    Format::OpenSsh,
    Format::Jwk,
    Format::Hex,
    Format::Base64,
];

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

/// The ways in which any text file gets saved.
fn as_saved(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let (crlf, escaped) = (text.replace('\n', "\r\n"), text.replace('\n', "\\n"));
    let indented: String = text
        .lines()
        .map(|line| format!("    {line}\t \n"))
        .collect();
    vec![
        ("clean", text.into()),
        ("no final newline", text.trim_end().into()),
        ("CRLF", crlf.clone().into()),
        ("CR", text.replace('\n', "\r").into()),
        ("BOM", format!("\u{feff}{crlf}").into()),
        (
            "UTF-16LE",
            utf16(&format!("\u{feff}{crlf}"), u16::to_le_bytes),
        ),
        (
            "UTF-16BE",
            utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
        ),
        ("UTF-16 with no BOM", utf16(text, u16::to_le_bytes)),
        ("indented", indented.into()),
        (
            "blank lines",
            format!("\n\n{}\n\n", text.replace('\n', "\n\n")).into(),
        ),
        ("folded", text.replace('\n', " ").into()),
        ("escaped", escaped.clone().into()),
        (
            "environment file",
            format!("export SIGNING_KEY='{escaped}'\n").into(),
        ),
        (
            "text above",
            [b"# Ren\xe9's key\nThe key for staging:\n", text.as_bytes()].concat(),
        ),
    ]
}

#[test]
fn every_type_in_every_format_however_saved() {
    let mut secrets = Operands::new(1).sweep(30);
    // Raw keys that begin like DER, like UTF-16, or like text.
    secrets.extend([
        [0x30; 32],
        [b'a'; 32],
        [b'\n'; 32],
        *b"\x30\x1e\x02\x01abcdefghijklmnopqrstuvwxyz01",
    ]);
    for (secret, key_type) in secrets
        .iter()
        .flat_map(|secret| TYPES.map(|key_type| (secret, key_type)))
    {
        let key = key_from(key_type, secret);
        let loader = Loader::new().bare(key_type);
        for format in TEXT_FORMATS.into_iter().chain([Format::Der, Format::Raw]) {
            let written = match key.encode(format) {
                Err(KeyError::CannotHold(Format::OpenSsh, _))
                    if key_type.algorithm() == "X25519" =>
                {
                    continue;
                }
                written => written.unwrap(),
            };
            let files = match format {
                Format::Der | Format::Raw => vec![("clean", written.to_vec())],
                _ => as_saved(str::from_utf8(&written).unwrap()),
            };
            for (how, file) in files {
                let what = format!("{key_type}, {format}, {how}, {}", hex::encode(secret));
                let loaded = loader.load(&file).expect(&what);
                assert_same(&loaded.key, &key, &what);
                assert_eq!(loaded.format, format, "{what}");
            }
        }
    }
}

#[test]
fn pem_at_any_width_and_among_other_blocks() {
    let key = key_from(KeyType::Ed25519Private, &[7; 32]);
    let body = Base64::encode_string(&key.encode(Format::Der).unwrap());
    let public = String::from_utf8(key.public().encode(Format::Pem).unwrap().to_vec()).unwrap();
    let certificate = "-----BEGIN CERTIFICATE-----\nMAA=\n-----END CERTIFICATE-----\n";
    for width in 1..=body.len() {
        let lines = body
            .as_bytes()
            .chunks(width)
            .collect::<Vec<_>>()
            .join(&b'\n');
        let pem = format!(
            "-----BEGIN PRIVATE KEY-----\n{}\n-----END PRIVATE KEY-----\n",
            str::from_utf8(&lines).unwrap()
        );
        for file in [
            format!("{certificate}{pem}"),
            format!("{public}{pem}{certificate}"),
            Base64::encode_string(pem.as_bytes()),
        ] {
            assert_same(
                &Loader::new().load(file.as_bytes()).unwrap().key,
                &key,
                &file,
            );
        }
    }
}

#[test]
fn other_spellings() {
    let signing = SigningKey::from_seed(&[0xfb; 32]);
    let (key, pair) = (signing.clone().into(), signing.to_keypair_bytes());
    let (seed, public) = pair.split_at(32);
    let identifier = der(0x30, &[&oid("2b6570")]);
    let secret = der(0x04, &[&der(0x04, &[seed])]);
    let attributes = der(
        0xa0,
        &[&der(
            0x30,
            &[
                &oid("2a864886f70d01090914"),
                &der(0x31, &[&der(0x0c, &[b"name"])]),
            ],
        )],
    );
    let v2 = |public: Vec<u8>| {
        der(
            0x30,
            &[&[2, 1, 1], &identifier, &secret, &attributes, &public],
        )
    };
    let jwk = String::from_utf8(
        key_from(KeyType::Ed25519Private, &[0xfb; 32])
            .encode(Format::Jwk)
            .unwrap()
            .to_vec(),
    )
    .unwrap();
    let files: [(Vec<u8>, Container); 13] = [
        (hex::encode_upper(seed).into(), Container::Bare),
        (format!("0x{}", hex::encode(seed)).into(), Container::Bare),
        (["FB"; 32].join(":").into(), Container::Bare),
        (
            Base64UrlUnpadded::encode_string(seed).into(),
            Container::Bare,
        ),
        (pair.into(), Container::Keypair),
        (hex::encode(pair).into(), Container::Keypair),
        (Base64::encode_string(&pair).into(), Container::Keypair),
        (v2(der(0x81, &[&[0], public])), Container::Pkcs8V2),
        (
            v2(der(0xa1, &[&der(0x03, &[&[0], public])])),
            Container::Pkcs8V2,
        ),
        (
            Base64::encode_string(&der(0x30, &[&[2, 1, 0], &identifier, &secret])).into(),
            Container::Pkcs8V1,
        ),
        (
            [
                der(0x30, &[&[2, 1, 0], &identifier, &secret]),
                b"\r\n".into(),
            ]
            .concat(),
            Container::Pkcs8V1,
        ),
        (
            der(
                0x30,
                &[
                    &[2, 1, 0],
                    &der(0x30, &[&oid("2b6570"), &[5, 0]]),
                    &der(0x04, &[seed]),
                ],
            ),
            Container::Pkcs8V1,
        ),
        (format!("{{\"keys\": [{jwk}]}}").into(), Container::Jwk),
    ];
    for (index, (file, container)) in files.iter().enumerate() {
        let loaded = Loader::new()
            .bare(KeyType::Ed25519Private)
            .load(file)
            .unwrap();
        assert_same(&loaded.key, &key, &format!("file {index}"));
        assert_eq!(loaded.container, *container);
    }
}

#[test]
fn openssh_lines_with_options_and_comments() {
    let line = |secret| {
        String::from_utf8(
            key_from(KeyType::Ed25519Public, secret)
                .encode(Format::OpenSsh)
                .unwrap()
                .to_vec(),
        )
        .unwrap()
    };
    let (ours, other) = (line(&[7; 32]), line(&[8; 32]));
    let (ours, other) = (ours.trim(), other.trim());
    for (file, comment) in [
        (format!("{ours} CORP\\nina at home"), "CORP\\nina at home"),
        (
            format!("# {other}\nno-pty,command=\"echo \\\" {other} \" {ours} a@b"),
            "a@b",
        ),
        (format!("host.example,10.0.0.1\t{ours}"), ""),
        (
            format!("{ours} -----BEGIN PRIVATE KEY-----"),
            "-----BEGIN PRIVATE KEY-----",
        ),
    ] {
        let loaded = Loader::new().load(file.as_bytes()).expect(&file);
        assert_same(
            &loaded.key,
            &key_from(KeyType::Ed25519Public, &[7; 32]),
            &file,
        );
        assert_eq!(loaded.comment, comment);
    }
}

#[test]
fn encrypted_keys_need_their_own_password() {
    for (key_type, format) in [
        (KeyType::X25519Private, Format::Pem),
        (KeyType::Ed25519Private, Format::OpenSsh),
    ] {
        let key = key_from(key_type, &[7; 32]);
        let file = key
            .encode_encrypted(format, "", "pässword".as_bytes())
            .unwrap();
        assert_eq!(
            Loader::new().load(&file).err(),
            Some(KeyError::PasswordNeeded)
        );
        assert_eq!(
            Loader::new().password(b"password").load(&file).err(),
            Some(KeyError::WrongPassword)
        );
        let loaded = Loader::new()
            .password("pässword".as_bytes())
            .load(&file)
            .unwrap();
        assert_same(&loaded.key, &key, "encrypted");
        assert!(loaded.encrypted);
    }
}

#[test]
fn signatures_however_saved() {
    let key = SigningKey::from_seed(&[7; 32]);
    let signature = key.sign(b"");
    assert_eq!(load_signature(signature.as_bytes()), Ok(signature));
    assert_eq!(load_signature(&[0; 63]), Err(KeyError::SignatureLength(63)));
    for text in [
        signature.to_string().to_uppercase(),
        Base64::encode_string(signature.as_bytes()),
    ] {
        for (how, file) in as_saved(&(text + "\n")) {
            assert_eq!(load_signature(&file), Ok(signature), "{how}");
        }
    }
    let sshsig = SshSignature::sign(&key, "file", &b"hello"[..]).unwrap();
    for (how, file) in as_saved(&sshsig.encode().unwrap()) {
        let loaded = SshSignature::load(&file).unwrap().expect(how);
        let verifies = |key, namespace, message: &[u8]| {
            loaded
                .verify(Rules::Strict, &key, namespace, message)
                .is_ok()
        };
        assert!(verifies(key.verifying_key(), "file", b"hello"));
        assert!(!verifies(key.verifying_key(), "git", b"hello"));
        assert!(!verifies(key.verifying_key(), "file", b"hullo"));
        assert!(!verifies(
            SigningKey::from_seed(&[8; 32]).verifying_key(),
            "file",
            b"hello"
        ));
    }
}
