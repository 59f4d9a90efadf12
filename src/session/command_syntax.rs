//! The lexical syntax of commands and their path arguments, which does not depend on the command table.

use crate::compiler::frontend::Language;
use rustyline::completion::unescape;
use std::path::{Path, PathBuf};

pub fn is_command(text: &str) -> bool {
    text.trim_start().starts_with(':')
}

/// Splits `line` into the command name, without its colon, and the remaining text.
pub fn split_command(line: &str) -> (&str, &str) {
    let line = line.trim_start();
    let line = line.trim_prefix(':');
    line.split_at(line.find(char::is_whitespace).unwrap_or(line.len()))
}

/// Parses a path as it is typed, completed or dragged onto a terminal: bare, quoted or backslash-escaped.
pub fn parse_path(argument: &str) -> PathBuf {
    // Completion does not insert the closing quote, so it is optional.
    let strip_quotes = |quote: char| argument.strip_prefix(quote).map(|rest| rest.trim_suffix(quote));
    let text = match strip_quotes('\'') {
        Some(literal) => literal.into(),
        None => unescape(strip_quotes('"').unwrap_or(argument), Some('\\')),
    };
    match (text.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => PathBuf::from(&*text),
    }
}

/// Whether the argument `path` of `:compare` is a file. Otherwise it is an input, such as `8 / 2`.
pub fn is_program_file(path: &Path) -> bool {
    path.is_file() || find_file_language(path).is_some()
}

/// Returns the language that the extension of `path` denotes.
pub fn find_file_language(path: &Path) -> Option<Language> {
    Language::from_extension(&path.extension()?.to_string_lossy())
}
