//! Routes edges along one side of a column of boxes.
//!
//! All edges into one box share an arrow. Arrows are sorted by their end, and each takes the innermost free lane
//! (greedy interval partitioning), so the edges of nested constructs do not cross.

use rustc_hash::FxHashMap;

/// An edge without a free lane is not drawn, which bounds each row's cost and width.
const MAX_LANES: usize = 8;

/// Vertical positions are levels. Each box has four: its top border, its body, its bottom border and the gap below it.
pub struct EdgeRouting {
    /// Lanes are ordered from the innermost, and each lane's arrows from top to bottom.
    lanes: Vec<Vec<Arrow>>,
    lane_of_head: FxHashMap<usize, usize>,
}

struct Arrow {
    head: usize,
    /// The levels at which the arrow's edges start, in ascending order.
    tails: Vec<usize>,
}

impl Arrow {
    fn get_start_level(&self) -> usize {
        self.head.min(self.tails[0])
    }

    fn get_end_level(&self) -> usize {
        self.head.max(self.tails[self.tails.len() - 1])
    }

    fn has_endpoint_at(&self, level: usize) -> bool {
        self.head == level || self.tails.binary_search(&level).is_ok()
    }
}

impl EdgeRouting {
    pub fn get_top_level(box_index: usize) -> usize {
        4 * box_index
    }

    pub fn get_bottom_level(box_index: usize) -> usize {
        4 * box_index + 2
    }

    /// Each of `edges` is a pair of box indices, and runs from the bottom of the first box to the top of the second.
    pub fn new(mut edges: Vec<(usize, usize)>) -> EdgeRouting {
        edges.sort_unstable_by_key(|&(from, to)| (to, from));
        let create_arrow = |edges: &[(usize, usize)]| Arrow {
            head: EdgeRouting::get_top_level(edges[0].1),
            tails: edges.iter().map(|&(from, _)| EdgeRouting::get_bottom_level(from)).collect(),
        };
        let mut arrows: Vec<Arrow> =
            edges.chunk_by(|left, right| left.1 == right.1).map(create_arrow).collect();
        arrows.sort_by_key(Arrow::get_end_level);

        let mut lanes: Vec<Vec<Arrow>> = (0..MAX_LANES).map(|_| Vec::new()).collect();
        let mut lane_of_head = FxHashMap::default();
        for arrow in arrows {
            let is_free = |lane: &Vec<Arrow>| {
                lane.last().is_none_or(|previous| previous.get_end_level() < arrow.get_start_level())
            };
            if let Some(lane) = lanes.iter().position(is_free) {
                lane_of_head.insert(arrow.head, lane);
                lanes[lane].push(arrow);
            }
        }
        lanes.retain(|lane| !lane.is_empty());
        EdgeRouting { lanes, lane_of_head }
    }

    pub fn find_lane(&self, box_index: usize) -> Option<usize> {
        self.lane_of_head.get(&EdgeRouting::get_top_level(box_index)).copied()
    }

    pub fn get_width(&self) -> usize {
        2 * self.lanes.len() + usize::from(!self.lanes.is_empty())
    }

    pub fn render_right_side(&self, level: usize) -> String {
        let arrows: Vec<Option<&Arrow>> = (self.lanes.iter())
            .map(|lane| lane.get(lane.partition_point(|arrow| arrow.get_end_level() < level)))
            .map(|arrow| arrow.filter(|arrow| arrow.get_start_level() <= level))
            .collect();
        let has_endpoint = |arrow: &Option<&Arrow>| arrow.is_some_and(|arrow| arrow.has_endpoint_at(level));
        let horizontal_length = arrows.iter().rposition(has_endpoint).map_or(0, |lane| lane + 1);

        let mut cells = String::new();
        if !arrows.is_empty() {
            let is_head = self.lane_of_head.contains_key(&level);
            cells.push(if is_head {
                '◀'
            } else if horizontal_length > 0 {
                '─'
            } else {
                ' '
            });
        }
        for (lane, arrow) in arrows.iter().enumerate() {
            let continues_outward = lane + 1 < horizontal_length;
            cells.push(if lane < horizontal_length { '─' } else { ' ' });
            cells.push(match arrow {
                None if continues_outward => '─',
                None => ' ',
                // At a crossing only the vertical line is drawn, so that the two do not look connected.
                Some(arrow) if !arrow.has_endpoint_at(level) => '│',
                Some(arrow) if arrow.get_start_level() == level && continues_outward => '┬',
                Some(arrow) if arrow.get_start_level() == level => '╮',
                Some(arrow) if arrow.get_end_level() == level && continues_outward => '┴',
                Some(arrow) if arrow.get_end_level() == level => '╯',
                Some(_) if continues_outward => '┼',
                Some(_) => '┤',
            });
        }
        cells
    }

    pub fn render_left_side(&self, level: usize) -> String {
        let mirror_character = |cell| match cell {
            '◀' => '▶',
            '╮' => '╭',
            '╯' => '╰',
            '┤' => '├',
            symmetrical => symmetrical,
        };
        self.render_right_side(level).chars().rev().map(mirror_character).collect()
    }
}
