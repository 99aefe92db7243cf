//! `cargo xtask lint`.

use crate::shell::{self, command};
use anyhow::Result;

pub fn run() -> Result<()> {
    shell::run(command("cargo").args(["fmt", "--all", "--check"]))?;
    shell::run(
        command("cargo")
            .args(["clippy", "--locked", "--workspace", "--all-targets"])
            .args(["--all-features", "--", "-D", "warnings"]),
    )
}
