//! Every kernel, declared once.
//!
//! The order of the declarations is that of the code. Each takes the address of a frame and that of
//! the table, and `proofs/trusted/statements.ml` says what it computes.

use crate::programs::ed25519::{batch::*, hashing::*, prepared::*, rules::*, signing::*};
use crate::programs::hash::lanes::*;
use crate::programs::scalarmul::{
    arithmetic::*, decoding::*, fixed_base::*, fixed_base_batch::*, fixed_base_lanes::*, ladder::*,
    ladder_across::*, ladder_lanes::*, steps::*, steps_lanes::*, verification::*,
};
use crate::routine;
use crate::slots::frame::*;
use crate::slots::program::Routine;
use devkit::manifest::Kind::{self, *};
use devkit::manifest::Secrecy::{self, *};

/// A value of one kind at a slot, or one for each of the [`ROW`] lanes that a back end may have.
pub type Argument = (Slot, Kind, usize);

pub struct Kernel {
    pub name: &'static str,
    /// The proofs look for it under the kernel's name and `_kernel`.
    pub routine: Routine,
    pub secrecy: Secrecy,
    /// Such a kernel is in each vector back end, and any other in each scalar one.
    pub has_vectors: bool,
    pub inputs: &'static [Argument],
    pub outputs: &'static [Argument],
}

impl Kernel {
    /// The large frame is for the kernels whose arguments lie in it.
    pub fn has_large_frame(&self) -> bool {
        self.inputs
            .iter()
            .any(|(slot, ..)| slot.index() >= FRAME_WORDS)
    }
}

const ONE_NUMBER: &[Argument] = &[(IN0, Number, 1)];
const TWO_NUMBERS: &[Argument] = &[(IN0, Number, 1), (IN1, Number, 1)];
const RESULT: &[Argument] = &[(OUT, Number, 1)];

const SIGNATURE: &[Argument] = &[
    (IN0, Encoding, 1),
    (IN1, Encoding, 1),
    (SIG_S, Number, 1),
    (SIG_K, Scalar, 1),
    (HINT_U, Number, 1),
    (HINT_V, Number, 1),
    (HINT_NEGATIVE, Flag, 1),
    (COFACTORED, Flag, 1),
];
#[rustfmt::skip]
const VERDICT: &[Argument] = &[
    (POINT0_OK, Flag, 1), (POINT0_X, Number, 1), (POINT0_Y, Number, 1),
    (POINT1_OK, Flag, 1), (POINT1_X, Number, 1), (POINT1_Y, Number, 1),
    (OUT, Flag, 1),
];
const DECODED_PAIR: &[Argument] = VERDICT.split_at(6).0;

/// A running sum, an addend's P, M and D, the addend's sign, and its W.
#[rustfmt::skip]
const SUM_AND_ADDEND: &[Argument] = &[
    (PX, Tight, 1), (PY, Tight, 1), (PZ, Tight, 1), (PT, Number, 1),
    (TA, Number, 1), (TB, Number, 1), (TC, Tight, 1), (NEGATIVE, Flag, 1),
    (TD, Number, 1),
];
const SUM_AND_AFFINE_ADDEND: &[Argument] = SUM_AND_ADDEND.split_at(8).0;
const SUM: &[Argument] = SUM_AND_ADDEND.split_at(4).0;

const MESSAGE: Argument = (MESSAGE_AT, Message, 1);
const EXPANDED_KEY: &[Argument] = &[
    (KEY_SCALAR, Number, 1),
    (KEY_PREFIX, Number, 1),
    (OUT, Number, 1),
];
const KEY_AND_MESSAGE: &[Argument] = &[
    (KEY_SCALAR, Number, 1),
    (KEY_PREFIX, Number, 1),
    (KEY_PUBLIC, Number, 1),
    MESSAGE,
];
const R_AND_S: &[Argument] = &[(SIGNATURE_R, Number, 1), (OUT, Number, 1)];
const SIGNATURE_AND_RULES: &[Argument] = &[
    (IN0, Encoding, 1),
    (IN1, Encoding, 1),
    (SIG_S, Number, 1),
    (SIG_K, Scalar, 1),
    (HINT_U, Number, 1),
    (HINT_V, Number, 1),
    (HINT_NEGATIVE, Flag, 1),
    (RULES, Rules, 1),
];
const VERDICT_AND_REASON: &[Argument] = &[(OUT, Flag, 1), (CHECKS_PASSED, Flag, 1)];

