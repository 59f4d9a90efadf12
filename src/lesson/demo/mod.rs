//! Presents a lesson step by step, running each input.
//!
//! The screen and the session each have their own position in the lesson. Stepping back moves only the screen, which
//! shows cached output. The session is synchronized by a hidden replay when it is next needed. An input has real side
//! effects only on its first visible run; every other run is speculative.

mod demo_io;
mod keys;
mod steps;

use super::Lesson;
use crate::session::{Io, Session, Settings, TerminalIo, format_echo};
use crate::system::{Effects, FileOverlay};
use crate::terminal::{EchoGuard, ScreenSize};
use crate::view::{AnsiRenderer, Text, TextStyle};
use crossterm::terminal::{Clear, ClearType};
use crossterm::{cursor, execute};
use demo_io::{DemoIo, DemoMode, SharedDemoState};
use keys::DemoCommand;
use std::io::{self, Write};
use std::rc::Rc;
pub use steps::{DemoStep, split_into_steps};

/// The maximum width of prose, in columns. Longer lines are hard to read.
const MAX_PROSE_WIDTH: usize = 100;

/// Presents `lesson`. Without an interactive terminal, plays every step without waiting for keys.
pub fn play_demo(lesson: &Lesson, user_settings: &Settings) -> io::Result<()> {
    let Settings { theme, stdout_color: colour, width, .. } = *user_settings;
    let settings = Settings {
        theme,
        stdout_color: colour,
        stderr_color: colour,
        width,
        ..user_settings.to_lesson_settings(&lesson.name)
    };
    let steps = split_into_steps(lesson);
    let shared_state = Rc::<SharedDemoState>::default();
    let renderer = settings.create_stdout_renderer();
    let mut demo_io = DemoIo { terminal: TerminalIo::new()?, renderer, shared_state: shared_state.clone() };
    let is_interactive = demo_io.terminal.has_full_screen();
    let mut player = Player {
        session: Session::new(settings.clone(), &mut demo_io),
        outputs: steps.iter().map(|_| None).collect(),
        steps: &steps,
        settings,
        renderer,
        shared_state,
        is_interactive,
        shown_count: 0,
        executed_count: Some(0),
        overlay: Rc::default(),
        has_run_with_effects: vec![false; steps.len()],
    };
    if is_interactive {
        player.run_event_loop()
    } else {
        steps.iter().try_for_each(|_| player.show_next_step())
    }
}

struct Player<'a> {
    steps: &'a [DemoStep<'a>],
    session: Session<'a>,
    /// The session's initial settings.
    settings: Settings,
    renderer: AnsiRenderer,
    shared_state: Rc<SharedDemoState>,
    is_interactive: bool,
    /// The cached output of each step that has run.
    outputs: Vec<Option<CachedOutput>>,
    /// The number of steps that have been displayed.
    shown_count: usize,
    /// The number of steps that the session has executed, or `None` if the live prompt has changed its state.
    executed_count: Option<usize>,
    /// The files that speculative runs have written since the session began.
    overlay: Rc<FileOverlay>,
    has_run_with_effects: Vec<bool>,
}

#[derive(Default)]
struct CachedOutput {
    ansi_bytes: Vec<u8>,
    was_interrupted: bool,
    /// The screen size for which the output was rendered.
    screen_size: Option<ScreenSize>,
}

