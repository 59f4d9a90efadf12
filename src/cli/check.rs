//! `cutaway check LESSON.md...`: replays lessons, and compares or updates their output.

use super::flags::GlobalFlags;
use super::report::report_error;
use crate::compiler::source::{Sources, sanitize_text};
use crate::lesson::{BuiltInLesson, Lesson, LessonReport};
use crate::session::{SessionError, Settings, Status};
use crate::system;
use crate::system::interrupt;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Arguments {
    /// Markdown files with transcripts fenced as ```cutaway, or built-in lessons by name
    #[arg(value_name = "LESSON.md", required = true)]
    lessons: Vec<PathBuf>,
    /// Rewrite the transcripts that differ, and leave the prose unchanged
    #[arg(long)]
    update: bool,
}

pub fn main(arguments: &Arguments, flags: &GlobalFlags) -> Result<Status, SessionError> {
    interrupt::install_handler();
    let settings = flags.to_settings();
    let mut worst_status = Status::Success;
    for path in &arguments.lessons {
        let status = match check_lesson(path, arguments.update, &settings) {
            // Report the error, and continue with the remaining lessons.
            Err(error @ SessionError::Setup(_)) => report_error(&error, &Sources::default(), &settings),
            result => result?,
        };
        worst_status = worst_status.max(status);
    }
    Ok(worst_status)
}

fn check_lesson(path: &Path, should_update: bool, settings: &Settings) -> Result<Status, SessionError> {
    let lesson = Lesson::read(path)?;
    if should_update && BuiltInLesson::is_named_by(path) {
        let message = format!("`{}` is built in, and only a file can be updated", path.display());
        return Err(SessionError::Setup(message));
    }
    if should_update && path == Path::new("-") {
        return Err(SessionError::Setup("`-` is standard input, and only a file can be updated".into()));
    }
    let report = LessonReport::from_lesson(&lesson, settings, should_update)?;
    for line_number in &report.unchecked_lines {
        let note = "not checked, since it would change a file or start a process";
        writeln!(io::stderr(), "note: {}:{line_number}: {note}", sanitize_text(&lesson.name))?;
    }
    let count = lesson.iter_entries().count() - report.unchecked_lines.len();
    let (summary, status) = if report.markdown == lesson.markdown {
        let summary = match count {
            0 if report.unchecked_lines.is_empty() => {
                "no transcript to check; one is fenced as ```cutaway".into()
            }
            1 => "1 input matches".into(),
            _ => format!("all {count} inputs match"),
        };
        (summary, Status::Success)
    } else if should_update {
        system::rewrite_text(path, &lesson.markdown, &report.markdown)?;
        ("updated".into(), Status::Success)
    } else {
        for row in report.render_diff(&lesson) {
            writeln!(io::stdout(), "{}", settings.create_stdout_renderer().render_text(&row))?;
        }
        ("the output differs; `--update` rewrites it".into(), Status::InputFailed)
    };
    if !settings.quiet {
        writeln!(io::stdout(), "{}: {summary}", sanitize_text(&lesson.name))?;
    }
    Ok(status)
}
