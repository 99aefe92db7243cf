//! The TLS 1.3 configurations of a set-up: verified, and never resumed.

pub mod chain;

use crate::plan::setup::{KeyExchange, Setup};
use anyhow::{Context, Result};
use chain::{Authority, Chain};
use rustls::crypto::{CryptoProvider, aws_lc_rs::kx_group};
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ClientConfig, NamedGroup, RootCertStore, ServerConfig, version::TLS13};
use std::sync::Arc;

pub const SERVER_NAME: &str = "lastbyte.test";

pub struct Endpoints {
    pub client: Arc<ClientConfig>,
    pub server: Arc<ServerConfig>,
    pub chain: Chain,
}

impl Endpoints {
    /// The client trusts the new chain's root and `other_roots`.
    pub fn new(
        setup: &Setup,
        authority: &mut Authority,
        other_roots: &[CertificateDer<'static>],
    ) -> Result<Self> {
        let chain = authority.issue(&setup.chain)?;
        let provider = Arc::new(provider(setup.kex));

        let mut roots = RootCertStore::empty();
        for root in other_roots.iter().chain([chain.root.der()]) {
            roots.add(root.clone()).context("cannot trust a root")?;
        }
        let mut client = ClientConfig::builder_with_provider(provider.clone())
            .with_protocol_versions(&[&TLS13])?
            .with_root_certificates(roots)
            .with_no_client_auth();
        client.resumption = rustls::client::Resumption::disabled();

        let certificates = chain.certificates.iter().map(|c| c.der().clone());
        let key = PrivateKeyDer::Pkcs8(chain.key.serialize_der().into());
        let mut server = ServerConfig::builder_with_provider(provider)
            .with_protocol_versions(&[&TLS13])?
            .with_no_client_auth()
            .with_single_cert(certificates.collect(), key)?;
        server.send_tls13_tickets = 0;

        Ok(Self {
            client: client.into(),
            server: server.into(),
            chain,
        })
    }
}

/// Offers one group only, so a handshake that completes has used it.
fn provider(kex: KeyExchange) -> CryptoProvider {
    let group = match kex {
        KeyExchange::X25519 => NamedGroup::X25519,
        KeyExchange::P256 => NamedGroup::secp256r1,
        KeyExchange::X25519Mlkem768 => NamedGroup::X25519MLKEM768,
        KeyExchange::P256Mlkem768 => NamedGroup::secp256r1MLKEM768,
    };
    let mut provider = keel25519_rustls::default_provider();
    provider.kx_groups.push(kx_group::SECP256R1MLKEM768);
    provider.kx_groups.retain(|offer| offer.name() == group);
    provider.kx_groups.truncate(1);
    provider
}
