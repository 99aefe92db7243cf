//! The conditions between client and server.

use super::units::{show_loss, show_rate, show_time};
use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum JitterShape {
    Normal,
    #[value(alias = "paretonormal")]
    ParetoNormal,
}

/// What one loss takes away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum LossUnit {
    Packet,
    /// All the packets that TCP handed down at once, as plain netem does.
    Batch,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Network {
    /// The preset that the figures started from, or empty.
    pub name: String,
    pub rtt_us: u64,
    pub jitter_us: u64,
    pub jitter_shape: JitterShape,
    pub down_bps: u64,
    pub up_bps: u64,
    pub queue: u32,
    pub loss_ppm: u32,
    pub loss_unit: LossUnit,
    pub initcwnd: u32,
    pub congestion: String,
    pub mtu: u32,
}

impl Default for Network {
    fn default() -> Self {
        Self {
            name: String::new(),
            rtt_us: 50_000,
            jitter_us: 0,
            jitter_shape: JitterShape::Normal,
            down_bps: 100_000_000,
            up_bps: 100_000_000,
            queue: 1000,
            loss_ppm: 0,
            loss_unit: LossUnit::Packet,
            initcwnd: 10,
            congestion: "cubic".into(),
            mtu: 1500,
        }
    }
}

impl Network {
    /// The payload of a full segment: the MTU less IPv4, TCP and the timestamp option.
    pub fn segment_bytes(&self) -> u64 {
        u64::from(self.mtu).saturating_sub(20 + 20 + 12)
    }

    pub fn is_random(&self) -> bool {
        self.loss_ppm > 0 || self.jitter_us > 0
    }
}

/// Leaves out only what has its default value, so different networks read differently.
impl fmt::Display for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let usual = Self::default();
        if !self.name.is_empty() {
            write!(f, "{}: ", self.name)?;
        }
        write!(f, "{}", show_rate(self.down_bps))?;
        if self.up_bps != self.down_bps {
            write!(f, " down, {} up", show_rate(self.up_bps))?;
        }
        write!(f, ", RTT {}", show_time(self.rtt_us))?;
        if self.jitter_us > 0 {
            let shape = match self.jitter_shape {
                JitterShape::Normal => "normal",
                JitterShape::ParetoNormal => "Pareto-normal",
            };
            write!(f, " ± {} {shape}", show_time(self.jitter_us))?;
        }
        match (self.loss_ppm, self.loss_unit) {
            (0, LossUnit::Packet) => write!(f, ", no loss")?,
            (0, LossUnit::Batch) => write!(f, ", no batch loss")?,
            (ppm, LossUnit::Packet) => write!(f, ", {} loss", show_loss(ppm))?,
            (ppm, LossUnit::Batch) => write!(f, ", {} batch loss", show_loss(ppm))?,
        }
        write!(f, ", initcwnd {}", self.initcwnd)?;
        if self.queue != usual.queue {
            write!(f, ", queue {}", self.queue)?;
        }
        if self.congestion != usual.congestion {
            write!(f, ", {}", self.congestion)?;
        }
        if self.mtu != usual.mtu {
            write!(f, ", MTU {}", self.mtu)?;
        }
        Ok(())
    }
}

const LIGHTHOUSE: &str = "Lighthouse, docs/throttling.md";
const WEBPAGETEST: &str = "WebPageTest, www/settings/connectivity.ini.sample";

/// Common links, each with the source of its figures.
pub fn presets() -> impl Iterator<Item = (Network, &'static str)> {
    [
        ("slow-4g", 1600, 750, 150, LIGHTHOUSE),
        ("3g", 1600, 768, 300, WEBPAGETEST),
        ("edge", 240, 200, 840, WEBPAGETEST),
        ("dsl", 1500, 384, 50, WEBPAGETEST),
        ("cable", 5000, 1000, 28, WEBPAGETEST),
        ("fios", 20_000, 5000, 4, WEBPAGETEST),
    ]
    .into_iter()
    .map(|(name, down_kbps, up_kbps, rtt_ms, source)| {
        let network = Network {
            name: name.into(),
            rtt_us: rtt_ms * 1000,
            down_bps: down_kbps * 1000,
            up_bps: up_kbps * 1000,
            ..Network::default()
        };
        (network, source)
    })
}
