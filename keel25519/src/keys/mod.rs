//! Key files: one loader for every format, and writers for them.
//!
//! ```
//! use keel25519::ed25519::SigningKey;
//! use keel25519::keys::{Format, Key, Loader};
//!
//! let key = SigningKey::from_seed(&[7; 32]);
//! let file = Key::from(key.clone()).encode(Format::Pem)?;
//! let loaded: SigningKey = Loader::new().load(&file)?.key.try_into()?;
//! assert_eq!(loaded.verifying_key(), key.verifying_key());
//! # Ok::<(), keel25519::keys::KeyError>(())
//! ```
//!
//! The format is told from the content. `docs/key-formats.md` lists the formats, the limits and the refusals.

mod der;
#[cfg(feature = "encrypted-keys")]
mod encrypted;
mod error;
mod jwk;
mod key;
mod load;
mod openssh;
mod pem;
mod sshsig;
mod text;
mod write;

pub use error::KeyError;
pub use key::{Key, KeyType};
pub use load::{Container, KeyFile, Loader, load_signature};
pub use sshsig::SshSignature;
pub use text::decode_text;
pub use write::Format;

/// The largest file that the loader reads.
pub const MAX_FILE_BYTES: usize = 1 << 20;
