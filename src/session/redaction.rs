//! Reduces the paths that an exported page would show to their file names, so that it names no directory of its author.
//!
//! A program's source, output and values are never changed: `"/usr/bin"` there is data.

use super::command_syntax::{is_command, is_program_file, parse_path};
use super::{LogEntry, Settings, Status};
use crate::compiler::source::Sources;
use crate::view::View;
use std::cmp::Reverse;
use std::env;
use std::path::{self, Path, PathBuf};

/// Distinguishes the `cc` command that `--verbose` prints from other output.
const CC_ARGUMENTS: &str = " -shared -nostdlib -o ";

/// Redacts the paths that a session has used, which may be relative or contain spaces.
pub struct PathRedactor {
    /// Each path and its replacement, longest path first.
    replacements: Vec<(String, String)>,
}

impl PathRedactor {
    pub fn new(sources: &Sources, settings: &Settings, entries: &[LogEntry]) -> PathRedactor {
        let mut paths: Vec<PathBuf> = sources.get_names().map(PathBuf::from).collect();
        for (_, argument) in
            entries.iter().filter_map(|entry| split_path_argument(&entry.input_text, entry.command_name))
        {
            paths.extend([parse_path(argument), settings.resolve_path(&parse_path(argument))]);
        }
        paths.extend(
            settings
                .executor
                .linked_files
                .iter()
                .flat_map(path::absolute)
                .chain(settings.executor.linked_files.clone()),
        );
        let compiler = env::var("CC").unwrap_or_default();
        if Path::new(&compiler).is_file() {
            paths.push(compiler.into());
        } else {
            let words = shell_words::split(&compiler).unwrap_or_default();
            paths.extend(words.into_iter().filter(|word| !word.starts_with('-')).map(PathBuf::from));
        }

        let mut replacements: Vec<(String, String)> =
            paths.iter().map(|path| (path.display().to_string(), get_file_name(path))).collect();
        // A path such as `/` or `../` names no directory, and would match inside other text.
        replacements.retain(|(path, file_name)| path != file_name && path.contains(char::is_alphanumeric));
        replacements
            .sort_by(|left, right| (Reverse(left.0.len()), left).cmp(&(Reverse(right.0.len()), right)));
        replacements.dedup();
        PathRedactor { replacements }
    }

    /// Redacts `text`, a message that cutaway itself printed for `entry`.
    pub fn redact_message(&self, entry: &LogEntry, text: &str) -> String {
        let is_tool_message = entry.status == Status::SetupFailed || entry.command_name == Some("cc");
        let redact_line = |line: &str| match line {
            _ if is_tool_message || line.contains(CC_ARGUMENTS) => self.redact_tool_message(line),
            _ if is_value_or_quoted_source(line) => line.into(),
            _ => self.replace_known_paths(line),
        };
        text.split_inclusive('\n').map(redact_line).collect()
    }

    /// Redacts `message`, which concerns files or the toolchain, so every absolute path in it is a file system path.
    pub fn redact_tool_message(&self, message: &str) -> String {
        let is_delimiter = |character: char| character.is_whitespace() || "`'\"(=,".contains(character);
        let redact_word = |word: &str| match word.split_once('/') {
            // A path may follow an option directly, as in `-B/opt/binutils`.
            Some((prefix, path))
                if (prefix.is_empty() || prefix.starts_with('-')) && !path.starts_with('*') =>
            {
                format!("{prefix}{}", path.rsplit('/').next().unwrap_or_default())
            }
            _ => word.into(),
        };
        let mut message = self.replace_known_paths(message);
        // The temporary directory's path may contain spaces, so it is first replaced by a single word.
        if let Some(directory) =
            env::temp_dir().to_str().filter(|directory| directory.len() > 1 && directory.starts_with('/'))
        {
            message = message.replace(directory.trim_end_matches('/'), "/$TMPDIR");
        }
        message.split_inclusive(is_delimiter).map(redact_word).collect()
    }

    fn replace_known_paths(&self, text: &str) -> String {
        if !text.contains('/') {
            return text.into();
        }
        self.replacements.iter().fold(text.into(), |text, (path, file_name)| text.replace(path, file_name))
    }
}

/// Returns `input_text` with its argument reduced to a file name, if `command_name` takes a path.
pub fn redact_command(input_text: &str, command_name: Option<&str>) -> String {
    match split_path_argument(input_text, command_name) {
        Some((command, argument)) => format!("{command}{}", get_file_name(&parse_path(argument))),
        None => input_text.into(),
    }
}

/// Splits a command before its last argument, if that is a path with a directory.
fn split_path_argument<'a>(input_text: &'a str, command_name: Option<&str>) -> Option<(&'a str, &'a str)> {
    let input_text = input_text.trim_end();
    let (_, arguments) = input_text.trim_start().split_once(char::is_whitespace)?;
    let arguments = arguments.trim_start();
    let argument = match (command_name, arguments.split_once(' ')) {
        (Some("save"), Some(("--force", path))) => path.trim_start(),
        (Some("export"), Some((view, path))) if View::from_name(view).is_some() => path.trim_start(),
        (Some("load" | "save" | "export"), _) => arguments,
        (Some("compare"), _) if is_program_file(&parse_path(arguments)) => arguments,
        // An unknown command may be a misspelling of one that takes a path.
        (None, _) if is_command(input_text) => arguments,
        _ => return None,
    };
    argument.contains('/').then(|| input_text.split_at(input_text.len() - argument.len()))
}

fn get_file_name(path: &Path) -> String {
    path.file_name().map_or("…".into(), |name| name.to_string_lossy().into())
}

/// A source line in a diagnostic starts with its number and `|`, and the carets below it depend on its length.
fn is_value_or_quoted_source(line: &str) -> bool {
    line.starts_with("=> ")
        || line.split_once(" |").is_some_and(|(number, _)| number.trim().parse::<u32>().is_ok())
}
