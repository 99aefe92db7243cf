//! Many cofactored equations in one: with 128-bit coefficients zᵢ,
//!
//! ```text
//! [8](Σ [zᵢ]Rᵢ + Σ [zᵢ·kᵢ mod L]Aᵢ − [Σ zᵢ·Sᵢ mod L]B) = 0
//! ```
//!
//! holds if every item's does. If one item's does not, then whatever the other coefficients are, at
//! most one value of its own hides that. The factor 8 removes all torsion, which is what allows the
//! reductions mod L, and why no other rule can be checked this way.

use super::{Pending, judge_each};
use crate::backend::{AffineAddend, L, ProjectiveAddend, Sha512};
use crate::bytes::from_words;
use crate::ed25519::Rules;
use crate::kernels::Lanes;
use crate::multiscalar::{self, Term};
use crate::{Backend, Error};
use alloc::vec::Vec;

struct Equation<'a> {
    item: Pending<'a>,
    a: AffineAddend,
    r: AffineAddend,
    z: [u8; 32],
}

pub(super) fn is_worthwhile(backend: Backend, items: usize) -> bool {
    backend
        .tuning()
        .combines_from
        .is_some_and(|fewest| items >= fewest)
}

/// Gives each item its verdict. Those with the same key must be neighbours.
pub(super) fn judge(backend: Backend, items: Vec<Pending>) {
    let mut equations = decode(backend, items);
    draw_coefficients(backend, &mut equations);
    if !is_worthwhile(backend, equations.len()) {
        return judge_singly(backend, &mut equations);
    }
    let total = combine(backend, &equations);
    match backend.vanishes_times_8(&total, &[]) {
        true => accept(&mut equations),
        false => search(backend, &mut equations, &total),
    }
}

/// Finds the bad items among equations whose combination, `total`, has failed. Each is in one more at most.
fn search(backend: Backend, equations: &mut [Equation], total: &ProjectiveAddend) {
    // Larger groups combine for less, and leave more single checks.
    let groups = (equations.len().isqrt() / 3).max(1);
    let size = equations
        .len()
        .div_ceil(groups)
        .next_multiple_of(Lanes::MOST);
    let (last, mut sums) = ((equations.len() - 1) / size, Vec::new());
    // A group is not tried after one with several bad items. So where all are bad, little more is
    // wasted than the first combination, which costs less than the single checks.
    let mut is_promising = true;
    for (index, group) in equations.chunks_mut(size).enumerate() {
        let holds = if index == last && sums.len() == last {
            // The last group's sum is what the others leave of the total.
            backend.vanishes_times_8(total, &sums)
        } else if is_promising {
            sums.push(combine(backend, group));
            backend.vanishes_times_8(&sums[sums.len() - 1], &[])
        } else {
            false
        };
        match holds {
            true => accept(group),
            false => judge_singly(backend, group),
        }
        let is_bad = |equation: &&Equation| equation.item.verdict.is_err();
        is_promising = group.iter().filter(is_bad).count() <= 1;
    }
}

fn judge_singly(backend: Backend, equations: &mut [Equation]) {
    let items = equations.iter_mut().map(|equation| &mut equation.item);
    judge_each(backend, Rules::Zip215, items);
}

fn accept(equations: &mut [Equation]) {
    for equation in equations {
        *equation.item.verdict = Ok(());
    }
}

/// Decodes each distinct key once, and refuses the items that have a point off the curve.
fn decode<'a>(backend: Backend, items: Vec<Pending<'a>>) -> Vec<Equation<'a>> {
    let mut encodings = Vec::with_capacity(2 * items.len());
    for run in items.chunk_by(Pending::has_same_key) {
        encodings.push(run[0].check.a);
        encodings.extend(run.iter().map(|item| item.check.r));
    }
    let mut points = backend.decode_addends_vartime(&encodings).into_iter();

    let mut equations = Vec::with_capacity(items.len());
    let (mut last_key, mut a) = (None, None);
    for item in items {
        if last_key.replace(item.check.a) != Some(item.check.a) {
            a = points.next().flatten();
        }
        match (a, points.next().flatten()) {
            (None, _) => *item.verdict = Err(Error::KeyNotOnCurve),
            (_, None) => *item.verdict = Err(Error::RNotOnCurve),
            (Some(a), Some(r)) => equations.push(Equation {
                item,
                a,
                r,
                z: [0; 32],
            }),
        }
    }
    equations
}

/// Every coefficient depends on all of every equation, so a forger cannot choose one to suit another.
fn draw_coefficients(backend: Backend, equations: &mut [Equation]) {
    let mut transcript = Vec::from(b"keel25519 Zip215 batch: transcript");
    transcript.reserve_exact(128 * equations.len());
    for Equation { item, .. } in equations.iter() {
        for part in [item.check.a, item.check.r, item.check.s, &item.check.k] {
            transcript.extend(part);
        }
    }
    let mut seeded = Sha512::new(backend);
    seeded.update(b"keel25519 Zip215 batch: coefficients");
    seeded.update(&backend.sha512(&transcript));
    for (block, four) in (0u64..).zip(equations.chunks_mut(4)) {
        let mut hash = seeded.clone();
        hash.update(&block.to_le_bytes());
        let bytes = hash.finish();
        for (equation, z) in four.iter_mut().zip(bytes.chunks(16)) {
            equation.z[..16].copy_from_slice(z);
        }
    }
}

