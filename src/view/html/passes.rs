//! The pane of passes, with a slide for the changes of each pass.

use super::markup::{Escaped, Markup};
use super::panes;
use super::span_links::SpanLinks;
use crate::compiler::pipeline::{Compilation, PassChange};
use crate::compiler::source::sanitize_text;
use crate::view::panes::content::RenderContext;
use crate::view::reports::line_diff::{DiffItem, compute_diff};
use crate::view::reports::pass_diff::{MAX_QUOTE_WIDTH, quote_source};

/// The number of unchanged lines around a change, which is enough to show all of a small function.
const CONTEXT_LINES: usize = 12;

/// A compilation that recorded its passes, and an optional note for the pane's header.
pub struct PassSlides<'a> {
    pub compilation: &'a Compilation,
    pub note: Option<&'a str>,
}

impl PassSlides<'_> {
    pub(super) fn write_html(&self, out: &mut Markup, context: &RenderContext, links: &SpanLinks) {
        let slides: Vec<&[PassChange]> = self
            .compilation
            .pass_changes
            .chunk_by(|left, right| left.schedule_index == right.schedule_index)
            .collect();
        let subtitle = if slides.is_empty() { "no pass changed anything" } else { "what each one changed" };
        panes::write_pane_header(out, "passes", "passes", self.note.unwrap_or(subtitle));
        if let Some(last) = slides.len().checked_sub(1) {
            write!(
                out,
                r#"<div class="controls"><input type="range" max="{last}" value="0" aria-label="pass"></div><nav>"#
            );
            for slide in &slides {
                write!(out, r#"<button tabindex="-1">{}</button>"#, slide[0].pass.name);
            }
            write!(out, r#"</nav><div class="scroll">"#);
            for (index, slide) in slides.iter().enumerate() {
                let hidden = if index > 0 { " hidden" } else { "" };
                let pass = slide[0].pass;
                write!(
                    out,
                    r#"<div class="slide"{hidden}><p><b>{}</b> {}</p>"#,
                    pass.name,
                    Escaped(&pass.format_title_and_description())
                );
                for change in *slide {
                    write_change(out, change, context, links);
                }
                write!(out, "</div>");
            }
            write!(out, "</div>");
        }
        write!(out, "</section>");
    }
}

fn write_change(out: &mut Markup, change: &PassChange, context: &RenderContext, links: &SpanLinks) {
    let items = compute_diff(change, CONTEXT_LINES);
    write!(out, r#"<div class="chunk" style="--rows:{}">"#, items.len() + 2);
    write!(out, "<h3>{}</h3>", Escaped(&sanitize_text(&change.function)));
    let mut quoted = None;
    for item in items {
        let (tag, row) = match item {
            DiffItem::Kept(row) => ("div", row),
            DiffItem::Removed(row) => ("del", row),
            DiffItem::Added(row) => ("ins", row),
            DiffItem::Skipped(count) => {
                write!(out, r#"<div class="dim">… {count} lines</div>"#);
                continue;
            }
        };
        let span = row.origin.span;
        write!(
            out,
            "<{tag}{}>{}",
            links.get_attributes(Some(span), row.origin.call_site),
            Escaped(&sanitize_text(&row.text))
        );
        if item.get_changed_row().is_some() && quoted.replace(span) != Some(span) {
            let quote = quote_source(context.sources, span, context.get_span_style(span), MAX_QUOTE_WIDTH);
            write!(out, "<small>{}</small>", Escaped(&quote.to_string()));
        }
        write!(out, "</{tag}>");
    }
    write!(out, "</div>");
}
