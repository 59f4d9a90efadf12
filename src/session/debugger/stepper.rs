//! `:step`: a full-screen debugger on a terminal, and a table of steps otherwise.

use super::step_mode::{StepMode, StepRequest};
use super::{BACKWARD_KEYS, FORWARD_KEYS, format_key_hints, resolve_input};
use crate::compiler::pipeline::Compilation;
use crate::compiler::source::Sources;
use crate::exec::{PauseReason, Tracer};
use crate::session::program_console::ProgramConsole;
use crate::session::stdin_replay::ReplayingConsole;
use crate::session::{Io, Session, SessionError};
use crate::system::{Console, ReadResult};
use crate::terminal::{ScreenBuffer, TerminalEvent};
use crate::trace::Recording;
use crate::view::debugger::{DebuggerScreen, NameCache, PaneCache, TraceInspector};
use crate::view::{RenderOptions, Text, TextStyle};
use crossterm::event::KeyCode;
use std::time::{Duration, Instant};

const MAX_TABLE_ROWS: usize = 1000;
/// How long the tracee runs between two polls of the keyboard.
const TIME_SLICE: Duration = Duration::from_millis(4);
const REDRAW_INTERVAL: Duration = Duration::from_millis(50);
const KEY_HINTS: &[(&str, &str)] = &[
    ("↓↑", "step"),
    ("→←", "IR"),
    ("n N", "over"),
    ("o O", "out"),
    ("End", "finish"),
    ("Home", "start"),
    ("q", "leave"),
];

pub fn step_input(session: &mut Session, text: &str) -> Result<(), SessionError> {
    if session.settings.is_interpreted() {
        let reason = "the interpreter makes no instructions to step; try `:engine native`";
        return Err(SessionError::Command(reason.into()));
    }
    let mut input = resolve_input(session, text)?;
    let mut compilation = session.compile_for_views(&input);
    if let Some(diagnostic) = compilation.error.take().or(compilation.run_error.take()) {
        return Err(diagnostic.into());
    }
    if !text.is_empty() {
        session
            .assemble_and_warn(&compilation, &mut input)
            .map_err(|error| SessionError::from_tool_error(error, &compilation))?;
    }
    let (workspace, sources) = session.get_workspace_and_sources();
    let lines_read = workspace.get_lines_read(input.source);
    let (tracer, compilations) = workspace.start_tracer(compilation, input.edit, sources)?;
    let mut replay_console = lines_read.as_ref().map(ReplayingConsole::new);
    if !session.io.has_full_screen() {
        return print_table(session, tracer, &compilations, replay_console);
    }
    let stepper = Stepper {
        tracer,
        compilations: &compilations,
        sources: &session.sources,
        render_options: session.settings.to_render_options(session.io.get_screen_size()),
        pane_caches: compilations.iter().map(|_| None).collect(),
        names: NameCache::default(),
        step_index: 0,
        baseline_index: 0,
        pending_request: None,
        input_line: None,
        is_in_lesson: session.io.is_scripted(),
    };
    stepper.run_event_loop(
        &mut ScreenBuffer::open(session.settings.create_stdout_renderer())?,
        replay_console.as_mut(),
    )
}

fn print_table(
    session: &mut Session,
    tracer: Tracer,
    compilations: &[Compilation],
    replay_console: Option<ReplayingConsole>,
) -> Result<(), SessionError> {
    let recording = match replay_console {
        Some(mut replay_console) => tracer.record_steps(&mut replay_console, MAX_TABLE_ROWS),
        None => tracer.record_steps(
            &mut ProgramConsole::new(&mut session.io, &mut session.queue, &session.settings),
            MAX_TABLE_ROWS,
        ),
    }?;
    let run = TraceInspector {
        recording: &recording,
        compilations,
        sources: &session.sources,
        names: &NameCache::default(),
    };
    session.print_rows(&run.render_table(MAX_TABLE_ROWS))?;
    match (recording.outcome, &compilations[0].frontend.result) {
        (None, _) => {
            let note =
                format!("… the table ends after {MAX_TABLE_ROWS} steps; on a terminal, `:step` goes on");
            session.print_rows(&[Text::from_styled(&note, TextStyle::Dim)])
        }
        (Some(Err(error)), _) => Err(error.into()),
        (Some(Ok(Some(value))), Some(result)) => session.print_value(&value, &result.name),
        (Some(Ok(_)), _) => Ok(()),
    }
}

