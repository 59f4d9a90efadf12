//! `:help`, generated from the command table.

use super::{ArgumentKind, Command, CommandResult, find_command, list_commands};
use crate::compiler::frontend::TokenClass;
use crate::session::{Io, Session};
use crate::view::{Text, TextStyle};

const KEY_HELP_LINES: [&str; 2] = [
    "Tab completes. Alt-Enter adds a line. Ctrl-R searches the history.",
    "Ctrl-C discards the line, or stops the program that is running.",
];
/// The column at which a command's summary starts.
const SUMMARY_COLUMN: usize = 18;

pub fn show_help(session: &mut Session, name: &str) -> CommandResult {
    let width = session.settings.get_width(session.io.get_screen_size());
    if name.is_empty() {
        let commands = list_commands().flat_map(|command| format_summary(command, width));
        let keys =
            KEY_HELP_LINES.iter().flat_map(|line| Text::from_styled(line, TextStyle::Note).wrap_prose(width));
        return session.page_rows(&commands.chain(keys).collect::<Vec<_>>());
    }
    let command = find_command(name.trim_start_matches(':'))?;
    let mut rows = format_summary(command, width);
    rows.extend(
        command
            .details
            .split_inclusive(". ")
            .flat_map(|sentence| Text::from_plain(sentence.trim_end()).wrap_prose(width)),
    );
    if let ArgumentKind::Words(words) = command.argument {
        let (mut choices, words) = (Text::from_styled("choices: ", TextStyle::Dim), words());
        // The label indents every row, so it takes a row of its own if that would break a word.
        if words.iter().any(|word| choices.width() + word.len() > width) {
            rows.push(std::mem::take(&mut choices));
        }
        choices.push(&words.join(" "), TextStyle::Plain);
        rows.extend(choices.wrap_prose(width));
    }
    session.page_rows(&rows)
}

/// Formats a command's name and usage, followed by its summary wrapped to `width`.
fn format_summary(Command { name, usage, summary, .. }: Command, width: usize) -> Vec<Text> {
    let mut row = Text::from_styled(&format!(":{name}"), TextStyle::Token(TokenClass::Keyword));
    row.push(&format!(" {usage} "), TextStyle::Dim);
    let column = row.width().max(SUMMARY_COLUMN);
    Text::from_plain(summary).wrap_after_label(row, column, width)
}
