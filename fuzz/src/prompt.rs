//! Completes and highlights a text, pastes it into a session, and parses it as the settings file.

use crate::{FuzzCase, checks};
use cutaway::cli::settings_file;
use cutaway::compiler::frontend::{Language, SessionEnvironment};
use cutaway::session::{
    InputChunk, Io, Prompt, Session, complete_word, highlight_code, resolve_command_name,
};
use cutaway::system::ReadResult;
use cutaway::terminal::ScreenSize;
use cutaway::view::AnsiRenderer;
use std::io;

/// Commands that open files, or start the interpreter on a program that may not terminate.
const EXCLUDED_COMMANDS: [&str; 6] = ["compare", "edit", "engine", "export", "load", "save"];

pub fn run_case(mut case: FuzzCase) {
    let language = case.choose_among(&Language::ALL);
    let (settings, screen) = (case.choose_settings(language), case.choose_screen_size());
    let (screen, is_paste, renderer) =
        (case.choose_flag().then_some(screen), case.choose_flag(), settings.create_stdout_renderer());
    let cursor = case.choose_below(256);
    let (text, cursor) = (&case.text, case.text.floor_char_boundary(cursor));

    if let Err((offset, _)) = settings_file::parse_settings(text) {
        assert!(offset <= text.len());
    }
    checks::check_control_characters(&highlight_code(language, &renderer, text, Some(cursor)), &renderer);
    if !is_safe_to_run(text) {
        return;
    }
    let prompt = Prompt { language, environment: SessionEnvironment::default(), renderer };
    for before_cursor in [&text[..cursor], text].into_iter().filter(|text| is_safe_to_run(text)) {
        assert!(before_cursor.is_char_boundary(complete_word(&prompt, before_cursor).0));
    }
    let chunks = match is_paste {
        true => vec![InputChunk::Paste(text.clone())],
        false => text.split_inclusive('\n').map(|line| InputChunk::Lines(line.into())).collect(),
    };
    let mut io = CheckingIo { chunks: chunks.into_iter(), screen, renderer };
    Session::new(settings, &mut io).run().expect("nothing can close this input or output");
}

/// Whether `text` is free of `EXCLUDED_COMMANDS` and of Scheme's `load`, which also opens files.
pub fn is_safe_to_run(text: &str) -> bool {
    let is_excluded = |name| EXCLUDED_COMMANDS.contains(&name);
    !text.contains("load") && !text.lines().filter_map(resolve_command_name).any(is_excluded)
}

/// An `Io` that checks everything that a session writes.
struct CheckingIo {
    chunks: std::vec::IntoIter<InputChunk>,
    screen: Option<ScreenSize>,
    renderer: AnsiRenderer,
}

impl Io for CheckingIo {
    fn read_input(&mut self, _: Prompt) -> io::Result<InputChunk> {
        Ok(self.chunks.next().unwrap_or(InputChunk::Eof))
    }

    fn read_program_line(&mut self) -> ReadResult {
        ReadResult::End
    }

    fn write_output(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.write_error(str::from_utf8(bytes).expect("a session writes UTF-8"));
        Ok(())
    }

    fn write_error(&mut self, text: &str) {
        checks::check_control_characters(text, &self.renderer);
    }

    fn get_screen_size(&self) -> Option<ScreenSize> {
        self.screen
    }
}
