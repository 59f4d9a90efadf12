//! The dominator tree: a block dominates another if every path from the entry to that block passes through it.
//!
//! The algorithm is from Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm". The first iteration ignores
//! back edges, and is already the fixed point if the graph is reducible. Only an irreducible graph needs more
//! iterations, which take quadratic time in a deep loop nest.

use super::ControlFlowGraph;
use crate::compiler::ir::BlockId;
use oxc_index::{IndexVec, index_vec};

pub struct Dominators {
    /// The entry block is its own immediate dominator.
    pub immediate_dominator: IndexVec<BlockId, BlockId>,
    pub depth: IndexVec<BlockId, u32>,
    /// The tree in preorder. Like reverse postorder, it visits a block after all of its forward predecessors.
    pub preorder: Vec<BlockId>,
    /// Each block's index in `preorder`, where the rest of its subtree follows it.
    preorder_index: IndexVec<BlockId, u32>,
    subtree_size: IndexVec<BlockId, u32>,
}

/// An event of a depth-first traversal. A fact established on entering a block holds until the block is left.
#[derive(Clone, Copy)]
pub enum TreeVisit {
    Enter(BlockId),
    Leave,
}

impl Dominators {
    pub fn new(cfg: &ControlFlowGraph) -> Dominators {
        let mut idom = index_vec![cfg.reverse_postorder[0]; cfg.rpo_index.len()];
        refine_dominators(&mut idom, cfg, |from, to| !cfg.is_back_edge(from, to));
        let mut tree = Dominators::from_immediate_dominators(idom, cfg);
        let has_single_entry = |&header: &BlockId| {
            cfg.predecessors[header]
                .iter()
                .all(|&from| !cfg.is_back_edge(from, header) || tree.dominates(header, from))
        };
        if cfg.reverse_postorder.iter().all(has_single_entry) {
            return tree;
        }
        while refine_dominators(&mut tree.immediate_dominator, cfg, |_, _| true) {}
        Dominators::from_immediate_dominators(tree.immediate_dominator, cfg)
    }

    fn from_immediate_dominators(idom: IndexVec<BlockId, BlockId>, cfg: &ControlFlowGraph) -> Dominators {
        let (entry, non_entry_blocks) = (cfg.reverse_postorder[0], &cfg.reverse_postorder[1..]);
        let mut subtree_size = index_vec![1; idom.len()];
        for &block in non_entry_blocks.iter().rev() {
            subtree_size[idom[block]] += subtree_size[block];
        }

        let mut depth = index_vec![0; idom.len()];
        let mut index = index_vec![0; idom.len()];
        let mut next_child_index = index_vec![1; idom.len()];
        let mut preorder = vec![entry; cfg.reverse_postorder.len()];
        for &block in non_entry_blocks {
            index[block] = next_child_index[idom[block]];
            next_child_index[idom[block]] += subtree_size[block];
            next_child_index[block] = index[block] + 1;
            preorder[index[block] as usize] = block;
            depth[block] = depth[idom[block]] + 1;
        }
        Dominators { immediate_dominator: idom, depth, preorder, preorder_index: index, subtree_size }
    }

    /// Every block dominates itself.
    pub fn dominates(&self, dominator: BlockId, block: BlockId) -> bool {
        (self.preorder_index[dominator]..self.preorder_index[dominator] + self.subtree_size[dominator])
            .contains(&self.preorder_index[block])
    }

    /// The nearest block that dominates both `left` and `right`.
    pub fn find_common_dominator(&self, mut left: BlockId, right: BlockId) -> BlockId {
        while !self.dominates(left, right) {
            left = self.immediate_dominator[left];
        }
        left
    }

    pub fn walk_tree(&self) -> impl Iterator<Item = TreeVisit> {
        let mut current_depth = 0;
        self.preorder.iter().flat_map(move |&block| {
            let leave_count = current_depth - self.depth[block];
            current_depth = self.depth[block] + 1;
            std::iter::repeat_n(TreeVisit::Leave, leave_count as usize).chain([TreeVisit::Enter(block)])
        })
    }
}

/// One iteration: each block's immediate dominator becomes the common dominator of the predecessors for whose edge
/// `includes_edge` holds. Returns whether any changed.
fn refine_dominators(
    idom: &mut IndexVec<BlockId, BlockId>,
    cfg: &ControlFlowGraph,
    includes_edge: impl Fn(BlockId, BlockId) -> bool,
) -> bool {
    // For each block, the block whose intersection last visited it, so that many edges into one block share one
    // traversal.
    let mut visited_for = index_vec![None; cfg.rpo_index.len()];
    let mut changed = false;
    for &block in &cfg.reverse_postorder[1..] {
        let intersect = |mut left: BlockId, mut right: BlockId| {
            while left != right && visited_for[right] != Some(block) {
                let later = if cfg.rpo_index[left] > cfg.rpo_index[right] { &mut left } else { &mut right };
                visited_for[*later] = Some(block);
                *later = idom[*later];
            }
            left
        };
        let nearest = cfg.predecessors[block]
            .iter()
            .copied()
            .filter(|&from| includes_edge(from, block))
            .reduce(intersect);
        let nearest = nearest.expect("a reachable block has a predecessor earlier in reverse postorder");
        changed |= std::mem::replace(&mut idom[block], nearest) != nearest;
    }
    changed
}
