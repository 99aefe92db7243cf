//! Interleaved timing, and the statistics of its samples.

use keel25519_bench::workload::{INPUTS, Runner};
use std::hint::black_box;
use std::time::Instant;

/// Calls in one sample: enough to hide the clock, few enough that most samples see no interrupt.
pub const CALLS: usize = 32;
/// The run is cut into this many parts to show how far a ratio wanders.
pub const PARTS: usize = 5;

/// Nanoseconds per call, one sample for each round.
#[derive(Clone, Default)]
pub struct Samples(pub Vec<f64>);

/// Gives each runner one sample in each round, on the same inputs, and rotates who goes first.
/// A call takes so many `items`, and a sample of a batch is one call.
pub fn interleave(runners: &[&Runner], rounds: usize, items: usize) -> Vec<Samples> {
    let (calls, span) = (CALLS.div_ceil(items), CALLS.max(items));
    let mut samples = vec![Samples::default(); runners.len()];
    for round in 0..rounds {
        let first = round * span % INPUTS;
        for turn in 0..runners.len() {
            let index = (round + turn) % runners.len();
            let run = runners[index];
            // The last runner has evicted this one's code and tables.
            black_box(run((first + span) % INPUTS));
            let elapsed = seconds(|| {
                for input in first..first + calls {
                    black_box(run(black_box(input)));
                }
            });
            samples[index].0.push(elapsed * 1e9 / calls as f64);
        }
    }
    samples
}

pub fn seconds<T>(call: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    black_box(call());
    start.elapsed().as_secs_f64()
}

pub struct Ratio {
    pub value: f64,
    /// The furthest that any part of the run was from `value`.
    pub spread: f64,
}

impl Samples {
    pub fn nanoseconds(&self) -> f64 {
        tenth_percentile(&self.0)
    }

    pub fn over(&self, reference: &Self) -> Ratio {
        let value = self.nanoseconds() / reference.nanoseconds();
        let part = self.0.len().div_ceil(PARTS);
        let spread = (self.0.chunks(part).zip(reference.0.chunks(part)))
            .map(|(ours, theirs)| (tenth_percentile(ours) / tenth_percentile(theirs) - value).abs())
            .fold(0.0, f64::max);
        Ratio { value, spread }
    }
}

/// Noise only ever adds time, so a low percentile is steadier than the mean.
fn tenth_percentile(samples: &[f64]) -> f64 {
    ranked(samples, samples.len() / 10)
}

pub fn median(samples: &[f64]) -> f64 {
    ranked(samples, samples.len() / 2)
}

fn ranked(samples: &[f64], rank: usize) -> f64 {
    *samples
        .to_vec()
        .select_nth_unstable_by(rank, f64::total_cmp)
        .1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ratio_ignores_interrupts_and_reports_drift() {
        let reference = Samples(vec![100.0; 100]);
        let mut ours = Samples(vec![50.0; 100]);
        ours.0[3] = 9000.0;
        ours.0[80..].fill(75.0);
        let ratio = ours.over(&reference);
        assert_eq!((ratio.value, ratio.spread), (0.5, 0.25));
    }
}
