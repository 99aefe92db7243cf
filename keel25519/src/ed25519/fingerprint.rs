//! Tells whether two passes over a message saw the same bytes, for much less than another hash.
//!
//! A fingerprint is the message's length and a universal hash of it, in two layers under secret keys:
//!
//! 1. NH shrinks each chunk of 224 bytes to 32. It runs twice on 64-bit words, with the key shifted by
//!    two words, so that two given chunks collide under at most 2^−128 of the keys (Black, Halevi,
//!    Krawczyk, Krovetz and Rogaway, "UMAC", 1999). It is here for speed alone: POLYVAL on every byte
//!    would add a fifth to the time of signing.
//! 2. POLYVAL (RFC 8452) takes the results, n blocks of 16 bytes in all. For two different inputs of that
//!    length its difference is a nonzero polynomial of degree at most n in the key, so has at most n roots.
//!
//! So two given messages of one length collide with probability at most (n + 1)/2^128. That needs them
//! to be chosen without knowledge of the keys. The keys are hashes of the signing key's secret prefix,
//! and neither they nor a fingerprint leave the signer. Whoever changes the message learns only that the
//! attempt failed, so q attempts succeed with at most q times that probability. This assumes that SHA-512
//! keyed by the prefix is pseudorandom, as the nonces do.

use crate::Backend;
use crate::backend::Sha512;
use polyval::universal_hash::UniversalHash;
use polyval::{Block, Polyval};
use sha2::digest::{array::Array, block_buffer::EagerBuffer, consts::U224};
use subtle::{Choice, ConstantTimeEq};
use zeroize::Zeroizing;

/// The input of a nonce's hash starts with the prefix or with dom2, so no key is part of a nonce.
const LABEL: &[u8; 32] = b"keel25519 message fingerprint v1";

type Chunk = Array<u8, U224>;

/// Four digests, as pairs of words. NH takes 15 pairs, and POLYVAL the last.
pub(super) struct Key(Zeroizing<[[u8; 64]; 4]>);

impl Key {
    pub(super) fn new(backend: Backend, prefix: &[u8; 32]) -> Self {
        let (mut hash, mut key) = (Sha512::new(backend), Self(Zeroizing::new([[0; 64]; 4])));
        for (index, digest) in (0u8..).zip(key.0.iter_mut()) {
            hash.update(LABEL);
            hash.update(prefix);
            hash.update(&[index]);
            hash.finish_into(digest);
        }
        key
    }

    fn pairs(&self) -> &[[u8; 16]] {
        self.0.as_flattened().as_chunks().0
    }

    /// NH, with the key from pair `shift` on.
    #[inline(always)]
    fn nh(&self, shift: usize, chunk: &Chunk) -> Block {
        let key = self.pairs()[shift..].first_chunk();
        nh(key.expect("the shift is 0 or 1"), chunk)
            .to_le_bytes()
            .into()
    }

    /// Several chunks at a time, since POLYVAL is fastest on many blocks.
    #[inline(never)]
    fn absorb(&self, polyval: &mut Polyval, chunks: &[Chunk]) {
        const GROUP: usize = 6;
        let mut blocks = [[Block::default(); 2]; GROUP];
        for group in chunks.chunks(GROUP) {
            for (blocks, chunk) in blocks.iter_mut().zip(group) {
                *blocks = [self.nh(0, chunk), self.nh(1, chunk)];
            }
            polyval.update(blocks[..group.len()].as_flattened());
        }
    }
}

/// Σ (m₂ᵢ + k₂ᵢ mod 2^64)·(m₂ᵢ₊₁ + k₂ᵢ₊₁ mod 2^64) mod 2^128.
#[inline(never)] // Inlined twice, its words spill to the stack.
fn nh(key: &[[u8; 16]; 14], chunk: &Chunk) -> u128 {
    let word = |pair: &[u8; 16], i: usize| u64::from_le_bytes(pair.as_chunks().0[i]);
    let mut sum = 0u128;
    for (m, k) in chunk.as_chunks().0.iter().zip(key) {
        let factor = |i| u128::from(word(m, i).wrapping_add(word(k, i)));
        sum = sum.wrapping_add(factor(0).wrapping_mul(factor(1)));
    }
    sum
}

pub(super) struct Fingerprint<'a> {
    key: &'a Key,
    polyval: Polyval,
    unfinished_chunk: EagerBuffer<U224>,
    length: u64,
}

impl<'a> Fingerprint<'a> {
    /// That of the empty message.
    pub(super) fn new(key: &'a Key) -> Self {
        Self {
            key,
            polyval: Polyval::new((&key.pairs()[15]).into()),
            unfinished_chunk: EagerBuffer::default(),
            length: 0,
        }
    }

    pub(super) fn update(&mut self, piece: &[u8]) {
        self.length += piece.len() as u64;
        self.unfinished_chunk
            .digest_blocks(piece, |chunks| self.key.absorb(&mut self.polyval, chunks));
    }

    /// This ends both.
    pub(super) fn differs_from(&mut self, other: &mut Self) -> Choice {
        self.length.ct_ne(&other.length) | self.finish().ct_ne(&other.finish())
    }

    #[inline(never)]
    fn finish(&mut self) -> [u8; 16] {
        let last = self.unfinished_chunk.pad_with_zeros();
        self.key.absorb(&mut self.polyval, &[last]);
        self.polyval.clone().finalize().0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of<'a>(key: &'a Key, message: &[u8], piece_bytes: usize) -> Fingerprint<'a> {
        let mut fingerprint = Fingerprint::new(key);
        for piece in message.chunks(piece_bytes) {
            fingerprint.update(piece);
        }
        fingerprint
    }

    #[test]
    fn it_depends_on_the_key_every_byte_and_the_length_but_not_on_the_pieces() {
        let [key, other_key] = [1, 2].map(|byte| Key::new(Backend::active(), &[byte; 32]));
        let message: [u8; 700] = core::array::from_fn(|i| (i % 233) as u8);
        let differs = |mut other| bool::from(of(&key, &message, 700).differs_from(&mut other));
        assert!(differs(of(&other_key, &message, 700)));
        for i in 0..message.len() {
            let mut changed = message;
            changed[i] ^= 1;
            assert!(differs(of(&key, &changed, 700)));
            // The last byte is zero, like the padding.
            assert!(differs(of(&key, &message[..i], 700)));
            assert!(!differs(of(&key, &message, i + 1)));
        }
    }

    #[test]
    fn nh_is_the_sum_that_defines_it() {
        use num_bigint::BigUint;
        let key = Key::new(Backend::active(), &[1; 32]);
        let chunk = Chunk::from_fn(|i| 255 - (i % 7) as u8);
        let word = |bytes: &[u8], i: usize| BigUint::from_bytes_le(&bytes[8 * i..][..8]);
        let power = |bits: u32| BigUint::from(1u8) << bits;
        for shift in [0, 1] {
            let factor =
                |i| (word(&chunk, i) + word(key.0.as_flattened(), i + 2 * shift)) % power(64);
            let sum: BigUint = (0..14).map(|i| factor(2 * i) * factor(2 * i + 1)).sum();
            assert_eq!(
                BigUint::from_bytes_le(&key.nh(shift, &chunk)),
                sum % power(128)
            );
        }
    }
}
