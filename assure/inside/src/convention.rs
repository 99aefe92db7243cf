//! The calling convention and the memory of every kernel, called directly, and of the buffers that users pass.

use crate::control;
use crate::operations::PEER;
use crate::process::{Outcome, SEGFAULT, guarded, in_child, protect};
use keel25519::Backend;
use keel25519::ed25519::{self, Rules, SigningKey};
use keel25519::manifest::{Argument, BACKENDS, Entry, Feature, Kernel, Kind, Secrecy, layout};
use keel25519::x25519::StaticSecret;
use std::arch::naked_asm;

/// What a kernel must keep: loaded before the call, and stored after it.
#[derive(Clone, PartialEq)]
#[repr(C)]
struct Kept {
    callee_saved: [u64; 6],
    mxcsr: u64,
    direction_flag: u64,
    upper_halves: [u128; 16],
}

#[unsafe(naked)]
unsafe extern "sysv64" fn call(
    frame: *mut u8,
    table: *const u8,
    entry: *const u8,
    kept: &mut Kept,
) {
    naked_asm!(
        "push rbx",
        "push rbp",
        "push r12",
        "push r13",
        "push r14",
        "push r15",
        "push rcx",
        "sub rsp, 16",
        "stmxcsr [rsp]",
        "mov rbx, [rcx]",
        "mov rbp, [rcx + 8]",
        "mov r12, [rcx + 16]",
        "mov r13, [rcx + 24]",
        "mov r14, [rcx + 32]",
        "mov r15, [rcx + 40]",
        "ldmxcsr [rcx + 48]",
        "vzeroupper",
        "call rdx",
        "mov rcx, [rsp + 16]",
        "mov [rcx], rbx",
        "mov [rcx + 8], rbp",
        "mov [rcx + 16], r12",
        "mov [rcx + 24], r13",
        "mov [rcx + 32], r14",
        "mov [rcx + 40], r15",
        "stmxcsr [rcx + 48]",
        "pushfq",
        "pop rax",
        "and eax, 0x400",
        "mov [rcx + 56], rax",
        "cld",
        ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15",
        r"vextractf128 [rcx + 64 + 16 * \n], ymm\n, 1",
        ".endr",
        "vzeroupper",
        "ldmxcsr [rsp]",
        "add rsp, 24",
        "pop r15",
        "pop r14",
        "pop r13",
        "pop r12",
        "pop rbp",
        "pop rbx",
        "ret",
    )
}

/// Sets every bit of zmm16 to zmm31 and of the 16-bit masks, calls a kernel, and says whether all are then clear.
#[unsafe(naked)]
unsafe extern "sysv64" fn clears_wide_registers(
    frame: *mut u8,
    table: *const u64,
    entry: *const u8,
) -> bool {
    naked_asm!(
        ".irp n, 16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31",
        r"vpternlogq zmm\n, zmm\n, zmm\n, 0xff",
        ".endr",
        ".irp n, 0,1,2,3,4,5,6,7",
        r"kxnorw k\n, k\n, k\n",
        ".endr",
        "push rax",
        "call rdx",
        "pop rax",
        ".irp n, 17,18,19,20,21,22,23,24,25,26,27,28,29,30,31",
        r"vporq zmm16, zmm16, zmm\n",
        ".endr",
        ".irp n, 1,2,3,4,5,6,7",
        r"korw k0, k0, k\n",
        ".endr",
        "vptestmq k1, zmm16, zmm16",
        "kortestw k0, k1",
        "sete al",
        "ret",
    )
}

/// What the checks need to know of a kernel.
#[derive(Clone, Copy)]
struct Subject<'a> {
    entry: *const u8,
    table: &'a [u64],
    frame_words: usize,
    inputs: &'a [Argument],
}

