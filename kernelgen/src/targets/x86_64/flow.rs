//! Entry points, calls, loops and conditions.

use super::vector::Size;
use super::{Code, Generator, Register, load, store, vector, vectors, word, words};
use crate::slots::frame::{CURSOR, INNER, OUT, OUTER, SAVED, Slot};
use crate::slots::program::{Program, Step};
use crate::targets::EntryPoint;
use crate::targets::assembler::{Line, begin_routine, emit};
use crate::targets::unwind::{self, Rule};
use devkit::manifest::Secrecy;

/// The registers that we use and the System V ABI makes us restore.
const CALLEE_SAVED: [Register; 5] = ["rbx", "r12", "r13", "r14", "r15"];
/// Their DWARF numbers.
const CALLEE_SAVED_NUMBERS: [u8; 5] = [3, 12, 13, 14, 15];

/// The others that we use.
const CLEARED: [Register; 7] = ["ecx", "edx", "r8d", "r9d", "r10d", "r11d", "eax"];

pub fn blob(generator: Generator, entries: &[EntryPoint]) -> Code {
    let mut code = Code::new();
    let mut callees = Vec::new();
    for EntryPoint { name, program, secrecy } in entries {
        program.collect_callees(&mut callees);
        begin_routine(&mut code, name, program);
        enter(&mut code, generator, *secrecy);
        lower(&mut code, generator, program);
        leave(&mut code, generator, *secrecy);
        end(&mut code);
    }
    for routine in callees {
        begin_routine(&mut code, routine.name, &routine.program());
        lower(&mut code, generator, &routine.program());
        end(&mut code);
    }
    code
}

/// INT3 also stops straight-line speculation past the return.
fn end(code: &mut Code) {
    code.push(Line::Block("Return".into()));
    emit!(code, "ret");
    code.push(Line::Block("Padding".into()));
    emit!(code, "int3", ".p2align 5, 0xcc");
}

fn enter(code: &mut Code, generator: Generator, secrecy: Secrecy) {
    code.push(Line::Block("Enter".into()));
    emit!(code, "endbr64");
    // The counters are public, so they must not start with whatever the memory held.
    for counter in [OUTER, INNER, CURSOR] {
        words::set(code, counter, 0);
    }
    store(code, SAVED, &CALLEE_SAVED);
    for (word, register) in CALLEE_SAVED_NUMBERS.into_iter().enumerate() {
        code.push(Line::Unwind(Rule::InFrame { register, frame: unwind::X86_64.frame, word }));
    }
    if generator.has_vectors() {
        vector::enter(code, secrecy, SAVED.at(CALLEE_SAVED.len()));
    }
}

fn leave(code: &mut Code, generator: Generator, secrecy: Secrecy) {
    code.push(Line::Block("Leave".into()));
    if generator.has_vectors() {
        vector::leave(code, generator.features, secrecy, SAVED.at(CALLEE_SAVED.len()));
    }
    load(code, &CALLEE_SAVED, SAVED);
    code.extend(CALLEE_SAVED_NUMBERS.map(|register| Line::Unwind(Rule::Unchanged { register })));
    for register in CLEARED {
        emit!(code, "xor {register}, {register}");
    }
    store(code, OUTER, &["rax"; OUT.index()]);
}

pub fn lower(code: &mut Code, generator: Generator, program: &Program) {
    let mut taken = None;
    for (index, step) in program.steps.iter().enumerate() {
        let left = handed_over(generator, &program.steps[index..]);
        let label = format!("label_{}", code.len());
        match step {
            Step::Do(operation) => {
                let note = |verb, held: Option<(Slot, Size)>| {
                    held.map_or(String::new(), |(slot, size)| format!("; {verb} {slot} in {size}"))
                };
                code.push(Line::Comment(operation.equation()));
                code.push(Line::Block(format!(
                    "{operation}{}{}",
                    note("takes", taken),
                    note("leaves", left)
                )));
                generator.lower(code, operation, taken.is_some());
            }
            Step::Call(routine) => {
                let name = routine.name;
                code.push(Line::Block(format!("Call {name}")));
                emit!(code, "call {name}");
            }
            Step::Repeat(counter, body) => {
                code.push(Line::Label(label.clone()));
                lower(code, generator, body);
                code.push(Line::Block(format!("Repeat {counter}")));
                let counter = word(*counter);
                emit!(code, "sub {counter}, 1", "jnz {label}");
            }
            Step::WhenVartime(flag, body) => {
                code.push(Line::Block(format!("When {flag}")));
                let flag = word(*flag);
                emit!(code, "cmp {flag}, 0", "jz {label}");
                lower(code, generator, body);
                code.push(Line::Label(label));
            }
        }
        taken = left;
    }
}

/// The slot that the first of these steps leaves in registers for the second.
fn handed_over(generator: Generator, steps: &[Step]) -> Option<(Slot, Size)> {
    match steps {
        [Step::Do(first), Step::Do(second), ..] => {
            vectors::handed_over(generator.radix?, first, second)
        }
        _ => None,
    }
}
