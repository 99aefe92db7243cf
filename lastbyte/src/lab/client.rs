//! The client: one timed connection.

use anyhow::{Context, Result, bail, ensure};
use rustls::{ClientConfig, ClientConnection, pki_types::ServerName};
use socket2::{Domain, Socket, Type};
use std::io::{self, BufRead, BufReader, ErrorKind, IoSlice, Read, Write};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub struct Fetch<'a> {
    pub config: &'a Arc<ClientConfig>,
    pub address: SocketAddr,
    pub name: &'a str,
    pub path: String,
    /// With 0 there is no request.
    pub size: u64,
    pub timeout: Duration,
}

/// Filled in as far as the connection got.
#[derive(Default)]
pub struct Timing {
    pub handshake: Option<Duration>,
    pub handshake_bytes_up_and_down: Option<(u64, u64)>,
    pub last_byte: Option<Duration>,
}

/// A socket that ends with a reset, so that nothing of it lingers into the next sample.
pub fn socket() -> io::Result<Socket> {
    let socket = Socket::new(Domain::IPV4, Type::STREAM, None)?;
    socket.set_tcp_nodelay(true)?;
    socket.set_linger(Some(Duration::ZERO))?;
    Ok(socket)
}

pub fn error_kind(error: &anyhow::Error) -> Option<ErrorKind> {
    error.downcast_ref().map(io::Error::kind)
}

impl Fetch<'_> {
    pub fn run(
        &self,
        socket: &Socket,
        timing: &mut Timing,
        on_handshake: impl FnOnce(),
    ) -> Result<()> {
        let name = ServerName::try_from(self.name.to_owned())?;
        let start = Instant::now();
        socket.connect_timeout(&self.address.into(), self.timeout)?;
        socket.set_tcp_quickack(true)?;
        let mut wire = Wire {
            socket,
            deadline: start + self.timeout,
            sent: 0,
            received: 0,
        };
        let mut tls = ClientConnection::new(self.config.clone(), name)?;
        while tls.is_handshaking() || tls.wants_write() {
            tls.complete_io(&mut wire)?;
        }
        let handshake = start.elapsed();
        timing.handshake = Some(handshake);
        timing.handshake_bytes_up_and_down = Some((wire.sent, wire.received));
        on_handshake();
        if self.size == 0 {
            timing.last_byte = Some(handshake);
            return Ok(());
        }

        let mut stream = rustls::Stream::new(&mut tls, &mut wire);
        let request = format!("GET {} HTTP/1.1\r\nHost: {}\r\n\r\n", self.path, self.name);
        stream.write_all(request.as_bytes())?;
        stream.flush()?;
        read_response(&mut BufReader::new(stream), self.size)?;
        timing.last_byte = Some(start.elapsed());
        Ok(())
    }
}

/// Reads up to the last byte of a body that must have `size` bytes.
fn read_response(stream: &mut impl BufRead, size: u64) -> Result<()> {
    let head = super::read_http_head(stream)?;
    let mut headers = [httparse::EMPTY_HEADER; 128];
    let mut response = httparse::Response::new(&mut headers);
    response.parse(&head).context("the reply is not HTTP/1")?;
    let status = response.code.unwrap_or_default();
    ensure!(status == 200, "HTTP status {status}; check --server-path");
    let header = |name: &str| {
        let mut headers = response.headers.iter();
        let header = headers.find(|header| header.name.eq_ignore_ascii_case(name))?;
        Some(String::from_utf8_lossy(header.value).trim().to_lowercase())
    };
    let received = if header("transfer-encoding").is_some_and(|v| v.contains("chunked")) {
        read_chunks(stream, size)?
    } else {
        let declared = header("content-length").map(|length| length.parse::<u64>());
        match declared.transpose()? {
            Some(length) if length != size => length,
            _ => io::copy(&mut stream.take(size), &mut io::sink())?,
        }
    };
    ensure!(
        received == size,
        "the body has {received} bytes, not {size}"
    );
    Ok(())
}

fn read_chunks(stream: &mut impl BufRead, size: u64) -> Result<u64> {
    let mut received = 0;
    while received < size {
        let mut line = Vec::new();
        stream.take(1024).read_until(b'\n', &mut line)?;
        if line == b"\r\n" {
            continue;
        }
        match httparse::parse_chunk_size(&line) {
            Ok(httparse::Status::Complete((_, 0))) => break,
            Ok(httparse::Status::Complete((_, length))) => {
                received += io::copy(&mut stream.take(length), &mut io::sink())?;
            }
            _ => bail!("the reply has a broken chunk"),
        }
    }
    Ok(received)
}

/// Counts the bytes of TLS records, and keeps the deadline.
struct Wire<'a> {
    socket: &'a Socket,
    deadline: Instant,
    sent: u64,
    received: u64,
}

impl Read for Wire<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.deadline.checked_duration_since(Instant::now());
        let left = left.ok_or(ErrorKind::TimedOut)?;
        self.socket
            .set_read_timeout(Some(left.max(Duration::from_micros(1))))?;
        let length = self.socket.read(buffer).map_err(|e| match e.kind() {
            ErrorKind::WouldBlock => ErrorKind::TimedOut.into(),
            _ => e,
        })?;
        self.received += length as u64;
        Ok(length)
    }
}

impl Write for Wire<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_vectored(&[IoSlice::new(bytes)])
    }

    fn write_vectored(&mut self, slices: &[IoSlice]) -> io::Result<usize> {
        let length = self.socket.write_vectored(slices)?;
        self.sent += length as u64;
        Ok(length)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(reply: &str) -> Result<(), String> {
        read_response(&mut reply.as_bytes(), 5).map_err(|error| error.to_string())
    }

    #[test]
    fn reads_every_framing_of_a_body() {
        for rest in [
            "Content-Length: 5\r\n\r\nhello",
            "\r\nhello",
            "transfer-encoding: Chunked\r\n\r\n2\r\nhe\r\n3\r\nllo\r\n0\r\n\r\n",
        ] {
            assert_eq!(read(&format!("HTTP/1.1 200 OK\r\n{rest}")), Ok(()));
        }
    }

    #[test]
    fn a_wrong_reply_is_no_sample() {
        for (rest, complaint) in [
            ("404 Not Found\r\n\r\nhello", "404"),
            ("200 OK\r\nContent-Length: 6\r\n\r\nhello!", "6 bytes"),
            ("200 OK\r\nContent-Length: 5\r\n\r\nhell", "4 bytes"),
            (
                "200 OK\r\nTransfer-Encoding: chunked\r\n\r\n5\r\nhe",
                "chunk",
            ),
            ("200 OK\r\nContent-Le", "ended"),
        ] {
            let error = read(&format!("HTTP/1.1 {rest}")).unwrap_err();
            assert!(error.contains(complaint), "{error}");
        }
    }
}
