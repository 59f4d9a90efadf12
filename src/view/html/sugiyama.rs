//! Layered layout of a directed graph, after Sugiyama, Tagawa and Toda.
//!
//! A box is one layer below its lowest predecessor. An edge has a dummy vertex in each layer that it crosses, so it
//! never intersects a box. One downward sweep then positions each vertex near the barycenter of its predecessors.

const HORIZONTAL_GAP: f32 = 16.0;
const VERTICAL_GAP: f32 = 38.0;
const MARGIN: f32 = 8.0;
/// The number of dummy vertices can be quadratic in the number of boxes. Beyond this many vertices per box, long
/// edges are not routed.
const MAX_VERTICES_PER_BOX: usize = 40;

/// An edge is a back edge if `to <= from`.
pub struct GraphEdge {
    pub from: usize,
    pub to: usize,
    /// The horizontal offset of the edge's start from the center of its source box.
    pub port: f32,
}

/// A box, or a dummy vertex where an edge crosses a layer.
#[derive(Clone, Default)]
pub struct Vertex {
    pub center: f32,
    pub top: f32,
    /// The y coordinate of the bottom of the tallest vertex in its layer.
    pub layer_bottom: f32,
    width: f32,
    height: f32,
    layer: usize,
    /// The indices of this vertex's predecessors, each with a horizontal offset.
    predecessors: Vec<(usize, f32)>,
    /// For the top vertex of a back edge, the target box, which it is positioned directly left of.
    back_edge_target: Option<usize>,
}

impl Vertex {
    pub fn get_left(&self) -> f32 {
        self.center - self.width / 2.0
    }

    pub fn get_bottom(&self) -> f32 {
        self.top + self.height
    }
}

pub struct LayeredLayout {
    /// The boxes, followed by the dummy vertices.
    pub vertices: Vec<Vertex>,
    /// For each edge, its dummy vertices from top to bottom.
    pub routes: Vec<Option<Vec<usize>>>,
    pub width: f32,
    pub height: f32,
}

/// `sizes` are the boxes' widths and heights. `edges` must be sorted by source box.
pub fn compute_layout(sizes: &[(f32, f32)], edges: &[GraphEdge]) -> LayeredLayout {
    let mut vertices: Vec<Vertex> =
        sizes.iter().map(|&(width, height)| Vertex { width, height, ..Vertex::default() }).collect();
    for edge in edges.iter().filter(|edge| edge.to > edge.from) {
        vertices[edge.to].layer = vertices[edge.to].layer.max(vertices[edge.from].layer + 1);
    }
    let routes = edges
        .iter()
        .map(|edge| route_edge(&mut vertices, edge, MAX_VERTICES_PER_BOX * sizes.len()))
        .collect();

    let mut layers = vec![Vec::new(); vertices.iter().map(|vertex| vertex.layer + 1).max().unwrap_or(0)];
    for (index, vertex) in vertices.iter().enumerate() {
        layers[vertex.layer].push(index);
    }
    let mut top = MARGIN;
    for layer in &mut layers {
        position_layer(&mut vertices, layer);
        let layer_bottom = top + layer.iter().map(|&index| vertices[index].height).fold(0.0, f32::max);
        for &index in layer.iter() {
            vertices[index].top = top;
            vertices[index].layer_bottom = layer_bottom;
        }
        top = layer_bottom + VERTICAL_GAP;
    }
    let left = vertices.iter().map(Vertex::get_left).fold(f32::MAX, f32::min);
    for vertex in &mut vertices {
        vertex.center = (vertex.center + MARGIN - left).round();
    }
    let width = vertices.iter().map(|vertex| vertex.center + vertex.width / 2.0).fold(0.0, f32::max) + MARGIN;
    LayeredLayout { vertices, routes, width, height: top - VERTICAL_GAP / 3.0 }
}

fn route_edge(vertices: &mut Vec<Vertex>, edge: &GraphEdge, max_vertices: usize) -> Option<Vec<usize>> {
    let (from, to) = (vertices[edge.from].layer, vertices[edge.to].layer);
    let is_forward = edge.to > edge.from;
    let crossed_layers = if is_forward { from + 1..to } else { from.min(to)..from.max(to) + 1 };
    if !crossed_layers.is_empty() && vertices.len() + crossed_layers.len() > max_vertices {
        return None;
    }
    let mut last = is_forward.then_some((edge.from, edge.port));
    let mut route = Vec::new();
    for layer in crossed_layers {
        let back_edge_target = last.is_none().then_some(edge.to);
        route.push(vertices.len());
        vertices.push(Vertex {
            layer,
            predecessors: Vec::from_iter(last),
            back_edge_target,
            ..Vertex::default()
        });
        last = Some((vertices.len() - 1, 0.0));
    }
    if is_forward {
        vertices[edge.to].predecessors.extend(last);
    }
    Some(route)
}

/// Positions each vertex of `layer` at its barycenter. Vertices that would overlap merge into a cluster, which is
/// positioned at the weighted mean of their barycenters (the pool-adjacent-violators algorithm).
fn position_layer(vertices: &mut [Vertex], layer: &mut [usize]) {
    struct VertexCluster {
        first: usize,
        weight: f32,
        shift: f32,
    }
    for &index in layer.iter() {
        let Vertex { predecessors, back_edge_target, .. } = &vertices[index];
        let sum: f32 = predecessors.iter().map(|&(vertex, offset)| vertices[vertex].center + offset).sum();
        vertices[index].center = back_edge_target
            .map_or(sum / predecessors.len().max(1) as f32, |head| vertices[head].center - 0.5);
    }
    layer.sort_by(|&left, &right| vertices[left].center.total_cmp(&vertices[right].center));

    let mut clusters: Vec<VertexCluster> = Vec::new();
    // Each vertex's center if the layer is packed to the left. A cluster's `shift` is relative to this.
    let mut packed = Vec::new();
    let mut right = 0.0;
    for (first, &index) in layer.iter().enumerate() {
        let vertex = &vertices[index];
        packed.push(right + vertex.width / 2.0);
        right += vertex.width + HORIZONTAL_GAP;
        // Weighting by width moves dummy vertices further than boxes.
        let mut cluster =
            VertexCluster { first, weight: 1.0 + vertex.width, shift: vertex.center - packed[first] };
        while let Some(left) = clusters.pop_if(|left| left.shift > cluster.shift) {
            let weight = left.weight + cluster.weight;
            cluster = VertexCluster {
                first: left.first,
                weight,
                shift: (left.shift * left.weight + cluster.shift * cluster.weight) / weight,
            };
        }
        clusters.push(cluster);
    }
    for (position, &index) in layer.iter().enumerate() {
        vertices[index].center = packed[position]
            + clusters[clusters.partition_point(|cluster| cluster.first <= position) - 1].shift;
    }
}
