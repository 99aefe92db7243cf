//! The slot programs as HOL Light terms, for `proofs/slots/programs.ml` to define.

use super::NOTICE;
use crate::frame;
use crate::program::{Program, Step};
use crate::scalarmul::{KERNELS, LANE_KERNELS};

/// Paragraphs: the notice, the slots, and then one definition each.
pub fn listing() -> String {
    let slots = frame::all().map(|slot| format!("{slot} {}\n", slot.index()));
    let mut text = format!("{NOTICE}\n\n{}", slots.collect::<String>());
    let mut routines = Vec::new();
    Program {
        steps: KERNELS
            .into_iter()
            .chain(LANE_KERNELS)
            .map(Step::Call)
            .collect(),
    }
    .collect_callees(&mut routines);
    for routine in routines {
        text += &format!(
            "\n{}_program =\n  {}\n",
            routine.name,
            term(&routine.program(), 1)
        );
    }
    text
}

fn term(program: &Program, depth: usize) -> String {
    let indent = "  ".repeat(depth);
    let nested = |body| format!("(\n{indent}  {})", term(body, depth + 1));
    let steps: Vec<_> = program
        .steps
        .iter()
        .map(|step| match step {
            Step::Do(operation) => operation.to_string(),
            Step::Call(routine) => format!("Call {}_program", routine.name),
            Step::Repeat(counter, body) => format!("Repeat {counter} {}", nested(body)),
            Step::WhenVartime(flag, body) => format!("When {flag} {}", nested(body)),
        })
        .collect();
    steps.join(&format!(" >>\n{indent}"))
}
