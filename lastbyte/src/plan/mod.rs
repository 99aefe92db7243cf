//! What to measure. A [`Plan`] is fully resolved, and is stored with its results.

pub mod chain;
pub mod network;
mod request;
pub mod setup;
mod sweep;
pub mod units;

pub use request::Request;

use anyhow::{Result, anyhow, ensure};
use clap::{Args, ValueEnum};
use itertools::Itertools;
use network::Network;
use serde::{Deserialize, Serialize};
use setup::Setup;
use std::{fmt, path::PathBuf, str::FromStr, time::Duration};

const MAX_CASES: usize = 10_000;
const MAX_SAMPLES: u64 = 1_000_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub title: String,
    pub seed: u64,
    pub timeout_us: Option<u64>,
    pub server: Option<OwnServer>,
    /// The baseline comes first.
    pub setups: Vec<Setup>,
    pub cases: Vec<Case>,
    pub figures: Vec<Figure>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Case {
    pub setup: String,
    pub network: Network,
    pub size_bytes: u64,
    pub samples: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    pub title: String,
    pub chart: Chart,
    /// Positions in [`Plan::cases`].
    pub cases: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Chart {
    /// The increase in handshake time, pooled over networks.
    Handshake,
    /// The increase in time to last byte over response sizes.
    Increase,
    /// The distribution of the time to last byte.
    Cdf,
}

#[derive(Args, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[command(next_help_heading = "Your own server")]
#[group(requires = "command")]
pub struct OwnServer {
    /// A shell command that serves HTTPS on port 443 in the server's namespace. It is given
    /// $LASTBYTE_CERT, $LASTBYTE_KEY, $LASTBYTE_GROUP, $LASTBYTE_WWW and $LASTBYTE_DIR
    #[arg(long = "server-cmd", value_name = "COMMAND", required = false)]
    pub command: String,
    /// The port that it listens on
    #[arg(long = "server-port", default_value_t = 443)]
    pub port: u16,
    /// The path to request, in which {size} stands for the response size in bytes
    #[arg(long = "server-path", default_value = "/{size}")]
    pub path: String,
    /// The root to trust, if it uses its own certificates
    #[arg(long = "server-ca", value_name = "FILE")]
    pub ca: Option<PathBuf>,
    /// The name to ask for and to verify
    #[arg(long = "server-name", default_value = crate::tls::SERVER_NAME)]
    pub name: String,
}

impl Plan {
    pub fn setup(&self, name: &str) -> Option<&Setup> {
        self.setups.iter().find(|setup| setup.name == name)
    }

    pub fn total_samples(&self) -> u64 {
        self.cases.iter().map(|case| u64::from(case.samples)).sum()
    }

    pub fn timeout(&self, case: &Case) -> Duration {
        let generous = || (case.rough_duration() * 5).max(Duration::from_secs(60));
        self.timeout_us.map_or_else(generous, Duration::from_micros)
    }

    pub fn fingerprint(&self) -> u64 {
        fingerprint(self)
    }
}

impl Case {
    /// Good enough to order the work and to show progress; it never enters a result.
    pub fn rough_duration(&self) -> Duration {
        let network = &self.network;
        let rtt = network.rtt_us as f64 / 1e6;
        let bytes = self.size_bytes as f64 + 10_000.0;
        let segments = bytes / network.segment_bytes() as f64;
        let loss = f64::from(network.loss_ppm) / f64::from(units::PPM);
        let slow_start = (segments / f64::from(network.initcwnd) + 1.0).log2();
        let rounds = slow_start
            .max(segments * loss.sqrt() / 2.0)
            .max(segments / f64::from(network.queue) / 2.0);
        let transfer = (bytes * 8.0 / network.down_bps as f64).max(rounds * rtt);
        Duration::from_secs_f64(2.0 * rtt + transfer + 6.0 * loss)
    }

    /// Depends on nothing else in the plan, so shards and resumed runs draw the same losses.
    pub fn sample_seed(&self, plan_seed: u64, sample: u32) -> u64 {
        let case = (&self.setup, &self.network, self.size_bytes);
        fingerprint(&(plan_seed, case, sample))
    }
}

/// FNV-1a of the value's JSON: unlike the standard hasher, the same in every build.
fn fingerprint(value: &impl Serialize) -> u64 {
    let json = serde_json::to_vec(value).unwrap_or_default();
    json.into_iter().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

/// Part `index` of `count`, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    pub index: u32,
    pub count: u32,
}

impl Shard {
    /// Every shard gets its share of every case, so set-ups stay interleaved on each machine.
    pub fn samples(self, case: &Case) -> impl Iterator<Item = u32> + use<> {
        let count = u64::from(self.count.max(1));
        // Spreads the remainders of different cases, alike for the set-ups being compared.
        let offset = fingerprint(&(&case.network, case.size_bytes)) % count;
        let mine = move |&n: &u32| (u64::from(n) + offset) % count + 1 == u64::from(self.index);
        (0..case.samples).filter(mine)
    }
}

impl FromStr for Shard {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = text.split('/').map(|part| part.trim().parse().unwrap_or(0));
        let (index, count) = numbers.collect_tuple().unwrap_or_default();
        ensure!(
            (1..=count).contains(&index),
            "write I/N with I from 1 to N, as in 1/4"
        );
        Ok(Self { index, count })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

fn choice<T: ValueEnum>(text: &str) -> Result<T> {
    T::from_str(text.trim(), true).map_err(|_| {
        let names = T::value_variants().iter().map(name_of).join(", ");
        anyhow!("{text:?} is not one of {names}")
    })
}

/// The name by which users choose `value`.
pub fn name_of(value: &impl ValueEnum) -> String {
    let value = value.to_possible_value();
    value.map(|v| v.get_name().to_owned()).unwrap_or_default()
}
