//! A client, a server and the link between them, taking one sample at a time.

use super::client::{self, Fetch, Timing};
use super::environment::CpuWait;
use super::host::{CLIENT, Host, SERVER};
use super::link::{self, Impairment, Link};
use super::{ENDPOINT_PRIORITY, own_server::Process, server::Server, sys};
use crate::plan::{Case, Plan, network::Network, setup::Setup};
use crate::results::{Engine, Sample, Status};
use crate::tls::{self, Endpoints};
use anyhow::{Context, Result, anyhow};
use std::io::ErrorKind;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

const SERVER_START: Duration = Duration::from_secs(15);

/// What all lanes share.
pub struct Bench<'a> {
    pub plan: &'a Plan,
    pub engine: Engine,
    /// One for each of the plan's set-ups.
    pub endpoints: Vec<Endpoints>,
    pub server_folder: PathBuf,
}

impl Bench<'_> {
    fn setup(&self, case: &Case) -> Result<(&Setup, &Endpoints)> {
        let mut setups = self.plan.setups.iter().zip(&self.endpoints);
        let found = setups.find(|(setup, _)| setup.name == case.setup);
        found.context("a case names no set-up")
    }
}

/// Two hosts on a link. It belongs to the thread that made it.
pub struct Path {
    client: Host,
    server: Host,
    link: Box<dyn Link>,
    configured: Option<Network>,
}

impl Path {
    pub fn create(engine: Engine) -> Result<Self> {
        let (client, server) = (Host::create(CLIENT, SERVER)?, Host::create(SERVER, CLIENT)?);
        Ok(Self {
            link: link::connect(engine, [&client, &server])?,
            client,
            server,
            configured: None,
        })
    }

    fn configure(&mut self, network: &Network) -> Result<()> {
        if self.configured.as_ref() != Some(network) {
            self.client.configure(network)?;
            self.server.configure(network)?;
            self.configured = Some(network.clone());
        }
        Ok(())
    }

    /// Fails if the kernel lacks something that `network` needs.
    pub fn check(&mut self, network: &Network) -> Result<()> {
        self.configure(network)?;
        self.link.impair(Impairment::up_and_down(network, 0))?;
        self.link.clear().map(drop)
    }

    fn retransmissions(&self) -> Result<u64> {
        Ok(self.client.retransmissions()? + self.server.retransmissions()?)
    }
}

pub struct Lane<'a> {
    bench: &'a Bench<'a>,
    /// Serves only the set-up for which the lane was opened.
    own_server: Option<Process>,
    path: Path,
    cpu_wait: CpuWait,
}

impl<'a> Lane<'a> {
    /// Returns once a handshake of `first`'s set-up has crossed the clear link.
    pub fn open(bench: &'a Bench<'a>, number: usize, first: &Case) -> Result<Self> {
        let mut path = Path::create(bench.engine)?;
        path.configure(&first.network)?;
        let (setup, endpoints) = bench.setup(first)?;
        let own_server = bench.plan.server.as_ref().map(|server| {
            let folder = bench.server_folder.join(number.to_string());
            Process::start(server, &path.server, (setup, &endpoints.chain), &folder)
        });
        let mut lane = Self {
            bench,
            own_server: own_server.transpose()?,
            path,
            cpu_wait: CpuWait::of_this_thread(),
        };
        lane.warm_up(endpoints).map_err(|error| {
            let name = &setup.name;
            match &lane.own_server {
                Some(server) => anyhow!(
                    "no handshake of set-up {name:?} with --server-cmd: {error:#}. It must listen \
                     on $LASTBYTE_PORT and offer TLS 1.3 with {}; {}",
                    setup.kex.openssl_name(),
                    server.last_words()
                ),
                None => error.context(format!("no handshake of set-up {name:?}")),
            }
        })?;
        sys::set_realtime(ENDPOINT_PRIORITY);
        Ok(lane)
    }

