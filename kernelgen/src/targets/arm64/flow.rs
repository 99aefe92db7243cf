//! Entry points, calls, loops and conditions.

use super::block::{Block, ZERO, address, word};
use super::{Code, Generator, WORKING, WORKING_VECTORS, interleaving};
use crate::slots::frame::{CURSOR, OUT, OUTER, SAVED};
use crate::slots::operation::Operation;
use crate::slots::program::{Program, Step};
use crate::targets::EntryPoint;
use crate::targets::assembler::{Line, begin_routine, emit};
use crate::targets::unwind::{self, Rule};

/// AAPCS64 makes us restore the registers from this one on.
const FIRST_CALLEE_SAVED: u8 = 19;
const LINK: u8 = 30;

pub fn blob(generator: Generator, entries: &[EntryPoint]) -> Code {
    let mut code = Code::new();
    let mut callees = Vec::new();
    for EntryPoint { name, program, .. } in entries {
        program.collect_callees(&mut callees);
        begin_routine(&mut code, name, program);
        enter(&mut code);
        lower(&mut code, generator, program);
        leave(&mut code);
        code.push(Line::Block("Return".into()));
        end(&mut code);
    }
    for routine in callees {
        begin_routine(&mut code, routine.name, &routine.program());
        code.push(Line::Block("Push".into()));
        emit!(code, "str x30, [sp, #-16]!");
        code.extend([
            cfa(16),
            Line::Unwind(Rule::OnStack { register: LINK, words: 2 }),
        ]);
        lower(&mut code, generator, &routine.program());
        code.push(Line::Block("Return".into()));
        emit!(code, "ldr x30, [sp], #16");
        code.extend([cfa(0), Line::Unwind(Rule::Unchanged { register: LINK })]);
        end(&mut code);
    }
    code
}

fn cfa(bytes: u8) -> Line {
    Line::Unwind(Rule::Cfa { register: unwind::ARM64.stack, bytes })
}

/// Zeros are permanently undefined instructions.
fn end(code: &mut Code) {
    emit!(code, "ret");
    code.push(Line::Block("Padding".into()));
    emit!(code, "udf #0", ".p2align 5, 0");
}

fn block(code: &mut Code, title: String, build: impl FnOnce(&mut Block)) {
    let mut block = Block::default();
    build(&mut block);
    code.push(Line::Block(title));
    block.finish(code);
}

/// The caller's registers that we change, each with its word of SAVED.
fn saved() -> impl Iterator<Item = (usize, u8)> {
    let working = WORKING.into_iter().filter(|&r| r >= FIRST_CALLEE_SAVED);
    [LINK].into_iter().chain(working).enumerate()
}

fn transfer_saved(code: &mut Code, mnemonic: &str) {
    for (word, register) in saved() {
        let address = address(SAVED.at(word));
        emit!(code, "{mnemonic} x{register}, {address}");
    }
}

fn enter(code: &mut Code) {
    block(code, "Enter".into(), |block| {
        block.push("bti c".into());
        // The counters are public, so they must not start with whatever the memory held.
        block.store(OUTER, &[ZERO; SAVED.index()]);
        block.store(CURSOR, &[ZERO]);
    });
    transfer_saved(code, "str");
    let frame = unwind::ARM64.frame;
    code.extend(
        saved().map(|(word, register)| Line::Unwind(Rule::InFrame { register, frame, word })),
    );
}

fn leave(code: &mut Code) {
    code.push(Line::Block("Leave".into()));
    transfer_saved(code, "ldr");
    code.extend(saved().map(|(_, register)| Line::Unwind(Rule::Unchanged { register })));
    for register in WORKING.into_iter().filter(|&r| r < FIRST_CALLEE_SAVED) {
        emit!(code, "movz x{register}, #0");
    }
    for register in WORKING_VECTORS {
        emit!(code, "movi v{register}.2s, #0");
    }
    emit!(code, "cmp xzr, xzr");
    let mut wipe = Block::default();
    wipe.store(OUTER, &[ZERO; OUT.index()]);
    wipe.finish(code);
}

/// The operation, if a step is one that can be interleaved with its neighbours.
fn in_run(step: &Step) -> Option<&Operation> {
    match step {
        Step::Do(operation) if interleaving::can_be_in_run(operation) => Some(operation),
        _ => None,
    }
}

pub fn lower(code: &mut Code, generator: Generator, program: &Program) {
    for steps in program
        .steps
        .chunk_by(|a, b| in_run(a).and(in_run(b)).is_some())
    {
        let run = Vec::from_iter(steps.iter().filter_map(in_run));
        let may_gain = generator.multiplier.is_slow() && run.len() > 1;
        match may_gain
            .then(|| interleaving::interleaved(generator, &run))
            .flatten()
        {
            Some(block) => code.extend(block),
            None => steps
                .iter()
                .for_each(|step| lower_step(code, generator, step)),
        }
    }
}

fn lower_step(code: &mut Code, generator: Generator, step: &Step) {
    let label = format!("label_{}", code.len());
    match step {
        Step::Do(operation) => {
            code.push(Line::Comment(operation.equation()));
            block(code, operation.to_string(), |block| generator.lower(block, operation));
        }
        Step::Call(routine) => block(code, format!("Call {}", routine.name), |block| {
            block.push(format!("bl {}", routine.name));
        }),
        Step::Repeat(counter, body) => {
            code.push(Line::Label(label.clone()));
            lower(code, generator, body);
            block(code, format!("Repeat {counter}"), |block| {
                let [count] = block.load(*counter);
                let count = word!(block, "sub", "{count}, #1");
                block.store(*counter, &[count]);
                block.push(format!("cbnz {count}, {label}"));
            });
        }
        Step::WhenVartime(flag, body) => {
            block(code, format!("When {flag}"), |block| {
                let [flag] = block.load(*flag);
                block.push(format!("cbz {flag}, {label}"));
            });
            lower(code, generator, body);
            code.push(Line::Label(label));
        }
    }
}