impl Subject<'_> {
    /// Gives it the inputs that it declares, and nothing else.
    fn put_arguments(self, frame: &mut [u8], message: &[u8], seed: u8) {
        frame[8 * (self.frame_words - Kind::Message.words())..][..8 * Kind::Message.words()]
            .fill(0);
        let mut rng = fastrand::Rng::with_seed(seed.into());
        for &Argument { start, kind, count } in self.inputs {
            // An S that is not below L would end a verification early.
            let is_s = [layout::SIG_S, layout::LANE_SS].contains(&start) && !seed.is_multiple_of(8);
            for lane in 0..count {
                let value = any_value(if is_s { Kind::Scalar } else { kind }, message, &mut rng);
                for (i, word) in value.chunks(8).enumerate() {
                    frame[8 * (start + count * i + lane)..][..8].copy_from_slice(word);
                }
            }
        }
    }

    /// Only for a CPU with AVX-512.
    fn clears_wide_registers(self) -> bool {
        let mut frame = vec![0; 8 * self.frame_words];
        self.put_arguments(&mut frame, b"a message", 1);
        // SAFETY: the kernel has its frame, its table and its inputs.
        unsafe { clears_wide_registers(frame.as_mut_ptr(), self.table.as_ptr(), self.entry) }
    }
}

fn any_value(kind: Kind, message: &[u8], rng: &mut fastrand::Rng) -> Vec<u8> {
    let mut value = vec![0; 8 * kind.words()];
    rng.fill(&mut value);
    match kind {
        Kind::Number | Kind::Digest | Kind::Block => {}
        // Half of all encodings are no point, which would end a verification early.
        Kind::Encoding => {
            let key = SigningKey::from_seed(&[value[0]; 32]);
            value.copy_from_slice(key.verifying_key().as_bytes());
        }
        Kind::Scalar | Kind::Tight => value[31] = 0,
        // Small enough for a limb of either radix.
        Kind::Sums => value.chunks_mut(8).for_each(|limb| limb[3..].fill(0)),
        Kind::Flag => value.copy_from_slice(&rng.u64(..2).to_le_bytes()),
        Kind::Rules => value.copy_from_slice(&rng.u64(..4).to_le_bytes()),
        Kind::Message | Kind::KeyTable => {
            let words = [message.as_ptr().expose_provenance(), message.len()];
            value.copy_from_slice(words.map(usize::to_le_bytes).as_flattened());
        }
    }
    value
}

/// Calls a kernel with its frame and table against the guard pages at either end, and at 64 distances from them.
/// A message, or a key's table, is read-only, and touches a guard page too.
fn check_kernel(subject: Subject) -> Result<(), &'static str> {
    let Subject {
        entry,
        table,
        inputs,
        ..
    } = subject;
    let (frame_bytes, mut rng) = (8 * subject.frame_words, fastrand::Rng::with_seed(1));
    let key_table_bytes = inputs
        .iter()
        .any(|input| input.kind == Kind::KeyTable)
        .then_some(8 * layout::KEY_TABLE_WORDS);
    let table: Vec<u8> = table.iter().flat_map(|word| word.to_le_bytes()).collect();
    let (frames, tables) = (guarded(frame_bytes + 64), guarded(table.len() + 64));
    let messages = guarded(key_table_bytes.unwrap_or(1));
    rng.fill(messages);
    // SAFETY: this is a child process, whose crash is one of the outcomes.
    unsafe { protect(messages, libc::PROT_READ) };
    for gap in 0..64 {
        let mut runs = Vec::new();
        // It touches one guard page or the other, and has up to four blocks.
        let length = key_table_bytes.unwrap_or(1 + 9 * gap);
        let message = match gap % 4 {
            0 => &messages[..length],
            _ => &messages[messages.len() - length..],
        };
        for is_at_end in [false, true] {
            let start = |room: usize, length| if is_at_end { room - length - gap } else { gap };
            let (frame_at, table_at) = (
                start(frames.len(), frame_bytes),
                start(tables.len(), table.len()),
            );
            rng.fill(frames);
            subject.put_arguments(&mut frames[frame_at..], message, gap as u8);
            let before = frames.to_vec();
            // The second MXCSR rounds toward zero, flushes to zero, and has raised flags.
            let given = Kept {
                callee_saved: [(); 6].map(|()| rng.u64(..)),
                mxcsr: if is_at_end { 0xffa5 } else { 0x1f80 },
                direction_flag: 0,
                upper_halves: [0; 16],
            };
            let mut kept = given.clone();
            // SAFETY: this is a child process, whose crash is one of the outcomes.
            unsafe {
                protect(tables, libc::PROT_READ | libc::PROT_WRITE);
                tables[table_at..][..table.len()].copy_from_slice(&table);
                protect(tables, libc::PROT_READ);
                call(
                    frames.as_mut_ptr().add(frame_at),
                    tables.as_ptr().add(table_at),
                    entry,
                    &mut kept,
                );
            }
            if kept != given {
                return Err("it changed a register that it must keep");
            }
            let inside = frame_at..frame_at + frame_bytes;
            if frames[..inside.start] != before[..inside.start]
                || frames[inside.end..] != before[inside.end..]
            {
                return Err("it wrote outside its frame");
            }
            runs.push(
                [&before[inside.clone()], &frames[inside]]
                    .map(|bytes| bytes.as_chunks::<8>().0.to_vec()),
            );
        }
        let is_untouched = |word: usize| {
            runs.iter()
                .all(|[before, after]| before[word] == after[word])
        };
        if !(0..frame_bytes / 8)
            .all(|word| runs[0][1][word] == runs[1][1][word] || is_untouched(word))
        {
            return Err("what it wrote depends on the rubbish in its frame");
        }
    }
    Ok(())
}

