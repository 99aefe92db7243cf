//! Every operation that takes a secret, through the public interface and on the active back end.

use keel25519::ed25519::{SigningKey, prehash, sign_batch};
use keel25519::rand_core::{TryCryptoRng, TryRng};
use keel25519::x25519::{
    EphemeralSecret, PublicKey, StaticSecret, diffie_hellman_batch, public_key_batch,
};
use std::hint::black_box;
use std::io::Cursor;

pub const MESSAGE: &[u8] = b"a public message";
pub const CONTEXT: &[u8] = b"context";
pub const DIGEST: &[u8; 64] = &[0x5a; 64];
pub const PEER: PublicKey = PublicKey::from_bytes(b"a peer's u-coordinate, in public");

pub struct Keys {
    /// Its first half is the seed, and the X25519 secret too.
    pub keypair: [u8; 64],
    pub x25519: StaticSecret,
    pub ed25519: SigningKey,
}

impl Keys {
    pub fn new(secret: &[u8; 32]) -> Box<Self> {
        let ed25519 = SigningKey::from_seed(secret);
        Box::new(Self {
            keypair: ed25519.to_keypair_bytes(),
            x25519: StaticSecret::from_bytes(secret),
            ed25519,
        })
    }

    pub fn secret(&self) -> &[u8; 32] {
        self.x25519.as_bytes()
    }
}

/// A random source that writes these bytes, and fails if it is asked for more.
pub struct Replay<'a>(pub &'a [u8]);

impl TryRng for Replay<'_> {
    type Error = std::fmt::Error;

    fn try_next_u32(&mut self) -> Result<u32, Self::Error> {
        Err(std::fmt::Error)
    }

    fn try_next_u64(&mut self) -> Result<u64, Self::Error> {
        Err(std::fmt::Error)
    }

    fn try_fill_bytes(&mut self, out: &mut [u8]) -> Result<(), Self::Error> {
        let length = out.len().min(self.0.len());
        out[..length].copy_from_slice(&self.0[..length]);
        (length == out.len()).then_some(()).ok_or(std::fmt::Error)
    }
}

impl TryCryptoRng for Replay<'_> {}

/// It shows its result to the observer, and drops it where it lies: a move would be the caller's own copy.
pub type Operation = fn(&Keys, &dyn Fn(&[u8]));

/// Whole groups of four or eight lanes, and then a partial one.
const PARTIAL_GROUP: usize = 11;
/// Whole groups, and then an item that is taken alone.
const ONE_LEFT_OVER: usize = 9;

const FAILED: &str = "the operation failed";

pub const ALL: [(&str, Operation); 21] = [
    ("X25519 key generation", |keys, observe| {
        let secret = StaticSecret::generate_from_rng(&mut Replay(keys.secret()));
        observe(secret.as_ref().expect(FAILED).public_key().as_bytes());
    }),
    ("ephemeral key generation", |keys, observe| {
        let secret = EphemeralSecret::generate_from_rng(&mut Replay(keys.secret()));
        observe(secret.as_ref().expect(FAILED).public_key().as_bytes());
    }),
    ("agreement", agree),
    ("batch agreement", |keys, observe| {
        let shared = diffie_hellman_batch(&[(&keys.x25519, &PEER); PARTIAL_GROUP]);
        observe(shared[PARTIAL_GROUP - 1].as_ref().expect(FAILED).as_bytes());
    }),
    ("batch agreement with a bad peer", |keys, observe| {
        let bad = PublicKey::from_bytes(&[0; 32]);
        let shared = diffie_hellman_batch(
            &[&PEER, &bad, &PEER, &PEER, &PEER].map(|peer| (&keys.x25519, peer)),
        );
        assert!(shared[1].is_err());
        observe(shared[4].as_ref().expect(FAILED).as_bytes());
    }),
    ("batch agreement with an item left over", |keys, observe| {
        let shared = diffie_hellman_batch(&[(&keys.x25519, &PEER); ONE_LEFT_OVER]);
        observe(shared[0].as_ref().expect(FAILED).as_bytes());
    }),
    ("batch key generation", |keys, observe| {
        observe(public_key_batch(&[&keys.x25519; PARTIAL_GROUP])[PARTIAL_GROUP - 1].as_bytes());
    }),
    ("comparing shared secrets", |keys, observe| {
        let first = keys.x25519.diffie_hellman(&PEER);
        let second = keys.x25519.diffie_hellman(&PEER);
        observe(&[u8::from(
            first.as_ref().expect(FAILED) == black_box(second.as_ref().expect(FAILED)),
        )]);
    }),
    ("Ed25519 key generation", |keys, observe| {
        let key = SigningKey::generate_from_rng(&mut Replay(keys.secret()));
        observe(key.as_ref().expect(FAILED).verifying_key().as_bytes());
    }),
    ("a key from its seed", |keys, observe| {
        observe(
            SigningKey::from_seed(keys.secret())
                .verifying_key()
                .as_bytes(),
        );
    }),
    ("importing a key pair", |keys, observe| {
        let key = SigningKey::from_keypair_bytes(&keys.keypair);
        observe(key.as_ref().expect(FAILED).verifying_key().as_bytes());
    }),
    ("signing", |keys, observe| {
        observe(keys.ed25519.sign(MESSAGE).as_bytes())
    }),
    ("signing several blocks", |keys, observe| {
        observe(keys.ed25519.sign(&LONG_MESSAGE).as_bytes())
    }),
    ("batch signing", |keys, observe| {
        let mut items = [(&keys.ed25519, MESSAGE); PARTIAL_GROUP];
        items[1].1 = &LONG_MESSAGE;
        observe(sign_batch(&items)[PARTIAL_GROUP - 1].as_bytes());
    }),
    ("batch signing of several blocks", |keys, observe| {
        let mut items = [(&keys.ed25519, &LONG_MESSAGE[..]); PARTIAL_GROUP];
        items[1].1 = MESSAGE;
        observe(sign_batch(&items)[PARTIAL_GROUP - 1].as_bytes());
    }),
    ("batch signing with an item left over", |keys, observe| {
        observe(sign_batch(&[(&keys.ed25519, MESSAGE); ONE_LEFT_OVER])[0].as_bytes());
    }),
    ("signing with a context", |keys, observe| {
        observe(
            keys.ed25519
                .sign_with_context(CONTEXT, MESSAGE)
                .expect(FAILED)
                .as_bytes(),
        );
    }),
    ("signing a digest", |keys, observe| {
        observe(
            keys.ed25519
                .sign_prehashed(CONTEXT, DIGEST)
                .expect(FAILED)
                .as_bytes(),
        );
    }),
    ("signing a reader", |keys, observe| {
        observe(
            keys.ed25519
                .sign_reader(Cursor::new(&LONG_MESSAGE))
                .expect(FAILED)
                .as_bytes(),
        );
    }),
    ("hashing a secret", |keys, observe| {
        observe(&prehash(&keys.keypair))
    }),
    ("key conversion", |keys, observe| {
        observe(keys.ed25519.to_x25519().as_bytes())
    }),
];

/// Long enough that its first block is hashed while the reader's buffer is on the stack.
pub static LONG_MESSAGE: [u8; 300] = [0xa5; 300];

pub fn agree(keys: &Keys, observe: &dyn Fn(&[u8])) {
    observe(
        keys.x25519
            .diffie_hellman(&PEER)
            .as_ref()
            .expect(FAILED)
            .as_bytes(),
    );
}
