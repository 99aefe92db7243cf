//! One row of `samples.csv`.

use crate::plan::network::{JitterShape, LossUnit, Network};
use crate::plan::{Case, setup::KeyExchange, setup::Setup};
use clap::ValueEnum;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Engine {
    /// The kernel's netem queue discipline
    Netem,
    /// The lab's own link
    #[value(alias = "user", alias = "user-space")]
    Userspace,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Ok,
    Timeout,
    Error,
    /// The link fell so far behind that it lost packets by accident.
    Overrun,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    #[serde(with = "spreadsheet_text")]
    pub setup: String,
    pub size_bytes: u64,
    pub sample: u32,
    pub handshake_ms: Option<f64>,
    pub ttlb_ms: Option<f64>,
    pub kex: KeyExchange,
    #[serde(with = "spreadsheet_text")]
    pub cert: String,
    pub network: String,
    pub rtt_ms: f64,
    pub jitter_ms: f64,
    pub jitter_shape: JitterShape,
    pub down_bps: u64,
    pub up_bps: u64,
    pub queue: u32,
    pub loss_percent: f64,
    pub loss_unit: LossUnit,
    pub initcwnd: u32,
    pub congestion: String,
    pub mtu: u32,
    pub engine: Engine,
    pub handshake_bytes_up: Option<u64>,
    pub handshake_bytes_down: Option<u64>,
    pub retransmissions: u64,
    pub server_cwnd: Option<u32>,
    pub late_ms: Option<f64>,
    pub cpu_wait_ms: Option<f64>,
    #[serde(with = "spreadsheet_text")]
    pub detail: String,
    /// Last, and no status begins another, so a row that was cut off never reads as whole.
    pub status: Status,
}

impl Sample {
    /// A sample of `case` with nothing measured yet.
    pub fn new(case: &Case, setup: &Setup, sample: u32, engine: Engine) -> Self {
        let network = &case.network;
        Self {
            setup: setup.name.clone(),
            size_bytes: case.size_bytes,
            sample,
            handshake_ms: None,
            ttlb_ms: None,
            kex: setup.kex,
            cert: setup.cert.clone(),
            network: network.name.clone(),
            rtt_ms: network.rtt_us as f64 / 1e3,
            jitter_ms: network.jitter_us as f64 / 1e3,
            jitter_shape: network.jitter_shape,
            down_bps: network.down_bps,
            up_bps: network.up_bps,
            queue: network.queue,
            loss_percent: f64::from(network.loss_ppm) / 1e4,
            loss_unit: network.loss_unit,
            initcwnd: network.initcwnd,
            congestion: network.congestion.clone(),
            mtu: network.mtu,
            engine,
            handshake_bytes_up: None,
            handshake_bytes_down: None,
            retransmissions: 0,
            server_cwnd: None,
            late_ms: None,
            cpu_wait_ms: None,
            detail: String::new(),
            status: Status::Error,
        }
    }

    pub fn conditions(&self) -> Network {
        Network {
            name: self.network.clone(),
            rtt_us: (self.rtt_ms * 1e3).round() as u64,
            jitter_us: (self.jitter_ms * 1e3).round() as u64,
            jitter_shape: self.jitter_shape,
            down_bps: self.down_bps,
            up_bps: self.up_bps,
            queue: self.queue,
            loss_ppm: (self.loss_percent * 1e4).round() as u32,
            loss_unit: self.loss_unit,
            initcwnd: self.initcwnd,
            congestion: self.congestion.clone(),
            mtu: self.mtu,
        }
    }

    /// Whether the machine's own delays passed 2% of the result, and a millisecond.
    pub fn is_disturbed(&self) -> bool {
        let delay = self.late_ms.unwrap_or(0.0) + self.cpu_wait_ms.unwrap_or(0.0);
        let too_late = |ttlb: f64| delay > (0.02 * ttlb).max(1.0);
        self.status == Status::Overrun || self.ttlb_ms.is_some_and(too_late)
    }
}

/// Puts an apostrophe before text that a spreadsheet would take for a formula, number or date.
mod spreadsheet_text {
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(text: &str, serializer: S) -> Result<S::Ok, S::Error> {
        // Where the list separator is a semicolon, one inside a field would start a cell.
        let text = text.replace(';', ";'");
        match text.starts_with(|c: char| !c.is_alphabetic()) {
            true => serializer.serialize_str(&format!("'{text}")),
            false => serializer.serialize_str(&text),
        }
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
        let text = String::deserialize(deserializer)?;
        Ok(text.strip_prefix('\'').unwrap_or(&text).replace(";'", ";"))
    }
}
