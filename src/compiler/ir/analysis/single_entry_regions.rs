//! Single-entry regions: consecutive blocks that a backward traversal of the graph can skip in one step.
//!
//! A region immediately precedes a block in the layout, is entered only at its first block, and contains every path to
//! that block, which each of its own blocks reaches. A whole `if` or loop is one. A variable that is live into the
//! block, and is not defined in the region, is live throughout it.

use super::ControlFlowGraph;
use crate::compiler::ir::BlockId;
use oxc_index::{IndexVec, index_vec};
use smallvec::SmallVec;
use std::ops::Range;

/// The search for a region's entry stops after this many steps. A nested region counts as one.
const MAX_SEARCH_STEPS: usize = 32;

pub struct SingleEntryRegions(IndexVec<BlockId, RegionLink>);

/// A block with no preceding region links to itself.
#[derive(Clone, Copy)]
struct RegionLink {
    entry: BlockId,
    /// The entry of an earlier region. These skew-binary jump pointers skip 1, 3, 7, … regions, so a search takes
    /// logarithmic time.
    skip_target: BlockId,
    skip_length: u32,
}

impl SingleEntryRegions {
    pub fn new(order: &[BlockId], cfg: &ControlFlowGraph) -> SingleEntryRegions {
        let mut layout_indices = index_vec![0; cfg.rpo_index.len()];
        order.iter().enumerate().for_each(|(index, &id)| layout_indices[id] = index);
        let mut links: IndexVec<BlockId, RegionLink> = layout_indices
            .indices()
            .map(|id| RegionLink { entry: id, skip_target: id, skip_length: 0 })
            .collect();
        for &id in order {
            let Some(entry) = find_region_entry(id, order, &layout_indices, cfg, &links) else { continue };
            let (near, far) = (links[entry], links[links[entry].skip_target]);
            links[id] = match near.skip_length == far.skip_length {
                true => {
                    RegionLink { entry, skip_target: far.skip_target, skip_length: 2 * far.skip_length + 1 }
                }
                false => RegionLink { entry, skip_target: entry, skip_length: 1 },
            };
        }
        SingleEntryRegions(links)
    }

    /// Skips backward from `block` over consecutive regions, as long as `can_skip_to` holds of their entries.
    pub fn skip_regions(&self, mut block: BlockId, can_skip_to: impl Fn(BlockId) -> bool) -> BlockId {
        loop {
            let RegionLink { entry, skip_target, .. } = self.0[block];
            if entry == block || !can_skip_to(entry) {
                return block;
            }
            block = if can_skip_to(skip_target) { skip_target } else { entry };
        }
    }
}

/// Traverses backward from `id`, nearest block first, until all paths converge on one block. `layout_indices` is the
/// inverse of `order`.
fn find_region_entry(
    id: BlockId,
    order: &[BlockId],
    layout_indices: &IndexVec<BlockId, usize>,
    cfg: &ControlFlowGraph,
    links: &IndexVec<BlockId, RegionLink>,
) -> Option<BlockId> {
    let end = layout_indices[id];
    let get_predecessor_indices = |block: BlockId| {
        let predecessors = &cfg.predecessors[block];
        (predecessors.len() <= MAX_SEARCH_STEPS)
            .then(|| predecessors.iter().map(|&predecessor| layout_indices[predecessor]))
    };
    let mut worklist: SmallVec<usize, 8> = get_predecessor_indices(id)?.collect();
    let mut visited = SmallVec::<Range<usize>, 8>::new();
    for _ in 0..MAX_SEARCH_STEPS {
        let index = worklist.iter().copied().max().filter(|&index| index < end)?;
        let block = order[index];
        visited.push(index..index + 1);
        let has_converged =
            worklist.iter().all(|&other| other == index) && visited.iter().all(|range| range.start >= index);
        if has_converged
            && cfg.predecessors[block]
                .iter()
                .all(|&predecessor| !(index..end).contains(&layout_indices[predecessor]))
        {
            visited.sort_unstable_by_key(|range| range.start);
            let covered_end = visited.iter().try_fold(index, |covered_end, range| {
                (range.start <= covered_end).then(|| covered_end.max(range.end))
            });
            return (covered_end == Some(end)).then_some(block);
        }
        match layout_indices[links[block].entry] {
            entry if entry < index => {
                visited.push(entry + 1..index);
                worklist.push(entry);
            }
            _ => worklist.extend(get_predecessor_indices(block)?),
        }
        worklist.retain(|index| !visited.iter().any(|range| range.contains(index)));
    }
    None
}
