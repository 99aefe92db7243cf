//! What the user asked for, in a plan file and in flags, and how it becomes a [`Plan`].

use super::setup::{self, Setup};
use super::sweep::{self, Sweep};
use super::{Case, Chart, Figure, MAX_SAMPLES, OwnServer, Plan, units};
use crate::text::{self, MIB};
use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use itertools::{Itertools, iproduct};
use serde::Deserialize;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

const FILE_VERSION: u32 = 1;
const MAX_SETUPS: usize = 64;
const MADWEB_2024: &str = include_str!("../../plans/madweb-2024.toml");

/// Flags, which override the plan file.
#[derive(Args, Debug, Default)]
pub struct Request {
    /// A plan file, or the built-in madweb-2024
    #[arg(long, value_name = "FILE.toml")]
    pub plan: Option<PathBuf>,
    /// Connections for each case [default: 20]
    #[arg(long, value_name = "N")]
    pub samples: Option<u32>,
    /// Decides every loss and delay [default: 1]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Gives up on a connection after this long [default: 60s, more for slow transfers]
    #[arg(long, value_name = "TIME")]
    pub timeout: Option<String>,
    /// The report's heading
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,
    #[command(flatten)]
    pub sweep: Sweep,
    #[command(flatten)]
    pub server: Option<OwnServer>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct PlanFile {
    version: Option<u32>,
    title: Option<String>,
    seed: Option<u64>,
    timeout: Option<String>,
    samples: Option<u32>,
    setups: BTreeMap<String, NamedSetup>,
    sweep: Vec<toml::Table>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NamedSetup {
    kex: String,
    cert: String,
}

/// The keys of a `[[sweep]]` that are not parameters.
#[derive(Deserialize)]
struct SweepOptions {
    samples: Option<u32>,
    figure: Option<String>,
    chart: Option<Chart>,
}

/// Separates a table's own `keys` from its parameters. Serde's `flatten` would let typos pass.
fn split<T: for<'de> Deserialize<'de>>(table: toml::Table, keys: &[&str]) -> Result<(T, Sweep)> {
    let (own, parameters): (toml::Table, toml::Table) = table
        .into_iter()
        .partition(|(key, _)| keys.contains(&key.as_str()));
    Ok((own.try_into()?, parameters.try_into()?))
}

fn parse_file(text: &str) -> Result<(PlanFile, Sweep)> {
    let table: toml::Table = text.parse()?;
    ensure!(!table.is_empty(), "it is empty");
    if let Some(version) = table.get("version").and_then(toml::Value::as_integer) {
        ensure!(
            version == i64::from(FILE_VERSION),
            "it has version {version}, and this lastbyte reads {FILE_VERSION}; upgrade lastbyte"
        );
    }
    let keys = [
        "version", "title", "seed", "timeout", "samples", "setups", "sweep",
    ];
    split(table, &keys)
}

impl Request {
    pub fn into_plan(self) -> Result<Plan> {
        let Some(path) = &self.plan else {
            return self.resolve(Default::default(), Path::new(""));
        };
        let text = match path.to_str() {
            Some("madweb-2024") => MADWEB_2024.into(),
            _ => text::read(path, MIB).context("--plan takes a file or madweb-2024")?,
        };
        parse_file(&text)
            .and_then(|file| self.resolve(file, path.parent().unwrap_or(Path::new(""))))
            .with_context(|| format!("in the plan {}", path.display()))
    }

    fn resolve(&self, (mut file, defaults): (PlanFile, Sweep), folder: &Path) -> Result<Plan> {
        let timeout = self.timeout.as_ref().or(file.timeout.as_ref()).map(|text| {
            units::microseconds(text, 1000..=86_400_000_000)
                .with_context(|| format!("cannot use timeout {text:?}"))
        });
        let title = self.title.clone().or(file.title.take());
        let mut builder = Builder {
            plan: Plan {
                title: title.unwrap_or_else(|| "What post-quantum TLS 1.3 costs".into()),
                seed: self.seed.or(file.seed).unwrap_or(1),
                timeout_us: timeout.transpose()?,
                server: self.server.clone(),
                ..Plan::default()
            },
            positions: HashMap::new(),
        };
        if file.sweep.is_empty() {
            file.sweep.push(toml::Table::new());
        }
        // A file named in a flag is relative to the working directory, not to the plan.
        let flagged = !self.sweep.cert.is_empty();
        let cert_folder = if flagged { Path::new("") } else { folder };
        for table in file.sweep {
            let (options, sweep): (SweepOptions, _) =
                split(table, &["samples", "figure", "chart"])?;
            let sweep = self.sweep.clone().or(&sweep.or(&defaults));
            let mut setups = named_setups(&sweep, &file.setups, folder)?;
            setups.extend(paired_setups(&sweep, cert_folder)?);
            let samples = self.samples.or(options.samples).or(file.samples);
            let cases = builder.add_cases(&sweep, setups, samples.unwrap_or(20))?;
            builder.add_figure(options, cases)?;
        }
        let total = builder.plan.total_samples();
        ensure!(
            total <= MAX_SAMPLES,
            "{total} samples are more than the limit of {MAX_SAMPLES}; lower --samples, \
             or split the plan"
        );
        Ok(builder.plan)
    }
}

fn named_setups(
    sweep: &Sweep,
    own: &BTreeMap<String, NamedSetup>,
    folder: &Path,
) -> Result<Vec<Setup>> {
    let names = match (&sweep.setup[..], sweep.kex.len() + sweep.cert.len()) {
        ([], 0) => {
            ensure!(
                own.is_empty(),
                "list the set-ups to run, the baseline first, as in setup = [\"classical\", ...]"
            );
            &["classical", "kem-only", "mldsa44", "mldsa65"].map(String::from)
        }
        (names, _) => names,
    };
    let own = own.iter().map(|(name, s)| (&**name, &*s.kex, &*s.cert));
    let known = own.chain(setup::PRESETS).collect_vec();
    sweep::parse_each("setup", names, |wanted| {
        let exact = known.iter().find(|(name, ..)| *name == wanted);
        match exact.or_else(|| known.iter().find(|k| k.0.eq_ignore_ascii_case(wanted))) {
            Some((name, kex, cert)) => Setup::new(name, kex, cert, folder),
            None => bail!("choose from {}", known.iter().map(|k| k.0).join(", ")),
        }
    })
}

/// Each key exchange with each chain. The half that is not given is that of `classical`.
fn paired_setups(sweep: &Sweep, folder: &Path) -> Result<Vec<Setup>> {
    if sweep.kex.is_empty() && sweep.cert.is_empty() {
        return Ok(Vec::new());
    }
    let given_or = |list: &[String], default: &str| match list {
        [] => vec![default.to_owned()],
        _ => list.iter().map(|text| text.trim().to_owned()).collect(),
    };
    let (_, kex, cert) = setup::PRESETS[0];
    let (kexes, certs) = (given_or(&sweep.kex, kex), given_or(&sweep.cert, cert));
    iproduct!(&kexes, &certs)
        .take(MAX_SETUPS + 1)
        .map(|(kex, cert)| {
            Setup::new(&format!("{kex}+{cert}"), kex, cert, folder)
                .with_context(|| format!("cannot use kex {kex:?} with cert {cert:?}"))
        })
        .collect()
}

struct Builder {
    plan: Plan,
    /// Where each case stands in the plan, keyed with no samples.
    positions: HashMap<Case, usize>,
}

impl Builder {
    /// Returns the positions of the sweep's cases. Sweeps that overlap share their samples.
    fn add_cases(&mut self, sweep: &Sweep, setups: Vec<Setup>, samples: u32) -> Result<Vec<usize>> {
        ensure!(samples > 0, "samples must be at least 1");
        let (networks, sizes) = (sweep.networks()?, sweep.sizes()?);
        sweep::check_cases(networks.len() * sizes.len() * setups.len())?;
        let mut positions = Vec::new();
        for (network, &size_bytes, setup) in iproduct!(&networks, &sizes, &setups) {
            if self.plan.setup(&setup.name).is_none() {
                self.plan.setups.push(setup.clone());
            }
            let case = Case {
                setup: setup.name.clone(),
                network: network.clone(),
                size_bytes,
                samples: 0,
            };
            let cases = &mut self.plan.cases;
            let position = *self.positions.entry(case).or_insert_with_key(|case| {
                cases.push(case.clone());
                cases.len() - 1
            });
            cases[position].samples = cases[position].samples.max(samples);
            positions.push(position);
        }
        ensure!(
            self.plan.setups.len() <= MAX_SETUPS,
            "the plan has more than the limit of {MAX_SETUPS} set-ups; split it"
        );
        sweep::check_cases(self.plan.cases.len())?;
        Ok(positions.into_iter().unique().collect())
    }

    fn add_figure(&mut self, options: SweepOptions, cases: Vec<usize>) -> Result<()> {
        let Some(title) = options.figure else {
            ensure!(
                options.chart.is_none(),
                "a chart needs a figure = \"TITLE\""
            );
            return Ok(());
        };
        let chart = options.chart.unwrap_or(Chart::Increase);
        let figures = &mut self.plan.figures;
        match figures.iter_mut().find(|figure| figure.title == title) {
            Some(figure) => figure.cases.extend(cases),
            None => figures.push(Figure {
                title,
                chart,
                cases,
            }),
        }
        Ok(())
    }
}
