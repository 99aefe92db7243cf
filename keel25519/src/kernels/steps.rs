//! The kernels that take one step on a running sum. `crate::backend::Sum` documents them.
//!
//! They need X, Y and Z of the sum, and D of an entry, to be below 2p. Every number that reaches
//! them is a constant or a result of a kernel that promises as much.

use super::layout::*;
use super::{Assembly, Frame};
use crate::backend::Number;

const SUM: [usize; 4] = [PX, PY, PZ, PT];
const ENTRY: [usize; 4] = [TA, TB, TC, TD];

impl Frame {
    #[inline(always)]
    fn set(&mut self, slots: &[usize], numbers: &[Number]) {
        for (&slot, number) in slots.iter().zip(numbers) {
            self.0[slot..slot + 4].copy_from_slice(&number.map(core::mem::MaybeUninit::new));
        }
    }

    /// # Safety
    ///
    /// The four words must have been written.
    #[inline(always)]
    unsafe fn get(&self, slot: usize) -> Number {
        // SAFETY: the caller's promise.
        core::array::from_fn(|i| unsafe { self.0[slot + i].assume_init() })
    }
}

/// Where a sum rests. It is lent to [`Steps`], since moving a frame would copy all of it.
pub(crate) struct Room(Frame);

impl Default for Room {
    #[inline(always)]
    fn default() -> Self {
        Self(Frame::new())
    }
}

/// A frame whose [`SUM`] slots are always set.
pub(crate) struct Steps<'a> {
    assembly: Assembly,
    frame: &'a mut Frame,
}

impl Steps<'_> {
    #[inline(always)]
    fn run(&mut self, entry: usize) {
        self.assembly.blob.run(entry, self.frame);
    }

    #[inline]
    pub(crate) fn set(&mut self, coordinates: &[Number; 4]) {
        self.frame.set(&SUM, coordinates);
    }

    #[inline]
    pub(crate) fn coordinates(&self) -> [Number; 4] {
        // SAFETY: they are always set.
        SUM.map(|slot| unsafe { self.frame.get(slot) })
    }

    #[inline]
    pub(crate) fn add(&mut self, entry: &[Number; 4], negative: bool) {
        self.frame.set(&ENTRY, entry);
        self.frame.0[NEGATIVE].write(negative.into());
        self.run(self.assembly.offsets.add_vartime);
    }

    #[inline]
    pub(crate) fn add_affine(&mut self, entry: &[Number; 3], negative: bool) {
        self.frame.set(&ENTRY, entry);
        self.frame.0[NEGATIVE].write(negative.into());
        self.run(self.assembly.offsets.add_affine_vartime);
    }

    #[inline]
    pub(crate) fn double(&mut self) {
        self.run(self.assembly.offsets.double_vartime);
    }

    #[inline]
    pub(crate) fn entry(&mut self) -> [Number; 4] {
        self.run(self.assembly.offsets.make_entry_vartime);
        // SAFETY: the kernel has written its results.
        ENTRY.map(|slot| unsafe { self.frame.get(slot) })
    }
}

impl Assembly {
    #[inline]
    pub(crate) fn steps<'a>(self, room: &'a mut Room, coordinates: &[Number; 4]) -> Steps<'a> {
        room.0.set(&SUM, coordinates);
        Steps {
            assembly: self,
            frame: &mut room.0,
        }
    }

    /// Inlined, it would add a frame to the stack for each use.
    #[inline(never)]
    pub(crate) fn multiply_vartime(self, a: &Number, b: &Number) -> Number {
        let mut frame = Frame::new();
        frame.set(&[IN0, IN1], &[*a, *b]);
        self.blob.run(self.offsets.multiply_vartime, &mut frame);
        // SAFETY: the kernel has written its result.
        unsafe { frame.get(OUT) }
    }
}
