//! Shorter encodings for the instructions of one operation.
//!
//! Zen 3 keeps about 16 KiB of code decoded, and runs anything larger a fifth slower. An addition of points
//! in lanes has that size, and these two changes take a third off it:
//!
//! ```text
//! vpmuludq ymm13, ymm8, [rdi + 2784]   8 bytes      vpmuludq ymm13, ymm8, [rax + 32]   5 bytes
//! vpaddq   ymm4, ymm4, ymm13           5            vpaddq   ymm4, ymm13, ymm4         4
//! ```

use super::Code;
use crate::targets::assembler::{Line, emit};
use crate::targets::x86_64::{FRAME, Register, T, TABLE};
use std::ops::Range;

/// The proofs take a register that is numbered below rdi to point into the frame, and any other into the table.
const FRAME_POINTERS: [Register; 4] = ["rax", "rcx", "rdx", "rbx"];

/// A displacement of one byte reaches so far to each side.
const REACH: i64 = 128;
/// Fewer loads do not repay the LEA.
const FEWEST_LOADS: usize = 4;

pub fn shorten(mut code: Code) -> Code {
    code.iter_mut().for_each(put_low_register_last);
    let in_row = format!("{TABLE} + rcx");
    let code = point_near(code, FRAME, &FRAME_POINTERS);
    let code = point_near(code, TABLE, &T[..2]);
    point_near(code, &in_row, &T[2..])
}

/// The short VEX prefix has no bit for a last operand above ymm7.
fn put_low_register_last(line: &mut Line) {
    let Line::Instruction(text) = line else {
        return;
    };
    let number = |operand: &str| operand.strip_prefix("ymm")?.parse::<u8>().ok();
    let commutes = ["vpaddq ", "vpand ", "vpmuludq ", "vpxor "].map(|name| text.starts_with(name));
    if let [start, a, b] = text.split(", ").collect::<Vec<_>>()[..]
        && commutes.contains(&true)
        && let (Some(..8), Some(8..)) = (number(a), number(b))
    {
        *text = format!("{start}, {b}, {a}");
    }
}

/// How far past `origin` a vector instruction loads from, if that takes a long displacement.
fn far_load(line: &Line, origin: &str) -> Option<i64> {
    let Line::Instruction(text) = line else {
        return None;
    };
    let (_, address) = text
        .strip_prefix('v')?
        .split_once(&format!(", [{origin} + "))?;
    let offset = address.split_once(']')?.0.parse().ok()?;
    (offset >= REACH).then_some(offset)
}

/// Points those of the registers that the code leaves alone among its loads from `origin`.
fn point_near(code: Code, origin: &str, registers: &[Register]) -> Code {
    let is_used = |register: &str| {
        let names =
            |line: &Line| matches!(line, Line::Instruction(text) if text.contains(register));
        code.iter().any(names)
    };
    let free = registers.iter().filter(|register| !is_used(register));
    let mut pointers: Vec<_> = free.map(|&register| (register, 0..0)).collect();
    let loads: Vec<_> = code.iter().map(|line| far_load(line, origin)).collect();

    let mut shortened = Code::new();
    for (index, mut line) in code.into_iter().enumerate() {
        if let (Some(offset), Line::Instruction(text)) = (loads[index], &mut line) {
            let to_come: Vec<_> = loads[index..].iter().flatten().copied().collect();
            if let Some((register, centre)) = move_pointer(&mut pointers, &to_come) {
                emit!(shortened, "lea {register}, [{origin} + {centre}]");
            }
            if let Some((register, window)) = pointers.iter().find(|(_, w)| w.contains(&offset)) {
                let near = format!("[{register} + {}]", offset - (window.start + REACH));
                *text = text.replace(&format!("[{origin} + {offset}]"), &near.replace("+ -", "- "));
            }
        }
        shortened.push(line);
    }
    shortened
}

/// If no pointer reaches the first of these loads, moves the least wanted one there, should that pay.
fn move_pointer(pointers: &mut [(Register, Range<i64>)], loads: &[i64]) -> Option<(Register, i64)> {
    let served = |window: &Range<i64>, loads: &[i64]| {
        loads
            .iter()
            .filter(|offset| window.contains(offset))
            .count()
    };
    let is_far = |offset: &i64| pointers.iter().all(|(_, window)| !window.contains(offset));
    let far: Vec<_> = loads.iter().copied().filter(is_far).collect();
    let windows = far.iter().map(|&start| start..start + 2 * REACH);
    let best = windows
        .filter(|window| is_far(&loads[0]) && window.contains(&loads[0]))
        .max_by_key(|window| served(window, &far))?;
    let (register, window) = pointers.iter_mut().min_by_key(|(_, w)| served(w, loads))?;
    (served(&best, &far) >= served(window, loads) + FEWEST_LOADS).then(|| {
        *window = best;
        (*register, window.start + REACH)
    })
}