    fn warm_up(&mut self, endpoints: &Endpoints) -> Result<()> {
        let fetch = self.fetch(endpoints, 0, SERVER_START);
        let start = Instant::now();
        loop {
            let server = self.start_server(endpoints, &fetch)?;
            let outcome = fetch.run(&client::socket()?, &mut Timing::default(), || ());
            server.map(Server::stop).transpose()?;
            let kind = outcome.as_ref().err().and_then(client::error_kind);
            let starting = self.own_server.as_mut().is_some_and(|s| !s.has_failed());
            if !(starting && kind == Some(ErrorKind::ConnectionRefused))
                || start.elapsed() > SERVER_START
            {
                return outcome;
            }
            thread::sleep(Duration::from_millis(10));
        }
    }

    fn fetch<'b>(&self, endpoints: &'b Endpoints, size: u64, timeout: Duration) -> Fetch<'b>
    where
        'a: 'b,
    {
        let own = self.bench.plan.server.as_ref();
        let path = own.map_or("/{size}", |server| &server.path);
        Fetch {
            config: &endpoints.client,
            address: SocketAddr::from((SERVER, own.map_or(443, |server| server.port))),
            name: own.map_or(tls::SERVER_NAME, |server| &server.name),
            path: path.replace("{size}", &size.to_string()),
            size,
            timeout,
        }
    }

    /// Starts the built-in server if it is needed, and leaves this thread on the client.
    fn start_server(&self, endpoints: &Endpoints, fetch: &Fetch) -> Result<Option<Server>> {
        let server = self.own_server.is_none().then(|| {
            self.path.server.enter()?;
            Server::start(fetch.address, endpoints.server.clone(), fetch.size)
        });
        self.path.client.enter()?;
        server.transpose()
    }

    /// A connection that fails is a sample. An error means that the lab itself is broken.
    pub fn measure(&mut self, case: &Case, number: u32) -> Result<Sample> {
        let Bench { plan, engine, .. } = *self.bench;
        let (setup, endpoints) = self.bench.setup(case)?;
        let fetch = self.fetch(endpoints, case.size_bytes, plan.timeout(case));
        self.path.configure(&case.network)?;
        let server = self.start_server(endpoints, &fetch)?;
        let socket = client::socket()?;
        let seed = case.sample_seed(plan.seed, number);
        let directions = Impairment::up_and_down(&case.network, seed);
        self.path.link.impair(directions)?;
        let retransmitted = self.path.retransmissions()?;
        let waited = || {
            let by_server = server.as_ref().and_then(|s| s.cpu_wait.so_far());
            Some(self.cpu_wait.so_far()? + by_server.unwrap_or_default())
        };
        let (waited_before, mut waited_after) = (waited(), None);

        let mut timing = Timing::default();
        let outcome = fetch.run(&socket, &mut timing, || waited_after = waited());

        let retransmissions = self.path.retransmissions()? - retransmitted;
        let faults = self.path.link.clear()?;
        drop(socket);
        let server_cwnd = server.map(Server::stop).transpose()?.flatten();
        // Lets the resets cross the clear link.
        thread::sleep(Duration::from_millis(2));
        if let Some(server) = &mut self.own_server
            && server.has_failed()
        {
            anyhow::bail!("--server-cmd failed; {}", server.last_words());
        }

        let (status, detail) = match (faults.lost_by_accident, outcome) {
            (0, Ok(())) => (Status::Ok, String::new()),
            (0, Err(error)) if client::error_kind(&error) == Some(ErrorKind::TimedOut) => {
                (Status::Timeout, format!("limit {:?}", fetch.timeout))
            }
            (0, Err(error)) => (
                Status::Error,
                format!("{error:#}").replace(['\n', '\r'], " "),
            ),
            _ => (
                Status::Overrun,
                "the link's buffer overflowed: raise net.core.rmem_max or run as root".into(),
            ),
        };
        let ms = |time: Duration| time.as_micros() as f64 / 1e3;
        let (handshake_bytes_up, handshake_bytes_down) = timing.handshake_bytes_up_and_down.unzip();
        let cpu_wait = waited_after.zip(waited_before);
        Ok(Sample {
            handshake_ms: timing.handshake.map(ms),
            ttlb_ms: timing.last_byte.map(ms),
            handshake_bytes_up,
            handshake_bytes_down,
            retransmissions,
            server_cwnd,
            late_ms: faults.late.map(ms),
            cpu_wait_ms: cpu_wait.map(|(after, before)| ms(after.saturating_sub(before))),
            detail,
            status,
            ..Sample::new(case, setup, number, engine)
        })
    }
}
