//! SHA-512 (FIPS 180-4), by a back end's kernels or else by the `sha2` crate.

use super::Backend;
use sha2::block_api::compress512;
use sha2::digest::{array::Array, block_buffer::EagerBuffer, consts::U128};
use zeroize::Zeroize;

/// H⁽⁰⁾, of section 5.3.5: the fractional parts of the square roots of the first eight primes.
pub(super) const INITIAL: [u64; 8] = [
    0x6a09e667f3bcc908,
    0xbb67ae8584caa73b,
    0x3c6ef372fe94f82b,
    0xa54ff53a5f1d36f1,
    0x510e527fade682d1,
    0x9b05688c2b3e6c1f,
    0x1f83d9abfb41bd6b,
    0x5be0cd19137e2179,
];

/// The hash of a message that comes in pieces. Rust cuts it into blocks and pads it.
///
/// Its methods borrow it, because moving one that has seen a secret would leave a copy behind.
#[derive(Clone)]
pub(crate) struct Sha512 {
    backend: Backend,
    value: [u64; 8],
    unfinished_block: EagerBuffer<U128>,
    length: u128,
}

impl Sha512 {
    pub(crate) fn new(backend: Backend) -> Self {
        Self {
            backend,
            value: INITIAL,
            unfinished_block: EagerBuffer::default(),
            length: 0,
        }
    }

    pub(crate) fn update(&mut self, piece: &[u8]) {
        self.length += piece.len() as u128;
        self.unfinished_block.digest_blocks(piece, |blocks| {
            (self.backend).sha512_blocks(&mut self.value, Array::cast_slice_to_core(blocks));
        });
    }

    /// How many bytes wait for the rest of their block.
    #[cfg(feature = "std")]
    pub(crate) fn waiting(&self) -> usize {
        self.unfinished_block.get_pos()
    }

    /// Writes the digest, and starts again on an empty message.
    pub(crate) fn finish_into(&mut self, digest: &mut [u8; 64]) {
        self.unfinished_block
            .len128_padding_be(8 * self.length, |block| {
                (self.backend).sha512_blocks(&mut self.value, core::slice::from_ref(&block.0));
            });
        for (bytes, word) in digest.as_chunks_mut().0.iter_mut().zip(&self.value) {
            *bytes = word.to_be_bytes();
        }
        (self.value, self.length) = (INITIAL, 0);
    }

    /// The same for a digest that is no secret.
    pub(crate) fn finish(&mut self) -> [u8; 64] {
        let mut digest = [0; 64];
        self.finish_into(&mut digest);
        digest
    }
}

/// The buffer wipes itself.
impl Drop for Sha512 {
    fn drop(&mut self) {
        self.value.zeroize();
    }
}

impl Backend {
    pub(crate) fn sha512(self, message: &[u8]) -> [u8; 64] {
        if let Some(kernels) = self.assembly() {
            return kernels.sha512(message);
        }
        let mut hash = Sha512::new(self);
        hash.update(message);
        hash.finish()
    }

    fn sha512_blocks(self, value: &mut [u64; 8], blocks: &[[u8; 128]]) {
        match self.assembly() {
            Some(kernels) => kernels.sha512_blocks(value, blocks),
            None => compress512(value, blocks),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use sha2::Digest;
    use std::vec::Vec;

    #[test]
    fn every_length_in_any_pieces_has_the_digest_of_the_sha2_crate() {
        let mut rng = fastrand::Rng::with_seed(512);
        for backend in Backend::available() {
            let mut hash = Sha512::new(backend);
            for length in 0..=600 {
                let message: Vec<_> = (0..length).map(|_| rng.u8(..)).collect();
                let expected = sha2::Sha512::digest(&message).0;
                assert_eq!(backend.sha512(&message), expected, "{backend} {length}");
                for piece in message.chunks(rng.usize(1..300)) {
                    hash.update(piece);
                }
                assert_eq!(hash.finish(), expected, "{backend} {length} in pieces");
            }
        }
    }
}
