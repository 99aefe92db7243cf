//! Pippenger's method, with signed digits and no stored buckets.
//!
//! In each window, Σ dᵢ·Pᵢ = Σ over j ≥ 1 of (the sum of ±Pᵢ with |dᵢ| ≥ j). So the terms join one
//! running sum in falling order of |dᵢ|, and the total takes that sum once for each j. A term costs
//! one affine addition a window.

use super::Term;
use super::windows::{Queue, Scalars};
use crate::backend::Sum;

const WIDEST: usize = 10;
const MAGNITUDE_COST: usize = 9;

/// Sets `total`, which must be the identity, to the sum of the terms.
pub(super) fn sum_vartime(total: &mut Sum, running: &mut Sum, terms: &[Term]) {
    let (scalars, mut queue) = (Scalars::of(terms), Queue::default());
    for window in scalars.windows(MAGNITUDE_COST, WIDEST).into_iter().rev() {
        queue.fill(&scalars, window);
        total.double(window.width);
        running.clear();
        let mut joined = 0;
        for &end in &queue.ends {
            for &(index, negative) in &queue.terms[joined..end] {
                running.add_affine(terms[index as usize].point, negative);
            }
            joined = end;
            total.add(&running.addend(), false);
        }
    }
}
