//! The `lastbyte` command.

use anyhow::{Result, ensure};
use clap::{Args, Parser, builder::RangedU64ValueParser};
use lastbyte::plan::{Request, Shard, network, setup, units};
use lastbyte::{report::Report, results::Engine};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Measures what post-quantum TLS 1.3 costs in time to last byte, on an emulated network.
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Takes samples, or resumes taking them, and reports on them
    Run(Box<Run>),
    /// Merges runs into report.html and report.json
    Report {
        /// Folders that `lastbyte run` wrote
        #[arg(required = true, value_name = "DIR")]
        folders: Vec<PathBuf>,
        /// Where to write the report [default: the first DIR]
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
        #[command(flatten)]
        comparison: Comparison,
    },
    /// Lists the named set-ups and networks
    Presets,
}

#[derive(Args)]
struct Run {
    /// Where to keep the results [default: a name made from the plan]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Takes only part I of N of each case's samples
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// The link [default: netem if the kernel has it]
    #[arg(long)]
    engine: Option<Engine>,
    /// The most links in use at once [default: 64 for each core up to 256; 16 with --server-cmd]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=1024))]
    links: Option<usize>,
    /// Prints the plan as JSON, and measures nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    comparison: Comparison,
    #[command(flatten)]
    request: Request,
}

#[derive(Args)]
struct Comparison {
    /// The set-up to compare the others with [default: the first]
    #[arg(long, value_name = "SETUP")]
    baseline: Option<String>,
    /// The report says from which size the overhead is below this
    #[arg(long, value_name = "PERCENT", default_value = "10%", value_parser = units::percent)]
    threshold: f64,
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Run(options) => run(*options),
        Command::Report {
            folders,
            out,
            comparison,
        } => report(&folders, out.as_ref().unwrap_or(&folders[0]), &comparison),
        Command::Presets => presets(),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("error: {}", format!("{error:#}").trim_end());
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run(options: Run) -> Result<()> {
    let Run { shard, .. } = options;
    let plan = options.request.into_plan()?;
    if let Some(name) = &options.comparison.baseline {
        ensure!(
            plan.setup(name).is_some(),
            "--baseline {name:?} is not one of the plan's set-ups"
        );
    }
    if options.dry_run {
        return print(&serde_json::to_string_pretty(&plan)?);
    }
    let out = options.out.unwrap_or_else(|| {
        let name = format!("lastbyte-{:08x}", plan.fingerprint() >> 32);
        match shard.count {
            1 => name.into(),
            count => format!("{name}-{}of{count}", shard.index).into(),
        }
    });
    measure(&plan, shard, options.engine, options.links, &out)?;
    // With more shards than samples, some have nothing to do.
    if plan.cases.iter().all(|c| shard.samples(c).next().is_none()) {
        return Ok(());
    }
    report(std::slice::from_ref(&out), &out, &options.comparison)
}

#[cfg(target_os = "linux")]
use lastbyte::lab::run as measure;

#[cfg(not(target_os = "linux"))]
fn measure(
    _: &lastbyte::plan::Plan,
    _: Shard,
    _: Option<Engine>,
    _: Option<usize>,
    _: &Path,
) -> Result<()> {
    anyhow::bail!("network namespaces are not allowed here: measuring needs Linux")
}

fn report(folders: &[PathBuf], out: &Path, comparison: &Comparison) -> Result<()> {
    let baseline = comparison.baseline.as_deref();
    let report = Report::new(folders, baseline, comparison.threshold)?;
    let page = report.write(out)?;
    eprintln!("The report is {}", page.display());
    print(report.to_string().trim_end())?;
    for warning in &report.warnings {
        eprintln!("warning: {warning}");
    }
    let none_worked = report.cases.iter().all(|c| c.failed() == c.samples);
    ensure!(!none_worked, "no connection succeeded");
    Ok(())
}

fn presets() -> Result<()> {
    let mut text = String::from("Set-ups (--setup)\n");
    for (name, kex, cert) in setup::PRESETS {
        text += &format!("  {name:<10} --kex {kex:<16} --cert {cert}\n");
    }
    text += "\nNetworks (--network)";
    for (network, source) in network::presets() {
        text += &format!("\n  {network}\n      from {source}");
    }
    print(&text)
}

/// A reader that has seen enough, such as `head`, is no error.
fn print(text: &str) -> Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        outcome => Ok(outcome?),
    }
}
