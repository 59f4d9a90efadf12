//! A figure: the part of a page that shows one compilation.

use super::markup::Markup;
use super::panes::PaneWriter;
use super::passes::PassSlides;
use super::replay::Replay;
use super::span_links::SpanLinks;
use crate::compiler::pipeline::Compilation;
use crate::compiler::source::Sources;
use crate::view::panes::RenderOptions;
use crate::view::panes::content::RenderContext;

/// A compilation, and the options for showing it on a page.
pub struct CompilationFigure<'a> {
    pub compilation: &'a Compilation,
    pub sources: &'a Sources,
    pub options: RenderOptions,
    pub passes: Option<PassSlides<'a>>,
    /// The recorded run, or the reason why recording failed.
    pub replay: Option<Result<Replay, String>>,
}

impl<'a> CompilationFigure<'a> {
    pub fn new(
        compilation: &'a Compilation,
        sources: &'a Sources,
        options: RenderOptions,
    ) -> CompilationFigure<'a> {
        CompilationFigure { compilation, sources, options, passes: None, replay: None }
    }

    pub(super) fn create_context(&self) -> RenderContext<'a> {
        self.options.to_unbounded().create_context(self.compilation, self.sources)
    }

    pub(super) fn write_html(&self, out: &mut Markup, write_panes: impl FnOnce(&mut Markup, &PaneWriter)) {
        let context = self.create_context();
        let links = SpanLinks::new(self.compilation, &self.options.focus);
        write!(out, r#"<div class="compilation" data-ends="{:?}">"#, links.tree.subtree_ends);
        write_panes(out, &PaneWriter { context: &context, options: &self.options, links: &links });
        if let Some(passes) = &self.passes {
            passes.write_html(out, &context, &links);
        }
        write!(out, "</div>");
    }
}
