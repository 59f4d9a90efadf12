//! The content of the IR view, and the rows of IR that the diagrams contain.

use super::content::{FoldCategory, LineEntry, PaneContent, RenderContext};
use crate::compiler::ir;
use crate::compiler::ir::print::IrLineKind;
use crate::view::text::{Text, TextStyle};

pub(super) fn build_ir_content<'a>(context: &'a RenderContext<'a>) -> Option<PaneContent<'a>> {
    let (module, notation) = (context.compilation.get_ir()?, context.compilation.notation);
    let mut lines = ir::print::print_module(module, notation);
    lines.extend(ir::print::print_data(module, notation));
    let entries = (lines.iter().enumerate())
        .filter(|(_, line)| context.is_position_visible(line.location))
        .map(|(item, line)| create_ir_entry(context, item, line))
        .collect();
    Some(PaneContent::new(entries, move |item| render_ir_line(context, &lines[item])))
}

fn create_ir_entry(context: &RenderContext, item: usize, line: &ir::print::IrLine) -> LineEntry {
    let category = match line.kind {
        IrLineKind::Header => Some(FoldCategory::Headers),
        IrLineKind::BareReturn => Some(FoldCategory::Epilogue),
        IrLineKind::Label | IrLineKind::Instruction => None,
    };
    context.create_code_entry(item, line.origin, line.location, category)
}

fn render_ir_line(context: &RenderContext, line: &ir::print::IrLine) -> Text {
    let style = match line.kind {
        IrLineKind::Header => TextStyle::Title,
        IrLineKind::BareReturn => TextStyle::Dim,
        IrLineKind::Label | IrLineKind::Instruction => context.get_span_style(line.origin.span),
    };
    Text::from_styled(&line.text, style)
}

/// A line of IR, or one row of a wrapped line, for use inside a diagram.
pub struct IrRow {
    pub entry: LineEntry,
    pub position: ir::IrLocation,
    pub kind: IrLineKind,
    pub text: Text,
}

/// Returns the IR of function `id`, wrapped to `width`. A finished diagram cannot be wrapped without breaking its
/// lines.
pub fn wrap_ir_rows(context: &RenderContext, id: ir::FunctionId, width: usize) -> Vec<IrRow> {
    const MIN_WIDTH: usize = 16;
    let Some(module) = context.compilation.get_ir() else { return Vec::new() };
    let lines = ir::print::print_function(module, id, &module.functions[id], context.compilation.notation);
    let rows = lines.into_iter().flat_map(|line| {
        let entry = create_ir_entry(context, 0, &line);
        let parts = render_ir_line(context, &line).wrap_code(width.max(MIN_WIDTH));
        parts.into_iter().map(move |text| IrRow { entry, position: line.location, kind: line.kind, text })
    });
    rows.collect()
}
