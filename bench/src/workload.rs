//! The operations that are timed, and their inputs.

use clap::ValueEnum;
use keel25519::{ed25519, x25519};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Operation {
    /// The public key of a 32-byte secret
    X25519Keygen,
    /// A shared secret, from a loaded secret and the bytes of the peer's key
    Agree,
    /// The public key of a 32-byte seed
    Ed25519Keygen,
    /// A signature on 32 bytes, with a loaded key
    Sign,
    /// Verification of a signature on 32 bytes, from the bytes of the key
    Verify,
    /// A signature on 16 KiB, with a loaded key
    SignLong,
}

impl Operation {
    pub fn title(self) -> &'static str {
        match self {
            Self::X25519Keygen => "X25519 keygen",
            Self::Agree => "Shared secret",
            Self::Ed25519Keygen => "Ed25519 keygen",
            Self::Sign => "Sign 32 B",
            Self::Verify => "Verify",
            Self::SignLong => "Sign 16 KiB",
        }
    }
}

/// Enough that a branch predictor cannot learn variable-time code.
pub const INPUTS: usize = 1024;
const LONG_MESSAGE: usize = 16 * 1024;

pub struct Input {
    /// Both the X25519 secret and the Ed25519 seed.
    pub secret: [u8; 32],
    pub peer: [u8; 32],
    pub public: [u8; 32],
    pub keypair: [u8; 64],
    pub message: [u8; 32],
    pub signature: [u8; 64],
    long_message: &'static [u8],
}

impl Input {
    /// The message that `operation` signs.
    pub fn message_for(&self, operation: Operation) -> &[u8] {
        match operation {
            Operation::SignLong => self.long_message,
            _ => &self.message,
        }
    }
}

/// The same inputs on every run.
pub fn inputs() -> &'static [Input] {
    let long_message: &[u8] = vec![0x5a; LONG_MESSAGE].leak();
    let input = |index: usize| {
        let draw = |label: &str| last_32(&ed25519::prehash(format!("{label} {index}").as_bytes()));
        let (secret, message) = (draw("secret"), draw("message"));
        let key = ed25519::SigningKey::from_seed(&secret);
        Input {
            secret,
            peer: x25519::StaticSecret::from_bytes(&draw("peer"))
                .public_key()
                .to_bytes(),
            public: key.verifying_key().to_bytes(),
            keypair: key.to_keypair_bytes(),
            message,
            signature: key.sign(&message).to_bytes(),
            long_message,
        }
    };
    (0..INPUTS).map(input).collect::<Vec<_>>().leak()
}

/// What a run yields, so that libraries can be compared: a key, a secret, the S of a signature, or a verdict.
pub type Output = [u8; 32];

/// Runs one operation on the input with this index.
pub type Runner = Box<dyn Fn(usize) -> Output>;

/// A runner that works from the input's bytes alone.
pub fn from_bytes(inputs: &'static [Input], run: impl Fn(&Input) -> Output + 'static) -> Runner {
    Box::new(move |i| run(&inputs[i]))
}

/// A runner whose keys are loaded before the clock starts.
pub fn with_key<K: 'static>(
    inputs: &'static [Input],
    load: impl Fn(&Input) -> K,
    run: impl Fn(&K, &Input) -> Output + 'static,
) -> Runner {
    let keys: Vec<K> = inputs.iter().map(load).collect();
    Box::new(move |i| run(&keys[i], &inputs[i]))
}

pub fn last_32(bytes: &[u8]) -> Output {
    *bytes
        .last_chunk()
        .expect("every result has 32 bytes or more")
}

pub fn verdict(accepted: bool) -> Output {
    [u8::from(accepted); 32]
}
