//! Commands that inspect an earlier input, without running it again.

use super::CommandResult;
use crate::compiler::frontend::{DefinitionKind, Language, Token, TokenClass};
use crate::compiler::pipeline::ExecutableForm;
use crate::compiler::source::{Source, Span, find_closest_name};
use crate::exec::HeapStatistics;
use crate::session::workspace::Input;
use crate::session::{Io, Session, SessionError, input_splitter};
use crate::view::{self, RenderOptions, Text, TextStyle};
use std::time::Duration;

const MAIN_C: &str = include_str!("../../../runtime/main.c");

pub fn show_views(session: &mut Session, name: &str) -> CommandResult {
    let function = (!name.is_empty()).then(|| name.to_string());
    let input = if name.is_empty() { session.get_last_input()? } else { find_defining_input(session, name)? };
    let compilation = session.recompile_input(&input)?;
    if function.is_some() && !compilation.function_names.iter().any(|function_name| **function_name == *name)
    {
        session
            .print_note(&format!("every call of `{name}` was inlined, so it has no code; `:opt 1` keeps it"));
        return Ok(());
    }
    if function.is_none() {
        compilation.check_rendering_memory()?;
    }
    let mut render_options = RenderOptions {
        is_unfolded: true,
        focus: input.focus,
        function,
        ..session.settings.to_render_options(session.io.get_screen_size())
    };
    if render_options.views.is_empty() {
        render_options.views = session.settings.get_default_views();
    }
    session.page_rows(&view::render_views(&compilation, &session.sources, &render_options))?;
    session.print_rejection_note(&compilation);
    Ok(())
}

pub fn find_defining_input(session: &mut Session, name: &str) -> Result<Input, SessionError> {
    if let Some(message) = session.settings.compiler.language.get_front_end().no_definitions_message {
        return Err(SessionError::Command(message.into()));
    }
    let is_interpreted = session.settings.is_interpreted();
    let workspace = session.get_workspace();
    let definitions = workspace.environment.list_definitions();
    let definition = definitions.iter().find(|definition| definition.name == name);
    let message = match definition.map(|definition| &definition.kind) {
        Some(DefinitionKind::Function) => match workspace.find_defining_input(name) {
            Some(input) => return Ok(input),
            None if is_interpreted => {
                format!("the interpreter makes no code for `{name}`; try `:engine native`")
            }
            None => format!("`{name}` has no code of its own"),
        },
        Some(DefinitionKind::Macro) => {
            format!("`{name}` is a macro; `:passes` shows what a use of it becomes")
        }
        Some(DefinitionKind::Variable { .. } | DefinitionKind::Global) => {
            format!("`{name}` is a variable, and only functions have code")
        }
        Some(DefinitionKind::Deferred { unresolved_callee: waits_for }) => {
            format!("`{name}` has no code until `{waits_for}` is defined")
        }
        None => {
            match find_closest_name(name, definitions.iter().map(|definition| definition.name.as_str())) {
                Some(suggestion) => {
                    format!("you have defined no function `{name}`; did you mean `{suggestion}`?")
                }
                None => format!("you have defined no function `{name}`; `:vars` lists what there is"),
            }
        }
    };
    Err(SessionError::Command(message))
}

pub fn set_focus(session: &mut Session, text: &str) -> CommandResult {
    let mut input = session.get_last_input()?;
    input.focus = find_occurrences(session.settings.compiler.language, &session.sources[input.source], text);
    if input.focus.is_empty() && !text.is_empty() {
        return Err(SessionError::Command(format!("`{text}` is not in the last input")));
    }
    session.get_workspace().last_input = Some(input.clone());
    if session.settings.views.is_empty() { show_views(session, "") } else { session.redraw_views(&input) }
}

