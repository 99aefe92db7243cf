//! Merges runs, and compares each case with the baseline.

use super::stats::{Estimate, Increase, PERCENTILES, Times};
use crate::plan::{network::Network, setup::Setup};
use crate::results::{Run, Sample, Status};
use anyhow::{Result, ensure};
use itertools::Itertools;
use serde::Serialize;
use std::collections::{BTreeMap, HashMap};

/// A value for each of [`PERCENTILES`].
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Percentiles<T> {
    pub p50: T,
    pub p75: T,
    pub p90: T,
}

impl<T> Percentiles<T> {
    pub fn of(value: impl FnMut(usize) -> T) -> Self {
        let [p50, p75, p90] = PERCENTILES.map(value);
        Self { p50, p75, p90 }
    }

    pub fn each(&self) -> [&T; 3] {
        [&self.p50, &self.p75, &self.p90]
    }
}

#[derive(Debug, Serialize)]
pub struct Summary {
    pub setup: String,
    pub network: Network,
    pub size_bytes: u64,
    pub samples: usize,
    pub timeouts: usize,
    /// Errors and overruns, by cause. They say nothing of time, so no percentile includes them.
    pub failures: BTreeMap<String, usize>,
    pub disturbed: usize,
    pub handshake_bytes_up: Option<u64>,
    pub handshake_bytes_down: Option<u64>,
    pub server_cwnd: Option<u32>,
    pub mean_retransmissions: f64,
    pub handshake_ms: Percentiles<Estimate>,
    pub ttlb_ms: Percentiles<Estimate>,
    /// Missing for the baseline, and where the baseline was not measured.
    pub added: Option<Added>,
    #[serde(skip)]
    pub handshakes: Times,
    #[serde(skip)]
    pub last_bytes: Times,
}

#[derive(Debug, Serialize)]
pub struct Added {
    /// Of the handshake, in both directions.
    pub bytes: Option<i64>,
    pub handshake: Percentiles<Increase>,
    pub ttlb: Percentiles<Increase>,
}

fn median<T: Ord + Copy>(values: impl Iterator<Item = T>) -> Option<T> {
    let values = values.sorted().collect_vec();
    values.get(values.len() / 2).copied()
}

impl Summary {
    fn new((setup, network, size_bytes): Key, samples: &[&Sample]) -> Self {
        let all = || samples.iter().copied();
        let timed = |sample: &&Sample| matches!(sample.status, Status::Ok | Status::Timeout);
        let times = |time: fn(&Sample) -> Option<f64>| -> Times {
            let or_infinite = |sample| time(sample).unwrap_or(f64::INFINITY);
            all().filter(timed).map(or_infinite).collect()
        };
        let (handshakes, last_bytes) = (times(|s| s.handshake_ms), times(|s| s.ttlb_ms));
        let failures = all().filter(|s| !timed(s)).counts_by(|s| s.detail.clone());
        let retransmissions: f64 = all().map(|s| s.retransmissions as f64).sum();
        Self {
            setup: setup.into(),
            network: network.clone(),
            size_bytes,
            samples: samples.len(),
            timeouts: all().filter(|s| s.status == Status::Timeout).count(),
            failures: failures.into_iter().collect(),
            disturbed: all().filter(|s| s.is_disturbed()).count(),
            handshake_bytes_up: median(all().filter_map(|s| s.handshake_bytes_up)),
            handshake_bytes_down: median(all().filter_map(|s| s.handshake_bytes_down)),
            server_cwnd: median(all().filter_map(|s| s.server_cwnd)),
            mean_retransmissions: retransmissions / samples.len() as f64,
            handshake_ms: Percentiles::of(|p| handshakes.estimate(p)),
            ttlb_ms: Percentiles::of(|p| last_bytes.estimate(p)),
            added: None,
            handshakes,
            last_bytes,
        }
    }

    fn added_over(&self, baseline: &Self) -> Added {
        let bytes = |s: &Self| Some((s.handshake_bytes_up? + s.handshake_bytes_down?) as i64);
        let increase = |ours: &Times, theirs| Percentiles::of(|p| ours.increase_over(theirs, p));
        Added {
            bytes: bytes(self).zip(bytes(baseline)).map(|(a, b)| a - b),
            handshake: increase(&self.handshakes, &baseline.handshakes),
            ttlb: increase(&self.last_bytes, &baseline.last_bytes),
        }
    }

    pub fn failed(&self) -> usize {
        self.timeouts + self.failures.values().sum::<usize>()
    }
}

type Key<'a> = (&'a str, &'a Network, u64);

/// The set-ups of all runs, refusing to pool what is not the same thing.
pub fn setups(runs: &[Run]) -> Result<Vec<Setup>> {
    let mut setups: Vec<Setup> = Vec::new();
    for run in runs {
        let (plan, folder) = (&run.manifest.plan, run.folder.display());
        ensure!(
            plan.server == runs[0].manifest.plan.server,
            "{folder} measured a different server from {}; report them separately",
            runs[0].folder.display()
        );
        for setup in &plan.setups {
            match setups.iter().find(|known| known.name == setup.name) {
                None => setups.push(setup.clone()),
                Some(known) => ensure!(
                    known.measures_the_same_as(setup),
                    "set-up {:?} has another key exchange or chain in {folder}; report the runs \
                     separately",
                    setup.name
                ),
            }
        }
    }
    Ok(setups)
}

/// Every case that has samples, by network, then size, then set-up. A row that stands in two
/// folders, as after copying one, counts once.
pub fn summaries(runs: &[Run], setups: &[Setup]) -> Vec<Summary> {
    let mut networks = HashMap::new();
    let mut merged: HashMap<Key, Vec<&Sample>> = HashMap::new();
    for run in runs {
        for (case, samples) in run.manifest.plan.cases.iter().zip(&run.samples) {
            let position = networks.len();
            networks.entry(&case.network).or_insert(position);
            let key = (case.setup.as_str(), &case.network, case.size_bytes);
            merged.entry(key).or_default().extend(samples);
        }
    }
    let identity = |s: &&Sample| {
        let times = [s.handshake_ms, s.ttlb_ms, s.late_ms, s.cpu_wait_ms];
        (s.sample, s.status, times.map(|ms| ms.map(f64::to_bits)))
    };
    let mut summaries = (merged.into_iter())
        .filter(|(_, samples)| !samples.is_empty())
        .map(|(key, all)| Summary::new(key, &all.into_iter().unique_by(identity).collect_vec()))
        .collect_vec();
    summaries.sort_by_cached_key(|summary| {
        let setup = setups.iter().position(|setup| setup.name == summary.setup);
        (networks[&summary.network], summary.size_bytes, setup)
    });
    let comparable =
        |a: &Summary, b: &Summary| (&a.network, a.size_bytes) == (&b.network, b.size_bytes);
    for comparison in summaries.chunk_by_mut(comparable) {
        if let [baseline, others @ ..] = comparison
            && baseline.setup == setups[0].name
        {
            for other in others {
                other.added = Some(other.added_over(baseline));
            }
        }
    }
    summaries
}
