//! The lessons of `history/`, which are embedded in the binary.

use super::Lesson;
use crate::compiler::source::find_closest_name;
use crate::session::SessionError;
use std::path::Path;

/// The name and contents of each file, in lesson order.
const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/lesson_files.rs"));

pub struct BuiltInLesson {
    file_name: &'static str,
    markdown: &'static str,
}

impl BuiltInLesson {
    pub fn list_lessons() -> impl Iterator<Item = BuiltInLesson> {
        FILES.iter().map(|&(file_name, markdown)| BuiltInLesson { file_name, markdown })
    }

    /// Whether `path` should be looked up among the built-in lessons, even if it is misspelled. An existing file takes
    /// precedence.
    pub fn is_named_by(path: &Path) -> bool {
        let has_directory = path.components().count() > 1;
        let is_file = path.as_os_str() == "-" || has_directory || (path.exists() && !path.is_dir());
        !is_file
            && (path.extension().is_none() || BuiltInLesson::find_by_name(&path.to_string_lossy()).is_some())
    }

    /// For example, `01-tour.md` matches the names `tour`, `1`, `01`, `01-tour` and `01-tour.md`.
    fn find_by_name(name: &str) -> Option<BuiltInLesson> {
        let stem = name.trim_suffix(".md");
        BuiltInLesson::list_lessons().find(|lesson| {
            [lesson.get_name(), lesson.get_file_stem()].contains(&stem)
                || name.parse().is_ok_and(|number| Some(number) == lesson.get_number())
        })
    }

    pub(super) fn load_lesson(name: &str) -> Result<Lesson, SessionError> {
        if let Some(lesson) = BuiltInLesson::find_by_name(name) {
            return Lesson::parse(lesson.file_name.into(), lesson.markdown.into());
        }
        let help =
            match find_closest_name(name, BuiltInLesson::list_lessons().map(|lesson| lesson.get_name())) {
                Some(suggestion) => format!("did you mean `{suggestion}`?"),
                None => "`cutaway demo --list` has their names".into(),
            };
        Err(SessionError::Setup(format!("`{name}` is neither a file nor a built-in lesson; {help}")))
    }

    pub fn get_name(&self) -> &'static str {
        self.get_file_stem()
            .trim_start_matches(|character: char| character.is_ascii_digit() || character == '-')
    }

    pub fn get_title(&self) -> &'static str {
        self.markdown.lines().find_map(|line| line.strip_prefix("# ")).unwrap_or_default()
    }

    fn get_file_stem(&self) -> &'static str {
        self.file_name.trim_end_matches(".md")
    }

    fn get_number(&self) -> Option<u32> {
        self.file_name.split('-').next()?.parse().ok()
    }
}
