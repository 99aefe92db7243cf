//! The kernels for batches and prepared keys, which only a vector back end has.
//!
//! Each takes one to [`Lanes::count`] items. A spare lane repeats one of them.

use super::blob::Blob;
use super::frame::{Frame, LargeFrame};
use super::linked::{Assembly, Vectors};
use crate::manifest::layout::*;
use crate::values::{Decoded, Hint, Number, RulesNumber};
use crate::{Error, bytes};

/// Vector kernels whose instructions this CPU has.
#[derive(Clone, Copy)]
pub(crate) struct Lanes(&'static Vectors);

impl Assembly {
    pub(crate) fn lanes(self) -> Option<Lanes> {
        self.vectors.map(Lanes)
    }
}

/// The bytes of a key and of a signature, and their challenge k < L.
#[derive(Clone, Copy)]
pub(crate) struct Signed<'a> {
    pub(crate) a: &'a [u8; 32],
    pub(crate) r: &'a [u8; 32],
    pub(crate) s: &'a [u8; 32],
    pub(crate) k: &'a [u8; 32],
}

/// Entry 9·i + j is the addend of −j·16^i·A, with W = 1.
pub(crate) type KeyTable = [[Number; 3]; KEY_TABLE_WORDS / 12];

impl Lanes {
    /// No back end has more.
    pub(crate) const MOST: usize = 8;
    /// Fewer items are faster in single calls.
    pub(crate) const FEWEST: usize = 3;

    pub(crate) fn count(self) -> usize {
        self.0.lanes
    }

    pub(super) fn blob(self) -> Blob {
        self.0.blob
    }

