//! The HTML page of a lesson or a session, with a figure for each input or command.

use super::document::render_document;
use super::figure::CompilationFigure;
use super::markdown;
use super::markup::{Escaped, Markup, sanitize_lines};
use super::panes::PaneWriter;
use crate::compiler::frontend::Language;
use crate::view::panes::View;

/// One input or command, and its output.
pub struct Interaction<'a> {
    pub language: Language,
    pub input: &'a str,
    /// The output that was printed before the views, and the output after them.
    pub output: [&'a str; 2],
    pub figure: Option<CompilationFigure<'a>>,
}

/// Accumulates the figures of a page.
#[derive(Default)]
pub struct SessionPage {
    figures: Vec<(usize, Markup)>,
}

impl SessionPage {
    /// `offset` is the byte offset of `interaction` in the lesson's Markdown.
    pub fn add_interaction(&mut self, offset: usize, interaction: &Interaction) {
        let mut markup = Markup::default();
        write!(markup, r#"<figure class="interaction">"#);
        match &interaction.figure {
            Some(figure) => {
                figure.write_html(&mut markup, |out, panes| interaction.write_with_views(out, panes))
            }
            None => interaction.write_as_text(&mut markup),
        }
        markup.write_output(interaction.output[1]);
        write!(markup, "</figure>");
        self.figures.push((offset, markup));
    }

    /// `name` is the page's title if `markdown` has no top-level heading.
    pub fn into_lesson_html(
        mut self,
        name: &str,
        markdown: &str,
        read_image: &mut markdown::ImageReader,
    ) -> String {
        self.figures.sort_by_key(|&(offset, _)| offset);
        let mut body = Markup::default();
        markdown::write_markdown(&mut body, markdown, self.figures, read_image);
        render_document("lesson", markdown::find_title(markdown).as_deref().unwrap_or(name), &[], &body)
    }

    pub fn into_session_html(self) -> String {
        let body = Markup(self.figures.into_iter().map(|(_, figure)| figure.0).collect());
        render_document("lesson", "A session", &[], &body)
    }
}

impl Interaction<'_> {
    fn write_as_text(&self, out: &mut Markup) {
        write!(
            out,
            r#"<div class="input">{}<kbd>{}</kbd></div>"#,
            self.format_prompt(),
            Escaped(&sanitize_lines(self.input))
        );
        out.write_output(self.output[0]);
    }

    fn write_with_views(&self, out: &mut Markup, panes: &PaneWriter) {
        let is_source = panes.context.compilation.source.text.trim() == self.input.trim();
        if is_source {
            write!(out, r#"<div class="input">{}"#, self.format_prompt());
            panes.write_source(out);
            write!(out, "</div>");
            out.write_output(self.output[0]);
        } else {
            // The input is a command that shows a file or an earlier input, so write the command and then the source
            // that it shows.
            self.write_as_text(out);
            write!(out, r#"<div class="input shown-source">"#);
            panes.write_source(out);
            write!(out, "</div>");
        }
        write!(out, r#"<div class="views">"#);
        panes.write_views(out, &View::ALL);
        write!(out, "</div>");
    }

    fn format_prompt(&self) -> String {
        format!("<b>{}&gt;</b>", self.language.get_name())
    }
}