const RESULTS: &[Argument] = &[(LANE_OUT, Number, ROW)];
const SIGNATURES: &[Argument] = &[
    (LANE_KEYS, Encoding, ROW),
    (LANE_RS, Encoding, ROW),
    (LANE_SS, Number, ROW),
    (LANE_KS, Scalar, ROW),
    (LANE_HINT_US, Number, ROW),
    (LANE_HINT_VS, Number, ROW),
    (LANE_HINT_SIGNS, Flag, ROW),
    (RULES, Rules, 1),
];
#[rustfmt::skip]
const DECODED_PAIRS: &[Argument] = &[
    (KEY_OKS, Flag, ROW), (KEY_XS, Number, ROW), (KEY_YS, Number, ROW),
    (R_OKS, Flag, ROW), (R_XS, Number, ROW), (R_YS, Number, ROW),
];
const PREPARED_SIGNATURE: &[Argument] = &[
    (IN0, Encoding, 1),
    (IN1, Encoding, 1),
    (SIG_S, Number, 1),
    (SIG_K, Scalar, 1),
    (RULES, Rules, 1),
    (MESSAGE_AT, KeyTable, 1),
];

/// A running sum in each lane, and an addend's P, M and D, and its sign.
#[rustfmt::skip]
const SUMS_AND_ADDENDS: &[Argument] = &[
    (LE, Sums, 1),
    (STAGED0, Number, ROW), (STAGED1, Number, ROW), (STAGED2, Number, ROW), (LANE_SIGNS, Flag, ROW),
];
const SUMS: &[Argument] = SUMS_AND_ADDENDS.split_at(1).0;

