//! The slot programs as HOL Light terms, for `proofs/slots/programs.ml` to define.

use super::NOTICE;
use crate::kernels::KERNELS;
use crate::slots::frame;
use crate::slots::operation::Operation::{Across, HashLanes, Items, Lanes};
use crate::slots::program::{Program, Routine, Step};

/// Paragraphs: the notice, the slots, and then one definition each.
pub fn listing() -> String {
    let slots = frame::all().map(|slot| format!("{slot} {}\n", slot.index()));
    let mut text = format!("{NOTICE}\n\n{}", slots.collect::<String>());
    let mut routines = Vec::new();
    Program {
        steps: KERNELS
            .iter()
            .map(|kernel| Step::Call(kernel.routine))
            .collect(),
    }
    .collect_callees(&mut routines);
    for routine in routines {
        text += &format!("\n{} =\n  {}\n", name(routine), term(&routine.program(), 1));
    }
    text
}

/// A routine that uses vectors, itself or through others, is a function of how they hold their numbers.
fn name(routine: Routine) -> String {
    let (name, program) = (format!("{}_program", routine.name), routine.program());
    if program.reaches(|operation| matches!(operation, Across(_))) {
        format!("({name} radix)")
    } else if program.reaches(|operation| matches!(operation, Lanes(_) | Items(_) | HashLanes(_))) {
        format!("({name} wide)")
    } else {
        name
    }
}

fn term(program: &Program, depth: usize) -> String {
    let indent = "  ".repeat(depth);
    let nested = |body| format!("(\n{indent}  {})", term(body, depth + 1));
    let steps: Vec<_> = program
        .steps
        .iter()
        .map(|step| match step {
            Step::Do(operation) => operation.to_string(),
            Step::Call(routine) => format!("Call {}", name(*routine)),
            Step::Repeat(counter, body) => format!("Repeat {counter} {}", nested(body)),
            Step::WhenVartime(flag, body) => format!("When {flag} {}", nested(body)),
        })
        .collect();
    steps.join(&format!(" >>\n{indent}"))
}
