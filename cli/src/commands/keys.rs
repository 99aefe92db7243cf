//! `keygen`, `pubkey`, `convert` and `inspect`.

use crate::args::{Algorithm, Convert, Inspect, KeyWriting, Keygen, Pubkey};
use crate::input::is_standard;
use crate::key_input::{self, Loaded};
use crate::output::Destination;
use crate::password::{self, Password};
use crate::report::{Reporter, hex};
use anyhow::{Result, bail, ensure};
use keel25519::ed25519::SigningKey;
use keel25519::keys::{Format, Key, KeyError};
use keel25519::x25519::StaticSecret;
use serde_json::{Value, json};
use std::path::Path;

pub fn keygen(options: &Keygen, reporter: Reporter) -> Result<()> {
    let key = match options.algorithm {
        Algorithm::Ed25519 => SigningKey::generate()?.into(),
        Algorithm::X25519 => StaticSecret::generate()?.into(),
    };
    let job = Job {
        key,
        comment: "",
        out: &options.out,
        writing: &options.writing,
        reporter,
    };
    job.check(&[], options.encrypt)?;
    let password = options.encrypt.then(|| match &options.password_file {
        Some(path) => password::from_file(path),
        None => password::prompt_for_new(),
    });
    job.write(password.transpose()?)
}

pub fn pubkey(options: &Pubkey, reporter: Reporter) -> Result<()> {
    let file = key_input::load(&options.key, &options.reading, None)?.file;
    let job = Job {
        key: file.key.public(),
        comment: &file.comment,
        out: &options.out,
        writing: &options.writing,
        reporter,
    };
    job.check(&[&options.key], false)?;
    job.write(None)
}

pub fn convert(options: &Convert, reporter: Reporter) -> Result<()> {
    let Loaded {
        file,
        given_password,
    } = key_input::load(&options.key, &options.reading, None)?;
    let key = match (options.to, file.key) {
        (Some(Algorithm::X25519), key) => key.to_x25519()?,
        (Some(Algorithm::Ed25519), Key::X25519Private(_) | Key::X25519Public(_)) => {
            bail!("an X25519 key has no Ed25519 form: the conversion goes only the other way")
        }
        (_, key) => key,
    };
    let job = Job {
        key,
        comment: &file.comment,
        out: &options.out,
        writing: &options.writing,
        reporter,
    };
    job.check(&[&options.key], options.encrypt)?;
    let password = options.encrypt.then(|| match &options.new_password_file {
        Some(path) => password::from_file(path),
        None => given_password.map_or_else(password::prompt_for_new, Ok),
    });
    job.write(password.transpose()?)
}

pub fn inspect(options: &Inspect, reporter: Reporter) -> Result<()> {
    let file = key_input::load(&options.key, &options.reading, None)?.file;
    let public = file.key.public();
    let mut lines = vec![
        format!("Type:         {}", file.key.key_type()),
        format!("Format:       {} ({})", file.format, file.container),
        format!(
            "Encrypted:    {}",
            if file.encrypted { "yes" } else { "no" }
        ),
        format!("Public key:   {}", hex(public.as_bytes())),
        format!("Fingerprint:  {}", public.fingerprint()),
    ];
    let mut json = summary(&file.key, file.format, file.encrypted);
    json["container"] = file.container.to_string().into();
    if !file.comment.is_empty() {
        lines.push(format!("Comment:      {}", file.comment));
        json["comment"] = file.comment.into();
    }
    if let Key::Ed25519Public(key) = public {
        json["weak"] = key.is_weak().into();
        lines.extend(
            key.is_weak()
                .then(|| "Warning:      it has small order, so anyone can sign for it".into()),
        );
    }
    reporter.result(&lines, &json)
}

fn summary(key: &Key, format: Format, encrypted: bool) -> Value {
    json!({
        "type": key.key_type().algorithm().to_lowercase(),
        "private": key.key_type().is_private(),
        "format": format.to_string(),
        "encrypted": encrypted,
        "public_key": hex(key.public().as_bytes()),
        "fingerprint": key.fingerprint(),
    })
}

/// A key on its way out.
struct Job<'a> {
    key: Key,
    comment: &'a str,
    out: &'a Path,
    writing: &'a KeyWriting,
    reporter: Reporter,
}

impl Job<'_> {
    fn format(&self) -> Format {
        self.writing.format.into()
    }

    fn destination(&self) -> Destination<'_> {
        Destination {
            path: self.out,
            is_private: self.key.key_type().is_private(),
            is_binary: matches!(self.format(), Format::Der | Format::Raw),
            force: self.writing.force,
        }
    }

    /// Everything that can be refused before a password is asked for.
    fn check(&self, inputs: &[&Path], encrypt: bool) -> Result<()> {
        let (format, destination) = (self.format(), self.destination());
        self.key.encode(format)?;
        if encrypt {
            ensure!(
                destination.is_private,
                KeyError::CannotEncrypt("it is public")
            );
            ensure!(
                matches!(format, Format::Pem | Format::Der | Format::OpenSsh),
                "--encrypt needs --format pem, der or openssh"
            );
        }
        ensure!(
            self.writing.comment.is_none() || format == Format::OpenSsh,
            "--comment needs --format openssh"
        );
        let fits_json = !destination.is_private && !destination.is_binary;
        ensure!(
            fits_json || !self.reporter.json || !is_standard(self.out),
            "--json prints no private or binary key; give --out a file"
        );
        destination.check(inputs)
    }

    fn write(&self, password: Option<Password>) -> Result<()> {
        let comment = self.writing.comment.as_deref().unwrap_or(self.comment);
        let content = match &password {
            Some(password) => self
                .key
                .encode_encrypted(self.format(), comment, password)?,
            None => self.key.encode_with_comment(self.format(), comment)?,
        };
        let mut json = summary(&self.key, self.format(), password.is_some());
        if is_standard(self.out) && self.reporter.json {
            json["key"] = String::from_utf8_lossy(&content).into();
        } else {
            self.destination().write(&content)?;
            json["file"] = self.out.to_string_lossy().into();
        }
        self.reporter.result::<&str>(&[], &json)
    }
}
