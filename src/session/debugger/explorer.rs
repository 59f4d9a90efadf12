//! `:explore`: a full-screen browser for the compilation stages of an input, which is not run.

use super::{BACKWARD_KEYS, FORWARD_KEYS, format_key_hints, resolve_input};
use crate::compiler::opt::Level;
use crate::compiler::pipeline;
use crate::compiler::pipeline::{Compilation, Options};
use crate::session::workspace::Input;
use crate::session::{Io, Session, SessionError, add_machine_code, panic_handler};
use crate::system::ToolError;
use crate::terminal::{ScreenBuffer, TerminalEvent};
use crate::view::debugger::{ExplorerCursor, PaneCache};
use crossterm::event::KeyCode;

const PAGE_LINE_COUNT: isize = 10;
const KEY_HINTS: &[(&str, &str)] =
    &[("↓↑", "line"), ("←→", "pane"), ("0 1 2", "level"), ("] [", "next, previous pass"), ("q", "leave")];

pub fn explore_input(session: &mut Session, text: &str) -> Result<(), SessionError> {
    if !session.io.has_full_screen() {
        return Err(SessionError::Command(
            "`:explore` needs a terminal; `:focus TEXT` marks the same links here".into(),
        ));
    }
    let input = resolve_input(session, text)?;
    let compiled = CompiledInput::new(session, &input, session.settings.compiler.level)?;
    if compiled.panes.is_empty() {
        return Err(SessionError::Command("this input has nothing to explore".into()));
    }
    let mut explorer = Explorer {
        session,
        cursor: compiled.panes.get_initial_cursor(),
        input,
        compiled,
        selected_pass: None,
    };
    let mut screen_buffer = ScreenBuffer::open(session.settings.create_stdout_renderer())?;
    panic_handler::inject_panic("explorer", text);
    loop {
        let (title, caption) = explorer.format_title_and_caption();
        let screen = screen_buffer.create_screen(format_key_hints(KEY_HINTS));
        screen_buffer.draw_rows(&screen.render_explorer(
            &explorer.compiled.compilation,
            explorer.get_panes(),
            explorer.cursor,
            &title,
            &caption,
        ))?;
        match screen_buffer.read_event(true)? {
            TerminalEvent::Quit | TerminalEvent::Key(KeyCode::Char('q') | KeyCode::Esc) => return Ok(()),
            TerminalEvent::Key(key) => {
                let previous_cursor = explorer.cursor;
                explorer.handle_key(key)?;
                let is_at_boundary = explorer.cursor == previous_cursor;
                if is_at_boundary
                    && session.io.is_scripted()
                    && (FORWARD_KEYS.contains(&key) || BACKWARD_KEYS.contains(&key))
                {
                    return Ok(());
                }
            }
            TerminalEvent::Idle => {}
        }
    }
}

/// The input, compiled at one optimization level.
struct CompiledInput {
    level: Level,
    compilation: Compilation,
    panes: PaneCache,
    /// Whether `compilation.changes` has been computed, which happens on first use.
    has_pass_changes: bool,
}

impl CompiledInput {
    fn new(session: &Session, input: &Input, level: Level) -> Result<CompiledInput, SessionError> {
        let mut compilation = compile_at_level(session, input, level, false);
        compilation.check_rendering_memory()?;
        // Without `cc` only the bytes pane is missing, so other errors are ignored.
        if let Err(error @ ToolError::Interrupted) =
            add_machine_code(&mut compilation, &session.sources, &mut input.object.clone())
        {
            return Err(error.into());
        }
        let panes = PaneCache::build_for_explorer(
            &compilation,
            &session.sources,
            &session.settings.to_render_options(session.io.get_screen_size()),
        );
        Ok(CompiledInput { level, compilation, panes, has_pass_changes: false })
    }
}

fn compile_at_level(session: &Session, input: &Input, level: Level, watch_passes: bool) -> Compilation {
    let options = Options {
        level,
        records_passes: watch_passes && input.edit.is_none(),
        edited_assembly: input.edit,
        ..session.settings.compiler.clone().with_view_data()
    };
    pipeline::compile_source(&session.sources, input.source, Some(&input.environment_before), &options)
}

