//! The content of the assembly view.

use super::content::{FoldCategory, LineEntry, PaneContent, RenderContext};
use crate::compiler::codegen::{AssemblyLineKind, LineRole};
use crate::compiler::isa;
use crate::compiler::source::Source;
use crate::view::text::{Text, TextStyle};

pub(super) fn build_assembly_content<'a>(context: &'a RenderContext<'a>) -> Option<PaneContent<'a>> {
    if let (Some(handwritten), None) =
        (context.compilation.get_handwritten(), context.compilation.get_listing())
    {
        return Some(build_handwritten_content(context, &handwritten.source));
    }
    let isa::Listing { lines, syntax } = context.compilation.get_listing()?;
    // The leading directives have no position, so that the function headers of the IR and the assembly are aligned.
    let leading_directive_count = lines.iter().take_while(|line| line.role == LineRole::Directive).count();
    // Padding is never folded, since the offsets of the bytes view would then have unexplained gaps.
    let is_padding = |item: usize| {
        let code = context.compilation.get_machine_code();
        lines[item].get_kind() == AssemblyLineKind::Padding
            && code.is_some_and(|code| !code.get_bytes(item).is_empty())
    };
    let entries = (lines.iter().enumerate())
        .filter(|(_, line)| context.is_position_visible(line.position))
        .filter(|(_, line)| line.role != LineRole::Directive || context.is_unfiltered())
        .map(|(item, line)| LineEntry {
            position: (item >= leading_directive_count).then_some(line.position),
            listing_line: Some(item),
            ..context.create_code_entry(
                item,
                line.origin,
                line.position,
                get_fold_category(line).filter(|_| !is_padding(item)),
            )
        })
        .collect();
    let render_item = move |item: usize| {
        let line = &lines[item];
        Text::from_styled(
            &isa::print::format_line(line, *syntax, context.sources),
            get_assembly_style(context, line),
        )
    };
    Some(PaneContent::new(entries, render_item))
}

/// The lines of hand-written assembly, each with its own span, for use until `cc` has produced a listing.
fn build_handwritten_content<'a>(context: &'a RenderContext<'a>, source: &'a Source) -> PaneContent<'a> {
    let get_line = move |number: usize| &source.text[source.get_line_range(number)];
    let get_span = move |number: usize| {
        let start = source.get_line_range(number).end - get_line(number).trim_start().len();
        source.create_span(start..start + get_line(number).trim().len())
    };
    let numbers = (1..=source.find_line_number(source.get_full_span().end))
        .filter(|&number| !get_line(number).trim().is_empty());
    let render_item = move |number| {
        Text::from_styled(&get_line(number).replace('\t', "  "), context.get_span_style(get_span(number)))
    };
    PaneContent::new(numbers.map(|number| LineEntry::new(number, get_span(number))).collect(), render_item)
}

pub(super) fn get_assembly_style(context: &RenderContext, line: &isa::AssemblyLine) -> TextStyle {
    match get_fold_category(line) {
        None | Some(FoldCategory::Checks) => context.get_span_style(line.origin.span),
        Some(FoldCategory::Headers) => TextStyle::Title,
        Some(_) => TextStyle::Dim,
    }
}

fn get_fold_category(line: &isa::AssemblyLine) -> Option<FoldCategory> {
    let is_function_label = line.position.index == 0 && matches!(line.statement, isa::Statement::Label(_));
    match line.role {
        LineRole::Body | LineRole::Prologue if is_function_label => Some(FoldCategory::Headers),
        LineRole::Body => None,
        LineRole::Prologue => Some(FoldCategory::Prologue),
        LineRole::Epilogue => Some(FoldCategory::Epilogue),
        LineRole::Check => Some(FoldCategory::Checks),
        LineRole::OutOfLine => Some(FoldCategory::ErrorPaths),
        LineRole::Directive => Some(FoldCategory::Directives),
    }
}
