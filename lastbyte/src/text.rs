//! Reads users' text files, however an editor saved them.

use anyhow::{Context, Result, ensure};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use std::{fs::File, io::Read, path::Path};

pub const MIB: u64 = 1 << 20;

pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(
        bytes.len() as u64 <= limit,
        "{} is over the limit of {} MiB for this kind of file",
        path.display(),
        limit / MIB
    );
    Ok(bytes)
}

/// Decodes by the byte-order mark, else as UTF-8, else as Windows-1252. Lines end in `\n`.
pub fn decode(bytes: &[u8]) -> String {
    let unmarked: &Encoding = match std::str::from_utf8(bytes) {
        // A file may be cut off in mid-character.
        Err(error) if error.error_len().is_some() => WINDOWS_1252,
        _ => UTF_8,
    };
    let (text, ..) = unmarked.decode(bytes);
    text.replace("\r\n", "\n").replace('\r', "\n")
}

pub fn read(path: &Path, limit: u64) -> Result<String> {
    Ok(decode(&read_bytes(path, limit)?))
}
