//! The screen of `:step`. The machine's state is to the right of the code on a wide screen, and below it on a narrow
//! one.

use super::inspector::TraceInspector;
use super::pane_cache::{CachedPane, PaneCache, is_same_code, render_cached_panes};
use super::screen::DebuggerScreen;
use super::scroll_panel::{MARGIN_WIDTH, join_panels, render_panel, render_single_pane};
use super::source_panel::{compute_source_height, render_source_panel};
use super::state_panes;
use crate::compiler::isa::DISPLAYED_REGISTERS;
use crate::trace::Step;
use crate::view::explain;
use crate::view::layout::{Pane, PaneLine};
use crate::view::panes::View;
use crate::view::text::{Text, TextStyle};

const STATE_WIDTH: usize = 48;
const MIN_HEIGHT_FOR_ALL_REGISTERS: usize = 40;
/// Below this body height and this register count, one row is moved from the state panel to the code panel.
const SHORT_BODY_HEIGHT: usize = 24;
const SMALL_REGISTER_COUNT: usize = 6;

/// Renders the panels for one step of a recording.
struct StepRenderer<'a> {
    inspector: TraceInspector<'a>,
    cache: &'a PaneCache,
    step: &'a Step,
    /// The step against which changes are marked.
    baseline: &'a Step,
    output_length: usize,
}

impl DebuggerScreen {
    /// Renders the state before step `step_index` or, past the last step, the run's outcome. `cache` has the panes of
    /// that step's object. Changes are marked against step `baseline_index`.
    pub fn render_stepper(
        &self,
        inspector: TraceInspector,
        cache: &PaneCache,
        step_index: usize,
        baseline_index: usize,
    ) -> Vec<Text> {
        let recording = inspector.recording;
        let outcome = recording.outcome.as_ref().filter(|_| step_index >= recording.count_steps());
        let Some(step) = recording.get_step(step_index).or(recording.steps.back()) else {
            return self.render_frame(
                Text::from_styled(" starting", TextStyle::Dim),
                Text::default(),
                |_| Vec::new(),
            );
        };
        let baseline = recording.get_step(baseline_index).unwrap_or(step);
        let output_length =
            if outcome.is_some() { recording.count_output_bytes() } else { step.output_length };
        let renderer = StepRenderer { inspector, cache, step, baseline, output_length };

        let progress = match outcome {
            Some(Ok(_)) => format!("finished after {} steps", recording.count_steps()),
            Some(Err(_)) => format!("trapped at step {}", recording.count_steps()),
            None if step_index == recording.dropped_step_count && step_index > 0 => {
                format!("step {}, the oldest kept", step_index + 1)
            }
            None => format!("step {}", step_index + 1),
        };
        let mut caption = Text::from_plain(" ");
        match outcome {
            Some(Ok(Some(value))) => caption.push("=> ", TextStyle::Dim).push(value, TextStyle::Value),
            Some(Ok(None)) => caption.push("The run is over.", TextStyle::Plain),
            Some(Err(error)) => caption
                .push("error", TextStyle::Error)
                .push(&format!(": {}", error.message), TextStyle::Plain),
            None => caption.push(&renderer.explain_instruction(), TextStyle::Plain),
        };
        self.render_frame(renderer.render_status(&progress, self.columns), caption, |height| {
            if self.is_wide() {
                renderer.render_wide_layout(self.columns, height)
            } else {
                renderer.render_narrow_layout(self.columns, height)
            }
        })
    }
}

