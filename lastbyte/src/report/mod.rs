//! Turns results into a table, JSON and an HTML page.

mod charts;
mod figures;
mod findings;
pub mod format;
mod page;
pub mod stats;
pub mod summary;
mod table;

use crate::plan::{OwnServer, Shard, setup::Setup};
use crate::results::{self, Engine, Environment, Run};
use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde::Serialize;
use std::path::{Path, PathBuf};
use summary::Summary;

pub(crate) const REMEDY: &str =
    "Stop other work, run as root (for real-time priority), or lower --links.";

#[derive(Serialize)]
pub struct Report {
    pub version: u32,
    pub title: String,
    pub baseline: String,
    pub threshold_percent: f64,
    pub warnings: Vec<String>,
    pub findings: Vec<findings::Finding>,
    pub setups: Vec<Setup>,
    pub server: Option<OwnServer>,
    pub cases: Vec<Summary>,
    pub figures: Vec<figures::Figure>,
    pub runs: Vec<Source>,
}

#[derive(Serialize)]
pub struct Source {
    pub folder: String,
    pub engine: Engine,
    pub seed: u64,
    pub shard: Shard,
    pub environments: Vec<Environment>,
}

impl Report {
    /// Without a `baseline`, the first run's first set-up is one.
    pub fn new(folders: &[PathBuf], baseline: Option<&str>, threshold: f64) -> Result<Self> {
        let folders = folders
            .iter()
            .unique_by(|folder| folder.canonicalize().ok());
        let runs: Vec<Run> = folders.map(|folder| Run::read(folder)).try_collect()?;
        let mut setups = summary::setups(&runs)?;
        if let Some(name) = baseline {
            let names = setups.iter().map(|setup| &setup.name).join(", ");
            let position = setups.iter().position(|setup| setup.name == name);
            let position = position.with_context(|| format!("choose --baseline from {names}"))?;
            setups[..=position].rotate_right(1);
        }
        let cases = summary::summaries(&runs, &setups);
        ensure!(
            !cases.is_empty() && !setups.is_empty(),
            "there are no samples yet; repeat the run's command to take them"
        );
        let plan = &runs[0].manifest.plan;
        let source = |Run {
                          folder, manifest, ..
                      }: &Run| Source {
            folder: folder.display().to_string(),
            engine: manifest.engine,
            seed: manifest.plan.seed,
            shard: manifest.shard,
            environments: manifest.environments.clone(),
        };
        Ok(Self {
            version: 1,
            title: plan.title.clone(),
            baseline: setups[0].name.clone(),
            threshold_percent: threshold,
            warnings: findings::warnings(&runs, &cases),
            findings: findings::findings(&cases, threshold),
            figures: figures::figures(&runs, &setups, &cases)?,
            runs: runs.iter().map(source).collect(),
            server: plan.server.clone(),
            setups,
            cases,
        })
    }

    /// Writes `report.json` and `report.html`, and returns the path of the page.
    pub fn write(&self, folder: &Path) -> Result<PathBuf> {
        std::fs::create_dir_all(folder)
            .with_context(|| format!("cannot make {}; choose another --out", folder.display()))?;
        results::replace(
            &folder.join("report.json"),
            &serde_json::to_vec_pretty(self)?,
        )?;
        let page = folder.join("report.html");
        results::replace(&page, page::render(self).as_bytes())?;
        Ok(page)
    }
}

fn by_network(summaries: &[Summary]) -> impl Iterator<Item = &[Summary]> {
    summaries.chunk_by(|a, b| a.network == b.network)
}
