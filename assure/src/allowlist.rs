//! Every instruction that a secret kernel can reach is one whose time does not depend on its data.
//!
//! It follows a disassembly of the bytes, so it trusts neither kernelgen nor the listings' comments.

use super::{captured, control, scratch_file};
use anyhow::{Context, Result, bail};
use devkit::listing;
use devkit::manifest::{Architecture, BACKENDS, Secrecy};
use devkit::shell::command;
use std::collections::{BTreeMap, BTreeSet};

/// Each list is of objdump's mnemonics.
struct Rules {
    objdump: &'static str,
    /// Those of the maker's list that the kernels have a use for. Check the list before adding one.
    data_independent: &'static str,
    /// They take no data, or only MXCSR, which is the caller's or a constant.
    without_data: &'static str,
    /// Only to a fixed address. The theorems show that no condition depends on a secret.
    branches: &'static str,
    /// A division, for the control.
    division: &'static [u8],
}

/// From Intel's "Data Operand Independent Timing Instructions". Its CMOVZ is CMOVE here, and a MOV may be MOVABS.
const X86_64: Rules = Rules {
    objdump: "objdump -m i386:x86-64 -M intel",
    data_independent: "adc adcx add adox and andn bswap btr cmovb cmove cmovns cmovs cmp imul kxorw lea mov movabs \
        movzx mul mulx neg or ror rorx sar sbb shl shr sub test valignq vbroadcasti128 vmovddup vmovdqu vmovdqu64 \
        vpaddq vpalignr vpand vpandq vpblendd vpbroadcastq vpcmpeqq vperm2i128 vpermd vpermq vpmadd52huq vpmadd52luq \
        vpmovm2q vpmullq vpmuludq vpor vprorq vpshufd vpsllq vpsrlq vpsubq vpternlogq vpunpckhqdq vpunpcklqdq vpxor \
        vpxorq vzeroall xor",
    without_data: "endbr64 lfence vldmxcsr vstmxcsr",
    branches: "call je jmp jne",
    division: &[0x48, 0xf7, 0xf1],
};

/// From Arm's description of PSTATE.DIT, which covers every load and store too. Aliases appear as what they stand for.
const ARM64: Rules = Rules {
    objdump: "aarch64-linux-gnu-objdump -m aarch64 -M no-aliases",
    data_independent: "adc adcs add adds and ands bic bit cmtst csel csinc csinv csneg dup eor ext extr ldr ldrb madd \
        movi movk movz mul rev sbc sbcs sbfm sha512h sha512h2 sha512su0 sha512su1 sli str sub subs ubfm umaddl umlal \
        umov umulh umull ushr usra xtn zip1",
    without_data: "bti",
    branches: "bl cbnz cbz",
    division: &[0x42, 0x08, 0xc3, 0x9a],
};

/// The text of the instruction at each offset.
fn disassemble(rules: &Rules, code: &[u8]) -> Result<BTreeMap<usize, String>> {
    let path = scratch_file("code.bin")?;
    std::fs::write(&path, code)?;
    let mut words = rules.objdump.split(' ');
    let mut objdump = command(words.next().unwrap_or_default());
    let text = captured(
        objdump
            .args(words)
            .args(["-Dz", "-b", "binary", "--no-show-raw-insn"])
            .arg(path),
    )?;
    let parse = |line: &str| {
        let (offset, text) = line.split_once(":\t")?;
        // Arm has no other name for its landing pad than `hint` here.
        let text = text.replace("hint\t#0x22", "bti");
        Some((usize::from_str_radix(offset.trim(), 16).ok()?, text))
    };
    Ok(text.lines().filter_map(parse).collect())
}

/// The offsets that the entry points can reach, if all that is there is allowed.
fn follow(rules: &Rules, code: &[u8], entries: &[usize]) -> Result<BTreeSet<usize>> {
    let instructions = disassemble(rules, code)?;
    let (mut pending, mut seen) = (entries.to_vec(), BTreeSet::new());
    while let Some(offset) = pending.pop() {
        if !seen.insert(offset) {
            continue;
        }
        let text = instructions
            .get(&offset)
            .with_context(|| format!("no instruction starts at {offset:#x}"))?;
        let words: Vec<_> = text.split_whitespace().collect();
        let is_in = |list: &str| {
            list.split(' ')
                .any(|mnemonic| words.first() == Some(&mnemonic))
        };
        let target = words
            .last()
            .and_then(|word| usize::from_str_radix(word.strip_prefix("0x")?, 16).ok());
        match target {
            _ if is_in("ret") => continue,
            Some(target) if is_in(rules.branches) => pending.push(target),
            _ if is_in(rules.data_independent) || is_in(rules.without_data) => {}
            _ => bail!("`{text}` at {offset:#x} is not allowed"),
        }
        pending.push(
            *instructions
                .range(offset + 1..)
                .next()
                .context("the code runs off its end")?
                .0,
        );
    }
    Ok(seen)
}

pub fn run() -> Result<()> {
    for backend in BACKENDS {
        let rules = match backend.architecture {
            Architecture::X86_64 => &X86_64,
            Architecture::Arm64 => &ARM64,
        };
        let secret = backend
            .entries
            .iter()
            .filter(|entry| entry.kernel.secrecy == Secrecy::Secret);
        let entries: Vec<_> = secret.map(|entry| entry.offset).collect();
        let (name, mut code) = (backend.name, listing::code(backend)?);
        let reached = follow(rules, &code, &entries).context(name)?;
        println!(
            "  {name}: {} secret kernels reach {} instructions",
            entries.len(),
            reached.len()
        );

        // The last instruction of that length is in a routine, which only a call reaches.
        let length = rules.division.len();
        let fits =
            |offset: &&usize| reached.range(**offset + 1..).next() == Some(&(**offset + length));
        let offset = *reached
            .iter()
            .rfind(fits)
            .context("no room for the control")?;
        code[offset..offset + length].copy_from_slice(rules.division);
        let refusal = follow(rules, &code, &entries).err();
        control(
            "a division in a routine",
            refusal.is_some_and(|error| error.to_string().contains("div")),
        )?;
    }
    Ok(())
}
