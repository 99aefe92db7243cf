//! Every control, and what its failure must say.

use super::change::{Change, PROGRAMS};
use super::edits::*;
use kernelgen::targets::{ADX, AVX2, BASELINE, IFMA, KARATSUBA, SCHOOLBOOK};

pub struct Control {
    pub name: &'static str,
    pub change: Change,
    /// What one line of the failure must say. If empty, the proof must pass.
    pub failure: &'static [&'static str],
}

const FAILED: &str = "obligation failed";
const WRONG: &str = "the result is wrong";
const SECRET: &str = "a branch or an address depends on a secret";
/// Blocks before the last: (length + 0x10) / 128.
const BLOCK_COUNT: &str = "OUTER MESSAGE_LENGTH 0x10 ";
/// The block's title starts with its first operation.
const INTERLEAVED_STEP: &str = "Sub TB X2 Z2 >>";
const UNEXPECTED: &str = "SCALAR_REDUCE_CORRECT: no theorem has the expected statement";

/// A true theorem, for a convention under which the registers need not be cleared.
const WEAKER_CONVENTION: &str = "
    let weaken = prove
     (`kernel (k,abi) e s p q ==> kernel (k,Convention (on_entry abi) (returned abi) (\\s. T)) e s p q`,
      REWRITE_TAC(kernel::convention_fields) THEN
      REPEAT(MATCH_MP_TAC MONO_FORALL THEN GEN_TAC ORELSE (MATCH_MP_TAC MONO_EXISTS THEN GEN_TAC)) THEN
      MESON_TAC[]) in
    let statement = unfold_statement \"scalar_reduce\" in
    submit(CONV_RULE (REWR_CONV(SYM statement)) (MATCH_MP weaken (CONV_RULE (REWR_CONV statement) correct)))";

