//! The content of a view, before folding and rendering.
//!
//! Folding needs only each line's metadata, so text is rendered lazily: the first page of a large program formats one
//! page of lines.

use super::radix::Radix;
use crate::compiler::frontend::TokenClass;
use crate::compiler::ir;
use crate::compiler::ir::IrLocation;
use crate::compiler::pipeline::Compilation;
use crate::compiler::source::{Origin, Sources, Span};
use crate::view::layout::PaneLine;
use crate::view::text::span_colors::SpanColors;
use crate::view::text::{Text, TextStyle};
use enumset::EnumSetType;
use std::rc::Rc;

/// The compilation that is being shown, and the settings that each view's content depends on.
pub struct RenderContext<'a> {
    pub compilation: &'a Compilation,
    pub sources: &'a Sources,
    pub span_colors: SpanColors,
    pub radix: Radix,
    pub width: usize,
    /// Whether the width is unlimited, so that no line is truncated.
    pub is_unbounded: bool,
    pub has_adjacent_cfg: bool,
    pub has_adjacent_ir: bool,
    pub has_adjacent_assembly: bool,
    /// The IR index and the span of the only function to show, or `None` to show all.
    pub(super) function_filter: Option<(u32, Span)>,
    pub(super) has_only_definitions: bool,
}

impl<'a> RenderContext<'a> {
    pub fn is_unfiltered(&self) -> bool {
        self.function_filter.is_none()
    }

    pub fn is_span_visible(&self, span: Span) -> bool {
        self.function_filter.is_none_or(|(_, function)| function.contains(span))
    }

    pub fn is_position_visible(&self, position: IrLocation) -> bool {
        self.function_filter.is_none_or(|(index, _)| position.function == index)
    }

    /// Yields the visible functions, or returns `None` if compilation produced no IR.
    pub fn iterate_functions(&self) -> Option<impl Iterator<Item = (ir::FunctionId, &'a ir::Function)>> {
        let functions = self.compilation.get_ir()?.functions.iter_enumerated();
        Some(functions.filter(|&(id, _)| self.is_position_visible(IrLocation::from_function_header(id))))
    }

    /// A single function's header is redundant, and so can be folded.
    pub fn has_single_function(&self) -> bool {
        self.function_filter.is_some()
            || self.compilation.get_ir().is_some_and(|module| module.functions.len() == 1)
    }

    /// Creates the entry of a line of IR or assembly. `category` is its fold category within its function.
    pub fn create_code_entry(
        &self,
        item: usize,
        origin: Origin,
        position: IrLocation,
        category: Option<FoldCategory>,
    ) -> LineEntry {
        let is_in_empty_entry = self.has_only_definitions && position.function == ir::ENTRY.raw();
        let fold_category =
            category.into_iter().chain(is_in_empty_entry.then_some(FoldCategory::Entry)).min();
        LineEntry {
            call_site: origin.call_site,
            position: Some(position),
            fold_category,
            ..LineEntry::new(item, origin.span)
        }
    }

    pub fn get_span_style(&self, span: Span) -> TextStyle {
        self.span_colors.get_color(span).map_or(TextStyle::Plain, TextStyle::SpanColor)
    }
}

/// Whether the input defines functions and has no other code, so that its `entry` does nothing.
pub(super) fn has_only_definitions(compilation: &Compilation) -> bool {
    let functions = compilation.get_ir().into_iter().flat_map(|module| module.functions.iter().skip(1));
    let mut spans: Vec<Span> = functions.map(|function| function.origin.span).collect();
    spans.sort_unstable();
    let is_trivia = |class| matches!(class, TokenClass::Punctuation | TokenClass::Comment);
    !spans.is_empty()
        && compilation
            .frontend
            .tokens
            .iter()
            .all(|token| is_trivia(token.class) || token.span.is_within_any(&spans))
}

pub struct PaneContent<'a> {
    pub entries: Vec<LineEntry>,
    /// Renders the item that has the given index.
    pub render_item: ItemRenderer<'a>,
    /// For a diagram, renders an item's [`PaneLine::filler`].
    pub render_filler: Option<ItemRenderer<'a>>,
}

type ItemRenderer<'a> = Box<dyn Fn(usize) -> Text + 'a>;

/// The metadata of one line.
#[derive(Clone, Copy)]
pub struct LineEntry {
    /// The index of the token, node or line that this entry shows.
    pub item: usize,
    pub span: Span,
    /// For inlined code, the span of the call site.
    pub call_site: Option<Span>,
    pub caption: Option<&'static str>,
    pub position: Option<IrLocation>,
    pub listing_line: Option<usize>,
    pub fold_category: Option<FoldCategory>,
}

/// The categories of lines that can be hidden, in the order in which they are hidden when the panes do not fit.
#[derive(Debug, EnumSetType, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum FoldCategory {
    Directives,
    #[strum(serialize = "error paths")]
    ErrorPaths,
    /// The `entry` of an input that only defines functions.
    Entry,
    Prologue,
    Epilogue,
    Checks,
    Headers,
}

impl LineEntry {
    pub fn new(item: usize, span: Span) -> LineEntry {
        LineEntry {
            item,
            span,
            call_site: None,
            caption: None,
            position: None,
            listing_line: None,
            fold_category: None,
        }
    }

    /// Returns `None` for a directive, which belongs to the whole file.
    pub fn get_source_span(&self) -> Option<Span> {
        (self.fold_category != Some(FoldCategory::Directives)).then_some(self.span)
    }

    pub fn is_within(&self, focus: &[Span]) -> bool {
        self.get_source_span().into_iter().chain(self.call_site).any(|span| span.is_within_any(focus))
    }
}

impl<'a> PaneContent<'a> {
    pub fn new(entries: Vec<LineEntry>, render_item: impl Fn(usize) -> Text + 'a) -> PaneContent<'a> {
        PaneContent { entries, render_item: Box::new(render_item), render_filler: None }
    }

    /// Creates the content of a diagram, in which each entry's `item` is an index into `rows`.
    pub fn from_diagram<Row: 'a>(
        entries: Vec<LineEntry>,
        rows: Vec<Row>,
        render_item: impl Fn(&Row) -> Text + 'a,
        render_filler: impl Fn(&Row) -> Text + 'a,
    ) -> PaneContent<'a> {
        let rows = Rc::new(rows);
        let filler_rows = rows.clone();
        PaneContent {
            entries,
            render_item: Box::new(move |item| render_item(&rows[item])),
            render_filler: Some(Box::new(move |item| render_filler(&filler_rows[item]))),
        }
    }

    pub fn render_line(&self, entry: &LineEntry, focus: &[Span]) -> PaneLine {
        let span = entry.get_source_span();
        let text = (self.render_item)(entry.item).with_span(span);
        PaneLine {
            text,
            filler: self.render_filler.as_ref().map(|render_item| render_item(entry.item)),
            caption: entry.caption,
            span,
            position: entry.position,
            listing_line: entry.listing_line,
            is_marked: entry.is_within(focus),
        }
    }
}
