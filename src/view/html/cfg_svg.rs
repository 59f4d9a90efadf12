//! Draws a function's control-flow graph: a box of IR for each basic block, and an arrow for each jump.

use super::markup::{CHARACTER_WIDTH, Escaped, Graphic, Markup, get_line_class};
use super::span_links::SpanLinks;
use super::sugiyama;
use super::sugiyama::{GraphEdge, LayeredLayout, Vertex};
use crate::compiler::ir::analysis::{ControlFlowGraph, Dominators, Loops};
use crate::compiler::ir::print::{IrLineKind, format_label};
use crate::compiler::ir::{BlockId, Function, FunctionId};
use crate::compiler::source::sanitize_text;
use crate::view::panes::content::RenderContext;
use crate::view::panes::ir::{IrRow, wrap_ir_rows};
use oxc_index::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

const MAX_LINE_WIDTH: usize = 44;
const ROW_HEIGHT: f32 = 16.0;
const HEADING_HEIGHT: f32 = 22.0;
const PADDING: f32 = 8.0;
const ARROWHEAD_LENGTH: f32 = 7.0;

struct BlockBox {
    name: String,
    annotation: &'static str,
    rows: Vec<IrRow>,
}

pub fn draw_cfg(context: &RenderContext, id: FunctionId, function: &Function, links: &SpanLinks) -> Graphic {
    let graph = ControlFlowGraph::new(function);
    let loops = Loops::new(&graph, &Dominators::new(&graph));
    let order = order_blocks(function, &graph);

    let mut code = group_rows_by_block(context, id, function);
    let create_box = |&block: &BlockId| BlockBox {
        name: if block == function.order[0] {
            sanitize_text(&function.name).into()
        } else {
            format_label(block)
        },
        annotation: match (loops.find_loop_with_header(block), function.blocks[block].is_cold) {
            (Some(_), _) => "loop",
            (None, true) => "cold",
            (None, false) => "",
        },
        rows: std::mem::take(&mut code[block]),
    };
    let blocks: Vec<BlockBox> = order.iter().map(create_box).collect();
    let sizes: Vec<(f32, f32)> = blocks.iter().map(BlockBox::compute_size).collect();
    let edges = collect_edges(function, &order, &sizes);
    let layout = sugiyama::compute_layout(&sizes, &edges);

    let mut out = Markup::default();
    for (edge, route) in edges.iter().zip(&layout.routes) {
        draw_edge(&mut out, edge, route.as_deref(), &layout, &blocks[edge.to].name);
    }
    for (block, vertex) in blocks.iter().zip(&layout.vertices) {
        block.write_svg(&mut out, vertex, links);
    }
    Graphic { width: layout.width, height: layout.height, shapes: out, is_listing: false }
}

/// Returns the reachable blocks in reverse postorder, in which only retreating edges lead to an earlier block, and then
/// the unreachable ones.
fn order_blocks(function: &Function, graph: &ControlFlowGraph) -> Vec<BlockId> {
    let reachable: FxHashSet<&BlockId> = graph.reverse_postorder.iter().collect();
    let unreachable = function.order.iter().filter(|block| !reachable.contains(block));
    graph.reverse_postorder.iter().chain(unreachable).copied().collect()
}

/// A branch's true edge starts left of its box's center, and its false edge right of it.
fn collect_edges(function: &Function, order: &[BlockId], sizes: &[(f32, f32)]) -> Vec<GraphEdge> {
    let indices: FxHashMap<BlockId, usize> = order.iter().copied().zip(0..).collect();
    let mut edges = Vec::new();
    for (from, (&block, &(width, _))) in order.iter().zip(sizes).enumerate() {
        let successors = function.get_successors(block);
        let sides = if successors.len() == 2 { [-0.25, 0.25] } else { [0.0; 2] };
        for (successor, side) in successors.iter().zip(sides) {
            if let Some(&to) = indices.get(successor) {
                edges.push(GraphEdge { from, to, port: (side * width).round() });
            }
        }
    }
    edges
}

fn group_rows_by_block(
    context: &RenderContext,
    id: FunctionId,
    function: &Function,
) -> IndexVec<BlockId, Vec<IrRow>> {
    let starts: Vec<_> = function.iter_label_indices().collect();
    let mut code: IndexVec<BlockId, Vec<IrRow>> = function.blocks.iter().map(|_| Vec::new()).collect();
    for row in wrap_ir_rows(context, id, MAX_LINE_WIDTH) {
        if !matches!(row.kind, IrLineKind::Header | IrLineKind::Label) {
            let (block, _) = starts[starts.partition_point(|&(_, first)| first <= row.position.index) - 1];
            code[block].push(IrRow { text: row.text.remove_indentation(), ..row });
        }
    }
    code
}

