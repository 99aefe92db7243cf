//! The edit-and-check loop: a tree of forked provers, each paused after loading some files.
//!
//! A checkpoint's socket is named after all that it has loaded, so checkouts share whatever they
//! have in common. `proofs/prover/server.ml` is the other end.

use super::plugin;
use super::prover::{Prover, key};
use super::source::{self, Source};
use crate::shell::root;
use anyhow::{Context, Result, bail, ensure};
use std::fs;
use std::io::{BufRead, BufReader, ErrorKind, Write};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::rc::Rc;
use std::time::{Duration, Instant};

/// How many checkpoints after files of ours stay in memory. The least recently used go first.
const KEPT: usize = 160;

/// The seconds for a phrase in a file that is only needed, not being edited.
const NEEDED_FILE_LIMIT: u32 = 600;

pub fn check(prover: &Prover, file: &Path, limit: u32) -> Result<()> {
    let start = Instant::now();
    let file = fs::canonicalize(file).unwrap_or(file.into());
    let plan = source::plan(prover, &file)?;
    let folder = sockets(prover);
    fs::create_dir_all(&folder)?;

    let mut chain = vec![folder.join("core")];
    let mut state = String::new();
    for stage in &plan.stages {
        for file in stage {
            state = key(format!("{state} {} {}", file.module, file.data_key));
        }
        let kind = if stage[0].is_library { "lib" } else { "own" };
        chain.push(folder.join(format!("{kind}-{state}")));
    }
    for socket in &chain[1..] {
        fs::write(socket.with_extension("used"), "used")?;
    }
    evict(&folder)?;
    let reached = match chain.iter().rposition(|socket| is_bound(socket)) {
        Some(index) => index,
        None => start_core(prover, &chain[0]).map(|()| 0)?,
    };
    for (index, stage) in plan.stages.iter().enumerate().skip(reached) {
        let (from, to) = (&chain[index], &chain[index + 1]);
        load(prover, from, stage, Some(to), limit.max(NEEDED_FILE_LIMIT))?;
    }
    let last = &chain[chain.len() - 1];
    let target = std::slice::from_ref(&plan.target);
    load(prover, last, target, None, limit)?;
    println!("ok: {} in {:.1?}", plan.target.name, start.elapsed());
    Ok(())
}

/// Checkpoints exit when their sockets are gone.
pub fn stop_all(prover: &Prover) -> Result<()> {
    match fs::remove_dir_all(sockets(prover)) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error.into()),
        _ => Ok(()),
    }
}

fn sockets(prover: &Prover) -> PathBuf {
    prover.folder.join("run")
}

/// Also true while the checkpoint is still loading: requests then wait for it.
fn is_bound(socket: &Path) -> bool {
    match UnixStream::connect(socket) {
        Ok(_) => true,
        Err(error) => {
            if error.kind() == ErrorKind::ConnectionRefused {
                fs::remove_file(socket).ok();
            }
            false
        }
    }
}

fn start_core(prover: &Prover, socket: &Path) -> Result<()> {
    eprintln!("starting the server; `cargo xtask prove --stop` ends it");
    let mut server = prover.server();
    server.arg("listen").arg(socket).stdin(Stdio::null());
    let mut server = server.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    while !is_bound(socket) {
        if let Some(status) = server.try_wait()? {
            ensure!(is_bound(socket), "the server stopped: {status}");
        }
        std::thread::sleep(Duration::from_millis(200));
    }
    Ok(())
}

/// Loads files in a fork of the checkpoint `from`, which stays as the checkpoint `to` if given.
fn load(
    prover: &Prover,
    from: &Path,
    files: &[Rc<Source>],
    to: Option<&Path>,
    limit: u32,
) -> Result<()> {
    let mut plugins = String::new();
    for file in files {
        plugins += &format!("{}\n", plugin::compile(prover, file)?.display());
    }
    if to.is_some_and(is_bound) {
        return Ok(());
    }
    let name = &files[files.len() - 1].name;
    // A library writes to a log, so that it goes on loading if this command is interrupted.
    let log = to.filter(|_| files[0].is_library).map(|to| {
        eprintln!("loading {name} and what it needs, once for all later checks");
        to.with_extension("log")
    });
    let or_dash = |path: Option<&Path>| path.unwrap_or("-".as_ref()).display().to_string();
    let mut server = UnixStream::connect(from).context("a checkpoint has gone: run this again")?;
    write!(
        server,
        "{}\n{}\n{}\nKEEL25519_PHRASE_LIMIT={limit}\n{plugins}\n",
        root().display(),
        or_dash(log.as_deref()),
        or_dash(to),
    )?;
    let mut answered = false;
    for line in BufReader::new(server).split(b'\n') {
        let line = line.context("a checkpoint has gone: run this again")?;
        match &*String::from_utf8_lossy(&line) {
            "@@ok" => return Ok(()),
            "@@failed" => answered = true,
            "" => {}
            line => println!("{line}"),
        }
    }
    // Two checkouts can ask for one checkpoint at the same moment, and only one fork gets to bind.
    if !answered && to.is_some_and(is_bound) {
        return Ok(());
    }
    match log {
        Some(log) => bail!("{name} failed: see {}", log.display()),
        None => bail!("{name} failed"),
    }
}

fn evict(folder: &Path) -> Result<()> {
    let mut own = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with("own-") && name.ends_with(".used") {
            let used = entry.metadata().and_then(|file| file.modified());
            own.push((used.ok(), entry.path()));
        }
    }
    own.sort();
    for (_, stamp) in own.iter().rev().skip(KEPT) {
        // Another checkout may be evicting too.
        fs::remove_file(stamp.with_extension("")).ok();
        fs::remove_file(stamp).ok();
    }
    Ok(())
}