impl StepRenderer<'_> {
    fn explain_instruction(&self) -> String {
        explain::describe_line(&self.inspector.compilations[self.step.object_index], self.step.line_index)
            .unwrap_or_default()
    }

    /// Renders `progress`, the function and the call depth, with the flags right-aligned.
    fn render_status(&self, progress: &str, columns: usize) -> Text {
        let function = self.inspector.get_function_name(self.step.object_index, self.step.line_index);
        let mut status = Text::from_styled(&format!(" {progress}"), TextStyle::Title);
        status.push(&format!(" · {function} · depth {}", self.step.depth), TextStyle::Dim);
        let flags = state_panes::render_flags(self.step, self.baseline);
        let available_width = columns.saturating_sub(flags.width() + 1);
        let mut status = status.truncate_with_ellipsis(available_width);
        status.pad_to_width(available_width).append(flags);
        status
    }

    fn render_wide_layout(&self, columns: usize, height: usize) -> Vec<Text> {
        let width = columns + 1 - STATE_WIDTH;
        let source_height = self.compute_source_height(height);
        // Keep the bytes pane if the panes exceed `width` by at most an eighth.
        let preferred_width: usize = self.cache.panes.iter().map(|cached| cached.width + MARGIN_WIDTH).sum();
        let panes = if preferred_width <= width + width / 8 {
            self.cache.panes.iter().collect()
        } else {
            self.list_panes_without_bytes()
        };
        let code = [
            self.render_source(width, source_height),
            self.render_code(&panes, width, height - source_height),
        ];

        let mut shown = self.cache.registers.clone();
        if height >= MIN_HEIGHT_FOR_ALL_REGISTERS {
            shown.retain(|register| register.is_float());
            shown.splice(..0, DISPLAYED_REGISTERS);
        }
        let registers = self.inspector.render_registers(&shown, self.step, self.baseline);
        let register_height = (registers.len() + 1).min(height / 2);
        let output_height = height / 6 + 1;
        let state = [
            render_single_pane("registers", registers, STATE_WIDTH, register_height),
            self.render_stack(STATE_WIDTH, height - register_height - output_height),
            self.render_output(STATE_WIDTH, output_height),
        ];
        join_panels(code.concat(), width, state.concat())
    }

    fn render_narrow_layout(&self, columns: usize, height: usize) -> Vec<Text> {
        let width = columns + 1;
        let source_height = self.compute_source_height(height);
        let source_width = width - width / 4;
        let source = self.render_source(source_width, source_height);
        let top = join_panels(source, source_width, self.render_output(width / 4, source_height));

        let is_state_small = height < SHORT_BODY_HEIGHT && self.cache.registers.len() < SMALL_REGISTER_COUNT;
        let state_height = (height - source_height) / 2 - usize::from(is_state_small);
        let code =
            self.render_code(&self.list_panes_without_bytes(), width, height - source_height - state_height);
        [top, code, self.render_registers_and_stack(width, state_height)].concat()
    }

    /// Registers take two columns if one is too short, except in Scheme, whose decoded values need the width.
    fn render_registers_and_stack(&self, width: usize, height: usize) -> Vec<Text> {
        let lines = self.inspector.render_registers(&self.cache.registers, self.step, self.baseline);
        let (columns, column_width) = if self.inspector.is_scheme() {
            (vec![lines], width * 4 / 9)
        } else if lines.len() < height {
            (vec![lines], width * 3 / 8)
        } else {
            (lines.chunks(lines.len().div_ceil(2)).map(<[PaneLine]>::to_vec).collect(), width * 2 / 7 - 1)
        };
        let left_width = columns.len() * column_width;
        let create_pane =
            |lines| (Pane::from_lines("registers", truncate_lines(lines, column_width)), column_width);
        let registers = render_panel(columns.into_iter().map(create_pane).collect(), height);
        join_panels(registers, left_width, self.render_stack(width - left_width, height))
    }

    /// The height is the same for every step, so that the panels do not move.
    fn compute_source_height(&self, height: usize) -> usize {
        let heights = self
            .inspector
            .compilations
            .iter()
            .map(|compilation| compute_source_height(&compilation.source, height));
        heights.max().expect("a recording with a step has a compilation")
    }

    /// Code that was inlined from the library has no source, so its call site is shown.
    fn render_source(&self, width: usize, height: usize) -> Vec<Text> {
        let origin = self.inspector.get_line(self.step).origin;
        for span in [Some(origin.span), origin.call_site].into_iter().flatten() {
            if let Some(source) = self.inspector.sources.get(span.source) {
                return render_source_panel(source, Some(span), width, height);
            }
        }
        render_source_panel(&self.inspector.compilations[self.step.object_index].source, None, width, height)
    }

    fn list_panes_without_bytes(&self) -> Vec<&CachedPane> {
        self.cache.panes.iter().filter(|cached| cached.view != View::Bytes).collect()
    }

    fn render_code(&self, panes: &[&CachedPane], width: usize, height: usize) -> Vec<Text> {
        let position = Some(self.inspector.get_line(self.step).position);
        let current_line =
            PaneLine { position, listing_line: Some(self.step.line_index), ..PaneLine::default() };
        render_cached_panes(panes, width, height, |cached| {
            let center = cached.find_aligned_line(&current_line);
            let current = (cached.view == View::Asm).then_some(center);
            cached.extract_window(center, height, current, |line| is_same_code(line, &current_line))
        })
    }

    fn render_stack(&self, width: usize, height: usize) -> Vec<Text> {
        let mut lines = truncate_lines(self.inspector.render_stack(self.step, self.baseline), width);
        // If no slot changed, scroll a frame that is too tall to the slot that the instruction accesses.
        let accessed = self.step.operand_address.or(self.baseline.operand_address);
        if let Some(offset) = accessed.and_then(|address| address.checked_sub(self.step.stack_start))
            && !lines.iter().any(|line| line.is_marked)
        {
            let index = lines.len().saturating_sub(offset as usize / 8 + 1);
            lines.drain(..index.saturating_sub(height / 2).min(lines.len().saturating_sub(height - 1)));
        }
        render_single_pane("stack frame", lines, width, height)
    }

    fn render_output(&self, width: usize, height: usize) -> Vec<Text> {
        let lines = truncate_lines(self.inspector.render_output(self.output_length, height - 1), width);
        render_single_pane("output", lines, width, height)
    }
}

fn truncate_lines(lines: Vec<PaneLine>, width: usize) -> Vec<PaneLine> {
    let available_width = width.saturating_sub(MARGIN_WIDTH);
    lines
        .into_iter()
        .map(|line| PaneLine { text: line.text.truncate_with_ellipsis(available_width), ..line })
        .collect()
}