struct Stepper<'a> {
    tracer: Tracer,
    compilations: &'a [Compilation],
    sources: &'a Sources,
    render_options: RenderOptions,
    /// One cache for each element of `compilations`, created when the run first enters that compilation.
    pane_caches: Vec<Option<PaneCache>>,
    names: NameCache,
    /// The index of the displayed step. One past the last step shows the run's outcome.
    step_index: usize,
    /// The index of the step against which changes are highlighted.
    baseline_index: usize,
    /// A request that the recorded steps do not satisfy yet. `Some(None)` stops at the next step.
    pending_request: Option<Option<StepRequest>>,
    /// The line being typed for the program's standard input.
    input_line: Option<String>,
    is_in_lesson: bool,
}

impl Stepper<'_> {
    fn run_event_loop(
        mut self,
        screen_buffer: &mut ScreenBuffer,
        mut replay_console: Option<&mut ReplayingConsole>,
    ) -> Result<(), SessionError> {
        self.pending_request = Some(None);
        let mut last_draw_time = Instant::now();
        loop {
            self.run_time_slice(&mut replay_console)?;
            let is_busy = self.pending_request.is_some() && self.input_line.is_none();
            if !is_busy || last_draw_time.elapsed() >= REDRAW_INTERVAL {
                let rows = self.render_screen(screen_buffer.create_screen(self.format_footer()));
                screen_buffer.draw_rows(&rows)?;
                last_draw_time = Instant::now();
            }
            match screen_buffer.read_event(!is_busy)? {
                TerminalEvent::Quit => return Ok(()),
                TerminalEvent::Key(key) if self.input_line.is_some() => self.handle_input_key(key),
                TerminalEvent::Key(KeyCode::Char('q') | KeyCode::Esc) if !is_busy => return Ok(()),
                TerminalEvent::Key(KeyCode::Char('q')) => return Ok(()),
                TerminalEvent::Key(_) if is_busy && self.tracer.recording().count_steps() > 0 => {
                    self.pending_request = None
                }
                TerminalEvent::Key(_) if is_busy => {}
                TerminalEvent::Key(key) if self.is_in_lesson && self.is_move_out_of_range(key) => {
                    return Ok(());
                }
                TerminalEvent::Key(key) => self.handle_key(key),
                TerminalEvent::Idle => {}
            }
        }
    }

    fn run_time_slice(
        &mut self,
        replay_console: &mut Option<&mut ReplayingConsole>,
    ) -> Result<(), SessionError> {
        let (Some(request), None) = (&self.pending_request, &self.input_line) else { return Ok(()) };
        let compilations = self.compilations;
        let mut is_satisfied = |recording: &Recording| {
            request
                .as_ref()
                .zip(recording.steps.back())
                .is_none_or(|(request, step)| request.is_satisfied_by(step, compilations))
        };
        // The first time slice of a request is longer, so that keys typed ahead do not cancel it.
        let is_starting = request.as_ref().is_none_or(|request| {
            request.mode != StepMode::Continue && self.step_index == self.baseline_index
        });
        let pause_reason = self.tracer.advance(
            Instant::now() + if is_starting { 50 * TIME_SLICE } else { TIME_SLICE },
            &mut is_satisfied,
        )?;
        let count = self.tracer.recording().count_steps();
        self.step_index = if pause_reason == PauseReason::Ended { count } else { count.saturating_sub(1) };
        match (pause_reason, replay_console) {
            (PauseReason::ReachedTarget | PauseReason::Ended, _) => self.pending_request = None,
            (PauseReason::NeedsLine, Some(replay_console)) => {
                self.tracer.send_line(replay_console.read_line())
            }
            (PauseReason::NeedsLine, None) => self.input_line = Some(String::new()),
            (PauseReason::TimedOut, _) => {}
        }
        Ok(())
    }

    fn is_at_end(&self) -> bool {
        self.tracer.recording().get_step(self.step_index).is_none()
    }

    fn is_move_out_of_range(&self, key: KeyCode) -> bool {
        FORWARD_KEYS.contains(&key) && self.is_at_end()
            || BACKWARD_KEYS.contains(&key) && self.step_index == self.tracer.recording().dropped_step_count
    }

    fn handle_key(&mut self, key: KeyCode) {
        match key {
            KeyCode::Down | KeyCode::PageDown | KeyCode::Enter | KeyCode::Char(' ' | 'j' | 's') => {
                self.step_forward(StepMode::Instruction)
            }
            KeyCode::Up | KeyCode::PageUp | KeyCode::Backspace | KeyCode::Char('k' | 'S') => {
                self.step_backward(StepMode::Instruction)
            }
            KeyCode::Right | KeyCode::Char('l') => self.step_forward(StepMode::IrInstruction),
            KeyCode::Left | KeyCode::Char('h') => self.step_backward(StepMode::IrInstruction),
            KeyCode::Char('n') => self.step_forward(StepMode::Over),
            KeyCode::Char('N') => self.step_backward(StepMode::Over),
            KeyCode::Char('o') => self.step_forward(StepMode::Out),
            KeyCode::Char('O') => self.step_backward(StepMode::Out),
            KeyCode::End | KeyCode::Char('G') => self.step_forward(StepMode::Continue),
            KeyCode::Home | KeyCode::Char('g') => self.step_backward(StepMode::Continue),
            _ => {}
        }
    }

    fn step_forward(&mut self, mode: StepMode) {
        let recording = self.tracer.recording();
        let Some(origin) = recording.get_step(self.step_index).cloned() else { return };
        let request = StepRequest { mode, origin };
        self.baseline_index = self.step_index;
        let is_target = |&step_index: &usize| {
            recording
                .get_step(step_index)
                .is_some_and(|step| request.is_satisfied_by(step, self.compilations))
        };
        match (self.step_index + 1..recording.count_steps()).find(is_target) {
            Some(step_index) => self.step_index = step_index,
            None => self.pending_request = Some(Some(request)),
        }
    }

    fn step_backward(&mut self, mode: StepMode) {
        let recording = self.tracer.recording();
        let Some(origin) = recording.get_step(self.step_index).or(recording.steps.back()).cloned() else {
            return;
        };
        let find_previous_stop = |step_index: usize, request: StepRequest| {
            let is_target = |&step_index: &usize| {
                recording
                    .get_step(step_index)
                    .is_some_and(|step| request.is_satisfied_by(step, self.compilations))
            };
            (recording.dropped_step_count..step_index).rev().find(is_target)
        };
        let mut step_index = find_previous_stop(self.step_index, StepRequest { mode, origin })
            .unwrap_or(recording.dropped_step_count);
        if let (StepMode::IrInstruction, Some(last)) = (mode, recording.get_step(step_index)) {
            // `step_index` is the end of the previous IR instruction. Move to its start, where stepping forward stops.
            let previous_stop = find_previous_stop(step_index, StepRequest { mode, origin: last.clone() });
            step_index = previous_stop.map_or(recording.dropped_step_count, |index| index + 1);
        }
        (self.step_index, self.baseline_index) = (step_index, step_index.saturating_sub(1));
    }

    fn handle_input_key(&mut self, key: KeyCode) {
        let Some(input_line) = &mut self.input_line else { return };
        let read_result = match key {
            KeyCode::Char(character) => return input_line.push(character),
            KeyCode::Backspace => {
                input_line.pop();
                return;
            }
            KeyCode::Enter => ReadResult::Line(format!("{input_line}\n").into()),
            KeyCode::Esc => ReadResult::End,
            _ => return,
        };
        self.input_line = None;
        self.tracer.send_line(read_result);
    }

    fn format_footer(&self) -> Text {
        match (&self.input_line, &self.pending_request) {
            (Some(input_line), _) => {
                let mut row = format_key_hints(&[("the program reads a line", "(Esc ends its input):")]);
                row.push(input_line, TextStyle::Plain).push("▏", TextStyle::Mark);
                row
            }
            (None, Some(_)) => format_key_hints(&[("running…", "any key stops"), ("q", "leave")]),
            (None, None) if self.is_in_lesson && self.is_at_end() => {
                format_key_hints(&[("space", "back to the lesson"), ("↑", "step back"), ("Home", "start")])
            }
            (None, None) => format_key_hints(KEY_HINTS),
        }
    }

    fn render_screen(&mut self, screen: DebuggerScreen) -> Vec<Text> {
        let recording = self.tracer.recording();
        let object_index = recording
            .get_step(self.step_index)
            .or(recording.steps.back())
            .map_or(0, |step| step.object_index);
        let panes = self.pane_caches[object_index].get_or_insert_with(|| {
            PaneCache::build_for_stepper(&self.compilations[object_index], self.sources, &self.render_options)
        });
        let run = TraceInspector {
            recording,
            compilations: self.compilations,
            sources: self.sources,
            names: &self.names,
        };
        screen.render_stepper(run, panes, self.step_index, self.baseline_index)
    }
}