struct Explorer<'a, 'io> {
    session: &'a Session<'io>,
    input: Input,
    compiled: CompiledInput,
    /// The index of the displayed change in `compilation.changes`, and its panes.
    selected_pass: Option<(usize, PaneCache)>,
    cursor: ExplorerCursor,
}

impl Explorer<'_, '_> {
    fn get_panes(&self) -> &PaneCache {
        self.selected_pass.as_ref().map_or(&self.compiled.panes, |(_, panes)| panes)
    }

    fn handle_key(&mut self, key: KeyCode) -> Result<(), SessionError> {
        let (panes, cursor) = (self.get_panes(), self.cursor);
        self.cursor = match key {
            KeyCode::Down | KeyCode::Enter | KeyCode::Char('j' | ' ') => panes.move_vertically(cursor, 1),
            KeyCode::Up | KeyCode::Backspace | KeyCode::Char('k') => panes.move_vertically(cursor, -1),
            KeyCode::PageDown => panes.move_vertically(cursor, PAGE_LINE_COUNT),
            KeyCode::PageUp => panes.move_vertically(cursor, -PAGE_LINE_COUNT),
            KeyCode::End | KeyCode::Char('G') => panes.move_vertically(cursor, isize::MAX),
            KeyCode::Home | KeyCode::Char('g') => panes.move_vertically(cursor, isize::MIN),
            KeyCode::Right | KeyCode::Tab | KeyCode::Char('l') => panes.move_horizontally(cursor, 1),
            KeyCode::Left | KeyCode::BackTab | KeyCode::Char('h') => panes.move_horizontally(cursor, -1),
            KeyCode::Char(']') => self.cycle_pass(1),
            KeyCode::Char('[') => self.cycle_pass(-1),
            KeyCode::Char(digit @ '0'..='2') => {
                let compiled =
                    CompiledInput::new(self.session, &self.input, Level::ALL[digit as usize - '0' as usize])?;
                let cursor = panes.translate_cursor(cursor, &compiled.panes);
                (self.compiled, self.selected_pass) = (compiled, None);
                cursor
            }
            _ => cursor,
        };
        Ok(())
    }

    /// Moves the selection by `offset`, cyclically through the changes and the final code. Returns the new cursor.
    fn cycle_pass(&mut self, offset: isize) -> ExplorerCursor {
        if !std::mem::replace(&mut self.compiled.has_pass_changes, true) {
            self.compiled.compilation.pass_changes =
                compile_at_level(self.session, &self.input, self.compiled.level, true).pass_changes;
        }
        let changes = &self.compiled.compilation.pass_changes;
        let current_index = self.selected_pass.as_ref().map_or(changes.len(), |&(index, _)| index);
        let next_index = (current_index as isize + offset).rem_euclid(changes.len() as isize + 1) as usize;
        let pass =
            changes.get(next_index).map(|change| (next_index, self.compiled.panes.with_pass_diff(change)));
        let cursor = self
            .get_panes()
            .translate_cursor(self.cursor, pass.as_ref().map_or(&self.compiled.panes, |(_, panes)| panes));
        self.selected_pass = pass;
        cursor
    }

    /// Returns the screen's title and its one-sentence caption.
    fn format_title_and_caption(&self) -> (String, String) {
        let CompiledInput { level, compilation, has_pass_changes: is_watched, .. } = &self.compiled;
        let title = format!("explore -O{}", level.get_name());
        match (&self.selected_pass, &compilation.error) {
            (Some((index, _)), _) => {
                let (change, count) = (&compilation.pass_changes[*index], compilation.pass_changes.len());
                let title = format!(
                    "{title} · pass {} of {count}: {} in {}",
                    index + 1,
                    change.pass.name,
                    change.function
                );
                (title, change.pass.format_title_and_description())
            }
            (None, Some(diagnostic)) => {
                (title, format!("The {} said: {}", diagnostic.stage.get_name(), diagnostic.message))
            }
            (None, None) if *is_watched && compilation.pass_changes.is_empty() => {
                (title, "No pass changed anything at this level.".into())
            }
            (None, None) => (title, "▸ marks what came from the underlined source.".into()),
        }
    }
}
