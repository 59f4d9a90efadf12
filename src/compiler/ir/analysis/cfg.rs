//! The control-flow graph: each block's predecessors, and a reverse postorder of the reachable blocks.

use crate::compiler::ir::{BlockId, Function};
use oxc_index::{IndexVec, index_vec};
use smallvec::SmallVec;

const UNREACHABLE_INDEX: u32 = u32::MAX;

pub struct ControlFlowGraph {
    pub predecessors: IndexVec<BlockId, SmallVec<BlockId, 2>>,
    /// Each block precedes its successors, except along a back edge.
    pub reverse_postorder: Vec<BlockId>,
    /// Each block's index in `reverse_postorder`.
    pub rpo_index: IndexVec<BlockId, u32>,
}

impl ControlFlowGraph {
    pub fn new(function: &Function) -> ControlFlowGraph {
        let block_count = function.blocks.len();
        let mut reverse_postorder = Vec::with_capacity(function.order.len());
        let mut is_visited = index_vec![false; block_count];
        let mut stack = vec![(function.get_entry_block(), 0)];
        while let Some((block, visited_successor_count)) = stack.last_mut() {
            // Visit the last successor first, so that `then` precedes `else` once the order is reversed.
            match function.get_successors(*block).iter().rev().nth(*visited_successor_count) {
                Some(&successor) => {
                    *visited_successor_count += 1;
                    if !std::mem::replace(&mut is_visited[successor], true) {
                        stack.push((successor, 0));
                    }
                }
                None => reverse_postorder.extend(stack.pop().map(|(block, _)| block)),
            }
        }
        reverse_postorder.reverse();

        let mut predecessors = index_vec![SmallVec::new(); block_count];
        let mut rpo_index = index_vec![UNREACHABLE_INDEX; block_count];
        for (&block, index) in reverse_postorder.iter().zip(0..) {
            rpo_index[block] = index;
            function.get_successors(block).iter().for_each(|&successor| predecessors[successor].push(block));
        }
        ControlFlowGraph { predecessors, reverse_postorder, rpo_index }
    }

    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.rpo_index[block] != UNREACHABLE_INDEX
    }

    /// The predecessors of `block`, except the sources of back edges.
    pub fn iter_forward_predecessors(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        self.predecessors[block].iter().copied().filter(move |&from| !self.is_back_edge(from, block))
    }

    /// Whether the edge is retreating in the depth-first search. In a reducible graph, that is a loop's back edge.
    pub fn is_back_edge(&self, from: BlockId, to: BlockId) -> bool {
        self.rpo_index[to] <= self.rpo_index[from]
    }

    pub fn get_single_predecessor(&self, block: BlockId) -> Option<BlockId> {
        if let [only] = self.predecessors[block][..] { Some(only) } else { None }
    }
}
