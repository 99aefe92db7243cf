//! Text as editors and shells save it, and the hex and base64 in it.
//!
//! The text may be a secret. Buffers are wiped, and sized in advance so that growth leaves no copy.

use super::Format;
use alloc::{string::String, vec, vec::Vec};
use base64ct::{Base64Unpadded, Base64UrlUnpadded, Encoding};
use zeroize::Zeroizing;

pub(super) type Bytes = Zeroizing<Vec<u8>>;
pub(super) type Text = Zeroizing<String>;

/// Decodes UTF-8 or UTF-16, with or without a byte-order mark. Invalid bytes become U+FFFD.
pub fn decode_text(file: &[u8]) -> Zeroizing<String> {
    let (pairs, _) = file.as_chunks::<2>();
    let capacity = 3 * file.len();
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let chars = char::decode_utf16(pairs.iter().copied().map(unit));
        collect(
            capacity,
            chars.map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)),
        )
    };
    match file {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, 1..=0x7f, 0, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, 1..=0x7f, ..] => utf16(u16::from_be_bytes),
        _ => collect(
            capacity,
            file.utf8_chunks().flat_map(|chunk| {
                let invalid = chunk.invalid().first().map(|_| char::REPLACEMENT_CHARACTER);
                chunk.valid().chars().chain(invalid)
            }),
        ),
    }
}

/// Drops every byte-order mark, since joining two files leaves one in the middle, and DOS's end-of-file mark.
fn collect(capacity: usize, chars: impl Iterator<Item = char>) -> Text {
    let mut text = Zeroizing::new(String::with_capacity(capacity));
    text.extend(chars.filter(|c| !matches!(c, '\u{feff}' | '\u{1a}')));
    text
}

pub(super) fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '\r'])
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// Drops white space and backslashes, and `\n`, `\r` and `\t` escapes however often they were escaped.
pub(super) fn squeeze<'a>(pieces: impl Iterator<Item = &'a str>, capacity: usize) -> Text {
    let mut escaped = false;
    let keep = |c: &char| {
        let is_escape =
            core::mem::replace(&mut escaped, *c == '\\') && matches!(c, 'n' | 'r' | 't');
        !(is_escape || escaped || c.is_whitespace())
    };
    collect(capacity, pieces.flat_map(str::chars).filter(keep))
}

/// The value of `NAME=value`, `NAME="value"`, `"value"` or `value`.
fn unquote(text: &str) -> &str {
    let is_name = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let value = match text.split_once('=') {
        // Base64 padding is followed by nothing.
        Some((name, value))
            if is_name(name) && value.contains(|c: char| c.is_ascii_alphanumeric()) =>
        {
            value
        }
        _ => text,
    };
    value.trim().trim_matches(['"', '\''])
}

/// Either alphabet, with or without padding.
pub(super) fn base64(text: &str) -> Option<Bytes> {
    let text = text.trim_end_matches('=');
    let mut bytes = Zeroizing::new(vec![0; text.len()]);
    let length = match Base64Unpadded::decode(text, &mut bytes) {
        Ok(decoded) => decoded.len(),
        Err(_) => Base64UrlUnpadded::decode(text, &mut bytes).ok()?.len(),
    };
    bytes.truncate(length);
    Some(bytes)
}

/// Either case, with or without `0x` or colons.
fn hex(text: &str) -> Option<Bytes> {
    let digits = text
        .strip_prefix("0x")
        .or(text.strip_prefix("0X"))
        .unwrap_or(text);
    let digits = collect(text.len(), digits.chars().filter(|&c| c != ':'));
    let mut bytes = Zeroizing::new(vec![0; digits.len() / 2]);
    base16ct::mixed::decode(digits.as_bytes(), &mut bytes).ok()?;
    Some(bytes)
}

/// A file that is hex or base64, but for white space, quotes, comment lines and prose above it.
pub(super) fn hex_or_base64(text: &str) -> Option<(Bytes, Format)> {
    let has_long_word = |line: &str| {
        let mut words = line.split(|c: char| !c.is_ascii_alphanumeric() && !"+/-_".contains(c));
        words.any(|word| word.len() >= 24)
    };
    let prose = lines(text).position(has_long_word).unwrap_or(0);
    let squeezed = squeeze(lines(text).skip(prose), text.len());
    let value = unquote(&squeezed);
    if value.is_empty() {
        return None;
    }
    // Hex with a digit missing is also base64, of bytes that nobody meant.
    if value.chars().all(|c| c.is_ascii_hexdigit()) && value.len() % 2 == 1 && value.len() != 43 {
        return None;
    }
    let as_hex = hex(value).map(|bytes| (bytes, Format::Hex));
    as_hex.or_else(|| Some((base64(value)?, Format::Base64)))
}
