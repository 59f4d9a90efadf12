//! An interval map: disjoint live ranges, each with a value, in a B-tree keyed by start point.

use crate::compiler::ir::analysis::{LiveRange, ProgramPoint};
use std::collections::BTreeMap;

pub struct IntervalMap<V>(BTreeMap<ProgramPoint, (ProgramPoint, V)>);

impl<V> Default for IntervalMap<V> {
    fn default() -> Self {
        IntervalMap(BTreeMap::new())
    }
}

impl<V: Copy> IntervalMap<V> {
    /// `range` must not overlap a range of the map.
    pub fn insert(&mut self, range: LiveRange, value: V) {
        self.0.insert(range.first, (range.last, value));
    }

    pub fn remove(&mut self, range: LiveRange) {
        self.0.remove(&range.first);
    }

    /// The values of the entries that overlap any of `ranges`, once for each overlap.
    pub fn list_overlapping(&self, ranges: &[LiveRange]) -> impl Iterator<Item = V> {
        ranges.iter().flat_map(|range| {
            let preceding = self.0.range(..=range.last).rev();
            preceding.take_while(|(_, (last, _))| *last >= range.first).map(|(_, (_, value))| *value)
        })
    }

    pub fn is_free(&self, ranges: &[LiveRange]) -> bool {
        self.list_overlapping(ranges).next().is_none()
    }
}
