//! `cargo xtask gen`.

use crate::shell::root;
use anyhow::Result;
use kernelgen::emit;
use std::fs;

pub fn run() -> Result<()> {
    let files = emit::files()?;
    for folder in emit::FOLDERS.map(|folder| root().join(folder)) {
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        fs::create_dir_all(&folder)?;
    }
    for (path, text) in files {
        fs::write(root().join(path), text)?;
    }
    Ok(())
}
