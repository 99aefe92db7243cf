//! The kernel that takes one block of SHA-512 in each lane.

use super::frame::Frame;
use super::lanes::Lanes;
use crate::manifest::layout::*;

impl Lanes {
    /// Hashes a padded message in each lane, from the hash value `initial`. A lane's message has
    /// `block_counts[lane]` blocks, and `fill(lane, index, block)` writes one of them over zeros.
    #[inline(never)] // As for `Blob::compute`.
    pub(crate) fn sha512(
        self,
        initial: &[u64; 8],
        block_counts: &[usize],
        fill: impl Fn(usize, usize, &mut [u8; 128]),
        digests: &mut [[u8; 64]; Self::MOST],
    ) {
        assert!(block_counts.len() <= self.count());
        let mut frame = Frame::new();
        for lane in 0..Self::MOST {
            frame.set_in_lane(LANE_HASH_VALUES, lane, initial);
        }
        for index in 0..block_counts.iter().copied().max().unwrap_or(0) {
            for lane in 0..self.count() {
                // A lane that has no block hashes zeros, and its result is not read.
                let mut block = [0; 128];
                if block_counts.get(lane).is_some_and(|&count| index < count) {
                    fill(lane, index, &mut block);
                }
                let bytes = block.as_chunks().0;
                let words: [u64; 16] = core::array::from_fn(|t| u64::from_be_bytes(bytes[t]));
                frame.set_in_lane(LANE_BLOCKS, lane, &words);
            }
            let kernel = self.offsets().sha512_block_batch;
            self.blob().run_secret(kernel, &mut frame, &[]);
            for lane in (0..block_counts.len()).filter(|&lane| block_counts[lane] == index + 1) {
                // SAFETY: the kernel has written its results.
                let value: [u64; 8] = unsafe { frame.get_from_lane(LANE_HASH_VALUES, lane) };
                digests[lane].copy_from_slice(value.map(u64::to_be_bytes).as_flattened());
            }
        }
        frame.wipe(LANE_HASH_VALUES..LANE_BLOCKS);
    }
}
