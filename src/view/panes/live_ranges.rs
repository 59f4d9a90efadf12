//! The content of the live view: a bar from each value's definition to its last use.
//!
//! ```text
//! a = read_int()   ┬     a -8(%rbp)   A bar on the stack is light,
//! b = read_int()   ┆ ┳   b %rax       and one in a register is heavy.
//! c = a + b        ┴ ╋   c %rax       The last use of `b`, and the definition of `c`.
//! return c           ┻
//! ```
//!
//! Each register has its own lane (column). Stack slots share lanes, since at `-O0` every variable has a slot.

use super::content::{LineEntry, PaneContent, RenderContext};
use super::ir::wrap_ir_rows;
use crate::compiler::ir::analysis::{ControlFlowGraph, LiveRange, Liveness, ProgramPoint};
use crate::compiler::ir::print::name_variables;
use crate::compiler::ir::{Function, Var};
use crate::compiler::isa::{self, FrameLayout, Location, Register, Syntax};
use crate::view::text::{Text, TextStyle};
use oxc_index::{IndexVec, index_vec};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// A value without a free lane has a label but no bar, which bounds each row's cost and width.
const MAX_STACK_LANES: usize = 16;

const LANE_WIDTH: usize = 2;

/// The width that is reserved for labels when the IR must wrap.
const LABEL_WIDTH: usize = 20;

#[derive(Clone, Copy)]
struct Bar {
    variable: Var,
    location: Location,
    range: LiveRange,
}

impl Bar {
    /// Whether the range starts at a definition. Otherwise the variable is live-in at a label.
    fn is_definition(&self) -> bool {
        self.range.first == ProgramPoint::from_definition(self.range.first.to_instruction_index())
    }
}

struct Lane {
    register: Option<Register>,
    /// The bars in this lane, in program order.
    bars: Vec<Bar>,
}

/// The layout of one function.
struct LiveRangeChart<'a> {
    lanes: Vec<Lane>,
    names: IndexVec<Var, String>,
    styles: IndexVec<Var, TextStyle>,
    code_width: usize,
    frame: &'a FrameLayout,
    syntax: Syntax,
}

struct ChartRow<'a> {
    chart: Rc<LiveRangeChart<'a>>,
    code: Text,
    instruction_index: u32,
    /// An instruction has continuation rows if it wraps, or if several bars start at it.
    kind: ChartRowKind,
    label: Option<BarLabel>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum ChartRowKind {
    Instruction,
    Continuation,
}

struct BarLabel {
    bar: Bar,
    has_bar: bool,
}

pub(super) fn build_live_content<'a>(context: &'a RenderContext<'a>) -> Option<PaneContent<'a>> {
    let (mut entries, mut rows) = (Vec::new(), Vec::new());
    for (id, function) in context.iterate_functions()? {
        let frame = context.compilation.get_frames().get(id)?;
        let syntax = context.compilation.get_listing()?.syntax;
        let (lanes, labels) = assign_lanes(collect_bars(function, frame));
        let available_width = context.width.saturating_sub(LANE_WIDTH * lanes.len() + LABEL_WIDTH);
        let is_standalone = !context.has_adjacent_ir && !context.has_adjacent_cfg;
        let code = wrap_ir_rows(context, id, if is_standalone { available_width } else { usize::MAX });
        let code_width =
            code.iter().filter(|_| is_standalone).map(|row| row.text.width() + 2).max().unwrap_or(0);
        let (names, styles) = (name_variables(function), compute_variable_styles(context, function));
        let chart = Rc::new(LiveRangeChart { lanes, names, styles, code_width, frame, syntax });

        let mut labels = labels.into_iter().peekable();
        for instruction_rows in code.chunk_by(|left, right| left.position == right.position) {
            let instruction_index = instruction_rows[0].position.index;
            for index in 0.. {
                let label =
                    labels.next_if(|label| label.bar.range.first.to_instruction_index() <= instruction_index);
                if label.is_none() && index >= instruction_rows.len() {
                    break;
                }
                let code = instruction_rows.get(index).filter(|_| is_standalone).map(|row| row.text.clone());
                entries.push(LineEntry { item: rows.len(), ..instruction_rows[0].entry });
                let kind = if index == 0 { ChartRowKind::Instruction } else { ChartRowKind::Continuation };
                rows.push(ChartRow {
                    chart: chart.clone(),
                    code: code.unwrap_or_default(),
                    instruction_index,
                    kind,
                    label,
                });
            }
        }
    }
    Some(PaneContent::from_diagram(entries, rows, ChartRow::render_line, ChartRow::render_filler))
}

/// Returns the live ranges of the variables that have a location, sorted by their start.
fn collect_bars(function: &Function, frame: &FrameLayout) -> Vec<Bar> {
    let liveness = Liveness::new(function, &ControlFlowGraph::new(function));
    let mut bars = Vec::new();
    for (variable, ranges) in liveness.ranges.iter_enumerated() {
        if let Some(location) = frame.locations[variable] {
            bars.extend(ranges.iter().map(|&range| Bar { variable, location, range }));
        }
    }
    bars.sort_by_key(|bar| bar.range.first);
    bars
}

