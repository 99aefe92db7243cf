//! The kernels that take one step on a running sum in each lane.
//!
//! They need the limbs of the sums to be loose. Every limb that reaches them is one of the identity, or a
//! result of one of them in the same lane, and each promises as much.

use super::blob::Code;
use super::frame::Frame;
use super::lanes::Lanes;
use super::steps::Room;
use crate::manifest::Kind;
use crate::manifest::layout::*;
use crate::values::{Extended, Number};

const WORDS: usize = Kind::Sums.words();

/// A copy of the sums. With W lanes, every Wth word is the same lane's.
#[derive(Clone)]
pub(crate) struct LanePoints([u64; WORDS]);

impl Lanes {
    /// (E, F, G, H) = (0, 1, 1, 1). A coordinate starts with the lowest limb of each lane.
    pub(crate) fn identities(self) -> LanePoints {
        let mut words = [0; WORDS];
        for coordinate in words.chunks_mut(WORDS / 4).skip(1) {
            coordinate[..self.count()].fill(1);
        }
        LanePoints(words)
    }

    /// Asks for an addend's cache lines, and does not wait for them.
    #[inline(always)]
    pub(crate) fn prefetch(self, addend: &[Number; 3]) {
        #[cfg(all(target_arch = "x86_64", target_feature = "sse"))]
        for word in [&addend[0][0], &addend[1][3], &addend[2][3]] {
            use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            // SAFETY: the CPU has SSE, and the instruction is only a hint.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(core::ptr::from_ref(word).cast()) };
        }
        // No other architecture has lanes.
        let _ = addend;
    }

    /// The identity in each lane.
    #[inline]
    pub(crate) fn sums(self, room: &mut Room) -> LaneSums<'_> {
        let mut sums = LaneSums {
            lanes: self,
            code: self.blob().code(),
            frame: room.frame(),
        };
        sums.set(&self.identities());
        sums
    }
}

/// A frame whose sums are always set.
pub(crate) struct LaneSums<'a> {
    lanes: Lanes,
    code: Code,
    frame: &'a mut Frame,
}

impl LaneSums<'_> {
    #[inline(always)]
    fn run(&mut self, kernel: fn(&VectorOffsets) -> usize) {
        self.code.run(kernel(self.lanes.offsets()), self.frame, &[]);
    }

    #[inline]
    pub(crate) fn set(&mut self, points: &LanePoints) {
        self.frame.put_words(LE, &points.0);
    }

    /// Copies one lane's sum into the same lane of `points`.
    #[inline]
    pub(crate) fn keep(&self, lane: usize, points: &mut LanePoints) {
        // A constant stride lets the compiler unroll the copy.
        match self.lanes.count() {
            4 => self.keep_every::<4>(lane, points),
            _ => self.keep_every::<{ Lanes::MOST }>(lane, points),
        }
    }

    #[inline(never)] // In a loop, the compiler would keep each word's address on the stack.
    fn keep_every<const W: usize>(&self, lane: usize, points: &mut LanePoints) {
        for word in (0..WORDS / W).map(|limb| W * limb + lane % W) {
            // SAFETY: they are always set.
            points.0[word] = unsafe { self.frame.word(LE + word) };
        }
    }

    /// For each lane, `term` gives an addend with W = 1, and whether to subtract it.
    #[inline]
    pub(crate) fn add_affine<'b>(&mut self, term: impl Fn(usize) -> (&'b [Number; 3], bool)) {
        for lane in 0..self.lanes.count() {
            let (addend, negative) = term(lane);
            for (slot, number) in [STAGED0, STAGED1, STAGED2].into_iter().zip(addend) {
                self.frame.set_in_lane(slot, lane, number);
            }
            self.frame.put_flag(LANE_SIGNS + lane, negative);
        }
        self.run(|offsets| offsets.add_lanes_vartime);
    }

    #[inline]
    pub(crate) fn add(&mut self, points: &LanePoints) {
        self.frame.put_words(LA, &points.0);
        self.run(|offsets| offsets.merge_lanes_vartime);
    }

    #[inline]
    pub(crate) fn double(&mut self) {
        self.run(|offsets| offsets.double_lanes_vartime);
    }

    /// Each lane's sum, from the first lane on.
    #[inline]
    pub(crate) fn extended(
        &mut self,
    ) -> impl DoubleEndedIterator<Item = Extended> + ExactSizeIterator {
        self.run(|offsets| offsets.extend_lanes_vartime);
        let slots = [STAGED0, STAGED1, STAGED2, LANE_SCALARS];
        // SAFETY: the kernel has written its results.
        let in_lane =
            move |frame: &Frame, lane| slots.map(|slot| unsafe { frame.get_from_lane(slot, lane) });
        (0..self.lanes.count()).map(move |lane| in_lane(self.frame, lane))
    }
}
