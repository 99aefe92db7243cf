//! Shows how far a run is: a bar on a terminal, and a line now and then in a log.

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use std::time::{Duration, Instant};

const LOG_INTERVAL: Duration = Duration::from_secs(10);

pub struct Progress {
    bar: ProgressBar,
    /// The expected time of all the work, and of what has been done.
    expected: Duration,
    done: Duration,
    failed: u64,
    last_logged: Instant,
}

impl Progress {
    pub fn new(samples: usize, expected: Duration) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} samples, {msg}");
        let bar = ProgressBar::new(samples as u64);
        bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        Self {
            bar,
            expected,
            done: Duration::ZERO,
            failed: 0,
            last_logged: Instant::now(),
        }
    }

    pub fn advance(&mut self, work: Duration, failed: bool) {
        self.done += work;
        self.failed += u64::from(failed);
        // Starts from the estimate, and trusts the observed pace more as work gets done.
        let prior = self.expected.as_secs_f64() / 5.0;
        let pace = (self.bar.elapsed().as_secs_f64() + prior) / (self.done.as_secs_f64() + prior);
        let left = HumanDuration(self.expected.saturating_sub(self.done).mul_f64(pace));
        let message = format!("{} failed, about {left} left", self.failed);
        self.bar.inc(1);
        if self.bar.is_hidden() && self.last_logged.elapsed() >= LOG_INTERVAL {
            self.last_logged = Instant::now();
            let total = self.bar.length().unwrap_or_default();
            eprintln!("{}/{total} samples, {message}", self.bar.position());
        }
        self.bar.set_message(message);
    }

    pub fn warn(&self, text: &str) {
        self.bar.suspend(|| eprintln!("warning: {text}"));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
