//! provider-keyexch(7).

use crate::abi::{Dispatch, dispatch, duplicate, free};
use crate::key::{Key, Secret};
use crate::params::Param;
use crate::provider::Provider;
use keel25519::x25519::{PublicKey, StaticSecret};
use std::ffi::c_int;

pub const FUNCTIONS: &[Dispatch] = dispatch! {
    NEWCTX = 1 => new,
    INIT = 2 => init,
    DERIVE = 3 => derive,
    SET_PEER = 4 => set_peer,
    FREECTX = 5 => free::<Exchange>,
    DUPCTX = 6 => duplicate::<Exchange>,
};

#[derive(Clone)]
struct Exchange {
    provider: &'static Provider,
    secret: Option<StaticSecret>,
    peer: Option<PublicKey>,
}

extern "C" fn new(provider: &'static Provider) -> Box<Exchange> {
    Box::new(Exchange {
        provider,
        secret: None,
        peer: None,
    })
}

extern "C" fn init(exchange: &mut Exchange, key: &Key, _: *const Param<'_>) -> c_int {
    exchange.secret = match &key.secret {
        Some(Secret::X25519(secret)) => Some(secret.clone()),
        _ => None,
    };
    1
}

extern "C" fn set_peer(exchange: &mut Exchange, peer: &Key) -> c_int {
    exchange.provider.status(|| {
        let public = peer.public.filter(|_| !peer.signs);
        exchange.peer = Some(public.ok_or("the peer has no X25519 public key")?.into());
        Ok(())
    })
}

unsafe extern "C" fn derive(
    exchange: &Exchange,
    out: *mut [u8; 32],
    length: *mut usize,
    room: usize,
) -> c_int {
    exchange.provider.status(|| {
        let secret = exchange
            .secret
            .as_ref()
            .ok_or("an X25519 private key is needed")?;
        let peer = exchange.peer.as_ref().ok_or("no peer was set")?;
        if !out.is_null() {
            if room < 32 {
                return Err("the buffer is too small: a shared secret has 32 bytes".into());
            }
            unsafe { out.copy_from(secret.diffie_hellman(peer)?.as_bytes(), 1) };
            exchange.provider.trace("x25519-agree");
        }
        unsafe { length.write(32) };
        Ok(())
    })
}
