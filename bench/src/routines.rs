//! The field routines of each assembly back end, timed alone.

use crate::{measure, report};
use anyhow::Result;
use keel25519_bench::workload::Runner;
use kernelgen::field::inversion::INVERT;
use kernelgen::field::reduction::REDUCE_MOD_L;
use kernelgen::field::x86_64::{BACKENDS, Backend};
use kernelgen::frame::{FRAME_WORDS, OUTER, TA, TB, TC};
use kernelgen::group::montgomery::LADDER_STEP;
use kernelgen::operation::Operation::{Add, Mul, Square, Sub};
use kernelgen::probe::{Frame, Probe};
use kernelgen::program::Program;
use std::cell::RefCell;

struct Subject {
    title: &'static str,
    /// How many of the routine one run of `body` holds.
    copies: u64,
    /// Runs of `body` in one call, so that entry and exit do not count.
    repeats: u64,
    body: fn(&mut Program),
}

const fn subject(
    title: &'static str,
    copies: u64,
    repeats: u64,
    body: fn(&mut Program),
) -> Subject {
    Subject {
        title,
        copies,
        repeats,
        body,
    }
}

const SUBJECTS: [Subject; 8] = [
    subject("Multiplication, one chain", 1, 200, |p| {
        p.run([Mul(TA, TA, TB)])
    }),
    subject("Multiplication, two chains", 2, 100, |p| {
        p.run([Mul(TA, TA, TB), Mul(TC, TC, TB)])
    }),
    subject("Squaring, one chain", 1, 200, |p| p.run([Square(TA, TA)])),
    subject("Squaring, two chains", 2, 100, |p| {
        p.run([Square(TA, TA), Square(TC, TC)])
    }),
    subject("Addition or subtraction", 2, 400, |p| {
        p.run([Add(TA, TA, TB), Sub(TC, TC, TB)])
    }),
    subject("Reduction mod L", 1, 100, |p| p.call(REDUCE_MOD_L)),
    subject("Ladder step", 1, 30, |p| p.call(LADDER_STEP)),
    subject("Inversion", 1, 1, |p| p.call(INVERT)),
];

pub fn markdown(rounds: usize) -> Result<String> {
    let backends: Vec<_> = BACKENDS
        .into_iter()
        .rev()
        .filter(|&backend| Probe::is_supported(backend))
        .collect();
    let heading = ["Nanoseconds"]
        .into_iter()
        .chain(backends.iter().map(|backend| backend.name));
    let mut rows = vec![heading.map(String::from).collect::<Vec<_>>()];
    for subject in &SUBJECTS {
        let runners: Result<Vec<_>> = backends
            .iter()
            .map(|&backend| runner(backend, subject))
            .collect();
        let count = (subject.copies * subject.repeats) as f64;
        let samples = measure::interleave(&runners?, rounds);
        let cells = samples
            .iter()
            .map(|samples| format!("{:.1}", samples.nanoseconds() / count));
        rows.push([subject.title.into()].into_iter().chain(cells).collect());
    }
    Ok(report::table(&rows))
}

fn runner(backend: Backend, subject: &Subject) -> Result<Runner> {
    let probe = Probe::new(backend, |program| match subject.repeats {
        // A routine with loops of its own may use the counter.
        1 => (subject.body)(program),
        repeats => program.repeat(OUTER, repeats, subject.body),
    })?;
    // The routines take the same time on any values.
    let frame = RefCell::new(Frame([0x1234_5678_9abc_def1; FRAME_WORDS]));
    Ok(Box::new(move |_| {
        // SAFETY: the subjects use named slots, and none has a lookup.
        unsafe { probe.run(&mut frame.borrow_mut()) };
        [0; 32]
    }))
}
