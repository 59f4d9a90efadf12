//! The assembly listing with an explanation beside each line.

use crate::compiler::codegen::LineRole;
use crate::compiler::isa;
use crate::compiler::isa::explain::Explainer;
use crate::compiler::pipeline::Compilation;
use crate::compiler::source::Sources;
use crate::view::text::{Text, TextStyle, wrap_words};

/// A line of code wider than this limit has its explanation below it.
const MAX_CODE_WIDTH: usize = 38;
const MIN_EXPLANATION_WIDTH: usize = 28;
/// The width of ` │ `.
const DIVIDER_WIDTH: usize = 3;

/// Returns `None` if `compilation` has no listing.
pub fn create_explainer(compilation: &Compilation) -> Option<Explainer<'_>> {
    Some(Explainer::new(compilation.get_listing()?, compilation.get_ir(), compilation.get_frames()))
}

/// Returns the explanation of the listing's line at `index`.
pub fn describe_line(compilation: &Compilation, index: usize) -> Option<String> {
    create_explainer(compilation)?.describe_line(index)
}

/// Renders the listing with an explanation beside each line. Directives and error paths are omitted unless
/// `is_unfolded`.
pub fn render_annotated_listing(
    compilation: &Compilation,
    sources: &Sources,
    width: usize,
    is_unfolded: bool,
) -> Vec<Text> {
    let Some((listing, mut explainer)) = compilation.get_listing().zip(create_explainer(compilation)) else {
        return Vec::new();
    };
    let is_shown = |line: &isa::AssemblyLine| {
        is_unfolded || !matches!(line.role, LineRole::Directive | LineRole::OutOfLine)
    };
    let shown = listing.lines.iter().enumerate().filter(|(_, line)| is_shown(line));
    let shown: Vec<(usize, Text)> = shown
        .map(|(index, line)| {
            (index, Text::from_plain(&isa::print::format_line(line, listing.syntax, sources)))
        })
        .collect();
    let column = shown
        .iter()
        .map(|(_, code)| code.width())
        .filter(|&width| width <= MAX_CODE_WIDTH)
        .max()
        .unwrap_or(0);
    let column = if column + DIVIDER_WIDTH + MIN_EXPLANATION_WIDTH > width { 1 } else { column };

    let mut rows = Vec::new();
    for (index, mut code) in shown {
        if code.width() > column {
            rows.extend(std::mem::take(&mut code).wrap_code(width));
        }
        let explanation = explainer.describe_line(index).unwrap_or_default();
        for words in wrap_words(&explanation, width.saturating_sub(column + DIVIDER_WIDTH)).split('\n') {
            let mut row = std::mem::take(&mut code);
            row.pad_to_width(column).push(" │ ", TextStyle::Rule).push(words, TextStyle::Note);
            rows.push(row.trim_end());
        }
    }
    if !listing.lines.iter().all(is_shown) {
        rows.extend(
            Text::from_styled("… `:explain all` adds the directives and error paths", TextStyle::Dim)
                .wrap_code(width),
        );
    }
    rows
}
