//! The kernels that take one step on a running sum. `crate::backend::Sum` documents them.
//!
//! They need X, Y and Z of the sum, and D of an addend, to be below 2p. Every number that reaches
//! them is a constant or a result of a kernel that promises as much.

use super::blob::Code;
use super::frame::Frame;
use super::linked::{Assembly, Linked};
use crate::manifest::layout::*;
use crate::values::Number;

const SUM: [usize; 4] = [PX, PY, PZ, PT];
const ADDEND: [usize; 4] = [TA, TB, TC, TD];

const FRAMES: usize = if Linked::ALL.is_empty() { 0 } else { 1 };

/// Where a sum rests. It is lent to [`Steps`], since moving a frame would copy all of it.
///
/// It is empty on a platform with no kernels.
pub(crate) struct Room([Frame; FRAMES]);

impl Default for Room {
    #[inline(always)]
    fn default() -> Self {
        Self([const { Frame::new() }; FRAMES])
    }
}

impl Room {
    #[inline(always)]
    pub(super) fn frame(&mut self) -> &mut Frame {
        let frame = self.0.first_mut();
        frame.expect("there is a frame wherever there are kernels")
    }
}

/// A frame whose [`SUM`] slots are always set.
pub(crate) struct Steps<'a> {
    code: Code,
    offsets: &'static Offsets,
    frame: &'a mut Frame,
}

impl Steps<'_> {
    #[inline(always)]
    fn run(&mut self, offset: usize) {
        self.code.run(offset, self.frame, &[]);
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
    pub(crate) fn add(&mut self, addend: &[Number; 4], negative: bool) {
        self.frame.set(&ADDEND, addend);
        self.frame.put_flag(NEGATIVE, negative);
        self.run(self.offsets.add_vartime);
    }

    #[inline]
    pub(crate) fn add_affine(&mut self, addend: &[Number; 3], negative: bool) {
        self.frame.set(&ADDEND, addend);
        self.frame.put_flag(NEGATIVE, negative);
        self.run(self.offsets.add_affine_vartime);
    }

    #[inline]
    pub(crate) fn double(&mut self) {
        self.run(self.offsets.double_vartime);
    }

    #[inline]
    pub(crate) fn addend(&mut self) -> [Number; 4] {
        self.run(self.offsets.make_entry_vartime);
        // SAFETY: the kernel has written its results.
        ADDEND.map(|slot| unsafe { self.frame.get(slot) })
    }
}

impl Assembly {
    #[inline]
    pub(crate) fn steps<'a>(self, room: &'a mut Room, coordinates: &[Number; 4]) -> Steps<'a> {
        let frame = room.frame();
        frame.set(&SUM, coordinates);
        Steps {
            code: self.blob.code(),
            offsets: self.offsets,
            frame,
        }
    }

    /// Inlined, it would add a frame to the stack for each use.
    #[inline(never)]
    pub(crate) fn multiply_vartime(self, a: &Number, b: &Number) -> Number {
        let mut frame = Frame::new();
        frame.set(&[IN0, IN1], &[*a, *b]);
        self.blob
            .run_vartime(self.offsets.multiply_vartime, &mut frame);
        // SAFETY: the kernel has written its result.
        unsafe { frame.get(OUT) }
    }
}
