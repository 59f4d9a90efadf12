//! Writes HTML and SVG. All user text must pass through [`Escaped`].

use crate::compiler::frontend::TokenClass;
use crate::compiler::source::{Diagnostic, Sources, sanitize_text};
use crate::view::reports::render_diagnostic;
use crate::view::text::{AnsiRenderer, Text, TextStyle};
use std::fmt::{self, Display, Write};
use unicode_width::UnicodeWidthStr;

/// The width in pixels of one character of the 12-pixel monospace font of SVG graphics.
pub const CHARACTER_WIDTH: f32 = 7.25;

/// The width in columns at which diagnostics wrap.
const DIAGNOSTIC_WIDTH: usize = 100;
/// The end of the rule that follows a heading, such as the name of a pass.
const HEADING_RULE: &str = "───";
/// A graphic taller than this limit would be illegible on one printed page, so it continues on the next.
const MAX_SINGLE_SHEET_HEIGHT: f32 = 1800.0;

#[derive(Default)]
pub struct Markup(pub String);

impl Markup {
    /// The method that `write!` calls. Writing to a `String` cannot fail, so it returns no `Result`.
    pub fn write_fmt(&mut self, arguments: fmt::Arguments) {
        self.0.write_fmt(arguments).expect("writing to a `String` cannot fail");
    }

    /// Wraps each styled segment of `text` in an element named `tag`.
    pub fn write_text(&mut self, tag: &str, text: &Text) {
        for segment in text.segments() {
            match get_css_class(segment.style) {
                "" => write!(self, "{}", Escaped(&segment.text)),
                class => write!(self, r#"<{tag} class="{class}">{}</{tag}>"#, Escaped(&segment.text)),
            }
        }
    }

    pub fn write_diagnostic(&mut self, diagnostic: &Diagnostic, sources: &Sources) {
        self.write_output(&render_diagnostic(
            diagnostic,
            sources,
            &AnsiRenderer::default(),
            DIAGNOSTIC_WIDTH,
        ));
    }

    /// Writes the REPL's `output`. It was recorded without styles, so each line's prefix determines its class.
    pub fn write_output(&mut self, output: &str) {
        if output.trim().is_empty() {
            return;
        }
        // A narrow screen wraps text, but must shrink a diagram as a whole.
        if output.lines().any(is_diagram_line) {
            let column_count = output.lines().map(UnicodeWidthStr::width).max().unwrap_or(0);
            write!(self, r#"<pre class="output diagram" style="--columns:{column_count}">"#);
        } else {
            write!(self, r#"<pre class="output">"#);
        }
        for line in output.trim_end().lines() {
            let class = match line {
                _ if line.starts_with("=> ") || line.starts_with(" + ") => "success",
                _ if line.starts_with("error") || line.starts_with(" - ") => "failure",
                _ if line.ends_with(HEADING_RULE) => "rule",
                _ => "",
            };
            writeln!(self, r#"<span class="{class}">{}</span>"#, Escaped(&sanitize_text(line)));
        }
        write!(self, "</pre>");
    }
}

/// Whether `line` must stay aligned with its neighbors: it has box-drawing characters, or the carets of a diagnostic.
fn is_diagram_line(line: &str) -> bool {
    // A heading has horizontal rules between its name and its title, and after them.
    let is_heading_rule = |character| character == '─' && line.ends_with('─');
    let has_box_drawing =
        line.contains(|character| ('─'..='╿').contains(&character) && !is_heading_rule(character));
    has_box_drawing || line.trim_start().starts_with('|')
}

/// Replaces control characters with visible ones, except newlines.
pub fn sanitize_lines(text: &str) -> String {
    text.split('\n').map(sanitize_text).collect::<Vec<_>>().join("\n")
}

/// Text that is safe between tags and in a quoted attribute.
pub struct Escaped<'a>(pub &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        // XML forbids the noncharacters U+FFFE and U+FFFF, so replace them with U+FFFD.
        let text = self.0.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
        out.write_str(&html_escape::encode_quoted_attribute(&text))
    }
}

/// Returns the CSS class of `style`, or an empty string if it has none.
pub fn get_css_class(style: TextStyle) -> &'static str {
    const SPAN_COLOR_CLASSES: [&str; 6] = ["t0", "t1", "t2", "t3", "t4", "t5"];
    match style {
        TextStyle::SpanColor(tint) => SPAN_COLOR_CLASSES[usize::from(tint) % SPAN_COLOR_CLASSES.len()],
        TextStyle::Dim | TextStyle::Token(TokenClass::Comment) => "dim",
        TextStyle::Rule | TextStyle::Guide => "guide",
        TextStyle::Title | TextStyle::Mark => "strong",
        TextStyle::Value | TextStyle::Added => "success",
        TextStyle::Error | TextStyle::Removed | TextStyle::Token(TokenClass::Invalid) => "failure",
        TextStyle::Token(TokenClass::Literal) => "t1",
        TextStyle::Token(TokenClass::Keyword) => "t3",
        TextStyle::Note | TextStyle::Token(TokenClass::Operator) => "t4",
        _ => "",
    }
}

/// Returns the CSS class of `text`, which must have a single style.
pub fn get_line_class(text: &Text) -> &'static str {
    text.segments().first().map_or("", |segment| get_css_class(segment.style))
}

