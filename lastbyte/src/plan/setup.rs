//! A TLS configuration under test: a key exchange and a certificate chain.

use super::{chain::ChainShape, choice};
use anyhow::{Result, ensure};
use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum KeyExchange {
    X25519,
    #[value(alias = "secp256r1", alias = "p-256")]
    P256,
    #[value(alias = "x25519mlkem768")]
    X25519Mlkem768,
    #[value(alias = "secp256r1mlkem768")]
    P256Mlkem768,
}

impl KeyExchange {
    pub fn openssl_name(self) -> &'static str {
        match self {
            Self::X25519 => "X25519",
            Self::P256 => "prime256v1",
            Self::X25519Mlkem768 => "X25519MLKEM768",
            Self::P256Mlkem768 => "SecP256r1MLKEM768",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {
    pub name: String,
    pub kex: KeyExchange,
    /// The chain as the user named it.
    pub cert: String,
    pub chain: ChainShape,
}

/// Name, key exchange and certificates.
pub const PRESETS: [(&str, &str, &str); 6] = [
    ("classical", "x25519", "rsa2048:2500B"),
    ("pq-8k", "x25519-mlkem768", "rsa2048:8kB"),
    ("pq-16k", "x25519-mlkem768", "rsa2048:16kB"),
    ("kem-only", "x25519-mlkem768", "rsa2048:2500B"),
    ("mldsa44", "x25519-mlkem768", "mldsa44"),
    ("mldsa65", "x25519-mlkem768", "mldsa65"),
];

impl Setup {
    /// Files that `cert` names are relative to `folder`.
    pub fn new(name: &str, kex: &str, cert: &str, folder: &Path) -> Result<Self> {
        let name = name.trim();
        ensure!(
            (1..=300).contains(&name.len()) && !name.contains(char::is_control),
            "a set-up's name must be 1 to 300 bytes on one line"
        );
        Ok(Self {
            name: name.into(),
            kex: choice(kex)?,
            cert: cert.trim().into(),
            chain: ChainShape::parse(cert.trim(), folder)?,
        })
    }

    /// Whether the two put the same handshake on the wire under the same name.
    pub fn measures_the_same_as(&self, other: &Self) -> bool {
        (&self.name, self.kex, &self.chain) == (&other.name, other.kex, &other.chain)
    }
}
