//! Preheader insertion: gives each natural loop a block for code that executes once, as the loop is entered.

use super::analysis::{ControlFlowGraph, Dominators, LoopId, Loops};
use super::{Block, BlockId, Function, Phi, Terminator};
use oxc_index::IndexVec;

pub struct PreparedLoops {
    pub cfg: ControlFlowGraph,
    pub dominators: Dominators,
    pub loops: Loops,
    pub preheaders: IndexVec<LoopId, BlockId>,
}

impl Function {
    /// Ensures that each loop header has one predecessor outside the loop, whose only successor it is: the preheader.
    pub fn prepare_loops(&mut self) -> PreparedLoops {
        let mut cfg = ControlFlowGraph::new(self);
        let mut dominators = Dominators::new(&cfg);
        let initial_block_count = self.blocks.len();
        // In an irreducible graph a retreating edge may enter a loop too, so only dominance identifies a latch.
        let list_entry_edges = |cfg: &ControlFlowGraph, dominators: &Dominators, header: BlockId| {
            let predecessors = cfg.predecessors[header].iter().copied();
            predecessors.filter(|&from| !dominators.dominates(header, from)).collect::<Vec<_>>()
        };
        for &header in &cfg.reverse_postorder {
            if cfg.predecessors[header].iter().any(|&from| dominators.dominates(header, from)) {
                match &list_entry_edges(&cfg, &dominators, header)[..] {
                    &[only] if self.get_successors(only).len() == 1 => {}
                    sources => self.insert_preheader(sources, header),
                }
            }
        }
        if self.blocks.len() > initial_block_count {
            cfg = ControlFlowGraph::new(self);
            dominators = Dominators::new(&cfg);
            self.order = cfg.reverse_postorder.clone();
        }
        let loops = Loops::new(&cfg, &dominators);
        let preheaders = loops
            .all
            .iter()
            .map(|natural_loop| list_entry_edges(&cfg, &dominators, natural_loop.header)[0])
            .collect();
        PreparedLoops { cfg, dominators, loops, preheaders }
    }

    /// Redirects the edges from `sources` to `block` through one new block, which merges their phi inputs.
    fn insert_preheader(&mut self, sources: &[BlockId], block: BlockId) {
        let Block { origin, is_cold: cold, .. } = self.blocks[block];
        let preheader =
            self.add_block(Block { is_cold: cold, ..Block::new(Terminator::new_jump(block, origin)) });
        sources.iter().for_each(|&from| self.redirect_edge(from, block, preheader));
        for index in 0..self.blocks[block].phis.len() {
            let phi = &mut self.blocks[block].phis[index];
            let inputs: Vec<_> = phi.inputs.extract_if(.., |(from, _)| sources.contains(from)).collect();
            let mut merged = inputs[0].1;
            let Phi { result, origin, .. } = *phi;
            if inputs.iter().any(|&(_, input)| input != merged) {
                let result = self.clone_variable(result);
                self.blocks[preheader].phis.push(Phi { result, inputs, origin });
                merged = result.into();
            }
            self.blocks[block].phis[index].inputs.push((preheader, merged));
        }
    }
}
