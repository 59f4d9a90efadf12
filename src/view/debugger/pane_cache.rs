//! A compilation's panes, rendered once, so that a key press only copies the visible lines.

use super::scroll_panel::{distribute_width, measure_line, render_panel};
use crate::compiler::codegen::LineRole;
use crate::compiler::isa::{self, Register};
use crate::compiler::pipeline::Compilation;
use crate::compiler::source::Sources;
use crate::view::layout::{Pane, PaneLine};
use crate::view::panes::{RenderOptions, View, build_panes};
use crate::view::text::{Text, TextStyle};

/// A pane's preferred width fits this percentage of its lines without wrapping.
const WIDTH_PERCENTILE: usize = 98;

pub struct PaneCache {
    pub(super) panes: Vec<CachedPane>,
    /// The registers that the code uses.
    pub(super) registers: Vec<Register>,
}

pub(super) struct CachedPane {
    pub view: View,
    pub pane: Pane,
    pub width: usize,
}

impl PaneCache {
    pub fn build_for_stepper(
        compilation: &Compilation,
        sources: &Sources,
        options: &RenderOptions,
    ) -> PaneCache {
        PaneCache::new(compilation, sources, options, &[View::Ir, View::Asm, View::Bytes])
    }

    pub fn build_for_explorer(
        compilation: &Compilation,
        sources: &Sources,
        options: &RenderOptions,
    ) -> PaneCache {
        PaneCache::new(
            compilation,
            sources,
            options,
            &[View::Tokens, View::Ast, View::Ir, View::Asm, View::Bytes],
        )
    }

    fn new(
        compilation: &Compilation,
        sources: &Sources,
        options: &RenderOptions,
        views: &[View],
    ) -> PaneCache {
        let options = RenderOptions {
            is_unfolded: true,
            radix: options.radix,
            ..RenderOptions::new(views.iter().copied().collect(), options.width)
        };
        let listing = compilation.get_listing();
        let is_directive = |line: &PaneLine| {
            listing
                .zip(line.listing_line)
                .is_some_and(|(listing, index)| listing.lines[index].role == LineRole::Directive)
        };
        let panes = build_panes(compilation, sources, &options).into_iter().filter_map(|(view, mut pane)| {
            pane.lines.retain(|line| !is_directive(line));
            CachedPane::new(view, pane)
        });
        PaneCache {
            panes: panes.collect(),
            registers: listing.map_or_else(Vec::new, isa::list_used_registers),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.panes.is_empty()
    }
}

impl CachedPane {
    pub fn new(view: View, pane: Pane) -> Option<CachedPane> {
        let mut widths: Vec<usize> = pane.lines.iter().map(|line| measure_line(&line.text)).collect();
        widths.sort_unstable();
        let percentile_width = *widths.get(widths.len() * WIDTH_PERCENTILE / 100)?;
        let width = percentile_width.max(pane.title.len() + 1);
        Some(CachedPane { view, pane, width })
    }

    /// Returns the lines within `radius` of the line at index `center`.
    pub fn extract_window(
        &self,
        center: usize,
        radius: usize,
        current: Option<usize>,
        is_highlighted: impl Fn(&PaneLine) -> bool,
    ) -> Pane {
        let nearby =
            self.pane.lines.iter().enumerate().take(center + radius + 1).skip(center.saturating_sub(radius));
        let lines = nearby.map(|(index, line)| {
            let is_current = current == Some(index);
            let text =
                if is_current { line.text.clone().with_style(TextStyle::Current) } else { line.text.clone() };
            PaneLine { text, is_marked: is_current || is_highlighted(line), ..line.clone() }
        });
        Pane {
            title: self.pane.title,
            alignment: self.pane.alignment,
            lines: lines.collect(),
            omitted_count: 0,
        }
    }

    /// Returns the index of the line that is aligned with `other`.
    pub fn find_aligned_line(&self, other: &PaneLine) -> usize {
        let found = self.pane.lines.partition_point(|line| match line.listing_line.zip(other.listing_line) {
            Some((own_index, other_index)) => own_index < other_index,
            None => line.position < other.position,
        });
        found.min(self.pane.lines.len() - 1)
    }
}

/// Whether two lines of aligned panes show the same assembly line or, failing that, the same IR instruction.
pub(super) fn is_same_code(left: &PaneLine, other: &PaneLine) -> bool {
    left.listing_line
        .zip(other.listing_line)
        .map_or(left.position == other.position, |(left, other)| left == other)
}

/// Renders the `extract_window` of each of `panes`, side by side in `width` cells.
pub(super) fn render_cached_panes(
    panes: &[&CachedPane],
    width: usize,
    height: usize,
    extract_window: impl Fn(&CachedPane) -> Pane,
) -> Vec<Text> {
    let widths = distribute_width(panes.iter().map(|cached| cached.width).collect(), width);
    render_panel(panes.iter().map(|cached| extract_window(cached)).zip(widths).collect(), height)
}