/// An edge without a `route` is drawn as the text `target_name`. Coordinates are in pixels.
fn draw_edge(
    out: &mut Markup,
    edge: &GraphEdge,
    route: Option<&[usize]>,
    layout: &LayeredLayout,
    target_name: &str,
) {
    let (from, to) = (&layout.vertices[edge.from], &layout.vertices[edge.to]);
    let is_forward = edge.to > edge.from;
    let (class, outcome, label_offset) = match edge.port {
        0.0 if is_forward => ("dim", "", 6.0),
        0.0 => ("t0", "", 6.0),
        ..0.0 => ("success", "T", 6.0),
        _ => ("failure", "F", -12.0),
    };
    let (x, y) = (from.center + edge.port, from.get_bottom());
    write!(out, r#"<g class="edge {class}"><text x="{}" y="{}">{outcome}"#, x + label_offset, y + 12.0);
    let Some(route) = route else { return write!(out, " to {}</text></g>", Escaped(target_name)) };

    write!(out, r#"</text><path d="M{x} {y}V{}"#, from.layer_bottom);
    let waypoints: Vec<&Vertex> = route.iter().map(|&vertex| &layout.vertices[vertex]).collect();
    let mut path = PathWriter { out, x, y: from.layer_bottom };
    if is_forward {
        path.write_forward_edge(&waypoints, to);
    } else {
        path.write_back_edge(&waypoints, to);
    }
    let (tip, base) = (path.x, to.top - ARROWHEAD_LENGTH);
    write!(out, r#""/><polygon points="{tip},{} {},{base} {},{base}"/></g>"#, to.top, tip - 4.0, tip + 4.0);
}

/// Writes an SVG path, and tracks its current point.
struct PathWriter<'a> {
    out: &'a mut Markup,
    x: f32,
    y: f32,
}

impl PathWriter<'_> {
    fn write_forward_edge(&mut self, waypoints: &[&Vertex], to: &Vertex) {
        for vertex in waypoints {
            self.write_curve(vertex.center, vertex.top, None).write_vertical_line(vertex.layer_bottom);
        }
        self.write_final_segment(to.center, to, None);
    }

    /// A back edge turns below its source's layer, and again above `target`, which it enters left of center.
    fn write_back_edge(&mut self, waypoints: &[&Vertex], to: &Vertex) {
        let mut control_y = Some(self.y + 22.0);
        for vertex in waypoints.iter().rev() {
            self.write_curve(vertex.center, vertex.layer_bottom, control_y.take())
                .write_vertical_line(vertex.top);
        }
        let x = (self.x + 36.0).min(to.center - 14.0).max(to.get_left() + 10.0);
        self.write_final_segment(x, to, Some(to.top - 24.0));
    }

    /// Ends the path just inside the arrowhead.
    fn write_final_segment(&mut self, x: f32, to: &Vertex, control_y: Option<f32>) {
        let base = to.top - ARROWHEAD_LENGTH;
        self.write_curve(x, base + 1.0, control_y).write_vertical_line(base + 2.0);
    }

    /// Writes a cubic Bézier curve with vertical tangents at both ends. Its control points are at `control_y`, or else
    /// halfway.
    fn write_curve(&mut self, x: f32, y: f32, control_y: Option<f32>) -> &mut Self {
        let control_y = control_y.unwrap_or(self.y.midpoint(y));
        write!(self.out, "C{} {control_y} {x} {control_y} {x} {y}", self.x);
        (self.x, self.y) = (x, y);
        self
    }

    fn write_vertical_line(&mut self, y: f32) {
        write!(self.out, "V{y}");
        self.y = y;
    }
}

impl BlockBox {
    fn compute_size(&self) -> (f32, f32) {
        let heading = self.name.chars().count() + self.annotation.len() + 2;
        let columns = self.rows.iter().map(|row| row.text.width()).fold(heading.max(8), usize::max);
        // An even width keeps both borders on whole pixels.
        let width = (CHARACTER_WIDTH * columns as f32 / 2.0).ceil() * 2.0 + 2.0 * PADDING;
        (width, HEADING_HEIGHT + ROW_HEIGHT * self.rows.len() as f32 + 6.0)
    }

    fn write_svg(&self, out: &mut Markup, vertex: &Vertex, links: &SpanLinks) {
        let (width, height) = self.compute_size();
        let annotation = self.annotation;
        write!(
            out,
            r#"<g class="block {annotation}" transform="translate({} {})">"#,
            vertex.get_left(),
            vertex.top
        );
        write!(out, r#"<rect class="box" width="{width}" height="{height}" rx="7"/>"#);
        write!(out, r#"<text class="strong" x="{PADDING}" y="16">{}</text>"#, Escaped(&self.name));
        if !annotation.is_empty() {
            write!(out, r#"<text class="annotation" x="{}" y="16">{annotation}</text>"#, width - PADDING);
        }
        for (index, IrRow { entry, text, .. }) in self.rows.iter().enumerate() {
            let top = HEADING_HEIGHT + ROW_HEIGHT * index as f32;
            let link = links.get_attributes(entry.get_source_span(), entry.call_site);
            write!(out, r#"<g class="row {}"{link}>"#, get_line_class(text));
            write!(out, r#"<rect x="3" y="{top}" width="{}" height="{ROW_HEIGHT}" rx="3"/>"#, width - 6.0);
            write!(
                out,
                r#"<text x="{PADDING}" y="{}">{}</text></g>"#,
                top + 12.0,
                Escaped(&text.to_string())
            );
        }
        write!(out, "</g>");
    }
}
