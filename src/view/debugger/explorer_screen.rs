//! The screen of `:explore`: a cursor in one pane, and the corresponding code highlighted in all the others.

use super::pane_cache::{CachedPane, PaneCache, is_same_code, render_cached_panes};
use super::screen::DebuggerScreen;
use super::scroll_panel::{distribute_width, join_panels, render_panel};
use super::source_panel::{compute_source_height, render_source_panel};
use crate::compiler::pipeline::{CodeLine, Compilation, PassChange};
use crate::compiler::source::Span;
use crate::view::explain;
use crate::view::layout::{Pane, PaneAlignment, PaneLine};
use crate::view::panes::View;
use crate::view::text::{Text, TextStyle};
use similar::{Algorithm, DiffTag};

const TOKENS_BEFORE_FOCUS: usize = 4;
const NARROW_COLUMN_COUNT: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ExplorerCursor {
    pane_index: usize,
    line_index: usize,
}

/// The line under the cursor, and the span that selects the highlighted lines of other panes.
struct Selection<'a> {
    cached: &'a CachedPane,
    line_index: usize,
    line: &'a PaneLine,
    span: Option<Span>,
}

impl PaneCache {
    /// Returns a cursor at the root of the AST, if there is one.
    pub fn get_initial_cursor(&self) -> ExplorerCursor {
        ExplorerCursor {
            pane_index: self.panes.iter().position(|cached| cached.view != View::Tokens).unwrap_or(0),
            line_index: 0,
        }
    }

    pub fn move_vertically(&self, cursor: ExplorerCursor, lines: isize) -> ExplorerCursor {
        let last = self.panes[cursor.pane_index].pane.lines.len() - 1;
        ExplorerCursor { line_index: cursor.line_index.saturating_add_signed(lines).min(last), ..cursor }
    }

    /// Moves `cursor` by `offset` panes, to the corresponding line.
    pub fn move_horizontally(&self, cursor: ExplorerCursor, panes: isize) -> ExplorerCursor {
        let cached = cursor.pane_index.saturating_add_signed(panes).min(self.panes.len() - 1);
        ExplorerCursor {
            pane_index: cached,
            line_index: self.get_selection(cursor).find_center_line(&self.panes[cached]),
        }
    }

    /// Returns the cursor that corresponds to `cursor` in `other`, a cache of the same source.
    pub fn translate_cursor(&self, cursor: ExplorerCursor, other: &PaneCache) -> ExplorerCursor {
        let (selection, cached) = (self.get_selection(cursor), cursor.pane_index.min(other.panes.len() - 1));
        match other.panes[cached].view {
            View::Tokens | View::Ast => {
                other.move_vertically(ExplorerCursor { pane_index: cached, ..cursor }, 0)
            }
            _ => ExplorerCursor {
                pane_index: cached,
                line_index: selection.find_corresponding_line(&other.panes[cached]),
            },
        }
    }

    /// Returns a cache in which the code before and after `change` replaces the IR and all later panes.
    pub fn with_pass_diff(&self, change: &PassChange) -> PaneCache {
        let collect_texts =
            |rows: &'_ [CodeLine]| rows.iter().map(|row| row.text.clone()).collect::<Vec<String>>();
        let edits = similar::capture_diff_slices(
            Algorithm::Myers,
            &collect_texts(&change.before),
            &collect_texts(&change.after),
        );
        let (mut before, mut after) = (Vec::new(), Vec::new());
        for (tag, old, new) in edits.iter().map(|edit| edit.as_tag_tuple()) {
            let create_line = |row: &CodeLine, sign: &str, style| {
                let is_kept = tag == DiffTag::Equal;
                let mut text = if is_kept {
                    Text::from_styled("·", TextStyle::Rule)
                } else {
                    Text::from_styled(sign, style)
                };
                text.push(
                    &format!(" {}", row.text.trim_start()),
                    if is_kept { TextStyle::Plain } else { style },
                );
                PaneLine { text, span: Some(row.origin.span), ..PaneLine::default() }
            };
            before.extend(change.before[old].iter().map(|row| create_line(row, "-", TextStyle::Removed)));
            after.extend(change.after[new].iter().map(|row| create_line(row, "+", TextStyle::Added)));
        }
        let frontend_panes =
            self.panes.iter().filter(|cached| cached.pane.alignment != PaneAlignment::Aligned);
        let frontend_panes = frontend_panes.map(|cached| CachedPane { pane: cached.pane.clone(), ..*cached });
        let versions = [Pane::from_lines("before", before), Pane::from_lines("after", after)]
            .map(|pane| CachedPane::new(View::Ir, pane));
        PaneCache {
            panes: frontend_panes.chain(versions.into_iter().flatten()).collect(),
            registers: Vec::new(),
        }
    }

