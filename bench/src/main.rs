//! `cargo xtask bench`. `docs/performance.md` describes the method.

mod batches;
mod chart;
mod cold;
mod heap;
#[cfg(target_arch = "x86_64")]
mod ladders;
mod measure;
mod pages;
mod record;
mod report;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod routines;
mod scaling;

use anyhow::{Context, Result, ensure};
use clap::{Parser, ValueEnum};
use devkit::shell;
use keel25519_bench::peers::{self, Library, REFERENCE};
use keel25519_bench::workload::{self, Input, Operation, Runner};
use record::{Record, Role};
use report::Results;
use std::path::PathBuf;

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
    /// Build lib25519 if need be, and replace this CPU's file in bench/data, and then --render
    #[arg(long, conflicts_with_all = ["operations", "peers"])]
    write: bool,
    /// Time nothing: rewrite the figures in docs/performance.md, the chart and the README from bench/data
    #[arg(long, exclusive = true)]
    render: bool,
    /// Time only our batches against our single calls, from 8 to 100,000 items
    #[arg(long, conflicts_with_all = ["operations", "peers", "samples", "write", "routines"])]
    scaling: bool,
    /// Time only single calls with cold caches
    #[arg(long, conflicts_with_all = ["operations", "samples", "write", "routines", "scaling"])]
    cold: bool,
    /// Time the first call of this library, as the child of a full run
    #[arg(long, hide = true, requires = "operations")]
    first_call: Option<String>,
}

fn main() -> Result<()> {
    let options = Options::parse();
    if let Some(library) = &options.first_call {
        return cold::print_first_call(library, options.operations[0]);
    }
    let rounds = if options.quick {
        40
    } else {
        options.rounds as usize
    };
    let largest_batch = if rounds > 40 { 100_000 } else { 2_000 };
    if options.render {
        return pages::write();
    }
    if options.scaling {
        println!("{}", scaling::markdown(workload::inputs(), largest_batch));
        return Ok(());
    }
    if options.cold {
        let libraries = select(&options.peers)?;
        println!(
            "{}",
            cold::cold_caches(&libraries, workload::inputs(), rounds.div_ceil(10))?
        );
        return Ok(());
    }
    if options.routines {
        #[cfg(all(target_arch = "x86_64", target_os = "linux"))]
        println!("{}", routines::markdown(rounds)?);
        return Ok(());
    }
    let commit = options.write.then(record::commit).transpose()?;
    if options.write && cfg!(target_arch = "x86_64") {
        shell::run(&mut std::process::Command::new(
            shell::root().join("bench/lib25519.sh"),
        ))?;
    }
    peers::ed25519_simd::build()?;

    let inputs = workload::inputs();
    let results = time_operations(&options, inputs, rounds)?;
    let mut record = Record::new(&results);
    println!("{}", pages::operations(&record));
    warn_of_losses(&record);
    if !(options.operations.is_empty() && options.peers.is_empty()) {
        return Ok(());
    }
    let mut publish = |name: &str, text: String| {
        println!("{text}");
        record
            .sections
            .insert(name.into(), text.lines().map(String::from).collect());
    };
    let (libraries, few) = (&results.libraries, rounds.div_ceil(10));
    #[cfg(target_arch = "x86_64")]
    publish("ladders", ladders::markdown(inputs, rounds));
    publish("cold", cold::cold_caches(libraries, inputs, few)?);
    publish("first", cold::first_calls(libraries, inputs, few)?);
    publish("preparing", batches::preparing(inputs, rounds));
    publish("batches", batches::against_single_calls(inputs, rounds / 2));
    publish("scaling", scaling::markdown(inputs, largest_batch));
    #[cfg(all(target_arch = "x86_64", target_os = "linux"))]
    publish("routines", routines::markdown(rounds)?);
    if let Some(commit) = commit {
        record.save(commit)?;
        pages::write()?;
    }
    Ok(())
}

fn warn_of_losses(record: &Record) {
    for loss in record.losses_to(&[Role::OtherBackend]) {
        eprintln!("warning: {loss}; change this CPU's tuning in kernelgen/src/targets/mod.rs");
    }
    for loss in record.losses_to(&[Role::Reference, Role::Peer]) {
        eprintln!("note: {loss}");
    }
}

fn time_operations(options: &Options, inputs: &'static [Input], rounds: usize) -> Result<Results> {
    let libraries = select(&options.peers)?;
    let mut columns = Vec::new();
    for &operation in Operation::value_variants() {
        if options.operations.is_empty() || options.operations.contains(&operation) {
            let (call, inputs) = match operation.on_long_message() {
                Some((call, length)) => (call, workload::with_long_message(inputs, length)),
                None if operation == Operation::OneBadBatch => {
                    (operation, workload::with_bad_items(inputs))
                }
                None => (operation, inputs),
            };
            let runners = checked_runners(&libraries, call, inputs)?;
            // One call on a mebibyte takes longer than a usual sample.
            let weight = match inputs[0].message.len() {
                ..0x10_0000 => operation.items(),
                _ => measure::CALLS,
            };
            let present: Vec<_> = runners.iter().flatten().collect();
            // So that a batch's column takes no longer than a single call's.
            let rounds = (rounds * measure::CALLS / operation.items().max(measure::CALLS))
                .max(measure::PARTS);
            let mut samples = measure::interleave(&present, rounds, weight).into_iter();
            let column = runners
                .iter()
                .map(|run| run.as_ref().and_then(|_| samples.next()));
            columns.push((operation, column.collect()));
        }
    }
    let results = Results {
        cpu: devkit::cpu::description(),
        rounds,
        libraries,
        columns,
    };
    if results.is_noisy() {
        eprintln!("warning: some ratios wander by over 10%; stop other work, or raise --rounds");
    }

    if let Some(path) = &options.samples {
        std::fs::write(path, results.raw_samples().to_string())
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(results)
}

fn select(filters: &[String]) -> Result<Vec<Library>> {
    let mut libraries = peers::all()?;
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
) -> Result<Vec<Option<Runner>>> {
    let runners: Vec<_> = libraries
        .iter()
        .map(|library| (library.runner)(operation, inputs))
        .collect();
    let signs = operation == Operation::Sign;
    let comparable: Vec<_> = (libraries.iter().zip(&runners))
        .filter(|(library, _)| !(signs && library.signs_at_random()))
        .filter_map(|(library, run)| Some((library, run.as_ref()?)))
        .collect();
    for input in (0..inputs.len()).step_by(operation.items().max(16)) {
        let expected = match operation {
            Operation::Verify
            | Operation::VerifyPrepared
            | Operation::StrictBatch
            | Operation::VerifyBatch => workload::verdict(true),
            _ => comparable[0].1(input),
        };
        for (library, run) in &comparable {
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
