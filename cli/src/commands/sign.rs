//! `sign`.

use crate::args::{Sign, SignatureFormat, Variant};
use crate::input::{self, is_standard};
use crate::key_input::load_as;
use crate::output::Destination;
use crate::report::Reporter;
use anyhow::{Context, Result, ensure};
use base64ct::{Base64, Encoding};
use keel25519::ed25519::{ReaderError, Signature, SigningKey, prehash_reader};
use keel25519::keys::SshSignature;
use serde_json::json;
use std::path::{Path, PathBuf};

/// FILE.sig
pub fn signature_path(file: &Path) -> PathBuf {
    let mut name = file.as_os_str().to_owned();
    name.push(".sig");
    name.into()
}

pub fn run(options: &Sign, reporter: Reporter) -> Result<()> {
    options
        .variant
        .check(options.format == SignatureFormat::Sshsig)?;
    ensure!(
        options.out.is_none() || options.files.len() == 1,
        "--out takes the signature of one file; without it, each file gets FILE.sig"
    );
    let paths: Vec<PathBuf> = (options.files.iter())
        .map(|file| match &options.out {
            Some(out) => out.clone(),
            None if is_standard(file) => file.clone(),
            None => signature_path(file),
        })
        .collect();
    let is_binary = options.format == SignatureFormat::Raw && !reporter.json;
    let destination = |path| Destination {
        path,
        is_private: false,
        is_binary,
        force: options.force,
    };

    // A slip in the last name should not surface after hours of signing.
    for (file, path) in options.files.iter().zip(&paths) {
        if !is_standard(file) {
            file.metadata().with_context(|| input::cannot_read(file))?;
        }
        let password_file = options.reading.password_file.as_deref();
        let inputs: Vec<&Path> = [file, &*options.key]
            .into_iter()
            .chain(password_file)
            .collect();
        destination(path).check(&inputs)?;
    }
    let key: SigningKey = load_as(&options.key, &options.reading, None)?;

    let mut entries = Vec::new();
    for (file, path) in options.files.iter().zip(&paths) {
        let (content, text) = sign_file(&key, file, options)?;
        let mut entry = json!({ "file": file.to_string_lossy(), "signature": text });
        if !(reporter.json && is_standard(path)) {
            destination(path).write(&content)?;
            entry["signature_file"] = path.to_string_lossy().into();
        }
        entries.push(entry);
    }
    let json = json!({ "public_key": key.verifying_key().to_string(), "signatures": entries });
    reporter.result::<&str>(&[], &json)
}

/// The content of the signature file, and the signature as text: the same, but hex for `raw`.
fn sign_file(key: &SigningKey, file: &Path, options: &Sign) -> Result<(Vec<u8>, String)> {
    let cannot_sign = || format!("cannot sign {}", input::name(file));
    let bare = || {
        let message = if options.variant.prehash {
            input::message(file)?
        } else {
            input::rewindable_message(file)?
        };
        sign_message(key, message, &options.variant).with_context(cannot_sign)
    };
    let text = match options.format {
        SignatureFormat::Raw => return bare().map(|raw| (raw.to_bytes().into(), raw.to_string())),
        SignatureFormat::Hex => bare()?.to_string(),
        SignatureFormat::Base64 => Base64::encode_string(bare()?.as_bytes()),
        SignatureFormat::Sshsig => {
            let signature =
                SshSignature::sign(key, options.variant.namespace(), input::message(file)?);
            signature
                .with_context(cannot_sign)?
                .encode()?
                .trim_end()
                .into()
        }
    };
    Ok((format!("{text}\n").into(), text))
}

fn sign_message(
    key: &SigningKey,
    message: input::Message,
    variant: &Variant,
) -> Result<Signature, ReaderError> {
    if variant.prehash {
        Ok(key.sign_prehashed(variant.context(), &prehash_reader(message)?)?)
    } else if variant.context.is_some() {
        key.sign_reader_with_context(variant.context(), message)
    } else {
        key.sign_reader(message)
    }
}
