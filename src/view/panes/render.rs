//! Renders the views of a compilation to fit a screen: hides more categories of lines until they fit, and otherwise
//! truncates them.

use super::content::{FoldCategory, PaneContent, RenderContext};
use super::fold::{FoldPolicy, FoldSummary};
use super::missing_pane::describe_missing_panes;
use super::registry::{View, ViewSet};
use super::render_options::RenderOptions;
use crate::compiler::pipeline::Compilation;
use crate::compiler::source::{Sources, Span};
use crate::view::layout::arrange::arrange_panes;
use crate::view::layout::pane_row::PaneRow;
use crate::view::layout::viewport::Viewport;
use crate::view::layout::{Pane, PaneAlignment};
use crate::view::text::{Text, TextStyle};

/// A screen narrower than this width cannot hold a title, so the terminal wraps its rows.
const MIN_SCREEN_WIDTH: usize = 16;

/// The minimum width of an item in a horizontal pane, including its gutter and gap.
const MIN_ITEM_WIDTH: usize = 3;

const NOTE_PREFIX: &str = " … ";

/// Returns the rows of the screen. Stages that compilation did not reach have no pane.
pub fn render_views(compilation: &Compilation, sources: &Sources, options: &RenderOptions) -> Vec<Text> {
    if options.views.is_empty() {
        return Vec::new();
    }
    let context = options.create_context(compilation, sources);
    let contents = build_contents(&context, options.views);
    let absent: Vec<View> =
        options.views.iter().filter(|&view| contents.iter().all(|(shown, _)| *shown != view)).collect();
    let width = options.width.max(MIN_SCREEN_WIDTH);
    let reason = describe_missing_panes(compilation, &absent)
        .map_or(Vec::new(), |message| render_note(&message, width));
    let height = options.height.map(|height| height.saturating_sub(reason.len()));
    let viewport =
        Viewport { layout: options.layout, width, height, has_inline_titles: false, hides_captions: false };
    let mut rows = fit_to_viewport(&contents, options, viewport, context.has_single_function());
    rows.extend(reason);
    rows
}

fn fit_to_viewport(
    contents: &[(View, PaneContent)],
    options: &RenderOptions,
    viewport: Viewport,
    has_single_function: bool,
) -> Vec<Text> {
    let try_layout = |(policy, viewport): (FoldPolicy, Viewport)| {
        LayoutAttempt::new(contents, &options.focus, policy, &viewport)
    };
    let Some(height) = viewport.height else {
        let mut whole = try_layout((get_default_folding(options), viewport));
        if !options.has_folding_note {
            whole.note.clear();
        }
        return whole.into_rows();
    };

    let mut entries = contents.iter().flat_map(|(_, content)| &content.entries);
    let has_marks = entries.any(|entry| entry.is_within(&options.focus));
    let (attempts, fallback) = list_fallback_layouts(options, viewport, has_single_function, has_marks);
    if let Some(whole) = attempts.into_iter().map(try_layout).find(|attempt| attempt.can_fit(height)) {
        return whole.into_rows();
    }
    let last =
        omit_frontend_views(contents, &options.focus, fallback).unwrap_or_else(|| try_layout(fallback));
    if last.can_fit(height) {
        last.into_rows()
    } else {
        last.truncate_to_height(height, viewport.width).into_rows()
    }
}

/// If a diagram (CFG or live ranges) is requested, omits the front end's views so that the diagram need not be
/// truncated.
fn omit_frontend_views(
    contents: &[(View, PaneContent)],
    focus: &[Span],
    (policy, viewport): (FoldPolicy, Viewport),
) -> Option<LayoutAttempt> {
    let (frontend_views, code) = contents.split_at(
        contents.iter().position(|(view, _)| view.get_metadata().alignment == PaneAlignment::Aligned)?,
    );
    if frontend_views.is_empty() || code.iter().all(|(_, content)| content.render_filler.is_none()) {
        return None;
    }
    let titles: Vec<&str> = frontend_views.iter().map(|(view, _)| view.get_title()).collect();
    let note = render_note(
        &format!("{} and some lines of code folded; :show unfolds them", titles.join(", ")),
        viewport.width,
    );
    Some(LayoutAttempt { note, ..LayoutAttempt::new(code, focus, policy, &viewport) })
}

/// Returns every pane at full length, for a screen that scrolls them.
pub fn build_panes(
    compilation: &Compilation,
    sources: &Sources,
    options: &RenderOptions,
) -> Vec<(View, Pane)> {
    let context = options.create_context(compilation, sources);
    let build_pane = |(view, content): &(View, PaneContent)| {
        (
            *view,
            get_default_folding(options).build_pane(
                *view,
                content,
                &options.focus,
                usize::MAX,
                &mut FoldSummary::default(),
            ),
        )
    };
    build_contents(&context, options.views).iter().map(build_pane).collect()
}

fn build_contents<'a>(context: &'a RenderContext<'a>, views: ViewSet) -> Vec<(View, PaneContent<'a>)> {
    views.iter().filter_map(|view| Some((view, (view.get_metadata().build_content)(context)?))).collect()
}

fn get_default_folding(options: &RenderOptions) -> FoldPolicy {
    FoldPolicy {
        max_category: (!options.is_unfolded).then_some(FoldCategory::ErrorPaths),
        focus_radius: None,
    }
}

