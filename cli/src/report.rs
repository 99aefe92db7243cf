//! What the user is told: results as text or JSON, and failures in one line.

use crate::output;
use anyhow::Result;
use serde_json::{Value, json};
use std::fmt;
use std::io::{self, Write};

/// A verdict against a signature, as opposed to a failure to reach one. It makes the exit status 1.
#[derive(Debug)]
pub struct Refused(pub String);

impl fmt::Display for Refused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "bad signature: {}", self.0)
    }
}

impl std::error::Error for Refused {}

/// The same for an audit, whose findings have been printed already.
#[derive(Debug)]
pub struct Rejected(pub String);

impl fmt::Display for Rejected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "audit failed: {}", self.0)
    }
}

impl std::error::Error for Rejected {}

#[derive(Clone, Copy)]
pub struct Reporter {
    pub json: bool,
}

impl Reporter {
    /// Prints one of the two forms of a result.
    pub fn result<S: AsRef<str>>(self, lines: &[S], json: &Value) -> Result<()> {
        let text: String = if self.json {
            format!("{json}\n")
        } else {
            lines
                .iter()
                .map(|line| printable(line.as_ref()) + "\n")
                .collect()
        };
        output::to_stdout(text.as_bytes())
    }

    /// If these writes fail too, the exit status is all that is left.
    pub fn failure(self, error: &anyhow::Error) {
        let message = format!("{error:#}");
        let _ = writeln!(io::stderr(), "keel25519: {}", printable(&message));
        if self.json && !error.is::<Rejected>() {
            let mut json = json!({ "error": message });
            if error.is::<Refused>() {
                json["valid"] = false.into();
            }
            let _ = self.result::<&str>(&[], &json);
        }
    }
}

/// File names and comments are other people's text, and must not steer the terminal.
pub fn printable(text: &str) -> String {
    let reorders = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let escape = |c: char| {
        if c.is_control() || reorders(c) {
            c.escape_default().to_string()
        } else {
            c.to_string()
        }
    };
    text.chars().map(escape).collect()
}

pub fn hex(bytes: &[u8]) -> String {
    base16ct::lower::encode_string(bytes)
}