pub const KERNELS: &[Kernel] = &[
    Kernel {
        name: "x25519",
        routine: routine!(x25519_kernel),
        secrecy: Secret,
        has_vectors: false,
        inputs: TWO_NUMBERS,
        outputs: RESULT,
    },
    Kernel {
        name: "x25519_base",
        routine: routine!(x25519_base_kernel),
        secrecy: Secret,
        has_vectors: false,
        inputs: ONE_NUMBER,
        outputs: RESULT,
    },
    Kernel {
        name: "ed25519_base",
        routine: routine!(ed25519_base_kernel),
        secrecy: Secret,
        has_vectors: false,
        inputs: ONE_NUMBER,
        outputs: RESULT,
    },
    Kernel {
        name: "scalar_reduce",
        routine: routine!(scalar_reduce_kernel),
        secrecy: Secret,
        has_vectors: false,
        inputs: TWO_NUMBERS,
        outputs: RESULT,
    },
    Kernel {
        name: "scalar_muladd",
        routine: routine!(scalar_muladd_kernel),
        secrecy: Secret,
        has_vectors: false,
        inputs: &[(IN0, Number, 1), (IN1, Number, 1), (IN2, Number, 1)],
        outputs: RESULT,
    },
    Kernel {
        name: "invert",
        routine: routine!(invert_kernel),
        secrecy: Secret,
        has_vectors: false,
        inputs: ONE_NUMBER,
        outputs: RESULT,
    },
    Kernel {
        name: "decode_vartime",
        routine: routine!(decode_vartime_kernel),
        secrecy: Public,
        has_vectors: false,
        inputs: &[(IN0, Encoding, 1), (IN1, Encoding, 1)],
        outputs: DECODED_PAIR,
    },
    Kernel {
        name: "verify_vartime",
        routine: routine!(verify_vartime_kernel),
        secrecy: Public,
        has_vectors: false,
        inputs: SIGNATURE,
        outputs: VERDICT,
    },
    Kernel {
        name: "add_vartime",
        routine: routine!(add_vartime_kernel),
        secrecy: Public,
        has_vectors: false,
        inputs: SUM_AND_ADDEND,
        outputs: SUM,
    },
    Kernel {
        name: "add_affine_vartime",
        routine: routine!(add_affine_vartime_kernel),
        secrecy: Public,
        has_vectors: false,
        inputs: SUM_AND_AFFINE_ADDEND,
        outputs: SUM,
    },
    Kernel {
        name: "double_vartime",
        routine: routine!(double_vartime_kernel),
        secrecy: Public,
        has_vectors: false,
        inputs: SUM,
        outputs: SUM,
    },
    Kernel {
        name: "make_entry_vartime",
        routine: routine!(make_entry_vartime_kernel),
        secrecy: Public,
        has_vectors: false,
        inputs: SUM,
        outputs: &[
            (TA, Number, 1),
            (TB, Number, 1),
            (TC, Tight, 1),
            (TD, Number, 1),
        ],
    },
    Kernel {
        name: "multiply_vartime",
        routine: routine!(multiply_vartime_kernel),
        secrecy: Public,
        has_vectors: false,
        inputs: TWO_NUMBERS,
        outputs: RESULT,
    },
    Kernel {
        name: "x25519_base_lanes",
        routine: routine!(x25519_base_lanes_kernel),
        secrecy: Secret,
        has_vectors: true,
        inputs: ONE_NUMBER,
        outputs: RESULT,
    },
    Kernel {
        name: "ed25519_base_lanes",
        routine: routine!(ed25519_base_lanes_kernel),
        secrecy: Secret,
        has_vectors: true,
        inputs: ONE_NUMBER,
        outputs: RESULT,
    },
    Kernel {
        name: "x25519_across",
        routine: routine!(x25519_across_kernel),
        secrecy: Secret,
        has_vectors: true,
        inputs: TWO_NUMBERS,
        outputs: RESULT,
    },
    Kernel {
        name: "verify_across_vartime",
        routine: routine!(verify_across_vartime_kernel),
        secrecy: Public,
        has_vectors: true,
        inputs: SIGNATURE,
        outputs: VERDICT,
    },
    Kernel {
        name: "sha512",
        routine: routine!(sha512_kernel),
        secrecy: Secret,
        has_vectors: false,
        inputs: &[MESSAGE],
        outputs: &[(DIGEST, Digest, 1)],
    },
    Kernel {
        name: "sha512_blocks",
        routine: routine!(sha512_blocks_kernel),
        secrecy: Secret,
        has_vectors: false,
        inputs: &[(HASH_VALUE, Digest, 1), MESSAGE],
        outputs: &[(HASH_VALUE, Digest, 1)],
    },
    Kernel {
        name: "ed25519_keygen",
        routine: routine!(ed25519_keygen_kernel),
        secrecy: Secret,
        has_vectors: false,
        inputs: ONE_NUMBER,
        outputs: EXPANDED_KEY,
    },
    Kernel {
        name: "ed25519_sign",
        routine: routine!(ed25519_sign_kernel),
        secrecy: Secret,
        has_vectors: false,
        inputs: KEY_AND_MESSAGE,
        outputs: R_AND_S,
    },
    Kernel {
        name: "ed25519_verify_hash_vartime",
        routine: routine!(ed25519_verify_hash_vartime_kernel),
        secrecy: Public,
        has_vectors: false,
        inputs: &[(IN0, Number, 1), (IN1, Number, 1), MESSAGE],
        outputs: &[(OUT, Scalar, 1)],
    },
    Kernel {
        name: "ed25519_verify_vartime",
        routine: routine!(ed25519_verify_vartime_kernel),
        secrecy: Public,
        has_vectors: false,
        inputs: SIGNATURE_AND_RULES,
        outputs: VERDICT_AND_REASON,
    },
    Kernel {
        name: "sha512_vector",
        routine: routine!(sha512_vector_kernel),
        secrecy: Secret,
        has_vectors: true,
        inputs: &[MESSAGE],
        outputs: &[(DIGEST, Digest, 1)],
    },
    Kernel {
        name: "sha512_blocks_vector",
        routine: routine!(sha512_blocks_vector_kernel),
        secrecy: Secret,
        has_vectors: true,
        inputs: &[(HASH_VALUE, Digest, 1), MESSAGE],
        outputs: &[(HASH_VALUE, Digest, 1)],
    },
    Kernel {
        name: "ed25519_keygen_lanes",
        routine: routine!(ed25519_keygen_lanes_kernel),
        secrecy: Secret,
        has_vectors: true,
        inputs: ONE_NUMBER,
        outputs: EXPANDED_KEY,
    },
    Kernel {
        name: "ed25519_sign_lanes",
        routine: routine!(ed25519_sign_lanes_kernel),
        secrecy: Secret,
        has_vectors: true,
        inputs: KEY_AND_MESSAGE,
        outputs: R_AND_S,
    },
    Kernel {
        name: "ed25519_verify_hash_vector_vartime",
        routine: routine!(ed25519_verify_hash_vector_vartime_kernel),
        secrecy: Public,
        has_vectors: true,
        inputs: &[(IN0, Number, 1), (IN1, Number, 1), MESSAGE],
        outputs: &[(OUT, Scalar, 1)],
    },
    Kernel {
        name: "ed25519_verify_across_vartime",
        routine: routine!(ed25519_verify_across_vartime_kernel),
        secrecy: Public,
        has_vectors: true,
        inputs: SIGNATURE_AND_RULES,
        outputs: VERDICT_AND_REASON,
    },
    Kernel {
        name: "x25519_batch",
        routine: routine!(x25519_batch_kernel),
        secrecy: Secret,
        has_vectors: true,
        inputs: &[(LANE_IN0, Number, ROW), (LANE_IN1, Number, ROW)],
        outputs: RESULTS,
    },
    Kernel {
        name: "x25519_base_batch",
        routine: routine!(x25519_base_batch_kernel),
        secrecy: Secret,
        has_vectors: true,
        inputs: &[(LANE_IN0, Number, ROW)],
        outputs: RESULTS,
    },
    Kernel {
        name: "ed25519_base_batch",
        routine: routine!(ed25519_base_batch_kernel),
        secrecy: Secret,
        has_vectors: true,
        inputs: &[(LANE_SCALARS, Number, ROW)],
        outputs: RESULTS,
    },
    Kernel {
        name: "ed25519_nonce",
        routine: routine!(ed25519_nonce_kernel),
        secrecy: Secret,
        has_vectors: true,
        inputs: &[(IN0, Number, 1), MESSAGE],
        outputs: RESULT,
    },
    Kernel {
        name: "ed25519_respond",
        routine: routine!(ed25519_respond_kernel),
        secrecy: Secret,
        has_vectors: true,
        inputs: &[
            (IN0, Number, 1),
            (IN1, Number, 1),
            (KEY_SCALAR, Number, 1),
            (NONCE, Number, 1),
            MESSAGE,
        ],
        outputs: RESULT,
    },
    Kernel {
        name: "sha512_block_batch",
        routine: routine!(sha512_block_batch_kernel),
        secrecy: Secret,
        has_vectors: true,
        inputs: &[(LANE_HASH_VALUES, Digest, ROW), (LANE_BLOCKS, Block, ROW)],
        outputs: &[(LANE_HASH_VALUES, Digest, ROW)],
    },
    Kernel {
        name: "decode_batch_vartime",
        routine: routine!(decode_batch_vartime_kernel),
        secrecy: Public,
        has_vectors: true,
        inputs: SIGNATURES.split_at(2).0,
        outputs: DECODED_PAIRS,
    },
    Kernel {
        name: "ed25519_verify_batch_vartime",
        routine: routine!(ed25519_verify_batch_vartime_kernel),
        secrecy: Public,
        has_vectors: true,
        inputs: SIGNATURES,
        outputs: &[
            (LANE_VERDICTS, Flag, ROW),
            (KEY_OKS, Flag, ROW),
            (R_OKS, Flag, ROW),
        ],
    },
    Kernel {
        name: "ed25519_verify_prepared_vartime",
        routine: routine!(ed25519_verify_prepared_vartime_kernel),
        secrecy: Public,
        has_vectors: true,
        inputs: PREPARED_SIGNATURE,
        outputs: &[(OUT, Flag, 1)],
    },
    Kernel {
        name: "add_lanes_vartime",
        routine: routine!(add_lanes_vartime_kernel),
        secrecy: Public,
        has_vectors: true,
        inputs: SUMS_AND_ADDENDS,
        outputs: SUMS,
    },
    Kernel {
        name: "double_lanes_vartime",
        routine: routine!(double_lanes_vartime_kernel),
        secrecy: Public,
        has_vectors: true,
        inputs: SUMS,
        outputs: SUMS,
    },
    Kernel {
        name: "merge_lanes_vartime",
        routine: routine!(merge_lanes_vartime_kernel),
        secrecy: Public,
        has_vectors: true,
        inputs: &[(LE, Sums, 1), (LA, Sums, 1)],
        outputs: SUMS,
    },
    Kernel {
        name: "extend_lanes_vartime",
        routine: routine!(extend_lanes_vartime_kernel),
        secrecy: Public,
        has_vectors: true,
        inputs: SUMS,
        outputs: &[
            (STAGED0, Tight, ROW),
            (STAGED1, Tight, ROW),
            (STAGED2, Tight, ROW),
            (LANE_SCALARS, Number, ROW),
        ],
    },
];

/// Names are for readers, and must not mislead them.
#[test]
fn names_agree_with_the_declarations() {
    for kernel in KERNELS {
        assert_eq!(kernel.routine.name, format!("{}_kernel", kernel.name));
        assert_eq!(kernel.name.ends_with("_vartime"), kernel.secrecy == Public);
    }
}
