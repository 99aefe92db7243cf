//! Proves only the block that a mutant alters, on the prover's background server.

use super::mutants::Mutant;
use anyhow::Result;
use devkit::listing::Instruction;
use kernelgen::targets::assembler::{Assembled, Line};
use prover::prove::checkpoint::{Job, Server};
use prover::prove::{gate::Claim, prover::Prover, scratch};
use std::fs;

/// A few times what the longest block takes.
const SECONDS_FOR_EACH: u32 = 90;

pub enum Verdict {
    Proved,
    Rejected(String),
    Undecided(String),
}

fn listing(mutant: &Mutant, block: &[Instruction]) -> String {
    let start = [Line::Routine("mutated"), Line::Block(mutant.title.clone())];
    let mut lines = Vec::from(start.map(|line| (line, Vec::new())));
    for (count, Instruction { bytes, text }) in (1..).zip(block.iter().cloned()) {
        lines.push((Line::Instruction(text), bytes));
        let cuts = mutant.cuts.iter().filter(|(after, _)| *after == count);
        lines.extend(cuts.map(|(_, claim)| (Line::Comment(format!("cut {claim}")), Vec::new())));
    }
    kernelgen::emit::listing(&Assembled { lines })
}

/// A rejection counts only if the same block proves without the change.
pub fn judge(mutants: &[Mutant]) -> Result<Vec<Verdict>> {
    let folder = &scratch::copy_of_proofs("mutants")?;
    let mut script = String::from(include_str!("block.ml"));
    for (number, mutant) in mutants.iter().enumerate() {
        let mut altered = mutant.block.clone();
        altered[mutant.index] = mutant.replacement.clone();
        for (label, block) in [("original", &mutant.block), ("mutant", &altered)] {
            let path = format!("{label}{number}.s");
            fs::write(folder.join(&path), listing(mutant, block))?;
            let description = Claim::of(mutant.backend).description_with(&path);
            let title = &mutant.title;
            script += &format!(
                "judge \"{title}\" {{({description}) with name = \"{label}{number}\"}};;\n"
            );
        }
    }
    let file = folder.join("mutants.ml");
    fs::write(&file, script)?;
    let job = Job {
        directory: folder,
        limit: SECONDS_FOR_EACH,
        ..Job::new(&file)
    };
    let mut reports = Vec::new();
    let outcome = Server::shared(&Prover::install(None)?).run(&job, &mut |line| match line
        .strip_prefix("@@")
    {
        Some(report) => {
            eprintln!("  {report:.100}");
            reports.push(report.to_owned());
        }
        None => eprintln!("{line}"),
    });
    // The mutants that have no report are undecided.
    if reports.is_empty() {
        outcome?;
    }
    let report = |label: String| {
        reports
            .iter()
            .find_map(|report| report.strip_prefix(&label))
    };
    let verdict = |number| match (
        report(format!("original{number} ")),
        report(format!("mutant{number} ")),
    ) {
        (Some("proved"), Some("proved")) => Verdict::Proved,
        (Some("proved"), Some(text)) if text.starts_with("obligation failed") => {
            Verdict::Rejected(text.into())
        }
        (original, mutant) => Verdict::Undecided(format!(
            "the original gave {original:?}, and the mutant {mutant:?}"
        )),
    };
    Ok((0..mutants.len()).map(verdict).collect())
}
