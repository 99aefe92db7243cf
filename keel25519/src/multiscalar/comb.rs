//! Multiples of a fixed point by signed combs (Hamburg, "Fast and compact elliptic-curve
//! cryptography", section 3.3): 32 additions and 7 doublings, from a table of 48 KiB.
//!
//! An odd m below 2^256 is Σ ±2^i for i below 256, with a plus where bit i of (m − 1)/2 + 2^255 is
//! set. Each 64-bit word of that number has a comb with a tooth in each byte. Pass j takes bit j of
//! all eight bytes, and looks up Σ ±2^(64·word + 8·byte)·P. The table holds only the sums whose top
//! sign is a plus, since the others are their negatives.
//!
//! Nothing is reduced mod L, so the result is exact for a point of any order.

use crate::Backend;
use crate::backend::{AffineAddend, Projective, ProjectiveAddend, Room, Sum};
use crate::bytes::to_words;
use crate::kernels::{self, Lanes};
use crate::values::Extended;
use alloc::{boxed::Box, vec};

const WORDS: usize = 4;
const TEETH: usize = 8;
const PASSES: usize = 8;
const ROW: usize = 1 << (TEETH - 1);

#[derive(Clone)]
pub(crate) struct Comb {
    point: AffineAddend,
    rows: Box<[AffineAddend]>,
}

impl Comb {
    pub(crate) fn new(backend: Backend, point: AffineAddend) -> Self {
        let mut addends = vec![ProjectiveAddend::from(point); WORDS * ROW];
        let rooms = (&mut Room::new(), &mut Room::new());
        let (mut power, mut sum) = (Sum::new(backend, rooms.0), Sum::new(backend, rooms.1));
        power.add_affine(&point, false);
        for row in addends.chunks_mut(ROW) {
            sum.clear();
            let twice_each_tooth: [_; TEETH] = core::array::from_fn(|tooth| {
                sum.add(&power.addend(), tooth < TEETH - 1);
                power.double(1);
                let twice = power.addend();
                power.double(PASSES - 1);
                twice
            });
            row[0] = sum.addend();
            // A Gray code changes one sign at a time.
            for step in 1..ROW {
                let (signs, tooth) = (step ^ step >> 1, step.trailing_zeros() as usize);
                sum.add(&twice_each_tooth[tooth], signs >> tooth & 1 == 0);
                row[signs] = sum.addend();
            }
        }
        let rows = backend.normalize_vartime(&addends).into();
        Self { point, rows }
    }

    /// \[s\]P − \[k\]Q, where P and Q are the combs' points.
    pub(crate) fn difference_vartime(
        backend: Backend,
        [plus, minus]: [(&Self, &[u8; 32]); 2],
    ) -> Projective {
        let terms = [(plus, false), (minus, true)].map(|((comb, scalar), negative)| Multiple {
            comb,
            signs: signs(scalar),
            is_even: scalar[0] & 1 == 0,
            negative,
        });
        let mut shares = [Extended::default(); Lanes::MOST];
        let lanes = backend
            .lanes()
            .map_or(0, |lanes| share_out(lanes, &terms, &mut shares));
        finish(backend, &terms, &shares[..lanes])
    }
}

/// A comb's point times a scalar, or the negative of that.
struct Multiple<'a> {
    comb: &'a Comb,
    signs: [u64; WORDS],
    is_even: bool,
    negative: bool,
}

/// Each word of each of the two scalars has an addition in each pass.
const ADDITIONS: usize = 2 * WORDS;

/// What to add in a pass, and whether to subtract it.
#[inline(always)]
fn entry<'a>(terms: &[Multiple<'a>; 2], pass: usize, addition: usize) -> (&'a AffineAddend, bool) {
    let (term, word) = (&terms[addition / WORDS], addition % WORDS);
    let signs = lowest_bit_of_each_byte(term.signs[word] >> pass);
    let is_mirrored = signs < ROW;
    let index = if is_mirrored { !signs } else { signs } % ROW;
    (
        &term.comb.rows[ROW * word + index],
        is_mirrored != term.negative,
    )
}

/// Each lane makes a few passes in a row, so most doublings are left to `finish`. Says how many shares that makes.
#[inline(never)] // One frame at a time is on the stack.
fn share_out(lanes: Lanes, terms: &[Multiple; 2], shares: &mut [Extended]) -> usize {
    let passes = PASSES / lanes.count();
    let mut addends = [(terms[0].comb.point.numbers(), false); Lanes::MOST];
    // A step is one addition in each lane. The combs outgrow the caches, so its addends are asked for a step ahead.
    let request = |step: usize, addends: &mut [_]| {
        for (lane, place) in addends[..lanes.count()].iter_mut().enumerate() {
            let pass = passes * lane + step / ADDITIONS;
            let (addend, negative) = entry(terms, pass, step % ADDITIONS);
            lanes.prefetch(addend.numbers());
            *place = (addend.numbers(), negative);
        }
    };
    request(passes * ADDITIONS - 1, &mut addends);
    let room = &mut kernels::Room::default();
    let mut sums = lanes.sums(room);
    for step in (0..passes * ADDITIONS).rev() {
        let requested = addends;
        if step > 0 {
            request(step - 1, &mut addends);
        }
        sums.add_affine(|lane| requested[lane]);
        if step > 0 && step % ADDITIONS == 0 {
            sums.double();
        }
    }
    for (share, sum) in shares.iter_mut().zip(sums.extended()) {
        *share = sum;
    }
    lanes.count()
}

/// Adds up the shares by Horner's rule, or makes the passes if there are none.
#[inline(never)] // One frame at a time is on the stack.
fn finish(backend: Backend, terms: &[Multiple; 2], shares: &[Extended]) -> Projective {
    let room = &mut Room::new();
    let mut sum = Sum::new(backend, room);
    if let [lower @ .., highest] = shares {
        sum.set(highest);
        for share in lower.iter().rev() {
            sum.double(PASSES / shares.len());
            sum.add_extended(share);
        }
    } else {
        for pass in (0..PASSES).rev() {
            for (addend, negative) in (0..ADDITIONS).map(|addition| entry(terms, pass, addition)) {
                sum.add_affine(addend, negative);
            }
            sum.double((pass > 0).into());
        }
    }
    // An even scalar has been taken as the odd one above it.
    for term in terms.iter().filter(|term| term.is_even) {
        sum.add_affine(&term.comb.point, !term.negative);
    }
    sum.point()
}

fn signs(scalar: &[u8; 32]) -> [u64; WORDS] {
    let [a, b, c, d] = to_words(scalar);
    [(a, b), (b, c), (c, d), (d, 1)].map(|(word, above)| word >> 1 | above << 63)
}

/// The multiplication moves bit 8i to bit 56 + i, and no two of its partial products meet.
fn lowest_bit_of_each_byte(word: u64) -> usize {
    ((word & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56) as usize
}
