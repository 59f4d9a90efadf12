//! Renders a diagnostic with a snippet of its source.
//!
//! ```text
//! error[type checker]: `+` needs Int, but this is Bool
//!   |
//! 1 | 1 + (2 < 3)
//!   |     ^^^^^^^ a comparison gives Bool
//! ```

use crate::compiler::source::{Diagnostic, Source, Sources, Span, sanitize_text};
use crate::view::text::{AnsiRenderer, wrap_words};
use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};

/// A message may quote an identifier of any length, which is truncated to this many characters.
const MAX_WORD_LENGTH: usize = 120;

/// Returns the report of an error, without a trailing newline.
pub fn render_diagnostic(
    diagnostic: &Diagnostic,
    sources: &Sources,
    ansi_renderer: &AnsiRenderer,
    width: usize,
) -> String {
    render_report(diagnostic, (Level::ERROR, "error"), sources, ansi_renderer, width)
}

/// Like [`render_diagnostic`], for a warning.
pub fn render_warning(
    warning: &Diagnostic,
    sources: &Sources,
    ansi_renderer: &AnsiRenderer,
    width: usize,
) -> String {
    render_report(warning, (Level::WARNING, "warning"), sources, ansi_renderer, width)
}

fn render_report(
    diagnostic: &Diagnostic,
    (level, level_name): (Level, &str),
    sources: &Sources,
    ansi_renderer: &AnsiRenderer,
    width: usize,
) -> String {
    let stage = diagnostic.stage.get_name();
    let headline = wrap_words(
        &sanitize_message(&diagnostic.message),
        width.saturating_sub(level_name.len() + "[]: ".len() + stage.len()),
    );
    let title = level.primary_title(headline).id(stage);
    let mut report = Group::with_title(title);
    // Validate the span: a run-time error's span was read from memory that the program may have corrupted.
    let location = diagnostic.span.and_then(|span| Some((sources.get(span.source)?, span)));
    let location = location.filter(|(source, span)| source.text.get(span.to_range()).is_some());
    if let Some((source, span)) = location {
        report = report.element(build_snippet(source, span, diagnostic.label.as_deref()));
    }
    if let Some(help) = &diagnostic.help {
        let gutter = location.map_or(1, |(source, span)| source.find_line_number(span.end).to_string().len());
        let help = wrap_words(&sanitize_message(help), width.saturating_sub(gutter + " = help: ".len()));
        report = report.element(Level::HELP.message(help));
    }
    let renderer = if ansi_renderer.use_color { Renderer::styled() } else { Renderer::plain() };
    renderer.term_width(width).render(&[report])
}

fn build_snippet(source: &Source, span: Span, label: Option<&str>) -> Snippet<'static, Annotation<'static>> {
    let first_line = source.find_line_number(span.start);
    let last_line = source.find_line_number(span.end.saturating_sub(1).max(span.start));
    let (from, to) = (source.get_line_range(first_line).start, source.get_line_range(last_line).end);
    let (start, end) = (to.min(span.start as usize), to.min(span.end as usize));

    let mut text = sanitize_source(&source.text[from..start]);
    let highlight_start = text.len();
    text += &sanitize_source(&source.text[start..end]);
    let highlighted = highlight_start..text.len();
    text += &sanitize_source(&source.text[end..to]);
    if text.is_empty() {
        // The renderer omits an empty source line.
        text.push(' ');
    }
    Snippet::source(text)
        .line_start(first_line)
        .path(source.name.as_deref().map(|name| sanitize_text(name).into_owned()))
        .annotation(AnnotationKind::Primary.span(highlighted).label(label.map(sanitize_message)))
}

/// Replaces control characters with visible ones, except newlines and tabs, which the renderer handles.
fn sanitize_source(text: &str) -> String {
    let sanitize_line = |line: &str| line.split('\t').map(sanitize_text).collect::<Vec<_>>().join("\t");
    text.replace("\r\n", "\n").split('\n').map(sanitize_line).collect::<Vec<_>>().join("\n")
}

fn sanitize_message(text: &str) -> String {
    let truncate_word = |word: &str| match word.char_indices().nth(MAX_WORD_LENGTH) {
        Some((offset, _)) => format!("{}…{}", &word[..offset], if word.ends_with('`') { "`" } else { "" }),
        None => word.to_string(),
    };
    sanitize_source(&text.split(' ').map(truncate_word).collect::<Vec<_>>().join(" "))
}
