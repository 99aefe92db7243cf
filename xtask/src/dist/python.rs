//! The wheels and the source distribution, by maturin.

use super::dependencies::{PYTHON_MANIFEST, PYTHON_PACKAGE};
use super::platform::{Platform, System};
use super::release::{Release, VERSION, copy, list, write};
use anyhow::{Context, Result, ensure};
use devkit::shell::{self, root};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub fn wheel(release: &Release, platform: Platform) -> Result<()> {
    println!("-- the wheel for {}", platform.target);
    let compatibility = match platform.system {
        System::Glibc => "manylinux2014",
        System::Musl => "musllinux_1_2",
        System::MacOs | System::Windows => "pypi",
    };
    let mut maturin = release.toolchain.compiler("maturin", platform);
    maturin
        .args(["build", "--quiet", "--release", "--locked"])
        .args([
            "--target",
            platform.target,
            "--compatibility",
            compatibility,
        ])
        // maturin has linker scripts of its own, so in Cargo's folder the two would undo each other's work.
        .env("CARGO_TARGET_DIR", release.toolchain.folder.join("maturin"));
    // For Windows, maturin's use of Zig misspells the entry point of a module inside a package. MinGW links that one.
    if platform.system != System::Windows {
        maturin.arg("--zig");
    }

    // maturin takes licences only from beside pyproject.toml.
    let notices = root().join("bindings/python/LICENSE-THIRD-PARTY");
    write(
        &notices,
        &release.catalogue.notices(PYTHON_PACKAGE, &[platform])?,
    )?;
    let wheel = run(release, &mut maturin);
    fs::remove_file(notices)?;
    let wheel = wheel?;
    if platform.system == System::Musl {
        name_musl_as_alpine_does(release, platform, &wheel)?;
    }
    release.audit(&wheel)
}

/// Zig links to `libc.so`, which auditwheel does not know for musl. musl's loader takes either name for its own.
fn name_musl_as_alpine_does(release: &Release, platform: Platform, wheel: &Path) -> Result<()> {
    let (tools, staging) = (&release.toolchain, release.staging("python")?);
    let unpacked = staging.join(format!("keel25519-{VERSION}"));
    shell::captured(
        tools
            .command("wheel")
            .args(["unpack", "--dest"])
            .args([&*staging, wheel]),
    )?;
    shell::run(
        tools
            .command("patchelf")
            .args(["--replace-needed", "libc.so"])
            .arg(format!("libc.musl-{}.so.1", platform.processor()))
            .arg(unpacked.join("keel25519/_native.abi3.so")),
    )?;
    shell::captured(
        tools
            .command("wheel")
            .args(["pack", "--dest-dir"])
            .args([&release.out, &unpacked])
            .env("SOURCE_DATE_EPOCH", &release.timestamp),
    )
    .map(drop)
}

pub fn source_distribution(release: &Release) -> Result<()> {
    run(release, release.toolchain.command("maturin").arg("sdist")).map(drop)
}

/// Returns the one file that maturin makes.
fn run(release: &Release, maturin: &mut Command) -> Result<PathBuf> {
    let staging = release.staging("python")?;
    shell::captured(
        maturin
            .args(["--manifest-path", PYTHON_MANIFEST, "--out"])
            .arg(&staging)
            .env("SOURCE_DATE_EPOCH", &release.timestamp),
    )?;
    let made = list(&staging)?.pop().context("maturin made nothing")?;
    let name = made.strip_prefix(&staging)?;
    ensure!(
        name.to_string_lossy()
            .starts_with(&format!("keel25519-{VERSION}")),
        "the version in {PYTHON_MANIFEST} is not {VERSION}"
    );
    let file = release.out.join(name);
    copy(&made, &file)?;
    Ok(file)
}
