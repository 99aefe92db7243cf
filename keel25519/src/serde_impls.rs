//! `Serialize` and `Deserialize`, in the layouts of ed25519-dalek and x25519-dalek 2 and 3.

use crate::ed25519::{Signature, SigningKey, VerifyingKey};
use crate::x25519::{PublicKey, StaticSecret};
use core::fmt;
use serde::de::{self, Deserialize, Deserializer, IgnoredAny, SeqAccess, Visitor};
use serde::ser::{Serialize, SerializeTuple, Serializer};
use zeroize::Zeroizing;

/// Reads N bytes from a byte string, a sequence, or a newtype around a tuple.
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

    // The default would quote the string, which may be a secret.
    fn visit_str<E: de::Error>(self, _: &str) -> Result<Self::Value, E> {
        Err(E::invalid_type(de::Unexpected::Other("a string"), &self))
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
        let mut tuple = serializer.serialize_tuple(64)?;
        self.as_bytes()
            .iter()
            .try_for_each(|byte| tuple.serialize_element(byte))?;
        tuple.end()
    }
}

impl<'de> Deserialize<'de> for Signature {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self::from_bytes(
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
