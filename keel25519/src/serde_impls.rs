//! `Serialize` and `Deserialize`, in the layouts of ed25519-dalek 3 and x25519-dalek 3.
//! Version 2 differs only in its signatures.

use crate::ed25519::{Signature, SigningKey, VerifyingKey};
use crate::x25519::{PublicKey, StaticSecret};
use core::fmt;
use serde::de::{self, Deserialize, Deserializer, IgnoredAny, SeqAccess, Visitor};
use serde::ser::{Serialize, SerializeTuple, Serializer};
use zeroize::Zeroizing;

/// Reads N bytes from a byte string, hex, a sequence, or a newtype around a tuple.
struct Bytes<const N: usize>;

impl<'de, const N: usize> Visitor<'de> for Bytes<N> {
    type Value = Zeroizing<[u8; N]>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{N} bytes")
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<Self::Value, E> {
        bytes
            .try_into()
            .map(Zeroizing::new)
            .map_err(|_| E::invalid_length(bytes.len(), &self))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        let mut bytes = Zeroizing::new([0; N]);
        match base16ct::mixed::decode(text, &mut *bytes) {
            Ok(decoded) if decoded.len() == N => Ok(bytes),
            // Not quoted, since it may be a secret.
            _ => Err(E::invalid_value(
                de::Unexpected::Other("a string that is not their hex"),
                &self,
            )),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<Self::Value, A::Error> {
        let mut bytes = Zeroizing::new([0; N]);
        for (i, byte) in bytes.iter_mut().enumerate() {
            *byte = sequence
                .next_element()?
                .ok_or_else(|| de::Error::invalid_length(i, &self))?;
        }
        match sequence.next_element::<IgnoredAny>()? {
            Some(_) => Err(de::Error::custom(format_args!("more than {N} bytes"))),
            None => Ok(bytes),
        }
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<Self::Value, D::Error> {
        inner.deserialize_tuple(N, self)
    }
}

impl Serialize for VerifyingKey {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.as_bytes())
    }
}

impl<'de> Deserialize<'de> for VerifyingKey {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_bytes(&*deserializer.deserialize_bytes(Bytes)?).map_err(de::Error::custom)
    }
}

impl Serialize for SigningKey {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.as_seed())
    }
}

impl<'de> Deserialize<'de> for SigningKey {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self::from_seed(&*deserializer.deserialize_bytes(Bytes)?))
    }
}

impl Serialize for Signature {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(&format_args!("{:X}", base16ct::HexDisplay(self.as_bytes())))
        } else {
            serializer.serialize_bytes(self.as_bytes())
        }
    }
}

/// In a text format this also reads the array of numbers that dalek 2 wrote.
impl<'de> Deserialize<'de> for Signature {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = if deserializer.is_human_readable() {
            deserializer.deserialize_any(Bytes)
        } else {
            deserializer.deserialize_bytes(Bytes)
        };
        Ok(Self::from_bytes(&*bytes?))
    }
}

/// For `#[serde(with = "keel25519::ed25519::signature_as_tuple")]`: the layout of ed25519-dalek 2.
///
/// A binary format such as bincode cannot tell it from the later one, so the field must say.
pub mod signature_as_tuple {
    use super::{Bytes, Deserializer, SerializeTuple, Serializer, Signature};

    /// Writes 64 bytes with no length.
    pub fn serialize<S: Serializer>(
        signature: &Signature,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        let mut tuple = serializer.serialize_tuple(64)?;
        signature
            .as_bytes()
            .iter()
            .try_for_each(|byte| tuple.serialize_element(byte))?;
        tuple.end()
    }

    /// Reads 64 bytes with no length.
    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Signature, D::Error> {
        Ok(Signature::from_bytes(
            &*deserializer.deserialize_tuple(64, Bytes)?,
        ))
    }
}

/// dalek's public key wraps this, and formats that record newtypes record both layers.
struct MontgomeryPoint([u8; 32]);

impl Serialize for MontgomeryPoint {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_newtype_struct("MontgomeryPoint", &self.0)
    }
}

impl Serialize for PublicKey {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_newtype_struct("PublicKey", &MontgomeryPoint(self.to_bytes()))
    }
}

struct WrappedPoint;

impl<'de> Visitor<'de> for WrappedPoint {
    type Value = PublicKey;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an X25519 public key")
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<PublicKey, D::Error> {
        Ok(PublicKey::from_bytes(
            &*inner.deserialize_newtype_struct("MontgomeryPoint", Bytes)?,
        ))
    }
}

impl<'de> Deserialize<'de> for PublicKey {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct("PublicKey", WrappedPoint)
    }
}

impl Serialize for StaticSecret {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_newtype_struct("StaticSecret", self.as_bytes())
    }
}

impl<'de> Deserialize<'de> for StaticSecret {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self::from_bytes(
            &*deserializer.deserialize_newtype_struct("StaticSecret", Bytes)?,
        ))
    }
}
