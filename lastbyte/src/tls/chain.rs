//! Issues a throw-away certificate chain of a given shape.

use super::SERVER_NAME;
use crate::plan::chain::{ChainShape, KeyKind};
use anyhow::{Context, Result, ensure};
use rand::{RngCore, SeedableRng};
use rcgen::{
    BasicConstraints, Certificate, CertificateParams, CustomExtension, DnType, IsCa, Issuer,
    KeyPair, RsaKeySize,
};
use std::collections::HashMap;
use std::sync::Arc;

/// Under the enterprise number that RFC 5612 sets aside for documentation.
const PADDING_OID: &[u64] = &[1, 3, 6, 1, 4, 1, 32473, 1];
/// DER's length fields and ECDSA's signatures vary, so a size may be missed by a few bytes.
const SIZE_TOLERANCE: usize = 40;

pub struct Chain {
    /// Leaf first, without the root.
    pub certificates: Vec<Certificate>,
    pub key: Arc<KeyPair>,
    pub root: Certificate,
}

/// Keeps one key for each kind and place in a chain, since RSA keys are slow to make.
#[derive(Default)]
pub struct Authority {
    keys: HashMap<(KeyKind, usize), Arc<KeyPair>>,
}

impl Authority {
    pub fn issue(&mut self, shape: &ChainShape) -> Result<Chain> {
        let top = shape.keys.last().context("the chain is empty")?;
        let kinds = shape.keys.iter().chain([top]).enumerate();
        let keys = kinds.map(|(depth, &kind)| self.key(kind, depth));
        let keys = keys.collect::<Result<Vec<_>>>()?;
        let sign = |depth: usize, padding| -> Result<Certificate> {
            let issuer = Issuer::new(parameters(depth + 1, 0)?, &*keys[depth + 1]);
            Ok(parameters(depth, padding)?.signed_by(&*keys[depth], &issuer)?)
        };
        let sent = shape.keys.len();
        let mut certificates = (0..sent).map(|d| sign(d, 0)).collect::<Result<Vec<_>>>()?;
        if let Some(target) = shape.bytes.map(|bytes| bytes as usize) {
            let natural = size(&certificates);
            ensure!(
                natural <= target + SIZE_TOLERANCE,
                "this chain takes {natural} bytes unpadded, more than {target}; ask for a larger one"
            );
            let mut padding = 0usize;
            for _ in 0..20 {
                let missing = target as isize - size(&certificates) as isize;
                if missing == 0 {
                    break;
                }
                padding = padding.saturating_add_signed(missing);
                certificates[0] = sign(0, padding)?;
            }
        }
        Ok(Chain {
            certificates,
            key: keys[0].clone(),
            root: parameters(sent, 0)?.self_signed(&*keys[sent])?,
        })
    }

    fn key(&mut self, kind: KeyKind, depth: usize) -> Result<Arc<KeyPair>> {
        if let Some(key) = self.keys.get(&(kind, depth)) {
            return Ok(key.clone());
        }
        let rsa = |size| KeyPair::generate_rsa_for(&rcgen::PKCS_RSA_SHA256, size);
        let key = Arc::new(match kind {
            KeyKind::Rsa2048 => rsa(RsaKeySize::_2048),
            KeyKind::Rsa3072 => rsa(RsaKeySize::_3072),
            KeyKind::Rsa4096 => rsa(RsaKeySize::_4096),
            KeyKind::EcdsaP256 => KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256),
            KeyKind::EcdsaP384 => KeyPair::generate_for(&rcgen::PKCS_ECDSA_P384_SHA384),
            KeyKind::Ed25519 => KeyPair::generate_for(&rcgen::PKCS_ED25519),
            KeyKind::Mldsa44 => KeyPair::generate_for(&rcgen::PKCS_ML_DSA_44),
            KeyKind::Mldsa65 => KeyPair::generate_for(&rcgen::PKCS_ML_DSA_65),
            KeyKind::Mldsa87 => KeyPair::generate_for(&rcgen::PKCS_ML_DSA_87),
        }?);
        self.keys.insert((kind, depth), key.clone());
        Ok(key)
    }
}

pub fn size(certificates: &[Certificate]) -> usize {
    certificates.iter().map(|c| c.der().len()).sum()
}

/// As small as a certificate can be, so that padding can reach the size of any real one.
fn parameters(depth: usize, padding: usize) -> Result<CertificateParams> {
    let mut parameters = CertificateParams::default();
    parameters.serial_number = Some((depth as u64 + 1).into());
    let name = format!("lastbyte {depth}");
    parameters.distinguished_name.push(DnType::CommonName, name);
    if depth == 0 {
        parameters.subject_alt_names = vec![rcgen::SanType::DnsName(SERVER_NAME.try_into()?)];
    } else {
        parameters.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    }
    if padding > 0 {
        // Like real keys and signatures, it must not compress.
        let mut noise = vec![0; padding];
        rand_chacha::ChaCha8Rng::seed_from_u64(0).fill_bytes(&mut noise);
        let extension = CustomExtension::from_oid_content(PADDING_OID, noise);
        parameters.custom_extensions.push(extension);
    }
    Ok(parameters)
}
