//! Telling the format from the content.

use super::text::{self, decode_text};
use super::{Format, Key, KeyError, KeyType, MAX_FILE_BYTES, der, jwk, openssh, pem};
use crate::Error;
use crate::ed25519::{Signature, SigningKey};
use alloc::string::String;
use core::fmt;

/// The structure that held a key, whatever its encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Container {
    Pkcs8V1,
    Pkcs8V2,
    EncryptedPkcs8,
    Spki,
    OpenSsh,
    Jwk,
    /// libsodium's 64 bytes: the seed and the public key.
    Keypair,
    /// The key's 32 bytes alone.
    Bare,
}

impl fmt::Display for Container {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Pkcs8V1 => "PKCS#8 v1",
            Self::Pkcs8V2 => "PKCS#8 v2",
            Self::EncryptedPkcs8 => "encrypted PKCS#8",
            Self::Spki => "SPKI",
            Self::OpenSsh => "OpenSSH",
            Self::Jwk => "JWK",
            Self::Keypair => "seed and public key",
            Self::Bare => "bare key",
        })
    }
}

/// A key, and what its file was.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct KeyFile {
    /// The key.
    pub key: Key,
    /// The outermost encoding.
    pub format: Format,
    /// The structure inside it.
    pub container: Container,
    /// Whether it took a password.
    pub encrypted: bool,
    /// An OpenSSH key's comment, and otherwise empty. It is the file's text: escape it before you show it.
    pub comment: String,
}

impl KeyFile {
    pub(super) fn new(key: Key, format: Format, container: Container) -> Self {
        let encrypted = container == Container::EncryptedPkcs8;
        Self {
            key,
            format,
            container,
            encrypted,
            comment: String::new(),
        }
    }
}

/// Reads a key in any format.
#[derive(Clone, Copy, Default)]
#[must_use]
pub struct Loader<'a> {
    password: Option<&'a [u8]>,
    bare: Option<KeyType>,
}

impl<'a> Loader<'a> {
    /// A loader with no password, which refuses 32 bare bytes.
    pub fn new() -> Self {
        Self::default()
    }

    /// The password, should the key be encrypted.
    pub fn password(self, password: &'a [u8]) -> Self {
        Self {
            password: Some(password),
            ..self
        }
    }

    /// What 32 bare bytes are, raw or in hex or base64. Every other format states its own type.
    pub fn bare(self, key_type: KeyType) -> Self {
        Self {
            bare: Some(key_type),
            ..self
        }
    }

    /// Reads the content of a key file.
    pub fn load(&self, file: &[u8]) -> Result<KeyFile, KeyError> {
        if file.len() > MAX_FILE_BYTES {
            return Err(KeyError::TooLarge);
        }
        let raw = self.binary(file);
        let may_be_text = match raw {
            // The digit 0 is also the first byte of DER.
            None | Some(Err(der::MALFORMED)) => true,
            // 64 bytes that are no key pair may be the hex of a key, or the base64 of PKCS#8.
            Some(Err(_)) => file.len() == 64,
            Some(Ok(_)) => false,
        };
        if may_be_text {
            let text = decode_text(file);
            if let Some(loaded) = self
                .structured_text(&text)
                .or_else(|| self.hex_or_base64(&text))
            {
                return loaded;
            }
        }
        raw.unwrap_or(Err(KeyError::Unrecognised))
    }

    fn binary(&self, bytes: &[u8]) -> Option<Result<KeyFile, KeyError>> {
        let raw =
            |key: Result<Key, Error>, container| Ok(KeyFile::new(key?, Format::Raw, container));
        // No structure is this short, so the first bytes of a raw key are never taken for one.
        if bytes.len() == 32 {
            let key_type = self.bare.ok_or(KeyError::TypeNeeded);
            return Some(
                key_type
                    .and_then(|key_type| raw(Key::from_bytes(key_type, bytes), Container::Bare)),
            );
        }
        let keypair = bytes.try_into().ok().map(SigningKey::from_keypair_bytes);
        let keypair = keypair.map(|key| raw(key.map(Key::from), Container::Keypair));
        if matches!(keypair, Some(Ok(_))) {
            return keypair;
        }
        (bytes.starts_with(openssh::MAGIC) || der::resembles(bytes))
            .then(|| self.structure(bytes, Format::Der))
            .or(keypair)
    }