/// The sum at the top of this file, without the factor 8.
fn combine(backend: Backend, equations: &[Equation]) -> ProjectiveAddend {
    let mut terms = Vec::with_capacity(2 * equations.len() + 1);
    let mut sum_of_zs = [0; 32];
    for run in equations.chunk_by(|first, second| first.item.has_same_key(&second.item)) {
        let mut sum_of_zk = [0; 32];
        for Equation { item, r, z, .. } in run {
            sum_of_zs = backend.scalar_muladd(z, item.check.s, &sum_of_zs);
            sum_of_zk = backend.scalar_muladd(z, &item.check.k, &sum_of_zk);
            terms.push(Term {
                point: r,
                scalar: *z,
            });
        }
        terms.push(Term {
            point: &run[0].a,
            scalar: sum_of_zk,
        });
    }
    let minus_one = from_words(&[L[0] - 1, L[1], L[2], L[3]]);
    let base = backend.base_addend();
    terms.push(Term {
        point: &base,
        scalar: backend.scalar_muladd(&sum_of_zs, &minus_one, &[0; 32]),
    });
    multiscalar::sum_vartime(backend, &terms)
}

/// Verdicts cannot show these: the single checks would cover for a combination that always failed.
#[cfg(test)]
mod tests {
    use super::*;
    use crate::ed25519::verifying::Check;
    use std::{collections::BTreeSet, vec};
    use testkit::edge_cases::CASES;

    fn with_equations<T>(
        backend: Backend,
        checks: Vec<Check>,
        then: impl Fn(&[Equation]) -> T,
    ) -> T {
        let mut verdicts = vec![super::super::UNJUDGED; checks.len()];
        let pending = |(check, verdict)| Pending { check, verdict };
        let items = checks.into_iter().zip(&mut verdicts).map(pending);
        let mut equations = decode(backend, items.collect());
        draw_coefficients(backend, &mut equations);
        then(&equations)
    }

    fn valid_checks(count: usize, spacing: usize) -> Vec<Check<'static>> {
        let valid = CASES.iter().filter(|case| case.valid[3]).cycle();
        let admitted = valid.step_by(spacing).take(count).map(|case| {
            Check::admit(
                Backend::PORTABLE,
                Rules::Zip215,
                &case.public,
                &case.message,
                &case.signature,
            )
        });
        admitted.map(Result::unwrap).collect()
    }

    #[test]
    fn it_holds_for_valid_items_with_torsion() {
        for backend in Backend::available() {
            for count in [8, 15, 16, 47, 48, 94, 600] {
                for spacing in [1, 47] {
                    let checks = valid_checks(count, spacing);
                    let [total, first, rest] = with_equations(backend, checks, |all| {
                        [all, &all[..3], &all[3..]].map(|part| combine(backend, part))
                    });
                    for (sum, parts) in [(total, &[][..]), (total, &[first]), (rest, &[])] {
                        assert!(
                            backend.vanishes_times_8(&sum, parts),
                            "{count} items on {backend}"
                        );
                    }
                }
            }
        }
    }

    #[test]
    fn a_group_holds_if_the_others_account_for_the_failure() {
        for backend in Backend::available() {
            let mut checks = valid_checks(40, 1);
            checks[1].s = &[1; 32];
            let [total, spoiled, sound] = with_equations(backend, checks, |all| {
                [all, &all[..20], &all[20..]].map(|part| combine(backend, part))
            });
            let holds = |parts| backend.vanishes_times_8(&total, parts);
            assert_eq!(
                [&[][..], &[sound], &[spoiled]].map(holds),
                [false, false, true]
            );
        }
    }

    #[test]
    fn every_coefficient_depends_on_every_part_of_every_item() {
        let other = Backend::PORTABLE.ed25519_base(&[7; 32]);
        let mut seen = BTreeSet::new();
        for (item, part) in (0..9).flat_map(|item| (0..4).map(move |part| (item, part))) {
            let mut checks = valid_checks(9, 1);
            match part {
                0 => checks[item].a = &other,
                1 => checks[item].r = &other,
                2 => checks[item].s = &other,
                _ => checks[item].k = other,
            }
            let coefficients = |all: &[Equation]| all.iter().map(|e| e.z).collect::<Vec<_>>();
            seen.extend(with_equations(Backend::active(), checks, coefficients));
        }
        assert_eq!(seen.len(), 9 * 4 * 9);
        assert!(seen.iter().any(|z| z[15] >> 7 == 1));
    }
}
