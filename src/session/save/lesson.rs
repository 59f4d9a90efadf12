//! Formats the session log as a lesson. No input is rerun: each fence records the screen size of its transcript.

use crate::compiler::opt::Pass;
use crate::session::transcript::{FenceOptions, create_fence, format_input_lines, format_output_lines};
use crate::session::{LogEntry, NullIo, Session, SessionError, Settings};
use crate::view::View;
use rustc_hash::FxHashSet;

pub fn generate_lesson(session: &Session, title: &str) -> Result<String, SessionError> {
    let mut blocks = Vec::new();
    // An interrupted input would not terminate in a replay, so it is omitted. It changed no state, but a later command
    // may have redrawn its views.
    let mut interrupted_inputs = FxHashSet::default();
    for entry in session.log() {
        if entry.was_interrupted {
            interrupted_inputs.extend(entry.evaluated.map(|evaluated| (evaluated.source, evaluated.edit)));
        } else if !matches!(entry.command_name, Some("save" | "export" | "quit")) {
            let is_stale = entry
                .rendered
                .as_ref()
                .is_some_and(|rendered| interrupted_inputs.contains(&(rendered.source, rendered.edit)));
            let lines = format_entry_lines(session, entry);
            blocks.push(format_fenced_block(
                FenceOptions::from_entry(entry),
                &lines[..if is_stale { 1 } else { lines.len() }],
            ));
        }
    }
    if blocks.is_empty() {
        return Err(SessionError::Command("there is nothing to save yet".into()));
    }
    Ok(format!("# {title}\n{}{}", format_settings_block(&session.initial_settings)?, blocks.concat()))
}

/// Formats the transcript lines of `entry`. In the `asm` language, the result of `:edit` is saved as an ordinary input.
fn format_entry_lines(session: &Session, entry: &LogEntry) -> Vec<String> {
    let edited = entry.evaluated.filter(|edited| entry.command_name == Some("edit") && edited.edit.is_none());
    let input_text =
        edited.map_or(entry.input_text.as_str(), |edited| session.sources[edited.source].text.trim_end());
    [format_input_lines(entry.language, input_text), format_output_lines(entry)].concat()
}

fn format_fenced_block(options: FenceOptions, lines: &[String]) -> String {
    let fence = create_fence('`', lines);
    format!("\n{fence}{}\n{}\n{fence}\n", options.to_info_string(), lines.join("\n"))
}

/// Formats a transcript of the commands that establish `settings`, because a lesson starts from the defaults.
fn format_settings_block(settings: &Settings) -> Result<String, SessionError> {
    let mut default_settings = Settings::default();
    default_settings.set_language(settings.compiler.language);
    let (defaults, mut io) = (list_setting_commands(&default_settings), NullIo::default());
    let commands: Vec<String> =
        list_setting_commands(settings).into_iter().filter(|line| !defaults.contains(line)).collect();
    if commands.is_empty() {
        return Ok(String::new());
    }
    let mut replay_session = Session::new(Settings::default(), &mut io);
    commands
        .iter()
        .try_for_each(|command| replay_session.replay_input(settings.compiler.language, command, &[]))?;
    let lines: Vec<String> =
        replay_session.log().iter().flat_map(|entry| format_entry_lines(&replay_session, entry)).collect();
    Ok(format_fenced_block(FenceOptions::default(), &lines))
}

fn list_setting_commands(settings: &Settings) -> Vec<String> {
    let radix = format!(":{} {}", View::Bytes.get_name(), settings.radix.get_name());
    let mut commands = vec![
        format!(":engine {}", settings.compiler.engine.get_name()),
        format!(":opt {}", settings.compiler.level.get_name()),
        format!(":regs {}", settings.compiler.register_limit),
        format!(":syntax {}", settings.compiler.syntax.as_str()),
        format!(":notation {}", settings.compiler.notation.get_name()),
        format!(":layout {}", settings.layout.get_name()),
        radix,
        format!(":views {}", settings.views),
    ];
    commands.extend(settings.width.map(|columns| format!(":width {columns}")));
    let passes_off = Pass::iter().filter(|&pass| settings.compiler.disabled_passes.contains(pass));
    commands.extend(passes_off.map(|pass| format!(":passes off {}", pass.get_name())));
    commands
}
