//! The options that select the views of a compilation, and the size to render them at.

use super::content::{RenderContext, has_only_definitions};
use super::radix::Radix;
use super::registry::{View, ViewSet};
use crate::compiler::pipeline::Compilation;
use crate::compiler::source::{Sources, Span};
use crate::view::layout::LayoutMode;
use crate::view::text::span_colors::SpanColors;

#[derive(Clone, Debug)]
pub struct RenderOptions {
    pub views: ViewSet,
    pub layout: LayoutMode,
    pub radix: Radix,
    pub width: usize,
    /// The maximum number of rows, if there is one.
    pub height: Option<usize>,
    /// Whether to show the lines of every fold category.
    pub is_unfolded: bool,
    /// Whether to end with a note that names the hidden categories, and the command that shows them.
    pub has_folding_note: bool,
    /// Lines that originate within these spans are marked. The spans are in source order.
    pub focus: Vec<Span>,
    /// The name of the only function to show.
    pub function: Option<String>,
}

impl RenderOptions {
    pub fn new(views: ViewSet, width: usize) -> RenderOptions {
        RenderOptions {
            views,
            layout: LayoutMode::Auto,
            radix: Radix::Hex,
            width,
            height: None,
            is_unfolded: false,
            has_folding_note: true,
            focus: Vec::new(),
            function: None,
        }
    }

    pub(in crate::view) fn create_context<'a>(
        &self,
        compilation: &'a Compilation,
        sources: &'a Sources,
    ) -> RenderContext<'a> {
        let function_filter =
            self.function.as_deref().zip(compilation.get_ir()).and_then(|(name, module)| {
                let index = module.functions.iter().rposition(|function| *function.name == *name)?;
                Some((index as u32, module.functions.raw[index].origin.span))
            });
        let is_adjacent = |view| self.views.contains(view) && self.layout != LayoutMode::Stacked;
        RenderContext {
            compilation,
            sources,
            span_colors: SpanColors::new(&compilation.frontend.ast),
            radix: self.radix,
            width: self.width,
            is_unbounded: self.is_unbounded(),
            has_adjacent_cfg: is_adjacent(View::Cfg),
            has_adjacent_ir: is_adjacent(View::Ir),
            has_adjacent_assembly: is_adjacent(View::Asm),
            function_filter,
            has_only_definitions: has_only_definitions(compilation),
        }
    }

    /// Returns these options for JSON and HTML, where views are independent and lines never wrap.
    pub fn to_unbounded(&self) -> RenderOptions {
        RenderOptions { layout: LayoutMode::Stacked, width: usize::MAX, ..self.clone() }
    }

    pub(super) fn is_unbounded(&self) -> bool {
        self.width == usize::MAX
    }
}
