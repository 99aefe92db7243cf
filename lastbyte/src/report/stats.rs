//! Percentiles, and bootstrap confidence intervals for them and their differences.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rand_distr::{Beta, Distribution};
use serde::Serialize;

pub const PERCENTILES: [usize; 3] = [50, 75, 90];
const RESAMPLES: usize = 2000;

/// Times in ascending order. A time-out is infinite: slower than whatever finished.
#[derive(Clone, Debug, Default)]
pub struct Times(Vec<f64>);

/// A value with its 95% confidence interval. What is not finite is unknown, and null in JSON.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

/// One percentile of a set-up, against the same percentile of the baseline.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Increase {
    pub ms: Estimate,
    pub percent: Estimate,
}

impl FromIterator<f64> for Times {
    fn from_iter<I: IntoIterator<Item = f64>>(times: I) -> Self {
        let mut times: Vec<f64> = times.into_iter().collect();
        times.sort_by(f64::total_cmp);
        Self(times)
    }
}

impl Times {
    pub fn sorted(&self) -> &[f64] {
        &self.0
    }

    fn rank(&self, percentile: usize) -> usize {
        (self.0.len() * percentile).div_ceil(100).max(1)
    }

    /// By nearest rank, so always a time that was measured.
    pub fn percentile(&self, percentile: usize) -> f64 {
        let time = self.0.get(self.rank(percentile) - 1);
        time.copied().unwrap_or(f64::NAN)
    }

    /// The percentile of many resamples. The k-th smallest of n uniform draws is Beta(k, n + 1 − k),
    /// so each takes one draw instead of n.
    fn resampled(&self, percentile: usize, seed: u64) -> Vec<f64> {
        let (n, k) = (self.0.len(), self.rank(percentile));
        // With under two samples above it, resampling would only feign certainty.
        let position = (n >= k + 2).then(|| Beta::new(k as f64, (n + 1 - k) as f64));
        let Some(Ok(position)) = position else {
            return Vec::new();
        };
        let positions = position.sample_iter(ChaCha8Rng::seed_from_u64(seed));
        let time = |u: f64| self.0[((u * n as f64) as usize).min(n - 1)];
        positions.take(RESAMPLES).map(time).collect()
    }

    pub fn estimate(&self, percentile: usize) -> Estimate {
        Estimate::new(self.percentile(percentile), self.resampled(percentile, 0))
    }

    pub fn increase_over(&self, baseline: &Self, percentile: usize) -> Increase {
        let ours = self.resampled(percentile, 1);
        let theirs = baseline.resampled(percentile, 2);
        let estimate = |compare: fn(f64, f64) -> f64| {
            let compare = |(&ours, &theirs): (&f64, &f64)| match theirs.is_finite() {
                true => compare(ours, theirs),
                false => f64::NEG_INFINITY,
            };
            let value = compare((
                &self.percentile(percentile),
                &baseline.percentile(percentile),
            ));
            Estimate::new(value, ours.iter().zip(&theirs).map(compare).collect())
        };
        Increase {
            ms: estimate(|ours, theirs| ours - theirs),
            percent: estimate(|ours, theirs| (ours / theirs - 1.0) * 100.0),
        }
    }
}

impl Estimate {
    fn new(value: f64, mut resampled: Vec<f64>) -> Self {
        let mut at = |rank: usize| match resampled.is_empty() {
            true => f64::NAN,
            false => *resampled.select_nth_unstable_by(rank, f64::total_cmp).1,
        };
        let tail = RESAMPLES / 40;
        let (low, high) = (at(tail), at(RESAMPLES - 1 - tail));
        Self { value, low, high }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand_distr::Exp1;

    #[test]
    fn percentiles_are_by_nearest_rank_and_count_time_outs() {
        let times: Times = (1..=8).map(f64::from).chain([f64::INFINITY; 2]).collect();
        let percentiles = PERCENTILES.map(|p| times.percentile(p));
        assert_eq!(percentiles, [5.0, 8.0, f64::INFINITY]);
        assert!(Times::default().percentile(50).is_nan());
    }

    #[test]
    fn a_few_samples_give_no_interval() {
        let estimate = Times::from_iter([1.0, 2.0]).estimate(50);
        assert!(estimate.value == 1.0 && estimate.low.is_nan() && estimate.high.is_nan());
    }

    #[test]
    fn intervals_cover_the_truth_about_nineteen_times_in_twenty() {
        let mut random = ChaCha8Rng::seed_from_u64(7);
        let mut draw = |scale: f64| -> Times {
            let times = Exp1.sample_iter(&mut random).take(200);
            times.map(|time: f64| (1.0 + time) * scale).collect()
        };
        let covers = |_: &u32| {
            let Estimate { low, high, .. } = draw(1.3).increase_over(&draw(1.0), 75).percent;
            (low..high).contains(&30.0)
        };
        let covered = (0..200).filter(covers).count();
        assert!((182..=198).contains(&covered), "{covered}");
    }
}