/// Returns the spans of `text` in `source`. Compares tokens, so whitespace is ignored and `x` does not match inside
/// `max`.
fn find_occurrences(language: Language, source: &Source, text: &str) -> Vec<Span> {
    let get_spans = |tokens: Vec<Token>| -> Vec<Span> {
        tokens.iter().filter(|token| token.class != TokenClass::Comment).map(|token| token.span).collect()
    };
    let expected_tokens: Vec<&str> = get_spans(input_splitter::tokenize_text(language, text))
        .iter()
        .map(|span| &text[span.to_range()])
        .collect();
    if expected_tokens.is_empty() {
        return Vec::new();
    }
    get_spans(language.scan_tokens(source))
        .windows(expected_tokens.len())
        .filter(|window| window.iter().map(|&span| source.get_text(span)).eq(expected_tokens.iter().copied()))
        .map(|window| window[0].extend_to(window[window.len() - 1]))
        .collect()
}

pub fn show_build_steps(session: &mut Session, _: &str) -> CommandResult {
    let Some(command) = session.get_last_input()?.command else {
        let reason = match session.settings.compiler.get_executable_form() {
            ExecutableForm::Tree => "the interpreter needs no cc; try `:engine native`",
            ExecutableForm::Assembly => "the last input was not built, so there is no command to show",
        };
        return Err(SessionError::Command(reason.into()));
    };
    let command = wrap_shell_command(&command, session.settings.get_width(session.io.get_screen_size()));
    let sections = [
        ("The assembly became a shared object:", command.as_str()),
        (
            "The worker loaded it with libloading, and called the one symbol that it exports:",
            "long entry(void);",
        ),
        ("In an executable, this C calls it instead:", MAIN_C),
    ];
    let rows = sections.iter().flat_map(|(title, body)| {
        let body = body
            .lines()
            .filter(|line| !line.starts_with("/*"))
            .map(|line| Text::from_plain(format!("  {line}").trim_end()));
        std::iter::once(Text::from_styled(title, TextStyle::Title)).chain(body)
    });
    session.print_rows(&rows.collect::<Vec<_>>())
}

/// Wraps `command` to `width` columns, with shell line continuations.
fn wrap_shell_command(command: &str, width: usize) -> String {
    const MARGIN_WIDTH: usize = "     \\".len() + 1;
    let mut rows: Vec<String> = Vec::new();
    for word in shell_words::split(command).unwrap_or_default().iter().map(|word| shell_words::quote(word)) {
        match rows.last_mut().filter(|row| row.len() + 1 + word.len() + MARGIN_WIDTH <= width) {
            Some(row) => row.extend([" ", &word]),
            None => rows.push(word.into()),
        }
    }
    rows.join(" \\\n   ")
}

pub fn show_timings(session: &mut Session, input: &str) -> CommandResult {
    if !input.is_empty() {
        session.evaluate_input(None, input.into())?;
    }
    let Input { timings: mut times, heap, .. } = session.get_last_input()?;
    times.push(("total", times.iter().map(|(_, time)| time).sum::<Duration>()));
    let format_timing = |(step, time): &(&str, Duration)| {
        Text::from_plain(&format!("{step:8}{:10.3} ms", time.as_secs_f64() * 1e3))
    };
    session.print_rows(
        &times.iter().map(format_timing).chain(heap.map(format_heap_statistics)).collect::<Vec<_>>(),
    )
}

fn format_heap_statistics(heap: HeapStatistics) -> Text {
    let HeapStatistics { bytes_allocated, collections, full_collections, nanoseconds_collecting } = heap;
    let milliseconds = nanoseconds_collecting as f64 / 1e6;
    let collected = match collections {
        0 => "no collection".into(),
        1 => format!("1 collection ({full_collections} full) took {milliseconds:.3} ms"),
        _ => format!("{collections} collections ({full_collections} full) took {milliseconds:.3} ms"),
    };
    Text::from_plain(&format!("{:8}{bytes_allocated:10} bytes allocated; {collected}", "heap"))
}
