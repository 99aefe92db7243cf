//! Takes the samples of a plan: real TLS over kernel TCP, between namespaces of its own.

mod client;
mod environment;
mod governor;
mod host;
mod lane;
mod link;
mod netlink;
mod own_server;
mod progress;
mod schedule;
mod server;
mod sys;

use crate::plan::{Plan, Shard, chain::read_certificates, name_of};
use crate::results::{Engine, Manifest, Recorder};
use crate::tls::{Endpoints, chain::Authority};
use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use std::fs::File;
use std::io::{BufRead, Read};
use std::path::{Path, PathBuf};
use std::{thread, time::Duration};

/// Real-time priorities, where they are allowed: a handshake's arithmetic never holds up a link.
const ENDPOINT_PRIORITY: i32 = 1;
const LINK_PRIORITY: i32 = 2;

/// Takes whatever samples `out` still lacks. Call it before any other thread starts.
pub fn run(
    plan: &Plan,
    shard: Shard,
    engine: Option<Engine>,
    links: Option<usize>,
    out: &Path,
) -> Result<()> {
    let environment = environment::describe(host::isolate()?);
    let cores = environment.cores;
    let engine = match engine {
        Some(engine) => check_kernel(plan, engine),
        None => {
            check_kernel(plan, Engine::Netem).or_else(|_| check_kernel(plan, Engine::Userspace))
        }
    }?;
    let manifest = Manifest {
        version: Manifest::VERSION,
        engine,
        shard,
        environments: vec![environment],
        plan: plan.clone(),
    };
    let (mut recorder, taken) = Recorder::open(out, manifest)?;
    let jobs = schedule::jobs(plan, shard, &taken);
    let kept: usize = taken.into_iter().map(|samples| samples.len()).sum();
    eprintln!(
        "Taking {} samples over {} links into {} ({kept} already there). If it stops, the same \
         command resumes it.",
        jobs.len(),
        name_of(&engine),
        out.display()
    );
    if jobs.is_empty() {
        return Ok(());
    }
    recorder.save_manifest()?;

    let meter = environment::Meter::start();
    let (server_folder, default_links) = match plan.server {
        Some(_) => (own_server::prepare(out, plan)?, 16),
        None => (PathBuf::new(), (64 * cores).min(256)),
    };
    let bench = lane::Bench {
        plan,
        engine,
        endpoints: endpoints(plan)?,
        server_folder,
    };
    let governor = governor::Governor::new(links.unwrap_or(default_links), cores);
    let most_links = schedule::run(&bench, &jobs, governor, &mut recorder)?;
    if let Some(environment) = recorder.manifest.environments.last_mut() {
        environment.usage = Some(meter.usage(most_links));
    }
    recorder.save_manifest()
}

fn check_kernel(plan: &Plan, engine: Engine) -> Result<Engine> {
    let mut path = lane::Path::create(engine)?;
    let networks = plan.cases.iter().map(|case| &case.network);
    for network in networks.unique_by(|network| &network.congestion) {
        path.check(network)?;
    }
    Ok(engine)
}

fn endpoints(plan: &Plan) -> Result<Vec<Endpoints>> {
    let own_ca = plan.server.as_ref().and_then(|server| server.ca.as_deref());
    let roots = own_ca.map(read_certificates).transpose()?;
    let mut authority = Authority::default();
    let endpoints = plan.setups.iter().map(|setup| {
        Endpoints::new(setup, &mut authority, roots.as_deref().unwrap_or_default())
            .with_context(|| format!("cannot make the certificates of set-up {:?}", setup.name))
    });
    endpoints.collect()
}

/// Locks a results folder, waiting a little for a run that has just been killed to let go.
pub(crate) fn lock(folder: &File) -> Result<()> {
    for _ in 0..40 {
        if sys::try_lock(folder) {
            return Ok(());
        }
        thread::sleep(Duration::from_millis(50));
    }
    bail!("the folder is locked")
}

fn read_http_head(stream: &mut impl BufRead) -> Result<Vec<u8>> {
    let (mut head, mut stream) = (Vec::new(), stream.take(1 << 16));
    while !(head.ends_with(b"\n\r\n") || head.ends_with(b"\n\n")) {
        let length = stream.read_until(b'\n', &mut head)?;
        ensure!(length > 0, "the HTTP headers ended early or passed 64 KiB");
    }
    Ok(head)
}