    fn get_selection(&self, cursor: ExplorerCursor) -> Selection<'_> {
        let cached = &self.panes[cursor.pane_index];
        let line = &cached.pane.lines[cursor.line_index];
        // An operator or keyword token generates no code, so use the span of its enclosing AST node.
        let tree = self.panes.iter().find(|tree| cached.view == View::Tokens && tree.view == View::Ast);
        let node = tree.and_then(|tree| tree.pane.lines[find_innermost_line(tree, line.span?)?].span);
        Selection { cached, line_index: cursor.line_index, line, span: node.or(line.span) }
    }
}

fn find_innermost_line(cached: &CachedPane, inner: Span) -> Option<usize> {
    let enclosing = cached.pane.lines.iter().enumerate().rev().filter_map(|(index, line)| {
        line.span.filter(|span| span.contains(inner)).map(|span| (index, span.end - span.start))
    });
    enclosing.min_by_key(|&(_, length)| length).map(|(index, _)| index)
}

impl Selection<'_> {
    fn is_aligned_with(&self, cached: &CachedPane) -> bool {
        self.cached.pane.alignment == PaneAlignment::Aligned
            && cached.pane.alignment == PaneAlignment::Aligned
    }

    fn contains_line(&self, line: &PaneLine) -> bool {
        self.span.zip(line.span).is_some_and(|(outer, inner)| outer.contains(inner))
    }

    fn is_highlighted(&self, cached: &CachedPane, line: &PaneLine) -> bool {
        match cached.view {
            _ if self.is_aligned_with(cached) => is_same_code(self.line, line),
            View::Ast if self.cached.view != View::Ast => line.span == self.span,
            _ => self.contains_line(line),
        }
    }

    fn find_center_line(&self, cached: &CachedPane) -> usize {
        match cached.view {
            _ if std::ptr::eq(cached, self.cached) => self.line_index,
            _ if self.is_aligned_with(cached) => cached.find_aligned_line(self.line),
            View::Ast => self.span.and_then(|span| find_innermost_line(cached, span)).unwrap_or(0),
            _ => self.find_corresponding_line(cached),
        }
    }

    /// Returns the first line of `cached` within the selected span or, failing that, of the innermost enclosing span.
    fn find_corresponding_line(&self, cached: &CachedPane) -> usize {
        let within = cached.pane.lines.iter().position(|line| self.contains_line(line));
        let find_enclosing_line = || {
            let span = cached.pane.lines[find_innermost_line(cached, self.span?)?].span;
            let is_header = |line: &PaneLine| line.position.is_some_and(|position| position.index == 0);
            cached.pane.lines.iter().position(|line| line.span == span && !is_header(line))
        };
        within.or_else(find_enclosing_line).unwrap_or(0)
    }

    fn get_cursor_line(&self, cached: &CachedPane) -> Option<usize> {
        std::ptr::eq(cached, self.cached).then_some(self.line_index)
    }

    /// Renders one row of tokens, which starts `TOKENS_BEFORE_FOCUS` before the selection unless all fit.
    fn render_token_row(&self, tokens: &CachedPane, width: usize) -> Text {
        let center = self.find_center_line(tokens);
        let total_width: usize = tokens.pane.lines.iter().take(width).map(|line| line.text.width() + 1).sum();
        let fits = " tokens ".len() + total_width <= width;
        let first = if fits { 0 } else { center.saturating_sub(TOKENS_BEFORE_FOCUS) };
        let window = tokens.extract_window(first + width, width, self.get_cursor_line(tokens), |line| {
            self.contains_line(line)
        });
        let mut row = Text::from_styled(" tokens", TextStyle::Title);
        row.push(if first > 0 { " …" } else { " " }, TextStyle::Dim);
        for line in window.lines {
            row.push(if line.is_marked { "▸" } else { " " }, TextStyle::Mark);
            row.append(if line.is_marked { line.text.into_bold() } else { line.text });
        }
        row
    }

    /// Aligned panes scroll together, and each other pane independently.
    fn render_columns(&self, panes: &[&CachedPane], width: usize, height: usize) -> Vec<Text> {
        let widths = distribute_width(panes.iter().map(|cached| cached.width).collect(), width);
        let first_aligned = panes
            .iter()
            .position(|cached| cached.pane.alignment == PaneAlignment::Aligned)
            .unwrap_or(panes.len());
        let (independent, aligned) = panes.split_at(first_aligned);
        let extract_window = |cached: &CachedPane, center| {
            cached.extract_window(center, height, self.get_cursor_line(cached), |line| {
                self.is_highlighted(cached, line)
            })
        };
        let mut right = aligned.first().map(|first| {
            let anchor = if self.is_aligned_with(first) {
                self.line
            } else {
                &first.pane.lines[self.find_center_line(first)]
            };
            // An expression that was optimized away is represented by the code of its enclosing expression.
            let is_optimized_away = !self.is_aligned_with(first) && !self.contains_line(anchor);
            render_cached_panes(aligned, widths[first_aligned..].iter().sum(), height, |cached| {
                let current = self.get_cursor_line(cached);
                cached.extract_window(
                    current.unwrap_or_else(|| cached.find_aligned_line(anchor)),
                    height,
                    current,
                    |line| {
                        self.is_highlighted(cached, line)
                            || is_optimized_away && line.position == anchor.position
                    },
                )
            })
        });
        for (cached, &width) in independent.iter().zip(&widths).rev() {
            let left =
                render_panel(vec![(extract_window(cached, self.find_center_line(cached)), width)], height);
            right = Some(match right {
                Some(right) => join_panels(left, width, right),
                None => left,
            });
        }
        right.unwrap_or_default()
    }
}