/// Returns the layouts to try, in decreasing order of height and detail, and the one to truncate if none fits.
fn list_fallback_layouts(
    options: &RenderOptions,
    initial: Viewport,
    has_single_function: bool,
    has_marks: bool,
) -> (Vec<(FoldPolicy, Viewport)>, (FoldPolicy, Viewport)) {
    let fold_through = |category| FoldPolicy {
        max_category: (!options.is_unfolded).then_some(category),
        focus_radius: None,
    };
    let compact = Viewport { has_inline_titles: true, ..initial };
    let minimal = Viewport { hides_captions: true, ..compact };
    let mut fallback = (fold_through(FoldCategory::Checks), minimal);
    let mut attempts = vec![
        (get_default_folding(options), initial),
        (get_default_folding(options), compact),
        (fold_through(FoldCategory::Entry), compact),
        (fold_through(FoldCategory::Epilogue), compact),
        (fold_through(FoldCategory::Epilogue), minimal),
        fallback,
    ];
    if has_single_function {
        attempts.push((fold_through(FoldCategory::Headers), minimal));
    }
    if has_marks {
        for radius in [8, 4, 2, 1, 0] {
            fallback =
                (FoldPolicy { focus_radius: Some(radius), ..fold_through(FoldCategory::Epilogue) }, minimal);
            attempts.push(fallback);
        }
    }
    (attempts, fallback)
}

/// The screen as rendered with one fold policy and viewport.
struct LayoutAttempt {
    pane_rows: Vec<PaneRow>,
    /// The rows of the note that describes the hidden lines.
    note: Vec<Text>,
}

impl LayoutAttempt {
    fn new(
        contents: &[(View, PaneContent)],
        focus: &[Span],
        policy: FoldPolicy,
        viewport: &Viewport,
    ) -> LayoutAttempt {
        let mut summary = FoldSummary::default();
        let mut panes = Vec::new();
        for (view, content) in contents {
            let lines_per_row = if view.get_metadata().alignment == PaneAlignment::Horizontal {
                viewport.width / MIN_ITEM_WIDTH
            } else {
                1
            };
            let limit = viewport.height.map_or(usize::MAX, |height| height.saturating_mul(lines_per_row));
            let mut pane = policy.build_pane(*view, content, focus, limit, &mut summary);
            if let Some(height) = viewport.height {
                // Text beyond one full screen is always truncated, so clip it before wrapping.
                let screen_cell_count = height.saturating_add(1).saturating_mul(viewport.width);
                for line in &mut pane.lines {
                    line.text = std::mem::take(&mut line.text).clip_to_width(screen_cell_count);
                }
            }
            panes.push(pane);
        }
        let note = summary.format_note(viewport.width - NOTE_PREFIX.chars().count());
        LayoutAttempt {
            pane_rows: arrange_panes(&panes, viewport),
            note: note.map_or(Vec::new(), |message| render_note(&message, viewport.width)),
        }
    }

    fn can_fit(&self, height: usize) -> bool {
        let rows = self.pane_rows.iter().map(PaneRow::get_height).sum::<usize>() + self.note.len();
        rows <= height && !self.pane_rows.iter().any(|pane_row| pane_row.is_truncated)
    }

    /// Truncates every pane row, so that a long first pane does not displace the others.
    fn truncate_to_height(mut self, height: usize, width: usize) -> LayoutAttempt {
        self.note = render_note("folded and cut to fit; :show prints everything", width);
        let heading_height: usize = self.pane_rows.iter().map(|pane_row| pane_row.heading.len()).sum();
        let heights =
            distribute_rows(&self.pane_rows, height.saturating_sub(heading_height + self.note.len()));
        let pane_row_count = self.pane_rows.len();
        for (index, (pane_row, height)) in self.pane_rows.iter_mut().zip(heights).enumerate() {
            let is_truncated = pane_row.is_truncated || height < pane_row.rows.len();
            pane_row.rows.truncate(height);
            // The last pane row needs no ellipsis, since the note follows it directly.
            match pane_row.rows.last_mut().filter(|_| is_truncated && index + 1 < pane_row_count) {
                Some(last) if pane_row.is_horizontal => _ = last.push(" …", TextStyle::Dim),
                Some(last) => *last = Text::from_styled(" …", TextStyle::Dim),
                None => {}
            }
        }
        self.pane_rows.retain(|pane_row| !pane_row.rows.is_empty());
        self
    }

    fn into_rows(self) -> Vec<Text> {
        self.pane_rows
            .into_iter()
            .flat_map(|pane_row| pane_row.heading.into_iter().chain(pane_row.rows))
            .chain(self.note)
            .collect()
    }
}

/// Distributes `row_count` rows round-robin. A horizontal pane is allocated its second row only after the other panes
/// are complete.
fn distribute_rows(pane_rows: &[PaneRow], rows: usize) -> Vec<usize> {
    let mut heights = vec![0; pane_rows.len()];
    for _ in 0..rows {
        let incomplete = (0..pane_rows.len()).filter(|&index| heights[index] < pane_rows[index].rows.len());
        match incomplete
            .min_by_key(|&index| (pane_rows[index].is_horizontal && heights[index] > 0, heights[index]))
        {
            Some(shortest) => heights[shortest] += 1,
            None => break,
        }
    }
    heights
}

fn render_note(message: &str, width: usize) -> Vec<Text> {
    Text::from_styled(&format!("{NOTE_PREFIX}{message}"), TextStyle::Dim).wrap_code(width)
}
