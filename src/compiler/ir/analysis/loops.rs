//! Natural loops. An edge whose target dominates its source is a back edge, and that target is the loop's header.

use super::{ControlFlowGraph, Dominators, find_representative};
use crate::compiler::ir::BlockId;
use oxc_index::{IndexVec, define_index_type, index_vec};

define_index_type! { pub struct LoopId = u32; }

pub struct Loops {
    /// In postorder of the loop tree: an inner loop precedes the loops that enclose it.
    pub all: IndexVec<LoopId, Loop>,
    pub innermost: IndexVec<BlockId, Option<LoopId>>,
}

pub struct Loop {
    pub header: BlockId,
    pub parent: Option<LoopId>,
    /// The nesting depth, which is 1 for an outermost loop.
    pub depth: u32,
    /// The lowest id in this loop's subtree, whose ids are consecutive and end with its own.
    first_descendant: LoopId,
}

impl Loops {
    /// Computes the dominators too, for a caller that has no other use for them.
    pub fn from_cfg(cfg: &ControlFlowGraph) -> Loops {
        Loops::new(cfg, &Dominators::new(cfg))
    }

    pub fn new(cfg: &ControlFlowGraph, dominators: &Dominators) -> Loops {
        let mut loops = Loops { all: IndexVec::new(), innermost: index_vec![None; cfg.rpo_index.len()] };
        let mut ancestors = IndexVec::new();
        for &header in cfg.reverse_postorder.iter().rev() {
            let predecessors = cfg.predecessors[header].iter().copied();
            let latches: Vec<BlockId> =
                predecessors.filter(|&predecessor| dominators.dominates(header, predecessor)).collect();
            if !latches.is_empty() {
                loops.discover_loop(header, latches, cfg, dominators, &mut ancestors);
            }
        }
        loops.renumber_in_postorder();
        loops
    }

    /// Traverses backward from the latches in `worklist` to `header`. An inner loop has been discovered already, and
    /// is skipped in one step.
    fn discover_loop(
        &mut self,
        header: BlockId,
        mut worklist: Vec<BlockId>,
        cfg: &ControlFlowGraph,
        dominators: &Dominators,
        ancestors: &mut LoopAncestors,
    ) {
        let id = ancestors.push(self.all.next_idx());
        self.all.push(Loop { header, parent: None, depth: 0, first_descendant: id });
        self.innermost[header] = Some(id);
        while let Some(block) = worklist.pop() {
            match self.innermost[block].map(|inner| find_representative(ancestors, inner)) {
                None => {
                    self.innermost[block] = Some(id);
                    worklist.extend(&cfg.predecessors[block]);
                }
                Some(inner) if inner != id => {
                    self.all[inner].parent = Some(id);
                    ancestors[inner] = id;
                    let inner_header = self.all[inner].header;
                    let predecessors = cfg.predecessors[inner_header].iter();
                    worklist.extend(
                        predecessors.filter(|&&predecessor| !dominators.dominates(inner_header, predecessor)),
                    );
                }
                Some(_) => {}
            }
        }
    }

    /// Renumbers the loops in postorder, so that a containment test takes two comparisons.
    fn renumber_in_postorder(&mut self) {
        let mut sizes: IndexVec<LoopId, usize> = index_vec![1; self.all.len()];
        for (id, natural_loop) in self.all.iter_enumerated() {
            if let Some(parent) = natural_loop.parent {
                sizes[parent] += sizes[id];
            }
        }
        let mut new_id = index_vec![LoopId::new(0); self.all.len()];
        let mut first_free_id: IndexVec<LoopId, usize> = index_vec![0; self.all.len()];
        let mut first_free_root_id = 0;
        for id in self.all.indices().rev() {
            let parent = self.all[id].parent;
            let next_free = parent.map_or(&mut first_free_root_id, |parent| &mut first_free_id[parent]);
            let first = std::mem::replace(next_free, *next_free + sizes[id]);
            first_free_id[id] = first;
            new_id[id] = LoopId::new(first + sizes[id] - 1);
            self.all[id].first_descendant = LoopId::new(first);
            self.all[id].depth = 1 + parent.map_or(0, |parent| self.all[parent].depth);
        }
        let rename = |id: &mut Option<LoopId>| *id = id.map(|old| new_id[old]);
        self.innermost.iter_mut().for_each(rename);
        self.all.iter_mut().for_each(|natural_loop| rename(&mut natural_loop.parent));
        self.all.sort_by_key(|natural_loop| self.innermost[natural_loop.header]);
    }

    /// The loops that contain `block`, innermost first.
    pub fn iter_enclosing_loops(&self, block: BlockId) -> impl Iterator<Item = LoopId> {
        std::iter::successors(self.innermost[block], |&id| self.all[id].parent)
    }

    pub fn contains(&self, id: LoopId, block: BlockId) -> bool {
        self.innermost[block].is_some_and(|inner| (self.all[id].first_descendant..=id).contains(&inner))
    }

    pub fn is_innermost(&self, id: LoopId) -> bool {
        self.all[id].first_descendant == id
    }

    pub fn get_depth(&self, block: BlockId) -> u32 {
        self.innermost[block].map_or(0, |id| self.all[id].depth)
    }

    /// The loop whose header is `block`.
    pub fn find_loop_with_header(&self, block: BlockId) -> Option<LoopId> {
        self.innermost[block].filter(|&id| self.all[id].header == block)
    }

    /// Each loop's blocks in reverse postorder, excluding those of its inner loops.
    pub fn group_blocks_by_loop(&self, cfg: &ControlFlowGraph) -> IndexVec<LoopId, Vec<BlockId>> {
        let mut blocks = index_vec![Vec::new(); self.all.len()];
        for &id in &cfg.reverse_postorder {
            if let Some(loop_id) = self.innermost[id] {
                blocks[loop_id].push(id);
            }
        }
        blocks
    }

    /// For each loop, the union of `summarize_block` over its blocks, those of inner loops included.
    pub fn summarize_blocks<T: Copy + Default + std::ops::BitOrAssign>(
        &self,
        mut summarize_block: impl FnMut(BlockId) -> T,
    ) -> IndexVec<LoopId, T> {
        let mut summaries = index_vec![T::default(); self.all.len()];
        for (block, innermost) in self.innermost.iter_enumerated() {
            if let Some(id) = *innermost {
                summaries[id] |= summarize_block(block);
            }
        }
        for (id, natural_loop) in self.all.iter_enumerated() {
            if let Some(parent) = natural_loop.parent {
                let inner = summaries[id];
                summaries[parent] |= inner;
            }
        }
        summaries
    }
}

/// A union-find forest: for each loop, an enclosing loop, or itself if none has been discovered yet.
type LoopAncestors = IndexVec<LoopId, LoopId>;
