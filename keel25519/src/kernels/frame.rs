//! The memory of one call of a kernel.

use crate::manifest::layout::*;
use crate::manifest::{Argument, KERNELS};
use crate::values::Hint;
#[cfg(feature = "alloc")]
use crate::values::Number;
use core::mem::MaybeUninit;
use zeroize::Zeroize;

#[repr(C, align(64))]
pub(super) struct FrameOf<const WORDS: usize>([MaybeUninit<u64>; WORDS]);

pub(super) type Frame = FrameOf<FRAME_WORDS>;
/// For a batch of signatures, whose tables would not fit in a single call's stack.
#[cfg(feature = "alloc")]
pub(super) type LargeFrame = FrameOf<LARGE_FRAME_WORDS>;

/// Word i of a lane's number is so many words after word i − 1.
#[cfg(feature = "alloc")]
const ROW: usize = crate::manifest::X25519_BATCH.outputs[0].count;

impl<const WORDS: usize> FrameOf<WORDS> {
    #[inline(always)]
    pub(super) const fn new() -> Self {
        Self([MaybeUninit::uninit(); WORDS])
    }

    #[inline(always)]
    pub(super) fn put(&mut self, slot: usize, bytes: &[u8]) {
        for (word, bytes) in self.0[slot..].iter_mut().zip(bytes.as_chunks().0) {
            word.write(u64::from_le_bytes(*bytes));
        }
    }

    #[inline(always)]
    pub(super) fn put_words(&mut self, slot: usize, words: &[u64]) {
        for (word, &value) in self.0[slot..].iter_mut().zip(words) {
            word.write(value);
        }
    }

    #[cfg(feature = "alloc")]
    #[inline(always)]
    pub(super) fn put_in_lane(&mut self, slot: usize, lane: usize, bytes: &[u8; 32]) {
        for (i, bytes) in bytes.as_chunks().0.iter().enumerate() {
            self.0[slot + ROW * i + lane].write(u64::from_le_bytes(*bytes));
        }
    }

    #[cfg(feature = "alloc")]
    #[inline(always)]
    pub(super) fn set_in_lane(&mut self, slot: usize, lane: usize, words: &[u64]) {
        for (i, &word) in words.iter().enumerate() {
            self.0[slot + ROW * i + lane].write(word);
        }
    }

    /// # Safety
    ///
    /// A kernel must have written it.
    #[cfg(feature = "alloc")]
    #[inline(always)]
    pub(super) unsafe fn get_from_lane<const N: usize>(
        &self,
        slot: usize,
        lane: usize,
    ) -> [u64; N] {
        // SAFETY: the caller's promise.
        core::array::from_fn(|i| unsafe { self.word(slot + ROW * i + lane) })
    }

    /// Moves a lane's number out, and wipes it.
    ///
    /// # Safety
    ///
    /// A kernel must have written it.
    #[cfg(feature = "alloc")]
    #[inline(always)]
    pub(super) unsafe fn take_from_lane(&mut self, slot: usize, lane: usize, to: &mut [u8; 32]) {
        for (i, bytes) in to.as_chunks_mut().0.iter_mut().enumerate() {
            let word = &mut self.0[slot + ROW * i + lane];
            // SAFETY: the caller's promise.
            *bytes = unsafe { word.assume_init() }.to_le_bytes();
            word.zeroize();
        }
    }

    #[cfg(feature = "alloc")]
    #[inline(always)]
    pub(super) fn wipe(&mut self, words: core::ops::Range<usize>) {
        self.0[words].iter_mut().for_each(Zeroize::zeroize);
    }

    /// What both kinds of verifying kernel take.
    #[inline(always)]
    pub(super) fn put_equation(
        &mut self,
        a: &[u8; 32],
        r: &[u8; 32],
        s: &[u8; 32],
        k: &[u8; 32],
        hint: &Hint,
    ) {
        self.put(IN0, a);
        self.put(IN1, r);
        self.put(SIG_S, s);
        self.put(SIG_K, k);
        self.put(HINT_U, &hint.u);
        self.put(HINT_V, &hint.v);
        self.put_flag(HINT_NEGATIVE, hint.v_is_negative);
    }

