//! Verifying many signatures in one call.

mod combination;

use super::domain::Domain;
use super::verifying::{Check, challenge};
use super::{PreparedKey, Rules, Signature, VerifyingKey};
use crate::kernels::Lanes;
use crate::values::Hint;
use crate::{Backend, Error, bytes, parts};
use alloc::{vec, vec::Vec};

/// A public key, a message and a signature.
type Item<'a> = (&'a [u8; 32], &'a [u8], &'a [u8; 64]);

/// A batch is checked in parts of at most so many items, which bounds its working memory.
const LARGEST_PART: usize = 1024;

/// Every verdict starts as a refusal, so that an item which no check reaches is not accepted.
const UNJUDGED: Result<(), Error> = Err(Error::BadSignature);

/// Verifies (public key, message, signature) items. Each gets the verdict that
/// [`verify`](super::verify) gives it.
///
/// With AVX2 or IFMA, four or eight items are checked side by side, each exactly. Without IFMA, and
/// under [`Rules::Zip215`] alone, one random linear combination checks many items instead. A bad one
/// then passes with probability at most 2^−127 for each batch that a forger tries.
pub fn verify_batch(
    rules: Rules,
    items: &[(&[u8; 32], &[u8], &[u8; 64])],
) -> Vec<Result<(), Error>> {
    verify_batch_on(Backend::active(), rules, items)
}

/// [`verify_batch`] on a given back end.
pub fn verify_batch_on(
    backend: Backend,
    rules: Rules,
    items: &[(&[u8; 32], &[u8], &[u8; 64])],
) -> Vec<Result<(), Error>> {
    verify_in_parts(backend, rules, items, |&item| item)
}

/// [`verify_batch`] for keys that are already parsed.
pub fn verify_batch_parsed(
    rules: Rules,
    items: &[(&VerifyingKey, &[u8], &Signature)],
) -> Vec<Result<(), Error>> {
    verify_in_parts(
        Backend::active(),
        rules,
        items,
        |&(key, message, signature)| (key.as_bytes(), message, signature.as_bytes()),
    )
}

fn verify_in_parts<T: Sync>(
    backend: Backend,
    rules: Rules,
    items: &[T],
    as_bytes: impl Fn(&T) -> Item<'_> + Sync,
) -> Vec<Result<(), Error>> {
    verdicts_by(items, |items, verdicts| {
        let pending = admit(backend, rules, items, &as_bytes, verdicts);
        judge_part(backend, rules, pending);
    })
}

fn verdicts_by<T: Sync>(
    items: &[T],
    judge_part: impl Fn(&[T], &mut [Result<(), Error>]) + Sync,
) -> Vec<Result<(), Error>> {
    let mut verdicts = vec![UNJUDGED; items.len()];
    parts::for_each(items, &mut verdicts, LARGEST_PART, judge_part);
    verdicts
}

/// An item that the rules have admitted, and where its verdict goes.
struct Pending<'a> {
    check: Check<'a>,
    verdict: &'a mut Result<(), Error>,
}

impl Pending<'_> {
    fn has_same_key(&self, other: &Self) -> bool {
        self.check.a == other.check.a
    }
}

/// Refuses the items whose bytes break the rules, and gives the equations of the others.
fn admit<'a, T>(
    backend: Backend,
    rules: Rules,
    items: &'a [T],
    as_bytes: impl Fn(&T) -> Item<'_>,
    verdicts: &'a mut [Result<(), Error>],
) -> Vec<Pending<'a>> {
    let mut pending = Vec::with_capacity(items.len());
    let size = backend.lanes().map_or(1, Lanes::count);
    for (group, verdicts) in items.chunks(size).zip(verdicts.chunks_mut(size)) {
        let group = group.iter().map(&as_bytes);
        let ks = challenges(backend, group.clone());
        for (((a, _, signature), k), verdict) in group.zip(ks).zip(verdicts) {
            let (r, s) = bytes::halves(signature);
            let check = Check { a, r, s, k };
            match rules.admit_vartime(a, r, s) {
                Ok(()) => pending.push(Pending { check, verdict }),
                Err(error) => *verdict = Err(error),
            }
        }
    }
    pending
}

/// k = SHA-512(R ‖ A ‖ message) mod L, for up to one item in each lane.
fn challenges<'a>(
    backend: Backend,
    group: impl ExactSizeIterator<Item = Item<'a>> + Clone,
) -> [[u8; 32]; Lanes::MOST] {
    let (mut inputs, mut ks) = ([[&[][..]; 3]; Lanes::MOST], [[0; 32]; Lanes::MOST]);
    for (input, (a, message, signature)) in inputs.iter_mut().zip(group.clone()) {
        *input = [bytes::halves(signature).0, a, message];
    }
    if !backend.hash_to_scalars_in_lanes(&inputs[..group.len()], &mut ks) {
        for (k, (a, message, signature)) in ks.iter_mut().zip(group) {
            let (r, _) = bytes::halves(signature);
            *k = challenge(backend, Domain::Pure, r, a, message);
        }
    }
    ks
}

fn judge_part(backend: Backend, rules: Rules, mut pending: Vec<Pending>) {
    pending.sort_unstable_by_key(|item| item.check.a);
    if rules.is_cofactored() && combination::is_worthwhile(backend, pending.len()) {
        return combination::judge(backend, pending);
    }
    let mut others = Vec::with_capacity(pending.len());
    for run in pending.chunk_by_mut(Pending::has_same_key) {
        match run.len() >= backend.tuning().prepares_from {
            true => judge_one_key(backend, rules, run),
            false => others.extend(run),
        }
    }
    judge_each(backend, rules, others);
}

fn judge_one_key(backend: Backend, rules: Rules, run: &mut [Pending]) {
    let key = PreparedKey::new(backend, *run[0].check.a);
    let verdicts = key.judge_all(backend, rules, run.iter().map(|item| &item.check));
    for (item, verdict) in run.iter_mut().zip(verdicts) {
        *item.verdict = verdict;
    }
}

/// Checks each item's own equation: in lanes, if there are any and enough items to fill them.
fn judge_each<'a: 'b, 'b>(
    backend: Backend,
    rules: Rules,
    items: impl IntoIterator<Item = &'b mut Pending<'a>>,
) {
    let mut items = Vec::from_iter(items);
    for group in items.chunks_mut(backend.lanes().map_or(1, Lanes::count)) {
        let Some(lanes) = backend.lanes().filter(|_| group.len() >= Lanes::FEWEST) else {
            for item in group {
                *item.verdict = item.check.judge(backend, rules);
            }
            continue;
        };
        let checks = group.iter().map(|item| &item.check);
        let hinted: Vec<_> = checks
            .map(|check| (check.signed(), Hint::find_vartime(&check.k)))
            .collect();
        let verdicts = lanes.verify_vartime(rules.number(), &hinted);
        for (item, verdict) in group.iter_mut().zip(verdicts) {
            *item.verdict = verdict;
        }
    }
}

#[test]
fn an_item_that_no_check_reaches_is_refused() {
    let verdicts = verdicts_by(&[(); 3], |_, verdicts| verdicts[1] = Ok(()));
    assert_eq!(
        verdicts.iter().map(Result::is_ok).collect::<Vec<_>>(),
        [false, true, false]
    );
}
