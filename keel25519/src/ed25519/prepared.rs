//! A public key that verifies many messages.

use super::verifying::Check;
use super::{Rules, Signature, VerifyingKey};
use crate::backend::Projective;
use crate::kernels::KeyTable;
use crate::multiscalar::{Comb, key_table};
use crate::{Backend, Error};
use alloc::{borrow::Cow, boxed::Box, vec::Vec};
use core::fmt;

/// A key set up to verify many messages, with the verdicts of its [`VerifyingKey`].
///
/// It holds a table of about 50 KiB. Without IFMA and without the `std` feature it holds a second one, for
/// the base point, which all keys otherwise share. `docs/performance.md` says after how many signatures that pays.
#[derive(Clone)]
pub struct PreparedKey {
    key: VerifyingKey,
    tables: Tables,
}

#[derive(Clone)]
#[allow(
    clippy::large_enum_variant,
    reason = "a comb keeps all but one point on the heap"
)]
enum Tables {
    /// For the kernel in lanes.
    Rows(Box<KeyTable>),
    /// Those of B and of the key, for sums that Rust leads.
    Combs(Cow<'static, Comb>, Comb),
    NotOnCurve,
}

impl VerifyingKey {
    /// Sets the key up to verify many messages.
    pub fn prepare(&self) -> PreparedKey {
        self.prepare_on(Backend::active())
    }

    /// [`prepare`](Self::prepare) for a given back end. Others give the same verdicts with it, but may gain nothing.
    pub fn prepare_on(&self, backend: Backend) -> PreparedKey {
        PreparedKey::new(backend, self.0)
    }
}

fn base_comb(backend: Backend) -> Cow<'static, Comb> {
    let build = || Comb::new(backend, backend.base_addend());
    #[cfg(feature = "std")]
    {
        static SHARED: std::sync::OnceLock<Comb> = std::sync::OnceLock::new();
        Cow::Borrowed(SHARED.get_or_init(build))
    }
    #[cfg(not(feature = "std"))]
    Cow::Owned(build())
}

impl PreparedKey {
    pub(super) fn new(backend: Backend, encoding: [u8; 32]) -> Self {
        let tables = match (
            backend.decode_addend_vartime(&encoding),
            backend.tuning().prepares_rows,
        ) {
            (Some(point), true) => Tables::Rows(key_table(backend, point)),
            (Some(point), false) => Tables::Combs(base_comb(backend), Comb::new(backend, point)),
            (None, _) => Tables::NotOnCurve,
        };
        Self {
            key: VerifyingKey(encoding),
            tables,
        }
    }

    /// The key that this was made from.
    pub fn verifying_key(&self) -> VerifyingKey {
        self.key
    }

    /// Verifies a pure Ed25519 signature under [`Rules::Strict`].
    pub fn verify(&self, message: &[u8], signature: &Signature) -> Result<(), Error> {
        self.verify_with(Rules::Strict, message, signature)
    }

    /// Verifies a pure Ed25519 signature.
    pub fn verify_with(
        &self,
        rules: Rules,
        message: &[u8],
        signature: &Signature,
    ) -> Result<(), Error> {
        self.verify_on(Backend::active(), rules, message, signature)
    }

    /// [`verify_with`](Self::verify_with) on a given back end.
    pub fn verify_on(
        &self,
        backend: Backend,
        rules: Rules,
        message: &[u8],
        signature: &Signature,
    ) -> Result<(), Error> {
        let check = Check::admit(backend, rules, &self.key.0, message, signature.as_bytes())?;
        self.judge(backend, rules, &check)
    }

    fn judge(&self, backend: Backend, rules: Rules, check: &Check) -> Result<(), Error> {
        let cofactorless = if rules.is_cofactored() {
            Rules::OpenSsl
        } else {
            rules
        };
        match &self.tables {
            Tables::Rows(table) => match backend.lanes() {
                Some(lanes)
                    if lanes.verify_prepared_vartime(
                        cofactorless.number(),
                        table,
                        check.signed(),
                    ) =>
                {
                    Ok(())
                }
                // No honest signer made it. The single check names the error, or finds that the cofactor saves it.
                _ => check.judge(backend, rules),
            },
            Tables::Combs(base, key) => {
                let expected = expected_r(backend, [base, key], check);
                compare(
                    backend,
                    rules,
                    check,
                    &expected,
                    &backend.encode_vartime(&expected),
                )
            }
            Tables::NotOnCurve => Err(Error::KeyNotOnCurve),
        }
    }

    /// The verdicts on checks that all have this key. With combs they share one inversion.
    pub(super) fn judge_all<'a>(
        &self,
        backend: Backend,
        rules: Rules,
        checks: impl Iterator<Item = &'a Check<'a>> + Clone,
    ) -> Vec<Result<(), Error>> {
        let Tables::Combs(base, key) = &self.tables else {
            return checks
                .map(|check| self.judge(backend, rules, check))
                .collect();
        };
        let expected: Vec<_> = checks
            .clone()
            .map(|check| expected_r(backend, [base, key], check))
            .collect();
        let encoded = expected.iter().zip(backend.encode_all_vartime(&expected));
        let judge = |(check, (point, encoding))| compare(backend, rules, check, point, &encoding);
        checks.zip(encoded).map(judge).collect()
    }
}

/// \[S\]B − \[k\]A
fn expected_r(backend: Backend, [base, key]: [&Comb; 2], check: &Check) -> Projective {
    Comb::difference_vartime(backend, [(base, check.s), (key, &check.k)])
}

/// Equal bytes satisfy both equations, so only a signature that no honest signer made has R decoded.
fn compare(
    backend: Backend,
    rules: Rules,
    check: &Check,
    expected: &Projective,
    encoding: &[u8; 32],
) -> Result<(), Error> {
    if encoding == check.r {
        return Ok(());
    }
    let r = backend
        .decode_addend_vartime(check.r)
        .ok_or(Error::RNotOnCurve)?;
    // The other rules admit only a canonical R, so for them other bytes are another point.
    match rules.is_cofactored() && backend.differ_by_torsion_vartime(expected, &r) {
        true => Ok(()),
        false => Err(Error::BadSignature),
    }
}

impl fmt::Debug for PreparedKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PreparedKey")
            .field("key", &self.key)
            .finish_non_exhaustive()
    }
}

/// Verdicts cannot show this: the single check would cover for a kernel that always refused.
#[test]
fn the_kernel_for_rows_gives_the_verdicts_on_each_vector_back_end() {
    let with_lanes = |backend: Backend| Some((backend, backend.lanes()?));
    for (backend, lanes) in Backend::available().filter_map(with_lanes) {
        let (rules, mut accepted) = (Rules::OpenSsl, 0);
        for case in testkit::edge_cases::CASES.iter().step_by(5) {
            let check = Check::admit(backend, rules, &case.public, &case.message, &case.signature);
            if let (Ok(check), Some(point)) = (check, backend.decode_addend_vartime(&case.public)) {
                let table = key_table(backend, point);
                let verdict = lanes.verify_prepared_vartime(rules.number(), &table, check.signed());
                assert_eq!(verdict, check.judge(backend, rules).is_ok(), "{backend}");
                accepted += usize::from(verdict);
            }
        }
        assert!(accepted > 0);
    }
}