/// Keys, messages and signatures that end at a guard page, and so start at every alignment.
fn buffers_work(overrun: usize) -> bool {
    fn at_end<'a>(pages: &'a mut [u8], bytes: &[u8], gap: usize) -> &'a [u8] {
        let start = pages.len() - gap - bytes.len();
        pages[start..][..bytes.len()].copy_from_slice(bytes);
        &pages[start..][..bytes.len()]
    }
    let [seeds, messages, publics, signatures] = [(); 4].map(|()| guarded(1));
    let key = SigningKey::from_seed_on(Backend::PORTABLE, &[7; 32]);
    let shared = StaticSecret::from_bytes(&[7; 32]).diffie_hellman_on(Backend::PORTABLE, &PEER);
    (0..=300).all(|length| {
        let (gap, text) = (length % 64, vec![length as u8; length]);
        let expected = key.sign_on(Backend::PORTABLE, &text);
        let seed = at_end(seeds, &[7; 32], gap).try_into().expect("32 bytes");
        let public = at_end(publics, key.verifying_key().as_bytes(), gap)
            .try_into()
            .expect("32 bytes");
        let signature = at_end(signatures, expected.as_bytes(), gap)
            .try_into()
            .expect("64 bytes");
        // SAFETY: only the control overruns, in a child process.
        let message = unsafe {
            std::slice::from_raw_parts(at_end(messages, &text, 0).as_ptr(), length + overrun)
        };
        SigningKey::from_seed(seed).sign(message) == expected
            && ed25519::verify(Rules::Strict, public, message, signature).is_ok()
            && StaticSecret::from_bytes(seed).diffie_hellman(&PEER) == shared
    })
}

macro_rules! broken_kernel {
    ($($instruction:literal),+) => {{
        #[unsafe(naked)]
        extern "sysv64" fn broken() {
            naked_asm!($($instruction,)+ "ret")
        }
        broken as *const u8
    }};
}

#[unsafe(naked)]
extern "sysv64" fn overreads() {
    naked_asm!(
        "mov rax, [rdi + {address}]",
        "add rax, [rdi + {length}]",
        "mov al, [rax]",
        "ret",
        address = const 8 * layout::MESSAGE_AT,
        length = const 8 * layout::MESSAGE_LENGTH,
    )
}

