//! What every back end takes and gives, besides bytes.

/// A field element below 2^256, lowest word first.
#[cfg(feature = "alloc")]
pub(crate) type Number = [u64; 4];

/// A point's (X : Y : Z : T) from a kernel, which leaves X, Y and Z below 2p.
#[cfg(feature = "alloc")]
pub(crate) type Extended = [Number; 4];

/// The canonical (x, y) of a point, or `None` if there is no such point.
pub(crate) type Decoded = Option<([u8; 32], [u8; 32])>;

/// The outcome of the verification equation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Holds,
    Fails,
    /// A is not on the curve, whatever R is.
    BadKey,
    /// R is not on the curve.
    BadR,
}

/// The rules of verification, as `rules_numbered` in `proofs/trusted/statements.ml` numbers them.
#[derive(Clone, Copy)]
pub(crate) enum RulesNumber {
    Strict = 0,
    Rfc8032 = 1,
    OpenSsl = 2,
    Zip215 = 3,
}

/// u ≡ ±v·k (mod 8L), with v odd and below L.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hint {
    pub(crate) u: [u8; 32],
    /// The magnitude.
    pub(crate) v: [u8; 32],
    pub(crate) v_is_negative: bool,
}
