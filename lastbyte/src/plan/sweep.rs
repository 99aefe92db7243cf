//! Lists of parameter values, as flags and as keys of a plan file. A sweep is their product.

use super::{MAX_CASES, choice, network, network::Network, units};
use anyhow::{Context, Result, ensure};
use clap::Args;
use itertools::Itertools;
use serde::{Deserialize, Deserializer, de::Error as _};

/// Declares the parameters once, for flags, plan files and overriding alike. Each holds its values
/// as they were typed, or none if it was not given.
macro_rules! parameters {
    ($($(#[doc = $help:literal])+ $name:ident $(or $alias:literal)?,)+) => {
        #[derive(Args, Clone, Debug, Default, Deserialize)]
        #[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
        #[command(next_help_heading = "Parameters (each takes a comma-separated list)")]
        pub struct Sweep {
            $(
                $(#[doc = $help])+
                #[arg(long, $(alias = $alias,)? value_name = "LIST", value_delimiter = ',')]
                #[arg(allow_hyphen_values = true)]
                #[serde(deserialize_with = "list" $(, alias = $alias)?)]
                pub $name: Vec<String>,
            )+
        }

        impl Sweep {
            fn fill_from(&mut self, fallback: &Self) {
                $(if self.$name.is_empty() {
                    self.$name.clone_from(&fallback.$name);
                })+
            }
        }
    };
}

parameters! {
    /// Set-ups to compare, the baseline first [default: classical,kem-only,mldsa44,mldsa65]
    setup,
    /// Key exchanges, each paired with each --cert: x25519, p256, x25519-mlkem768, p256-mlkem768
    kex or "key-exchange",
    /// Chains: rsa2048, rsa3072, rsa4096, ecdsa-p256, ecdsa-p384, ed25519, mldsa44, mldsa65,
    /// mldsa87; padded, as in rsa2048:16kB; like:FILE for the shape of your own; or
    /// mldsa44:like:FILE for yours with its keys replaced
    cert,
    /// Named links, which other flags adjust; see `lastbyte presets` [default: slow-4g,cable]
    network,
    /// Round-trip time [default: 50ms]
    rtt,
    /// Spread of the round-trip time [default: 0]
    jitter,
    /// normal or pareto-normal [default: normal]
    jitter_shape,
    /// Rate in both directions [default: 100mbit]
    bandwidth,
    /// Rate from client to server, where it differs
    upload,
    /// Packets that each direction holds, waiting or in flight, as netem's limit [default: 1000]
    queue,
    /// Loss in each direction [default: 0%]
    loss,
    /// What one loss takes: a packet, or a GSO batch as under plain netem [default: packet]
    loss_unit,
    /// Initial congestion window in segments [default: 10]
    initcwnd,
    /// TCP congestion control [default: cubic]
    congestion or "cc",
    /// Largest IP packet in bytes [default: 1500]
    mtu,
    /// Response size; 0 stops the clock after the handshake [default: 0,10KiB,50KiB,200KiB,1MiB]
    size,
}

/// Takes a string, a number, or an array of them.
fn list<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    use toml::Value;
    let values = match Value::deserialize(deserializer)? {
        Value::Array(values) if values.is_empty() => Err(D::Error::custom("the list is empty"))?,
        Value::Array(values) => values,
        Value::String(text) => text.split(',').map(Value::from).collect(),
        value => vec![value],
    };
    let as_text = |value| match value {
        Value::String(text) => Ok(text),
        Value::Integer(number) => Ok(number.to_string()),
        Value::Float(number) => Ok(number.to_string()),
        _ => Err(D::Error::custom(
            "expected text, a number or a list of them",
        )),
    };
    values.into_iter().map(as_text).collect()
}

pub fn parse_each<T>(
    name: &str,
    list: &[String],
    parse: impl Fn(&str) -> Result<T>,
) -> Result<Vec<T>> {
    let parse = |text: &str| parse(text).with_context(|| format!("cannot use {name} {text:?}"));
    list.iter().map(|text| parse(text.trim())).collect()
}

pub fn check_cases(count: usize) -> Result<()> {
    ensure!(
        count <= MAX_CASES,
        "the plan has more than the limit of {MAX_CASES} cases; shorten a list, or split the plan"
    );
    Ok(())
}

/// A growing product of network parameters.
struct Product(Vec<Network>);

impl Product {
    fn vary<T: Clone>(
        self,
        (name, list): (&str, &[String]),
        parse: impl Fn(&str) -> Result<T>,
        set: impl Fn(&mut Network, T),
    ) -> Result<Self> {
        if list.is_empty() {
            return Ok(self);
        }
        check_cases(self.0.len() * list.len())?;
        let values = parse_each(name, list, parse)?;
        let pairs = self.0.into_iter().cartesian_product(values);
        let networks = pairs.map(|(mut network, value)| {
            set(&mut network, value);
            network
        });
        Ok(Self(networks.collect()))
    }
}

fn preset(name: &str) -> Result<Network> {
    let presets = || network::presets().map(|(network, _)| network);
    presets()
        .find(|network| network.name.eq_ignore_ascii_case(name))
        .with_context(|| format!("choose from {}", presets().map(|n| n.name).join(", ")))
}

fn congestion_control(name: &str) -> Result<String> {
    let plain = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    ensure!(
        plain && (1..16).contains(&name.len()),
        "name one of the kernel's algorithms, such as cubic, reno or bbr"
    );
    Ok(name.to_lowercase())
}

impl Sweep {
    /// Takes from `fallback` whatever is not given here.
    pub fn or(mut self, fallback: &Self) -> Self {
        let mut fallback = fallback.clone();
        if !(self.setup.is_empty() && self.kex.is_empty() && self.cert.is_empty()) {
            fallback.setup.clear();
        }
        if !self.setup.is_empty() {
            (fallback.kex, fallback.cert) = Default::default();
        }
        self.fill_from(&fallback);
        self
    }

    pub fn networks(&self) -> Result<Vec<Network>> {
        let start = if !self.network.is_empty() {
            parse_each("network", &self.network, preset)?
        } else if self.rtt.is_empty() && self.bandwidth.is_empty() {
            vec![preset("slow-4g")?, preset("cable")?]
        } else {
            vec![Network::default()]
        };
        let time = |text: &str| units::microseconds(text, 0..=10_000_000);
        let count = |min, max| move |text: &str| units::count(text, min..=max);
        let rate = units::bits_per_second;
        let Product(networks) = Product(start)
            .vary(("bandwidth", &self.bandwidth), rate, |n, v| {
                (n.down_bps, n.up_bps) = (v, v);
            })?
            .vary(("upload", &self.upload), rate, |n, v| n.up_bps = v)?
            .vary(("rtt", &self.rtt), time, |n, v| n.rtt_us = v)?
            .vary(("jitter-shape", &self.jitter_shape), choice, |n, v| {
                n.jitter_shape = v;
            })?
            .vary(("jitter", &self.jitter), time, |n, v| n.jitter_us = v)?
            .vary(("loss", &self.loss), units::loss_ppm, |n, v| n.loss_ppm = v)?
            .vary(("loss-unit", &self.loss_unit), choice, |n, v| {
                n.loss_unit = v;
            })?
            .vary(("queue", &self.queue), count(1, 100_000), |n, v| {
                n.queue = v;
            })?
            .vary(("initcwnd", &self.initcwnd), count(1, 1000), |n, v| {
                n.initcwnd = v;
            })?
            .vary(
                ("congestion", &self.congestion),
                congestion_control,
                |n, v| n.congestion = v,
            )?
            .vary(("mtu", &self.mtu), count(576, 9000), |n, v| n.mtu = v)?;
        networks.into_iter().map(checked).collect()
    }

    pub fn sizes(&self) -> Result<Vec<u64>> {
        if self.size.is_empty() {
            return Ok(vec![0, 10 << 10, 50 << 10, 200 << 10, 1 << 20]);
        }
        parse_each("size", &self.size, |text| units::bytes(text, 0..=1 << 30))
    }
}

fn checked(mut network: Network) -> Result<Network> {
    ensure!(
        network.jitter_us <= network.rtt_us,
        "a jitter of {} is more than the RTT of {}; lower it",
        units::show_time(network.jitter_us),
        units::show_time(network.rtt_us)
    );
    if network.jitter_us == 0 {
        network.jitter_shape = Network::default().jitter_shape;
    }
    Ok(network)
}
