//! The built-in server: a thread that answers one connection.

use super::{client, environment::CpuWait, sys};
use anyhow::{Result, anyhow};
use rustls::{ServerConfig, ServerConnection};
use socket2::Socket;
use std::io::{BufReader, Write};
use std::net::{Shutdown, SocketAddr};
use std::sync::{Arc, OnceLock, mpsc};
use std::thread::{self, JoinHandle};

pub struct Server {
    sockets: Arc<Sockets>,
    thread: JoinHandle<Result<()>>,
    pub cpu_wait: CpuWait,
}

struct Sockets {
    listener: Socket,
    /// Set by the thread, or to nothing by [`Server::stop`] if that comes first.
    connection: OnceLock<Option<Socket>>,
    window_at_request: OnceLock<u32>,
}

impl Server {
    /// Listens in the calling thread's namespace, and returns once it is ready.
    pub fn start(address: SocketAddr, config: Arc<ServerConfig>, size: u64) -> Result<Self> {
        let listener = client::socket()?;
        listener.set_reuse_address(true)?;
        listener.bind(&address.into())?;
        listener.listen(1)?;
        let sockets = Arc::new(Sockets {
            listener,
            connection: OnceLock::new(),
            window_at_request: OnceLock::new(),
        });
        let (ready, when_ready) = mpsc::channel();
        let shared = sockets.clone();
        let thread = thread::Builder::new().spawn(move || {
            // A thread's first draw seeds its generator, which is no part of a handshake.
            config.crypto_provider().secure_random.fill(&mut [0]).ok();
            ready.send(CpuWait::of_this_thread())?;
            shared.serve(config, size)
        })?;
        Ok(Self {
            sockets,
            thread,
            cpu_wait: when_ready.recv()?,
        })
    }

    /// Returns the congestion window with which the response began.
    pub fn stop(self) -> Result<Option<u32>> {
        if let Some(connection) = self.sockets.connection.get_or_init(|| None) {
            connection.shutdown(Shutdown::Both).ok();
        }
        self.sockets.listener.shutdown(Shutdown::Both).ok();
        // Being cut off is its usual end. A real failure reaches the client too.
        let _ended = self.thread.join().map_err(|_| anyhow!("server panic"))?;
        Ok(self.sockets.window_at_request.get().copied())
    }
}

impl Sockets {
    fn serve(&self, config: Arc<ServerConfig>, size: u64) -> Result<()> {
        let (accepted, _) = self.listener.accept()?;
        let Some(mut socket) = self.connection.get_or_init(|| Some(accepted)).as_ref() else {
            return Ok(());
        };
        let corked = socket;
        let mut tls = ServerConnection::new(config)?;
        // Each flight goes out in one write, and so in full segments.
        tls.set_buffer_limit(None);
        let mut stream = rustls::Stream::new(&mut tls, &mut socket);
        super::read_http_head(&mut BufReader::new(&mut stream))?;
        self.window_at_request
            .set(sys::congestion_window(corked)?)
            .ok();

        corked.set_tcp_cork(true)?;
        let head = format!("HTTP/1.1 200 OK\r\nContent-Length: {size}\r\n\r\n");
        stream.write_all(head.as_bytes())?;
        static RECORD: [u8; 1 << 14] = [0; 1 << 14];
        for sent in (0..size).step_by(RECORD.len()) {
            stream.write_all(&RECORD[..RECORD.len().min((size - sent) as usize)])?;
            stream.flush()?;
        }
        corked.set_tcp_cork(false)?;
        Ok(())
    }
}
