//! `backends`.

use crate::report::Reporter;
use anyhow::Result;
use keel25519::Backend;
use serde_json::{Value, json};

pub fn run(reporter: Reporter) -> Result<()> {
    let (lines, entries): (Vec<String>, Vec<Value>) = Backend::names().map(describe).unzip();
    reporter.result(&lines, &json!({ "backends": entries }))
}

fn describe(name: &str) -> (String, Value) {
    let backend = Backend::from_name(name).ok();
    let (active, proved) = (
        backend == Some(Backend::active()),
        backend.map(Backend::is_proved),
    );
    let state = match proved {
        Some(true) => "proved",
        Some(false) => "tested",
        None => "not supported by this CPU",
    };
    let line = format!(
        "{name:<18}{state}{}",
        if active { "  (active)" } else { "" }
    );
    (
        line,
        json!({ "name": name, "active": active, "supported": backend.is_some(), "proved": proved }),
    )
}
