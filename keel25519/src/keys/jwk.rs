//! JSON Web Keys of type OKP (RFC 8037).

use super::error::{EC, ED448, RSA, X448};
use super::text::{self, Bytes};
use super::{Key, KeyError, KeyType};
use base64ct::{Base64UrlUnpadded, Encoding};
use serde_json::Value;
use zeroize::{Zeroize, Zeroizing};

/// The text from where a JSON object opens.
pub(super) fn find(text: &str) -> Option<&str> {
    let opens_object = |rest: &&str| rest[1..].trim_start().starts_with(['"', '\\']);
    text.match_indices('{')
        .map(|(at, _)| &text[at..])
        .find(opens_object)
}

/// Reads a JWK, or a JWK Set of one key.
pub(super) fn read(text: &str) -> Result<Key, KeyError> {
    // In an environment file, its quotes and newlines may be escaped.
    let mut json = match parse(text) {
        Err(KeyError::Damaged(_)) => parse(&text::squeeze([text].into_iter(), text.len()))?,
        parsed => parsed?,
    };
    let key = match json["keys"].as_array().map(|keys| &keys[..]) {
        None => key_of(&json),
        Some([]) => Err(KeyError::Unsupported("a JWK Set with no keys")),
        Some([jwk]) => key_of(jwk),
        Some(keys) => Err(KeyError::SeveralKeys(keys.len())),
    };
    wipe(&mut json);
    key
}

/// One value. Text may follow it, but not another key.
fn parse(text: &str) -> Result<Value, KeyError> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter();
    let value = values.next().and_then(Result::ok);
    let mut value = value.ok_or(KeyError::Damaged("the JSON is cut short or malformed"))?;
    match text[values.byte_offset()..].matches("kty").count() {
        0 => Ok(value),
        more => {
            wipe(&mut value);
            Err(KeyError::SeveralKeys(1 + more))
        }
    }
}

fn key_of(jwk: &Value) -> Result<Key, KeyError> {
    let key_type = match (jwk["kty"].as_str(), jwk["crv"].as_str()) {
        (Some("OKP"), Some("Ed25519")) => KeyType::Ed25519Private,
        (Some("OKP"), Some("X25519")) => KeyType::X25519Private,
        (Some("OKP"), Some("Ed448")) => return Err(ED448),
        (Some("OKP"), Some("X448")) => return Err(X448),
        (Some("OKP"), None) => return Err(KeyError::Damaged("the JWK has no \"crv\"")),
        (Some("RSA"), _) => return Err(RSA),
        (Some("EC"), _) => return Err(EC),
        (Some("oct"), _) => return Err(KeyError::Unsupported("a symmetric key")),
        (Some(_), _) => {
            return Err(KeyError::Unsupported(
                "a JWK whose \"kty\" is not OKP, or whose \"crv\" is neither Ed25519 nor X25519",
            ));
        }
        (None, _) => return Err(KeyError::Unsupported("JSON with no \"kty\", so not a JWK")),
    };
    let member = |name: &str| match &jwk[name] {
        Value::Null => Ok(None),
        value => value
            .as_str()
            .and_then(text::base64)
            .map(Some)
            .ok_or(KeyError::Damaged(
                "the JWK's \"d\" or \"x\" is not valid base64",
            )),
    };
    match (member("d")?, member("x")?) {
        (Some(secret), public) => {
            let key = Key::from_bytes(key_type, &secret)?;
            public.map_or(Ok(()), |public| key.check_public(&public))?;
            Ok(key)
        }
        (None, Some(public)) => Ok(Key::from_bytes(key_type.public(), &public)?),
        (None, None) => Err(KeyError::Damaged("the JWK has no \"x\"")),
    }
}

/// serde_json limits the depth to 128.
fn wipe(json: &mut Value) {
    match json {
        Value::String(string) => string.zeroize(),
        Value::Array(items) => items.iter_mut().for_each(wipe),
        Value::Object(members) => members.values_mut().for_each(wipe),
        _ => {}
    }
}

pub(super) fn encode(key: &Key) -> Bytes {
    let curve = key.key_type().algorithm();
    let x = Base64UrlUnpadded::encode_string(key.public().as_bytes());
    let d = Zeroizing::new(Base64UrlUnpadded::encode_string(key.as_bytes()));
    let private: &[&str] = if key.key_type().is_private() {
        &[r#"","d":""#, &d]
    } else {
        &[]
    };
    let parts = [
        &[r#"{"kty":"OKP","crv":""#, curve, r#"","x":""#, &x],
        private,
        &["\"}\n"],
    ];
    Zeroizing::new(parts.concat().concat().into_bytes())
}
