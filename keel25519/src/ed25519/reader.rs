//! Signing and verifying what a reader yields, in constant memory.

use super::domain::{Domain, finish_scalar};
use super::{Rules, Signature, SigningKey, StreamVerifier, VerifyingKey};
use crate::secrecy::{make_public, wiped_to};
use crate::{Backend, Error};
use core::fmt;
use sha2::{Digest, Sha512};
use std::io::{self, Read, Seek, SeekFrom, Write};
use subtle::ConstantTimeEq;
use zeroize::Zeroizing;

/// Small enough for the stack budget. A `BufReader` around the source makes fewer system calls.
const BUFFER_BYTES: usize = 4096;

/// Why signing or verifying from a reader failed.
#[derive(Debug)]
pub enum ReaderError {
    /// The reader failed.
    Io(io::Error),
    /// The operation itself failed.
    Crypto(Error),
}

impl fmt::Display for ReaderError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Io(error) => error.fmt(f),
            Self::Crypto(error) => error.fmt(f),
        }
    }
}

impl core::error::Error for ReaderError {}

impl From<io::Error> for ReaderError {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl From<Error> for ReaderError {
    fn from(error: Error) -> Self {
        Self::Crypto(error)
    }
}

/// [`prehash`](super::prehash) of all that `reader` yields.
pub fn prehash_reader(mut reader: impl Read) -> io::Result<[u8; 64]> {
    let mut hash = Sha512::new();
    for_each_piece(&mut reader, &mut |piece| hash.update(piece))?;
    Ok(hash.finalize().into())
}

impl SigningKey {
    /// Signs the rest of `reader` with pure Ed25519, reading it twice.
    ///
    /// Fails with [`Error::MessageChanged`], and computes no signature, if the two passes differ.
    pub fn sign_reader(&self, reader: impl Read + Seek) -> Result<Signature, ReaderError> {
        self.sign_reader_in(Domain::Pure, reader)
    }

    /// [`sign_reader`](Self::sign_reader) for Ed25519ctx.
    pub fn sign_reader_with_context(
        &self,
        context: &[u8],
        reader: impl Read + Seek,
    ) -> Result<Signature, ReaderError> {
        self.sign_reader_in(Domain::with_context(context)?, reader)
    }

    fn sign_reader_in(
        &self,
        domain: Domain<'_>,
        reader: impl Read + Seek,
    ) -> Result<Signature, ReaderError> {
        // The hashing goes on below the buffer.
        wiped_to::<{ 2 * BUFFER_BYTES }, _>(|| self.sign_in_two_passes(domain, reader))
    }

    fn sign_in_two_passes(
        &self,
        domain: Domain<'_>,
        mut reader: impl Read + Seek,
    ) -> Result<Signature, ReaderError> {
        let backend = Backend::active();
        let start = reader.stream_position()?;
        let mut nonce_hash = Sha512::new();
        domain.start(&mut nonce_hash, &[self.prefix()]);
        for_each_piece(&mut reader, &mut |piece| nonce_hash.update(piece))?;
        let nonce = Zeroizing::new(finish_scalar(backend, &mut nonce_hash));
        let r = backend.ed25519_base(&nonce);

        // Two challenges under one nonce reveal the key, so the very bytes that make the challenge
        // must make the same nonce again.
        reader.seek(SeekFrom::Start(start))?;
        let mut challenge = Sha512::new();
        domain.start(&mut challenge, &[&r, self.verifying_key().as_bytes()]);
        domain.start(&mut nonce_hash, &[self.prefix()]);
        for_each_piece(&mut reader, &mut |piece| {
            challenge.update(piece);
            nonce_hash.update(piece);
        })?;
        let second_nonce = Zeroizing::new(finish_scalar(backend, &mut nonce_hash));
        // Public from here: the nonces differ only if the message did.
        if make_public(nonce.ct_ne(&*second_nonce)) {
            return Err(Error::MessageChanged.into());
        }
        Ok(self.respond(backend, &nonce, &r, &finish_scalar(backend, &mut challenge)))
    }
}

impl VerifyingKey {
    /// Verifies a pure Ed25519 signature on all that `reader` yields, reading it once.
    pub fn verify_reader(
        &self,
        rules: Rules,
        mut reader: impl Read,
        signature: &Signature,
    ) -> Result<(), ReaderError> {
        let mut stream = self.stream(rules, signature);
        for_each_piece(&mut reader, &mut |piece| stream.update(piece))?;
        Ok(stream.finish()?)
    }
}

impl Write for StreamVerifier {
    fn write(&mut self, piece: &[u8]) -> io::Result<usize> {
        self.update(piece);
        Ok(piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[inline(never)] // One buffer on the stack, however many passes there are.
pub(crate) fn for_each_piece(
    reader: &mut dyn Read,
    consume: &mut dyn FnMut(&[u8]),
) -> io::Result<()> {
    let mut buffer = [0; BUFFER_BYTES];
    loop {
        match reader.read(&mut buffer) {
            Ok(0) => return Ok(()),
            Ok(length) => consume(buffer.get(..length).ok_or(io::ErrorKind::InvalidData)?),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
}
