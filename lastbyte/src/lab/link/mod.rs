//! The link between two hosts: two engines behind one interface.

mod jitter;
mod model;
mod netem;
mod userspace;

use super::host::Host;
use crate::plan::network::Network;
use crate::results::Engine;
use anyhow::Result;
use std::time::Duration;

const NO_VETH: &str = "cannot make a veth pair; load the module with `modprobe veth`";

/// A link starts clear: it passes everything at once.
pub trait Link {
    /// Impairs a clear link, from client to server and from server to client.
    fn impair(&mut self, directions: [Impairment; 2]) -> Result<()>;

    /// Drops whatever an impaired link holds, and makes it clear again.
    fn clear(&mut self) -> Result<Faults>;
}

/// How far the link fell short of its schedule while it was impaired.
#[derive(Default)]
pub struct Faults {
    /// The most that any packet was late, if the engine can tell.
    pub late: Option<Duration>,
    pub lost_by_accident: u32,
}

/// Gives each host an `eth0` on a new link. The calling thread may end up in either.
pub fn connect(engine: Engine, hosts: [&Host; 2]) -> Result<Box<dyn Link>> {
    Ok(match engine {
        Engine::Netem => Box::new(netem::Netem::connect(hosts)?),
        Engine::Userspace => Box::new(userspace::Userspace::connect(hosts)?),
    })
}

/// What one direction does to packets.
pub struct Impairment {
    delay: Duration,
    jitter: Duration,
    jitter_table: &'static [i16],
    bits_per_second: u64,
    queue: u32,
    loss_ppm: u32,
    seed: u64,
}

impl Impairment {
    pub fn up_and_down(network: &Network, seed: u64) -> [Self; 2] {
        [(network.up_bps, seed), (network.down_bps, !seed)].map(|(bits_per_second, seed)| Self {
            delay: Duration::from_micros(network.rtt_us) / 2,
            // The variances of the two directions add.
            jitter: Duration::from_micros(network.jitter_us).div_f64(std::f64::consts::SQRT_2),
            jitter_table: jitter::table(network.jitter_shape),
            bits_per_second,
            queue: network.queue,
            loss_ppm: network.loss_ppm,
            seed,
        })
    }

    fn none() -> Self {
        Self {
            delay: Duration::ZERO,
            jitter: Duration::ZERO,
            jitter_table: &[],
            bits_per_second: u64::MAX,
            queue: u32::MAX,
            loss_ppm: 0,
            seed: 0,
        }
    }
}
