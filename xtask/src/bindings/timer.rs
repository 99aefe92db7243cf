//! A process that times calls on request. `bindings/common/src/bin/timer.rs` describes the protocol.

use anyhow::{Context, Result};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

pub struct Timer {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Timer {
    pub fn start(command: &mut Command) -> Result<Self> {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let answers = BufReader::new(child.stdout.take().context("no pipe")?);
        Ok(Self { child, answers })
    }

    /// Microseconds a call, or `None` if the library lacks the operation.
    pub fn time(&mut self, library: &str, operation: &str, count: u32) -> Result<Option<f64>> {
        let requests = self.child.stdin.as_mut().context("no pipe")?;
        requests.write_all(format!("{library} {operation} {count}\n").as_bytes())?;
        let mut answer = String::new();
        self.answers.read_line(&mut answer)?;
        if answer.trim() == "-" {
            return Ok(None);
        }
        let nanoseconds: f64 = answer.trim().parse().with_context(|| {
            format!("{operation} of {library} failed: the timer said {answer:?}")
        })?;
        Ok(Some(nanoseconds / 1000.0 / f64::from(count)))
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        // This closes its input, which ends it.
        let _ = self.child.wait();
    }
}
