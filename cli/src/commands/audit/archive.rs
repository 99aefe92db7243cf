//! Opens a file, and the ZIP archives in it: wheels, JARs, and JARs within JARs.

use anyhow::{Context, Result, ensure};
use std::io::{Cursor, Read};
use zip::ZipArchive;

/// For the file and all that it unpacks to, together.
const MAX_BYTES: u64 = 1 << 30;
const MAX_NESTING: usize = 4;

pub struct Walker<'a> {
    bytes_left: u64,
    /// Gets the name and the bytes of each file that is not an archive.
    visit: &'a mut dyn FnMut(&str, &[u8]),
}

impl<'a> Walker<'a> {
    pub fn new(visit: &'a mut dyn FnMut(&str, &[u8])) -> Self {
        Self {
            bytes_left: MAX_BYTES,
            visit,
        }
    }

    /// `size` is only a claim, by which to refuse early.
    pub fn walk(
        &mut self,
        name: &str,
        size: u64,
        reader: &mut dyn Read,
        nesting: usize,
    ) -> Result<()> {
        let cannot_read = || format!("cannot read {name}");
        let too_large =
            || format!("{name}: audit reads at most 1 GiB, unpacked; give it the parts one by one");
        ensure!(size <= self.bytes_left, too_large());
        let mut bytes = Vec::new();
        reader
            .take(self.bytes_left + 1)
            .read_to_end(&mut bytes)
            .with_context(cannot_read)?;
        self.bytes_left = self
            .bytes_left
            .checked_sub(bytes.len() as u64)
            .with_context(too_large)?;

        // An executable JAR starts with a script.
        let open = || ZipArchive::new(Cursor::new(&bytes));
        if !(bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"#!") && open().is_ok()) {
            (self.visit)(name, &bytes);
            return Ok(());
        }
        ensure!(
            nesting < MAX_NESTING,
            "{name}: archives are nested more than {MAX_NESTING} deep"
        );
        let mut archive = open().with_context(cannot_read)?;
        for index in 0..archive.len() {
            let mut member = archive.by_index(index).with_context(cannot_read)?;
            let name = format!("{name}!{}", String::from_utf8_lossy(member.name_raw()));
            self.walk(&name, member.size(), &mut member, nesting + 1)?;
        }
        Ok(())
    }
}