/// SVG shapes and their size, which can be embedded in a page or written as a file.
#[derive(Default)]
pub struct Graphic {
    pub width: f32,
    pub height: f32,
    pub shapes: Markup,
    /// Whether the graphic is read from top to bottom, so that a pane scrolls it instead of scaling it to the pane's
    /// height.
    pub is_listing: bool,
}

impl Graphic {
    fn write_inline_svg(&self, out: &mut Markup, label: &str) {
        let (width, height) = (self.width.ceil(), self.height.ceil());
        let listing_class = if self.is_listing { " top-down" } else { "" };
        let sheet_class = if height > MAX_SINGLE_SHEET_HEIGHT { " multi-sheet" } else { "" };
        write!(
            out,
            r#"<div class="graphic{listing_class}{sheet_class}" style="--width:{width};--height:{height}"><svg viewBox="0 0 {width} {height}" role="group" aria-label="{}">{}</svg></div>"#,
            Escaped(label),
            self.shapes.0
        );
    }

    /// Writes the zoomable viewport of a pane, with each of `graphs` and its label.
    pub fn write_viewport(out: &mut Markup, graphs: &[(Graphic, String)]) {
        let width = graphs.iter().map(|(graph, _)| graph.width.ceil()).fold(0.0, f32::max);
        let height: f32 = graphs.iter().map(|(graph, _)| graph.height.ceil()).sum();
        write!(out, r#"<div class="scroll graph" style="--width:{width};--height:{height}">"#);
        for (graph, label) in graphs {
            graph.write_inline_svg(out, label);
        }
        write!(out, "</div>");
    }

    /// Appends `other` below this graphic.
    pub fn append_graphic_below(&mut self, other: Graphic) {
        write!(self.shapes, r#"<g transform="translate(0 {:.0})">{}</g>"#, self.height, other.shapes.0);
        self.width = self.width.max(other.width);
        self.height += other.height;
    }

    pub fn from_rows(rows: &[Text]) -> Graphic {
        const ROW_HEIGHT: f32 = 14.0;
        let mut shapes = Markup::default();
        for (index, row) in rows.iter().enumerate() {
            write!(shapes, r#"<text x="8" y="{}">"#, 20.0 + ROW_HEIGHT * index as f32);
            shapes.write_text("tspan", row);
            write!(shapes, "</text>");
        }
        let columns = rows.iter().map(Text::width).max().unwrap_or(0);
        Graphic {
            width: 16.0 + CHARACTER_WIDTH * columns as f32,
            height: 16.0 + ROW_HEIGHT * rows.len() as f32,
            shapes,
            is_listing: true,
        }
    }
}
