//! Single x86-64 instructions on this CPU, in a static program built around `x86_runner.s`.

use super::x86_record::{
    self, AVX2_STATE, FLAGS, MXCSR, VECTOR_STATE, WINDOW_BYTES, mask_parts, split_mask,
    vector_lanes,
};
use super::{Case, InstructionSet, Mistake, State, bochs, edgy_word};
use anyhow::{Context, Result, ensure};
use devkit::listing::Instruction;
use devkit::manifest::Architecture;
use devkit::shell;
use fastrand::Rng;
use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

pub const X86_64: InstructionSet = InstructionSet {
    architecture: Architecture::X86_64,
    model: "cosim/x86.ml",
    window_address: WINDOW,
    form,
    run,
    lacks,
    mistakes: &[
        Mistake {
            name: "a wrong flag",
            replacement: [
                "proofs/trusted/isa/x86_semantics.ml",
                "Set CF (Times (Lit carry_sign) (Div (Reg RESULT) 64))",
                "Set CF (Mod (Div (Reg RESULT) 63) 1)",
            ],
            mnemonic: "adc ",
            report: "register 16 ",
            is_in_extension: false,
        },
        Mistake {
            name: "a branch missing from the trace",
            replacement: [
                "proofs/trusted/isa/machine.ml",
                "Branched(~(evaluate R c = &0))",
                "Branched F",
            ],
            mnemonic: "jnz ",
            report: "a branch in the trace",
            is_in_extension: false,
        },
        Mistake {
            name: "an operand's top bit lost in a vector product",
            replacement: [
                "proofs/trusted/isa/x86_vectors.ml",
                "Times (Mod x 32) (Mod y 32)",
                "Times (Mod x 32) (Mod y 31)",
            ],
            mnemonic: "vpmuludq ",
            report: ": register ",
            is_in_extension: true,
        },
        Mistake {
            name: "the high half of a 52-bit product taken from the wrong bit",
            replacement: ["proofs/trusted/isa/x86_vectors.ml", "Div x 52", "Div x 51"],
            mnemonic: "vpmadd52huq ",
            report: ": register ",
            is_in_extension: true,
        },
        Mistake {
            name: "a mask spread from the wrong bit",
            replacement: [
                "proofs/trusted/isa/x86_vectors.ml",
                "Reg(mask_part k l)",
                "Reg(mask_part k (7 - l))",
            ],
            mnemonic: "vpmovm2q ",
            report: ": register ",
            is_in_extension: true,
        },
        Mistake {
            name: "a vector shuffle from the wrong lane",
            replacement: [
                "proofs/trusted/isa/x86_vectors.ml",
                "4 * l MOD 2 + 2 * l DIV 2 + 1",
                "4 * l MOD 2 + l DIV 2 + 2",
            ],
            mnemonic: "vpunpckhqdq ",
            report: ": register ",
            is_in_extension: true,
        },
    ],
};

const TEXT: u64 = 0x40_0000;
const WINDOW: u64 = 0x4000_0000;
/// Where the instructions start, after the runner's own code.
const FIRST_INSTRUCTION: u64 = 0x1000;
/// Room for a `landing`.
const LANDING_BYTES: i64 = 5;

const GENERAL: [&str; 16] = [
    "rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13",
    "r14", "r15",
];
const RSP: usize = 4;

fn mnemonic(instruction: &Instruction) -> &str {
    instruction.text.split(' ').next().unwrap_or_default()
}

fn is_vector(instruction: &Instruction) -> bool {
    instruction.text.starts_with(['v', 'k']) || instruction.text.contains("mxcsr")
}

fn needs_bochs(instruction: &Instruction) -> bool {
    const EVEX: u8 = 0x62;
    (instruction.bytes[0] == EVEX || instruction.text.starts_with('k')) && !bochs::is_needless()
}

#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
fn lacks(instruction: &Instruction) -> Option<&'static str> {
    use devkit::{cpu::has, manifest::Feature};
    match mnemonic(instruction) {
        _ if is_vector(instruction) && !has(Feature::Avx2) => Some("AVX2"),
        _ if needs_bochs(instruction) && !bochs::is_installed() => Some("AVX-512 IFMA and Bochs"),
        "adcx" | "adox" if !has(Feature::Adx) => Some("ADX"),
        "andn" if !has(Feature::Bmi1) => Some("BMI1"),
        "mulx" | "rorx" if !has(Feature::Bmi2) => Some("BMI2"),
        _ => None,
    }
}

#[cfg(not(all(target_arch = "x86_64", target_os = "linux")))]
fn lacks(_: &Instruction) -> Option<&'static str> {
    Some("Linux on x86-64")
}

/// What else the meaning of a vector instruction turns on: the constant of a shuffle, a broadcast, and whether
/// the destination is also a source.
fn vector_variant(instruction: &Instruction) -> String {
    let name = mnemonic(instruction);
    let operands: Vec<_> = instruction.text[name.len()..]
        .split(',')
        .map(str::trim)
        .collect();
    let picks = match name {
        "vperm2i128" | "vpermq" | "vpshufd" | "vpblendd" | "vpalignr" | "valignq" | "vprorq"
        | "vpternlogq" => operands[operands.len() - 1],
        _ => "",
    };
    let is_broadcast = instruction.text.contains('{');
    format!(
        " {picks} {is_broadcast} {}",
        operands[1..].contains(&operands[0])
    )
}

