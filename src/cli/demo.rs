//! `cutaway demo LESSON.md`: presents a lesson, or lists the built-in lessons.

use super::flags::GlobalFlags;
use super::prompt::block_sigquit;
use crate::lesson::{self, BuiltInLesson, Lesson};
use crate::session::{SessionError, Status};
use crate::system::interrupt;
use crate::view::{Text, align_columns};
use std::io::{self, Write};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// A Markdown file, or the name of a built-in lesson, such as tour
    #[arg(value_name = "LESSON")]
    lesson: Option<PathBuf>,
    /// List the built-in lessons
    #[arg(long, conflicts_with = "lesson")]
    list: bool,
}

pub fn main(arguments: &Arguments, flags: &GlobalFlags) -> Result<Status, SessionError> {
    let Some(path) = &arguments.lesson else { return list_lessons() };
    let lesson = Lesson::read(path)?;
    interrupt::install_handler();
    block_sigquit()?;
    lesson::play_demo(&lesson, &flags.to_settings())?;
    Ok(Status::Success)
}

fn list_lessons() -> Result<Status, SessionError> {
    let create_row = |lesson: BuiltInLesson| {
        vec![Text::from_plain(lesson.get_name()), Text::from_plain(lesson.get_title())]
    };
    for row in align_columns(BuiltInLesson::list_lessons().map(create_row).collect()) {
        writeln!(io::stdout(), "{row}")?;
    }
    Ok(Status::Success)
}
