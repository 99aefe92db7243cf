//! SHA-512 of several messages at once, one in each lane. Rust cuts them into blocks and pads them.

use super::Backend;
use super::sha512::INITIAL;
use crate::kernels::Lanes;
use zeroize::Zeroize;

/// A message, as the pieces that make it up.
type Pieces<'a, const N: usize> = [&'a [u8]; N];

/// FIPS 180-4, section 5.1.2: the padding is 0x80, zeros, and the length in 16 bytes.
fn block_count(length: usize) -> usize {
    (length + 17).div_ceil(128)
}

fn length(pieces: &[&[u8]]) -> usize {
    pieces.iter().map(|piece| piece.len()).sum()
}

/// Writes a block of the padded message over zeros.
#[inline(always)]
fn fill_block(pieces: &[&[u8]], index: usize, block: &mut [u8; 128]) {
    let (mut skipped, mut filled) = (128 * index, 0);
    for piece in pieces.iter().chain(&[&[0x80][..]]) {
        let rest = piece.get(skipped..).unwrap_or_default();
        let part = &rest[..rest.len().min(128 - filled)];
        block[filled..][..part.len()].copy_from_slice(part);
        (skipped, filled) = (skipped.saturating_sub(piece.len()), filled + part.len());
    }
    if index + 1 == block_count(length(pieces)) {
        block[112..].copy_from_slice(&(8 * length(pieces) as u128).to_be_bytes());
    }
}

fn digests_in<const N: usize>(
    lanes: Lanes,
    messages: &[Pieces<N>],
    digests: &mut [[u8; 64]; Lanes::MOST],
) {
    let mut counts = [0; Lanes::MOST];
    for (count, pieces) in counts.iter_mut().zip(messages) {
        *count = block_count(length(pieces));
    }
    let fill = |lane: usize, index, block: &mut _| fill_block(&messages[lane], index, block);
    lanes.sha512(&INITIAL, &counts[..messages.len()], fill, digests);
}

/// The lanes run until the longest message ends, so they pay only if enough of them are busy on average.
fn keep_lanes_busy<const N: usize>(messages: &[Pieces<N>]) -> bool {
    let counts = messages.iter().map(|pieces| block_count(length(pieces)));
    let longest = counts.clone().max().unwrap_or(1);
    counts.sum::<usize>() >= Lanes::FEWEST * longest
}

impl Backend {
    /// Writes the digest mod L of each message, of which there may be one for each lane. False, with nothing
    /// written, if they are hashed faster in turn.
    #[must_use]
    pub(crate) fn hash_to_scalars_in_lanes<const N: usize>(
        self,
        messages: &[Pieces<N>],
        scalars: &mut [[u8; 32]; Lanes::MOST],
    ) -> bool {
        let Some(lanes) = self.lanes().filter(|_| keep_lanes_busy(messages)) else {
            return false;
        };
        let mut digests = [[0; 64]; Lanes::MOST];
        digests_in(lanes, messages, &mut digests);
        for (scalar, digest) in scalars.iter_mut().zip(&mut digests[..messages.len()]) {
            *scalar = self.scalar_reduce(digest);
            digest.zeroize();
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use sha2::Digest;
    use std::vec::Vec;

    #[test]
    fn every_length_in_every_lane_has_the_digest_of_the_sha2_crate() {
        let mut rng = fastrand::Rng::with_seed(512);
        let text: Vec<_> = (0..1000).map(|_| rng.u8(..)).collect();
        for lanes in Backend::available().filter_map(Backend::lanes) {
            for (lane, length) in (0..lanes.count()).flat_map(|l| (0..=400).map(move |n| (l, n))) {
                let messages: Vec<_> = (0..rng.usize(lane + 1..=lanes.count()))
                    .map(|other| {
                        let length = if other == lane {
                            length
                        } else {
                            rng.usize(..600)
                        };
                        let whole = &text[rng.usize(..400)..][..length];
                        <[_; 2]>::from(whole.split_at(rng.usize(..=length)))
                    })
                    .collect();
                let mut digests = [[0; 64]; Lanes::MOST];
                digests_in(lanes, &messages, &mut digests);
                for (pieces, digest) in messages.iter().zip(digests) {
                    assert_eq!(digest, sha2::Sha512::digest(pieces.concat()).0);
                }
            }
        }
    }

    /// Results cannot show this: single hashes would cover for lanes that were never used.
    #[test]
    fn lanes_take_messages_of_like_lengths_and_leave_the_others() {
        let text = [7; 2000];
        for backend in Backend::available() {
            let takes = |lengths: &[usize]| {
                let messages = Vec::from_iter(lengths.iter().map(|&length| [&text[..length]]));
                backend.hash_to_scalars_in_lanes(&messages, &mut [[0; 32]; Lanes::MOST])
            };
            assert_eq!(takes(&[0, 50, 111]), backend.lanes().is_some());
            assert_eq!(takes(&[2000, 1900, 1500, 900]), backend.lanes().is_some());
            assert!(!takes(&[]) && !takes(&[50, 50]) && !takes(&[2000, 50, 50, 50]));
        }
    }
}
