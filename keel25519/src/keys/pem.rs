//! Finding PEM blocks in text. RFC 7468 parsers are too strict for files as people save them.

use super::KeyError;
use super::error::{CERTIFICATE, DSA, EC, RSA};
use super::text::{self, Bytes};
use alloc::vec::Vec;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Block<'a> {
    pub(super) label: &'a str,
    /// From after the BEGIN line to the next BEGIN line or the end of the file.
    rest: &'a str,
}

pub(super) fn blocks(text: &str) -> impl Iterator<Item = Block<'_>> {
    text.split("-----BEGIN ").skip(1).map(|block| {
        let (label, rest) = block.split_once("-----").unwrap_or((block, ""));
        Block {
            label: label.trim(),
            rest,
        }
    })
}

impl Block<'_> {
    pub(super) fn decode(&self) -> Result<Bytes, KeyError> {
        let (body, _) = (self.rest.split_once("-----END")).ok_or(KeyError::Damaged(
            "the PEM block is cut short, with no END line",
        ))?;
        text::base64(&text::squeeze([body].into_iter(), body.len()))
            .ok_or(KeyError::Damaged("the PEM block is not valid base64"))
    }

    /// The refusal that the label alone calls for.
    fn refusal(&self) -> Option<KeyError> {
        Some(match self.label {
            label if label.starts_with("RSA ") => RSA,
            label if label.starts_with("DSA ") => DSA,
            label if label.starts_with("EC ") => EC,
            label if label.starts_with("PGP ") => KeyError::Unsupported("OpenPGP data"),
            label if label.starts_with("TSS2 ") => {
                KeyError::Unsupported("a key held by a hardware token (a TPM)")
            }
            label if label.ends_with("CERTIFICATE") => CERTIFICATE,
            label if label.ends_with("CERTIFICATE REQUEST") => KeyError::Unsupported(
                "a certificate request; `openssl req -pubkey -noout` extracts its key",
            ),
            "SSH SIGNATURE" => KeyError::Unsupported("an OpenSSH signature, not a key"),
            _ if self.rest.contains("DEK-Info:") => KeyError::Unsupported(
                "a key in OpenSSL's legacy encryption; `openssl pkey` rewrites it as PKCS#8",
            ),
            label if label.ends_with(" KEY") => return None,
            _ => KeyError::Unsupported("PEM, but it holds no key"),
        })
    }
}

/// The bytes of the file's one private key or, if it has none, of its one public key.
pub(super) fn key(text: &str) -> Option<Result<Bytes, KeyError>> {
    let ending = |end: &str| {
        blocks(text)
            .filter(|block| block.label.ends_with(end))
            .collect()
    };
    let mut choices: [Vec<_>; 3] = [ending("PRIVATE KEY"), ending("PUBLIC KEY"), ending("")];
    choices[2].truncate(1);
    Some(
        match choices.iter().find(|blocks| !blocks.is_empty())?[..] {
            [block] => block.refusal().map_or_else(|| block.decode(), Err),
            ref several => Err(KeyError::SeveralKeys(several.len())),
        },
    )
}
