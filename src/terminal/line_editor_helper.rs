//! The rustyline callbacks: highlighting, completion, hints, and whether Enter submits the input.

use crate::compiler::source::sanitize_text;
use rustyline::completion::{Completer, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::history::FileHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{
    Cmd, ConditionalEventHandler, Context, Editor, Event, EventContext, EventHandler, KeyCode, KeyEvent,
    Modifiers, RepeatCount,
};
use std::borrow::Cow;
use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

/// The language-specific behavior of the line editor. The methods run on every key press, and must not panic.
pub trait InputSyntax {
    /// Whether `text` needs no further line. If `is_paste` is set, `text` may contain several inputs, and only the
    /// last is checked.
    fn is_complete(&self, text: &str, is_paste: bool) -> bool;

    /// Whether one empty line submits an incomplete input. Otherwise two empty lines are required.
    fn is_ended_by_empty_line(&self) -> bool;

    /// Returns `text` with ANSI colors and unchanged width, marking the bracket at the byte offset `cursor`.
    fn highlight_text(&self, text: &str, cursor: Option<usize>) -> String;

    fn highlight_hint(&self, hint: &str) -> String;

    /// Returns the byte offset of the last word of `before_cursor`, and the candidates that can replace it.
    fn complete_word(&self, before_cursor: &str) -> (usize, Vec<Pair>);
}

/// Sanitizes the control characters of `text`, except newlines and tabs, from which the editor computes the cursor
/// position.
pub fn sanitize_edited_text(text: &str) -> String {
    let mut output = String::new();
    for segment in text.split_inclusive(['\n', '\t']) {
        let content = segment.trim_end_matches(['\n', '\t']);
        output.extend([&*sanitize_text(content), &segment[content.len()..]]);
    }
    output
}

#[derive(Default)]
pub struct EditorHelper {
    /// `None` while reading a program's standard input, which is not code.
    syntax: Option<Box<dyn InputSyntax>>,
    has_pasted: Arc<AtomicBool>,
    has_joined_lines: Arc<AtomicBool>,
    /// This is the last refresh of the line, so no matching bracket may stay highlighted.
    is_final_refresh: Cell<bool>,
}

impl EditorHelper {
    pub fn install(editor: &mut Editor<EditorHelper, FileHistory>) {
        let helper = EditorHelper::default();
        let mut observe_key = |key: KeyEvent, was_pressed: &Arc<AtomicBool>, command: Option<Cmd>| {
            editor.bind_sequence(
                key,
                EventHandler::Conditional(Box::new(KeyObserver {
                    was_pressed: was_pressed.clone(),
                    command,
                })),
            );
        };
        observe_key(KeyEvent(KeyCode::BracketedPasteStart, Modifiers::NONE), &helper.has_pasted, None);
        observe_key(KeyEvent(KeyCode::Enter, Modifiers::ALT), &helper.has_joined_lines, Some(Cmd::Newline));
        editor.set_helper(Some(helper));
    }

    pub fn begin_input(&mut self, syntax: Option<Box<dyn InputSyntax>>) {
        self.syntax = syntax;
        self.has_pasted.store(false, Relaxed);
        self.has_joined_lines.store(false, Relaxed);
    }

    /// Whether the text was pasted, and so may contain several inputs. Typed or recalled lines are always one input.
    pub fn is_paste(&self) -> bool {
        self.has_pasted.load(Relaxed) && !self.has_joined_lines.load(Relaxed)
    }

    fn is_input_complete(&self, text: &str) -> bool {
        self.syntax.as_ref().is_none_or(|syntax| syntax.is_complete(text, self.is_paste()))
    }
}

impl rustyline::Helper for EditorHelper {}

impl Validator for EditorHelper {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let is_ended_by_empty_line =
            self.syntax.as_ref().is_some_and(|syntax| syntax.is_ended_by_empty_line());
        let terminator = if is_ended_by_empty_line { "\n" } else { "\n\n" };
        let is_submitted = context.input().ends_with(terminator) || self.is_input_complete(context.input());
        Ok(if is_submitted { ValidationResult::Valid(None) } else { ValidationResult::Incomplete })
    }
}

impl Highlighter for EditorHelper {
    fn highlight<'l>(&self, line: &'l str, cursor: usize) -> Cow<'l, str> {
        match &self.syntax {
            Some(syntax) => {
                syntax.highlight_text(line, (!self.is_final_refresh.get()).then_some(cursor)).into()
            }
            None => sanitize_edited_text(line).into(),
        }
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        self.syntax.as_ref().map_or(hint.into(), |syntax| syntax.highlight_hint(hint).into())
    }

    fn highlight_char(&self, line: &str, _: usize, kind: CmdKind) -> bool {
        self.is_final_refresh.set(kind == CmdKind::ForcedRefresh);
        self.syntax.is_some() || sanitize_text(line) != line
    }
}

impl Completer for EditorHelper {
    type Candidate = Pair;

    fn complete(&self, line: &str, cursor: usize, _: &Context) -> rustyline::Result<(usize, Vec<Pair>)> {
        let Some(syntax) = &self.syntax else { return Ok((cursor, Vec::new())) };
        let (start, mut candidates) = syntax.complete_word(&line[..cursor]);
        candidates
            .iter_mut()
            .for_each(|candidate| candidate.display = sanitize_text(&candidate.display).into());
        Ok((start, candidates))
    }
}

impl Hinter for EditorHelper {
    type Hint = ContinuationHint;

    fn hint(&self, line: &str, cursor: usize, _: &Context) -> Option<ContinuationHint> {
        (cursor == line.len() && line.ends_with('\n') && !self.is_input_complete(line))
            .then_some(ContinuationHint)
    }
}

/// The hint on the empty line after an incomplete input.
pub struct ContinuationHint;

impl Hint for ContinuationHint {
    fn display(&self) -> &str {
        "  … go on, or Ctrl-C to discard"
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

/// Sets `was_pressed` when its key is pressed, and then runs `command` or else the key's default binding.
struct KeyObserver {
    was_pressed: Arc<AtomicBool>,
    command: Option<Cmd>,
}

impl ConditionalEventHandler for KeyObserver {
    fn handle(&self, _: &Event, _: RepeatCount, _: bool, _: &EventContext) -> Option<Cmd> {
        self.was_pressed.store(true, Relaxed);
        self.command.clone()
    }
}