/// Assigns each bar a lane, preferring the one that its location last used.
fn assign_lanes(bars: Vec<Bar>) -> (Vec<Lane>, Vec<BarLabel>) {
    let (mut lanes, mut labels) = (Vec::<Lane>::new(), Vec::new());
    let mut last_lane = FxHashMap::<Location, usize>::default();
    for bar in bars {
        let register = if let Location::Register(register) = bar.location { Some(register) } else { None };
        let is_usable = |&index: &usize| {
            let lane: &Lane = &lanes[index];
            lane.register == register
                && lane.bars.last().is_none_or(|previous| previous.range.last < bar.range.first)
        };
        let mut found =
            last_lane.get(&bar.location).copied().into_iter().chain(0..lanes.len()).find(is_usable);
        let stack_lane_count = lanes.iter().filter(|lane| lane.register.is_none()).count();
        if found.is_none() && (register.is_some() || stack_lane_count < MAX_STACK_LANES) {
            found = Some(lanes.len());
            lanes.push(Lane { register, bars: Vec::new() });
        }
        let needs_label =
            |index: usize| lanes[index].bars.last().is_none_or(|previous| previous.variable != bar.variable);
        if bar.is_definition() || found.is_some_and(needs_label) {
            labels.push(BarLabel { bar, has_bar: found.is_some() });
        }
        if let Some(index) = found {
            last_lane.insert(bar.location, index);
            lanes[index].bars.push(bar);
        }
    }
    lanes.sort_by_key(|lane| lane.register.is_none());
    (lanes, labels)
}

/// A variable has the span color of its first definition.
fn compute_variable_styles(context: &RenderContext, function: &Function) -> IndexVec<Var, TextStyle> {
    let mut styles = index_vec![TextStyle::Plain; function.variables.len()];
    for instruction in function.iter_instructions() {
        if let Some(result) = instruction.result.filter(|&result| styles[result] == TextStyle::Plain) {
            styles[result] = context.get_span_style(instruction.origin.span);
        }
    }
    styles
}

impl Lane {
    fn find_bar(&self, point: ProgramPoint) -> Option<&Bar> {
        let bar = self.bars.get(self.bars.partition_point(|bar| bar.range.last < point));
        bar.filter(|bar| bar.range.first <= point)
    }

    /// Returns the bar that is visible at `instruction_index`, in a row of this `kind`, with its light and heavy
    /// characters.
    fn select_stroke(&self, row: u32, kind: ChartRowKind) -> Option<(&Bar, [&'static str; 2])> {
        let (read, written) =
            (self.find_bar(ProgramPoint::from_use(row)), self.find_bar(ProgramPoint::from_definition(row)));
        let is_live_after = |bar: &Bar| bar.range.last > ProgramPoint::from_definition(row);
        if kind == ChartRowKind::Continuation {
            return written.filter(|bar| is_live_after(bar)).map(|bar| (bar, ["┆", "┃"]));
        }
        Some(match (read, written.filter(|bar| bar.range.first == ProgramPoint::from_definition(row))) {
            (Some(_), Some(new)) if is_live_after(new) => (new, ["┼", "╋"]),
            (None, Some(new)) if is_live_after(new) => (new, ["┬", "┳"]),
            (None, Some(unused)) => (unused, ["─", "━"]),
            (Some(old), _) if old.range.last == ProgramPoint::from_use(row) => (old, ["┴", "┻"]),
            (Some(old), _) => (old, ["┆", "┃"]),
            (None, None) => return None,
        })
    }
}

impl ChartRow<'_> {
    fn render_line(&self) -> Text {
        let mut text = self.append_bars(self.code.clone(), self.kind);
        if let Some(BarLabel { bar, has_bar: is_drawn }) = &self.label {
            let LiveRangeChart { frame, syntax, .. } = *self.chart;
            let location_text = isa::print::format_location(frame, bar.location, syntax);
            text.push(&self.chart.names[bar.variable], self.chart.styles[bar.variable]);
            text.push(&format!(" {location_text}"), TextStyle::Plain);
            text.push(if *is_drawn { "" } else { " (no bar)" }, TextStyle::Dim);
        }
        text.trim_end()
    }

    fn render_filler(&self) -> Text {
        self.append_bars(Text::default(), ChartRowKind::Continuation).trim_end()
    }

    fn append_bars(&self, mut text: Text, kind: ChartRowKind) -> Text {
        text.pad_to_width(self.chart.code_width);
        for lane in &self.chart.lanes {
            let end = text.width() + LANE_WIDTH;
            if let Some((bar, strokes)) = lane.select_stroke(self.instruction_index, kind) {
                text.push(strokes[usize::from(lane.register.is_some())], self.chart.styles[bar.variable]);
            }
            text.pad_to_width(end);
        }
        text
    }
}
