//! OpenSSH's private key files (its PROTOCOL.key) and public key lines (RFC 8709).

#[cfg(feature = "encrypted-keys")]
use super::encrypted::{check_bcrypt_cost, decrypt_openssh};
use super::error::{DSA, EC, ED448, OTHER_ALGORITHM, RSA};
use super::{Container, Format, Key, KeyError, KeyFile, text};
use crate::Error;
use crate::ed25519::{SigningKey, VerifyingKey};
use alloc::string::{String, ToString};
use alloc::{format, vec::Vec};
use base64ct::{Base64, Encoding};
use ssh_key::PrivateKey;
use ssh_key::private::{Ed25519Keypair, Ed25519PrivateKey};
use ssh_key::public::Ed25519PublicKey;

pub(super) const MAGIC: &[u8] = b"openssh-key-v1\0";
pub(super) const MALFORMED: KeyError =
    KeyError::Damaged("the OpenSSH data is cut short or malformed");

/// Takes a length-prefixed string from the front.
pub(super) fn take<'a>(wire: &mut &'a [u8]) -> Result<&'a [u8], KeyError> {
    let (length, rest) = wire.split_first_chunk().ok_or(MALFORMED)?;
    let string;
    (string, *wire) = rest
        .split_at_checked(u32::from_be_bytes(*length) as usize)
        .ok_or(MALFORMED)?;
    Ok(string)
}

/// Reads a public key in wire form. ssh-key is built without the other algorithms, so it could not name them.
pub(super) fn public_key(mut blob: &[u8]) -> Result<VerifyingKey, KeyError> {
    match take(&mut blob)? {
        b"ssh-ed25519" => match (take(&mut blob)?, blob) {
            (key, []) => Ok(key.try_into()?),
            _ => Err(MALFORMED),
        },
        name if name.ends_with(b"-cert-v01@openssh.com") => Err(KeyError::Unsupported(
            "an OpenSSH certificate; use the key that it certifies",
        )),
        name if name.starts_with(b"sk-") => Err(KeyError::Unsupported(
            "a key held by a hardware token (a FIDO security key)",
        )),
        name if name.starts_with(b"ecdsa-") => Err(EC),
        b"ssh-rsa" => Err(RSA),
        b"ssh-dss" => Err(DSA),
        b"ssh-ed448" => Err(ED448),
        _ => Err(OTHER_ALGORITHM),
    }
}

pub(super) fn public_blob(key: &VerifyingKey) -> Vec<u8> {
    [&b"\0\0\0\x0bssh-ed25519\0\0\0\x20"[..], key.as_bytes()].concat()
}

pub(super) fn public_line(key: &VerifyingKey, comment: &str) -> String {
    let comment = comment.replace(char::is_control, " ");
    let line = format!(
        "ssh-ed25519 {} {comment}",
        Base64::encode_string(&public_blob(key))
    );
    format!("{}\n", line.trim_end())
}

/// Reads a file with one public key line, if it has any.
pub(super) fn read_public(text: &str) -> Option<Result<KeyFile, KeyError>> {
    let found: Vec<_> = text::lines(text).filter_map(split_line).collect();
    let read = |data: &str, comment: &str| {
        let key = public_key(&text::base64(data).ok_or(MALFORMED)?)?;
        Ok(KeyFile {
            comment: comment.into(),
            ..KeyFile::new(key.into(), Format::OpenSsh, Container::OpenSsh)
        })
    };
    match found[..] {
        [] => None,
        [(data, comment)] => Some(read(data, comment)),
        _ => Some(Err(KeyError::SeveralKeys(found.len()))),
    }
}

pub(super) fn is_public_line(line: &str) -> bool {
    split_line(line).is_some()
}

/// The base64 and the comment of `[options or hosts] type base64 [comment]`.
fn split_line(line: &str) -> Option<(&str, &str)> {
    // An option's quoted value may hold anything, a key included. But the whole line may be quoted too.
    split_outside_quotes(line, true)
        .or_else(|| split_outside_quotes(line.trim_end_matches(['"', '\'']), false))
}

fn split_outside_quotes(line: &str, heed_quotes: bool) -> Option<(&str, &str)> {
    let (mut quoted, mut escaped, mut word_start) = (false, false, 0);
    for (index, c) in line.char_indices() {
        if c == '"' && heed_quotes && !escaped {
            quoted = !quoted;
        } else if c.is_whitespace() && !quoted && index > word_start {
            let word = line[word_start..index]
                .rsplit(['"', '\'', '='])
                .next()?
                .trim();
            let rest = line[index..].trim_start();
            if ["ssh-", "ecdsa-", "sk-"]
                .iter()
                .any(|prefix| word.starts_with(prefix))
                && rest.starts_with("AAAA")
            {
                let end = rest.find(|c: char| c.is_whitespace() || "\\\"'".contains(c));
                let (data, comment) = rest.split_at(end.unwrap_or(rest.len()));
                return Some((data, comment.trim_end_matches("\\n").trim()));
            }
            word_start = index;
        }
        escaped = c == '\\' && !escaped;
    }
    None
}

pub(super) fn read_private(file: &[u8], password: Option<&[u8]>) -> Result<KeyFile, KeyError> {
    let mut header = file.strip_prefix(MAGIC).ok_or(MALFORMED)?;
    let (_cipher, _kdf, kdf_options) = (take(&mut header)?, take(&mut header)?, take(&mut header)?);
    let mut keys = header.strip_prefix(&1u32.to_be_bytes()).ok_or(MALFORMED)?;
    let public = public_key(take(&mut keys)?)?;
    check_bcrypt_cost(kdf_options)?;

    let stored = PrivateKey::from_bytes(file).map_err(|error| match error {
        ssh_key::Error::PublicKey => Error::KeyMismatch.into(),
        _ => MALFORMED,
    })?;
    let encrypted = stored.is_encrypted();
    let plain = if encrypted {
        decrypt_openssh(&stored, password)?
    } else {
        stored
    };
    let pair = plain.key_data().ed25519().ok_or(MALFORMED)?;
    let key = Key::from(SigningKey::from_seed(pair.private.as_ref()));
    key.check_public(public.as_bytes())?;
    let comment = String::from_utf8_lossy(plain.comment().as_bytes()).to_string();
    Ok(KeyFile {
        encrypted,
        comment,
        ..KeyFile::new(key, Format::OpenSsh, Container::OpenSsh)
    })
}

#[cfg(not(feature = "encrypted-keys"))]
fn check_bcrypt_cost(options: &[u8]) -> Result<(), KeyError> {
    options
        .is_empty()
        .then_some(())
        .ok_or(super::error::ENCRYPTED)
}

#[cfg(not(feature = "encrypted-keys"))]
fn decrypt_openssh(_: &PrivateKey, _: Option<&[u8]>) -> Result<PrivateKey, KeyError> {
    Err(super::error::ENCRYPTED)
}

pub(super) fn private_key(key: &SigningKey, comment: &str) -> Result<PrivateKey, KeyError> {
    let pair = Ed25519Keypair {
        public: Ed25519PublicKey(key.verifying_key().to_bytes()),
        private: Ed25519PrivateKey::from_bytes(key.as_seed()),
    };
    PrivateKey::new(pair.into(), comment).map_err(|_| MALFORMED)
}