    fn structure(&self, bytes: &[u8], format: Format) -> Result<KeyFile, KeyError> {
        if bytes.starts_with(openssh::MAGIC) {
            return openssh::read_private(bytes, self.password);
        }
        der::read(bytes, self.password).map(|(key, container)| KeyFile::new(key, format, container))
    }

    fn structured_text(&self, text: &str) -> Option<Result<KeyFile, KeyError>> {
        let as_jwk =
            |json| jwk::read(json).map(|key| KeyFile::new(key, Format::Jwk, Container::Jwk));
        if text.trim_start().starts_with('{') && text.contains("kty") {
            return Some(as_jwk(text));
        }
        // A key quoted in the comment of an OpenSSH line must not stand in for the line's own.
        let opens_block =
            |line: &str| line.contains("-----BEGIN ") && !openssh::is_public_line(line);
        if text.split(['\n', '\r']).any(opens_block) {
            return Some(pem::key(text)?.and_then(|bytes| self.structure(&bytes, Format::Pem)));
        }
        openssh::read_public(text)
            .or_else(|| jwk::find(text).map(as_jwk))
            .or_else(|| known_refusal(text).map(Err))
    }

    fn hex_or_base64(&self, text: &str) -> Option<Result<KeyFile, KeyError>> {
        let (bytes, format) = text::hex_or_base64(text)?;
        // The content may be a whole file, as in a Kubernetes secret, or the middle of an OpenSSH line.
        let inner = self.binary(&bytes).or_else(|| {
            let is_wire_form = bytes.starts_with(&[0, 0, 0]) && bytes.len() > 50;
            let read = || {
                Ok(KeyFile::new(
                    openssh::public_key(&bytes)?.into(),
                    format,
                    Container::OpenSsh,
                ))
            };
            is_wire_form
                .then(read)
                .or_else(|| self.structured_text(&decode_text(&bytes)))
        });
        let inner = inner.unwrap_or(Err(KeyError::KeyLength(bytes.len())));
        Some(inner.map(|file| KeyFile { format, ..file }))
    }
}

fn known_refusal(text: &str) -> Option<KeyError> {
    let start = text.trim_start();
    if start.is_empty() {
        return Some(KeyError::Empty);
    }
    let known = [
        (
            "PuTTY-User-Key-File-",
            "a PuTTY key (PPK); `puttygen -O private-openssh` converts it",
        ),
        (
            "---- BEGIN SSH2 ",
            "an SSH2 (RFC 4716) key; `ssh-keygen -i` converts it",
        ),
        ("untrusted comment:", "a minisign or signify file"),
        ("AGE-SECRET-KEY-", "an age key"),
    ];
    let mut known = known.into_iter();
    known
        .find(|(mark, _)| text::lines(start).any(|line| line.starts_with(mark)))
        .map(|(_, what)| KeyError::Unsupported(what))
}

impl fmt::Debug for Loader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Loader")
            .field("bare", &self.bare)
            .finish_non_exhaustive()
    }
}

/// Reads a signature file: 64 raw bytes, or their hex or base64.
pub fn load_signature(file: &[u8]) -> Result<Signature, KeyError> {
    if file.len() > MAX_FILE_BYTES {
        return Err(KeyError::TooLarge);
    }
    if let Ok(raw) = file.try_into() {
        return Ok(raw);
    }
    let decoded = text::hex_or_base64(&decode_text(file));
    let bytes = decoded.as_ref().map_or(file, |(bytes, _)| bytes);
    bytes
        .try_into()
        .map_err(|_| KeyError::SignatureLength(bytes.len()))
}