pub const CONTROLS: &[Control] = &[
    // Arithmetic.
    Control {
        name: "a multiplication rescheduled",
        change: Change::Code(ADX, "x25519", ("Mul CB", |block| swap_carry_chains(block))),
        failure: &[],
    },
    Control {
        name: "a dropped carry",
        change: Change::Code(ADX, "x25519", ("Mul CB", drop_last_carry)),
        failure: &[FAILED, "`Mul CB"],
    },
    Control {
        name: "a dropped carry in arm64-schoolbook",
        change: Change::Code(SCHOOLBOOK, "x25519", ("Mul CB", ignore_last_carry)),
        failure: &[FAILED, "`Mul CB", WRONG],
    },
    Control {
        name: "a dropped carry in arm64-karatsuba",
        change: Change::Code(
            KARATSUBA,
            "multiply_vartime",
            ("Mul REDUCED", ignore_last_carry),
        ),
        failure: &[FAILED, "`Mul REDUCED", WRONG],
    },
    Control {
        name: "a dropped carry in the interleaved step of the ladder",
        change: Change::Code(
            KARATSUBA,
            "x25519",
            (INTERLEAVED_STEP, |block| remove(block, "usra ")),
        ),
        failure: &[FAILED, "ladder_step", "in `", WRONG],
    },
    Control {
        name: "a wrong lane in the interleaved step of the ladder",
        change: Change::Code(
            KARATSUBA,
            "x25519",
            (INTERLEAVED_STEP, |block| replace(block, ".d[0]", ".d[1]")),
        ),
        failure: &[FAILED, "ladder_step", "in `", WRONG],
    },
    Control {
        name: "a clobbered v8",
        change: Change::Code(KARATSUBA, "x25519", (INTERLEAVED_STEP, clobber_v8)),
        failure: &[
            FAILED,
            "ladder_step",
            "it changes a register that it must keep",
        ],
    },
    Control {
        name: "a secret left in a NEON register",
        change: Change::Code(
            SCHOOLBOOK,
            "scalar_reduce",
            ("Leave", |block| remove(block, "movi v31")),
        ),
        failure: &[FAILED, "the restoring and clearing of registers"],
    },
    Control {
        name: "a SHA-512 instruction on any Arm",
        change: Change::Code(SCHOOLBOOK, "scalar_reduce", ("Enter", use_sha512)),
        failure: &[FAILED, "does not decode"],
    },
    Control {
        name: "a dropped carry in x86_64-avx2",
        change: Change::Code(
            AVX2,
            "x25519_batch",
            ("LaneMul wide LY LD LA", drop_last_lane_carry),
        ),
        failure: &[FAILED, "`LaneMul wide LY LD LA"],
    },
    Control {
        name: "a dropped carry in x86_64-ifma",
        change: Change::Code(IFMA, "x25519_across", ("LadderCross", drop_wide_lane_carry)),
        failure: &[FAILED, "`LadderCross", WRONG],
    },
    Control {
        name: "a dropped carry in eight lanes",
        change: Change::Code(
            IFMA,
            "x25519_batch",
            ("LaneMul wide LY LD LA", drop_wide_lane_carry),
        ),
        failure: &[FAILED, "`LaneMul wide LY LD LA", WRONG],
    },
    Control {
        name: "two swapped lanes",
        change: Change::Code(IFMA, "x25519_batch", ("KeepLanes", swap_two_results)),
        failure: &[FAILED, "`KeepLanes", WRONG],
    },
    Control {
        name: "a result not handed over in x86_64-ifma",
        change: Change::Code(IFMA, "x25519_across", ("LadderCross", spoil_handover)),
        failure: &[FAILED, "`LadderCross", "; leaves LX"],
    },
    Control {
        name: "a false cut point",
        change: Change::Hint(
            ADX,
            "invert",
            ["r8,r9,r10 = word_divsteps 7", "r8,r10,r9 = word_divsteps 7"],
        ),
        failure: &[FAILED, "`Divsteps", "at the cut point `r8,r10,r9"],
    },
    Control {
        name: "a loop one step short in the code",
        change: Change::Code(
            ADX,
            "x25519",
            ("SetWord OUTER 255", |block| replace(block, "255", "254")),
        ),
        failure: &[FAILED, "`SetWord OUTER 255"],
    },
    // Memory, registers and extensions.
    Control {
        name: "a store just past the frame",
        change: Change::Code(ADX, "x25519", ("Select BB", store_past_frame)),
        failure: &[FAILED, "`Select BB", "out of bounds"],
    },
    Control {
        name: "a load just past the frame, through another register",
        change: Change::Code(ADX, "x25519", ("Select BB", load_past_frame)),
        failure: &[FAILED, "`Select BB", "out of bounds"],
    },
    Control {
        name: "a secret left on the stack",
        change: Change::Code(ADX, "x25519", ("Enter", leave_scalar_on_stack)),
        failure: &[FAILED, "prologue of x25519", "outside the frame"],
    },
    Control {
        name: "a secret left in the vector registers",
        change: Change::Code(
            IFMA,
            "x25519_across",
            ("Leave", |block| remove(block, "vzeroall")),
        ),
        failure: &[FAILED, "clearing of registers of x25519_across"],
    },
    Control {
        name: "a secret left in zmm16",
        change: Change::Code(
            IFMA,
            "x25519_batch",
            ("Leave", |block| remove(block, "vpxorq ymm16")),
        ),
        failure: &[FAILED, "clearing of registers of x25519_batch"],
    },
    Control {
        name: "a secret left in a mask register",
        change: Change::Code(
            IFMA,
            "x25519_batch",
            ("Leave", |block| remove(block, "kxorw k1")),
        ),
        failure: &[FAILED, "clearing of registers of x25519_batch"],
    },
    Control {
        name: "a vector register written by a scalar back end",
        change: Change::Code(ADX, "x25519", ("Select BB", leave_scalar_in_vector)),
        failure: &[FAILED, "`Select BB", "with this back end's extensions"],
    },
    Control {
        name: "MULX without BMI2",
        change: Change::Code(BASELINE, "x25519", ("Mul CB", use_mulx)),
        failure: &[FAILED, "`Mul CB", "with this back end's extensions"],
    },
    Control {
        name: "IFMA without AVX-512",
        change: Change::Code(AVX2, "x25519_across", ("Enter", use_ifma)),
        failure: &[
            FAILED,
            "prologue of x25519_across",
            "with this back end's extensions",
        ],
    },
    Control {
        name: "a reserved bit of MXCSR set",
        change: Change::Code(
            IFMA,
            "x25519_across",
            ("Enter", |block| replace(block, "8127", "0x21fbf")),
        ),
        failure: &[FAILED, "saving of registers of x25519_across"],
    },
    Control {
        name: "a clobbered callee-saved register",
        change: Change::Code(
            ADX,
            "x25519",
            ("Leave", |block| replace(block, "r15", "r11")),
        ),
        failure: &[FAILED, "restoring"],
    },
    // SHA-512 and the rules.
    Control {
        name: "a wrong round constant",
        change: Change::Code(ADX, "sha512", ("Compress", take_next_round_constant)),
        failure: &[FAILED, "`Compress", WRONG],
    },
    Control {
        name: "a wrong rotation in eight lanes",
        change: Change::Code(
            IFMA,
            "sha512_block_batch",
            ("Rounds", |block| replace(block, ", 41", ", 42")),
        ),
        failure: &[FAILED, "`Rounds", WRONG],
    },
    Control {
        name: "a read past the message",
        change: Change::Code(ADX, "sha512", ("LoadWords NEXT 0 1", load_past_message)),
        failure: &[FAILED, "`LoadWords NEXT 0 1", "out of bounds"],
    },
    Control {
        name: "padding that takes a second block at 111 bytes",
        change: Change::Text(
            [PROGRAMS, BLOCK_COUNT, "OUTER MESSAGE_LENGTH 0x11 "],
            "hash/whole.ml",
        ),
        failure: &["FAILED at proofs/hash/whole.ml", "HASH_MESSAGE"],
    },
    Control {
        name: "padding that keeps to one block at 112 bytes",
        change: Change::Text(
            [PROGRAMS, BLOCK_COUNT, "OUTER MESSAGE_LENGTH 0xf "],
            "hash/whole.ml",
        ),
        failure: &["FAILED at proofs/hash/whole.ml", "HASH_MESSAGE"],
    },
    Control {
        name: "no check that S < L",
        change: Change::Text(
            [PROGRAMS, "SubBorrow TA FLAG SIG_S TA", "SetWord FLAG 1"],
            "ed25519/admission.ml",
        ),
        failure: &["FAILED at proofs/ed25519/admission.ml", "in ADMIT:"],
    },
    // Constant time.
    Control {
        name: "a branch inside an operation",
        change: Change::Code(ADX, "x25519", ("Select BB", branch_on_secret)),
        failure: &[FAILED, "`Select BB", "it branches"],
    },
    Control {
        name: "a branch on a secret",
        change: Change::SecretCondition,
        failure: &[FAILED, "`When IN0", SECRET],
    },
    Control {
        name: "a load from a secret address",
        change: Change::Code(ADX, "x25519", ("Select BB", load_by_secret)),
        failure: &[FAILED, "`Select BB", SECRET],
    },
    // The gate.
    Control {
        name: "an unspoiled theorem",
        change: Change::Theorem("submit correct"),
        failure: &[],
    },
    Control {
        name: "an extra axiom",
        change: Change::Theorem("ignore(new_axiom `0 = 1`); submit correct"),
        failure: &[FAILED, "an extra axiom"],
    },
    Control {
        name: "a hypothesis, hidden from later files",
        change: Change::Theorem("let hyp _ = [];; submit(ADD_ASSUM `0 = 1` correct)"),
        failure: &[FAILED, "has a hypothesis"],
    },
    Control {
        name: "a changed statement",
        change: Change::Theorem("submit(DISCH `0 = 1` correct)"),
        failure: &[FAILED, UNEXPECTED],
    },
    Control {
        name: "a weaker convention",
        change: Change::Theorem(WEAKER_CONVENTION),
        failure: &[FAILED, UNEXPECTED],
    },
    Control {
        name: "another entry offset in the library",
        change: Change::Library(["\"scalar_reduce\",", "\"scalar_reduce\",4 + "]),
        failure: &[FAILED, UNEXPECTED],
    },
    Control {
        name: "an extension that the library does not ask for",
        change: Change::Library(["\"ADX\"", "\"BMI2\""]),
        failure: &[FAILED, "not made of its instruction set"],
    },
    Control {
        name: "a dropped join",
        change: Change::DroppedJoin("DECODING_IS_UNIQUE"),
        failure: &[FAILED, "DECODING_IS_UNIQUE: no theorem"],
    },
    // The table, the slot programs and the specification.
    Control {
        name: "a changed table entry",
        // The lowest word of B's entry.
        change: Change::Text(
            [
                "keel25519/src/kernels/generated/table.in",
                "0x97de49e37ac61db9",
                "0x97de49e37ac61db8",
            ],
            "scalarmul/table.ml",
        ),
        failure: &["TABLE_ENTRIES: entry 1 is not its multiple of B"],
    },
    Control {
        name: "a loop one step short in the slot program",
        change: Change::Text(
            [PROGRAMS, "SetWord OUTER 255", "SetWord OUTER 254"],
            "scalarmul/ladder.ml",
        ),
        failure: &["FAILED at proofs/scalarmul/ladder.ml", "X25519_KERNEL"],
    },
    Control {
        name: "a rescaled addend",
        // Still the same point, but with W = 4Z.
        change: Change::Text(
            [
                PROGRAMS,
                "Add TD PZ PZ\n\nmultiply_vartime",
                "Add TD PZ PZ >> Constant OUT 2 >> Mul TA TA OUT >> Mul TB TB OUT >> Mul TC TC OUT >> \
                 Mul TD TD OUT\n\nmultiply_vartime",
            ],
            "scalarmul/steps.ml",
        ),
        failure: &[
            "FAILED at proofs/scalarmul/steps.ml",
            "MAKE_ENTRY_VARTIME_KERNEL",
        ],
    },
    Control {
        name: "a specification that does not reduce the hash",
        change: Change::Text(
            ["proofs/trusted/spec/ed25519.ml", "S (k MOD l25519)", "S k"],
            "examples/reduced_hash.ml",
        ),
        failure: &[
            "FAILED at proofs/examples/reduced_hash.ml",
            "VERIFIES_REDUCED",
        ],
    },
];
