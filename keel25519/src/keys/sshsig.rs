//! The signatures of `ssh-keygen -Y sign` (OpenSSH's PROTOCOL.sshsig).

use super::openssh::{self, MALFORMED};
use super::{KeyError, MAX_FILE_BYTES, decode_text, pem};
use crate::Error;
use crate::ed25519::{ReaderError, Rules, Signature, SigningKey, VerifyingKey, prehash_reader};
use alloc::{string::String, vec::Vec};
use sha2::{Digest, Sha256};
use ssh_key::public::Ed25519PublicKey;
use ssh_key::{Algorithm, HashAlg, LineEnding, SshSig};
use std::io::{self, Read};

/// An Ed25519 signature on a namespace and the hash of a message, with the key that claims to have made it.
#[derive(Clone, Debug)]
pub struct SshSignature {
    envelope: SshSig,
    key: VerifyingKey,
    signature: Signature,
}

impl SshSignature {
    /// Signs all that `reader` yields, reading it once. The namespace, such as `file` or `git`, must not be empty.
    pub fn sign(key: &SigningKey, namespace: &str, reader: impl Read) -> Result<Self, ReaderError> {
        let signature = key.sign(&signed_data(namespace, HashAlg::Sha512, reader)?);
        let key = key.verifying_key();
        let envelope = ssh_key::Signature::new(Algorithm::Ed25519, signature.to_bytes())
            .and_then(|inner| {
                SshSig::new(
                    Ed25519PublicKey(key.to_bytes()).into(),
                    namespace,
                    HashAlg::Sha512,
                    inner,
                )
            })
            .map_err(io::Error::other)?;
        Ok(Self {
            envelope,
            key,
            signature,
        })
    }

    /// Reads a signature file. It gives `None` if the file is not an OpenSSH signature at all.
    pub fn load(file: &[u8]) -> Result<Option<Self>, KeyError> {
        if file.len() > MAX_FILE_BYTES {
            return Err(KeyError::TooLarge);
        }
        let text = decode_text(file);
        let Some(block) = pem::blocks(&text).find(|block| block.label == "SSH SIGNATURE") else {
            return Ok(None);
        };
        let wire = block.decode()?;
        let mut fields = wire.strip_prefix(b"SSHSIG\0\0\0\x01").ok_or(MALFORMED)?;
        let key = openssh::public_key(openssh::take(&mut fields)?)?;
        let envelope = decode(&wire).map_err(|_| MALFORMED)?;
        if envelope.algorithm() != Algorithm::Ed25519 {
            return Err(MALFORMED);
        }
        let signature = envelope.signature_bytes().try_into()?;
        Ok(Some(Self {
            envelope,
            key,
            signature,
        }))
    }

    /// The content of a signature file.
    pub fn encode(&self) -> Result<String, KeyError> {
        self.envelope
            .to_pem(LineEnding::LF)
            .map_err(|_| KeyError::TooLarge)
    }

    /// The key that the file names. Anyone can name any key: use this only to look up one that you trust.
    pub fn claimed_key(&self) -> VerifyingKey {
        self.key
    }

    /// The namespace that the file names.
    pub fn claimed_namespace(&self) -> &str {
        self.envelope.namespace()
    }

    /// Checks that `key` signed all that `reader` yields, in `namespace`.
    pub fn verify(
        &self,
        rules: Rules,
        key: &VerifyingKey,
        namespace: &str,
        reader: impl Read,
    ) -> Result<(), ReaderError> {
        if *key != self.key || namespace != self.claimed_namespace() {
            return Err(Error::BadSignature.into());
        }
        let data = signed_data(namespace, self.envelope.hash_alg(), reader)?;
        Ok(key.verify_with(rules, &data, &self.signature)?)
    }
}

fn decode(wire: &[u8]) -> ssh_key::Result<SshSig> {
    let mut decoder = ssh_key::encoding::Decoder::from_bytes(wire)?;
    let envelope = ssh_key::encoding::Decode::decode(&mut decoder)?;
    Ok(decoder.finish(envelope)?)
}

fn signed_data(
    namespace: &str,
    hash: HashAlg,
    mut reader: impl Read,
) -> Result<Vec<u8>, ReaderError> {
    if namespace.is_empty() {
        return Err(Error::EmptyContext.into());
    }
    let digest = if hash == HashAlg::Sha256 {
        let mut sha256 = Sha256::new();
        crate::ed25519::for_each_piece(&mut reader, &mut |piece| sha256.update(piece))?;
        sha256.finalize().to_vec()
    } else {
        prehash_reader(reader)?.to_vec()
    };
    Ok(SshSig::signed_data_for_prehash(namespace, hash, &digest).map_err(io::Error::other)?)
}
