//! Writing keys.

#[cfg(feature = "encrypted-keys")]
use super::encrypted;
use super::text::Bytes;
use super::{Key, KeyError, der, jwk, openssh};
use alloc::{string::String, vec::Vec};
use base64ct::{Base64, Encoding};
use core::fmt;
use pkcs8::der::pem::{self, LineEnding};
use zeroize::Zeroizing;

/// How a key file is encoded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// PKCS#8 or SPKI, as text. Private keys are written as v1, since OpenSSL 3.0 refuses v2.
    #[default]
    Pem,
    /// The same, in binary.
    Der,
    /// An OpenSSH private key file or public key line. Ed25519 only.
    OpenSsh,
    /// A JSON Web Key.
    Jwk,
    /// The 32 bytes in hex.
    Hex,
    /// The 32 bytes in base64, as WireGuard has them.
    Base64,
    /// The 32 bytes.
    Raw,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Pem => "pem",
            Self::Der => "der",
            Self::OpenSsh => "openssh",
            Self::Jwk => "jwk",
            Self::Hex => "hex",
            Self::Base64 => "base64",
            Self::Raw => "raw",
        })
    }
}

impl Key {
    /// The content of a key file. Text ends with a newline.
    pub fn encode(&self, format: Format) -> Result<Zeroizing<Vec<u8>>, KeyError> {
        self.encode_with_comment(format, "")
    }

    /// [`encode`](Self::encode), with a comment if the format is OpenSSH.
    pub fn encode_with_comment(
        &self,
        format: Format,
        comment: &str,
    ) -> Result<Zeroizing<Vec<u8>>, KeyError> {
        let line = |text: String| Zeroizing::new([Zeroizing::new(text).as_bytes(), b"\n"].concat());
        Ok(match (format, self) {
            (Format::Pem, _) if self.key_type().is_private() => {
                armour("PRIVATE KEY", &der::encode(self))?
            }
            (Format::Pem, _) => armour("PUBLIC KEY", &der::encode(self))?,
            (Format::Der, _) => der::encode(self),
            (Format::OpenSsh, Self::Ed25519Private(key)) => {
                armour_openssh(&openssh::private_key(key, comment)?)?
            }
            (Format::OpenSsh, Self::Ed25519Public(key)) => {
                openssh::public_line(key, comment).into_bytes().into()
            }
            (Format::OpenSsh, _) => return Err(KeyError::CannotHold(format, self.key_type())),
            (Format::Jwk, _) => jwk::encode(self),
            (Format::Hex, _) => line(base16ct::lower::encode_string(self.as_bytes())),
            (Format::Base64, _) => line(Base64::encode_string(self.as_bytes())),
            (Format::Raw, _) => self.as_bytes().to_vec().into(),
        })
    }

    /// A private key under a password, as PEM, DER or OpenSSH. Only OpenSSH stores the comment.
    #[cfg(feature = "encrypted-keys")]
    pub fn encode_encrypted(
        &self,
        format: Format,
        comment: &str,
        password: &[u8],
    ) -> Result<Zeroizing<Vec<u8>>, KeyError> {
        match (format, self) {
            _ if !self.key_type().is_private() => Err(KeyError::CannotEncrypt("it is public")),
            _ if password.is_empty() => Err(KeyError::CannotEncrypt("the password is empty")),
            (Format::Pem, _) => armour(
                "ENCRYPTED PRIVATE KEY",
                &self.encode_encrypted(Format::Der, comment, password)?,
            ),
            (Format::Der, _) => encrypted::encrypt_pkcs8(&der::encode(self), password),
            (Format::OpenSsh, Self::Ed25519Private(key)) => armour_openssh(
                &encrypted::encrypt_openssh(&openssh::private_key(key, comment)?, password)?,
            ),
            (Format::OpenSsh, _) => Err(KeyError::CannotHold(format, self.key_type())),
            _ => Err(KeyError::CannotEncrypt(
                "only pem, der and openssh can take a password",
            )),
        }
    }
}

// Encoding fails only on a length that overflows.

fn armour(label: &str, der: &[u8]) -> Result<Bytes, KeyError> {
    let text = pem::encode_string(label, LineEnding::LF, der).map_err(|_| KeyError::TooLarge)?;
    Ok(text.into_bytes().into())
}

fn armour_openssh(key: &ssh_key::PrivateKey) -> Result<Bytes, KeyError> {
    let text = key
        .to_openssh(ssh_key::LineEnding::LF)
        .map_err(|_| KeyError::TooLarge)?;
    Ok(text.as_bytes().to_vec().into())
}
