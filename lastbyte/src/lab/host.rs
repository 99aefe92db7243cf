//! The network namespaces that stand for the client's and the server's machines.
//!
//! They have no name and no mount: only this process holds them, so they end with it, however it ends.

use super::netlink::{Device, Netlink};
use crate::plan::network::{LossUnit, Network};
use anyhow::{Context, Result};
use nix::sched::{CloneFlags, setns, unshare};
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::unistd::{getegid, geteuid};
use std::fs::{self, File};
use std::net::Ipv4Addr;
use std::os::unix::fs::FileExt;

/// From the range that RFC 5737 sets aside for documentation.
pub const CLIENT: Ipv4Addr = Ipv4Addr::new(192, 0, 2, 1);
pub const SERVER: Ipv4Addr = Ipv4Addr::new(192, 0, 2, 2);

/// Without ARP a device addresses frames to its own MAC, so both hosts have the same one.
pub const ETH0: Device = Device {
    index: 100,
    name: "eth0",
    mac: [2, 0, 0, 0, 0, 1],
};
pub const UNLIMITED_BATCH: u32 = 65_535;
const LOOPBACK: u32 = 1;

/// Takes this process off the host's network for good. Call it before any thread starts.
/// Returns whether that took a user namespace.
pub fn isolate() -> Result<bool> {
    // Each link holds about a dozen descriptors.
    let (_, most_files) = getrlimit(Resource::RLIMIT_NOFILE)?;
    setrlimit(Resource::RLIMIT_NOFILE, most_files, most_files)?;

    let unprivileged = || -> Result<()> {
        // Keeping our own ids lets a server started later see an ordinary user.
        let (user, group) = (geteuid(), getegid());
        unshare(CloneFlags::CLONE_NEWUSER | CloneFlags::CLONE_NEWNET)?;
        fs::write("/proc/self/setgroups", "deny")?;
        fs::write("/proc/self/uid_map", format!("{user} {user} 1"))?;
        fs::write("/proc/self/gid_map", format!("{group} {group} 1"))?;
        Ok(())
    };
    let privileged = unshare(CloneFlags::CLONE_NEWNET).is_ok();
    (if privileged { Ok(()) } else { unprivileged() })
        .and_then(|()| Host::create(CLIENT, SERVER).map(drop))
        .context(
            "network namespaces are not allowed here. Run as root (in a container, a privileged \
             one), or allow user namespaces: sysctl user.max_user_namespaces above 0 and, on \
             Ubuntu, kernel.apparmor_restrict_unprivileged_userns=0",
        )?;
    Ok(!privileged)
}

pub struct Host {
    pub namespace: File,
    pub netlink: Netlink,
    address: Ipv4Addr,
    peer: Ipv4Addr,
    counters: File,
}

impl Host {
    /// Moves the calling thread into a new namespace.
    pub fn create(address: Ipv4Addr, peer: Ipv4Addr) -> Result<Self> {
        unshare(CloneFlags::CLONE_NEWNET).context("cannot make a network namespace")?;
        // What TCP learnt from one sample must not reach the next.
        fs::write("/proc/sys/net/ipv4/tcp_no_metrics_save", "1")?;
        fs::write("/proc/sys/net/ipv4/ip_unprivileged_port_start", "0")?;
        // IPv6 would chatter on the link. A kernel without it has no such setting.
        fs::write("/proc/sys/net/ipv6/conf/default/disable_ipv6", "1").ok();
        let netlink = Netlink::open()?;
        netlink.set_device(LOOPBACK, 65_536, UNLIMITED_BATCH)?;
        Ok(Self {
            namespace: File::open("/proc/thread-self/ns/net")?,
            netlink,
            address,
            peer,
            counters: File::open("/proc/thread-self/net/snmp")?,
        })
    }

    /// Moves the calling thread here.
    pub fn enter(&self) -> Result<()> {
        Ok(setns(&self.namespace, CloneFlags::CLONE_NEWNET)?)
    }

    /// Sets up [`ETH0`], with a route to the peer and to nowhere else.
    pub fn configure(&self, network: &Network) -> Result<()> {
        // Links lose whatever TCP hands down as one, so losing packets means batches of one.
        let batch = match network.loss_unit {
            LossUnit::Packet => 1,
            LossUnit::Batch => UNLIMITED_BATCH,
        };
        self.netlink.set_device(ETH0.index, network.mtu, batch)?;
        self.netlink.add_address(ETH0.index, self.address)?;
        let control = &network.congestion;
        self.netlink
            .set_route(ETH0.index, self.peer, network.initcwnd, control)
            .with_context(|| {
                let path = "/proc/sys/net/ipv4/tcp_available_congestion_control";
                let available = fs::read_to_string(path).unwrap_or_default();
                format!(
                    "cannot use the congestion control {control:?}; load it with `modprobe \
                     tcp_{control}`, or choose from: {}",
                    available.trim()
                )
            })
    }

    /// All the TCP segments that this host has sent again so far.
    pub fn retransmissions(&self) -> Result<u64> {
        let text = reread(&self.counters)?;
        let mut rows = text.lines().filter(|line| line.starts_with("Tcp:"));
        let (names, values) = rows.next().zip(rows.next()).unwrap_or_default();
        let mut counters = names.split(' ').zip(values.split(' '));
        let counter = counters.find(|(name, _)| *name == "RetransSegs");
        Ok(counter.context("no RetransSegs counter")?.1.parse()?)
    }
}

/// The present contents of a small file under `/proc`.
pub fn reread(file: &File) -> Result<String> {
    let mut buffer = [0; 4096];
    let length = file.read_at(&mut buffer, 0)?;
    Ok(String::from_utf8_lossy(&buffer[..length]).into())
}
