//! An operation's instructions without their registers, so that they can change places and then get new ones.

use super::Code;
use crate::targets::assembler::Line;
use crate::targets::x86_64::FRAME;
use std::collections::{BTreeSet, HashMap};

pub const REGISTERS: usize = 16;

/// A value that lives for fewer instructions than this is probably some instruction's last operand.
const SHORT_LIFE: usize = 24;

/// One instruction. It and the value that it makes go by its place in the original order.
pub struct Node {
    pub mnemonic: String,
    /// The destination comes first.
    operands: Vec<String>,
    /// For each operand that it reads from a register: its place among the operands, and the value.
    sources: Vec<(usize, usize)>,
    /// Those values, and the accesses to the same words of the frame that must stay before it.
    pub after: BTreeSet<usize>,
}

impl Node {
    pub fn values_read(&self) -> impl Iterator<Item = usize> {
        self.sources.iter().map(|&(_, value)| value)
    }

    pub fn is_store(&self) -> bool {
        register_number(&self.operands[0]).is_none()
    }

    fn frame_offset(&self) -> Option<u32> {
        self.operands.iter().find_map(|operand| {
            let (_, address) = operand.split_once(&format!("[{FRAME} + "))?;
            address.split_once(']')?.0.parse().ok()
        })
    }

    fn clashes_in_frame(&self, other: &Self) -> bool {
        let offsets = self.frame_offset().zip(other.frame_offset());
        (self.is_store() || other.is_store()) && offsets.is_some_and(|(a, b)| a.abs_diff(b) < 32)
    }
}

/// xmm and ymm name the same registers.
fn register_number(operand: &str) -> Option<usize> {
    operand.get(1..)?.strip_prefix("mm")?.parse().ok()
}

/// The code must be vector instructions that overwrite their whole destination, and take no register from earlier code.
pub fn nodes_of(code: Code) -> Vec<Node> {
    let (mut nodes, mut held) = (Vec::<Node>::new(), HashMap::new());
    for line in code {
        let Line::Instruction(text) = line else {
            panic!("only instructions can change places");
        };
        let (mnemonic, operands) = text.split_once(' ').expect("it has operands");
        let operands: Vec<_> = operands.split(", ").map(String::from).collect();
        let source = |place: usize| Some((place, held[&register_number(&operands[place])?]));
        let sources = (1..operands.len()).filter_map(source).collect();
        held.extend(register_number(&operands[0]).map(|register| (register, nodes.len())));

        let mut node = Node { mnemonic: mnemonic.into(), operands, sources, after: [].into() };
        let clashes = (0..nodes.len()).filter(|&earlier| node.clashes_in_frame(&nodes[earlier]));
        node.after = node.values_read().chain(clashes).collect();
        nodes.push(node);
    }
    nodes
}

/// The instructions in this order. Short-lived values get the low registers, which have shorter encodings.
pub fn with_registers(nodes: &[Node], order: &[usize]) -> Code {
    let mut last_read = vec![0; nodes.len()];
    for (time, &index) in order.iter().enumerate() {
        for value in nodes[index].values_read().chain([index]) {
            last_read[value] = time;
        }
    }
    let (mut free, mut register_of) = (BTreeSet::from_iter(0..REGISTERS), vec![0; nodes.len()]);
    let mut code = Code::new();
    for (time, &index) in order.iter().enumerate() {
        let (node, mut operands) = (&nodes[index], nodes[index].operands.clone());
        for &(place, value) in &node.sources {
            operands[place].replace_range(3.., &register_of[value].to_string());
            free.extend((last_read[value] == time).then_some(register_of[value]));
        }
        if !node.is_store() {
            let register = match last_read[index] - time < SHORT_LIFE {
                true => free.pop_first(),
                false => free.pop_last(),
            };
            register_of[index] = register.expect("the order leaves a register free");
            operands[0].replace_range(3.., &register_of[index].to_string());
        }
        code.push(Line::Instruction(format!("{} {}", node.mnemonic, operands.join(", "))));
    }
    code
}