impl Player<'_> {
    fn run_event_loop(&mut self) -> io::Result<()> {
        self.seek_to_step(1)?;
        let mut is_quit_pending = false;
        loop {
            let command = keys::read_command(&self.format_status_line(is_quit_pending))?;
            match command {
                DemoCommand::Next => self.show_next_step()?,
                DemoCommand::Back => self.seek_to_step(self.shown_count.saturating_sub(1))?,
                DemoCommand::NextHeading => {
                    let next = self.list_headings().find(|&(index, _)| index >= self.shown_count);
                    self.seek_to_step(next.map_or(self.shown_count, |(index, _)| index + 1))?;
                }
                DemoCommand::PreviousHeading => {
                    self.seek_to_step(self.find_section_start(self.shown_count.saturating_sub(1)) + 1)?
                }
                DemoCommand::Start => self.seek_to_step(1)?,
                DemoCommand::End => self.seek_to_step(self.steps.len())?,
                DemoCommand::Contents => self.show_contents()?,
                DemoCommand::OpenPrompt => self.run_live_prompt()?,
                DemoCommand::Redraw => self.seek_to_step(self.shown_count)?,
                DemoCommand::RequestQuit if !is_quit_pending => {}
                DemoCommand::Quit | DemoCommand::RequestQuit => return Ok(()),
            }
            is_quit_pending = command == DemoCommand::RequestQuit;
        }
    }

    fn format_status_line(&self, is_quit_pending: bool) -> String {
        let next = match self.steps.get(self.shown_count) {
            None => "the end",
            Some(DemoStep::RunInput(..)) => "space runs it",
            Some(_) => "space goes on",
        };
        let position = format!("{}/{}", self.shown_count, self.steps.len());
        let width = ScreenSize::from_stdout().map_or(usize::MAX, |screen| screen.columns);
        let full_status = format!("{position} · {next} · ← back · g headings · p prompt · q leaves");
        let status = match is_quit_pending {
            true => "press it again, or q, to leave the lesson".into(),
            false if full_status.chars().count() > width => format!("{position} · {next} · q leaves"),
            false => full_status,
        };
        self.renderer.render_text(&Text::from_styled(&status, TextStyle::Dim))
    }

    fn show_next_step(&mut self) -> io::Result<()> {
        let index = self.shown_count;
        let Some(step) = self.steps.get(index) else { return Ok(()) };
        self.shown_count += 1;
        match step {
            DemoStep::RunInput(entry, _) if self.is_output_stale(index) || entry.is_full_screen() => {
                self.synchronize_session(index)?;
                self.execute_step(index, DemoMode::Scripted)
            }
            DemoStep::Prose { heading, .. } if self.is_interactive => {
                if heading.is_some() {
                    clear_screen()?;
                }
                demo_io::print_paginated(&self.render_prose(index), self.renderer)
            }
            _ => self.print_step(index),
        }
    }

    /// Redraws the screen in its state after `count` steps.
    fn seek_to_step(&mut self, count: usize) -> io::Result<()> {
        self.shown_count = count.max(1).min(self.steps.len());
        let section = self.find_section_start(self.shown_count)..self.shown_count;
        let stale_indices: Vec<usize> =
            section.clone().filter(|&index| self.is_output_stale(index)).collect();
        if let Some((&first, &last)) = stale_indices.first().zip(stale_indices.last()) {
            self.synchronize_session(first)?;
            self.synchronize_session(last + 1)?;
        }
        clear_screen()?;
        section.into_iter().try_for_each(|index| self.print_step(index))
    }

    /// Whether the step at `index` has no cached output for the current screen size, which changes when a projector is
    /// connected.
    fn is_output_stale(&self, index: usize) -> bool {
        let is_current =
            |output: &CachedOutput| output.was_interrupted || output.screen_size == ScreenSize::from_stdout();
        matches!(self.steps[index], DemoStep::RunInput(..))
            && !self.outputs[index].as_ref().is_some_and(is_current)
    }

    fn print_step(&self, index: usize) -> io::Result<()> {
        let mut screen = io::stdout();
        match &self.steps[index] {
            DemoStep::Prose { .. } => {
                self.render_prose(index).iter().try_for_each(|row| writeln!(screen, "{row}"))
            }
            DemoStep::ShowInput(entry) => {
                write!(screen, "{}", format_echo(entry.language, &self.renderer, &entry.input_text))
            }
            DemoStep::RunInput(..) => {
                self.outputs[index].iter().try_for_each(|output| screen.write_all(&output.ansi_bytes))
            }
        }
    }

    fn render_prose(&self, index: usize) -> Vec<String> {
        let DemoStep::Prose { heading, lines } = &self.steps[index] else { return Vec::new() };
        let width = self.settings.get_width(ScreenSize::from_stdout()).min(MAX_PROSE_WIDTH);
        let follows_output = index > 0 && matches!(self.steps[index - 1], DemoStep::RunInput(..));
        let starts_screen = heading.is_some() && self.is_interactive;
        let gap = (follows_output && !starts_screen).then(Text::default);
        let rows = gap.into_iter().chain(lines.iter().flat_map(|line| line.clone().wrap_prose(width)));
        rows.map(|row| self.renderer.render_text(&row)).collect()
    }

    /// Brings the session to its state after `count` steps, restarting it if it is past that point.
    fn synchronize_session(&mut self, count: usize) -> io::Result<()> {
        if self.executed_count.is_none_or(|executed_count| executed_count > count) {
            self.session.restart(self.settings.clone());
            (self.executed_count, self.overlay) = (Some(0), Rc::default());
        }
        (self.executed_count.unwrap_or(0)..count)
            .try_for_each(|index| self.execute_step(index, DemoMode::Hidden))
    }

    fn execute_step(&mut self, index: usize, mode: DemoMode) -> io::Result<()> {
        let DemoStep::RunInput(entry, transcript) = self.steps[index] else { return Ok(()) };
        self.executed_count = Some(index + 1);
        // An interrupted input changed no state, and would not terminate if it ran again.
        let was_interrupted = self.outputs[index].as_ref().is_some_and(|output| output.was_interrupted);
        let is_unattended = mode == DemoMode::Hidden || !self.is_interactive;
        if was_interrupted
            || is_unattended && entry.is_demo_only()
            || mode == DemoMode::Hidden && entry.is_full_screen()
        {
            self.outputs[index].get_or_insert_default().screen_size = ScreenSize::from_stdout();
            return Ok(());
        }
        // A key pressed while the input runs stays queued, and must not be echoed.
        let _echo_guard = self.is_interactive.then(EchoGuard::disable_echo);
        let size = ScreenSize::from_stdout();
        self.shared_state.mode.set(mode);
        self.shared_state.captured_output.take();
        self.session.settings_mut().shows_passes = transcript.options.passes;
        let is_real =
            mode == DemoMode::Scripted && !std::mem::replace(&mut self.has_run_with_effects[index], true);
        let create_effects = if is_real { Effects::RealWithFallback } else { Effects::Speculative };
        self.session.settings_mut().executor.effects = create_effects(self.overlay.clone());
        self.session.replay_input(entry.language, &entry.input_text, &entry.stdin_lines)?;
        let log_entry = self.session.log().last();
        let (was_interrupted, was_effect_blocked) =
            log_entry.map_or_default(|log_entry| (log_entry.was_interrupted, log_entry.was_effect_blocked));
        match &mut self.outputs[index] {
            // The speculative run stopped at a side effect, so keep the output of the real run despite its screen size.
            Some(output) if was_effect_blocked => output.screen_size = size,
            output => {
                *output = Some(CachedOutput {
                    ansi_bytes: self.shared_state.captured_output.take(),
                    was_interrupted,
                    screen_size: size,
                })
            }
        }
        Ok(())
    }

    /// Runs the live prompt. Its changes are discarded, because the lesson's next command may refer to the lesson's
    /// last input.
    fn run_live_prompt(&mut self) -> io::Result<()> {
        self.synchronize_session(self.shown_count)?;
        let get_language =
            |step: &DemoStep| if let DemoStep::ShowInput(entry) = step { Some(entry.language) } else { None };
        // Before the first input, the session's language has not been set by the lesson.
        if self.session.log().is_empty()
            && let Some(language) = self.steps.iter().find_map(get_language)
        {
            self.session.settings_mut().compiler.language = language;
        }
        let hint = Text::from_styled("the prompt is yours · Ctrl-D goes back to the lesson", TextStyle::Note);
        writeln!(io::stdout(), "{}", self.renderer.render_text(&hint))?;
        let log_length = self.session.log().len();
        self.shared_state.mode.set(DemoMode::Live);
        self.session.settings_mut().executor.effects = Effects::RealWithFallback(self.overlay.clone());
        self.session.run()?;
        if self.session.log().len() > log_length {
            self.executed_count = None;
        }
        self.seek_to_step(self.shown_count)
    }

    fn show_contents(&mut self) -> io::Result<()> {
        let (step_indices, headings): (Vec<usize>, Vec<&str>) = self.list_headings().unzip();
        let current = step_indices.iter().rposition(|&position| position < self.shown_count).unwrap_or(0);
        match keys::select_heading(&headings, current, self.renderer)? {
            Some(selected_index) => self.seek_to_step(step_indices[selected_index] + 1),
            None => Ok(()),
        }
    }

    fn list_headings(&self) -> impl Iterator<Item = (usize, &str)> {
        self.steps.iter().enumerate().filter_map(|(index, step)| Some((index, step.get_heading()?)))
    }

    /// Returns the index of the last step with a heading among the first `count` steps, or 0.
    fn find_section_start(&self, count: usize) -> usize {
        self.steps[..count].iter().rposition(|step| step.get_heading().is_some()).unwrap_or(0)
    }
}

fn clear_screen() -> io::Result<()> {
    execute!(io::stdout(), cursor::MoveTo(0, 0), Clear(ClearType::All))
}
