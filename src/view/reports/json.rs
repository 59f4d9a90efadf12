//! The views as JSON: every line, unfolded, with the byte range of its source.

use super::pass_diff;
use crate::compiler::pipeline::Compilation;
use crate::compiler::source::{Sources, Span};
use crate::view::layout::PaneLine;
use crate::view::panes::content::RenderContext;
use crate::view::panes::{RenderOptions, View};
use serde::Serialize;

#[derive(Serialize)]
struct JsonDocument {
    version: u32,
    views: Vec<JsonView>,
}

#[derive(Serialize)]
struct JsonView {
    name: &'static str,
    lines: Vec<JsonLine>,
}

#[derive(Serialize)]
struct JsonLine {
    text: String,
    span: Option<[u32; 2]>,
}

/// Returns one line of JSON, without a newline. Stages that compilation did not reach are omitted. The changes that
/// `pass_log` recorded become a final view, `passes`.
pub fn render_json(
    compilation: &Compilation,
    pass_log: Option<&Compilation>,
    sources: &Sources,
    options: &RenderOptions,
) -> String {
    let context = options.to_unbounded().create_context(compilation, sources);
    let mut views: Vec<JsonView> =
        options.views.iter().filter_map(|view| build_view(view, &context)).collect();
    views.extend(pass_log.map(|pass_log| build_passes_view(pass_log, sources)));
    let document = JsonDocument { version: 1, views };
    serde_json::to_string(&document).expect("serializing strings and numbers cannot fail")
}

fn build_view<'a>(view: View, context: &'a RenderContext<'a>) -> Option<JsonView> {
    let content = (view.get_metadata().build_content)(context)?;
    let lines = content.entries.iter().map(|entry| {
        let text = (content.render_item)(entry.item);
        JsonLine {
            text: entry.caption.map_or_else(|| text.to_string(), |caption| format!("{caption} {text}")),
            span: get_byte_range(entry.get_source_span(), context.compilation),
        }
    });
    Some(JsonView { name: view.get_name(), lines: lines.collect() })
}

fn build_passes_view(pass_log: &Compilation, sources: &Sources) -> JsonView {
    let convert_line =
        |line: PaneLine| JsonLine { text: line.text.to_string(), span: get_byte_range(line.span, pass_log) };
    JsonView {
        name: "passes",
        lines: pass_diff::build_pass_lines(pass_log, sources, None).into_iter().map(convert_line).collect(),
    }
}

fn get_byte_range(span: Option<Span>, compilation: &Compilation) -> Option<[u32; 2]> {
    span.filter(|span| span.source == compilation.source.id).map(|span| [span.start, span.end])
}
