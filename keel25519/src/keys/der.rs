//! PKCS#8 and SPKI (RFC 5958, RFC 8410).
//!
//! This walks the DER itself, to name what a foreign file is and to check every embedded public key:
//! `PrivateKeyInfo` passes over one with the explicit tag that ring wrote before 0.17.

use super::error::{CERTIFICATE, DSA, EC, ED448, OTHER_ALGORITHM, RSA, X448};
use super::text::Bytes;
use super::{Container, Key, KeyError, KeyType};
use alloc::vec::Vec;
use pkcs8::ObjectIdentifier as Oid;
use pkcs8::der::asn1::AnyRef;
use pkcs8::der::{Decode, Reader, SliceReader, Tag, TagNumber, Tagged};
use zeroize::Zeroizing;

pub(super) const MALFORMED: KeyError = KeyError::Damaged("the DER is cut short or malformed");

/// The elements of a SEQUENCE.
pub(super) fn fields(sequence: AnyRef<'_>) -> Result<Vec<AnyRef<'_>>, KeyError> {
    sequence
        .tag()
        .assert_eq(Tag::Sequence)
        .map_err(|_| MALFORMED)?;
    let mut reader = SliceReader::new(sequence.value()).map_err(|_| MALFORMED)?;
    let next = || (!reader.is_finished()).then(|| reader.decode().map_err(|_| MALFORMED));
    core::iter::from_fn(next).collect()
}

/// The elements of the SEQUENCE that is the whole file, but for a newline that an editor added.
pub(super) fn document(file: &[u8]) -> Result<Vec<AnyRef<'_>>, KeyError> {
    match AnyRef::from_der_partial(file) {
        Ok((sequence, rest)) if rest.trim_ascii().is_empty() => fields(sequence),
        _ => Err(MALFORMED),
    }
}

/// Whether the file opens as a key or a certificate does: a SEQUENCE around a version or a SEQUENCE.
pub(super) fn resembles(file: &[u8]) -> bool {
    let content = match file {
        [0x30, 0x82, _, _, content @ ..]
        | [0x30, 0x81, _, content @ ..]
        | [0x30, _, content @ ..] => content,
        _ => return false,
    };
    matches!(content, [0x02, 0x01 | 0x81 | 0x82, ..] | [0x30, ..0x20 | 0x80.., ..] | [0x30, _, 0x06, ..])
}

pub(super) fn read(file: &[u8], password: Option<&[u8]>) -> Result<(Key, Container), KeyError> {
    let fields = document(file)?;
    let tags: Vec<_> = fields.iter().map(Tagged::tag).collect();
    match tags[..] {
        [Tag::Integer, Tag::Sequence, Tag::OctetString, ..] => private_key(&fields),
        [Tag::Sequence, Tag::BitString] => {
            let key = Key::from_bytes(
                algorithm(fields[0])?.public(),
                bit_string(fields[1].value())?,
            )?;
            Ok((key, Container::Spki))
        }
        [Tag::Sequence, Tag::OctetString] => {
            Ok((decrypt(&fields, password)?, Container::EncryptedPkcs8))
        }
        [Tag::Sequence, Tag::Sequence, Tag::BitString] => Err(CERTIFICATE),
        [Tag::Integer, Tag::Sequence, ..] => Err(KeyError::Unsupported(
            "a PKCS#12 bundle; `openssl pkcs12 -nocerts` extracts its key",
        )),
        [Tag::Integer, Tag::OctetString, ..] => Err(EC),
        [Tag::Integer, Tag::Integer, _, _, _, _] => Err(DSA),
        [Tag::Integer, Tag::Integer, ..] => Err(RSA),
        _ => Err(KeyError::Unsupported("DER, but neither PKCS#8 nor SPKI")),
    }
}

