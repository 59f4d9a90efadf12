//! Union-find: disjoint sets, in which each member has a parent and the set's representative is its own.

use oxc_index::{Idx, IndexVec};

/// Applies path halving, so that repeated queries do not traverse a long chain again.
pub fn find_representative<Member: Idx>(
    parents: &mut IndexVec<Member, Member>,
    mut member: Member,
) -> Member {
    while parents[member] != member {
        parents[member] = parents[parents[member]];
        member = parents[member];
    }
    member
}
