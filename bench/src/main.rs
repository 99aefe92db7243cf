//! `cargo xtask bench`. `docs/performance.md` describes the method.

mod chart;
mod measure;
mod report;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod routines;

use anyhow::{Context, Result, ensure};
use clap::{Parser, ValueEnum};
use keel25519_bench::peers::{self, Library, REFERENCE};
use keel25519_bench::workload::{self, Input, Operation, Runner};
use report::Results;
use std::path::{Path, PathBuf};

/// Times keel25519 against its peers. Leave the machine idle meanwhile.
#[derive(Parser)]
#[command(bin_name = "cargo xtask bench")]
struct Options {
    /// Only these operations
    #[arg(long = "op", value_delimiter = ',')]
    operations: Vec<Operation>,
    /// Only the libraries and back ends whose names contain one of these; AWS-LC always runs
    #[arg(long = "peer", value_delimiter = ',')]
    peers: Vec<String>,
    /// Samples of each library on each operation
    #[arg(long, default_value_t = 640, value_parser = clap::value_parser!(u32).range(measure::PARTS as i64..))]
    rounds: u32,
    /// 40 rounds: a rough figure in a few seconds
    #[arg(long, conflicts_with = "rounds")]
    quick: bool,
    /// Time only the field routines of the assembly back ends
    #[arg(long, conflicts_with_all = ["operations", "peers", "samples", "write"])]
    routines: bool,
    /// Save every sample as JSON
    #[arg(long, value_name = "FILE")]
    samples: Option<PathBuf>,
    /// Rewrite the tables in docs/performance.md, and docs/speed.svg
    #[arg(long, conflicts_with_all = ["operations", "peers"])]
    write: bool,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let rounds = if options.quick {
        40
    } else {
        options.rounds as usize
    };
    if !options.routines {
        time_operations(&options, rounds)?;
    }
    #[cfg(all(target_arch = "x86_64", target_os = "linux"))]
    if options.operations.is_empty() && options.peers.is_empty() {
        let table = routines::markdown(rounds)?;
        print!("\n{table}");
        if options.write {
            report::rewrite_section(&docs().join("performance.md"), "routines", &table)?;
        }
    }
    Ok(())
}

fn docs() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs")
}

fn time_operations(options: &Options, rounds: usize) -> Result<()> {
    let libraries = select(&options.peers)?;
    let inputs = workload::inputs();
    let mut columns = Vec::new();
    for &operation in Operation::value_variants() {
        if options.operations.is_empty() || options.operations.contains(&operation) {
            let runners = checked_runners(&libraries, operation, inputs)?;
            columns.push((operation, measure::interleave(&runners, rounds)));
        }
    }
    let results = Results {
        cpu: report::cpu(),
        rounds,
        libraries,
        columns,
    };
    print!("{}", results.markdown());
    if results.is_noisy() {
        eprintln!("warning: some ratios wander by over 10%; stop other work, or raise --rounds");
    }

    if let Some(path) = &options.samples {
        std::fs::write(path, results.raw_samples().to_string())
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    if options.write {
        report::rewrite_section(
            &docs().join("performance.md"),
            "operations",
            &results.markdown(),
        )?;
        chart::draw(&results, &docs().join("speed.svg"))?;
    }
    Ok(())
}

fn select(filters: &[String]) -> Result<Vec<Library>> {
    let mut libraries = peers::all();
    let names: Vec<_> = libraries.iter().map(|library| library.name).collect();
    for filter in filters {
        ensure!(
            names.iter().any(|name| name.contains(filter)),
            "no library matches {filter}: choose from {}",
            names.join(", ")
        );
    }
    libraries.retain(|Library { name, .. }| {
        filters.is_empty()
            || *name == REFERENCE
            || filters.iter().any(|filter| name.contains(filter))
    });
    Ok(libraries)
}

/// A wrong answer can be fast, so the libraries must first agree on a sample of the inputs.
fn checked_runners(
    libraries: &[Library],
    operation: Operation,
    inputs: &'static [Input],
) -> Result<Vec<Runner>> {
    let runners: Vec<_> = libraries
        .iter()
        .map(|library| (library.runner)(operation, inputs))
        .collect();
    for input in (0..inputs.len()).step_by(16) {
        let expected = match operation {
            Operation::Verify => workload::verdict(true),
            _ => runners[0](input),
        };
        for (library, run) in libraries.iter().zip(&runners) {
            ensure!(
                run(input) == expected,
                "{}: {} disagrees on input {input}",
                operation.title(),
                library.title
            );
        }
    }
    Ok(runners)
}