impl DebuggerScreen {
    /// `default_caption` is shown when the cursor is not on a line of assembly.
    pub fn render_explorer(
        &self,
        compilation: &Compilation,
        cache: &PaneCache,
        cursor: ExplorerCursor,
        title: &str,
        default_caption: &str,
    ) -> Vec<Text> {
        let selection = cache.get_selection(cursor);
        let mut status = Text::from_styled(&format!(" {title}"), TextStyle::Title);
        let (pane, count) = (selection.cached.pane.title, selection.cached.pane.lines.len());
        status.push(&format!(" · {pane}, {} of {count}", cursor.line_index + 1), TextStyle::Dim);
        let explanation =
            selection.line.listing_line.and_then(|line| explain::describe_line(compilation, line));
        let caption = Text::from_plain(&format!(" {}", explanation.as_deref().unwrap_or(default_caption)));

        let (tokens, mut panes): (Vec<&CachedPane>, Vec<&CachedPane>) =
            cache.panes.iter().partition(|cached| cached.view == View::Tokens);
        if !self.is_wide() && panes.len() > NARROW_COLUMN_COUNT {
            let is_in_machine_code = selection.line.listing_line.is_some();
            panes.remove(if is_in_machine_code { 0 } else { panes.len() - 1 });
        }
        self.render_frame(status, caption, |height| {
            let edit = compilation.get_handwritten().map(|handwritten| &handwritten.source);
            let source = edit.filter(|edit| selection.span.is_some_and(|span| span.source == edit.id));
            let mut rows = render_source_panel(
                source.unwrap_or(&compilation.source),
                selection.span,
                self.columns + 1,
                compute_source_height(&compilation.source, height),
            );
            rows.extend(tokens.iter().map(|tokens| selection.render_token_row(tokens, self.columns)));
            rows.extend(selection.render_columns(&panes, self.columns + 1, height - rows.len()));
            rows
        })
    }
}
