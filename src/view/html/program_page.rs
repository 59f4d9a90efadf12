//! The HTML page of a whole program.

use super::document::render_document;
use super::figure::CompilationFigure;
use super::markup::Markup;
use super::{panes, replay};
use crate::view::panes::View;

/// Renders the page of a whole program. `settings` describe how it was compiled.
pub fn render_program_page(title: &str, settings: &[String], figure: &CompilationFigure) -> String {
    let mut body = Markup::default();
    figure.write_html(&mut body, |out, panes| {
        if let Some(error) = &figure.compilation.error {
            out.write_diagnostic(error, figure.sources);
        }
        write!(out, r#"<div class="columns"><div class="column">"#);
        panes::write_pane_header(out, "source", "source", "point at anything, or tab to it");
        panes.write_source(out);
        write!(out, "</section>");
        panes.write_views(out, &[View::Tokens, View::Types]);
        if let Some(Ok(replay)) = &figure.replay {
            replay.write_outcome(out, figure.sources);
        }
        for column in [&[View::Ast, View::Cfg], &[View::Ir, View::Asm]] {
            write!(out, r#"</div><div class="column">"#);
            panes.write_views(out, column);
        }
        write!(out, "</div></div>");
        if let Some(replay) = &figure.replay {
            replay::write_replay(out, replay, panes.context);
        }
        panes.write_views(out, &[View::Live, View::Bytes]);
    });
    render_document("program", title, settings, &body)
}
