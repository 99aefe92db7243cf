//! X25519 (RFC 8446, section 7.4.2), alone and in X25519MLKEM768 (draft-ietf-tls-ecdhe-mlkem).

use keel25519::x25519::{EphemeralSecret, PublicKey};
use rustls::crypto::{ActiveKeyExchange, CompletedKeyExchange, SharedSecret, SupportedKxGroup};
use rustls::{Error, NamedGroup, PeerMisbehaved, ProtocolVersion};

const INVALID_SHARE: Error = Error::PeerMisbehaved(PeerMisbehaved::InvalidKeyShare);

/// The X25519 group. A peer's share that gives an all-zero secret ends the handshake.
pub static X25519: &dyn SupportedKxGroup = &KeelX25519;

#[derive(Debug)]
struct KeelX25519;

impl SupportedKxGroup for KeelX25519 {
    fn start(&self) -> Result<Box<dyn ActiveKeyExchange>, Error> {
        let secret = EphemeralSecret::generate().map_err(|_| Error::FailedToGetRandomBytes)?;
        let share = secret.public_key().to_bytes();
        Ok(Box::new(ActiveX25519 { secret, share }))
    }

    fn name(&self) -> NamedGroup {
        NamedGroup::X25519
    }
}

struct ActiveX25519 {
    secret: EphemeralSecret,
    share: [u8; 32],
}

impl ActiveKeyExchange for ActiveX25519 {
    fn complete(self: Box<Self>, peer: &[u8]) -> Result<SharedSecret, Error> {
        let peer = PublicKey::try_from(peer).map_err(|_| INVALID_SHARE)?;
        let shared = self.secret.diffie_hellman(&peer);
        Ok(shared.map_err(|_| INVALID_SHARE)?.as_bytes()[..].into())
    }

    fn pub_key(&self) -> &[u8] {
        &self.share
    }

    fn group(&self) -> NamedGroup {
        NamedGroup::X25519
    }
}

pub(crate) fn hybrid(mlkem: &'static dyn SupportedKxGroup) -> &'static dyn SupportedKxGroup {
    assert_eq!(mlkem.name(), NamedGroup::MLKEM768, "not ML-KEM-768");
    Box::leak(Box::new(KeelX25519MlKem768 { mlkem }))
}

/// In both shares and in the secret, ML-KEM comes first and X25519 last.
#[derive(Debug)]
struct KeelX25519MlKem768 {
    mlkem: &'static dyn SupportedKxGroup,
}

/// ML-KEM checks the length of its own part.
fn split(share: &[u8]) -> Result<(&[u8], &[u8; 32]), Error> {
    share.split_last_chunk().ok_or(INVALID_SHARE)
}

fn join(mlkem: &SharedSecret, x25519: &SharedSecret) -> SharedSecret {
    [mlkem.secret_bytes(), x25519.secret_bytes()]
        .concat()
        .into()
}

impl SupportedKxGroup for KeelX25519MlKem768 {
    fn start(&self) -> Result<Box<dyn ActiveKeyExchange>, Error> {
        let (mlkem, x25519) = (self.mlkem.start()?, X25519.start()?);
        Ok(Box::new(ActiveHybrid {
            share: [mlkem.pub_key(), x25519.pub_key()].concat(),
            mlkem,
            x25519,
        }))
    }

    fn start_and_complete(&self, client: &[u8]) -> Result<CompletedKeyExchange, Error> {
        let (mlkem, x25519) = split(client)?;
        let mlkem = self.mlkem.start_and_complete(mlkem)?;
        let x25519 = X25519.start_and_complete(x25519)?;
        Ok(CompletedKeyExchange {
            group: self.name(),
            secret: join(&mlkem.secret, &x25519.secret),
            pub_key: [mlkem.pub_key, x25519.pub_key].concat(),
        })
    }

    fn name(&self) -> NamedGroup {
        NamedGroup::X25519MLKEM768
    }

    fn usable_for_version(&self, version: ProtocolVersion) -> bool {
        version == ProtocolVersion::TLSv1_3
    }
}

struct ActiveHybrid {
    mlkem: Box<dyn ActiveKeyExchange>,
    x25519: Box<dyn ActiveKeyExchange>,
    share: Vec<u8>,
}

impl ActiveKeyExchange for ActiveHybrid {
    fn complete(self: Box<Self>, server: &[u8]) -> Result<SharedSecret, Error> {
        let (mlkem, x25519) = split(server)?;
        let mlkem = self.mlkem.complete(mlkem)?;
        Ok(join(&mlkem, &self.x25519.complete(x25519)?))
    }

    /// Lets a server without ML-KEM answer the same ClientHello, with no retry.
    fn hybrid_component(&self) -> Option<(NamedGroup, &[u8])> {
        Some((NamedGroup::X25519, self.x25519.pub_key()))
    }

    fn complete_hybrid_component(self: Box<Self>, server: &[u8]) -> Result<SharedSecret, Error> {
        self.x25519.complete(server)
    }

    fn pub_key(&self) -> &[u8] {
        &self.share
    }

    fn group(&self) -> NamedGroup {
        NamedGroup::X25519MLKEM768
    }
}
