//! Runs the published vectors and the batch tests on a mutant, by patching a copy of each test program.

use super::mutants::Mutant;
use crate::{captured, cross_cargo, position, scratch_file};
use anyhow::{Context, Result};
use cargo_metadata::Message;
use devkit::listing;
use devkit::manifest::{Architecture, Feature};
use devkit::shell::command;
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

const SUITES: [&str; 3] = ["vectors", "x25519_batch", "ed25519_batch"];

pub struct Tests {
    is_arm: bool,
    /// Each test's program and name, quickest first. All of them pass as they are.
    tests: Vec<(PathBuf, String)>,
}

/// A mutant may loop for ever.
fn runner(arm_cpu: Option<&str>, program: &Path) -> Command {
    let mut runner = command("timeout");
    runner.arg("300");
    if let Some(cpu) = arm_cpu {
        runner.args(["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", "-cpu", cpu]);
    }
    runner.arg(program).env("RUST_BACKTRACE", "0");
    runner
}

/// A back end's variant takes its place on a CPU that has the SHA-512 instructions.
fn arm_cpu(features: &[Feature]) -> &'static str {
    match features.contains(&Feature::Sha512) {
        true => "max",
        false => "neoverse-n1",
    }
}

/// Builds the library's test suites of these names.
fn programs(is_arm: bool, suites: &[&str]) -> Result<Vec<PathBuf>> {
    let mut cargo = command("cargo");
    cargo.args(["test", "--quiet", "--locked"]);
    if is_arm {
        cargo = cross_cargo("test", "aarch64-unknown-linux-gnu");
        cargo.args(["-p", "keel25519", "--target-dir=target/arm"]);
        cargo.env(
            "CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER",
            "aarch64-linux-gnu-gcc",
        );
    }
    cargo.args(["--no-run", "--message-format=json"]);
    cargo.args(suites.iter().map(|suite| format!("--test={suite}")));
    let mut programs = Vec::new();
    for message in Message::parse_stream(captured(&mut cargo)?.as_bytes()) {
        if let Message::CompilerArtifact(artifact) = message? {
            programs.extend(artifact.executable.map(PathBuf::from));
        }
    }
    Ok(programs)
}

/// A copy of a program, with the mutant in it.
fn patched(program: &Path, mutant: &Mutant) -> Result<PathBuf> {
    let copy = scratch_file(&program.file_name().context("no name")?.to_string_lossy())?;
    let (mut bytes, new) = (fs::read(program)?, &mutant.replacement.bytes);
    let start = position(&bytes, &listing::code(mutant.backend)?)? + mutant.offset;
    bytes[start..start + new.len()].copy_from_slice(new);
    fs::write(&copy, bytes)?;
    fs::set_permissions(&copy, fs::metadata(program)?.permissions())?;
    Ok(copy)
}

impl Tests {
    pub fn build(architecture: Architecture) -> Result<Self> {
        let is_arm = architecture == Architecture::Arm64;
        // The last is slow under QEMU, and only x86-64 has a kernel that the others leave out.
        let suites = if is_arm { &SUITES[..2] } else { &SUITES };
        let (cpu, mut timed) = (is_arm.then(|| arm_cpu(&[])), Vec::new());
        for program in programs(is_arm, suites)? {
            let list = captured(runner(cpu, &program).arg("--list"))?;
            for name in list.lines().filter_map(|line| line.strip_suffix(": test")) {
                let start = Instant::now();
                captured(runner(cpu, &program).args(["--exact", name]))?;
                timed.push((start.elapsed(), program.clone(), name.to_owned()));
            }
        }
        timed.sort();
        let tests = timed.into_iter().map(|(_, program, name)| (program, name));
        Ok(Self {
            is_arm,
            tests: tests.collect(),
        })
    }

    pub fn first_to_reject(&self, mutant: &Mutant) -> Result<Option<&str>> {
        let cpu = self.is_arm.then(|| arm_cpu(mutant.backend.features));
        let mut copies = HashMap::new();
        for (program, name) in &self.tests {
            if !copies.contains_key(program) {
                copies.insert(program, patched(program, mutant)?);
            }
            let mut test = runner(cpu, &copies[program]);
            if !test.args(["--exact", name]).output()?.status.success() {
                return Ok(Some(name));
            }
        }
        Ok(None)
    }
}