#[cfg(feature = "encrypted-keys")]
fn decrypt(fields: &[AnyRef<'_>], password: Option<&[u8]>) -> Result<Key, KeyError> {
    let plain = super::encrypted::decrypt_pkcs8(fields[0], fields[1].value(), password)?;
    // CBC has no tag: one wrong password in 256 leaves good padding on noise.
    Ok(private_key(&document(&plain).map_err(|_| KeyError::WrongPassword)?)?.0)
}

#[cfg(not(feature = "encrypted-keys"))]
fn decrypt(_: &[AnyRef<'_>], _: Option<&[u8]>) -> Result<Key, KeyError> {
    Err(super::error::ENCRYPTED)
}

fn private_key(fields: &[AnyRef<'_>]) -> Result<(Key, Container), KeyError> {
    let [version, identifier, secret, optional @ ..] = fields else {
        return Err(MALFORMED);
    };
    let key_type = algorithm(*identifier)?;
    let container = match version.value() {
        [0] => Container::Pkcs8V1,
        [1] => Container::Pkcs8V2,
        _ => return Err(KeyError::Unsupported("PKCS#8 of an unknown version")),
    };
    let key = match secret.value() {
        // Early Java 11 left out the inner OCTET STRING.
        bare if bare.len() == 32 => Key::from_bytes(key_type, bare)?,
        [0x04, length, secret @ ..] if usize::from(*length) == secret.len() => {
            Key::from_bytes(key_type, secret)?
        }
        _ => return Err(MALFORMED),
    };
    for field in optional {
        match (field.tag(), field.value()) {
            (
                Tag::ContextSpecific {
                    number: TagNumber(1),
                    constructed: false,
                },
                bits,
            )
            | (
                Tag::ContextSpecific {
                    number: TagNumber(1),
                    constructed: true,
                },
                [0x03, 33, bits @ ..],
            ) => key.check_public(bit_string(bits)?)?,
            // Attributes, and fields of later versions.
            (
                Tag::ContextSpecific {
                    number: TagNumber(0 | 2..),
                    ..
                },
                _,
            ) => {}
            _ => return Err(MALFORMED),
        }
    }
    Ok((key, container))
}

fn bit_string(content: &[u8]) -> Result<&[u8], KeyError> {
    content.strip_prefix(&[0]).ok_or(MALFORMED)
}

/// The OID of an AlgorithmIdentifier, and its parameters.
pub(super) fn identifier(identifier: AnyRef<'_>) -> Result<(Oid, Option<AnyRef<'_>>), KeyError> {
    let fields = fields(identifier)?;
    let oid = fields.first().and_then(|oid| oid.decode_as().ok());
    Ok((oid.ok_or(MALFORMED)?, fields.get(1).copied()))
}

/// The private type of an AlgorithmIdentifier.
fn algorithm(field: AnyRef<'_>) -> Result<KeyType, KeyError> {
    let (oid, parameters) = identifier(field)?;
    let key_type = match oid.arcs().collect::<Vec<_>>()[..] {
        [1, 3, 101, 110] => KeyType::X25519Private,
        [1, 3, 101, 112] => KeyType::Ed25519Private,
        [1, 3, 101, 111] => return Err(X448),
        [1, 3, 101, 113] => return Err(ED448),
        [1, 2, 840, 113549, 1, 1, _] => return Err(RSA),
        [1, 2, 840, 10040, 4, 1] => return Err(DSA),
        [1, 2, 840, 10045, 2, 1] => return Err(EC),
        _ => return Err(OTHER_ALGORITHM),
    };
    // RFC 8410 wants no parameters, but Java 11 wrote NULL.
    match parameters {
        Some(parameters) if !parameters.is_null() => Err(MALFORMED),
        _ => Ok(key_type),
    }
}

/// PKCS#8 v1 or SPKI. Every length is fixed, so each is a constant prefix and the key.
pub(super) fn encode(key: &Key) -> Bytes {
    let last_arc = match key.key_type().public() {
        KeyType::Ed25519Public => 112,
        _ => 110,
    };
    let identifier = [0x30, 5, 0x06, 3, 0x2b, 101, last_arc];
    let (before, after): (&[u8], &[u8]) = if key.key_type().is_private() {
        (&[0x30, 46, 0x02, 1, 0], &[0x04, 34, 0x04, 32])
    } else {
        (&[0x30, 42], &[0x03, 33, 0])
    };
    Zeroizing::new([before, &identifier, after, key.as_bytes()].concat())
}
