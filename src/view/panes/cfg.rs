//! The content of the CFG view: a box for each basic block, in the order of the code, and an arrow for each edge.
//!
//! ```text
//!    └────┬──────┘
//! ╭─▶┏ L1 ▼ loop ┓        Blocks in a loop are heavy.
//! │  ┗━━━━┯T━━━━F┹──╮     Jumps forward run down the right,
//! │  ┏ L2 ▼━━━━━━┓  │
//! ╰──┺━━━━━━━━━━━┛  │     and jumps back up the left.
//!    ┌ L3 ───────┐◀─╯
//! ```
//!
//! Next to the IR pane the boxes are empty and aligned with it. Otherwise they contain the IR.

use super::content::{LineEntry, PaneContent, RenderContext};
use super::ir::{IrRow, wrap_ir_rows};
use crate::compiler::ir::analysis::{ControlFlowGraph, Dominators, Loops};
use crate::compiler::ir::print::{IrLineKind, format_label};
use crate::compiler::ir::{BlockId, Function, FunctionId, IrLocation};
use crate::view::layout::edge_routing::EdgeRouting;
use crate::view::text::{Text, TextStyle};
use oxc_index::{IndexVec, index_vec};
use std::rc::Rc;

/// The width that a top border reserves to the right of its incoming arrow.
const ANNOTATION_WIDTH: usize = " loop ".len();

/// The combined width of the gutter and a box's two side borders, with a space inside each.
const BOX_PADDING_WIDTH: usize = 5;

/// The layout of one function. A block's index is its position in `Function::order`.
struct CfgLayout<'a> {
    function: &'a Function,
    loops: Loops,
    block_indices: IndexVec<BlockId, usize>,
    backward_edges: EdgeRouting,
    forward_edges: EdgeRouting,
    /// The offset from a box's left border to the fall-through arrow from the box above.
    fallthrough_offset: usize,
    inner_width: usize,
}

enum BoxPart {
    Header(Text),
    Top,
    Body(Text),
    Bottom,
}

struct CfgRow<'a> {
    layout: Rc<CfgLayout<'a>>,
    block_index: usize,
    part: BoxPart,
}

pub(super) fn build_cfg_content<'a>(context: &'a RenderContext<'a>) -> Option<PaneContent<'a>> {
    let (mut entries, mut rows) = (Vec::new(), Vec::new());
    for (id, function) in context.iterate_functions()? {
        let mut layout = CfgLayout::new(function);
        let available_width = context.width.saturating_sub(
            layout.backward_edges.get_width() + layout.forward_edges.get_width() + BOX_PADDING_WIDTH,
        );
        let code =
            if context.has_adjacent_ir { Vec::new() } else { wrap_ir_rows(context, id, available_width) };
        let instructions = code.iter().filter(|row| row.kind != IrLineKind::Header);
        layout.inner_width =
            instructions.map(|row| row.text.width() + 2).fold(layout.inner_width, usize::max);
        let layout = Rc::new(layout);
        split_into_boxes(context, id, function, code, |entry, block_index, part| {
            entries.push(LineEntry { item: rows.len(), ..entry });
            rows.push(CfgRow { layout: layout.clone(), block_index, part });
        });
    }
    Some(PaneContent::from_diagram(entries, rows, |row| row.render_line(context), CfgRow::render_filler))
}

/// Calls `add` for each row of `function`: its header, then each block's top border, `code` and bottom border.
fn split_into_boxes(
    context: &RenderContext,
    id: FunctionId,
    function: &Function,
    code: Vec<IrRow>,
    mut add: impl FnMut(LineEntry, usize, BoxPart),
) {
    let create_border_entry = |row, origin| {
        context.create_code_entry(0, origin, IrLocation { function: id.raw(), index: row }, None)
    };
    let mut code = code.into_iter().peekable();
    while let Some(header) = code.next_if(|row| row.kind == IrLineKind::Header) {
        add(header.entry, 0, BoxPart::Header(header.text));
    }
    for (block_index, (block, first)) in function.iter_label_indices().enumerate() {
        let block = &function.blocks[block];
        let last = first + block.count_locations() - 1;
        // The IR prints no label for the entry block, so its top border is aligned with the function header.
        let top = if block_index == 0 && context.has_adjacent_ir { 0 } else { first };
        add(create_border_entry(top, block.origin), block_index, BoxPart::Top);
        while let Some(row) = code.next_if(|row| row.position.index <= last) {
            if row.kind != IrLineKind::Label {
                add(row.entry, block_index, BoxPart::Body(row.text));
            }
        }
        add(create_border_entry(last, block.terminator.origin), block_index, BoxPart::Bottom);
    }
}

