//! `cargo xtask cosim`: tests the proofs' model of an instruction set against a CPU.
//!
//! Each instruction form in the kernels runs from random states, once in a small program on the CPU
//! and once through the model's own definitions (`proofs/cosim/run.ml`).

mod arm;
mod x86;

use crate::listing::{self, Instruction};
use crate::prove::checkpoint::{Job, Server};
use crate::prove::prover::Prover;
use crate::prove::scratch;
use crate::prove::status::Status;
use crate::shell::root;
use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

#[derive(clap::Args)]
pub struct Args {
    /// Cases for each instruction form
    #[arg(long, default_value_t = 12, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    cases: u32,
    /// The same seed gives the same cases
    #[arg(long, default_value_t = 25519)]
    seed: u64,
    /// Take in the back ends that have no theorem yet
    #[arg(long)]
    unproved: bool,
    /// Use the prover's background server
    #[arg(long)]
    warm: bool,
}

/// The bytes of memory that an instruction may read and write.
pub const WINDOW_BYTES: usize = 64;

#[derive(Clone)]
pub struct State {
    /// By the model's numbers. Flags are registers that hold 0 or 1.
    pub registers: BTreeMap<usize, u64>,
    pub window: [u8; WINDOW_BYTES],
    pub pc: u64,
}

pub struct Case {
    pub instruction: Instruction,
    pub before: State,
    pub after: State,
}

/// What cosimulation needs to know of an instruction set.
pub struct InstructionSet {
    /// How the names of its back ends start.
    pub name: &'static str,
    /// The proof file that defines `model`.
    pub model: &'static str,
    pub window_address: u64,
    /// A name that instructions share if they differ only in registers and constants. Padding has
    /// none.
    pub form: fn(&Instruction) -> Option<String>,
    /// Runs each instruction from a random state, with a folder to work in.
    pub run: fn(&[Instruction], &mut Rng, &Path) -> Result<Vec<Case>>,
    /// The control: a replacement in a file of the model that makes a flag wrong, the start of an
    /// instruction that it affects, and how the report then names the flag.
    pub wrong_flag: ([&'static str; 3], &'static str, &'static str),
}

const INSTRUCTION_SETS: [InstructionSet; 2] = [x86::X86_64, arm::ARM64];

/// Half of these words are where carries and signs change.
pub fn edgy_word(rng: &mut Rng) -> u64 {
    let near = |edge: u64, rng: &mut Rng| edge.wrapping_add_signed(rng.i64(-1..=1));
    match rng.u8(..8) {
        0 | 1 => near(0, rng),
        2 => near(1 << 63, rng),
        3 => near(1 << rng.u8(..64), rng),
        _ => rng.u64(..),
    }
}

pub fn run(args: &Args) -> Result<()> {
    let prover = Prover::install(None)?;
    let server = match args.warm {
        true => Server::shared(&prover),
        false => Server::private(&prover)?,
    };
    let status = Status::read()?;
    let backends = status.backends(args.unproved);
    let mut rng = Rng::with_seed(args.seed);
    for set in &INSTRUCTION_SETS {
        let mut forms: BTreeMap<String, Vec<Instruction>> = BTreeMap::new();
        for backend in backends.iter().filter(|name| name.starts_with(set.name)) {
            for instruction in listing::instructions(backend)? {
                if let Some(form) = (set.form)(&instruction) {
                    forms.entry(form).or_default().push(instruction);
                }
            }
        }
        println!("{}: {} instruction forms", set.name, forms.len());
        let mut chosen = Vec::new();
        for mut instructions in forms.into_values() {
            instructions.sort_by(|a, b| a.bytes.cmp(&b.bytes));
            instructions.dedup_by(|a, b| a.bytes == b.bytes);
            rng.shuffle(&mut instructions);
            chosen.extend(instructions.into_iter().cycle().take(args.cases as usize));
        }
        let folder = scratch::copy_of_proofs("cosim")?;
        let cases = (set.run)(&chosen, &mut rng, &folder)?;
        compare(&server, set, &cases, root(), &folder, &mut |line| {
            if !line.starts_with("checked ") && !line.starts_with("loading ") {
                println!("{line}");
            }
        })?;
        catch_wrong_flag(&server, set, &chosen, &folder)?;
    }
    Ok(())
}

/// Runs the cases through the model in `checkout`.
fn compare(
    server: &Server,
    set: &InstructionSet,
    cases: &[Case],
    checkout: &Path,
    folder: &Path,
    output: &mut dyn FnMut(&str),
) -> Result<()> {
    let lines = cases.iter().map(|case| case_line(case, set.window_address));
    fs::write(folder.join("cases"), lines.collect::<String>())?;
    let file = folder.join("cases.ml");
    let phrases = format!("needs \"{}\";;\ncosimulate model \"cases\";;\n", set.model);
    fs::write(&file, phrases)?;
    let job = Job {
        checkout,
        directory: folder,
        ..Job::new(&file)
    };
    server.run(&job, output)
}

fn case_line(case: &Case, window_address: u64) -> String {
    let bytes = |bytes: &[u8]| bytes.iter().map(|b| format!(" {b}")).collect::<String>();
    let state = |state: &State| {
        let registers = state.registers.iter().map(|(r, x)| format!(" {r} {x:#x}"));
        format!("{}:{}", bytes(&state.window), registers.collect::<String>())
    };
    let (text, code) = (&case.instruction.text, bytes(&case.instruction.bytes));
    let (before, after) = (state(&case.before), state(&case.after));
    let (pc, next_pc) = (case.before.pc, case.after.pc);
    format!("{text}|{pc}|{code}|{window_address}|{before}|{after}|{next_pc}\n")
}

/// The control has cases of its own, so that neither `--seed` nor `--cases` can hide the flag.
fn catch_wrong_flag(
    server: &Server,
    set: &InstructionSet,
    instructions: &[Instruction],
    folder: &Path,
) -> Result<()> {
    let (replacement, mnemonic, flag) = set.wrong_flag;
    scratch::replace(folder, replacement)?;
    let affected = instructions.iter().find(|i| i.text.starts_with(mnemonic));
    let affected = affected.with_context(|| format!("no kernel uses `{mnemonic}`"))?;
    let cases = (set.run)(&vec![affected.clone(); 32], &mut Rng::with_seed(0), folder)?;
    let mut caught = None;
    let outcome = compare(server, set, &cases, folder, folder, &mut |line| {
        if line.starts_with("differs: ") && line.contains(flag) {
            caught = Some(line.to_owned());
        }
    });
    let caught = caught.context("control FAILED: a wrong flag in the model went unnoticed")?;
    ensure!(outcome.is_err(), "control FAILED: a difference passed");
    println!("control ok: a wrong flag in a copy of the model\n  {caught}");
    Ok(())
}
