//! A link that needs neither netem nor root: a thread carries frames between two packet sockets.
//!
//! ```text
//! client: eth0 ═ wire ── thread with a Pipe each way ── wire ═ eth0 :server
//! ```

use super::{Faults, Impairment, Link, NO_VETH, model::Pipe};
use crate::lab::host::{ETH0, Host, UNLIMITED_BATCH};
use crate::lab::{LINK_PRIORITY, netlink::Device, sys};
use anyhow::{Context, Result, anyhow};
use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, ppoll};
use nix::sys::socket::{ControlMessageOwned, MsgFlags, recvmsg, setsockopt, sockopt};
use socket2::{Domain, Socket, Type};
use std::io::{self, IoSliceMut, PipeReader, PipeWriter};
use std::os::fd::{AsFd, AsRawFd};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant, SystemTime};

/// Frames are not addressed to this MAC, so the host's own stack ignores them here.
const WIRE: Device = Device {
    index: 101,
    name: "wire",
    mac: [2, 0, 0, 0, 0, 2],
};
const VNET_HEADER: usize = 10;
const ETHERNET_HEADER: usize = 14;
const SOCKET_BUFFER: usize = 16 << 20;

pub struct Userspace {
    shared: Arc<Shared>,
    /// The thread stops when the pipe is closed.
    carrier: Option<(PipeWriter, JoinHandle<Result<()>>)>,
}

struct Shared {
    /// The client's and the server's.
    sockets: [Socket; 2],
    state: Mutex<State>,
}

struct State {
    pipes: [Pipe<Vec<u8>>; 2],
    late: Duration,
}

impl State {
    fn new(directions: [Impairment; 2]) -> Self {
        Self {
            pipes: directions.map(Pipe::new),
            late: Duration::ZERO,
        }
    }

    fn clear() -> Self {
        Self::new([Impairment::none(), Impairment::none()])
    }
}

impl Userspace {
    pub fn connect([client, server]: [&Host; 2]) -> Result<Self> {
        let shared = Arc::new(Shared {
            sockets: [tap(client)?, tap(server)?],
            state: Mutex::new(State::clear()),
        });
        let (stopped, stop) = io::pipe()?;
        let carrier = shared.clone();
        let thread = thread::Builder::new().spawn(move || carrier.carry(&stopped))?;
        Ok(Self {
            shared,
            carrier: Some((stop, thread)),
        })
    }

    fn stop(&mut self) -> Result<()> {
        let Some((stop, thread)) = self.carrier.take() else {
            return Ok(());
        };
        drop(stop);
        thread.join().map_err(|_| anyhow!("it panicked"))?
    }
}

impl Link for Userspace {
    fn impair(&mut self, directions: [Impairment; 2]) -> Result<()> {
        *self.shared.state() = State::new(directions);
        Ok(())
    }

    fn clear(&mut self) -> Result<Faults> {
        if self.carrier.as_ref().is_some_and(|c| c.1.is_finished()) {
            self.stop().context("the link stopped")?;
        }
        let finished = std::mem::replace(&mut *self.shared.state(), State::clear());
        let drops = self.shared.sockets.iter().map(sys::take_dropped_packets);
        Ok(Faults {
            late: Some(finished.late),
            lost_by_accident: drops.sum::<io::Result<u32>>()?,
        })
    }
}

impl Drop for Userspace {
    fn drop(&mut self) {
        self.stop().ok();
    }
}

/// Gives `host` an `eth0`, and returns a socket on its far end.
fn tap(host: &Host) -> Result<Socket> {
    host.enter()?;
    let netlink = &host.netlink;
    let pair = netlink.add_veth(ETH0, WIRE, host.namespace.as_fd());
    pair.context(NO_VETH)?;
    netlink.set_device(WIRE.index, 65_535, UNLIMITED_BATCH)?;
    // As under netem, a batch crosses the link whole and reaches the receiver as packets.
    sys::disable_tso(netlink, WIRE.name)?;

    let socket = Socket::new(Domain::PACKET, Type::RAW, None)?;
    sys::enable_vnet_header(&socket)?;
    setsockopt(&socket, sockopt::ReceiveTimestampns, &true)?;
    // Only root may pass net.core.rmem_max.
    setsockopt(&socket, sockopt::RcvBufForce, &SOCKET_BUFFER)
        .or_else(|_| socket.set_recv_buffer_size(SOCKET_BUFFER))?;
    socket.set_send_buffer_size(SOCKET_BUFFER)?;
    socket.bind(&sys::ipv4_on_device(WIRE.index))?;
    Ok(socket)
}

