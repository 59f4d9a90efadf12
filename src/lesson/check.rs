//! Compares a lesson's expected output with the output of a replay.

use super::replay::replay_lesson;
use super::rewrite::LessonRewriter;
use super::{Lesson, TranscriptEntry};
use crate::compiler::frontend::common::confusables;
use crate::session::transcript::format_output_lines;
use crate::session::{LogEntry, SegmentKind, SessionError, Settings, Status};
use crate::view::{Text, TextStyle};
use similar::TextDiff;

/// In expected output, this matches any text within the line.
const WILDCARD: &str = "[..]";

/// A lesson's Markdown, with the actual output substituted wherever the expected output does not match.
pub struct LessonReport {
    pub markdown: String,
    /// The line numbers of the inputs that stopped before a side effect. Their expected output is left unchanged.
    pub unchecked_lines: Vec<usize>,
}

impl LessonReport {
    /// Replays `lesson`. If `fills_tables` is set, the step table is inserted for each `:step` without expected
    /// output, as recorded on a terminal.
    pub fn from_lesson(
        lesson: &Lesson,
        settings: &Settings,
        fills_tables: bool,
    ) -> Result<LessonReport, SessionError> {
        replay_lesson(lesson, settings, |session, log_indices| {
            let mut log_indices = log_indices.iter();
            let mut rewriter = LessonRewriter::new(lesson);
            let mut unchecked_lines = Vec::new();
            for transcript in &lesson.transcripts {
                for (entry, log_entry) in transcript.entries.iter().zip(&mut log_indices) {
                    let is_bare_step = entry.command_name == Some("step") && entry.expected_lines.is_empty();
                    if log_entry.is_some_and(|log_entry| session.log()[log_entry].was_effect_blocked)
                        && entry.command_name != Some("step")
                    {
                        unchecked_lines.push(entry.line_number);
                    } else if let Some(log_entry) = *log_entry
                        && (fills_tables || !is_bare_step)
                        && let Some(output) =
                            compute_updated_output(lesson, entry, &session.log()[log_entry])?
                    {
                        rewriter.replace_output(transcript, entry, &output);
                    }
                }
            }
            Ok(LessonReport { markdown: rewriter.into_markdown(), unchecked_lines })
        })?
    }

    pub fn render_diff(&self, lesson: &Lesson) -> Vec<Text> {
        let diff = TextDiff::from_lines(&lesson.markdown, &self.markdown);
        let diff = diff.unified_diff().header(&lesson.name, "what the prompt prints").to_string();
        let get_role = |line: &str| match line.chars().next() {
            Some('+') => TextStyle::Added,
            Some('-') => TextStyle::Removed,
            Some('@') => TextStyle::Note,
            _ => TextStyle::Plain,
        };
        diff.lines().map(|line| Text::from_styled(line, get_role(line))).collect()
    }
}

/// Returns an error if `log_entry` failed because of a missing file or tool, unless `entry` expects that same error.
pub(super) fn check_setup(
    lesson: &Lesson,
    entry: &TranscriptEntry,
    log_entry: &LogEntry,
) -> Result<(), SessionError> {
    const RUN_TIME_LABEL: &str = "error[run time]: ";
    if log_entry.status == Status::Success {
        return Ok(());
    }
    // Scheme's `load` reports a missing file as an error of the program.
    let is_load_error = |line: &String| line.starts_with(&format!("{RUN_TIME_LABEL}`load` cannot read"));
    match compute_updated_output(lesson, entry, log_entry)? {
        Some(output)
            if output.iter().any(is_load_error) && !entry.expected_lines.iter().any(is_load_error) =>
        {
            Err(create_setup_error(lesson, entry, &output, RUN_TIME_LABEL))
        }
        _ => Ok(()),
    }
}

/// Creates an error at the line of `entry`, from the part of `output` that follows `error_label`.
fn create_setup_error(
    lesson: &Lesson,
    entry: &TranscriptEntry,
    output: &[String],
    error_label: &str,
) -> SessionError {
    let cause = output.iter().skip_while(|line| !line.starts_with(error_label));
    let cause = cause.cloned().collect::<Vec<_>>().join("\n").replacen(error_label, "", 1);
    SessionError::Setup(format!("{}:{}: {cause}", lesson.name, entry.line_number))
}

