//! One direction of a link, as netem schedules it, on whatever clock the caller keeps.

use super::{Impairment, jitter};
use crate::plan::units::PPM;
use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use std::{collections::VecDeque, time::Duration};

pub struct Pipe<P> {
    impairment: Impairment,
    random: ChaCha8Rng,
    /// In order of the time at which each is due.
    held: VecDeque<(Duration, P)>,
    last_due: Duration,
}

impl<P> Pipe<P> {
    pub fn new(impairment: Impairment) -> Self {
        Self {
            random: ChaCha8Rng::seed_from_u64(impairment.seed),
            impairment,
            held: VecDeque::new(),
            last_due: Duration::ZERO,
        }
    }

    /// Loses the packet, or makes it due at `max(sent + delay, last_due) + wire_bytes / rate`.
    /// So jitter never reorders.
    pub fn offer(&mut self, sent: Duration, wire_bytes: usize, packet: P) {
        let link = &self.impairment;
        // Packets that were due by then take no room, even if the caller is late to collect them.
        let waiting = self.held.len() - self.held.partition_point(|(due, _)| *due <= sent);
        if self.random.random_ratio(link.loss_ppm, PPM) || waiting >= link.queue as usize {
            return;
        }
        let entry = link.jitter_table.choose(&mut self.random).unwrap_or(&0);
        let deviation = link.jitter.as_secs_f64() * f64::from(*entry) / jitter::SCALE;
        let delay = Duration::from_secs_f64((link.delay.as_secs_f64() + deviation).max(0.0));
        let on_wire =
            Duration::from_nanos(wire_bytes as u64 * 8_000_000_000 / link.bits_per_second);
        self.last_due = (sent + delay).max(self.last_due) + on_wire;
        self.held.push_back((self.last_due, packet));
    }

    pub fn next_due(&self) -> Option<Duration> {
        self.held.front().map(|(due, _)| *due)
    }

    /// The next packet that is due by `now`, and how late it is.
    pub fn take(&mut self, now: Duration) -> Option<(Duration, P)> {
        let late = now.checked_sub(self.next_due()?)?;
        self.held.pop_front().map(|(_, packet)| (late, packet))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::network::{JitterShape, Network};

    const MS: Duration = Duration::from_millis(1);

    fn downstream(network: Network, seed: u64) -> Pipe<u32> {
        let [_, down] = Impairment::up_and_down(&network, seed);
        Pipe::new(down)
    }

    /// Sends `count` packets, `gap` apart. Returns each survivor with its time in the pipe.
    fn send(pipe: &mut Pipe<u32>, count: u32, gap: Duration, bytes: usize) -> Vec<(u32, Duration)> {
        let mut arrived = Vec::new();
        for n in 0..=count {
            let now = if n < count { gap * n } else { Duration::MAX };
            while let Some((late, sent)) = pipe.take(now) {
                arrived.push((sent, now - late - gap * sent));
            }
            if n < count {
                pipe.offer(now, bytes, n);
            }
        }
        arrived
    }

    fn slow() -> Network {
        Network {
            rtt_us: 200_000,
            down_bps: 1_000_000,
            up_bps: 100_000,
            ..Network::default()
        }
    }

    #[test]
    fn a_packet_takes_half_the_rtt_and_its_time_on_the_wire() {
        let [mut up, mut down] = Impairment::up_and_down(&slow(), 1).map(Pipe::new);
        up.offer(5 * MS, 1250, 'u');
        down.offer(5 * MS, 1250, 'd');
        assert_eq!(down.take(114 * MS), None);
        assert_eq!(down.take(115 * MS), Some((Duration::ZERO, 'd')));
        assert_eq!(up.take(208 * MS), Some((3 * MS, 'u')));
    }

    #[test]
    fn a_burst_leaves_at_the_rate_and_overflows_the_queue() {
        let mut pipe = downstream(Network { queue: 7, ..slow() }, 1);
        let expected: Vec<_> = (0..7).map(|n| (n, (110 + 10 * n) * MS)).collect();
        assert_eq!(send(&mut pipe, 20, Duration::ZERO, 1250), expected);
    }

    #[test]
    fn a_late_caller_causes_no_overflow() {
        let mut pipe = downstream(Network { queue: 1, ..slow() }, 1);
        pipe.offer(Duration::ZERO, 1250, 0);
        pipe.offer(110 * MS, 1250, 1);
        assert_eq!(pipe.take(220 * MS), Some((110 * MS, 0)));
        assert_eq!(pipe.take(220 * MS), Some((Duration::ZERO, 1)));
    }

    #[test]
    fn loss_is_independent_at_its_rate_and_follows_the_seed() {
        let survivors = |seed| {
            let loss_ppm = 100_000;
            let mut pipe = downstream(Network { loss_ppm, ..slow() }, seed);
            send(&mut pipe, 100_000, 20 * MS, 1250)
        };
        let arrived = survivors(1);
        // Four standard deviations are 380 in either count.
        assert!(arrived.len().abs_diff(90_000) < 380);
        let gaps_of = |least| {
            arrived
                .windows(2)
                .filter(|w| w[1].0 - w[0].0 > least)
                .count()
        };
        assert!(gaps_of(1).abs_diff(9000) < 380);
        assert!(gaps_of(2).abs_diff(900) < 120);
        assert_eq!(arrived, survivors(1));
        assert_ne!(arrived, survivors(2));
    }

    fn jittery(jitter_shape: JitterShape) -> Network {
        Network {
            jitter_us: 10_000,
            jitter_shape,
            ..slow()
        }
    }

    #[test]
    fn jitter_has_its_distribution() {
        // The Pareto-normal quantiles are those of iproute2's paretonormal.dist.
        for (shape, expected) in [
            (JitterShape::Normal, [-2.326, -1.282, 0.0, 1.282, 2.326]),
            (
                JitterShape::ParetoNormal,
                [-1.08, -0.785, -0.24, 0.974, 3.58],
            ),
        ] {
            let arrived = send(&mut downstream(jittery(shape), 1), 100_000, 1000 * MS, 0);
            let mut times: Vec<_> = arrived.into_iter().map(|(_, time)| time).collect();
            times.sort();
            for (percent, expected) in [1, 10, 50, 90, 99].into_iter().zip(expected) {
                let found = (times[percent * 1000].as_secs_f64() - 0.1) / (0.01 / 2f64.sqrt());
                assert!((found - expected).abs() < 0.05, "p{percent}: {found}");
            }
        }
    }

    #[test]
    fn the_two_directions_add_up_to_the_jitter_of_the_rtt() {
        let [up, down] = Impairment::up_and_down(&jittery(JitterShape::Normal), 1)
            .map(|direction| send(&mut Pipe::new(direction), 20_000, 1000 * MS, 0));
        let squared = |(u, d): (&(u32, Duration), &(u32, Duration))| {
            ((u.1 + d.1).as_secs_f64() - 0.2).powi(2)
        };
        let deviation = (up.iter().zip(&down).map(squared).sum::<f64>() / 20_000.0).sqrt();
        assert!((deviation - 0.01).abs() < 0.0002, "{deviation}");
    }

    #[test]
    fn jitter_does_not_reorder() {
        let mut pipe = downstream(jittery(JitterShape::ParetoNormal), 1);
        let arrived = send(&mut pipe, 1000, MS, 10);
        assert_eq!(arrived.len(), 1000);
        assert!(arrived.is_sorted_by_key(|(sent, time)| MS * *sent + *time));
    }
}
