//! Loading the key that an option names, and saying what to do when that fails.

use crate::args::KeyReading;
use crate::{input, password};
use anyhow::{Result, anyhow, bail};
use keel25519::keys::{Container, Key, KeyError, KeyFile, KeyType, Loader};
use std::path::Path;
use zeroize::Zeroizing;

pub const KEY_AS_NAME: &str =
    "an argument looks like a key, and not the name of a file; pipe the key in and name it -";

pub struct Loaded {
    pub file: KeyFile,
    /// From `--password-file`, which may be a pipe and so is read only once.
    pub given_password: Option<password::Password>,
}

/// Loads a key of any type. `assumed` is what 32 bare bytes are when `--type` does not say.
pub fn load(path: &Path, reading: &KeyReading, assumed: Option<KeyType>) -> Result<Loaded> {
    let content = read(path)?;
    let declared = reading.bare.map(KeyType::from);
    // Where only a public key makes sense, `--type ed25519` names the algorithm and nothing more.
    let bare = match (declared, assumed) {
        (Some(declared), Some(assumed)) if declared.algorithm() == assumed.algorithm() => {
            Some(assumed)
        }
        _ => declared.or(assumed),
    };
    let loader = bare.map_or(Loader::new(), |bare| Loader::new().bare(bare));
    let given_password = reading
        .password_file
        .as_deref()
        .map(password::from_file)
        .transpose()?;
    let loaded = match (loader.load(&content), &given_password) {
        (Err(KeyError::PasswordNeeded), Some(password)) => loader.password(password).load(&content),
        (Err(KeyError::PasswordNeeded), None) if password::can_prompt() => {
            let password = password::prompt(&format!("Password for {}: ", input::name(path)))?;
            loader.password(&password).load(&content)
        }
        (loaded, _) => loaded,
    };
    let file = loaded.map_err(|error| explain(path, error))?;
    let found = file.key.key_type();
    if file.container != Container::Bare
        && declared.is_some_and(|declared| declared.algorithm() != found.algorithm())
    {
        bail!(
            "{}: this is an {found}, which is not what --type says; `convert --to x25519` changes the algorithm",
            input::name(path)
        );
    }
    Ok(Loaded {
        file,
        given_password,
    })
}

/// Loads a key of one type. A private key is never assumed: to sign with a public key's bytes
/// as the seed would make signatures that anyone can forge.
pub fn load_as<K: TryFrom<Key, Error = KeyError>>(
    path: &Path,
    reading: &KeyReading,
    assumed: Option<KeyType>,
) -> Result<K> {
    let key = load(path, reading, assumed)?.file.key;
    key.try_into().map_err(|error| explain(path, error))
}

fn read(path: &Path) -> Result<Zeroizing<Vec<u8>>> {
    input::read_small(path).map_err(|error| {
        let name = path.as_os_str().as_encoded_bytes();
        let is_key = Loader::new()
            .bare(KeyType::X25519Public)
            .load(name)
            .is_ok_and(|file| file.format != keel25519::keys::Format::Raw);
        if is_key && !path.exists() {
            anyhow!(KEY_AS_NAME)
        } else {
            error
        }
    })
}

fn explain(path: &Path, error: KeyError) -> anyhow::Error {
    let remedy = match error {
        KeyError::TypeNeeded => {
            " with --type ed25519 or x25519 (private), ed25519-public or x25519-public"
        }
        KeyError::PasswordNeeded => "; give --password-file, or run on a terminal",
        KeyError::WrongType {
            found: KeyType::Ed25519Private,
            needed: KeyType::X25519Private,
        }
        | KeyError::WrongType {
            found: KeyType::Ed25519Public,
            needed: KeyType::X25519Public,
        } => "; `convert --to x25519` derives one",
        _ => "",
    };
    anyhow!("{}: {error}{remedy}", input::name(path))
}