/// Returns the new expected lines for `entry`, or `None` if the current ones match `log_entry`.
fn compute_updated_output(
    lesson: &Lesson,
    entry: &TranscriptEntry,
    log_entry: &LogEntry,
) -> Result<Option<Vec<String>>, SessionError> {
    let expected = &entry.expected_lines;
    let mut actual = format_output_lines(log_entry);
    let is_match = |expected: &String, actual: &String| {
        matches_pattern(
            &normalize_line(expected, log_entry.command_name),
            &normalize_line(actual, log_entry.command_name),
        )
    };
    let (old, new) =
        (normalize_lines(expected, log_entry.command_name), normalize_lines(&actual, log_entry.command_name));
    if old.len() == new.len() && old.iter().zip(&new).all(|(old, new)| is_match(old, new)) {
        return Ok(None);
    }
    if log_entry.status == Status::SetupFailed {
        // A missing file or compiler is an error of the environment, and must not be written into the lesson.
        return Err(create_setup_error(lesson, entry, &actual, "error: "));
    }
    // Reusing the lines that still match preserves their wildcards, and keeps timings out of the diff.
    let prefix_length = expected.iter().zip(&actual).take_while(|(old, new)| is_match(old, new)).count();
    actual[..prefix_length].clone_from_slice(&expected[..prefix_length]);
    for (old, new) in expected[prefix_length..].iter().rev().zip(actual[prefix_length..].iter_mut().rev()) {
        if is_match(old, new) {
            new.clone_from(old);
        }
    }
    // Preserve the `input>` lines that the program did not read, for example because it failed first.
    let unread = entry
        .stdin_lines
        .iter()
        .skip(log_entry.read_output().filter_segments(SegmentKind::ProgramInput).count());
    actual.extend(unread.map(|line| format!("input> {line}")));
    Ok((actual != *expected).then_some(actual))
}

/// Removes trailing blank lines, and joins a wrapped `cc` command, whose line breaks depend on its paths.
fn normalize_lines(lines: &[String], command: Option<&str>) -> Vec<String> {
    let blank_count = lines.iter().rev().take_while(|line| line.trim().is_empty()).count();
    let lines = &lines[..lines.len() - blank_count];
    let is_continued = |line: &String, _: &String| command == Some("cc") && line.ends_with('\\');
    let trim_continuation = |line: &String| String::from(line.trim_matches([' ', '\\']));
    let join_parts = |parts: &[String]| match parts {
        [whole] => whole.clone(),
        _ => parts.iter().map(trim_continuation).collect::<Vec<_>>().join(" "),
    };
    lines.chunk_by(is_continued).map(join_parts).collect()
}

/// Removes the nondeterministic parts, paths and timings, from a `line` of the output of `command`.
fn normalize_line(line: &str, command: Option<&str>) -> String {
    let line = confusables::normalize_spaces(line);
    let words = line.split_whitespace();
    // A number, or its bar in a bar chart.
    let is_measurement =
        |word: &&str| word.chars().all(|character| matches!(character, '0'..='9' | '.' | '█'..='▏'));
    match command {
        _ if line.contains(" -shared -nostdlib -o ") => "cc".into(),
        Some("time" | "compare") if line.contains(" ms") => {
            words.filter(|word| !is_measurement(word)).collect()
        }
        _ => line.trim_end().into(),
    }
}

fn matches_pattern(pattern: &str, line: &str) -> bool {
    let Some((start, rest)) = pattern.split_once(WILDCARD) else { return pattern == line };
    let (middle, end) = rest.rsplit_once(WILDCARD).unwrap_or(("", rest));
    let inner = line.strip_circumfix(start, end);
    inner.is_some_and(|inner| {
        middle.split(WILDCARD).try_fold(inner, |rest, segment| Some(rest.split_once(segment)?.1)).is_some()
    })
}
