//! Scalars cut into windows of signed digits, for Pippenger's method.

use super::Term;
use crate::bytes::to_words;
use alloc::vec::Vec;

/// Field multiplications for a term in a window.
const TERM_COST: usize = 7;

/// Twice a scalar, so that bit 0 is the zero below its lowest bit, with a spare word on top.
struct Doubled([u64; 5]);

impl Doubled {
    fn new(scalar: &[u8; 32]) -> Self {
        let [a, b, c, d] = to_words(scalar);
        Self([
            a << 1,
            b << 1 | a >> 63,
            c << 1 | b >> 63,
            d << 1 | c >> 63,
            0,
        ])
    }

    /// No window that starts here or above has a digit.
    fn length(&self) -> usize {
        let top = self.0.iter().rposition(|&word| word != 0);
        top.map_or(0, |i| 64 * i + self.0[i].ilog2() as usize + 1)
    }

    /// Booth's digit: the window as a signed number, plus the bit below it. It needs no carry.
    fn digit(&self, start: usize, width: usize) -> isize {
        let pair = u128::from(self.0[start / 64]) | u128::from(self.0[start / 64 + 1]) << 64;
        let bits = (pair >> (start % 64)) as isize & ((2 << width) - 1);
        ((bits + 1) >> 1) - (bits >> width << width)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Window {
    start: usize,
    pub(super) width: usize,
}

pub(super) struct Scalars(Vec<Doubled>);

impl Scalars {
    pub(super) fn of(terms: &[Term]) -> Self {
        Self(Vec::from_iter(
            terms.iter().map(|term| Doubled::new(&term.scalar)),
        ))
    }

    /// The cheapest windows, lowest first, if each magnitude that a digit can have costs so many field
    /// multiplications. They narrow where the short scalars end.
    pub(super) fn windows(&self, magnitude_cost: usize, widest: usize) -> Vec<Window> {
        let mut lengths: Vec<_> = self.0.iter().map(Doubled::length).collect();
        let (mut windows, mut start) = (Vec::new(), 0);
        loop {
            lengths.retain(|&length| length > start);
            if lengths.is_empty() {
                return windows;
            }
            let cost = |width: usize| TERM_COST * lengths.len() + (magnitude_cost << (width - 1));
            let wider_is_cheaper =
                |&width: &usize| cost(width) * (width - 1) < cost(width - 1) * width;
            let width = (2..=widest)
                .take_while(wider_is_cheaper)
                .last()
                .unwrap_or(1);
            windows.push(Window { start, width });
            start += width;
        }
    }
}

/// The terms that have a digit in one window, in falling order of its magnitude.
#[derive(Clone, Default)]
pub(super) struct Queue {
    /// Each term's index, and whether its digit is negative.
    pub(super) terms: Vec<(u32, bool)>,
    /// From the largest magnitude down to 1, how many terms have at least that one.
    pub(super) ends: Vec<usize>,
    digits: Vec<i16>,
}

impl Queue {
    /// A counting sort.
    pub(super) fn fill(&mut self, scalars: &Scalars, Window { start, width }: Window) {
        self.digits.clear();
        (self.digits).extend(
            scalars
                .0
                .iter()
                .map(|scalar| scalar.digit(start, width) as i16),
        );
        let largest = self.digits.iter().map(|digit| digit.unsigned_abs()).max();
        let largest = largest.unwrap_or(0);
        let rank = |digit: i16| usize::from(largest - digit.unsigned_abs());
        self.ends.clear();
        self.ends.resize(rank(0) + 1, 0);
        for &digit in &self.digits {
            self.ends[rank(digit)] += 1;
        }
        // Each count becomes the start of its rank's terms, and moves to their end as they are placed.
        let mut earlier = 0;
        for count in &mut self.ends {
            earlier += core::mem::replace(count, earlier);
        }
        self.terms.resize(self.digits.len(), (0, false));
        for (index, &digit) in (0..).zip(&self.digits) {
            self.terms[self.ends[rank(digit)]] = (index, digit < 0);
            self.ends[rank(digit)] += 1;
        }
        // The last rank is that of zero.
        self.ends.pop();
        self.terms.truncate(self.ends.last().map_or(0, |&end| end));
    }
}
