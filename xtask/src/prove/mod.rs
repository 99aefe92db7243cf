//! `cargo xtask prove`: runs the HOL Light proofs in `proofs/`.

mod checkpoint;
mod plugin;
mod prover;
mod source;

use anyhow::{Result, ensure};
use prover::Prover;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// Check one file against a background server that keeps what it needs loaded
    #[arg(long, value_name = "FILE")]
    check: Option<PathBuf>,
    /// With --check, the seconds that one top-level phrase may take
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    limit: u32,
    /// Stop the background server
    #[arg(long, conflicts_with = "check")]
    stop: bool,
    /// Build the prover from this HOL Light 3.0.0 folder instead of Debian's package
    #[arg(long, value_name = "FOLDER")]
    hol_light: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<()> {
    if args.stop {
        return checkpoint::stop_all(&Prover::locate()?);
    }
    let prover = Prover::install(args.hol_light.as_deref())?;
    match &args.check {
        Some(file) => checkpoint::check(&prover, file, args.limit),
        None => prove_all(&prover),
    }
}

/// Runs `proofs/main.ml` and all that it needs in one fresh process.
fn prove_all(prover: &Prover) -> Result<()> {
    let plan = source::plan(prover, "proofs/main.ml".as_ref())?;
    let mut server = prover.server();
    server.arg("run");
    for file in plan.files() {
        server.arg(plugin::compile(prover, file)?);
    }
    ensure!(server.status()?.success(), "the proofs failed");
    Ok(())
}