/// It clears the registers of AVX-512, and then runs this instruction.
macro_rules! clearing_kernel {
    ($last:literal) => {
        broken_kernel!(
            ".irp n, 16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31",
            r"vpxorq zmm\n, zmm\n, zmm\n",
            ".endr",
            ".irp n, 0,1,2,3,4,5,6,7",
            r"kxorw k\n, k\n, k\n",
            ".endr",
            $last
        )
    };
}

fn wide_register_controls(subject: Subject) {
    let clears = |entry| Subject { entry, ..subject }.clears_wide_registers();
    assert!(clears(clearing_kernel!("nop")));
    control(
        "a value left in zmm29",
        !clears(clearing_kernel!("vpbroadcastq zmm29, rdi")),
    );
    control(
        "a value left in a mask",
        !clears(clearing_kernel!("kxnorw k5, k5, k5")),
    );
}

pub fn run() {
    assert!(is_x86_feature_detected!("avx"), "this check needs AVX");
    let (mut count, mut table, mut clearing) = (0, &[][..], None);
    for backend in Backend::available() {
        backend.activate();
        assert_eq!(
            in_child(|| buffers_work(0)),
            Outcome::Held,
            "buffers on {backend}"
        );
        let Some(described) = BACKENDS.iter().find(|known| known.name == backend.name()) else {
            continue;
        };
        table = backend.image().1;
        for Entry { kernel, offset, .. } in described.entries {
            let Kernel {
                name,
                secrecy,
                frame_words,
                inputs,
                ..
            } = **kernel;
            let entry = backend.image().0[*offset..].as_ptr();
            let subject = Subject {
                entry,
                table,
                frame_words,
                inputs,
            };
            let outcome = in_child(|| {
                check_kernel(subject)
                    .inspect_err(|fault| eprintln!("{fault}"))
                    .is_ok()
            });
            assert_eq!(outcome, Outcome::Held, "{backend} {name}");
            if secrecy == Secrecy::Secret && described.features.contains(&Feature::Avx512F) {
                assert!(
                    subject.clears_wide_registers(),
                    "{backend} {name} leaves a register of AVX-512 set"
                );
                clearing = Some(subject);
            }
            count += 1;
        }
    }
    println!("  {count} kernels keep the convention and their bounds, at 64 alignments");

    if let Some(subject) = clearing {
        println!("  the secret kernels of AVX-512 clear zmm16 to zmm31 and the masks");
        wide_register_controls(subject);
    }
    let broken = |entry| Subject {
        entry,
        table,
        frame_words: layout::FRAME_WORDS,
        inputs: &[],
    };
    let failures = [
        ("a clobbered RBP", "register", broken_kernel!("inc rbp")),
        (
            "a changed MXCSR",
            "register",
            broken_kernel!("push 0x1fbf", "ldmxcsr [rsp]", "pop rax"),
        ),
        (
            "a dirty upper half",
            "register",
            broken_kernel!("vcmpeqps ymm7, ymm7, ymm7"),
        ),
        (
            "scratch read before it is set",
            "rubbish",
            broken_kernel!("inc qword ptr [rdi + 8]"),
        ),
    ];
    for (fault, cause, entry) in failures {
        control(
            fault,
            check_kernel(broken(entry)).is_err_and(|found| found.contains(cause)),
        );
    }
    let crashes = [
        (
            "a load just before the frame",
            broken_kernel!("mov al, [rdi - 1]"),
        ),
        ("a store to the table", broken_kernel!("mov [rsi], al")),
    ];
    for (fault, entry) in crashes {
        control(
            fault,
            in_child(|| check_kernel(broken(entry)).is_ok()) == SEGFAULT,
        );
    }
    let message = Argument {
        start: layout::MESSAGE_AT,
        kind: Kind::Message,
        count: 1,
    };
    control(
        "a kernel's load just after its message",
        in_child(|| {
            check_kernel(Subject {
                inputs: &[message],
                ..broken(overreads as *const u8)
            })
            .is_ok()
        }) == SEGFAULT,
    );
    control(
        "a message read one byte too far",
        in_child(|| buffers_work(1)) == SEGFAULT,
    );
}