/// From the end of a call, a branch or a return to where it goes if taken.
fn distance(instruction: &Instruction) -> Option<i64> {
    match (mnemonic(instruction), &instruction.bytes[..]) {
        ("ret", _) => Some(4 * LANDING_BYTES),
        // The model has only the jump to the next instruction, which is no branch.
        ("jmp", _) => None,
        (name, _) if name != "call" && !name.starts_with('j') => None,
        (_, &[_, short]) => Some((short as i8).into()),
        (_, bytes) => Some(i32::from_le_bytes(*bytes.last_chunk()?).into()),
    }
}

/// The mnemonic, the kinds of operand and the length, which tells most encodings apart.
fn form(instruction: &Instruction) -> Option<String> {
    let (name, length) = (mnemonic(instruction), instruction.bytes.len());
    if name.starts_with('.') || name == "int3" {
        return None;
    }
    if let Some(distance) = distance(instruction) {
        return Some(format!("{name} {length} {}", distance.signum()));
    }
    let kinds = instruction.text[name.len()..]
        .split([' ', ','])
        .map(|word| {
            let word = word.trim_start_matches('-');
            let letters = word.trim_end_matches(|c: char| c.is_ascii_hexdigit() || c == ']');
            match word.chars().next() {
                Some('[') => "[",
                Some('r' | 'e') => "r",
                Some('0'..='9') => "n",
                _ => letters,
            }
        });
    let mut form = format!("{name} {length} {}", kinds.collect::<String>());
    if is_vector(instruction) {
        form += &vector_variant(instruction);
    }
    Some(form)
}

/// Moves the base register so that the memory operand, if there is one, lies at `target`.
fn aim(text: &str, registers: &mut BTreeMap<usize, u64>, target: u64) -> Result<Option<u64>> {
    let Some((_, operand)) = text.split_once('[') else {
        return Ok(None);
    };
    let sum = operand.split(']').next().unwrap_or_default();
    let sum = sum.replace(' ', "").replace('-', "+-");
    let register = |name: &str| GENERAL.iter().position(|known| *known == name);
    let mut terms = sum.split('+').filter(|term| !term.is_empty());
    let base = terms.next().and_then(register);
    let base = base.with_context(|| format!("`{text}` has no base register"))?;
    let mut address = target;
    for term in terms {
        let mut product = 1u64;
        for factor in term.split('*') {
            product = product.wrapping_mul(match (register(factor), factor.strip_prefix("0x")) {
                (Some(index), _) => registers[&index],
                (_, Some(digits)) => u64::from_str_radix(digits, 16)?,
                _ => factor.parse::<i64>().with_context(|| text.to_owned())? as u64,
            });
        }
        address = address.wrapping_sub(product);
    }
    registers.insert(base, address);
    Ok(Some(target))
}

/// On a CPU without AVX-512, the registers that it would add count as zero.
fn random_state(
    instruction: &Instruction,
    pc: u64,
    has_avx512: bool,
    rng: &mut Rng,
) -> Result<State> {
    // Operands are often equal, opposite or complementary, which sets ZF and tests carries in.
    let shared = edgy_word(rng);
    let word = |rng: &mut Rng| match rng.u8(..8) {
        0 | 1 => shared,
        2 => !shared,
        _ => edgy_word(rng),
    };
    let mut registers: BTreeMap<_, _> = (0..16).map(|r| (r, word(rng))).collect();
    registers.extend(FLAGS.map(|(flag, _)| (flag, rng.u64(..2))));
    if is_vector(instruction) {
        registers.insert(MXCSR, rng.u64(..1 << 16));
        registers.extend((0..32).flat_map(vector_lanes).map(|lane| (lane, word(rng))));
        registers.extend(
            (0..8).flat_map(|mask| mask_parts(mask).into_iter().zip(split_mask(rng.u64(..)))),
        );
        if !has_avx512 {
            registers.extend((AVX2_STATE.end..VECTOR_STATE.end).map(|r| (r, 0)));
        }
    }
    let name = mnemonic(instruction);
    let offset = rng.usize(8..=24);
    let mut operand = [(); 8].map(|()| word(rng));
    match name {
        "ret" => operand[0] = pc + 1 + 4 * LANDING_BYTES as u64,
        // The reserved bits must be clear.
        "ldmxcsr" | "vldmxcsr" => operand[0] &= !0xffff_0000,
        _ => {}
    }
    let mut window = vec![0; WINDOW_BYTES];
    rng.fill(&mut window);
    window[offset..offset + 64].copy_from_slice(operand.map(u64::to_le_bytes).as_flattened());
    let place = WINDOW + offset as u64;
    let operand = match name {
        "call" | "ret" => {
            registers.insert(RSP, place);
            Some(if name == "call" { place - 8 } else { place })
        }
        "lea" => None,
        _ => aim(&instruction.text, &mut registers, place)?,
    };
    Ok(State {
        registers,
        window,
        pc,
        operand,
    })
}