impl<'a> CfgLayout<'a> {
    fn new(function: &'a Function) -> CfgLayout<'a> {
        let graph = ControlFlowGraph::new(function);
        let loops = Loops::new(&graph, &Dominators::new(&graph));
        let mut block_indices = index_vec![0; function.blocks.len()];
        for (block_index, &block) in function.order.iter().enumerate() {
            block_indices[block] = block_index;
        }
        let (backward_edges, forward_edges) = (function.order.iter())
            .flat_map(|&from| function.get_successors(from).iter().map(move |&to| (from, to)))
            .map(|(from, to)| (block_indices[from], block_indices[to]))
            .filter(|&(from, to)| to != from + 1)
            .partition(|&(from, to)| to <= from);
        let fallthrough_offset =
            function.order.iter().max().map_or(0, |&block| format_label(block).len()) + 2;
        CfgLayout {
            function,
            loops,
            block_indices,
            backward_edges: EdgeRouting::new(backward_edges),
            forward_edges: EdgeRouting::new(forward_edges),
            fallthrough_offset,
            inner_width: fallthrough_offset + 1 + ANNOTATION_WIDTH,
        }
    }

    /// Yields the index of each successor of the block at `block_index`, with its branch outcome (`T`, `F` or none).
    fn iterate_successors(&self, block_index: usize) -> impl Iterator<Item = (usize, &'static str)> {
        let successors = self.function.get_successors(self.function.order[block_index]);
        let outcomes = if successors.len() == 2 { ["T", "F"] } else { [""; 2] };
        successors.iter().map(|&block| self.block_indices[block]).zip(outcomes)
    }

    fn has_fallthrough(&self, block_index: usize) -> bool {
        self.iterate_successors(block_index).any(|(to, _)| to == block_index + 1)
    }
}

impl CfgRow<'_> {
    fn get_block(&self) -> BlockId {
        self.layout.function.order[self.block_index]
    }

