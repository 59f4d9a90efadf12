//! One compilation's source and views, as the panes of a page.

use super::ast_svg::draw_ast;
use super::cfg_svg::draw_cfg;
use super::markup::{Escaped, Graphic, Markup, get_css_class, get_line_class};
use super::span_links::SpanLinks;
use crate::compiler::frontend::TokenClass;
use crate::compiler::source::{Span, sanitize_text};
use crate::view::panes::content::{FoldCategory, LineEntry, PaneContent, RenderContext};
use crate::view::panes::{RenderOptions, View};
use crate::view::text::TextStyle;

/// Lines are grouped in chunks of this size, and a browser lays out only the visible chunks.
const CHUNK_LINES: usize = 64;
/// IR lines wider than this limit wrap, which leaves the rest of the pane's width to the assembly.
const MAX_IR_WIDTH: usize = 36;
const COMMENT_ATTRIBUTES: &str = r#"class="dim""#;

pub struct PaneWriter<'a> {
    pub context: &'a RenderContext<'a>,
    pub options: &'a RenderOptions,
    pub links: &'a SpanLinks,
}

pub fn write_pane_header(out: &mut Markup, name: &str, title: &str, subtitle: &str) {
    write!(out, r#"<section class="pane {name}"><header><h2>{title}</h2><p>{subtitle}</p></header>"#);
}

impl<'a> PaneWriter<'a> {
    /// Writes the source text, with a `<span>` for each token.
    pub fn write_source(&self, out: &mut Markup) {
        let compilation = self.context.compilation;
        let text = &compilation.source.text;
        let mut lines = SourceLines::default();
        let mut end_offset = 0;
        for token in &compilation.frontend.tokens {
            let Some(gap) = text.get(end_offset..token.span.start as usize) else { continue };
            lines.add_gap(gap);
            let word = compilation.source.get_text(token.span);
            lines.add_text(
                word,
                Some(&self.format_token_attributes(token.span, TextStyle::from_token(token.class, word))),
            );
            end_offset = token.span.end as usize;
        }
        lines.add_gap(text[end_offset..].trim_end());
        write!(out, r#"<div class="scroll listing">"#);
        for (number, line) in (1..).zip(lines.finished.iter().chain([&lines.last])) {
            write!(out, r#"<div data-number="{number}">{}</div>"#, line.0);
        }
        write!(out, "</div>");
    }

    fn format_token_attributes(&self, token: Span, style: TextStyle) -> String {
        let weight = match style {
            TextStyle::Token(TokenClass::Comment) => return COMMENT_ATTRIBUTES.into(),
            TextStyle::Token(TokenClass::Keyword) => " keyword",
            _ => "",
        };
        format!(
            r#"class="{}{weight}"{}"#,
            get_css_class(self.context.get_span_style(token)),
            self.links.get_attributes(Some(token), None)
        )
    }

    pub fn write_views(&self, out: &mut Markup, views: &[View]) {
        for &view in views {
            self.write_view(out, view);
        }
    }

    /// Writes nothing if `view` is disabled or compilation did not reach it. IR and assembly share a pane.
    fn write_view(&self, out: &mut Markup, view: View) {
        let shares_pane = view == View::Asm && self.options.views.contains(View::Ir);
        let Some(content) = self.build_content(view).filter(|_| !shares_pane) else { return };
        if matches!(view, View::Ir | View::Asm) {
            return self.write_code(out, view, content);
        }
        let graphs = self.draw_graphs(view);
        let subtitle = match graphs.as_ref().map(Vec::len) {
            Some(graph_count @ 2..) => &format!("{graph_count} functions: {}", view.get_summary()),
            _ => view.get_summary(),
        };
        write_pane_header(out, view.get_name(), view.get_title(), subtitle);
        if let Some(graphs) = graphs {
            Graphic::write_viewport(out, &graphs);
        } else {
            write!(out, r#"<div class="scroll">"#);
            match view {
                View::Tokens => self.write_tokens(out, &content),
                _ => content.entries.iter().for_each(|entry| self.write_line(out, &content, entry)),
            }
            write!(out, "</div>");
        }
        write!(out, "</section>");
    }

    /// Each graph with its label, or `None` if `view` is text.
    fn draw_graphs(&self, view: View) -> Option<Vec<(Graphic, String)>> {
        match view {
            View::Ast => Some(Vec::from_iter(
                draw_ast(self.context, self.links).map(|tree| (tree, "the syntax tree".into())),
            )),
            View::Cfg => {
                let functions = self.context.iterate_functions().into_iter().flatten();
                let graphs = functions.map(|(id, function)| {
                    (draw_cfg(self.context, id, function, self.links), sanitize_text(&function.name).into())
                });
                Some(graphs.collect())
            }
            _ => None,
        }
    }

    fn build_content(&self, view: View) -> Option<PaneContent<'a>> {
        self.options.views.contains(view).then(|| (view.get_metadata().build_content)(self.context))?
    }

    fn write_tokens(&self, out: &mut Markup, content: &PaneContent) {
        for chunk in content.entries.chunks(4 * CHUNK_LINES) {
            write!(out, r#"<div class="chunk" style="--rows:{}">"#, chunk.len() / 3);
            for entry in chunk {
                let text = (content.render_item)(entry.item);
                let kind = entry.caption.unwrap_or_default();
                let link = self.links.get_attributes(entry.get_source_span(), None);
                write!(
                    out,
                    r#"<span class="{}" data-kind="{}"{link}>"#,
                    get_line_class(&text),
                    Escaped(kind)
                );
                write!(out, "{}</span>", Escaped(&text.to_string()));
            }
            write!(out, "</div>");
        }
    }

    /// Writes a row for each IR instruction, with its assembly beside it.
    fn write_code(&self, out: &mut Markup, view: View, first: PaneContent<'a>) {
        let second = (view == View::Ir).then(|| self.build_content(View::Asm)).flatten();
        let (title, subtitle) = match second {
            Some(_) => ("IR and assembly", "each step, and what it became"),
            None => (view.get_title(), view.get_summary()),
        };
        let columns: Vec<PaneContent> = [first].into_iter().chain(second).collect();
        let mut lines: Vec<(usize, &LineEntry)> = (columns.iter().enumerate())
            .flat_map(|(column, content)| content.entries.iter().map(move |entry| (column, entry)))
            .collect();
        lines.sort_by_key(|&(column, entry)| (entry.position, column));
        let rows: Vec<_> = lines.chunk_by(|(_, left), (_, right)| left.position == right.position).collect();

        let ir_width =
            columns[0].entries.iter().map(|entry| (columns[0].render_item)(entry.item).width()).max();
        write_pane_header(out, "code", title, subtitle);
        write!(
            out,
            r#"<div class="scroll" style="--ir-width:{}ch">"#,
            ir_width.unwrap_or(0).min(MAX_IR_WIDTH) + 3
        );
        for chunk in rows.chunks(CHUNK_LINES) {
            write!(out, r#"<div class="chunk" style="--rows:{}">"#, 2 * chunk.len());
            for row in chunk {
                write!(out, r#"<div class="code-row">"#);
                for (column, content) in columns.iter().enumerate() {
                    write!(out, "<div>");
                    for (_, entry) in row.iter().filter(|&&(line_column, _)| line_column == column) {
                        self.write_line(out, content, entry);
                    }
                    write!(out, "</div>");
                }
                write!(out, "</div>");
            }
            write!(out, "</div>");
        }
        write!(out, "</div>");
        if lines.iter().any(|(_, entry)| is_folded(entry)) {
            let checked = if self.options.is_unfolded { " checked" } else { "" };
            write!(out, r#"<label><input type="checkbox"{checked}> directives and error paths</label>"#);
        }
        write!(out, "</section>");
    }

    fn write_line(&self, out: &mut Markup, content: &PaneContent, entry: &LineEntry) {
        let text = (content.render_item)(entry.item);
        let link = self.links.get_attributes(entry.get_source_span(), entry.call_site);
        let folded = if is_folded(entry) { " folded" } else { "" };
        let is_plain = text.segments().len() == 1;
        let color_class = if is_plain { get_line_class(&text) } else { "" };
        write!(out, r#"<div class="line {color_class}{folded}"{link}"#);
        if let Some(line) = entry.listing_line {
            write!(out, r#" data-line="{line}""#);
        }
        write!(out, ">");
        match is_plain {
            true => write!(out, "{}", Escaped(&text.segments()[0].text)),
            false => out.write_text("span", &text),
        }
        write!(out, "</div>");
    }
}

/// Accumulates source as HTML lines. A multi-line token is wrapped in a separate `<span>` on each line.
#[derive(Default)]
struct SourceLines {
    finished: Vec<Markup>,
    last: Markup,
}

impl SourceLines {
    fn add_text(&mut self, text: &str, attributes: Option<&str>) {
        for (index, part) in text.split('\n').enumerate() {
            if index > 0 {
                self.finished.push(std::mem::take(&mut self.last));
            }
            let part = sanitize_text(part.trim_end_matches('\r'));
            match attributes {
                Some(attributes) if !part.is_empty() => {
                    write!(self.last, "<span {attributes}>{}</span>", Escaped(&part))
                }
                _ => write!(self.last, "{}", Escaped(&part)),
            }
        }
    }

    /// Adds the text between two tokens: white space, and any comment that the lexer discarded.
    fn add_gap(&mut self, gap: &str) {
        self.add_text(gap, (!gap.trim().is_empty()).then_some(COMMENT_ATTRIBUTES));
    }
}

fn is_folded(entry: &LineEntry) -> bool {
    entry.fold_category.is_some_and(|kind| kind <= FoldCategory::ErrorPaths)
}