/// Leaves out the vectors and masks that the instruction neither names nor changed, which are most.
/// The model must write none of those.
fn without_idle_vectors(mut case: Case) -> Case {
    let named = |word: &str| match (
        word.strip_prefix('k'),
        word.get(1..).and_then(|rest| rest.strip_prefix("mm")),
    ) {
        _ if word == "vzeroall" => Some((0..16).flat_map(vector_lanes).collect()),
        (Some(number), _) => Some(mask_parts(number.parse().ok()?).to_vec()),
        (_, number) => Some(vector_lanes(number?.parse().ok()?).to_vec()),
    };
    let named: Vec<usize> = case
        .instruction
        .text
        .split([' ', ','])
        .filter_map(named)
        .flatten()
        .collect();
    let Case { before, after, .. } = &mut case;
    before.registers.retain(|r, old| {
        !VECTOR_STATE.contains(r) || named.contains(r) || after.registers[r] != *old
    });
    after
        .registers
        .retain(|r, _| before.registers.contains_key(r));
    case
}

/// Appends an instruction among traps, with a landing after it and one where it may jump. Returns
/// its address.
fn place(instruction: &Instruction, source: &mut String, end: &mut i64) -> Result<u64> {
    let length = instruction.bytes.len() as i64;
    let bytes: Vec<_> = instruction.bytes.iter().map(u8::to_string).collect();
    let mut parts = vec![(-length, format!(".byte {}\nlanding", bytes.join(",")))];
    if let Some(distance) = distance(instruction) {
        ensure!(
            !(-length - LANDING_BYTES + 1..LANDING_BYTES).contains(&distance),
            "`{}` jumps too short a way to be tested",
            instruction.text
        );
        parts.push((distance, "landing".into()));
    }
    parts.sort();
    let origin = *end - parts[0].0;
    for (offset, text) in parts {
        writeln!(source, ".org {}, 0xcc\n{text}", origin + offset)?;
        *end = origin + offset + length + LANDING_BYTES;
    }
    Ok(TEXT + (origin - length) as u64)
}

fn run(instructions: &[Instruction], rng: &mut Rng, folder: &Path) -> Result<Vec<Case>> {
    let (emulated, native): (Vec<_>, Vec<_>) = instructions.iter().cloned().partition(needs_bochs);
    let mut cases = run_together(&native, rng, folder)?;
    if !emulated.is_empty() {
        let count = emulated.len();
        println!("EMULATED: {count} cases run on Bochs, since this CPU lacks AVX-512 IFMA");
        cases.extend(run_together(&emulated, rng, folder)?);
    }
    Ok(cases)
}

fn run_together(instructions: &[Instruction], rng: &mut Rng, folder: &Path) -> Result<Vec<Case>> {
    let is_emulated = instructions.iter().any(needs_bochs);
    let has_avx512 = is_emulated || bochs::is_needless();
    let lanes = match instructions.iter().any(is_vector) {
        true if has_avx512 => 8,
        true => 4,
        false => 0,
    };
    let runner = include_str!("x86_runner.s");
    let mut source = format!(".set GENERAL, {WINDOW_BYTES}\n.set VECTOR_LANES, {lanes}\n{runner}");
    let (mut end, mut placed) = (FIRST_INSTRUCTION as i64, HashMap::new());
    let mut states = Vec::new();
    for instruction in instructions {
        if !placed.contains_key(&instruction.bytes) {
            let pc = place(instruction, &mut source, &mut end)?;
            placed.insert(&instruction.bytes, pc);
        }
        states.push(random_state(
            instruction,
            placed[&instruction.bytes],
            has_avx512,
            rng,
        )?);
    }
    source += ".data\nrecords: .incbin \"records\"\nrecords_end:\n";
    let records: Vec<u8> = states.iter().flat_map(x86_record::record).collect();
    fs::write(folder.join("records"), &records)?;
    fs::write(folder.join("runner.s"), source)?;

    let link = format!("ld -Ttext={TEXT:#x} -Tdata={WINDOW:#x} runner.o -o runner");
    for line in ["as --64 runner.s -o runner.o", &link] {
        let words: Vec<_> = line.split(' ').collect();
        shell::run(Command::new(words[0]).args(&words[1..]).current_dir(folder))?;
    }
    let runner = folder.join("runner");
    let output = if is_emulated {
        bochs::run(&runner)?
    } else {
        let output = Command::new(runner).output();
        output.context("cosimulation needs Linux on x86-64")?.stdout
    };
    let output = &mut &output[..];
    let case = |(instruction, before): (&Instruction, State)| {
        let after = x86_record::state_after(&before, output).with_context(|| {
            format!(
                "this CPU did not run `{}`: it may lack the extension",
                instruction.text
            )
        })?;
        Ok(without_idle_vectors(Case {
            instruction: instruction.clone(),
            before,
            after,
        }))
    };
    instructions.iter().zip(states).map(case).collect()
}
