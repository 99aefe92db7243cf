//! A better order for the instructions of one operation.
//!
//! The generators write a product a column at a time. Zen 3 then fills its queues with instructions that wait, and
//! starts the carries late. So those with the longest chains after them move forward, as far as the registers allow.

use super::Code;
use super::dataflow::{Node, REGISTERS, nodes_of, with_registers};
use std::cmp::Reverse;

// These and the latencies were tuned on Zen 3. Halving or doubling one changes a ladder step by about 1%.
/// An instruction overtakes fewer others than this.
const WINDOW: usize = 60;
/// A chain that is one cycle longer makes up for so many places in the original order.
const PLACES_PER_CYCLE: usize = 6;

/// Loads count for nothing, so that they take a register no sooner than they must.
fn latency(node: &Node) -> usize {
    match node.mnemonic.as_str() {
        "vpermq" => 8,
        "vpmuludq" | "vpermd" => 4,
        "vmovdqu" | "vmovddup" | "vbroadcasti128" | "vpbroadcastq" => 0,
        _ => 1,
    }
}

/// For each instruction, the cycles of the longest chain that starts with it.
fn chains(nodes: &[Node]) -> Vec<usize> {
    let mut chains = vec![0; nodes.len()];
    for (index, node) in nodes.iter().enumerate().rev() {
        chains[index] += latency(node);
        for value in node.values_read() {
            chains[value] = chains[value].max(chains[index]);
        }
    }
    chains
}

/// The values in registers, and how often each is still to be read.
#[derive(Clone)]
struct Live {
    count: usize,
    reads_left: Vec<usize>,
}

impl Live {
    fn at_start(nodes: &[Node]) -> Self {
        let mut reads_left = vec![0; nodes.len()];
        for value in nodes.iter().flat_map(Node::values_read) {
            reads_left[value] += 1;
        }
        Self { count: 0, reads_left }
    }

    /// Whether the registers suffice.
    fn run(&mut self, node: &Node) -> bool {
        for value in node.values_read() {
            self.reads_left[value] -= 1;
            self.count -= usize::from(self.reads_left[value] == 0);
        }
        self.count += usize::from(!node.is_store());
        self.count <= REGISTERS
    }
}

pub fn reorder(code: Code) -> Code {
    let nodes = nodes_of(code);
    let (chains, mut live) = (chains(&nodes), Live::at_start(&nodes));
    let urgency = |index: usize| PLACES_PER_CYCLE * chains[index] + (nodes.len() - index);
    let (mut waiting, mut order) = (Vec::from_iter(0..nodes.len()), Vec::new());
    while !waiting.is_empty() {
        let mut places = Vec::from_iter(0..waiting.len().min(WINDOW));
        places.sort_by_key(|&place| Reverse(urgency(waiting[place])));
        let may_go =
            |&place: &usize| may_overtake(&nodes, &live, waiting[place], &waiting[..place]);
        let place = places.into_iter().find(may_go);
        let index = waiting.remove(place.expect("the first in line may always go"));
        live.run(&nodes[index]);
        order.push(index);
    }
    with_registers(&nodes, &order)
}

/// It must not depend on the others, and must leave them enough registers.
fn may_overtake(nodes: &[Node], live: &Live, index: usize, others: &[usize]) -> bool {
    if others
        .iter()
        .any(|other| nodes[index].after.contains(other))
    {
        return false;
    }
    let (mut live, mut next) = (live.clone(), [&index].into_iter().chain(others));
    next.all(|&index| live.run(&nodes[index]))
}