    /// Returns `heavy` if this block is in a loop, and otherwise `light`.
    fn select_stroke(&self, light: &'static str, heavy: &'static str) -> &'static str {
        if self.layout.loops.get_depth(self.get_block()) == 0 { light } else { heavy }
    }

    fn render_line(&self, context: &RenderContext) -> Text {
        match &self.part {
            BoxPart::Header(text) => text.clone(),
            BoxPart::Top => {
                self.add_edges(EdgeRouting::get_top_level(self.block_index), self.render_top_border(context))
            }
            BoxPart::Body(text) => self.render_body(text.clone()),
            BoxPart::Bottom => {
                let mut text = self
                    .add_edges(EdgeRouting::get_bottom_level(self.block_index), self.render_bottom_border());
                for (to, outcome) in self
                    .layout
                    .iterate_successors(self.block_index)
                    .filter(|&(to, _)| self.is_edge_unrouted(to))
                {
                    text.push(
                        &format!(" {outcome}▶{}", format_label(self.layout.function.order[to])),
                        TextStyle::Note,
                    );
                }
                text
            }
        }
    }

    fn render_filler(&self) -> Text {
        match self.part {
            BoxPart::Header(_) => Text::default(),
            BoxPart::Top | BoxPart::Body(_) => self.render_body(Text::default()),
            BoxPart::Bottom => {
                let mut gap = Text::default();
                if self.layout.has_fallthrough(self.block_index) {
                    gap.pad_to_width(1 + self.layout.fallthrough_offset).push("│", TextStyle::Plain);
                }
                gap.pad_to_width(self.layout.inner_width + 2);
                self.add_edges(EdgeRouting::get_bottom_level(self.block_index) + 1, gap)
            }
        }
    }

    fn add_edges(&self, level: usize, middle: Text) -> Text {
        let mut text =
            Text::from_styled(&self.layout.backward_edges.render_left_side(level), TextStyle::Note);
        text.append(middle).push(&self.layout.forward_edges.render_right_side(level), TextStyle::Plain);
        text.trim_end()
    }

    fn render_body(&self, code: Text) -> Text {
        let mut text = Text::from_styled(self.select_stroke("│ ", "┃ "), TextStyle::Dim);
        text.append(code)
            .pad_to_width(1 + self.layout.inner_width)
            .push(self.select_stroke("│", "┃"), TextStyle::Dim);
        self.add_edges(EdgeRouting::get_top_level(self.block_index) + 1, text)
    }

    fn render_top_border(&self, context: &RenderContext) -> Text {
        let (layout, block) = (&self.layout, &self.layout.function.blocks[self.get_block()]);
        let mut text = Text::from_styled(self.select_stroke("┌ ", "┏ "), TextStyle::Dim);
        text.push(&format_label(self.get_block()), context.get_span_style(block.origin.span))
            .push(" ", TextStyle::Plain);
        self.extend_border(&mut text, 1 + layout.fallthrough_offset);
        if self.block_index > 0 && layout.has_fallthrough(self.block_index - 1) {
            text.push("▼", TextStyle::Plain);
        }
        self.extend_border(&mut text, 2 + layout.fallthrough_offset);
        if layout.loops.find_loop_with_header(self.get_block()).is_some() {
            text.push(" loop ", TextStyle::Note);
        } else if block.is_cold {
            text.push(" cold ", TextStyle::Dim);
        }
        self.extend_border(&mut text, 1 + layout.inner_width);
        text.push(self.select_stroke("┐", "┓"), TextStyle::Dim);
        text
    }

    fn render_bottom_border(&self) -> Text {
        let (layout, block_index) = (&self.layout, self.block_index);
        // Two edges on the same side are labeled in the order of their lanes.
        let list_outcomes = |edges: &EdgeRouting, is_on_this_side: &dyn Fn(usize) -> bool| {
            let successors = layout.iterate_successors(block_index).filter(|&(to, _)| is_on_this_side(to));
            let mut successors: Vec<_> =
                successors.filter_map(|(to, outcome)| Some((edges.find_lane(to)?, outcome))).collect();
            successors.sort_unstable();
            successors.into_iter().map(|(_, outcome)| outcome).collect::<Vec<_>>()
        };
        let mut left = list_outcomes(&layout.backward_edges, &|to| to <= block_index);
        left.reverse();
        let right = list_outcomes(&layout.forward_edges, &|to| to > block_index + 1);

        let corner =
            if left.is_empty() { self.select_stroke("└", "┗") } else { self.select_stroke("┴", "┺") };
        let mut text = Text::from_styled(corner, TextStyle::Dim);
        text.push(&left.concat(), TextStyle::Note);
        self.extend_border(&mut text, 1 + layout.fallthrough_offset);
        if let Some((_, outcome)) =
            layout.iterate_successors(block_index).find(|&(to, _)| to == block_index + 1)
        {
            text.push(self.select_stroke("┬", "┯"), TextStyle::Dim).push(outcome, TextStyle::Plain);
        }
        self.extend_border(&mut text, 1 + layout.inner_width - right.concat().len());
        let corner = if right.is_empty() {
            self.select_stroke("┘", "┛")
        } else {
            self.select_stroke("┴", "┹")
        };
        text.push(&right.concat(), TextStyle::Plain).push(corner, TextStyle::Dim);
        text
    }

    fn is_edge_unrouted(&self, to: usize) -> bool {
        let edges =
            if to <= self.block_index { &self.layout.backward_edges } else { &self.layout.forward_edges };
        to != self.block_index + 1 && edges.find_lane(to).is_none()
    }

    fn extend_border(&self, text: &mut Text, end: usize) {
        text.push(&self.select_stroke("─", "━").repeat(end.saturating_sub(text.width())), TextStyle::Dim);
    }
}