impl Shared {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn carry(&self, stopped: &PipeReader) -> Result<()> {
        nix::sys::prctl::set_timerslack(1)?;
        sys::set_realtime(LINK_PRIORITY);
        let epoch = Instant::now();
        let mut buffer = vec![0; 1 << 17];
        let mut next_due: Option<Duration> = None;
        loop {
            let [client, server] = &self.sockets;
            let mut events = [client.as_fd(), server.as_fd(), stopped.as_fd()]
                .map(|fd| PollFd::new(fd, PollFlags::POLLIN));
            let wait = next_due.map(|due| due.saturating_sub(epoch.elapsed()).into());
            match ppoll(&mut events, wait, None) {
                Err(Errno::EINTR) => continue,
                outcome => outcome?,
            };
            let [readable @ .., stop] = events.map(|event| event.any() == Some(true));
            if stop {
                return Ok(());
            }
            let State { pipes, late } = &mut *self.state();
            for (from, pipe) in pipes.iter_mut().enumerate() {
                if readable[from] {
                    while let Some((frame, age)) = receive(&self.sockets[from], &mut buffer)? {
                        let sent = epoch.elapsed().saturating_sub(age);
                        pipe.offer(sent, wire_bytes(&frame).unwrap_or(frame.len()), frame);
                    }
                }
                // Bounded, so that a long backlog one way cannot hold up the other.
                for _ in 0..16 {
                    let Some((lateness, frame)) = pipe.take(epoch.elapsed()) else {
                        break;
                    };
                    *late = lateness.max(*late);
                    self.sockets[1 - from].send(&frame)?;
                }
            }
            next_due = pipes.iter().filter_map(Pipe::next_due).min();
        }
    }
}

/// The next frame, and how long ago the kernel saw it sent: reading it late does not delay it.
fn receive(socket: &Socket, buffer: &mut [u8]) -> Result<Option<(Vec<u8>, Duration)>> {
    let mut control = nix::cmsg_space!(nix::sys::time::TimeSpec);
    let mut slices = [IoSliceMut::new(buffer)];
    let (fd, flags) = (socket.as_raw_fd(), MsgFlags::MSG_DONTWAIT);
    let message = match recvmsg::<()>(fd, &mut slices, Some(&mut control), flags) {
        Err(Errno::EAGAIN) => return Ok(None),
        outcome => outcome?,
    };
    let age = match message.cmsgs()?.next() {
        Some(ControlMessageOwned::ScmTimestampns(stamp)) => {
            let sent = SystemTime::UNIX_EPOCH + Duration::from(stamp);
            sent.elapsed().unwrap_or_default()
        }
        _ => Duration::ZERO,
    };
    let length = message.bytes;
    Ok(Some((buffer[..length].to_vec(), age)))
}

/// What netem charges for a frame: its Ethernet length, with the headers once for each packet of a batch.
fn wire_bytes(frame: &[u8]) -> Option<usize> {
    let (vnet, ethernet) = frame.split_first_chunk::<VNET_HEADER>()?;
    let segment = usize::from(u16::from_ne_bytes([vnet[4], vnet[5]]));
    if segment == 0 {
        return Some(ethernet.len());
    }
    let tcp = ETHERNET_HEADER + usize::from(ethernet.get(ETHERNET_HEADER)? & 0xf) * 4;
    let headers = tcp + usize::from(ethernet.get(tcp + 12)? >> 4) * 4;
    let payload = ethernet.len().checked_sub(headers)?;
    Some(payload + headers * payload.div_ceil(segment))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_batch_is_charged_as_its_packets() {
        let frame = |segment: u16, payload: usize| {
            let mut frame = vec![0; VNET_HEADER + 66 + payload];
            frame[4..6].copy_from_slice(&segment.to_ne_bytes());
            frame[VNET_HEADER + 14] = 0x45;
            frame[VNET_HEADER + 34 + 12] = 0x80;
            frame
        };
        assert_eq!(wire_bytes(&frame(0, 0)), Some(66));
        assert_eq!(wire_bytes(&frame(0, 1448)), Some(1514));
        assert_eq!(wire_bytes(&frame(1448, 2 * 1448 + 1)), Some(2 * 1514 + 67));
    }
}
