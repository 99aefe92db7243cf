//! The controls' edits to the instructions of a block. Each gives `None` if the block lacks what it changes.

use kernelgen::slots::frame::{FRAME_WORDS, IN0, LANE_OUT, ROW, SWAP};

pub fn replace(block: &mut [String], old: &str, new: &str) -> Option<()> {
    let line = block.iter_mut().find(|line| line.contains(old))?;
    *line = line.replace(old, new);
    Some(())
}

/// ADCX and ADOX use different flags, and in a multiplication different registers.
pub fn swap_carry_chains(block: &mut [String]) -> Option<()> {
    let is_pair = |i: &usize| block[*i].starts_with("adcx") && block[i + 1].starts_with("adox");
    let pairs: Vec<usize> = (0..block.len() - 1).filter(is_pair).collect();
    pairs.iter().for_each(|&i| block.swap(i, i + 1));
    pairs.first().map(drop)
}

/// This carry is set so rarely that no random test would miss it.
pub fn drop_last_carry(block: &mut Vec<String>) -> Option<()> {
    block.remove(block.iter().rposition(|line| line.starts_with("adc "))?);
    Some(())
}

/// The same on Arm64, where the last addition has other work too.
#[allow(clippy::ptr_arg, reason = "it is a `BlockEdit`")]
pub fn ignore_last_carry(block: &mut Vec<String>) -> Option<()> {
    let last = block.iter().rposition(|line| line.starts_with("adc "))?;
    replace(&mut block[last..], "adc ", "add ")
}

/// The last addition of a product in lanes moves a carry from one limb to the next.
#[allow(clippy::ptr_arg, reason = "it is a `BlockEdit`")]
pub fn drop_last_lane_carry(block: &mut Vec<String>) -> Option<()> {
    let line = block.iter_mut().rfind(|line| line.starts_with("vpaddq "))?;
    let [sum, _carry, limb] = line["vpaddq ".len()..].split(',').collect::<Vec<_>>()[..] else {
        return None;
    };
    *line = format!("vmovdqu {sum},{limb}");
    Some(())
}

/// The same in radix 2^51, where that addition is in place.
pub fn drop_wide_lane_carry(block: &mut Vec<String>) -> Option<()> {
    block.remove(block.iter().rposition(|line| line.starts_with("vpaddq "))?);
    Some(())
}

/// Lanes 5 and 6 each get the other's result.
pub fn swap_two_results(block: &mut Vec<String>) -> Option<()> {
    for row in 0..4 {
        let [a, b] =
            [5, 6].map(|lane| format!("[rdi + {}]", 8 * (LANE_OUT.index() + ROW * row + lane)));
        block.extend([format!("mov rax, {a}"), format!("mov rcx, {b}")]);
        block.extend([format!("mov {a}, rcx"), format!("mov {b}, rax")]);
    }
    Some(())
}

/// The frame gets the right result, and the next operation's registers do not.
pub fn spoil_handover(block: &mut Vec<String>) -> Option<()> {
    block.push("vpxor ymm0, ymm0, ymm0".into());
    Some(())
}

fn prepend<const N: usize>(block: &mut Vec<String>, lines: [String; N]) -> Option<()> {
    block.splice(0..0, lines);
    Some(())
}

pub fn store_past_frame(block: &mut Vec<String>) -> Option<()> {
    prepend(block, [format!("mov [rdi + {}], rax", 8 * FRAME_WORDS)])
}

/// The result is not used.
pub fn load_past_frame(block: &mut Vec<String>) -> Option<()> {
    let pointer = format!("lea rax, [rdi + {}]", 8 * (FRAME_WORDS - 1));
    prepend(block, [pointer, "mov rax, [rax + 8]".into()])
}

/// The word that was just loaded, moved on by one byte. The result is not used.
pub fn load_past_message(block: &mut Vec<String>) -> Option<()> {
    block.push("mov rdx, [rax + rcx + 1]".into());
    Some(())
}

/// The first round takes the constant of the second.
#[allow(clippy::ptr_arg, reason = "it is a `BlockEdit`")]
pub fn take_next_round_constant(block: &mut Vec<String>) -> Option<()> {
    replace(block, "[rsi + ", "[rsi + 8 + ")
}

/// Skips a three-byte instruction that changes nothing.
pub fn branch_on_secret(block: &mut Vec<String>) -> Option<()> {
    let test = format!("cmp qword ptr [rdi + {}], 0", 8 * SWAP.index());
    prepend(block, [test, "jz . + 5".into(), "mov rax, rax".into()])
}

/// Reads one of the table's first two words, and ignores it.
pub fn load_by_secret(block: &mut Vec<String>) -> Option<()> {
    let secret = format!("mov rax, [rdi + {}]", 8 * SWAP.index());
    let load = "mov rax, [rsi + 8*rax]".into();
    prepend(block, [secret, "and rax, 1".into(), load])
}

pub fn remove(block: &mut Vec<String>, start: &str) -> Option<()> {
    block.remove(block.iter().position(|line| line.starts_with(start))?);
    Some(())
}

/// Within the 128 bytes that a kernel may write, and deeper than any return address.
pub fn leave_scalar_on_stack(block: &mut Vec<String>) -> Option<()> {
    block.push(format!("mov rax, [rdi + {}]", 8 * IN0.index()));
    block.push("mov [rsp - 128], rax".into());
    Some(())
}

pub fn leave_scalar_in_vector(block: &mut Vec<String>) -> Option<()> {
    prepend(
        block,
        [format!("vmovdqu ymm0, [rdi + {}]", 8 * IN0.index())],
    )
}

/// The result is not used.
pub fn use_mulx(block: &mut Vec<String>) -> Option<()> {
    prepend(block, ["mulx rax, rax, rax".into()])
}

pub fn use_ifma(block: &mut Vec<String>) -> Option<()> {
    block.push("vpmadd52luq ymm0, ymm0, ymm0".into());
    Some(())
}

pub fn use_sha512(block: &mut Vec<String>) -> Option<()> {
    block.push("sha512su0 v0.2d, v1.2d".into());
    Some(())
}

pub fn clobber_v8(block: &mut Vec<String>) -> Option<()> {
    prepend(block, ["movi v8.2s, #0".into()])
}
