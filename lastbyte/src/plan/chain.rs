//! The shape of a certificate chain: its algorithms and sizes, without any key.

use super::{choice, units};
use crate::text::{self, MIB};
use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use itertools::Itertools;
use rustls::pki_types::{CertificateDer, pem::PemObject};
use serde::{Deserialize, Serialize};
use std::path::Path;
use x509_parser::{certificate::X509Certificate, public_key::PublicKey};

/// rustls refuses a handshake message over 64 KiB.
const MAX_BYTES: u64 = 64_000;
/// webpki follows at most six intermediates.
const MAX_CERTIFICATES: usize = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum KeyKind {
    #[value(alias = "rsa", alias = "rsa-2048")]
    Rsa2048,
    #[value(alias = "rsa-3072")]
    Rsa3072,
    #[value(alias = "rsa-4096")]
    Rsa4096,
    #[value(alias = "ecdsa", alias = "p256")]
    EcdsaP256,
    EcdsaP384,
    Ed25519,
    #[value(alias = "ml-dsa-44")]
    Mldsa44,
    #[value(alias = "ml-dsa-65")]
    Mldsa65,
    #[value(alias = "ml-dsa-87")]
    Mldsa87,
}

impl KeyKind {
    /// The bytes of a SubjectPublicKeyInfo and of a signature (typical, for ECDSA).
    fn key_and_signature_bytes(self) -> usize {
        match self {
            Self::Rsa2048 => 294 + 256,
            Self::Rsa3072 => 422 + 384,
            Self::Rsa4096 => 550 + 512,
            Self::EcdsaP256 => 91 + 71,
            Self::EcdsaP384 => 120 + 103,
            Self::Ed25519 => 44 + 64,
            Self::Mldsa44 => 1334 + 2420,
            Self::Mldsa65 => 1974 + 3309,
            Self::Mldsa87 => 2614 + 4627,
        }
    }

    fn of(certificate: &X509Certificate) -> Result<Self> {
        let key = certificate.public_key();
        let algorithm = key.algorithm.algorithm.to_id_string();
        Ok(match (algorithm.as_str(), key.parsed()) {
            ("1.3.101.112", _) => Self::Ed25519,
            ("2.16.840.1.101.3.4.3.17", _) => Self::Mldsa44,
            ("2.16.840.1.101.3.4.3.18", _) => Self::Mldsa65,
            ("2.16.840.1.101.3.4.3.19", _) => Self::Mldsa87,
            (_, Ok(PublicKey::RSA(rsa))) if rsa.key_size() <= 2048 => Self::Rsa2048,
            (_, Ok(PublicKey::RSA(rsa))) if rsa.key_size() <= 3072 => Self::Rsa3072,
            (_, Ok(PublicKey::RSA(rsa))) if rsa.key_size() <= 4096 => Self::Rsa4096,
            (_, Ok(PublicKey::EC(point))) if point.key_size() == 256 => Self::EcdsaP256,
            (_, Ok(PublicKey::EC(point))) if point.key_size() == 384 => Self::EcdsaP384,
            _ => bail!(
                "the lab cannot imitate this size or kind of key ({algorithm}); \
                 choose one with ALGORITHM:like:FILE"
            ),
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChainShape {
    /// The key of each certificate that the server sends, leaf first.
    pub keys: Vec<KeyKind>,
    /// The size of the whole chain in DER, if it is padded.
    pub bytes: Option<u64>,
}

impl ChainShape {
    /// Reads `ALGORITHM`, `ALGORITHM:SIZE`, `like:FILE` or `ALGORITHM:like:FILE`.
    pub fn parse(text: &str, folder: &Path) -> Result<Self> {
        if let Some(file) = text.strip_prefix("like:") {
            return Self::like(&folder.join(file), None);
        }
        let (key, rest) = text.split_once(':').unwrap_or((text, ""));
        let key = choice(key).map_err(|error| {
            anyhow::anyhow!("{error}; add :SIZE to pad it, or use like:FILE for your own chain")
        })?;
        if let Some(file) = rest.strip_prefix("like:") {
            return Self::like(&folder.join(file), Some(key));
        }
        let bytes = (!rest.is_empty()).then(|| units::bytes(rest, 1..=MAX_BYTES));
        Ok(Self {
            keys: vec![key; 2],
            bytes: bytes.transpose()?,
        })
    }

    /// The shape of the chain in a file, or what it would be with every key and signature replaced.
    fn like(path: &Path, replacement: Option<KeyKind>) -> Result<Self> {
        let (mut keys, mut bytes) = (Vec::new(), 0);
        for (index, der) in read_certificates(path)?.iter().enumerate() {
            let (_, certificate) = x509_parser::parse_x509_certificate(der)
                .with_context(|| format!("certificate {} is damaged", index + 1))?;
            bytes += der.len();
            keys.push(match replacement {
                Some(key) => {
                    bytes += key.key_and_signature_bytes();
                    bytes -= certificate.public_key().raw.len();
                    bytes -= certificate.signature_value.data.len();
                    key
                }
                None => KeyKind::of(&certificate)?,
            });
        }
        ensure!(
            keys.len() <= MAX_CERTIFICATES && bytes as u64 <= MAX_BYTES,
            "{} certificates of {bytes} bytes are over the limit of {MAX_CERTIFICATES} and \
             {MAX_BYTES}; give only the chain that your server sends",
            keys.len()
        );
        let bytes = Some(bytes as u64);
        Ok(Self { keys, bytes })
    }
}

/// Reads the certificates of a PEM file, or the one in a DER file.
pub fn read_certificates(path: &Path) -> Result<Vec<CertificateDer<'static>>> {
    let bytes = text::read_bytes(path, MIB)?;
    if matches!(x509_parser::parse_x509_certificate(&bytes), Ok(([], _))) {
        return Ok(vec![bytes.into()]);
    }
    // Files joined with `cat` keep their byte-order marks, and may lack a newline between them.
    let text = text::decode(&bytes).replace("-----BEGIN", "\n-----BEGIN");
    let pem = text.lines().map(str::trim).join("\n");
    let certificates: Vec<_> = CertificateDer::pem_slice_iter(pem.as_bytes())
        .try_collect()
        .with_context(|| format!("{} is not valid PEM", path.display()))?;
    ensure!(
        !certificates.is_empty(),
        "{} holds no certificate; give a PEM file, leaf first",
        path.display()
    );
    Ok(certificates)
}
