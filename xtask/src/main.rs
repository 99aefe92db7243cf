//! Development commands: `cargo xtask --help`.

mod lint;
mod prove;
mod shell;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run rustfmt and clippy, with warnings denied
    Lint,
    /// Run the HOL Light proofs
    Prove(prove::Args),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Lint => lint::run(),
        Task::Prove(args) => prove::run(&args),
    }
}
