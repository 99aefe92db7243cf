//! The kinds of change that a control makes, and the proof that each then attempts.

use crate::prove::gate::{CHECK_JOINS, Claim};
use crate::prove::parts::JOINS;
use crate::prove::scratch;
use anyhow::{Context, Result};
use devkit::manifest::{self, GENERATED};
use kernelgen::slots::frame::{IN0, TA};
use kernelgen::slots::operation::Operation;
use kernelgen::slots::program::{Program, Step};
use kernelgen::targets::assembler::{Assembled, Line, assemble};
use kernelgen::targets::{ADX, Backend};
use std::fs;
use std::path::Path;

pub const PROGRAMS: &str = "proofs/generated/programs.txt";

/// An edit to the instructions of the first block whose title starts so, from the kernel's entry on.
pub type BlockEdit = (&'static str, fn(&mut Vec<String>) -> Option<()>);

pub enum Change {
    /// To the machine code of a kernel.
    Code(Backend, &'static str, BlockEdit),
    /// One replacement in the comments of a kernel's listing.
    Hint(Backend, &'static str, [&'static str; 2]),
    /// A condition on the scalar, in both the ladder's slot program and its code.
    SecretCondition,
    /// One replacement in a file, and the proof file that rests on it.
    Text([&'static str; 3], &'static str),
    /// OCaml that spoils the theorem `correct` on its way to the gate.
    Theorem(&'static str),
    /// One replacement in what the gate is told of the library.
    Library([&'static str; 2]),
    /// The proof of this joining theorem is left out.
    DroppedJoin(&'static str),
}

pub struct Attempt {
    pub proof: String,
    /// Whether what the proof needs must load from the copy too.
    pub reloads: bool,
    pub gate_phrase: String,
}

fn claim(backend: Backend, kernel: &str) -> Result<Claim> {
    let mut claim = Claim::of(manifest::named(backend.name).context("run `cargo xtask gen`")?);
    claim.entries.retain(|entry| entry.kernel.name == kernel);
    Ok(claim)
}

/// The usual proof of one kernel.
fn proving(claim: &Claim) -> Attempt {
    Attempt {
        proof: claim.proof(),
        reloads: false,
        gate_phrase: claim.gate_phrase(),
    }
}

/// A proof that fails before it reaches the gate.
fn reloading(proof: String) -> Attempt {
    Attempt {
        proof,
        reloads: true,
        gate_phrase: String::new(),
    }
}

/// A back end from kernelgen, edited and assembled again.
fn edited_code(backend: Backend, routine: &str, (title, edit): BlockEdit) -> Result<Assembled> {
    let lines = backend.assemble(&backend.entries())?.lines.into_iter();
    let mut lines: Vec<_> = lines.map(|(line, _)| line).collect();
    lines.retain(|line| !matches!(line, Line::Unwind(_)));
    let is_title = |line: &Line| matches!(line, Line::Block(text) if text.starts_with(title));
    let is_entry = |line: &Line| matches!(line, Line::Routine(name) if *name == routine);
    let entry = lines.iter().position(is_entry).context("no such kernel")?;
    let start = entry
        + 1
        + lines[entry..]
            .iter()
            .position(is_title)
            .context("no such block")?;
    let texts = lines[start..].iter().map_while(|line| match line {
        Line::Instruction(text) => Some(text.clone()),
        _ => None,
    });
    let mut block: Vec<String> = texts.collect();
    let original = start..start + block.len();
    edit(&mut block).context("the block lacks the instruction to change")?;
    lines.splice(original, block.into_iter().map(Line::Instruction));
    assemble(backend.architecture(), lines)
}

fn listing_path(claim: &Claim) -> String {
    format!("{GENERATED}/{}", claim.backend.listing)
}

fn write_listing(copy: &Path, claim: &Claim, blob: &Assembled) -> Result<()> {
    let listing = kernelgen::emit::listing(blob);
    Ok(fs::write(copy.join(listing_path(claim)), listing)?)
}

/// The ladder starts by copying a slot to itself, unless the scalar's lowest word is zero. Its code
/// is proved first as if it took no secret, which shows that nothing else is wrong.
fn add_secret_condition(copy: &Path) -> Result<Attempt> {
    let start = "\nx25519_kernel_program =";
    let changed = format!("{start} When IN0 (Copy TA TA) >>");
    scratch::replace(copy, [PROGRAMS, start, &changed])?;
    let (claim, mut entries) = (claim(ADX, "x25519")?, ADX.entries());
    let body = Program::from_fn(|body| body.run([Operation::Copy(TA, TA)]));
    entries[0]
        .program
        .steps
        .insert(0, Step::WhenVartime(IN0, body));
    write_listing(copy, &claim, &ADX.assemble(&entries)?)?;
    Ok(reloading(format!(
        "needs \"backends.ml\";;
         let refine = (prover_for {}).prove_kernel \"x25519\";;
         let fulfilled = ASSUME `fulfils x25519_kernel_program requires ensures`;;
         refine `F` fulfilled;;
         refine `T` fulfilled;;",
        claim.description()
    )))
}

impl Change {
    pub fn make_in(&self, copy: &Path) -> Result<Attempt> {
        let quickest = claim(ADX, "scalar_reduce")?;
        Ok(match *self {
            Self::Code(backend, kernel, edit) => {
                let claim = claim(backend, kernel)?;
                let routine = claim.entries[0].kernel.routine;
                write_listing(copy, &claim, &edited_code(backend, routine, edit)?)?;
                proving(&claim)
            }
            Self::Hint(backend, kernel, [old, new]) => {
                let claim = claim(backend, kernel)?;
                scratch::replace(copy, [&listing_path(&claim), old, new])?;
                proving(&claim)
            }
            Self::SecretCondition => add_secret_condition(copy)?,
            Self::Text(replacement, reader) => {
                scratch::replace(copy, replacement)?;
                reloading(format!("needs \"{reader}\";;\n"))
            }
            Self::Theorem(spoil) => Attempt {
                proof: format!(
                    "needs \"contracts.ml\";;
                     let prover = prover_for {};;
                     let correct = prove_correct prover \"scalar_reduce\";;
                     submit(prove_enterable prover \"scalar_reduce\" correct);;
                     {spoil};;",
                    quickest.description()
                ),
                ..proving(&quickest)
            },
            Self::Library([old, new]) => Attempt {
                gate_phrase: quickest.gate_phrase().replacen(old, new, 1),
                ..proving(&quickest)
            },
            Self::DroppedJoin(name) => {
                let joins = fs::read_to_string(copy.join(JOINS))?;
                Attempt {
                    proof: joins.replace(&format!("prove_join {name:?}"), "ignore"),
                    reloads: false,
                    gate_phrase: CHECK_JOINS.into(),
                }
            }
        })
    }
}