    /// # Safety
    ///
    /// The word must have been written.
    #[inline(always)]
    pub(super) unsafe fn word(&self, slot: usize) -> u64 {
        // SAFETY: the caller's promise.
        unsafe { self.0[slot].assume_init() }
    }

    /// # Safety
    ///
    /// As for `word`.
    #[inline(always)]
    pub(super) unsafe fn flag(&self, slot: usize) -> bool {
        // SAFETY: the caller's promise.
        unsafe { self.word(slot) != 0 }
    }

    /// Moves eight words straight to where they are kept, so that the stack gets no copy, and wipes them.
    ///
    /// # Safety
    ///
    /// A kernel must have written them, and any 64 bytes must be a `T`.
    #[inline(always)]
    pub(super) unsafe fn take_into<T>(&mut self, slot: usize, to: &mut T) {
        const { assert!(size_of::<T>() == 64 && align_of::<T>() <= 8) };
        let words = &mut self.0[slot..slot + 8];
        // SAFETY: the sizes are equal, and the caller promises the rest.
        unsafe { core::ptr::copy_nonoverlapping(words.as_ptr().cast(), to, 1) };
        words.iter_mut().for_each(Zeroize::zeroize);
    }

    /// Moves four words out, and wipes them.
    ///
    /// # Safety
    ///
    /// A kernel must have written them.
    #[inline(always)]
    pub(super) unsafe fn take(&mut self, slot: usize) -> [u8; 32] {
        let words = self.0[slot..slot + 4].as_mut_ptr().cast::<[u64; 4]>();
        // SAFETY: the four words are in the frame, and the caller promises that they are set.
        unsafe {
            let bytes = words.cast::<[u8; 32]>().read();
            words.write_volatile([0; 4]);
            bytes
        }
    }

    #[inline(always)]
    pub(super) fn put_flag(&mut self, slot: usize, flag: bool) {
        self.0[slot].write(flag.into());
    }

    #[inline(always)]
    pub(super) fn as_mut_ptr(&mut self) -> *mut u64 {
        self.0.as_mut_ptr().cast()
    }

    #[cfg(feature = "alloc")]
    #[inline(always)]
    pub(super) fn set(&mut self, slots: &[usize], numbers: &[Number]) {
        for (&slot, number) in slots.iter().zip(numbers) {
            self.0[slot..slot + 4].copy_from_slice(&number.map(MaybeUninit::new));
        }
    }

    /// # Safety
    ///
    /// The four words must have been written.
    #[cfg(feature = "alloc")]
    #[inline(always)]
    pub(super) unsafe fn get(&self, slot: usize) -> Number {
        // SAFETY: the caller's promise.
        core::array::from_fn(|i| unsafe { self.0[slot + i].assume_init() })
    }
}

// The theorems take the slots' numbers from `layout.in`, whatever they are. These are the facts about
// those numbers on which the wrappers rely.
const _: () = {
    // The theorem of `scalar_reduce` reads eight words from IN0, and its wrapper puts four in each slot.
    assert!(IN1 == IN0 + 4);
    let mut rest = KERNELS;
    while let [kernel, later @ ..] = rest {
        assert!(lie_apart(kernel.inputs, kernel.frame_words));
        assert!(lie_apart(kernel.outputs, kernel.frame_words));
        rest = later;
    }
};

#[allow(
    dead_code,
    reason = "Rust 1.88 does not count a use in an unnamed constant"
)]
const fn lie_apart(mut arguments: &[Argument], frame_words: usize) -> bool {
    let mut is_taken = [false; LARGE_FRAME_WORDS];
    while let [argument, later @ ..] = arguments {
        let mut word = argument.start;
        while word < argument.end() {
            if word >= frame_words || is_taken[word] {
                return false;
            }
            is_taken[word] = true;
            word += 1;
        }
        arguments = later;
    }
    true
}

#[test]
fn arguments_may_not_overlap_or_leave_the_frame() {
    let (kind, count) = (crate::manifest::Kind::Number, 2);
    let lie_apart = |starts: [usize; 2]| {
        lie_apart(
            &starts.map(|start| Argument { start, kind, count }),
            FRAME_WORDS,
        )
    };
    assert!(lie_apart([8, 0]) && lie_apart([0, FRAME_WORDS - 8]));
    assert!(!lie_apart([7, 0]) && !lie_apart([0, FRAME_WORDS - 7]));
}
