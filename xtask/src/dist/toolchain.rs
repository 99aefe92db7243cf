//! The tools that build for every platform on one Linux machine: Rust's targets, with Zig as linker and C compiler.

use super::platform::{PLATFORMS, Platform, System};
use anyhow::{Context, Result, ensure};
use devkit::shell::{self, command, root};
use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

/// That of manylinux2014, and the oldest that Rust supports.
const OLDEST_GLIBC: &str = "2.17";
/// The first for Arm64. Left to themselves, Zig would link for 13, and maturin would tag the wheel for less.
const OLDEST_MACOS: &str = "11.0";

pub struct Toolchain {
    /// Holds the tools and the compilers' output, from one run to the next.
    pub folder: PathBuf,
    pub host: Platform,
    search_path: OsString,
    cargo_home: PathBuf,
}

impl Toolchain {
    /// Installs what needs no root, and names whatever else is missing.
    pub fn install(platforms: &[Platform], needs_maven: bool) -> Result<Self> {
        let host = shell::captured(command("rustc").args(["--print", "host-tuple"]))?;
        let host = PLATFORMS
            .into_iter()
            .find(|platform| platform.target == host.trim() && platform.system == System::Glibc)
            .context("a release is built on x86-64 or Arm64 Linux, with glibc")?;
        require_programs(platforms, needs_maven)?;
        for platform in platforms {
            add_target(platform.target)?;
        }

        let folder = root().join("target/dist");
        let tools = folder.join("tools");
        if !tools.join("bin/pip").exists() {
            shell::run(command("python3").args(["-m", "venv"]).arg(&tools))
                .context("Python's venv is needed: python3-venv on Debian")?;
        }
        let inherited = env::var_os("PATH").unwrap_or_default();
        let folders = [tools.join("bin")].into_iter();
        let toolchain = Self {
            folder,
            host,
            search_path: env::join_paths(folders.chain(env::split_paths(&inherited)))?,
            cargo_home: env::var_os("CARGO_HOME")
                .map(PathBuf::from)
                .or_else(|| Some(env::home_dir()?.join(".cargo")))
                .context("set HOME or CARGO_HOME")?,
        };
        let mut pip = toolchain.command("pip");
        shell::run(pip.args([
            "install",
            "--quiet",
            "-r",
            "xtask/src/dist/requirements.txt",
        ]))?;
        Ok(toolchain)
    }

    /// A command that finds the installed tools.
    pub fn command(&self, program: &str) -> Command {
        let mut command = command(program);
        command.env("PATH", &self.search_path);
        command
    }

    /// A command that runs Cargo. Its flags replace the user's, and keep this machine's paths out of the result.
    pub fn compiler(&self, program: &str, platform: Platform) -> Command {
        let mut flags = vec![
            format!("--remap-path-prefix={}=/cargo", self.cargo_home.display()),
            format!("--remap-path-prefix={}=/keel25519", root().display()),
        ];
        if platform.system == System::Musl {
            // Rust links musl statically by default, and then makes no shared library.
            flags.push("-Ctarget-feature=-crt-static".into());
        }
        let mut command = self.command(program);
        command
            .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
            .env("CARGO_PROFILE_RELEASE_STRIP", "symbols");
        if platform.system == System::MacOs {
            command.env("MACOSX_DEPLOYMENT_TARGET", OLDEST_MACOS);
        }
        command
    }

    /// Builds a package of the workspace, and returns the folder that holds the result.
    pub fn build(&self, package: &str, platform: Platform) -> Result<PathBuf> {
        let target = match platform.system {
            System::Glibc => format!("{}.{OLDEST_GLIBC}", platform.target),
            _ => platform.target.to_owned(),
        };
        let output = self.folder.join("cargo");
        shell::run(
            self.compiler("cargo-zigbuild", platform)
                .args(["zigbuild", "--quiet", "--release", "--locked"])
                .args(["--package", package, "--target", &target])
                .env("CARGO_TARGET_DIR", &output),
        )?;
        Ok(output.join(platform.target).join("release"))
    }
}

fn require_programs(platforms: &[Platform], needs_maven: bool) -> Result<()> {
    let mut programs = Vec::from(["python3", "make", "tar", "gzip"].map(String::from));
    let linux = platforms.iter().filter(|platform| platform.is_linux());
    programs.extend(linux.map(|platform| platform.binutils_prefix() + "ld"));
    if platforms
        .iter()
        .any(|platform| platform.system == System::Windows)
    {
        programs.push("x86_64-w64-mingw32-gcc".into());
    }
    if needs_maven {
        programs.extend(["mvn", "javadoc"].map(String::from));
    }
    programs.sort();
    programs.dedup();
    programs.retain(|program| command(program).arg("--version").output().is_err());
    ensure!(
        programs.is_empty(),
        "cannot find {}. On Debian: apt-get install python3-venv make maven default-jdk-headless \
         binutils-x86-64-linux-gnu binutils-aarch64-linux-gnu gcc-mingw-w64-x86-64-posix",
        programs.join(", ")
    );
    Ok(())
}

fn add_target(target: &str) -> Result<()> {
    let folder =
        shell::captured(command("rustc").args(["--print=target-libdir", "--target", target]))?;
    if PathBuf::from(folder.trim()).is_dir() {
        return Ok(());
    }
    shell::run(command("rustup").args(["target", "add", target]))
        .with_context(|| format!("install Rust's standard library for {target}"))
}