    pub(super) fn offsets(self) -> &'static VectorOffsets {
        &self.0.offsets
    }

    /// Each lane with its item.
    fn spread<T>(self, items: &[T]) -> impl Iterator<Item = (usize, &T)> {
        assert!((1..=self.count()).contains(&items.len()));
        (0..self.count()).zip(items.iter().cycle())
    }

    /// Runs a secret kernel that takes numbers in these slots, and leaves its results in LANE_OUT.
    #[inline(never)] // As for `Blob::compute`.
    fn compute<const N: usize>(
        self,
        offset: usize,
        slots: [usize; N],
        items: &[[&[u8; 32]; N]],
        results: &mut [[u8; 32]; Self::MOST],
    ) {
        let mut frame = Frame::new();
        for (lane, arguments) in self.spread(items) {
            for (slot, argument) in slots.into_iter().zip(arguments) {
                frame.put_in_lane(slot, lane, argument);
            }
        }
        self.blob().run_secret(offset, &mut frame, &[]);
        for (lane, result) in results.iter_mut().enumerate() {
            // SAFETY: the kernel has written its results, and zeros where it has no lane.
            unsafe { frame.take_from_lane(LANE_OUT, lane, result) };
        }
    }

    /// Of scalars and u-coordinates.
    pub(crate) fn x25519(self, items: &[[&[u8; 32]; 2]], results: &mut [[u8; 32]; Self::MOST]) {
        self.compute(
            self.0.offsets.x25519_batch,
            [LANE_IN0, LANE_IN1],
            items,
            results,
        );
    }

    pub(crate) fn x25519_base(
        self,
        scalars: &[[&[u8; 32]; 1]],
        results: &mut [[u8; 32]; Self::MOST],
    ) {
        self.compute(
            self.0.offsets.x25519_base_batch,
            [LANE_IN0],
            scalars,
            results,
        );
    }

    pub(crate) fn ed25519_base(
        self,
        scalars: &[[&[u8; 32]; 1]],
        results: &mut [[u8; 32]; Self::MOST],
    ) {
        self.compute(
            self.0.offsets.ed25519_base_batch,
            [LANE_SCALARS],
            scalars,
            results,
        );
    }

    /// The step of a signature before R: r = SHA-512(prefix ‖ message) mod L.
    #[inline(never)] // As for `Blob::compute`.
    pub(crate) fn ed25519_nonce(self, expanded: &[u8; 64], message: &[u8], nonce: &mut [u8; 32]) {
        let mut frame = Frame::new();
        frame.put(IN0, bytes::halves(expanded).1);
        self.blob()
            .run_secret(self.0.offsets.ed25519_nonce, &mut frame, message);
        // SAFETY: the kernel has written its result.
        *nonce = unsafe { frame.take(OUT) };
    }

    /// The step after it: S = r + SHA-512(R ‖ A ‖ message)·s mod L.
    #[inline(never)] // As for `Blob::compute`.
    pub(crate) fn ed25519_respond(
        self,
        expanded: &[u8; 64],
        nonce: &[u8; 32],
        [r, a]: [&[u8; 32]; 2],
        message: &[u8],
    ) -> [u8; 32] {
        let mut frame = Frame::new();
        frame.put(KEY_SCALAR, bytes::halves(expanded).0);
        frame.put(NONCE, nonce);
        frame.put(IN0, r);
        frame.put(IN1, a);
        self.blob()
            .run_secret(self.0.offsets.ed25519_respond, &mut frame, message);
        // SAFETY: the kernel has written its result.
        unsafe { frame.take(OUT) }
    }

    /// Takes up to two encodings for each lane.
    #[inline(never)] // One frame at a time is on the stack.
    pub(crate) fn decode_vartime(self, encodings: &[&[u8; 32]]) -> [Decoded; 2 * Self::MOST] {
        let halves = [
            [LANE_KEYS, KEY_OKS, KEY_XS, KEY_YS],
            [LANE_RS, R_OKS, R_XS, R_YS],
        ];
        let places = (0..self.count()).flat_map(|lane| halves.map(|slots| (lane, slots)));
        assert!((1..=2 * self.count()).contains(&encodings.len()));
        let mut frame = LargeFrame::new();
        for ((lane, [slot, ..]), encoding) in places.clone().zip(encodings.iter().cycle()) {
            frame.put_in_lane(slot, lane, encoding);
        }
        self.blob()
            .run_vartime(self.0.offsets.decode_batch_vartime, &mut frame);
        let mut points = [None; 2 * Self::MOST];
        for ((lane, [_, ok, xs, ys]), point) in places.zip(&mut points[..encodings.len()]) {
            let (mut x, mut y) = ([0; 32], [0; 32]);
            // SAFETY: the kernel has written its results.
            let is_point = unsafe {
                frame.take_from_lane(xs, lane, &mut x);
                frame.take_from_lane(ys, lane, &mut y);
                frame.flag(ok + lane)
            };
            *point = is_point.then_some((x, y));
        }
        points
    }

    /// The verdict on each item. No hint, however wrong, changes one. An error is named as if the bytes had
    /// passed the checks of the rules.
    #[inline(never)] // One frame at a time is on the stack.
    pub(crate) fn verify_vartime(
        self,
        rules: RulesNumber,
        items: &[(Signed, Hint)],
    ) -> [Result<(), Error>; Self::MOST] {
        let mut frame = LargeFrame::new();
        frame.put_words(RULES, &[rules as u64]);
        for (lane, (Signed { a, r, s, k }, hint)) in self.spread(items) {
            let slots = [
                LANE_KEYS,
                LANE_RS,
                LANE_SS,
                LANE_KS,
                LANE_HINT_US,
                LANE_HINT_VS,
            ];
            for (slot, number) in slots.into_iter().zip([*a, r, s, k, &hint.u, &hint.v]) {
                frame.put_in_lane(slot, lane, number);
            }
            frame.put_flag(LANE_HINT_SIGNS + lane, hint.v_is_negative);
        }
        self.blob()
            .run_vartime(self.0.offsets.ed25519_verify_batch_vartime, &mut frame);
        let mut verdicts = [Err(Error::BadSignature); Self::MOST];
        for (lane, verdict) in verdicts[..items.len()].iter_mut().enumerate() {
            // SAFETY: the kernel has written its results.
            *verdict = match [LANE_VERDICTS, KEY_OKS, R_OKS]
                .map(|row| unsafe { frame.flag(row + lane) })
            {
                [true, ..] => Ok(()),
                [_, false, _] => Err(Error::KeyNotOnCurve),
                [_, _, false] => Err(Error::RNotOnCurve),
                _ => Err(Error::BadSignature),
            };
        }
        verdicts
    }

    /// Whether the rules accept the item. They must be some without the cofactor.
    #[inline(never)] // One frame at a time is on the stack.
    pub(crate) fn verify_prepared_vartime(
        self,
        rules: RulesNumber,
        table: &KeyTable,
        item: Signed,
    ) -> bool {
        let mut frame = Frame::new();
        for (slot, number) in [
            (IN0, item.a),
            (IN1, item.r),
            (SIG_S, item.s),
            (SIG_K, item.k),
        ] {
            frame.put(slot, number);
        }
        frame.put_words(RULES, &[rules as u64]);
        // SAFETY: words have no padding, and every target with kernels is little-endian.
        let table =
            unsafe { core::slice::from_raw_parts(table.as_ptr().cast(), size_of::<KeyTable>()) };
        self.blob().code().run(
            self.0.offsets.ed25519_verify_prepared_vartime,
            &mut frame,
            table,
        );
        // SAFETY: the kernel has written its result.
        unsafe { frame.flag(OUT) }
    }
}
